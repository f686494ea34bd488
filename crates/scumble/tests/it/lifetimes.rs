//! What is kept for the device, the scene and each view, and that nothing else throws it away.

use scumble::*;

use crate::support::{add, add_pane, assert_same, cold, headless, headless_with, validating, view_from};

/// A cube on a floor, under a sun and a lamp that both cast shadows.
fn shadowed_cube() -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let cube = add(&mut scene, Mesh::cube(), Material::default(), |node| node);
    add(&mut scene, Mesh::cube(), Material::default(), |node| node.at([0.0, -2.5, 0.0]).scaled([4.0; 3]));
    let shadow = Shadow::new().resolution(64);
    scene.add(Node::light(Light::directional(1.0).shadow(shadow))).unwrap();
    scene.add(Node::light(Light::point(5.0).shadow(shadow)).at([1.0, 2.0, 1.0])).unwrap();
    (scene, cube)
}

/// The draws and the uploaded bytes of a picture.
fn work(headless: &mut Headless, scene: &Scene, view: &View) -> (usize, u64) {
    headless.render(scene, view).unwrap();
    (headless.stats().draws, headless.stats().uploaded_bytes)
}

#[test]
fn views_that_take_turns_each_cost_what_they_cost_alone() {
    let (scene, cube) = shadowed_cube();
    let whole = view_from([2.0, 2.0, 4.0]);
    let mut views = [whole.clone(), whole.clone(), whole.clone(), view_from([-4.0, 1.0, 0.5])];
    views[1].sections = vec![Section::new([0.0, 0.0, 0.1], [0.0, 0.0, 1.0])];
    views[2].sections = vec![Section::new([0.1, 0.0, 0.0], [1.0, 0.0, 0.0])];
    views[0].highlights = vec![Highlight::new([cube], SelectionOutline::new(Color::WHITE, 1.0))];
    views[3].highlights = vec![Highlight::new([cube], SelectionOutline::new(Color::BLACK, 2.0))];

    let mut headless = validating(Settings::default());
    let alone = views.each_ref().map(|view| {
        let scene = scene.clone();
        let (first, second) = (work(&mut headless, &scene, view), work(&mut headless, &scene, view));
        assert!(second.0 < first.0, "the maps are drawn once");
        second
    });
    let mut in_turn = || views.each_ref().map(|view| work(&mut headless, &scene, view));
    in_turn();
    assert_eq!(in_turn(), alone);
    assert_eq!(in_turn(), alone);
}

#[test]
fn renaming_a_node_redraws_no_shadow_map() {
    let (mut scene, cube) = shadowed_cube();
    let (mut headless, view) = (validating(Settings::default()), view_from([2.0, 2.0, 4.0]));
    work(&mut headless, &scene, &view);
    let still = work(&mut headless, &scene, &view);
    scene.set_name(cube, "renamed").unwrap();
    assert_eq!(work(&mut headless, &scene, &view), still);
}

#[test]
fn no_number_of_picks_frees_what_a_frame_uses() {
    let (scene, _) = shadowed_cube();
    let (mut headless, view) = (Headless::new().unwrap(), view_from([2.0, 2.0, 4.0]).msaa(Msaa::X4));
    let on_device = |headless: &Headless| {
        headless.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let allocations = headless.device().generate_allocator_report().map(|report| report.allocations);
        allocations.iter().flatten().filter(|it| it.name == "frame").map(|it| it.size).sum::<u64>()
    };
    work(&mut headless, &scene, &view);
    let (still, targets) = (work(&mut headless, &scene, &view), on_device(&headless));
    // Metal reports no allocations.
    assert!(targets > 0 || cfg!(target_vendor = "apple"));
    for _ in 0..100 {
        headless.pick(&scene, &view, [32, 32]).unwrap().unwrap();
    }
    assert_eq!(on_device(&headless), targets);
    assert_eq!(work(&mut headless, &scene, &view), still);
}

