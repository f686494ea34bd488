//! What is drawn over what, and in how many draws.

use scumble::glam::Vec3;
use scumble::*;

use crate::support::*;

const HALF_RED: Color = Color::RED.with_alpha(0.5);
const HALF_GREEN: Color = Color::GREEN.with_alpha(0.5);
const HALF_BLUE: Color = Color::BLUE.with_alpha(0.5);
const OPAQUE_SORTS: [OpaqueSort; 4] =
    [OpaqueSort::Submission, OpaqueSort::State, OpaqueSort::FrontToBack, OpaqueSort::BackToFront];

/// Only the hardware draws blended items one after another, so only there does their order make draws.
fn in_object_order() -> Headless {
    headless_with(Settings::default().raster_path(RasterPath::Hardware))
}

fn assert_near_red_blends_over_far_blue(near: f64, far: f64) {
    let view = View::new(Camera::default(), [64, 64]).background(Color::BLACK);
    for mut renderer in both_draw_paths() {
        for mut panes in [[(HALF_RED, near), (HALF_BLUE, far)], [(HALF_BLUE, far), (HALF_RED, near)]] {
            let mut scene = Scene::new();
            for (color, distance) in &mut panes {
                // Only one is two-sided, so that their draw states differ.
                let material = Material::unlit(*color).double_sided(*color == HALF_RED);
                let size = [*distance as f32; 3];
                add(&mut scene, Mesh::quad(), material, |node| node.at([0.0, 0.0, -*distance]).scaled(size));
            }
            assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.5, 0.0, 0.25]);
        }
    }
}

// case: blend-across-materials
#[test]
fn panes_of_different_materials_blend_far_to_near() {
    assert_near_red_blends_over_far_blue(2.0, 4.0);
}

// case: blend-close-and-far
#[test]
fn panes_blend_far_to_near_when_very_close_or_very_far() {
    assert_near_red_blends_over_far_blue(5.0, 5.001);
    assert_near_red_blends_over_far_blue(1100.0, 3000.0);
}

// case: blend-aba
#[test]
fn a_pane_between_two_of_another_material_keeps_them_apart() {
    let mut scene = Scene::new();
    let a = node(&mut scene, Mesh::quad(), Material::unlit(HALF_RED));
    let b = node(&mut scene, Mesh::quad(), Material::unlit(HALF_BLUE).double_sided(true));
    for (pane, z) in [(&a, 4.0), (&a, 2.0), (&b, 3.0)] {
        scene.add(pane.clone().at([0.0, 0.0, z])).unwrap();
    }
    let (mut renderer, view) = (in_object_order(), view_from([0.0, 0.0, 5.0]));
    // Red 0.5; then blue over it, (0.25, 0, 0.5); then red over that.
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.625, 0.0, 0.25]);
    assert_eq!(renderer.stats().draws, 3);

    let grouped = view.blended_sort(BlendedSort::StateThenDepth);
    assert_color(centre(&renderer.render_linear(&scene, &grouped).unwrap()), [0.375, 0.0, 0.5]);
    assert_eq!(renderer.stats().draws, 2);
}

// case: coincident
#[test]
fn the_last_of_coincident_quads_wins_from_every_side() {
    let mut scene = Scene::new();
    for color in [Color::RED, Color::GREEN, Color::BLUE] {
        add_pane(&mut scene, color, 0.0);
    }
    let compute = headless_with(Settings::default().raster_path(RasterPath::Compute).small_size(96.0));
    for mut renderer in both_draw_paths().into_iter().chain([compute]) {
        for step in 0..24 {
            let (sin, cos) = (0.13 + f64::from(step) * 0.26).sin_cos();
            let view = view_from([3.0 * sin, 0.7, 3.0 * cos]).opaque_sort(OPAQUE_SORTS[step as usize % 4]);
            let image = renderer.render_linear(&scene, &view).unwrap();
            assert!(covered(&image) > 0);
            assert!(image.pixels().iter().all(|pixel| pixel[..2] == [0.0, 0.0]), "step {step}");
        }
    }
}

