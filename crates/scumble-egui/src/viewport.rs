//! The widget. A frame of it lays itself out, hears the GPU's answers, handles input, and draws if anything changed.

use egui::emath::GuiRounding;
use egui::{Key, Modifiers, MouseWheelSource, PointerButton, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use egui_wgpu::RenderState;
use scumble::glam::DVec3;
use scumble::{Aabb, Color, DrawingStyle, FrameStats, Highlight, Hit, NodeId, Scene, Snap, View};

use crate::event::{Click, Event, ViewportResponse};
use crate::gesture::Gesture;
use crate::gizmo::Drag;
use crate::keys::{self, CameraKey, Shortcuts};
use crate::measuring::Measuring;
use crate::mode::Mode;
use crate::navigation::{Command, Moment, Motion, Navigator};
use crate::pass::Pass;
use crate::picking::{Answer, Picker, Purpose, Subject};
use crate::picture::Picture;
use crate::screen::Screen;
use crate::sectioning::Sectioning;
use crate::{compass, cube, walking};

/// Scrolling by this many points zooms by a factor of e.
const POINTS_PER_ZOOM: f32 = 220.0;

/// A 3D view that fills the space left in a `Ui`. Keep it from frame to frame, and call [`show`](Self::show) or
/// [`edit`](Self::edit) once in each.
///
/// It holds no scene, so any number of viewports can show one. It draws again only when the scene or the view changes.
pub struct Viewport {
    /// The camera, and the settings of the picture. The viewport sets its size and scale factor, and the host may set all
    /// the rest at any time. Whatever egui has painted shows through a transparent background.
    pub view: View,
    /// The axis that the camera orbits about. `None`, the default, is the one that the camera is level about.
    pub up: Option<DVec3>,
    /// Whether the axes are shown in a corner, as buttons for the views along them. True by default.
    pub show_compass: bool,
    /// Whether a cube is shown above them, whose faces, edges and corners are such buttons. False by default.
    pub show_cube: bool,
    /// What the pointer does.
    pub mode: Mode,
    /// The least [quality](field@View::quality) that the picture is refined to while nothing changes; 1 by default. A picture
    /// that has just changed is drawn with none, and without supersampling.
    pub resting_quality: u32,
    /// When it takes its keyboard shortcuts.
    pub shortcuts: Shortcuts,
    rect: Rect,
    picture: Picture,
    hovered: Option<Hit>,
    gesture: Option<Gesture>,
    keyboard_was_busy: bool,
    pub(crate) navigator: Navigator,
    pub(crate) picker: Picker,
    last_mode: Mode,
    measuring: Measuring,
    sectioning: Sectioning,
    /// What an editor has made of the gesture. Without one it moves the camera.
    pub(crate) grab: Option<Grab>,
}

/// What has taken a gesture from the camera.
pub(crate) enum Grab {
    /// `None` once it is cancelled, or if what was pressed cannot be dragged.
    Handle(Option<Box<Drag>>),
    Box,
}

impl Viewport {
    /// A viewport with the default view, which [frames](Self::keep_framed) the scene.
    pub fn new() -> Self {
        let mut viewport = Self::with_view(View::framing(&Scene::new(), [1, 1]));
        viewport.keep_framed();
        viewport
    }

    /// A viewport that starts from this view's camera and settings.
    pub fn with_view(view: View) -> Self {
        Self {
            navigator: Navigator::new(view.camera),
            view,
            up: None,
            show_compass: true,
            show_cube: false,
            mode: Mode::default(),
            last_mode: Mode::default(),
            resting_quality: 1,
            measuring: Measuring::default(),
            sectioning: Sectioning::default(),
            shortcuts: Shortcuts::default(),
            rect: Rect::ZERO,
            picture: Picture::default(),
            hovered: None,
            gesture: None,
            keyboard_was_busy: false,
            picker: Picker::default(),
            grab: None,
        }
    }

    /// Shows a scene, with an orbit camera and picking. `gpu` is eframe's `Frame::wgpu_render_state`.
    pub fn show(&mut self, ui: &mut Ui, gpu: &RenderState, scene: &Scene) -> ViewportResponse {
        self.grab = None;
        let mut pass = self.begin(ui, gpu, scene);
        self.navigate(&mut pass, scene, &[]);
        let redrawn = self.draw(&mut pass, scene, []);
        self.track_hover(&mut pass, scene, false);
        self.end(pass, scene, redrawn)
    }

    /// Frames the whole scene at once, and again at each change of size until the camera is moved or the viewport is
    /// pressed. An empty scene is framed when it first shows something.
    pub fn keep_framed(&mut self) {
        self.navigator.keep_framed(self.view.camera);
    }

    /// Flies the camera, without turning it, to where the whole scene fills the view. Like the four calls below, it takes
    /// effect when the viewport is next shown.
    pub fn frame_all(&mut self) {
        self.navigator.commands.push(Command::FrameAll);
    }

    /// Flies to where these nodes and their subtrees fill the view.
    pub fn frame_nodes(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.navigator.commands.push(Command::FrameNodes(nodes.into_iter().collect()));
    }

    /// Flies to where a box fills the view.
    pub fn frame_bounds(&mut self, bounds: Aabb) {
        self.navigator.commands.push(Command::FrameBounds(bounds));
    }

    /// Flies around to the side that `direction` points to: the scene's up axis gives the view from the top.
    pub fn look_from(&mut self, direction: impl Into<DVec3>) {
        self.navigator.commands.push(Command::LookFrom(direction.into()));
    }

    /// Switches between parallel rays and perspective, and keeps the size of what is looked at.
    pub fn set_orthographic(&mut self, orthographic: bool) {
        self.navigator.commands.push(Command::Orthographic(orthographic));
    }

    /// Has the scene drawn again although nothing seems to have changed, as when a texture of the host's has.
    pub fn request_redraw(&mut self) {
        self.picture.invalidate();
    }

    /// What is under the pointer.
    pub fn hovered(&self) -> Option<Hit> {
        self.hovered
    }

    /// What the pointer has snapped to, while it [measures](Mode::Measure).
    pub fn snapped(&self) -> Option<Snap> {
        self.measuring.under_pointer
    }

    /// Whether the picture has yet to reach its quality.
    pub fn is_refining(&self) -> bool {
        self.picture.next_refinement(0.0).is_some()
    }

    /// The statistics of the last picture that was drawn.
    pub fn stats(&self) -> &FrameStats {
        &self.picture.stats
    }

    /// Where a world point lies in the window, as the viewport was last shown. `None` behind the camera.
    pub fn project(&self, point: impl Into<DVec3>) -> Option<Pos2> {
        self.screen().project(point.into())
    }

    pub(crate) fn screen(&self) -> Screen {
        Screen::new(&self.view, self.rect)
    }

    /// Takes the space, and hears the answers that have arrived.
    pub(crate) fn begin<'a>(&mut self, ui: &'a mut Ui, gpu: &'a RenderState, scene: &Scene) -> Pass<'a> {
        let (scale, least) = (ui.pixels_per_point(), Vec2::splat(1.0));
        // A scroll area offers endless space.
        let size = ui.available_size_before_wrap();
        let size = if size.is_finite() { size } else { size.min(ui.content_rect().size()) };
        let (rect, response) = ui.allocate_exact_size(size.max(least), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, ui.is_enabled(), "3D view"));
        self.rect = rect.round_to_pixels(scale);
        let largest = gpu.device.limits().max_texture_dimension_2d as f32;
        let scale = scale.min(largest / self.rect.size().max_elem());
        let size = (self.rect.size() * scale).round().max(least);
        (self.view.size, self.view.origin, self.view.scale_factor) = ([size.x as u32, size.y as u32], [0, 0], scale);

        self.gesture = Gesture::track(self.gesture, &response);
        let (gesture, shortcuts) = (self.gesture, self.shortcuts.unless_busy(ui, &mut self.keyboard_was_busy));
        let mut pass = Pass { ui, gpu, response, gesture, shortcuts, events: Vec::new(), answers: Vec::new() };
        self.hover(&mut pass, self.hovered.filter(|hit| scene.contains(hit.node)));
        while let Some(answer) = self.picker.poll(scene) {
            match answer {
                Ok(Answer::Pick(Purpose::Hover, hit)) => self.hover(&mut pass, hit),
                Ok(Answer::Pick(Purpose::Anchor(at), hit)) => {
                    self.navigator.set_anchor(Some(at), hit.map(|h| h.position))
                }
                Ok(Answer::Pick(Purpose::Click(click), hit)) => {
                    pass.events.push(Event::Clicked(Click { hit, ..click }));
                    pass.answers.push(Answer::Pick(Purpose::Click(click), hit));
                }
                Ok(other) => pass.answers.push(other),
                Err(error) => self.fail(&mut pass, error),
            }
        }
        self.hear_mode(&mut pass, scene);
        pass
    }

    /// Gives the mode the first choice of the input.
    fn hear_mode(&mut self, pass: &mut Pass<'_>, scene: &Scene) {
        let is_idle = pass.gesture.is_none() && self.mode != Mode::Select;
        if is_idle && !pass.shortcuts.take(&pass.response, &[(Modifiers::NONE, Key::Escape, ())]).is_empty() {
            if !self.measuring.start_over() {
                self.mode = Mode::Select;
            }
            pass.ui.request_repaint();
        }
        if std::mem::replace(&mut self.last_mode, self.mode) != self.mode {
            (self.measuring, self.sectioning) = Default::default();
        }
        let screen = self.screen();
        match self.mode {
            Mode::Select => {}
            Mode::Measure(measure) => self.measuring.hear(pass, measure, &mut self.view.guides.dimensions),
            Mode::Section => self.sectioning.hear(pass, scene, &mut self.view, &screen),
            Mode::Walk => walking::hear(pass, scene, &mut self.view, self.up),
        }
    }

    fn hover(&mut self, pass: &mut Pass<'_>, hit: Option<Hit>) {
        let [old, new] = [self.hovered, hit].map(|hit| hit.map(|hit| (hit.node, hit.instance)));
        pass.events.extend((old != new).then_some(Event::Hovered(hit)));
        self.hovered = hit;
    }

    pub(crate) fn fail(&mut self, pass: &mut Pass<'_>, error: scumble::Error) {
        self.navigator.set_anchor(None, None);
        // What stops the picture stops every pick too, and has been reported.
        if self.picture.failure != Some(error.to_string()) {
            pass.events.push(Event::Failed(error));
        }
    }

    /// Puts a question to the GPU.
    pub(crate) fn ask(
        &mut self,
        pass: &mut Pass<'_>,
        scene: &Scene,
        question: impl FnOnce(&mut Picker, Subject<'_>) -> scumble::Result<()>,
    ) {
        let subject = Subject { gpu: pass.gpu, scene, view: &self.view, rect: self.rect };
        question(&mut self.picker, subject).unwrap_or_else(|error| self.fail(pass, error));
    }

    fn ask_for_anchor(&mut self, pass: &mut Pass<'_>, scene: &Scene, at: Pos2) {
        self.navigator.await_anchor(at, pass.ui.time());
        self.ask(pass, scene, |picker, subject| picker.pick(subject, at, Purpose::Anchor(at)));
    }

    /// Handles the input that an editor has not taken, and moves the camera.
    pub(crate) fn navigate(&mut self, pass: &mut Pass<'_>, scene: &Scene, selection: &[NodeId]) {
        if self.gesture.is_some() {
            self.navigator.stop_framing();
        }
        if !matches!(self.grab, Some(Grab::Handle(_))) {
            self.hear_keys(pass, selection, scene.up());
            self.hear_gesture(pass, scene);
            self.hear_scrolling(pass, scene);
        }
        let flight_seconds = 1.5 * f64::from(pass.ui.style().animation_time);
        let moment = Moment { scene, screen: self.screen(), up: self.up, time: pass.ui.time(), flight_seconds };
        if self.navigator.update(&mut self.view, &moment) {
            pass.events.push(Event::CameraMoved);
        }
    }

    fn hear_keys(&mut self, pass: &Pass<'_>, selection: &[NodeId], up: scumble::UpAxis) {
        for key in pass.shortcuts.take(&pass.response, keys::CAMERA) {
            match key {
                CameraKey::FrameSelection if !selection.is_empty() => self.frame_nodes(selection.iter().copied()),
                CameraKey::FrameAll | CameraKey::FrameSelection => self.frame_all(),
                CameraKey::LookFrom(direction) => self.look_from(up.of_y_up(direction)),
                CameraKey::SwitchProjection => self.set_orthographic(!self.view.camera.projection.is_orthographic()),
            }
        }
    }

    fn hear_gesture(&mut self, pass: &mut Pass<'_>, scene: &Scene) {
        let Some(gesture @ Gesture { button, modifiers, step, .. }) = pass.gesture else { return };
        if gesture.is_click() && button == PointerButton::Primary && matches!(self.mode, Mode::Measure(_)) {
            self.ask(pass, scene, |picker, subject| picker.snap(subject, gesture.from, true));
        } else if gesture.is_click() {
            let click = Click { hit: None, button, modifiers, double: pass.response.double_clicked_by(button) };
            self.ask(pass, scene, |picker, subject| picker.pick(subject, gesture.from, Purpose::Click(click)));
        } else if self.grab.is_none() {
            if gesture.began {
                self.ask_for_anchor(pass, scene, gesture.from);
            }
            self.navigator.add(match button {
                _ if gesture.is_pinch => Motion::default(),
                PointerButton::Primary if !modifiers.alt => Motion { turn: step, ..Motion::default() },
                _ => Motion { slide: step, ..Motion::default() },
            });
        }
    }

    /// The wheel, a trackpad, and two fingers on a screen.
    fn hear_scrolling(&mut self, pass: &mut Pass<'_>, scene: &Scene) {
        let touch = pass.ui.multi_touch().filter(|_| pass.gesture.is_some());
        let Some(at) = touch.map(|touch| touch.center_pos).or(pass.response.hover_pos()) else { return };
        let motion = pass.ui.input_mut(|input| {
            // Taking it keeps a scroll area around the viewport still.
            let scroll = std::mem::take(&mut input.smooth_scroll_delta);
            let is_trackpad =
                matches!(input.scroll_source(), Some(MouseWheelSource::Trackpad | MouseWheelSource::Momentum));
            let (slide, zoom) = if is_trackpad { (scroll, 0.0) } else { (Vec2::new(scroll.x, 0.0), scroll.y) };
            let slide = slide + touch.map_or(Vec2::ZERO, |touch| touch.translation_delta);
            Motion { turn: Vec2::ZERO, slide, zoom: zoom / POINTS_PER_ZOOM + input.zoom_delta().ln() }
        });
        if motion == Motion::default() {
            return;
        }
        let is_dragging = pass.gesture.is_some() && touch.is_none() && self.grab.is_none();
        if !is_dragging && !self.navigator.has_anchor_at(at, pass.ui.time()) {
            self.ask_for_anchor(pass, scene, at);
        }
        self.navigator.add(motion);
    }

    /// Finds what is under the pointer, unless something else is.
    pub(crate) fn track_hover(&mut self, pass: &mut Pass<'_>, scene: &Scene, is_covered: bool) {
        let is_busy = self.gesture.is_some_and(|gesture| gesture.is_drag) || self.navigator.is_moving();
        let (snaps, is_free) =
            (matches!(self.mode, Mode::Measure(_)), !is_covered && !is_busy && !self.sectioning.is_dragging());
        let pointer = pass.response.hover_pos().filter(|_| is_free);
        match pointer {
            Some(at) => self.ask(pass, scene, |picker, subject| picker.hover(subject, at, snaps)),
            None => {
                self.picker.forget_hover();
                self.measuring.under_pointer = None;
            }
        }
        if pointer.is_none() || snaps {
            self.hover(pass, None);
        }
    }

    /// Returns whether the scene had to be drawn.
    pub(crate) fn draw(
        &mut self,
        pass: &mut Pass<'_>,
        scene: &Scene,
        highlights: impl IntoIterator<Item = Highlight>,
    ) -> bool {
        if !pass.ui.is_rect_visible(self.rect) || pass.ui.is_sizing_pass() {
            return false;
        }
        let mut view = highlights.into_iter().fold(self.view.clone(), View::highlight);
        view.quality = view.quality.max(self.resting_quality);
        if let Some(drawing) = view.drawing.filter(|it| it.style != DrawingStyle::Shaded && view.background.a == 0.0) {
            view.background = drawing.paper;
        }
        if view.background.a <= 0.5 && pass.ui.visuals().dark_mode {
            view.guides.color.get_or_insert(Color::WHITE);
        }
        let redrawn = self.picture.update(pass.gpu, scene, view, pass.ui.time()).unwrap_or_else(|error| {
            pass.events.push(Event::Failed(error));
            false
        });
        if let Some(seconds) = self.picture.next_update(pass.ui.time()) {
            pass.ui.request_repaint_after_secs(seconds as f32);
        }
        self.picture.paint(pass.ui.painter(), self.rect, pass.ui.visuals());
        redrawn
    }

    pub(crate) fn end(&mut self, mut pass: Pass<'_>, scene: &Scene, redrawn: bool) -> ViewportResponse {
        match self.mode {
            Mode::Measure(measure) => {
                self.measuring.paint(&pass, measure, &self.screen(), self.view.guides.unit.as_ref())
            }
            Mode::Section => self.sectioning.paint(&pass, &self.view.sections, &self.screen()),
            Mode::Select | Mode::Walk => {}
        }
        let (id, screen, above) = (pass.response.id, self.screen(), if self.show_cube { cube::ROOM } else { 0.0 });
        let on_cube = self.show_cube.then(|| cube::show(pass.ui, id, &screen, scene.up()));
        let on_compass = self.show_compass.then(|| compass::show(pass.ui, id, &screen, above));
        [on_cube, on_compass].into_iter().flatten().flatten().for_each(|direction| self.look_from(direction));
        // After an event, the host's other widgets and viewports may have been shown too early to know of it.
        if self.picker.is_waiting() || self.navigator.is_moving() || !pass.events.is_empty() {
            pass.ui.request_repaint();
        }
        if pass.events.iter().any(|event| matches!(event, Event::Transforming { .. } | Event::Undone | Event::Redone)) {
            pass.response.mark_changed();
        }
        ViewportResponse { response: pass.response, events: pass.events, redrawn }
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Viewport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Viewport").field("view", &self.view).finish_non_exhaustive()
    }
}
