// From a point on a shape to the fragment that materials take. Textures are projected along the nearest local axis, one
// repeat to a unit, as on the faces of the built-in cube.

import package::draws::entry::Entry;
import package::shading::cap::cap_surface;
import package::shading::surface::surface_at;
import package::shading::types::{Fragment, Surface};
import super::field::field_color;
import super::hit::{Hit, NO_CAP, SurfacePoint, surface_point};
import super::placed::{Placed, point_on, ray_through};

// The change of position on the tangent plane, for a step of some pixels.
fn tangent_step(point: SurfacePoint, pixel: vec2f, t: f32) -> vec3f {
    let ray = ray_through(pixel);
    let offset = point_on(ray, t) - point.position;
    let facing = dot(ray.direction, point.normal);
    return offset - ray.direction * (dot(offset, point.normal) / select(facing, -0.01, abs(facing) < 0.01));
}

fn projected(v: vec3f, normal: vec3f) -> vec4f {
    let size = abs(normal);
    var uv = vec2f(v.x * sign(normal.z), -v.y);
    if size.y > max(size.x, size.z) {
        uv = vec2f(v.x, v.z * sign(normal.y));
    } else if size.x > size.z {
        uv = vec2f(-v.z * sign(normal.x), -v.y);
    }
    return uv.xyxy;
}

fn shape_fragment(placed: Placed, pixel: vec2f, hit: Hit, entry: Entry, tint: vec4f) -> Fragment {
    let point = surface_point(placed, ray_through(pixel), hit);
    let dx = tangent_step(point, pixel + vec2f(1.0, 0.0), hit.t);
    let dy = tangent_step(point, pixel + vec2f(0.0, 1.0), hit.t);
    var fragment: Fragment;
    fragment.position = point.position;
    fragment.position_dx = dx;
    fragment.position_dy = dy;
    fragment.normal = point.normal;
    fragment.uv = projected(point.local, point.local_normal) + 0.5;
    fragment.uv_dx = projected(placed.local_from_world * dx, point.local_normal);
    fragment.uv_dy = projected(placed.local_from_world * dy, point.local_normal);
    fragment.color = tint * field_color(placed.shape, point.local);
    fragment.front_facing = !hit.inside;
    fragment.material = entry.material;
    fragment.slot = entry.slot;
    return fragment;
}

fn shape_surface(fragment: Fragment, cap: u32) -> Surface {
    let surface = surface_at(fragment);
    if cap != NO_CAP {
        return cap_surface(surface, fragment.position, cap, fragment.slot);
    }
    return surface;
}
