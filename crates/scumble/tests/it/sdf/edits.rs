//! Changing shapes between frames.

use super::random::tree;
use super::*;

#[test]
fn editing_a_tree_compiles_no_shader_and_matches_a_fresh_upload() {
    on_both_paths(|renderer| {
        let renderer = &mut cold(renderer);
        let (mut scene, mut random, view) = (Scene::new(), Random::new(3), view_from([0.0, 1.0, 6.0]));
        let shared = tree(&mut random, 2);
        let nodes =
            [-1.0, 1.0].map(|x| add_shape(&mut scene, shared.clone(), Color::WHITE, |node| node.at([x, 0.0, 0.0])));
        let mut last = renderer.render_linear(&scene, &view).unwrap();
        for (step, leaves) in [2, 12, 12, 10, 40, 3, 2].into_iter().enumerate() {
            scene.set_sdf(nodes[step % 2], tree(&mut random, leaves).union(Sdf::sphere(0.1 * step as f32))).unwrap();
            let image = renderer.render_linear(&scene, &view).unwrap();
            assert_eq!(renderer.stats().pipelines_built, 0);
            assert!(differing(&image, &last, 0.0) > 0);
            assert_same(&image, &renderer.render_linear(&scene.clone(), &view).unwrap());
            last = image;
        }
    });
}

#[test]
fn primitives_of_every_kind_share_a_draw_and_an_edit_uploads_one() {
    let (mut scene, view) = (Scene::new(), flat_view(4.0));
    let kinds =
        [Sdf::sphere(0.1), Sdf::cuboid([0.1; 3]), Sdf::torus(0.1, 0.02), Sdf::extrude(Profile::circle(0.1), 0.1)];
    let mut random = Random::new(1);
    let mut add = |sdf: &Sdf| {
        add_shape(&mut scene, sdf.clone(), random.color(), |node| node.transform(random.transform(1.5, 1.0)))
    };
    let nodes: Vec<NodeId> = kinds.iter().cycle().take(2000).map(&mut add).collect();
    on_both_paths(|renderer| {
        let mut scene = scene.clone();
        renderer.render_linear(&scene, &view).unwrap();
        assert_eq!(renderer.stats().draws, 1);
        scene.set_sdf(nodes[700], Sdf::sphere(1.9)).unwrap();
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert!(renderer.stats().uploaded_bytes < 1024, "{:?}", renderer.stats());
        assert_same(&image, &renderer.render_linear(&scene.clone(), &view).unwrap());
    });
}

#[test]
fn a_shape_in_a_reused_slot_and_a_changed_effect_show_at_once() {
    let (mut scene, view) = (Scene::new(), flat_view(4.0));
    let first = add_shape(&mut scene, Sdf::sphere(1.5), Color::RED, |node| node.outline(Color::BLUE, 0.3));
    assert_color(draw(&scene, &view).pixel([50, 32]).unwrap(), [1.0, 0.0, 0.0]);
    scene.remove(first).unwrap();
    let second = add_shape(&mut scene, Sdf::sphere(1.0), Color::RED, |node| node);
    assert_color(draw(&scene, &view).pixel([50, 32]).unwrap(), [0.0; 3]);
    for color in [Color::GREEN, Color::BLUE] {
        scene.update_effects(second, |effects| effects.outline = Some(Effect::new(color, 0.3))).unwrap();
        assert_color(draw(&scene, &view).pixel([50, 32]).unwrap(), color.to_array());
    }
}
