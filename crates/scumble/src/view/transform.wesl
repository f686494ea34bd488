// Reads the table that `gpu_scene/transforms.rs` writes, relative to the view's eye.

import tables::transforms;
import super::uniform::view;

// A slot's place in the world, with positions relative to the eye.
struct Transform {
    linear: mat3x3f,
    translation: vec3f,
}

// Four rows for each slot: three columns, each with one high part of the translation, then the low parts.
fn transform_of(slot: u32) -> Transform {
    let x = bitcast<vec4f>(transforms(4u * slot));
    let y = bitcast<vec4f>(transforms(4u * slot + 1u));
    let z = bitcast<vec4f>(transforms(4u * slot + 2u));
    let low = bitcast<vec3f>(transforms(4u * slot + 3u).xyz);
    // Near the eye the high parts cancel exactly, which leaves the low ones all of their precision.
    let translation = (vec3f(x.w, y.w, z.w) - view.eye_high) + (low - view.eye_low);
    return Transform(mat3x3f(x.xyz, y.xyz, z.xyz), translation);
}

fn transform_point(transform: Transform, position: vec3f) -> vec3f {
    return transform.linear * position + transform.translation;
}
