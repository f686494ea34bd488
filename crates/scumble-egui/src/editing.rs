//! What a viewport does besides looking when it has an [`Editor`]. The pointer goes to the gizmo first, then to the
//! joints, and only then to the scene and the camera.

use egui::{CursorIcon, Key, Modifiers, PointerButton, Pos2, Rect, StrokeKind, Ui};
use egui_wgpu::RenderState;
use scumble::{Color, Scene};

use crate::editor::{self, Editor};
use crate::event::{Event, ViewportResponse};
use crate::gesture::Gesture;
use crate::gizmo::{Axes, Drag, Handles, Object};
use crate::keys::{self, EditorKey};
use crate::mode::Mode;
use crate::pass::Pass;
use crate::picking::{Answer, Purpose};
use crate::points;
use crate::skeleton::Bones;
use crate::viewport::{Grab, Viewport};

/// What is drawn over the scene.
#[derive(Default)]
struct Overlays {
    handles: Option<Handles>,
    bones: Bones,
}

impl Viewport {
    /// Shows a scene as [`show`](Self::show) does, and lets the user select its nodes, transform them and undo that.
    pub fn edit(&mut self, ui: &mut Ui, gpu: &RenderState, scene: &mut Scene, editor: &mut Editor) -> ViewportResponse {
        let mut pass = self.begin(ui, gpu, scene);
        editor.forget_removed(scene);
        if self.mode == Mode::Select {
            take_answers(&mut pass, editor);
        }
        match pass.gesture.filter(|_| self.mode == Mode::Select) {
            Some(gesture) => self.hear_press(&mut pass, scene, editor, gesture),
            None => self.release(&mut pass, scene, editor),
        }
        if self.grab.is_none() {
            self.hear_editor_keys(&mut pass, scene, editor);
        }
        self.navigate(&mut pass, scene, editor.selection());
        if pass.gesture.is_some_and(|gesture| gesture.ended) {
            self.release(&mut pass, scene, editor);
        }

        let overlays = if self.mode == Mode::Select { self.overlays(scene, editor) } else { Overlays::default() };
        let pointer = pass.response.hover_pos().filter(|_| pass.gesture.is_none_or(|gesture| gesture.ended));
        let handle = pointer.and_then(|at| overlays.handles.as_ref()?.at(at));
        let joint = pointer.filter(|_| handle.is_none()).and_then(|at| overlays.bones.joint_at(at));
        let is_held = matches!(self.grab, Some(Grab::Handle(_)));
        self.track_hover(&mut pass, scene, handle.is_some() || joint.is_some() || is_held);
        let hovered = self
            .hovered()
            .map(|hit| (hit.node, hit.instance))
            .filter(|&it| self.mode == Mode::Select && !editor.holds(it));
        let hovered = hovered.zip(editor.hover_outline).map(|(object, line)| editor::outline(&[object], line));
        let redrawn = self.draw(&mut pass, scene, hovered.into_iter().chain(editor.highlight()));

        let (screen, visuals) = (self.screen(), pass.ui.visuals());
        let painter = pass.ui.painter_at(screen.rect);
        if let Some(Color { r, g, b, .. }) = editor.selection_outline.map(|line| line.color) {
            points::paint(&painter, &screen, scene, &editor.points, egui::Rgba::from_rgb(r, g, b).into());
        }
        overlays.bones.paint(&painter, |node| editor.is_selected(node), joint);
        match (&self.grab, pass.gesture) {
            (Some(Grab::Handle(Some(drag))), Some(gesture)) => drag.paint(&painter, &screen, gesture.at),
            (Some(Grab::Box), Some(gesture)) if gesture.is_drag => {
                let (area, style) = (Rect::from_two_pos(gesture.from, gesture.at), &visuals.selection);
                painter.rect(area, 0.0, style.bg_fill.gamma_multiply(0.25), style.stroke, StrokeKind::Inside);
            }
            _ => overlays.handles.iter().for_each(|handles| handles.paint(&painter, handle)),
        }
        if is_held || handle.is_some() || joint.is_some() {
            pass.ui.set_cursor_icon(if is_held { CursorIcon::Grabbing } else { CursorIcon::Grab });
        }
        self.end(pass, scene, redrawn)
    }

    fn overlays(&self, scene: &Scene, editor: &mut Editor) -> Overlays {
        let screen = self.screen();
        let handles = editor.placement(scene).and_then(|placement| Handles::new(&editor.gizmo, placement, &screen));
        let bones = if editor.show_joints { editor.skeletons.bones(scene, &screen) } else { Bones::default() };
        Overlays { handles, bones }
    }

