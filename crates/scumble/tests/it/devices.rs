//! Devices that are too limited, or that stop answering.

use std::time::Duration;

use scumble::*;

use crate::support::*;

fn on_limits(required_limits: wgpu::Limits) -> Headless {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Headless::on_device(&device, &queue, Settings::default())
}

#[test]
fn a_device_below_the_minimum_is_an_error_that_names_the_limit() {
    let mut scene = Scene::new();
    add_pane(&mut scene, Color::RED, 0.0);
    let usual = wgpu::Limits::defaults;
    for (limits, name) in [
        (wgpu::Limits::downlevel_defaults(), "max_storage_buffers_per_shader_stage"),
        (wgpu::Limits { max_bind_groups: 3, ..usual() }, "max_bind_groups"),
        (wgpu::Limits { max_uniform_buffer_binding_size: 16 << 10, ..usual() }, "max_uniform_buffer_binding_size"),
        (wgpu::Limits { max_compute_invocations_per_workgroup: 128, ..usual() }, "max_compute_invocations"),
    ] {
        let (mut renderer, view) = (on_limits(limits), flat_view(2.0));
        let errors = [
            renderer.render(&scene, &view).unwrap_err(),
            renderer.pick(&scene, &view, [1, 1]).unwrap_err(),
            renderer.labels(&scene, &view).unwrap_err(),
        ];
        for error in errors {
            assert!(matches!(error, Error::DeviceLimit { .. }) && error.to_string().contains(name), "{error}");
        }
    }
}

#[test]
fn a_device_that_does_not_answer_in_time_is_an_error() {
    let busy = MaterialShader::new(
        "fn surface(fragment: Fragment, base: Surface) -> Surface {
             var out = base;
             for (var i = 0; i < 50000; i++) { out.color.r = sin(out.color.r + fragment.position.x); }
             return out;
         }",
    );
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::unlit(Color::RED).shader(busy, []), |node| node);
    let mut renderer = Headless::with_settings(Settings::default().timeout(Duration::ZERO)).unwrap();
    let error = renderer.render(&scene, &flat_view(1.0)).unwrap_err();
    assert!(matches!(error, Error::Device { .. }) && error.to_string().contains("no answer"), "{error}");
    // Leaves no work running as the process ends.
    renderer.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
}