#[test]
fn a_removed_shader_takes_its_pipelines_with_it() {
    let (mut headless, mut scene, view) = (validating(Settings::default()), Scene::new(), view_from([0.0, 0.0, 5.0]));
    add(&mut scene, Mesh::cube(), Material::default(), |node| node);
    let mut pipelines = |scene: &Scene| {
        headless.render(scene, &view).unwrap();
        headless.stats().pipelines
    };
    let plain = pipelines(&scene);
    for number in 0..5 {
        let body = format!("var out = base; out.color *= 0.{number}; return out;");
        let shader =
            MaterialShader::new(format!("fn surface(fragment: Fragment, base: Surface) -> Surface {{ {body} }}"));
        let node = add(&mut scene, Mesh::cube(), Material::default().shader(shader, vec![]), |node| node);
        assert!(pipelines(&scene) > plain);
        scene.remove(node).unwrap();
        scene.remove_unused();
        pipelines(&scene);
        assert_eq!(pipelines(&scene), plain);
    }
}

#[test]
fn a_new_kind_of_thing_builds_only_its_own_pipelines() {
    let view = view_from([0.0, 0.0, 5.0]);
    let built_by = |others: usize, new: &dyn Fn(&mut Scene)| {
        let (mut headless, mut scene) = (validating(Settings::default()), Scene::new());
        let materials = [
            Material::default(),
            Material::default().double_sided(true),
            Material::default().alpha_mode(AlphaMode::Mask(0.5)),
            Material::default().sheen(Color::WHITE, 0.5),
        ];
        for material in materials.into_iter().take(others) {
            add(&mut scene, Mesh::cube(), material, |node| node);
        }
        headless.render(&scene, &view).unwrap();
        new(&mut scene);
        headless.render(&scene, &view).unwrap();
        headless.stats().pipelines_built
    };
    let coat = |scene: &mut Scene| _ = add(scene, Mesh::cube(), Material::default().clearcoat(1.0, 0.1), |node| node);
    let label = |scene: &mut Scene| _ = scene.add(Node::text(Text::new("label"))).unwrap();
    assert_eq!([built_by(1, &coat), built_by(4, &coat)], [1, 1]);
    assert_eq!(built_by(4, &label), built_by(1, &label));
}

#[test]
fn every_pass_is_timed_and_the_id_pass_takes_two_to_a_render_layer() {
    let mut scene = Scene::new();
    for render_layer in 0..150 {
        let pane = add_pane(&mut scene, Color::WHITE.with_alpha(0.5), 0.01 * f64::from(render_layer));
        scene.update_properties(pane, |properties| properties.render_layer = Some(render_layer)).unwrap();
    }
    let (mut headless, view) = (headless_with(Settings::default().profile(true)), view_from([0.0, 0.0, 5.0]));
    headless.labels(&scene, &view).unwrap();
    let passes = headless.renderer_mut().gpu_stats().unwrap().passes;
    let is_timed = headless.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
    // Each layer but the last has one for its opaque surfaces, and one for its blended ones on a copy of the depth.
    assert_eq!(passes.iter().filter(|pass| pass.name == "ids").count(), if is_timed { 299 } else { 0 });
}

#[test]
fn a_warmer_on_another_thread_leaves_nothing_to_build() {
    let (mut scene, _) = shadowed_cube();
    add_pane(&mut scene, Color::WHITE.with_alpha(0.5), 1.0);
    scene.add(Node::text(Text::new("label")).at([0.0, 0.0, 50.0])).unwrap();
    let (mut warmed, view) = (cold(&mut headless()), view_from([2.0, 2.0, 4.0]));
    let (device, queue) = (warmed.device().clone(), warmed.queue().clone());
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let (warmer, target) = (warmed.renderer_mut().warmer(), texture.create_view(&Default::default()));
    let warm = || warmer.warm(&scene, &view, Target::new(&target)).unwrap();
    assert!(std::thread::scope(|scope| scope.spawn(warm).join().unwrap()) > 0);
    assert_eq!(warm(), 0);

    // The label is behind the first camera.
    for view in [&view, &view_from([0.0, 0.0, 60.0])] {
        let mut encoder = device.create_command_encoder(&Default::default());
        let stats = warmed.renderer_mut().render(&mut encoder, &scene, view, Target::new(&target)).unwrap();
        queue.submit([encoder.finish()]);
        assert_eq!(stats.pipelines_built, 0);
    }
    assert_same(&warmed.render_linear(&scene, &view).unwrap(), &headless().render_linear(&scene, &view).unwrap());
}
