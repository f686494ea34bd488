//! The labels that data sets need, and the files that hold them.

use scumble::glam::{DVec3, Mat4, Quat, Vec3};
use scumble::*;
use serde_json::{Value, json};

use crate::support::*;

/// 64 pixels to a side, and 32 to a unit at a depth of 2.
fn pinhole() -> View {
    let lens = Projection::intrinsics(Intrinsics::new(64.0, 64.0, 31.5, 31.5, [64, 64]));
    View::new(Camera::look_at([0.0, 0.0, 2.0], DVec3::ZERO, DVec3::Y).with_projection(lens), [64, 64]).msaa(Msaa::Off)
}

#[test]
fn positions_distances_and_normals_are_those_of_the_plane() {
    let (mut scene, mut view) = (Scene::new(), pinhole());
    let quad = add(&mut scene, Mesh::quad(), Material::default(), |it| it);
    let turn = Quat::from_rotation_y(1.0);
    scene.set_transform(quad, Transform::IDENTITY.with_rotation(turn)).unwrap();
    (view.camera.position, view.camera.rotation) = (turn.as_dquat() * view.camera.position, turn.as_dquat());
    let (labels, at) = (headless().labels(&scene, &view).unwrap(), 23 * 64 + 39);
    let local = Vec3::new(7.5, 8.5, 0.0) / 32.0;
    assert!(Vec3::from(labels.positions()[at]).abs_diff_eq(turn * local, 1e-4));
    assert!((labels.distances()[at] - local.distance(2.0 * Vec3::Z)).abs() < 1e-4);
    assert!(Vec3::from(labels.camera_normals()[at]).abs_diff_eq(Vec3::Z, 1e-3));
    assert!(labels.positions()[0][0].is_nan() && labels.distances()[0] == f32::INFINITY);
}

#[test]
fn albedo_is_the_base_colour_of_every_kind_whatever_the_light() {
    let (mut scene, color) = (Scene::new(), Color::srgb(0.8, 0.4, 0.2));
    add(&mut scene, Mesh::quad(), Material::new(Color::WHITE).metallic(1.0), |it| {
        it.at([-0.5, 0.5, 0.0]).scaled([0.5; 3]).tint(color)
    });
    let material = scene.add_material(Material::new(color)).unwrap();
    scene.add(Node::sdf(Sdf::sphere(0.2), material).at([0.5, 0.5, 0.0])).unwrap();
    scene.add(Node::points(Points::new([[-0.5, -0.5, 0.0]]).size(0.4).color(color))).unwrap();
    scene.add(Node::path(PathShape::new(Path::circle(0.2)).fill(color)).at([0.5, -0.5, 0.0])).unwrap();
    for mut renderer in every_path() {
        let albedo = renderer.albedo(&scene, &pinhole()).unwrap();
        let found = [[16, 16], [48, 16], [16, 48], [48, 48], [32, 32]].map(|pixel| albedo.pixel(pixel).unwrap());
        assert_eq!(found, [[204, 102, 51, 255], [204, 102, 51, 255], [204, 102, 51, 255], [204, 102, 51, 255], [0; 4]]);
    }
}

#[test]
fn labels_and_picks_pass_through_what_is_fainter_than_the_threshold() {
    let mut scene = Scene::new();
    let [wall, pane, mist] =
        [(1.0, 0.0), (0.6, 0.2), (0.2, 0.4)].map(|(alpha, z)| add_pane(&mut scene, Color::RED.with_alpha(alpha), z));
    for mut renderer in every_path() {
        for (threshold, node) in [(0.0, mist), (0.5, pane), (0.7, wall)] {
            let view = pinhole().alpha_threshold(threshold);
            assert_eq!(renderer.labels(&scene, &view).unwrap().hit([32, 32]).unwrap().node, node);
            assert_eq!(renderer.pick(&scene, &view, [32, 32]).unwrap().unwrap().node, node);
        }
    }
}

