// Shades each sample at which the marcher found a shape.

import package::draws::visibility::visibility;
import package::shading::lighting::shade;
import package::view::samples::sample_number;
import super::marched::{marched_cap, marched_fragment};
import super::material::shape_surface;
import super::placed::job;

@group(3) @binding(7) var<storage, read_write> colors: array<vec2u>;

@compute @workgroup_size(8, 8)
fn shade_shapes(@builtin(global_invocation_id) id: vec3u) {
    let pixel = job.region.xy + id.xy;
    let index = sample_number(pixel, id.z);
    if any(pixel >= job.region.zw) || visibility[index].rank == 0u {
        return;
    }
    let fragment = marched_fragment(visibility[index], pixel, id.z);
    let color = shade(shape_surface(fragment, marched_cap(visibility[index])), fragment.position);
    colors[index] = vec2u(pack2x16float(color.rg), pack2x16float(vec2f(color.b, 1.0)));
}
