// A shape's surface at one sample of a hardware pass.

import constants::{EXIT, MASKED, WHERE_HIDDEN};
import package::gpu::discarding::discard_fragment;
import package::draws::entry::unpack_entry;
import package::draws::removed::is_clipped;
import package::shading::surface::is_cut_out;
import package::shading::types::Fragment;
import super::hit::{exit_after, first_hit, hit_depth};
import super::material::shape_fragment;
import super::placed::{depth_at, pixel_size, ray_through, sample_position};
import super::varyings::{ShapeVaryings, placed_of};

struct Solid {
    fragment: Fragment,
    depth: f32,
    cap: u32,
}

// Discards the sample unless the shape has a surface there.
fn solid_at(in: ShapeVaryings, sample: u32) -> Solid {
    let placed = placed_of(in);
    let pixel = sample_position(vec2u(in.clip.xy), sample);
    let ray = ray_through(pixel);
    var hit = first_hit(placed, ray);
    if EXIT && hit.found {
        // From within the solid, the first surface is already the exit.
        let seen_from_outside = !hit.inside;
        hit = exit_after(placed, ray, hit.t);
        hit.found &= seen_from_outside;
    }
    if !hit.found {
        discard_fragment();
    }
    let fragment = shape_fragment(placed, pixel, hit, unpack_entry(in.entry), in.tint);
    if (MASKED && is_cut_out(fragment)) || is_clipped(fragment.slot, fragment.position) {
        discard_fragment();
    }
    // A little nearer where it is to show only if hidden, so that the surface does not hide itself.
    let depth = select(hit_depth(hit, pixel), depth_at(hit.t - pixel_size(hit.t)), WHERE_HIDDEN);
    return Solid(fragment, min(depth, in.clip.z), hit.cap);
}