#[test]
fn flow_warps_one_frame_onto_the_next() {
    // Colour is a smooth function of the place on each surface.
    let painted = |mesh: Mesh| {
        mesh.clone().with_colors(Vec::from_iter(mesh.positions.iter().map(|it| Color::from((*it + 0.5).to_array()))))
    };
    let (mut scene, unlit) = (Scene::new(), Material::unlit(Color::WHITE));
    let tile = add(&mut scene, painted(Mesh::quad()), unlit.clone(), |it| it.at([-0.5, 0.0, -0.5]).scaled([0.6; 3]));
    let joint = scene.add(Node::empty().at([0.5, 0.0, 0.0])).unwrap();
    let weights = Vec::from_iter(Mesh::quad().positions.iter().map(|it| [it.y + 0.5, 0.5 - it.y, 0.0, 0.0]));
    let sheet = painted(Mesh::quad()).with_joints(vec![[0, 1, 0, 0]; 4], weights);
    let anchor = scene.add(Node::empty().at([0.5, 0.0, 0.0])).unwrap();
    let skin = Skin::new([joint, anchor].map(|it| (it, Mat4::from_scale(Vec3::splat(0.7)))));
    add(&mut scene, sheet, unlit, |it| it.skin(skin));

    let (mut next, mut view, mut renderer) = (scene.clone(), pinhole(), headless());
    next.update_transform(tile, |it| it.rotation = Quat::from_scaled_axis(Vec3::new(0.3, 0.2, 0.4))).unwrap();
    next.update_transform(joint, |it| it.translation.x += 0.3).unwrap();
    view.size = [192, 192];
    let mut later = view.clone();
    later.camera.position.y += 0.1;
    for ((scene, view), (other, other_view)) in [((&scene, &view), (&next, &later)), ((&next, &later), (&scene, &view))]
    {
        let flow = renderer.labels(scene, view).unwrap().flow(&Motion::between(scene, other, other_view.camera));
        let (own, others) =
            (renderer.render_linear(scene, view).unwrap(), renderer.render_linear(other, other_view).unwrap());
        let [ids, other_ids] =
            [(scene, view), (other, other_view)].map(|(it, view)| renderer.labels(it, view).unwrap().ids(IdKind::Node));
        let lands_at = |i: usize| {
            ((i / 192) as f32 + 0.5 + flow[i][1]) as usize * 192 + ((i % 192) as f32 + 0.5 + flow[i][0]) as usize
        };
        // The rest are hidden or outside in the other frame.
        let is_inside = |i: usize| (0.0..192.0).contains(&((i % 192) as f32 + 0.5 + flow[i][0]));
        let shown =
            Vec::from_iter((0..192 * 192).filter(|&i| ids[i] != 0 && is_inside(i) && other_ids[lands_at(i)] == ids[i]));
        let is_alike =
            |&&i: &&usize| (0..3).all(|c| (others.pixels()[lands_at(i)][c] - own.pixels()[i][c]).abs() < 0.04);
        let (covered, alike) = (ids.iter().filter(|&&id| id != 0).count(), shown.iter().filter(is_alike).count());
        assert!(
            shown.len() * 10 > covered * 9 && alike * 100 > shown.len() * 99,
            "{alike} of {} of {covered}",
            shown.len()
        );
        assert_eq!(flow[0], [0.0; 2]);
    }
}

/// A square of 32 pixels whose right quarter is behind a tall bar of two parts, one that is hidden whole, and one half outside.
fn shelf() -> (Scene, [NodeId; 4]) {
    let mut scene = Scene::new();
    let quad = node(&mut scene, Mesh::quad(), Material::default());
    let square = scene.add(quad.clone().named("square").class_label(1)).unwrap();
    let bar = scene.add(Node::empty().named("bar").instance_label(9).class_label(2).at([0.25, 0.0, 1.0])).unwrap();
    for y in [-0.25, 0.25] {
        scene.add_child(bar, quad.clone().at([0.0, y, 0.0]).scaled([0.25, 0.5, 1.0])).unwrap();
    }
    let hidden = scene.add(quad.clone().class_label(1).at([0.0, 0.0, -2.0]).scaled([0.5; 3])).unwrap();
    let cut = scene.add(quad.class_label(3).at([-1.0, 0.0, 0.0]).scaled([0.5; 3])).unwrap();
    (scene, [square, bar, hidden, cut])
}

#[test]
fn each_object_has_its_masks_boxes_pose_and_visible_fraction() {
    let (scene, nodes) = shelf();
    for mut renderer in every_path() {
        let all = renderer.objects(&scene, &pinhole()).unwrap().all;
        assert_eq!(Vec::from_iter(all.iter().map(|seen| seen.object.node)), nodes);
        assert_eq!(Vec::from_iter(all.iter().map(SeenObject::visible_fraction)), [0.75, 1.0, 0.0, 0.5]);
        let boxes = Vec::from_iter(all.iter().map(|seen| (seen.mask.bounds(), seen.unoccluded_mask.bounds().unwrap())));
        assert_eq!(boxes[0], (Some([16, 16, 24, 32]), [16, 16, 32, 32]));
        assert_eq!(
            (boxes[1].1, boxes[2], all[3].whole_bounds),
            ([40, 0, 16, 64], (None, [28, 28, 8, 8]), [-8, 24, 16, 16])
        );
        let Object { position, bounds, .. } = all[1].object;
        assert_eq!((position.to_array(), bounds.max.to_array()), ([0.25, 0.0, 1.0], [0.125, 0.5, 0.0]));
    }
}

