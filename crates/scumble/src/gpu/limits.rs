//! The least that a device must offer. Sizes above these are checked where they are needed, against the device's own.

use crate::error::{Error, Result};

/// Fails with the first limit that is too low.
pub(crate) fn check_minimum(limits: &wgpu::Limits) -> Result<()> {
    macro_rules! at_least {
        ($($name:ident: $needed:expr,)*) => {
            [$((stringify!($name), u64::from(limits.$name), $needed)),*]
        };
    }
    let minimums = at_least! {
        max_storage_buffers_per_shader_stage: 8,
        max_storage_textures_per_shader_stage: 3,
        max_uniform_buffers_per_shader_stage: 8,
        max_sampled_textures_per_shader_stage: 16,
        max_samplers_per_shader_stage: 16,
        max_buffers_and_acceleration_structures_per_shader_stage: 16,
        max_bind_groups: 4,
        max_bind_groups_plus_vertex_buffers: 5,
        max_bindings_per_bind_group: 128,
        max_uniform_buffer_binding_size: 48 << 10,
        max_storage_buffer_binding_size: 64 << 10,
        max_buffer_size: 16 << 20,
        max_texture_dimension_2d: 2048,
        max_texture_dimension_3d: 256,
        max_texture_array_layers: 256,
        max_vertex_buffers: 1,
        max_vertex_attributes: 3,
        max_vertex_buffer_array_stride: 32,
        max_inter_stage_shader_variables: 15,
        max_color_attachments: 3,
        max_color_attachment_bytes_per_sample: 20,
        max_compute_invocations_per_workgroup: 256,
        max_compute_workgroup_size_x: 256,
        max_compute_workgroup_size_y: 8,
        max_compute_workgroup_size_z: 1,
        max_compute_workgroup_storage_size: 16 << 10,
        max_compute_workgroups_per_dimension: 65_535,
    };
    match minimums.into_iter().find(|(_, found, needed)| found < needed) {
        Some((name, found, needed)) => Err(Error::DeviceLimit { name, found, needed }),
        None => Ok(()),
    }
}
