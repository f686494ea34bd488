//! Section planes, their caps, and their picks and shadows.

use scumble::glam::{DVec3, Mat4, Quat};
use scumble::*;

use crate::shadows::{floor_at, shares, sun};
use crate::support::*;

/// Removes the half of space that is towards the camera.
fn front() -> Section {
    Section::new([0.0; 3], [0.0, 0.0, 2.0])
}

fn hit_at(renderer: &mut Headless, scene: &Scene, view: &View, point: [f64; 3]) -> Option<Hit> {
    let pixel = view.camera.project(point, view.size).unwrap().0;
    renderer.pick(scene, view, PickQuery::at(pixel.as_vec2().to_array())).unwrap()
}

#[test]
fn opaque_blended_and_glass_meshes_end_at_the_plane_on_every_path() {
    let materials =
        [Material::unlit(Color::RED), Material::unlit(Color::RED.with_alpha(0.5)), Material::glass(Color::RED)];
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        for material in &materials {
            let mut scene = Scene::new();
            let copies = [-2.0, 0.25, 2.0].map(|x| Instance::at([x, 0.0, 0.0]));
            let pane = add(&mut scene, Mesh::quad(), material.clone(), |node| node.instances(copies));
            let whole = flat_view(8.0).background(Color::TRANSPARENT).transparency(Transparency::Exact);
            let view = whole.clone().section(Section::new([0.25, 0.0, 0.0], DVec3::X));
            let image = renderer.render_linear(&scene, &view).unwrap();
            assert_eq!(image.pixels().iter().filter(|pixel| pixel[3] > 0.0).count(), 64 + 32);
            let hits =
                [-2.0, 0.0, 0.5, 2.0].map(|x| hit_at(&mut renderer, &scene, &view, [x, 0.0, 0.0]).map(|hit| hit.node));
            assert_eq!(hits, [Some(pane), Some(pane), None, None]);
        }
    }
}

#[test]
fn a_cut_is_smoothed_by_msaa() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::RED, 0.0);
    let view = flat_view(1.0).msaa(Msaa::X4).section(Section::new([0.5 / 64.0, 0.0, 0.0], DVec3::X));
    assert_color(centre(&headless().render_linear(&scene, &view).unwrap()), [0.5, 0.0, 0.0]);
}

#[test]
fn a_cap_fills_the_solid_but_not_its_hole_and_is_picked_on_the_plane() {
    let mut renderer = headless_with(Settings::default().core_only(true));
    for (origin, mirror) in [(DVec3::ZERO, 1.0), (DVec3::new(-2.3e6, 5.4e6, 2.5e6), -1.0)] {
        let mut scene = Scene::new();
        let place = |node: Node| {
            node.at(origin).rotated(Quat::from_rotation_x(90f32.to_radians())).scaled([4.0 * mirror, 4.0, 4.0])
        };
        let ring = add(&mut scene, Mesh::torus(), Material::unlit(Color::RED), place);
        let mut view = flat_view(4.0).section(Section::new(origin, DVec3::Z).cap_color(Color::GREEN));
        view.camera.position += origin;
        let image = renderer.render_linear(&scene, &view).unwrap();
        // A ring from radius 16 to 32 pixels.
        let green = image.pixels().iter().filter(|pixel| pixel[..3] == [0.0, 1.0, 0.0]).count();
        assert!(green.abs_diff(2413) < 40, "{green}");
        let hit = hit_at(&mut renderer, &scene, &view, (origin + DVec3::X * 1.5).into()).unwrap();
        assert!(hit.node == ring && (hit.position.z - origin.z).abs() < 1e-4 && hit.normal.z > 0.999, "{hit:?}");

        view.sections[0].capped = false;
        assert!(covered(&renderer.render_linear(&scene, &view).unwrap()) < 40);
    }
}

