//! Measuring, sections, the cube, walking, instances and refinement.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use scumble::glam::DVec3;
use scumble::*;
use scumble_egui::{Event, Mode};

use crate::rig::*;

#[test]
fn clicks_near_corners_measure_exactly_and_select_nothing() {
    for only_looks in [false, true] {
        let mut rig = Rig::new(cubes_at([[-1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]).0);
        (rig.only_looks, rig.viewport().mode) = (only_looks, Mode::Measure(Measure::Distance));
        rig.click(at(-0.5, -0.5));
        rig.key(Modifiers::NONE, Key::Escape);
        [at(-1.45, 0.42), at(2.56, 0.53)].into_iter().for_each(|point| rig.click(point));
        assert_eq!(rig.viewport().snapped().map(|snap| snap.kind), Some(SnapKind::Vertex));
        assert_eq!(
            rig.viewport().view.guides.dimensions,
            [Dimension::Distance([[-1.5, 0.5, 0.5].into(), [2.5, 0.5, 0.5].into()])]
        );
        assert_eq!((rig.count(|event| matches!(event, Event::Measured(_))), rig.editor.selection().len()), (1, 0));
        rig.key(Modifiers::NONE, Key::Backspace);
        rig.key(Modifiers::NONE, Key::Escape);
        assert_eq!((rig.viewport().view.guides.dimensions.len(), rig.viewport().mode), (0, Mode::Select));
    }
}

#[test]
fn a_section_follows_its_arrow_and_its_ring() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    (rig.viewport().mode, rig.viewport().view.sections) = (Mode::Section, vec![Section::new([0.0; 3], DVec3::X)]);
    rig.settle();
    rig.drag(at(1.6, 0.0), at(1.85, 0.7));
    assert_near(rig.viewport().view.sections[0].point, [0.25, 0.0, 0.0]);
    // The ring has a radius of 1.1.
    rig.drag(at(0.25 + 0.66, 0.88), at(0.25 - 0.88, 0.66));
    assert_near(rig.viewport().view.sections[0].normal, DVec3::Y);
    assert_eq!(rig.viewport().view.camera, front_view().camera);
    assert!(rig.count(|event| matches!(event, Event::SectionMoved(0))) > 1);
    rig.drag(at(-3.0, -2.0), at(-2.0, -2.0));
    assert_ne!(rig.viewport().view.camera, front_view().camera);
}

#[test]
fn the_gizmo_moves_the_instance_that_was_clicked() {
    let mut scene = Scene::new();
    let copies = cube(&mut scene).scaled([0.5; 3]).instances([[-4.0, 0.0, 0.0], [0.0, -2.0, 0.0]].map(Instance::at));
    let node = scene.add(copies).unwrap();
    let mut rig = Rig::new(scene);
    let places = |rig: &Rig| Vec::from_iter(rig.scene.instances(node).unwrap().map(|(_, it)| it.transform.translation));
    rig.click(at(0.0, -1.0));
    assert_eq!((rig.editor.selection(), Vec::from_iter(rig.editor.selected_instances(node))), (&[node][..], vec![1]));
    rig.drag(at(1.5, -1.0), at(2.5, -1.0));
    assert_near(places(&rig)[1], [2.0, -2.0, 0.0]);
    assert_eq!((places(&rig)[0].x, rig.world(node, DVec3::ZERO)), (-4.0, DVec3::ZERO));

    let Host { editor, scene, .. } = &mut *rig;
    editor.duplicate_selection(scene).unwrap();
    assert_eq!(
        (scene.len(), scene.instance_count(node), Vec::from_iter(editor.selected_instances(node))),
        (1, Ok(Some(3)), vec![2])
    );
    editor.remove_selection(scene).unwrap();
    assert_eq!(places(&rig).len(), 2);
    (0..3).for_each(|_| rig.key(Modifiers::COMMAND, Key::Z));
    assert_eq!(places(&rig), [[-4.0, 0.0, 0.0].into(), [0.0, -2.0, 0.0].into()]);
}

#[test]
fn the_cube_has_faces_and_corners() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    rig.viewport().show_cube = true;
    rig.settle();
    rig.click(rig.0.get_by_label("Front of the cube").rect().center() + vec2(22.0, -22.0));
    assert_near(rig.viewport().view.camera.forward(), -DVec3::ONE.normalize());
    rig.click(rig.0.get_by_label("Right of the cube").rect().center());
    assert_near(rig.viewport().view.camera.forward(), DVec3::NEG_X);
}

#[test]
fn a_click_stands_on_a_floor_and_keys_walk_along_it() {
    let mut scene = Scene::new();
    let slab = cube(&mut scene).scaled([30.0, 0.2, 30.0]);
    [[0.0, -0.1, 0.0], [0.0, 6.0, 0.0]].into_iter().for_each(|at| _ = scene.add(slab.clone().at(at)).unwrap());
    let mut rig = Rig::new(scene);
    (rig.viewport().mode, rig.viewport().view.camera) =
        (Mode::Walk, Camera::look_at([0.0, 4.0, 8.0], [0.0; 3], DVec3::Y));
    rig.click(MIDDLE);
    let standing = rig.viewport().view.camera;
    assert!(
        standing.position.abs_diff_eq(1.65 * DVec3::Y, 0.1) && standing.forward().abs_diff_eq(DVec3::NEG_Z, 1e-6),
        "{standing:?}"
    );
    rig.drag(MIDDLE, MIDDLE + vec2(0.0, 60.0));
    rig.key(Modifiers::NONE, Key::W);
    let walked = rig.viewport().view.camera;
    let way = walked.position - standing.position;
    assert!(walked.forward().y < -0.2 && way.normalize().abs_diff_eq(DVec3::NEG_Z, 1e-6), "{way}");
}

#[test]
fn a_resting_picture_is_refined_and_then_left_alone() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    rig.viewport().resting_quality = 6;
    rig.0.run_steps(5);
    let redraws = rig.redraws;
    assert!(rig.viewport().is_refining());
    rig.settle();
    assert!(!rig.viewport().is_refining() && !rig.0.ctx.has_requested_repaint());
    assert_eq!(
        (rig.redraws, rig.viewport().view.quality, rig.count(|event| matches!(event, Event::Failed(_)))),
        (redraws, 1, 0)
    );
}

#[test]
fn a_picture_whose_blended_layers_did_not_fit_is_drawn_again_once() {
    let mut rig = Rig::with(own_gpu(), Scene::new(), 1.0);
    let pane = cube(&mut rig.scene).scaled([100.0, 100.0, 0.1]).tint(Color::RED.with_alpha(0.5));
    let mut redraws_for = |count: u32| {
        for depth in 0..count {
            rig.scene.add(pane.clone().at([0.0, 0.0, -f64::from(depth)])).unwrap();
        }
        let before = rig.redraws;
        rig.settle();
        assert!(!rig.0.ctx.has_requested_repaint());
        rig.redraws - before
    };
    assert_eq!([redraws_for(2), redraws_for(14), redraws_for(1)], [1, 2, 1]);
}