// case: flush-faces
#[test]
fn flush_faces_keep_one_winner_while_the_camera_pans() {
    let mut scene = Scene::new();
    let slab = |node: Node| node.at([-1.0, 0.0, -0.5]).scaled([8.0, 4.0, 1.0]);
    add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), slab);
    let beam = |node: Node| node.at([1.0, 0.0, -0.25]).scaled([3.0, 0.5, 0.5]);
    add(&mut scene, Mesh::cube(), Material::unlit(Color::GREEN), beam);
    for mut renderer in both_draw_paths() {
        for sort in [OpaqueSort::State, OpaqueSort::Submission] {
            for step in -10..=10 {
                let mut view = view_from([0.0, 0.0, 12.0]).opaque_sort(sort);
                view.camera.position.x = f64::from(step) * 0.23;
                let image = renderer.render_linear(&scene, &view).unwrap();
                for x in [-0.2, 0.4, 1.0, 1.6, 2.2] {
                    assert_color(pixel_at(&image, &view, [x, 0.0, 0.0]), [0.0, 1.0, 0.0]);
                }
            }
        }
    }
}

// case: indirect-stable
#[test]
fn overlapping_blended_cubes_give_the_same_bytes_direct_or_indirect() {
    let (mut scene, mut random) = (Scene::new(), Random::new(1));
    let meshes = [Mesh::cube(), Mesh::cube(), Mesh::cone()].map(|mesh| scene.add_mesh(mesh).unwrap());
    for _ in 0..1000 {
        let material = scene.add_material(Material::new(random.color().with_alpha(0.3))).unwrap();
        scene.add(Node::mesh(random.choose(&meshes), material).transform(random.transform(1.0, 0.6))).unwrap();
    }
    let view = view_from([1.0, 2.0, 4.0]).msaa(Msaa::X4);
    let first = headless().render_linear(&scene, &view).unwrap();
    assert!(covered(&first) > 1000);
    for mut renderer in both_draw_paths() {
        for _ in 0..3 {
            assert_same(&renderer.render_linear(&scene, &view).unwrap(), &first);
        }
    }
}

// case: two-views
#[test]
fn facing_views_in_one_encoder_each_blend_their_own_way() {
    let mut scene = Scene::new();
    add_pane(&mut scene, HALF_RED, 0.5);
    add_pane(&mut scene, HALF_BLUE, -0.5);
    let views = [(5.0, 0.0), (-5.0, 64.0)].map(|(z, x)| view_from([0.0, 0.0, z]).viewport([x, 0.0], [64.0; 2], 1.0));
    for mut renderer in both_draw_paths() {
        let pixels = crate::embedding::draw(&mut renderer, [128, 64], |renderer, encoder, color| {
            views.iter().for_each(|view| drop(renderer.render(encoder, &scene, view, Target::new(color)).unwrap()));
        });
        assert_color(pixels[32][32], [0.5, 0.0, 0.25]);
        assert_color(pixels[32][96], [0.25, 0.0, 0.5]);
    }
}

// case: alternating-flag
#[test]
fn exemption_from_culling_does_not_break_a_batch() {
    let mut scene = Scene::new();
    let cube = node(&mut scene, Mesh::cube(), Material::default());
    for i in 0..1000 {
        let flags = if i % 2 == 0 { Flags::NO_CULLING } else { Flags::empty() };
        scene.add(cube.clone().at([f64::from(i) * 1e-3, 0.0, 0.0]).flags(flags)).unwrap();
    }
    for mut renderer in both_draw_paths() {
        renderer.render(&scene, &view_from([0.0, 0.0, 5.0])).unwrap();
        assert_eq!(renderer.stats().draws, 1);
    }
}

#[test]
fn colours_share_a_draw_and_an_exempt_node_does_not() {
    let (mut scene, mut random) = (Scene::new(), Random::new(2));
    let cube = scene.add_mesh(Mesh::cube()).unwrap();
    let mut add_cube = |scene: &mut Scene| {
        let material = scene.add_material(Material::new(random.color()).roughness(random.between(0.0, 1.0))).unwrap();
        scene.add(Node::mesh(cube, material).transform(random.transform(1.0, 0.5))).unwrap()
    };
    let nodes: Vec<NodeId> = (0..9).map(|_| add_cube(&mut scene)).collect();
    let view = view_from([0.0, 0.0, 6.0]);
    let draws = |scene: &Scene, view: &View| {
        both_draw_paths().map(|mut renderer| {
            renderer.render(scene, view).unwrap();
            renderer.stats().draws
        })
    };
    assert_eq!(draws(&scene, &view), [1, 1]);
    let mut unbatched = view.clone();
    unbatched.batching = false;
    assert_eq!(draws(&scene, &unbatched), [9, 9]);
    scene.update_properties(nodes[4], |properties| properties.flags = Some(Flags::NO_BATCHING)).unwrap();
    assert_eq!(draws(&scene, &view), [3, 3]);
}