#[test]
fn a_solid_within_another_shows_only_where_the_plane_meets_it() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::sphere(), Material::unlit(Color::GREEN), |node| node.scaled([1.5; 3]));
    add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node.scaled([4.0; 3]));
    let view = view_from([4.0, 1.0, 3.0]).msaa(Msaa::X4).section(front());
    let image = headless().render_linear(&scene, &view).unwrap();
    for (x, y) in [(0.0, 0.0), (0.4, 0.1), (-0.3, 0.3), (0.0, -0.5)] {
        assert_color(pixel_at(&image, &view, [x, y, 0.0]), [0.0, 1.0, 0.0]);
    }
    // The ray through this point goes on into the half of the sphere that is left.
    assert_color(pixel_at(&image, &view, [1.0, 0.0, 0.0]), [1.0, 0.0, 0.0]);
}

#[test]
fn one_section_cuts_the_cap_of_another_and_a_skin_carries_it() {
    let mut scene = Scene::new();
    let joint = scene.add(Node::empty().scaled([2.0; 3])).unwrap();
    let count = Mesh::cube().positions.len();
    let mesh = Mesh::cube().with_joints(vec![[0; 4]; count], vec![[1.0, 0.0, 0.0, 0.0]; count]);
    add(&mut scene, mesh, Material::unlit(Color::RED), |node| {
        node.at([9.0; 3]).skin(Skin::new([(joint, Mat4::IDENTITY)]))
    });
    let view = flat_view(4.0).section(front()).section(Section::new([0.0, 0.5, 0.0], DVec3::Y));
    assert_eq!(covered(&headless().render_linear(&scene, &view).unwrap()), 32 * 24);
}

#[test]
fn what_is_cut_away_casts_no_shadow_and_a_cap_does() {
    let mut scene = floor_at(DVec3::ZERO);
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([-2.0, 0.0, 2.0]).scaled([2.0, 2.0, 4.0]));
    scene.add(sun()).unwrap();
    // Light would reach the first point through the open top.
    let view = flat_view(8.0).section(Section::new([0.0, 0.0, 2.0], DVec3::Z));
    assert_eq!(shares(&mut headless(), &scene, &view, &[[0.0, 0.0], [2.0, 0.0]]), [0.0, 1.0]);
}

#[test]
fn bad_sections_are_errors() {
    let (scene, mut renderer) = (Scene::new(), headless());
    let flat = flat_view(1.0).section(Section::new([0.0; 3], [0.0; 3]));
    assert!(renderer.render_linear(&scene, &flat).unwrap_err().to_string().contains("section 0"));
    let many = (0..7).fold(flat_view(1.0), |view, _| view.section(front()));
    assert!(renderer.render_linear(&scene, &many).unwrap_err().to_string().contains("at most 6"));
}

