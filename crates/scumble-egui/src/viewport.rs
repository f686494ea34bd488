//! The widget. A frame of it lays itself out, hears the GPU's answers, handles input, and draws if anything changed.

use egui::emath::GuiRounding;
use egui::{MouseWheelSource, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo};
use egui_wgpu::RenderState;
use scumble::glam::DVec3;
use scumble::{Aabb, Color, FrameStats, Highlight, Hit, NodeId, Scene, View};

use crate::compass;
use crate::event::{Click, Event, ViewportResponse};
use crate::gesture::Gesture;
use crate::gizmo::Drag;
use crate::keys::{self, CameraKey, Shortcuts};
use crate::navigation::{Command, Moment, Motion, Navigator};
use crate::picking::{Answer, Picker, Purpose, Subject};
use crate::picture::Picture;
use crate::screen::Screen;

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
    /// When it takes its keyboard shortcuts.
    pub shortcuts: Shortcuts,
    rect: Rect,
    picture: Picture,
    hovered: Option<Hit>,
    gesture: Option<Gesture>,
    keyboard_was_busy: bool,
    pub(crate) navigator: Navigator,
    pub(crate) picker: Picker,
    /// What an editor has made of the gesture. Without one it moves the camera.
    pub(crate) grab: Option<Grab>,
}

/// What has taken a gesture from the camera.
pub(crate) enum Grab {
    /// `None` once it is cancelled, or if what was pressed cannot be dragged.
    Handle(Option<Box<Drag>>),
    Box,
}

/// One frame of a viewport, while it is under way.
pub(crate) struct Pass<'a> {
    pub ui: &'a Ui,
    pub gpu: &'a RenderState,
    pub response: Response,
    pub gesture: Option<Gesture>,
    pub shortcuts: Shortcuts,
    pub events: Vec<Event>,
    /// Clicks and boxes that the GPU has answered.
    pub answers: Vec<Answer>,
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
        self.end(pass, redrawn)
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
                Ok(area) => pass.answers.push(area),
                Err(error) => self.fail(&mut pass, error),
            }
        }
        pass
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
        if pass.gesture.is_some() {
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
        if gesture.is_click() {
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
        let is_busy = pass.gesture.is_some_and(|gesture| gesture.is_drag) || self.navigator.is_moving();
        match pass.response.hover_pos().filter(|_| !is_covered && !is_busy) {
            Some(at) => self.ask(pass, scene, |picker, subject| picker.hover(subject, at)),
            None => {
                self.picker.forget_hover();
                self.hover(pass, None);
            }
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
        if view.background.a <= 0.5 && pass.ui.visuals().dark_mode {
            view.guides.color.get_or_insert(Color::WHITE);
        }
        let redrawn = self.picture.update(pass.gpu, scene, view).unwrap_or_else(|error| {
            pass.events.push(Event::Failed(error));
            false
        });
        self.picture.paint(pass.ui.painter(), self.rect, pass.ui.visuals());
        redrawn
    }

    pub(crate) fn end(&mut self, mut pass: Pass<'_>, redrawn: bool) -> ViewportResponse {
        let side = self.show_compass.then(|| compass::show(pass.ui, pass.response.id, &self.screen()));
        side.flatten().into_iter().for_each(|direction| self.look_from(direction));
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
