//! The three ways to put blended surfaces in order.

use scumble::glam::Quat;
use scumble::*;

use crate::reference::Reference;
use crate::support::*;

const HALF_RED: Color = Color::RED.with_alpha(0.5);
const HALF_BLUE: Color = Color::BLUE.with_alpha(0.5);
pub const MODES: [Transparency; 3] = [Transparency::Sorted, Transparency::Weighted, Transparency::Exact];

/// Blends colours over black, the nearest first.
fn composite(colors: impl DoubleEndedIterator<Item = Color>) -> [f32; 3] {
    colors.rev().fold([0.0; 3], |under, color| {
        [0, 1, 2].map(|channel| color.premultiplied()[channel] + under[channel] * (1.0 - color.a))
    })
}

// case: crossing
#[test]
fn crossing_panes_blend_in_each_pixels_own_order() {
    let mut scene = Scene::new();
    for (color, angle) in [(HALF_RED, 0.6), (HALF_BLUE, -0.6)] {
        add(&mut scene, Mesh::quad(), Material::unlit(color), |node| node.rotated(Quat::from_rotation_y(angle)));
    }
    let mut renderer = headless();
    for msaa in [Msaa::Off, Msaa::X4] {
        let image =
            renderer.render_linear(&scene, &flat_view(1.0).msaa(msaa).transparency(Transparency::Exact)).unwrap();
        (8..32).for_each(|x| assert_color(image.pixel([x, 32]).unwrap(), [0.5, 0.0, 0.25]));
        (32..56).for_each(|x| assert_color(image.pixel([x, 32]).unwrap(), [0.25, 0.0, 0.5]));
    }
}

// case: nested
#[test]
fn a_cube_inside_another_gives_four_layers_in_depth_order() {
    let mut scene = Scene::new();
    for (color, size) in [(HALF_RED, 2.0), (HALF_BLUE, 1.0)] {
        add(&mut scene, Mesh::cube(), Material::unlit(color).double_sided(true), |node| node.scaled([size; 3]));
    }
    let view = view_from([1.0, 0.7, 6.0]).msaa(Msaa::X4).transparency(Transparency::Exact);
    // Red, blue, blue, red: 1/2 + 1/16 of red, and 1/4 + 1/8 of blue.
    assert_color(centre(&headless().render_linear(&scene, &view).unwrap()), [0.5625, 0.0, 0.375]);
}

fn stack(count: u32, random: &mut Random) -> (Scene, Vec<Color>) {
    let mut scene = Scene::new();
    let pane = node(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE));
    let colors: Vec<Color> = (0..count).map(|_| random.color().with_alpha(3.0 / count as f32)).collect();
    let mut layers: Vec<(f64, Color)> = (0..).map(|i| -0.002 * f64::from(i)).zip(colors.iter().copied()).collect();
    random.0.shuffle(&mut layers);
    // The right edge passes through the middle of column 48 of `flat_view(2.0)`.
    for (z, color) in layers {
        scene.add(pane.clone().at([0.5 / 32.0, 0.0, z]).tint(color)).unwrap();
    }
    (scene, colors)
}

// case: deep
#[test]
fn many_layers_match_the_cpu_and_keep_smooth_edges() {
    let mut renderer = headless();
    for count in [64, 300] {
        let (scene, colors) = stack(count, &mut Random::new(1));
        let expected = composite(colors.into_iter());
        for sort in [BlendedSort::Depth, BlendedSort::Submission] {
            let view = flat_view(2.0).msaa(Msaa::X4).transparency(Transparency::Exact).blended_sort(sort);
            let image = renderer.render_linear(&scene, &view).unwrap();
            (17..48).for_each(|x| assert_color(image.pixel([x, 32]).unwrap(), expected));
            assert_color(image.pixel([48, 32]).unwrap(), expected.map(|channel| channel / 2.0));
            assert!(!renderer.stats().fragments_overflowed);
        }
    }
}

