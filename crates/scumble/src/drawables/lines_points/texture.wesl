// The picture on a billboard. Its derivatives are the same everywhere, as it is parallel to the screen.

import material::{material_sampler_0, material_texture_0};
import super::billboard::{Mark, turned, within};

fn texel_at(mark: Mark, at: vec2f) -> vec4f {
    let uv_from_local = mat2x2f(mark.uv_matrix.xy, mark.uv_matrix.zw);
    let uv = uv_from_local * saturate(0.5 * within(mark, at) + 0.5) + mark.uv_offset;
    let dx = uv_from_local * (0.5 * turned(vec2f(1.0, 0.0), -mark.rotation) / mark.extent);
    let dy = uv_from_local * (0.5 * turned(vec2f(0.0, 1.0), -mark.rotation) / mark.extent);
    return max(textureSampleGrad(material_texture_0, material_sampler_0, uv, dx, dy), vec4f(0.0));
}
