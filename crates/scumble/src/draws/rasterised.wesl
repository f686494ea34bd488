// Puts the ids that a compute rasteriser stored into the id pass's planes, through the usual depth test.

import constants::PULLED;
import pass::write_id;
import package::gpu::math::unpack_direction;
import package::view::rays::position_at;
import package::view::composite::stored_depth;
import super::ids::{Found, KIND_SHIFT, NO_PRIMITIVE, TexelAtDepth, found_albedo, texel_at_depth};

// As `found.wesl` writes it.
@group(3) @binding(0) var stored_colors: texture_2d_array<u32>;

@fragment
fn composite_id(@builtin(position) position: vec4f) -> TexelAtDepth {
    let depth = stored_depth(position.xy, 0u);
    let stored = textureLoad(stored_colors, vec2u(position.xy), 0, 0);
    let at = position_at(position.xy, bitcast<f32>(stored.z));
    let details = textureLoad(stored_colors, vec2u(position.xy), 1, 0);
    found_albedo = details.x;
    let found = Found(stored.x, at, unpack_direction(stored.y), details.y >> KIND_SHIFT, details.y & NO_PRIMITIVE);
    let texel = write_id(position.xy, found);
    return texel_at_depth(texel, select(depth, bitcast<f32>(stored.w), PULLED));
}
