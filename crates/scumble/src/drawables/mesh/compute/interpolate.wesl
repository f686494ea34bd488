// Makes the fragment that the hardware would make of a triangle at a point of the screen.

import package::draws::groups::{GROUP_DOUBLE_SIDED, GROUP_MIRRORED};
import package::draws::vertex::{Vertex, mesh_vertex};
import package::gpu_scene::color_maps::place_between;
import package::gpu_scene::materials::color_map_of;
import package::gpu_scene::scalars::scalars_of;
import package::shading::types::Fragment;
import package::view::rays::{across_axis, position_at};
import package::view::uniform::view;
import super::plane::{Plane, distance_of, nearness_at, unbounded};
import super::triangle::Triangle;
import super::work::entry_of;

// A triangle with all that is interpolated over it.
struct Face {
    a: Vertex,
    b: Vertex,
    c: Vertex,
    // Takes an offset from the first corner to the weights of the other two.
    weights_from_offset: mat2x3f,
}

fn face_of(triangle: Triangle, plane: Plane) -> Face {
    let entry = entry_of(triangle.record);
    let to_b = triangle.corners[1] - triangle.corners[0];
    let to_c = triangle.corners[2] - triangle.corners[0];
    let area = dot(cross(to_b, to_c), plane.normal);
    let duals = mat2x3f(cross(to_c, plane.normal), cross(plane.normal, to_b)) * select(0.0, 1.0 / area, area > 1e-35);
    let indices = triangle.indices;
    return Face(mesh_vertex(entry, indices.x), mesh_vertex(entry, indices.y), mesh_vertex(entry, indices.z), duals);
}

// These work from the first corner, so that a value that all three share comes out exactly.
fn change3(a: vec3f, b: vec3f, c: vec3f, weights: vec2f) -> vec3f {
    return (b - a) * weights.x + (c - a) * weights.y;
}

fn change4(a: vec4f, b: vec4f, c: vec4f, weights: vec2f) -> vec4f {
    return (b - a) * weights.x + (c - a) * weights.y;
}

fn distance_at(plane: Plane, point: vec2f) -> f32 {
    return distance_of(nearness_at(plane, point.xxxx, point.yyyy).x);
}

// Whether weights are so far outside their triangle that going on from its corners would give nonsense.
fn is_far_out(weights: vec2f) -> bool {
    return !(min(min(weights.x, weights.y), 1.0 - weights.x - weights.y) >= -16.0);
}

// At a pixel's centre or, if that is far outside the triangle, at a point that is inside it.
fn fragment_at(triangle: Triangle, plane: Plane, face: Face, centre: vec2f, inside: vec2f) -> Fragment {
    var point = centre;
    var distance = distance_at(unbounded(plane), centre);
    if is_far_out((position_at(centre, distance) - triangle.corners[0]) * face.weights_from_offset) {
        point = inside;
        distance = distance_at(plane, inside);
    }
    let position = position_at(point, distance);
    var weights = (position - triangle.corners[0]) * face.weights_from_offset;
    weights = select(weights, vec2f(1.0 / 3.0), is_far_out(weights));

    // A step on the screen moves the point across the view, and then along its ray back into the plane.
    let ray = view.forward + across_axis(point) * f32(view.orthographic == 0u);
    let steps = mat2x3f(view.across[0], view.across[1]) * select(distance, 1.0, view.orthographic != 0u);
    let facing = dot(plane.normal, ray);
    let back = plane.normal * steps * select(0.0, 1.0 / facing, abs(facing) > 1e-7);
    let position_dx = steps[0] - ray * back.x;
    let position_dy = steps[1] - ray * back.y;
    let dx = position_dx * face.weights_from_offset;
    let dy = position_dy * face.weights_from_offset;
    let flags = triangle.record.flags;
    var palette_place = 0.0;
    @if(COLOR_MAPPED) {
        let values = scalars_of(triangle.record.mesh, triangle.record.material, triangle.first_index, 3u);
        palette_place = place_between(color_map_of(triangle.record.material), values, weights);
    }
    return Fragment(
        position,
        position_dx,
        position_dy,
        face.a.normal + change3(face.a.normal, face.b.normal, face.c.normal, weights),
        face.a.tangent + change4(face.a.tangent, face.b.tangent, face.c.tangent, weights),
        face.a.uv + change4(face.a.uv, face.b.uv, face.c.uv, weights),
        change4(face.a.uv, face.b.uv, face.c.uv, dx),
        change4(face.a.uv, face.b.uv, face.c.uv, dy),
        face.a.color + change4(face.a.color, face.b.color, face.c.color, weights),
        // The backs of one-sided triangles were dropped.
        (plane.facing > 0.0) == ((flags & GROUP_MIRRORED) != 0u) || (flags & GROUP_DOUBLE_SIDED) == 0u,
        triangle.record.material,
        triangle.record.slot,
        palette_place,
    );
}
