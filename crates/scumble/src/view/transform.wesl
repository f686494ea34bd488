// Reads the table that `gpu_scene/transforms.rs` writes, relative to the view's eye.

import tables::transforms;
@if(BATCHED) import package::gpu_scene::worlds::{varied_row, worlds};
import super::uniform::from_eye;

// A slot's place in the world, with positions relative to the eye.
struct Transform {
    linear: mat3x3f,
    translation: vec3f,
}

// Four rows for each slot: three columns, each with one high part of the translation, then the low parts.
fn transform_rows(slot: u32) -> array<vec4u, 4> {
    @if(BATCHED) {
        let own = varied_row(slot);
        if own != 0u {
            return array(worlds[own], worlds[own + 1u], worlds[own + 2u], worlds[own + 3u]);
        }
    }
    return array(transforms(4u * slot), transforms(4u * slot + 1u), transforms(4u * slot + 2u), transforms(4u * slot + 3u));
}

fn transform_of(slot: u32) -> Transform {
    let rows = transform_rows(slot);
    let x = bitcast<vec4f>(rows[0]);
    let y = bitcast<vec4f>(rows[1]);
    let z = bitcast<vec4f>(rows[2]);
    let low = bitcast<vec3f>(rows[3].xyz);
    let translation = from_eye(vec3f(x.w, y.w, z.w), low);
    return Transform(mat3x3f(x.xyz, y.xyz, z.xyz), translation);
}

fn transform_point(transform: Transform, position: vec3f) -> vec3f {
    return transform.linear * position + transform.translation;
}