#[test]
fn exact_transparency_matches_a_ray_caster_in_any_insertion_order() {
    // The second must draw in bands of a few rows.
    let mut renderers = [headless(), headless_with(Settings::default().fragment_budget(1.0, 60_000))];
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let object = |_| {
            let color = random.color().with_alpha(random.choose(&[0.2, 0.5, 0.8, 0.9, 1.0]));
            let mesh = if random.0.bool() { Mesh::quad() } else { Mesh::cube() };
            (mesh, Material::unlit(color).double_sided(random.0.bool()), random.transform(0.8, 2.0))
        };
        let mut objects: Vec<_> = (0..14).map(object).collect();
        let mut view = view_from([1.0, 1.5, 5.0]).transparency(Transparency::Exact);
        if seed % 2 == 1 {
            view.camera.projection = Projection::orthographic(4.0);
        }
        let (mut scenes, smooth) = (Vec::new(), view.clone().msaa(Msaa::X4));
        for renderer in &mut renderers {
            let mut scene = Scene::new();
            random.0.shuffle(&mut objects);
            for (mesh, material, transform) in objects.iter().cloned() {
                add(&mut scene, mesh, material, |node| node.transform(transform));
            }
            let (image, reference) = (renderer.render_linear(&scene, &view).unwrap(), Reference::new(&scene, &view));
            let pixels = (0..64 * 64).step_by(3).map(|i| [i % 64, i / 64]);
            let steady: Vec<_> = pixels.filter_map(|pixel| Some((pixel, reference.away_from_edges(pixel)?))).collect();
            assert!(steady.iter().filter(|(_, surfaces)| surfaces.len() > 3).count() > 50);
            for (pixel, surfaces) in steady {
                assert_color(image.pixel(pixel).unwrap(), composite(surfaces.iter().map(|surface| surface.color)));
            }
            scenes.push(scene);
        }
        let [whole, banded] = renderers.each_mut().map(|it| it.render_linear(&scenes[0], &smooth).unwrap());
        assert_same(&whole, &banded);
        // The order decides only the samples that lie on the very line where two faces cross.
        assert!(differing(&whole, &renderers[0].render_linear(&scenes[1], &smooth).unwrap(), 0.0) <= 8);
    }
}

#[test]
fn at_equal_depth_the_later_layer_is_on_top_and_both_lie_on_an_opaque_surface() {
    let mut scene = Scene::new();
    for color in [Color::GREEN, HALF_BLUE, HALF_RED] {
        add_pane(&mut scene, color, 0.0);
    }
    let mut renderer = headless();
    for (msaa, eye) in [(Msaa::Off, [1.0, 0.5, 1.0]), (Msaa::X4, [1.5, -0.4, 1.0])] {
        let image =
            renderer.render_linear(&scene, &view_from(eye).msaa(msaa).transparency(Transparency::Exact)).unwrap();
        (28..36).for_each(|i| assert_color(image.pixel([i, i]).unwrap(), [0.5, 0.25, 0.25]));
    }
}

#[test]
fn every_mode_hides_layers_behind_opaque_surfaces_and_ranks_order_and_render_layer_above_depth() {
    let mut renderer = headless();
    let raises: [fn(&mut Properties); 2] = [|p| p.order = Some(1), |p| p.render_layer = Some(1)];
    for (mode, raise) in MODES.into_iter().flat_map(|mode| raises.map(|raise| (mode, raise))) {
        let mut scene = Scene::new();
        add_pane(&mut scene, HALF_RED, 1.0);
        let far = add_pane(&mut scene, HALF_BLUE, 0.0);
        add_pane(&mut scene, Color::GREEN, -1.0);
        add_pane(&mut scene, Color::WHITE.with_alpha(0.9), -2.0);
        scene.update_properties(far, raise).unwrap();
        let view = view_from([0.0, 0.0, 5.0]).msaa(Msaa::X4).transparency(mode);
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.25, 0.25, 0.5]);
    }
}

#[test]
fn weighted_transparency_has_exact_coverage_and_favours_the_nearer_layer() {
    let mut renderer = headless();
    for scale in [1e-2, 1e3] {
        let mut scene = Scene::new();
        for (color, z) in [(HALF_RED, 1.0), (HALF_BLUE, -1.0)] {
            add(&mut scene, Mesh::quad(), Material::unlit(color), |node| {
                node.at([0.0, 0.0, z * scale]).scaled([scale as f32; 3])
            });
        }
        let view =
            view_from([0.0, 0.0, 5.0 * scale]).background(Color::TRANSPARENT).transparency(Transparency::Weighted);
        // The weights are (5/4)⁴ and (5/6)⁴, so red has 0.835 of the 0.75 that is covered.
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.626, 0.0, 0.124, 0.75]);
    }
}

#[test]
fn added_light_is_added_in_every_mode() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::BLUE, 0.0);
    add(&mut scene, Mesh::quad(), Material::unlit(HALF_RED).alpha_mode(AlphaMode::Add), |node| {
        node.at([0.0, 0.0, 1.0])
    });
    let mut renderer = headless();
    for mode in MODES {
        assert_color(
            centre(&renderer.render_linear(&scene, &flat_view(2.0).transparency(mode)).unwrap()),
            [0.5, 0.0, 1.0],
        );
    }
}

