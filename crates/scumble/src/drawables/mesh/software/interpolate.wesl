// Makes the fragment that the hardware would make of a triangle at a pixel's centre.

import package::draws::culled::GROUP_DOUBLE_SIDED;
import package::draws::vertex::mesh_vertex;
import package::shading::types::Fragment;
import super::triangle::{Corner, SUBPIXELS, Triangle, corner_of, shows_front};

// The corners' weights at an offset in subpixels from the first corner, corrected for perspective.
fn weights_at(offset: vec2f, a: Corner, b: Corner, c: Corner) -> vec3f {
    let to_b = b.at - a.at;
    let to_c = c.at - a.at;
    let of_b = offset.x * to_c.y - offset.y * to_c.x;
    let of_c = to_b.x * offset.y - to_b.y * offset.x;
    let area = to_b.x * to_c.y - to_b.y * to_c.x;
    let weights = vec3f(area - of_b - of_c, of_b, of_c) * vec3f(a.inverse_w, b.inverse_w, c.inverse_w);
    return weights / (weights.x + weights.y + weights.z);
}

// These work from the first corner, so that a value that all three share comes out exactly.
fn change3(a: vec3f, b: vec3f, c: vec3f, weights: vec3f) -> vec3f {
    return (b - a) * weights.y + (c - a) * weights.z;
}

fn change4(a: vec4f, b: vec4f, c: vec4f, weights: vec3f) -> vec4f {
    return (b - a) * weights.y + (c - a) * weights.z;
}

fn fragment_at(triangle: Triangle, pixel: vec2u) -> Fragment {
    let a = mesh_vertex(triangle.entry, triangle.corners.x);
    let b = mesh_vertex(triangle.entry, triangle.corners.y);
    let c = mesh_vertex(triangle.entry, triangle.corners.z);
    let at_a = corner_of(a.position);
    let at_b = corner_of(b.position);
    let at_c = corner_of(c.position);
    let offset = (vec2f(pixel) + 0.5) * SUBPIXELS - at_a.at;
    let here = weights_at(offset, at_a, at_b, at_c);
    let dx = weights_at(offset + vec2f(SUBPIXELS, 0.0), at_a, at_b, at_c) - here;
    let dy = weights_at(offset + vec2f(0.0, SUBPIXELS), at_a, at_b, at_c) - here;
    let to_b = vec2i(at_b.at - at_a.at);
    let to_c = vec2i(at_c.at - at_a.at);
    return Fragment(
        a.position + change3(a.position, b.position, c.position, here),
        change3(a.position, b.position, c.position, dx),
        change3(a.position, b.position, c.position, dy),
        a.normal + change3(a.normal, b.normal, c.normal, here),
        a.tangent + change4(a.tangent, b.tangent, c.tangent, here),
        a.uv + change4(a.uv, b.uv, c.uv, here),
        change4(a.uv, b.uv, c.uv, dx),
        change4(a.uv, b.uv, c.uv, dy),
        a.color + change4(a.color, b.color, c.color, here),
        // The rasteriser has already dropped the back faces of one-sided triangles.
        shows_front(triangle, to_b.x * to_c.y > to_b.y * to_c.x) || (triangle.flags & GROUP_DOUBLE_SIDED) == 0u,
        triangle.entry.material,
        triangle.entry.slot,
    );
}
