// What clips let through. `gpu_scene/art/clips.rs` gives the layouts.

import tables::art;
import package::gpu_scene::art::outline::{OutlineProbe, outline_coverage, outline_probe};
import super::uniform::from_eye;

// How much of the probe any of a clip's outlines covers.
fn mask_coverage(mask: u32, probe: OutlineProbe) -> f32 {
    var uncovered = 1.0;
    let count = art(mask).w;
    for (var i = 0u; i < count && uncovered > 0.0; i++) {
        let row = art(mask + i);
        var moved = probe;
        moved.center -= bitcast<vec2f>(row.xy);
        uncovered *= 1.0 - outline_coverage(row.z, moved);
    }
    return 1.0 - uncovered;
}

// How much of a pixel a clip and those around it let through. `position` is relative to the eye, and `dx` and `dy` are
// its change over one pixel. Clip 0 is none.
fn clip_coverage(innermost: u32, position: vec3f, dx: vec3f, dy: vec3f) -> f32 {
    var coverage = 1.0;
    var clip = innermost;
    while clip != 0u && coverage > 0.0 {
        let x = art(clip);
        let y = art(clip + 1u);
        let local_from_world = mat2x3f(bitcast<vec3f>(x.xyz), bitcast<vec3f>(y.xyz));
        let origin = from_eye(bitcast<vec3f>(art(clip + 2u).xyz), bitcast<vec3f>(art(clip + 3u).xyz));
        let probe = outline_probe((position - origin) * local_from_world, dx * local_from_world, dy * local_from_world);
        // The least and not the product, so that edges which coincide stay as they are.
        coverage = min(coverage, mask_coverage(x.w, probe));
        clip = y.w;
    }
    return coverage;
}