#[test]
fn blended_neighbours_share_one_draw_whatever_their_meshes_and_colours() {
    let (mut scene, mut random) = (Scene::new(), Random::new(3));
    let meshes = [Mesh::quad(), Mesh::cube(), Mesh::cone(), Mesh::cylinder()].map(|mesh| scene.add_mesh(mesh).unwrap());
    for _ in 0..200 {
        let material = scene.add_material(Material::new(random.color().with_alpha(0.4))).unwrap();
        scene.add(Node::mesh(random.choose(&meshes), material).transform(random.transform(1.0, 0.6))).unwrap();
    }
    let (mut renderer, mut view) = (in_object_order(), view_from([0.0, 1.0, 6.0]));
    let merged = renderer.render_linear(&scene, &view).unwrap();
    assert_eq!((renderer.stats().draws, scene.plan(&view).unwrap().draws), (1, 1));
    view.batching = false;
    assert_same(&renderer.render_linear(&scene, &view).unwrap(), &merged);
    assert_eq!(renderer.stats().draws, 200);
}

#[test]
fn explicit_order_outranks_depth_unless_the_view_says_otherwise() {
    let mut scene = Scene::new();
    add_pane(&mut scene, HALF_RED, 1.0);
    let far = add_pane(&mut scene, HALF_BLUE, 0.0);
    scene.update_properties(far, |properties| properties.order = Some(1)).unwrap();
    let (mut renderer, mut view) = (headless(), view_from([0.0, 0.0, 5.0]));
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.25, 0.0, 0.5]);
    view.order_below_depth = true;
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.5, 0.0, 0.25]);
}

#[test]
fn explicit_order_decides_between_coincident_opaque_surfaces() {
    let mut scene = Scene::new();
    let first = add_pane(&mut scene, Color::RED, 0.0);
    add_pane(&mut scene, Color::BLUE, 0.0);
    scene.update_properties(first, |properties| properties.order = Some(1)).unwrap();
    for mut renderer in both_draw_paths() {
        for sort in OPAQUE_SORTS {
            let image = renderer.render_linear(&scene, &view_from([0.0, 0.0, 5.0]).opaque_sort(sort)).unwrap();
            assert_color(centre(&image), [1.0, 0.0, 0.0]);
        }
    }
}

#[test]
fn sort_bias_sort_point_and_submission_each_change_the_blend() {
    let (mut renderer, view) = (headless(), view_from([0.0, 0.0, 5.0]));
    let (red_over, blue_over) = ([0.5, 0.0, 0.25], [0.25, 0.0, 0.5]);
    let mut scene = Scene::new();
    // The red pane's origin is behind the blue one, and its vertices are in front.
    let mut offset = Mesh::quad();
    offset.positions.iter_mut().for_each(|position| *position += Vec3::Z * 2.0);
    let red = add(&mut scene, offset, Material::unlit(HALF_RED), |node| node.at([0.0, 0.0, -1.0]));
    add_pane(&mut scene, HALF_BLUE, 0.0);
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), red_over);

    let mut by_origin = view.clone();
    by_origin.sort_point = SortPoint::Origin;
    assert_color(centre(&renderer.render_linear(&scene, &by_origin).unwrap()), blue_over);
    let as_submitted = view.clone().blended_sort(BlendedSort::Submission);
    assert_color(centre(&renderer.render_linear(&scene, &as_submitted).unwrap()), blue_over);
    scene.update_properties(red, |properties| properties.sort_bias = Some(1.5)).unwrap();
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), red_over);
    assert_color(centre(&renderer.render_linear(&scene, &view.transparency(Transparency::Sorted)).unwrap()), blue_over);
}

