// The lines of a grid, smoothed by their distance from the pixel's centre.

import pass::write_color;
import package::gpu::discarding::discard_fragment;
import package::draws::color::{ColorAtDepth, Shaded};
import package::draws::removed::is_removed;
import package::view::rays::position_at;
import package::view::uniform::{to_clip, view};

struct Grid {
    local_from_relative: mat3x3f,
    eye: vec3f,
    // Of a line, in pixels.
    width: f32,
    // The sides of three sizes of cell, and how far the finest have faded.
    cells: vec3f,
    fade: f32,
    // Where the axes cross.
    origin: vec3f,
    slot: u32,
    color: vec4f,
    // Of X and Z.
    axis_colors: array<vec4f, 2>,
}

@group(1) @binding(0) var<uniform> grid: Grid;

// How much of a pixel a line covers whose middle is this many pixels away.
fn line_coverage(pixels: vec2f) -> vec2f {
    return clamp(0.5 * grid.width + 0.5 - pixels, vec2f(0.0), vec2f(min(grid.width, 1.0)));
}

// Lines fade as they crowd together towards the horizon.
fn sparseness(cell: f32, per_pixel: vec2f) -> vec2f {
    return smoothstep(vec2f(2.0), vec2f(8.0), cell / (per_pixel * max(grid.width, 1.0)));
}

fn over(top: vec4f, coverage: f32, below: vec4f) -> vec4f {
    return mix(below, vec4f(top.rgb, 1.0), top.a * coverage);
}

fn paint_grid(pixel: vec2f) -> ColorAtDepth {
    let start = position_at(pixel, 0.0);
    let ray = position_at(pixel, 1.0) - start;
    let local_start = grid.eye + grid.local_from_relative * start;
    let local_ray = grid.local_from_relative * ray;
    let meets = abs(local_ray.y) > 1e-6 * length(local_ray);
    let along = -local_start.y / select(1.0, local_ray.y, meets);
    let at = (local_start + local_ray * along).xz;
    let dx = dpdxFine(at);
    let dy = dpdyFine(at);
    let per_pixel = max(sqrt(dx * dx + dy * dy), vec2f(1e-20));

    let weights = vec3f(0.5, 1.0, 1.0) - vec3f(0.5, 0.5, 0.0) * grid.fade;
    var strength = vec2f(0.0);
    for (var level = 0u; level < 3u; level++) {
        let cell = grid.cells[level];
        let pixels = abs(at - round(at / cell) * cell) / per_pixel;
        let sparse = sparseness(cell, per_pixel) * sparseness(8.0 * cell, per_pixel.yx);
        strength = max(strength, line_coverage(pixels) * sparse * weights[level]);
    }
    let on_axes = line_coverage(abs(at - grid.origin.xz) / per_pixel) * sparseness(8.0 * grid.cells.z, per_pixel.yx);
    var color = over(grid.color, max(strength.x, strength.y), vec4f(0.0));
    color = over(grid.axis_colors[1], on_axes.x, over(grid.axis_colors[0], on_axes.y, color));

    // The depth is that of the pixel's nearest corner, so that the grid shows on a floor that lies in its plane. It
    // goes on past the far plane, which is fitted to the rest of the scene.
    let position = start + ray * along;
    let clip = to_clip(position);
    let depth = clip.z / clip.w;
    let nearest = saturate(depth * (1.0 + 1e-5) + fwidthFine(depth));
    let shown = meets && (view.orthographic != 0u || (along > 0.0 && depth <= 1.0));
    return ColorAtDepth(select(vec4f(0.0), color, shown && !is_removed(grid.slot, position)), nearest);
}

@fragment
fn color_grid(@builtin(position) pixel: vec4f, @builtin(sample_mask) coverage: u32) -> ColorAtDepth {
    let painted = paint_grid(pixel.xy);
    if !(painted.color.a > 0.0) {
        discard_fragment();
    }
    let shaded = Shaded(pixel.xy, painted.depth, vec2f(0.0), coverage, painted.color, grid.slot, 0u);
    return ColorAtDepth(write_color(shaded), painted.depth);
}