    fn hear_press(&mut self, pass: &mut Pass<'_>, scene: &mut Scene, editor: &mut Editor, gesture: Gesture) {
        if gesture.began {
            self.release(pass, scene, editor);
            if gesture.button == PointerButton::Primary && !gesture.modifiers.alt {
                self.grab = self.grab_at(pass, scene, editor, gesture.from, gesture.modifiers);
            }
        }
        let (screen, modifiers) = (self.screen(), pass.ui.input(|input| input.modifiers));
        let escapes = self.grab.is_some() && pass.ui.input_mut(|input| input.consume_key(modifiers, Key::Escape));
        match &mut self.grab {
            Some(Grab::Handle(held)) => {
                held.iter_mut().for_each(|drag| drag.forget_removed(scene));
                if escapes || gesture.is_pinch {
                    cancel(pass, scene, editor, held.take());
                }
                // A handle follows from the first pixel, but a joint that is only clicked must stay where it is.
                let follows =
                    |drag: &&mut Box<Drag>| gesture.is_drag || (drag.is_precise() && gesture.at != gesture.from);
                let Some(drag) = held.as_mut().filter(follows) else { return };
                let (change, version) = (drag.follow(&screen, gesture.at, modifiers.command), scene.version());
                if let Err(error) = editor.history.preview(scene, change.into_iter().flat_map(|it| drag.edits(it))) {
                    pass.events.push(Event::Failed(error.into()));
                    cancel(pass, scene, editor, held.take());
                } else if scene.version() != version {
                    pass.events.push(Event::Transforming { nodes: drag.nodes() });
                }
            }
            Some(Grab::Box) if escapes => self.grab = Some(Grab::Handle(None)),
            Some(Grab::Box) if gesture.ended && gesture.is_drag => {
                let area = Rect::from_two_pos(gesture.from, gesture.at);
                self.ask(pass, scene, |picker, subject| picker.area(subject, area, editor, gesture.modifiers.shift));
            }
            _ => {}
        }
    }

    fn grab_at(
        &self,
        pass: &mut Pass<'_>,
        scene: &Scene,
        editor: &mut Editor,
        at: Pos2,
        modifiers: Modifiers,
    ) -> Option<Grab> {
        let Overlays { handles, bones } = self.overlays(scene, editor);
        if let Some((handles, handle)) = handles.and_then(|handles| handles.at(at).map(|handle| (handles, handle))) {
            editor.history.commit(scene);
            return Some(Grab::Handle(Some(Drag::of_handle(scene, &editor.objects(), &handles, handle, at).into())));
        }
        if let Some(joint) = bones.joint_at(at) {
            choose(pass, editor, Some((joint, None)), modifiers);
            editor.history.commit(scene);
            return Some(Grab::Handle(Drag::of_joint(scene, joint, bones.parent_of(joint), at).map(Box::new)));
        }
        (modifiers.shift || modifiers.command).then_some(Grab::Box)
    }

    fn release(&mut self, pass: &mut Pass<'_>, scene: &Scene, editor: &mut Editor) {
        if let Some(Grab::Handle(Some(drag))) = self.grab.take() {
            editor.history.commit(scene);
            pass.events.extend(drag.has_moved().then(|| Event::Transformed { nodes: drag.nodes(), cancelled: false }));
        }
    }

    fn hear_editor_keys(&mut self, pass: &mut Pass<'_>, scene: &mut Scene, editor: &mut Editor) {
        for key in pass.shortcuts.take(&pass.response, keys::EDITOR) {
            let gizmo = &mut editor.gizmo;
            match key {
                EditorKey::Tool(tool) => (gizmo.tool, self.mode) = (tool, Mode::Select),
                EditorKey::SwitchAxes => gizmo.axes = if gizmo.axes == Axes::World { Axes::Local } else { Axes::World },
                EditorKey::Deselect => {
                    pass.events
                        .extend((!std::mem::take(&mut editor.points).is_empty()).then_some(Event::SelectionChanged));
                    choose(pass, editor, None, Modifiers::NONE);
                }
                EditorKey::Undo => pass.events.extend(editor.history.undo(scene).then_some(Event::Undone)),
                EditorKey::Redo => pass.events.extend(editor.history.redo(scene).then_some(Event::Redone)),
            }
            pass.ui.request_repaint();
        }
    }
}

fn cancel(pass: &mut Pass<'_>, scene: &mut Scene, editor: &mut Editor, drag: Option<Box<Drag>>) {
    if let Some(nodes) = drag.map(|drag| drag.nodes()) {
        editor.history.cancel(scene);
        pass.events
            .extend([Event::Transforming { nodes: nodes.clone() }, Event::Transformed { nodes, cancelled: true }]);
    }
}

fn take_answers(pass: &mut Pass<'_>, editor: &mut Editor) {
    for answer in std::mem::take(&mut pass.answers) {
        match answer {
            Answer::Pick(Purpose::Click(click), hit) if click.button == PointerButton::Primary => {
                choose(pass, editor, hit.map(|hit| (hit.node, hit.instance)), click.modifiers);
            }
            Answer::Pick(..) | Answer::Snap { .. } => {}
            Answer::Points(found, selects) => {
                points::merge(&mut editor.points, found, selects);
                pass.events.push(Event::SelectionChanged);
            }
            Answer::Area(objects, selects) => {
                let before = editor.objects();
                if selects {
                    editor.select_objects(objects)
                } else {
                    editor.deselect_objects(objects)
                }
                pass.events.extend((editor.objects() != before).then_some(Event::SelectionChanged));
            }
        }
    }
}

/// Does what a click on a node, or on nothing, does to the selection.
fn choose(pass: &mut Pass<'_>, editor: &mut Editor, object: Option<Object>, modifiers: Modifiers) {
    match (object, modifiers.shift || modifiers.command) {
        (Some(object), true) if editor.holds(object) => editor.deselect_objects([object]),
        (Some(object), true) => editor.select_objects([object]),
        (_, false) if editor.objects() != object.as_slice() => {
            editor.set_selection([]);
            editor.select_objects(object);
        }
        _ => return,
    }
    pass.events.push(Event::SelectionChanged);
}
