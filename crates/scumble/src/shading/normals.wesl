// The normal of a fragment, and the axes in which a normal map tilts it.

import package::gpu::math::direction_or;
import package::view::uniform::view;
import super::texture_lookup::texture_lookup;
import super::types::Fragment;

// The normal of the plane that the fragment lies in, on the side that is seen.
fn flat_normal(fragment: Fragment) -> vec3f {
    let across = direction_or(fragment.position_dx, vec3f(0.0));
    let down = direction_or(fragment.position_dy, vec3f(0.0));
    return direction_or(cross(down, across), -view.forward);
}

// The interpolated normal, before any normal map, on the side that is seen.
fn smooth_normal(fragment: Fragment) -> vec3f {
    return direction_or(select(-fragment.normal, fragment.normal, fragment.front_facing), flat_normal(fragment));
}

// The tangent, the bitangent and the normal. Without a tangent of its own, a fragment follows a slot's coordinates.
fn tangent_axes(fragment: Fragment, normal: vec3f, slot: u32) -> mat3x3f {
    // As glTF has it, a back face takes the front face's normal and reverses it.
    let side = select(-1.0, 1.0, fragment.front_facing);
    let front = normal * side;
    var along_u = fragment.tangent.xyz;
    var handedness = fragment.tangent.w;
    if dot(along_u, along_u) == 0.0 {
        let at = texture_lookup(fragment, slot);
        let orientation = sign(at.dx.x * at.dy.y - at.dy.x * at.dx.y);
        along_u = (fragment.position_dx * at.dy.y - fragment.position_dy * at.dx.y) * orientation;
        // Green points up the image, against v, and the screen's y runs down: the two reversals cancel.
        handedness = orientation * side;
    }
    let tangent = direction_or(along_u - front * dot(front, along_u), vec3f(0.0));
    let bitangent = cross(front, tangent) * select(-1.0, 1.0, handedness >= 0.0);
    return mat3x3f(tangent, bitangent, front) * side;
}

fn mapped_normal(axes: mat3x3f, texel: vec4f, scale: f32) -> vec3f {
    return direction_or(axes * ((texel.xyz * 2.0 - 1.0) * vec3f(scale, scale, 1.0)), axes[2]);
}
