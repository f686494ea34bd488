//! Hovering, clicks and boxes.

use egui::{Key, Modifiers, PointerButton};
use scumble_egui::Event;

use crate::rig::*;

// case: pick-hidpi
#[test]
fn a_click_selects_the_node_under_it_at_any_scale() {
    for scale in [1.0, 1.25, 2.0] {
        let corners = [[-3.5, 2.5, 0.0], [3.5, -2.5, 0.0], [-3.5, -2.5, 0.0], [1.0, 0.0, 0.0]];
        let (scene, nodes) = cubes_at(corners);
        let mut rig = Rig::with(gpu(), scene, scale);
        assert_eq!(rig.viewport().view.size, [320.0, 240.0].map(|side| (side * scale) as u32));
        for (node, [x, y, _]) in nodes.into_iter().zip(corners) {
            rig.click(at(x as f32, y as f32));
            assert_eq!(rig.editor.selection(), [node], "at scale {scale}");
            let clicked = |event: &Event| if let Event::Clicked(click) = event { click.hit } else { None };
            let hit = rig.events.iter().rev().find_map(clicked).unwrap();
            assert!(hit.position.abs_diff_eq([x, y, 0.5].into(), 0.03), "{hit:?}");
        }
        rig.click(AREA.min - egui::vec2(15.0, 15.0));
        assert_eq!(rig.editor.selection(), [nodes[3]]);
        rig.click(at(-1.0, 0.0));
        assert_eq!(rig.editor.selection(), []);
        assert_eq!(rig.count(|event| matches!(event, Event::SelectionChanged)), 5);
    }
}

#[test]
fn shift_adds_and_removes_and_a_box_takes_what_shows() {
    let (scene, [a, b, covered, c]) = cubes_at([[-2.0, 0.0, 0.0], [0.0; 3], [0.0, 0.0, -2.0], [2.0, 0.0, 0.0]]);
    let mut rig = Rig::new(scene);
    rig.editor.gizmo.tool = None;
    for x in [2.0, -2.0, 0.0, -2.0, 1.0] {
        rig.stroke(PointerButton::Primary, Modifiers::SHIFT, &[at(x, 0.0)]);
    }
    assert_eq!(rig.editor.selection(), [c, b]);

    rig.key(Modifiers::NONE, Key::Escape);
    rig.drag_with(Modifiers::SHIFT, at(1.0, -1.0), at(-3.0, 1.0));
    assert_eq!(rig.editor.selection(), [a, b]);
    rig.editor.select_covered = true;
    rig.drag_with(Modifiers::SHIFT, at(1.0, -1.0), at(-1.0, 1.0));
    rig.drag_with(Modifiers::COMMAND, at(-1.0, -1.0), at(-3.0, 1.0));
    assert_eq!(rig.editor.selection(), [b, covered]);
    assert_eq!(rig.viewport().view.camera, front_view().camera);

    rig.scene.remove(covered).unwrap();
    rig.settle();
    assert_eq!(rig.editor.selection(), [b]);
}

#[test]
fn hovering_reports_each_change_and_follows_the_scene() {
    let (scene, [a, b]) = cubes_at([[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
    let mut rig = Rig::new(scene);
    rig.editor.gizmo.tool = None;
    let version = rig.scene.version();
    for x in [-2.0, -2.2, 0.0, 2.0] {
        rig.0.hover_at(at(x, 0.0));
        rig.settle();
    }
    rig.click(at(2.0, 0.3));
    assert_eq!(rig.scene.version(), version, "outlines must leave the host's scene alone");
    rig.scene.set_visible(b, false).unwrap();
    rig.settle();
    let hovered = |event: &Event| if let Event::Hovered(hit) = event { Some(hit.map(|hit| hit.node)) } else { None };
    assert_eq!(rig.events.iter().filter_map(hovered).collect::<Vec<_>>(), [Some(a), None, Some(b), None]);
}

#[test]
fn without_an_editor_clicks_of_any_button_are_only_reported() {
    let (scene, [node]) = cubes_at([[0.0; 3]]);
    let mut rig = Rig::new(scene);
    rig.only_looks = true;
    rig.click(MIDDLE);
    assert_eq!(rig.viewport().hovered().map(|hit| hit.node), Some(node));
    rig.stroke(PointerButton::Secondary, Modifiers::SHIFT, &[at(2.0, 0.0)]);
    let click = |event: &Event| match event {
        Event::Clicked(click) => Some((click.hit.map(|hit| hit.node), click.button, click.modifiers.shift)),
        _ => None,
    };
    let expected = [(Some(node), PointerButton::Primary, false), (None, PointerButton::Secondary, true)];
    assert_eq!(rig.events.iter().filter_map(click).collect::<Vec<_>>(), expected);
    assert_eq!(rig.editor.selection(), []);
}

#[test]
fn escape_cancels_a_box() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    rig.button(at(-2.0, 2.0), PointerButton::Primary, true, Modifiers::SHIFT);
    rig.0.hover_at(at(2.0, -2.0));
    rig.settle();
    rig.key(Modifiers::SHIFT, Key::Escape);
    rig.button(at(2.0, -2.0), PointerButton::Primary, false, Modifiers::SHIFT);
    rig.settle();
    assert_eq!((rig.editor.selection().len(), rig.viewport().view.camera), (0, front_view().camera));
}

#[test]
fn a_removed_node_is_not_hovered_for_even_a_frame() {
    let (scene, [node]) = cubes_at([[0.0; 3]]);
    let mut rig = Rig::new(scene);
    rig.0.hover_at(MIDDLE);
    rig.settle();
    assert_eq!(rig.viewport().hovered().map(|hit| hit.node), Some(node));
    rig.scene.remove(node).unwrap();
    rig.0.step();
    assert_eq!(rig.viewport().hovered(), None);
}

#[test]
fn a_box_can_take_single_points_instead() {
    let mut scene = scumble::Scene::new();
    let points = scumble::Points::new([-2.0, 0.0, 2.0].map(|x| [x, 0.0, 0.0])).size(scumble::Size::Pixels(3.0));
    let cloud = scene.add(scumble::Node::points(points)).unwrap();
    let mut rig = Rig::new(scene);
    rig.editor.select_points = true;
    rig.drag_with(Modifiers::SHIFT, at(1.0, -1.0), at(-3.0, 1.0));
    rig.drag_with(Modifiers::SHIFT, at(1.0, -1.0), at(3.0, 1.0));
    rig.drag_with(Modifiers::COMMAND, at(1.0, -1.0), at(-1.0, 1.0));
    assert_eq!(
        Vec::from_iter(rig.editor.points.iter().map(|own| (own.node, own.points.clone()))),
        [(cloud, vec![0, 2])]
    );
    assert_eq!(rig.editor.selection(), []);
    rig.key(Modifiers::NONE, Key::Escape);
    assert_eq!(rig.editor.points, []);
}
