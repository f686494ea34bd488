//! A design review from start to end, and what it must leave alone.

use eframe::egui::PointerButton;
use scumble::glam::DVec3;
use scumble::{Content, Dimension, DrawingStyle, Lens};
use scumble_egui::Mode;

use super::*;
use crate::viewer::files::Still;

/// In millimetres: a flange of 180 along Z with a bore of 40, the shaft in that, and a base behind.
fn assembly() -> Value {
    const SIDES: usize = 48;
    let ring = |side: usize| {
        let (sin, cos) = (std::f64::consts::TAU * side as f64 / SIDES as f64).sin_cos();
        [(90.0, -8.0), (90.0, 8.0), (20.0, 8.0), (20.0, -8.0)].map(|(radius, z)| [radius * cos, radius * sin, z])
    };
    let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
    let quad = |first: usize| corners.map(|(side, step)| (first / 4 + side) % SIDES * 4 + (first + step) % 4);
    let (positions, indices) =
        (Vec::from_iter((0..SIDES).flat_map(ring)), Vec::from_iter((0..4 * SIDES).flat_map(quad)));
    json!({ "version": 1, "view": { "unit": "mm" }, "camera": { "eye": [60, 80, 400] }, "nodes": [
        { "name": "flange", "mesh": { "positions": positions, "indices": indices } },
        { "name": "shaft", "mesh": "cube", "scale": [28, 28, 120] },
        { "name": "base", "mesh": "cube", "translation": [0, 0, -80], "scale": [220, 220, 20] },
    ] })
}

#[test]
fn a_part_is_isolated_cut_measured_saved_reopened_and_exported() {
    let mut session = Session::new(&[("a.json", assembly())]);
    let flange = session.node("flange");
    assert_eq!((session.app().editor.gizmo.tool, session.app().viewport.mode), (None, Mode::Select));
    session.click_on([-50.0, -30.0, 8.0], PointerButton::Secondary);
    session.until(|app| app.editor.selection() == [flange]);
    session.click("Isolate I");
    session.key(Modifiers::NONE, Key::C);
    session.type_into_field("At Z", "2.5");
    let section = session.app().viewport.view.sections[0];
    assert_eq!((section.point.z, section.normal), (2.5, DVec3::Z));

    session.key(Modifiers::NONE, Key::M);
    session.click("Diameter");
    session.click_on([14.5, 14.5, 2.5], PointerButton::Primary);
    session.until(|app| !app.viewport.view.guides.dimensions.is_empty());
    session.harness.get_by_label("Ø 40.000 mm");
    session.app().viewport.view.drawing = Some(scumble::Drawing::new(DrawingStyle::HiddenLine));
    session.harness.run_steps(2);
    session.click("Save this view");
    session.key(Modifiers::SHIFT, Key::H);
    session.click("Whole");
    session.click("Remove Ø 40.000 mm");
    assert!(session.app().has_unsaved_edits() && session.app().viewport.view.visibility.shows_all());
    session.type_into_field("Explode", "1");
    assert!(session.app().document.scene.bounds().size().z > 160.0);
    session.key(Modifiers::COMMAND, Key::S);
    session.until(|app| !app.has_unsaved_edits());

    let saved = std::fs::read_to_string(session.folder.path().join("a.json")).unwrap();
    assert!(saved.contains("[0, 0, -80]"), "{saved}");
    let inputs = session.app().document.inputs.clone();
    let folder = session.folder;
    let mut session = Session::open(folder, &inputs.paths[0]);
    ["Review", "Go to View 1"].into_iter().for_each(|label| session.click(label));
    let (flange, view) = (session.node("flange"), session.app().viewport.view.clone());
    assert_eq!((view.visibility.isolated.as_deref(), &view.sections[..]), (Some(&[flange][..]), &[section][..]));
    assert!(matches!(view.guides.dimensions[..], [Dimension::Diameter(circle)] if (circle.radius - 20.0).abs() < 1e-5));

    session.key(Modifiers::SHIFT, Key::F12);
    session.harness.run_steps(3);
    session.type_into_field("Width", "12000");
    let still = session.app().still.take().unwrap();
    assert_eq!(still.size, [12_000, (12_000.0 * view.size[1] as f32 / view.size[0] as f32).round() as u32]);
    // A strip of it spares a software renderer.
    let (picture, still) =
        (session.folder.path().join("still.png"), Still { size: [12_000, 600], quality: 1, ..still });
    session.app().save_screenshot(picture.clone(), Some(still));
    session.until(|app| app.files.notice.as_ref().is_some_and(|notice| notice.ends_with("still.png")));
    let picture = image::open(picture).unwrap().into_rgba8();
    let mut camera = view.camera;
    camera.projection.aspect.get_or_insert(view.size[0] as f32 / view.size[1] as f32);
    let alpha = |point: [f64; 3]| picture[camera.project(point, still.size).unwrap().0.as_uvec2().into()][3];
    assert_eq!(
        (picture.width(), [[0.0, -55.0, 2.5], [0.0, -12.0, 2.5], [100.0, 100.0, -70.0]].map(alpha)),
        (12_000, [255, 0, 0])
    );
}

#[test]
fn show_all_undoes_every_way_to_hide_but_the_files_own() {
    let mut file = quads(&["one", "two", "three"]);
    file["nodes"][2]["visible"] = json!(false);
    let mut session = Session::new(&[("a.json", file)]);
    let shown = |session: &mut Session| {
        ["one", "two", "three"].map(|name| session.harness.query_by_label(&format!("Hide {name}")).is_some())
    };
    ["Hide one", "two"].into_iter().for_each(|label| session.click(label));
    session.key(Modifiers::NONE, Key::H);
    assert_eq!(shown(&mut session), [false; 3]);
    session.key(Modifiers::SHIFT, Key::H);
    assert_eq!(shown(&mut session), [true, true, false]);
}

#[test]
fn visiting_a_number_and_undoing_a_light_change_nothing_else() {
    let lens = json!({ "fx": 500, "fy": 500, "cx": 100, "cy": 300, "size": [640, 480] });
    let mut session = Session::new(&[(
        "a.json",
        json!({ "version": 1, "camera": { "eye": [0, 0, 5], "intrinsics": lens }, "nodes": [
        { "name": "part", "mesh": "cube", "material": { "roughness": 0.123456 } },
        { "name": "lamp", "translation": [2, 2, 2], "light": { "point": { "intensity": 12.3456789 } } },
    ] }),
    )]);
    session.click("part");
    session.type_into_field("Roughness", "");
    session.click("lamp");
    session.type_into_field("Intensity", "");
    assert!(!session.app().editor.history.can_undo());

    session.type_into_field("Intensity", "20");
    ["View", "Shadows"].into_iter().for_each(|label| session.click(label));
    session.key(Modifiers::COMMAND, Key::Z);
    let lamp = session.node("lamp");
    let Ok(Content::Light(light)) = session.app().document.scene.content(lamp) else { panic!("it is no light") };
    assert_eq!((light.intensity, light.shadow.is_some()), (12.345_679, true));

    session.key(Modifiers::NONE, Key::Num3);
    let lens = session.app().viewport.view.camera.projection.lens;
    assert!(matches!(lens, Lens::Intrinsics(own) if (own.cx, own.cy) == (100.0, 300.0)), "{lens:?}");
}