#[test]
fn sorted_transparency_draws_an_objects_back_faces_first() {
    let mut cube = Mesh::cube();
    cube.colors =
        cube.normals.iter().map(|normal| if normal.z > 0.5 { Color::RED } else { Color::BLUE }.to_array()).collect();
    let mut scene = Scene::new();
    add(&mut scene, cube, Material::unlit(Color::WHITE.with_alpha(0.5)).double_sided(true), |node| node);
    for mut renderer in both_draw_paths() {
        for (z, expected) in [(5.0, [0.5, 0.0, 0.25]), (-5.0, [0.25, 0.0, 0.5])] {
            assert_color(centre(&renderer.render_linear(&scene, &view_from([0.0, 0.0, z])).unwrap()), expected);
            assert_eq!(renderer.stats().draws, 1);
        }
    }
}

#[test]
fn an_interactive_frame_that_overflows_loses_no_layer_and_says_so() {
    let (scene, colors) = stack(16, &mut Random::new(2));
    let view = flat_view(1.0).transparency(Transparency::Exact);
    let mut headless = headless_with(Settings::default().fragment_budget(3.0, 1 << 20));
    let mut overflows = Vec::new();
    for _ in 0..2 {
        let pixels = crate::embedding::draw(&mut headless, [64, 64], |renderer, encoder, color| {
            let view = view.clone().background(Color::TRANSPARENT);
            overflows.push(renderer.render(encoder, &scene, &view, Target::new(color)).unwrap().fragments_overflowed);
        });
        let covered = 1.0 - (1.0 - colors[0].a).powi(16);
        assert!(pixels.iter().flat_map(|row| &row[2..]).all(|pixel| (pixel[3] - covered).abs() < 0.005));
    }
    assert_eq!(overflows, [false, true]);
}

#[test]
fn the_interactive_frame_after_one_that_overflowed_is_exact() {
    let (scene, colors) = stack(40, &mut Random::new(2));
    let (view, expected) = (
        flat_view(0.5).transparency(Transparency::Exact).blended_sort(BlendedSort::Submission),
        composite(colors.into_iter()),
    );
    let mut headless = headless();
    let [_, second] = [(); 2].map(|()| {
        crate::embedding::draw(&mut headless, [64, 64], |renderer, encoder, color| {
            renderer.render(encoder, &scene, &view, Target::new(color)).unwrap();
        })
    });
    second.into_iter().flatten().for_each(|pixel| assert_color(pixel, expected));
}

#[test]
fn a_headless_picture_that_cannot_fit_one_row_warns() {
    let (scene, _) = stack(16, &mut Random::new(3));
    let mut headless = headless_with(Settings::default().fragment_budget(12.0, 2400));
    headless.render(&scene, &flat_view(1.0).transparency(Transparency::Exact)).unwrap();
    assert_eq!(headless.take_warnings(), [Warning::TooManyFragments]);
}

#[test]
fn a_lone_sheet_or_particle_system_needs_no_lists_whatever_is_on_the_overlay() {
    let square = PathShape::new(Path::rect([4.0, 4.0])).fill(HALF_RED);
    let particle = Particles::new([[0.0; 3]]).size(4.0).shape(PointShape::Square).color(HALF_RED);
    let mut headless = headless_with(Settings::default().fragment_budget(12.0, 240));
    for lone in [Node::path(square.clone()), Node::particles(particle)] {
        let mut scene = Scene::new();
        scene.add(lone).unwrap();
        scene.add(Node::path(square.clone()).painter(Painter::new().screen([1.0, 0.0]))).unwrap();
        assert_color(centre(&headless.render_linear(&scene, &flat_view(1.0)).unwrap()), [0.5, 0.0, 0.0]);
        assert_eq!(headless.take_warnings(), []);

        add_pane(&mut scene, HALF_BLUE, 0.5);
        headless.render_linear(&scene, &flat_view(1.0)).unwrap();
        assert_eq!(headless.take_warnings(), [Warning::TooManyFragments]);
    }
}

#[test]
fn any_mode_can_follow_a_frame_of_another_size() {
    for mode in [Transparency::Weighted, Transparency::Exact] {
        let (mut renderer, mut scene, mut view) = (headless(), Scene::new(), flat_view(1.0).transparency(mode));
        renderer.render_linear(&scene, &view).unwrap();
        add_pane(&mut scene, Color::RED.with_alpha(0.5), 0.0);
        view.size = [48, 48];
        assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [0.5, 0.0, 0.0]);
    }
}
