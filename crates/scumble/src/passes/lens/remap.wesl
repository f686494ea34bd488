// Looks each pixel's ray up in one face.

import package::draws::ids::Texel;
import package::gpu::math::unpack_direction;
import package::passes::ids::planes::load_texel;

struct Face {
    texel_from_ray: mat3x3f,
    ray_from_texel: mat3x3f,
    camera_from_world: mat3x3f,
    size: vec2u,
    number: f32,
    focal: f32,
}

@group(0) @binding(0) var<uniform> face: Face;
// The point of the camera's frame at a depth of 1, and the number of its face.
@group(0) @binding(1) var rays: texture_2d<f32>;
@group(0) @binding(2) var face_colors: texture_2d<f32>;

// In texels: the longest step between two pixels that is filtered over, and how far a plane is followed from where it was found.
const LONGEST_STEP = 6.0;
const REACH = 16.0;

fn own_ray(position: vec4f) -> vec4f {
    let ray = textureLoad(rays, vec2u(position.xy), 0);
    if ray.w != face.number && ray.w != 0.0 {
        discard;
    }
    return ray;
}

fn on_face(ray: vec3f) -> vec2f {
    let scaled = face.texel_from_ray * ray;
    return scaled.xy / scaled.z;
}

// From a pixel's place on the face to that of a neighbour along an axis.
fn step_along(pixel: vec2i, axis: vec2i, at: vec2f) -> vec2f {
    let next = pixel + select(-axis, axis, all(pixel + axis < vec2i(textureDimensions(rays))));
    let ray = textureLoad(rays, max(next, vec2i(0)), 0);
    let way = on_face(ray.xyz) - at;
    let is_sound = ray.w != 0.0 && (face.texel_from_ray * ray.xyz).z > 0.0;
    return select(vec2f(0.0), way * (LONGEST_STEP / max(length(way), LONGEST_STEP)), is_sound);
}

fn color_at(texel: vec2f) -> vec4f {
    return textureLoad(face_colors, min(vec2u(texel), face.size - 1u), 0);
}

fn bilinear(at: vec2f) -> vec4f {
    let share = fract(at - 0.5);
    let upper = mix(color_at(at - 0.5), color_at(at + vec2f(0.5, -0.5)), share.x);
    return mix(upper, mix(color_at(at + vec2f(-0.5, 0.5)), color_at(at + 0.5), share.x), share.y);
}

@fragment
fn remap_color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ray = own_ray(position);
    if ray.w == 0.0 {
        return vec4f(0.0);
    }
    let at = on_face(ray.xyz);
    @if(SMOOTH) {
        let x = 0.25 * step_along(vec2i(position.xy), vec2i(1, 0), at);
        let y = 0.25 * step_along(vec2i(position.xy), vec2i(0, 1), at);
        return 0.25 * (bilinear(at - x - y) + bilinear(at + x - y) + bilinear(at - x + y) + bilinear(at + x + y));
    }
    @else return color_at(at);
}

// The texel was found along a ray close by. Its plane says where this one meets the surface.
@fragment
fn remap_ids(@builtin(position) position: vec4f) -> Texel {
    let ray = own_ray(position);
    if ray.w == 0.0 {
        return Texel();
    }
    let at = floor(on_face(ray.xyz));
    var texel = load_texel(vec2u(at));
    let along_axis = bitcast<f32>(texel.geometry.x);
    let normal = face.camera_from_world * unpack_direction(texel.geometry.y);
    let rough = along_axis / (face.texel_from_ray * ray.xyz).z;
    let facing = dot(normal, ray.xyz);
    let exact = along_axis * dot(normal, face.ray_from_texel * vec3f(at + 0.5, 1.0)) / facing;
    let depth = select(rough, exact, abs(facing) > 1e-6 && abs(exact - rough) <= rough * REACH / face.focal);
    texel.geometry.x = select(0u, bitcast<u32>(depth), texel.identity != 0u);
    return texel;
}
