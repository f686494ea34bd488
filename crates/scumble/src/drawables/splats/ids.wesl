// The `visitor` that finds the splat at which a pixel's opacity passes one half. For a pass that takes every fragment, it finds that
// for each node by itself.

@if(WITNESSES) import pass::witness;
import package::draws::found::store_found;
import package::draws::ids::{Found, KIND_SURFACE, note_albedo};
import package::gpu::math::from_srgb;
import package::view::rays::position_at;
import package::view::uniform::view;
import super::clears::{Clears, dim};
import super::projected::{bins, job_of, jobs, paints};

var<private> centre: vec2f;
var<private> clears: Clears;
var<private> sum: vec4f;
var<private> surface: Found;
var<private> surface_depth: f32;

fn first_tile() -> vec2u {
    return bins.grid.corner;
}

fn open_pixel(pixel: vec2u) -> bool {
    centre = vec2f(pixel) + 0.5;
    return all(pixel >= bins.grid.region.xy) && all(pixel < bins.grid.region.zw);
}

fn found_at(number: u32, job: u32) -> Found {
    let position = position_at(centre, bitcast<f32>(paints[number].y));
    return Found(jobs[job].slot, position, -view.forward, KIND_SURFACE, number - jobs[job].first);
}

@if(!WITNESSES)
fn visit_splat(number: u32, depth: f32, alpha: f32, color: vec3f, is_linear: bool) -> bool {
    sum += vec4f(color, 1.0) * alpha * (1.0 - sum.a);
    if sum.a < 0.5 {
        return true;
    }
    note_albedo(select(from_srgb(sum.rgb / sum.a), sum.rgb / sum.a, is_linear));
    surface = found_at(number, job_of(number));
    surface_depth = depth;
    return false;
}

@if(WITNESSES)
fn visit_splat(number: u32, depth: f32, alpha: f32, color: vec3f, is_linear: bool) -> bool {
    let job = job_of(number);
    let clear = dim(&clears, job, alpha);
    if clear.x > 0.5 && clear.y <= 0.5 {
        witness(centre, found_at(number, job), jobs[job].draw);
    }
    return clear.y > 0.5 || bins.grid.job_count > 1u;
}

fn close_pixel(pixel: vec2u) {
    @if(!WITNESSES) if open_pixel(pixel) {
        store_found(pixel, surface, surface_depth);
    }
}
