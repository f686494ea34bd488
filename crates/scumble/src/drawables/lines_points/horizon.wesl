// Notes the depth of each pixel's farthest sample in the visibility buffer.

import constants::SAMPLES;
import package::draws::visibility::visibility;
import package::view::samples::sample_number;
import super::source::batch;

@group(3) @binding(5) var horizon: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn find_horizon(@builtin(global_invocation_id) id: vec3u) {
    let pixel = batch.region.xy + id.xy;
    if all(pixel < batch.region.zw) {
        var farthest = 1.0;
        for (var sample = 0u; sample < SAMPLES; sample++) {
            farthest = min(farthest, visibility[sample_number(pixel, sample)].depth);
        }
        textureStore(horizon, pixel, vec4f(farthest));
    }
}
