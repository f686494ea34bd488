//! What reaches the window, and how often it is drawn.

use egui::{Pos2, Rect, pos2, vec2};
use scumble::*;
use scumble_egui::{Event, Viewport};

use crate::rig::*;

/// Has egui paint the window as eframe would, and reads some points of it back.
fn paint<const N: usize>(rig: &Rig, points: [Pos2; N]) -> [[u8; 3]; N] {
    let (gpu, context) = (&rig.gpu, &rig.0.ctx);
    let (device, scale) = (&gpu.device, context.pixels_per_point());
    let [width, height] = [640.0, 320.0].map(|side| (side * scale) as u32);
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let window = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: gpu.target_format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let (mut renderer, mut encoder) = (gpu.renderer.write(), device.create_command_encoder(&Default::default()));
    let atlas = egui::epaint::ImageDelta::full(context.fonts(|fonts| fonts.image()), Default::default());
    renderer.update_texture(device, &gpu.queue, egui::TextureId::default(), &atlas);
    let meshes = context.tessellate(rig.0.output().shapes.clone(), scale);
    let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: [width, height], pixels_per_point: scale };
    renderer.update_buffers(device, &gpu.queue, &mut encoder, &meshes, &screen);
    let (view, ops) = (&window.create_view(&Default::default()), wgpu::Operations::default());
    let color_attachments =
        &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
    let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    renderer.render(&mut pass.forget_lifetime(), &meshes, &screen);

    let (bytes, usage) = (u64::from(4 * width * height), wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ);
    let buffer =
        &device.create_buffer(&wgpu::BufferDescriptor { label: None, size: bytes, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    encoder.copy_texture_to_buffer(window.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    gpu.queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let pixels = buffer.get_mapped_range(..).unwrap();
    points.map(|point| {
        let first = 4 * ((point.y * scale) as usize * width as usize + (point.x * scale) as usize);
        [0, 1, 2].map(|channel| pixels[first + channel])
    })
}

#[test]
fn the_window_shows_the_scene_its_outline_and_the_gizmo_on_top() {
    for (gpu, scale) in [(own_gpu(), 1.0), (gpu_with(&scumble_egui::wgpu_options()), 2.0)] {
        let (scene, [node, _in_front]) = cubes_at([[0.0; 3], [1.5, 0.0, 3.0]]);
        let mut rig = Rig::with(gpu, scene, scale);
        let background = Color::from_srgba8([51, 102, 153, 255]);
        rig.viewport().view = front_view().tone_mapping(ToneMapping::None).background(background);
        rig.editor.selection_outline = Some(SelectionOutline::new(Color::GREEN, 2.0));
        rig.select([node]);
        // The cube's left edge is 20 points from the middle.
        let left = |points: f32| MIDDLE + vec2(-points, 10.0);
        let found = paint(&rig, [left(19.5), left(20.5), left(21.5), left(22.5), at(1.4, 0.0)]);
        assert_eq!(found, [[255, 0, 0], [0, 255, 0], [0, 255, 0], [51, 102, 153], [240, 78, 88]], "at scale {scale}");
    }
}

#[test]
fn it_draws_only_when_something_changes() {
    let (scene, [node]) = cubes_at([[0.0; 3]]);
    let mut rig = Rig::new(scene);
    let mut redraws_after = |change: &dyn Fn(&mut Rig)| {
        let before = rig.redraws;
        change(&mut rig);
        rig.settle();
        assert!(!rig.0.ctx.has_requested_repaint());
        rig.redraws - before
    };
    assert_eq!(redraws_after(&|rig| rig.0.hover_at(at(2.0, 0.0))), 0);
    assert_eq!(redraws_after(&|rig| rig.scene.set_tint(node, Color::BLUE).unwrap()), 1);
    assert_eq!(redraws_after(&|rig| rig.viewport().view.exposure = 1.0), 1);
    assert_eq!(redraws_after(&|rig| rig.viewports[0].0.set_height(200.0)), 1);
    assert_eq!(redraws_after(&|rig| _ = rig.0.set_pixels_per_point(2.0)), 1);
    assert_eq!(redraws_after(&|rig| rig.scene = rig.scene.clone()), 1);
    assert_eq!(redraws_after(&|rig| rig.viewport().request_redraw()), 1);
    assert_eq!(rig.viewport().view.size, [640, 400]);
}

#[test]
fn viewports_share_a_scene_and_a_selection() {
    let (scene, [front, back]) = cubes_at([[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]);
    let mut rig = Rig::new(scene);
    let (area, mut from_behind) =
        (Rect::from_min_size(pos2(380.0, 30.0), vec2(240.0, 240.0)), Viewport::with_view(front_view()));
    from_behind.look_from([0.0, 0.0, -1.0]);
    rig.viewports.push((area, from_behind));
    rig.click(MIDDLE);
    assert_eq!(rig.editor.selection(), [front]);
    rig.click(area.center() + vec2(16.0, 16.0));
    assert_eq!(rig.editor.selection(), [back]);

    // Moved aside in the second, it can be seen and hit in the first.
    rig.drag(area.center() - vec2(60.0, 0.0), area.center() + vec2(20.0, 0.0));
    rig.select([]);
    rig.click(at(-2.0, 0.0));
    assert_eq!(rig.editor.selection(), [back]);
}

#[test]
fn a_view_that_cannot_be_drawn_is_reported_once() {
    let mut rig = Rig::new(cubes_at([[0.0; 3]]).0);
    rig.viewport().view.exposure = 100.0;
    rig.drag(MIDDLE, at(1.0, 0.0));
    let failed = |event: &Event| matches!(event, Event::Failed(error) if error.to_string().contains("exposure"));
    assert_eq!(rig.count(failed), 1);
    rig.viewport().view.exposure = 0.0;
    rig.click(MIDDLE);
    assert_eq!(rig.editor.selection().len(), 1);
}