#[test]
fn thousands_of_objects_behind_one_wall_each_keep_their_silhouette() {
    let mut scene = Scene::new();
    let place = |i: u32| [f64::from(i % 16) / 8.0 - 0.9375, f64::from(i / 16 % 16) / 8.0 - 0.9375, -f64::from(i / 256)];
    let instances = (0..3072).map(|i| Instance::new(Transform::from_translation(place(i)).with_scale([0.125; 3])));
    add(&mut scene, Mesh::quad(), Material::default(), |it| it.instances(Vec::from_iter(instances)));
    let all = headless().objects(&scene, &flat_view(2.0)).unwrap().all;
    assert_eq!((all.len(), all[3000].object.instance), (3072, Some(3000)));
    assert!(
        all.iter()
            .enumerate()
            .all(|(i, it)| it.whole_area == 16 && it.mask.indices().len() == 16 * usize::from(i < 256))
    );
}

#[test]
fn coco_and_bop_files_have_the_objects_and_the_camera_as_opencv_has_it() {
    let ((scene, _), folder, mut renderer) = (shelf(), tempfile::tempdir().unwrap(), headless());
    let read = |name: &str| serde_json::from_slice::<Value>(&std::fs::read(folder.path().join(name)).unwrap()).unwrap();
    let (objects, mut coco, mut bop) =
        (renderer.objects(&scene, &pinhole()).unwrap(), Coco::new(), Bop::new(folder.path()).unwrap());
    coco.add(7, "a.png", &objects);
    coco.save(folder.path().join("coco.json")).unwrap();
    let coco = read("coco.json");
    let (square, camera) = (&coco["annotations"][0], &coco["images"][0]["camera"]);
    assert_eq!(
        (coco["annotations"].as_array().unwrap().len(), &coco["categories"][1]),
        (3, &json!({ "id": 2, "name": "bar" }))
    );
    assert_eq!(
        [&square["bbox"], &square["area"], &square["image_id"]],
        [&json!([16, 16, 24, 32]), &json!(768), &json!(7)]
    );
    let runs = [vec![16 * 64 + 16], vec![32; 47], vec![16 + 24 * 64]].concat();
    assert_eq!(square["segmentation"], json!({ "size": [64, 64], "counts": runs }));
    assert_eq!(camera["K"], json!([64.0, 0.0, 31.5, 0.0, 64.0, 31.5, 0.0, 0.0, 1.0]));
    assert_eq!([&camera["R"][4], &camera["R"][8], &camera["t"][2]], [-1.0, -1.0, 2.0]);

    let mut writer = renderer.frame_writer();
    writer.write(&scene, &pinhole(), bop.files(7).ids(IdKind::ClassLabel, folder.path().join("classes.png"))).unwrap();
    writer.finish().unwrap();
    bop.add(7, &objects).and_then(|()| bop.save()).unwrap();
    assert_eq!(
        [&read("scene_gt.json")["7"][1]["cam_t_m2c"][0], &read("scene_gt_info.json")["7"][3]["visib_fract"]],
        [250.0, 0.5]
    );
    let grey = |name: &str| image::open(folder.path().join(name)).unwrap().into_luma16();
    let (depth, classes) = (grey("depth/000007.png"), grey("classes.png"));
    assert_eq!(
        [depth[(32, 32)], depth[(45, 32)], depth[(12, 0)], classes[(45, 32)]].map(|it| it.0[0]),
        [2000, 1000, 0, 2]
    );
    assert_eq!(["mask", "mask_visib"].map(|it| grey(&format!("{it}/000007_000000.png"))[(45, 32)].0[0]), [65535, 0]);
}

#[test]
fn glass_casts_a_shadow_of_its_own_colour() {
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::new(Color::WHITE).roughness(1.0), |it| it.scaled([8.0; 3]));
    let light = Light::directional(std::f32::consts::PI).shadow(Shadow::new().resolution(512));
    scene.add(Node::light(light).looking_at([1.0, 0.0, -1.0])).unwrap();
    for (color, y) in [(Color::rgb(1.0, 0.5, 0.0), 1.0), (Color::WHITE, -1.0)] {
        add(&mut scene, Mesh::quad(), Material::glass(color), |it| it.at([-1.0, y, 2.0]));
    }
    // Nearer to the light than the floor is, but not than the glass.
    add(&mut scene, Mesh::quad(), Material::new(Color::WHITE).roughness(1.0), |it| {
        it.at([-2.0, 1.3, 3.0]).scaled([0.3; 3])
    });
    for mut renderer in both_draw_paths() {
        let view = flat_view(6.0);
        let image = renderer.render_linear(&scene, &view).unwrap();
        let lit = pixel_at(&image, &view, [2.5, 0.0, 0.0])[0];
        // At 45 degrees each of two faces reflects 4.2%, and a fifth of the rest goes to the faces that a map does not hold.
        let share = |point: [f64; 3]| pixel_at(&image, &view, point).map(|channel| channel / lit);
        assert_color(share([1.0, 0.8, 0.0]), [0.734, 0.367, 0.0]);
        assert_color(share([1.0, -1.0, 0.0]), [0.734; 3]);
        assert_color(share([-2.0, 1.3, 3.0]), [1.0; 3]);
    }
}