/// The scene and view of a scene file with these keys.
pub fn load(keys: &str) -> (Scene, View) {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), Scene::new());
    let path = folder.path().join("scene.json");
    std::fs::write(&path, format!(r#"{{ "version": 1, {keys} }}"#)).unwrap();
    let view = import::load(&mut scene, &path).unwrap().view(&scene, [64, 64]).unwrap();
    (scene, view)
}

/// One node of each kind but meshes, which covers the X axis from -1 to 1 and is opaque.
pub const OTHER_KINDS: &[&str] = &[
    r#""path": { "rect": [2, 2], "fill": [1, 0, 0] }"#,
    r#""sdf": { "box": { "size": [2, 1, 0.1] } }"#,
    r#""sdf": { "blend": 0.1, "union": [{ "box": { "size": [2, 1, 0.1] } }, { "sphere": { "radius": 0.02 } }] }"#,
    r#""sprite": { "height": 2.5, "alpha_mode": "opaque" }"#,
    r#""mesh": { "topology": "lines", "positions": [[-1, 0, 0], [1, 0, 0]] }, "material": { "line_width": 1 }"#,
];

#[test]
fn every_other_kind_is_cut_in_the_picture_and_in_picks() {
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let mut renderer = headless_with(Settings::default().raster_path(path));
        for kind in OTHER_KINDS {
            let (scene, _) = load(&format!(r#""nodes": [{{ {kind} }}]"#));
            let view = view_from([0.0, 0.0, 5.0]).section(Section::new([0.2, 0.0, 0.0], DVec3::X));
            let image = renderer.render_linear(&scene, &view).unwrap();
            for (x, kept) in [(-0.5, true), (0.1, true), (0.4, false)] {
                assert_eq!(pixel_at(&image, &view, [x, 0.0, 0.0])[0] > 0.0, kept, "{kind} at {x}");
                assert_eq!(hit_at(&mut renderer, &scene, &view, [x, 0.0, 0.0]).is_some(), kept, "{kind} at {x}");
            }
        }
    }
}

#[test]
fn shapes_are_capped_unless_the_section_says_not() {
    let hollow = Sdf::sphere(1.0).subtract(Sdf::sphere(0.3));
    for (sdf, path) in [(Sdf::sphere(1.0), RasterPath::Hardware), (hollow, RasterPath::Compute)] {
        let (mut renderer, mut scene) = (headless_with(Settings::default().raster_path(path)), Scene::new());
        let blue = scene.add_material(Material::unlit(Color::BLUE)).unwrap();
        scene.add(Node::sdf(sdf, blue)).unwrap();
        let section = Section::new([0.0; 3], DVec3::Z).cap_color(Color::RED);
        for (capped, color) in [(true, [1.0, 0.0, 0.0]), (false, [0.0, 0.0, 1.0])] {
            let view = flat_view(4.0).section(section.capped(capped));
            let image = renderer.render_linear(&scene, &view.clone().msaa(Msaa::X4)).unwrap();
            assert_color(pixel_at(&image, &view, [0.6, 0.0, 0.0]), color);
            let hit = hit_at(&mut renderer, &scene, &view, [0.6, 0.0, 0.0]).unwrap();
            let inner_wall = -(1.0 - hit.position.truncate().length_squared()).sqrt();
            assert!((hit.position.z - if capped { 0.0 } else { inner_wall }).abs() < 1e-3, "{hit:?}");
            assert_eq!(hit.normal.z > 0.999, capped);
        }
    }
}

#[test]
fn whatever_lies_in_the_plane_stays_whole() {
    let mut renderer = headless();
    for kind in [
        r#""path": { "circle": 1 }"#,
        r#""mesh": { "topology": "lines", "positions": [[-1, -1, 0], [1, 1, 0]] }, "material": { "line_width": "4px" }"#,
        r#""mesh": { "topology": "points", "positions": [[0.5, 0, 0]] }, "material": { "point_size": "9px" }"#,
        r#""grid": {}, "rotation": [0.5, 0.5, 0.5, 0.5]"#,
    ] {
        let (scene, _) = load(&format!(r#""nodes": [{{ {kind} }}]"#));
        let whole = view_from([2.0, 2.5, 3.0]);
        let cut = whole.clone().section(Section::new([0.0; 3], DVec3::Z));
        let [(before, ids_before), (after, ids_after)] = [&whole, &cut].map(|view| {
            (renderer.render_linear(&scene, view).unwrap(), renderer.labels(&scene, view).unwrap().ids(IdKind::Node))
        });
        assert!(covered(&before) > 40 && ids_before == ids_after, "{kind}");
        assert_eq!(differing(&before, &after, 0.0), 0, "{kind}");
    }
}

#[test]
fn a_distant_section_leaves_a_decal_as_it_is_in_exact_transparency() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::GREEN, 0.0);
    add_pane(&mut scene, Color::RED.with_alpha(0.8), 0.0);
    let view = view_from([1.0, 1.5, 2.0]).msaa(Msaa::X4).transparency(Transparency::Exact);
    let cut = view.clone().section(Section::new([100.0, 0.0, 0.0], DVec3::X));
    let mut renderer = headless();
    let [before, after] = [&view, &cut].map(|view| renderer.render_linear(&scene, view).unwrap());
    assert_color(centre(&before), [0.8, 0.2, 0.0]);
    assert_color(centre(&after), [0.8, 0.2, 0.0]);
    assert_eq!(differing(&before, &after, 0.005), 0);
}

#[test]
fn exact_transparency_cuts_the_same_samples_as_sorted() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::RED.with_alpha(0.8), 0.0);
    let mut renderer = headless();
    for section in [Section::new([0.013, 0.0, 0.0], [1.0, 0.37, 0.0]), front()] {
        let view = flat_view(2.0).msaa(Msaa::X4).section(section);
        let [sorted, exact] = [Transparency::Sorted, Transparency::Exact]
            .map(|mode| renderer.render_linear(&scene, &view.clone().transparency(mode)).unwrap());
        assert!(covered(&exact) > 100);
        assert_eq!(differing(&sorted, &exact, 0.005), 0);
    }
}