#[test]
fn the_default_is_exact_and_a_way_to_sort_chooses_sorted_unless_a_mode_was_set() {
    use Transparency::{Exact, Sorted, Weighted};
    let view = || View::new(Camera::default(), [1, 1]);
    let mut assigned = view();
    assigned.blended_sort = BlendedSort::Submission;
    for (view, mode) in [
        (view(), Exact),
        (assigned, Sorted),
        (view().blended_sort(BlendedSort::Depth), Sorted),
        (view().sort_point(SortPoint::Origin), Sorted),
        (view().transparency(Exact).blended_sort(BlendedSort::Submission), Exact),
        (view().sort_point(SortPoint::Origin).transparency(Exact), Exact),
        (view().transparency(Weighted).sort_point(SortPoint::Origin), Weighted),
    ] {
        assert_eq!(view.transparency_in_effect(), mode);
    }
}

#[test]
fn the_least_depth_bias_keeps_a_decal_whole_at_any_angle() {
    let (mut renderer, mut random) = (headless(), Random::new(5));
    for tilt in [0.0, 1e-6, 1e-5, 1e-4, 1e-2, 0.5, 1.2] {
        let turn = glam::Quat::from_scaled_axis(random.vector(-1.0, 1.0).normalize() * tilt);
        let mut scene = Scene::new();
        let decal = Material::unlit(Color::RED).depth_bias(1, 1.0);
        add(&mut scene, Mesh::quad(), decal, |node| {
            node.at(turn.as_dquat() * glam::DVec3::new(0.1, 0.05, 0.0)).rotated(turn)
        });
        let wall =
            add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| node.rotated(turn).scaled([3.0; 3]));
        for view in [view_from([0.0, 0.0, 3.0]), flat_view(2.0)] {
            let [alone, on_wall] = [false, true].map(|shown| {
                scene.set_visible(wall, shown).unwrap();
                renderer.render_linear(&scene, &view).unwrap().pixels().iter().filter(|pixel| pixel[0] == 1.0).count()
            });
            assert!(alone > 100 && alone == on_wall, "{on_wall} of {alone} pixels at a tilt of {tilt}");
        }
    }
}

#[test]
fn render_layers_share_depth_unless_one_clears_it() {
    let mut scene = Scene::new();
    add_pane(&mut scene, HALF_GREEN, 2.0);
    add_pane(&mut scene, Color::RED, 1.0);
    let overlay = add_pane(&mut scene, Color::BLUE, 0.0);
    scene.update_properties(overlay, |properties| properties.render_layer = Some(3)).unwrap();
    for mut renderer in both_draw_paths() {
        let mut view = view_from([0.0, 0.0, 5.0]).msaa(Msaa::X4);
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.5, 0.5, 0.0]);
        view.depth_clearing_layers = vec![3];
        let image = renderer.render_linear(&scene, &view).unwrap();
        assert_color(centre(&image), [0.0, 0.0, 1.0]);
        assert_color(pixel_at(&image, &view, [0.45, 0.0, 2.0]), [0.0, 0.5, 0.0]);
    }
}

#[test]
fn a_view_sees_only_its_layers_and_hidden_subtrees_are_pruned() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::RED, 0.0);
    let group = scene.add(Node::empty().layers(2)).unwrap();
    let child = add_pane(&mut scene, Color::BLUE, 1.0);
    scene.set_parent(child, Some(group)).unwrap();
    for mut renderer in both_draw_paths() {
        let mut color = |scene: &Scene, layers| {
            centre(&renderer.render_linear(scene, &view_from([0.0, 0.0, 5.0]).layers(layers)).unwrap())
        };
        assert_color(color(&scene, 3), [0.0, 0.0, 1.0]);
        assert_color(color(&scene, 1), [1.0, 0.0, 0.0]);
        assert_color(color(&scene, 4), [0.0, 0.0, 0.0]);
        for hide in [Scene::set_visible, Scene::set_enabled] {
            hide(&mut scene, group, false).unwrap();
            assert_color(color(&scene, 3), [1.0, 0.0, 0.0]);
            hide(&mut scene, group, true).unwrap();
        }
    }
}
