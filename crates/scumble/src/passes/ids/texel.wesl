// How the id pass's planes hold a surface. `query/texels.rs` reads them.

import package::draws::ids::{Found, Texel, found_albedo, packed_primitive};
import package::gpu::math::pack_direction;
import package::view::uniform::{to_camera, view};

fn texel_of(found: Found) -> Texel {
    // Near a silhouette an interpolated normal can tip away from the camera. Reflecting it keeps it continuous.
    let towards = to_camera(found.position);
    let normal = found.normal - 2.0 * min(dot(found.normal, towards), 0.0) * towards;
    let geometry = vec2u(bitcast<u32>(dot(view.forward, found.position)), pack_direction(normal));
    let primitive = packed_primitive(found);
    @if(ALBEDO) return Texel(found.slot + 1u, geometry, primitive, found_albedo);
    @else return Texel(found.slot + 1u, geometry, primitive);
}