#[test]
fn a_face_in_the_plane_keeps_all_its_samples() {
    let mut renderer = headless();
    for material in [Material::default(), Material::unlit(Color::RED.with_alpha(0.5)), Material::glass(Color::RED)] {
        let mut scene = Scene::new();
        add(&mut scene, Mesh::cube(), material, |node| node);
        for eye in [[1.0, 2.0, 2.0], [-3.0, 0.7, 0.4], [0.3, 0.9, 0.8]] {
            let whole = view_from(eye).msaa(Msaa::X4).background(Color::TRANSPARENT);
            let cut = whole.clone().section(Section::new([0.0, 0.5, 0.0], DVec3::Y));
            let [whole, cut] = [whole, cut].map(|view| renderer.render_linear(&scene, &view).unwrap());
            assert_eq!(differing(&whole, &cut, 0.005), 0, "from {eye:?}");
        }
    }
}

/// The pixels of cap in a cut through the middle of a mesh, some of whose triangles are turned over.
fn capped_pixels(mut mesh: Mesh, double_sided: bool, mut is_flipped: impl FnMut(usize) -> bool) -> usize {
    for (_, corners) in mesh.indices.chunks_mut(3).enumerate().filter(|(number, _)| is_flipped(*number)) {
        corners.swap(0, 1);
    }
    let mut scene = Scene::new();
    add(&mut scene, mesh, Material::unlit(Color::RED).double_sided(double_sided), |node| node);
    let image = headless().render_linear(&scene, &flat_view(2.0).section(front().cap_color(Color::GREEN))).unwrap();
    image.pixels().iter().filter(|pixel| pixel[1] == 1.0).count()
}

#[test]
fn flipped_triangles_cost_a_solid_neither_its_cap_nor_its_holes() {
    for flipped in 0..12 {
        assert_eq!(capped_pixels(Mesh::cube(), false, |number| number == flipped), 32 * 32);
    }
    let mut ring = Mesh::torus();
    for position in &mut ring.positions {
        *position = Quat::from_rotation_x(1.55) * *position;
    }
    let (sound, mut random) = (capped_pixels(ring.clone(), false, |_| false), Random::new(1));
    assert!(sound > 300);
    for share in [0.02, 0.5, 0.9] {
        assert_eq!(capped_pixels(ring.clone(), false, |_| random.between(0.0, 1.0) < share), sound, "{share}");
    }
    assert_eq!(capped_pixels(ring, true, |_| true), sound);
}

#[test]
fn a_room_that_is_seen_from_within_has_no_cap() {
    assert_eq!(capped_pixels(Mesh::cube(), false, |_| true), 0);
}

#[test]
fn a_label_is_whole_or_gone_with_its_anchor() {
    let mut renderer = headless();
    for label in [
        r#""text": { "string": "180.1", "size": "20px", "facing_camera": true }"#,
        r#""text": { "string": "180.1", "size": 0.6 }"#,
        r#""painter": { "facing_camera": true }, "path": { "rect": [2, 1] }"#,
    ] {
        let (scene, _) = load(&format!(r#""nodes": [{{ {label} }}]"#));
        let whole = flat_view(2.0);
        let [kept, gone] = [0.1, -0.1].map(|x| whole.clone().section(Section::new([x, 0.0, 0.0], DVec3::X)));
        let [whole, kept, gone] = [whole, kept, gone].map(|view| {
            (renderer.render_linear(&scene, &view).unwrap(), renderer.labels(&scene, &view).unwrap().ids(IdKind::Node))
        });
        assert!(covered(&whole.0) > 100 && whole == kept, "{label}");
        assert!(covered(&gone.0) == 0 && gone.1.iter().all(|&id| id == 0), "{label}");
    }
}
