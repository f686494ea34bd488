// Reads the copy of the picture: through the glass, and along its reflections.

import package::gpu::math::unpack_half4;
import package::view::uniform::{to_clip, view};
import super::cells::level_size;
import super::peel::depth_per_pixel;

// `copy.wesl` says what its texels hold.
@group(2) @binding(7) var backdrop: texture_2d<u32>;

// A position's place in the picture, in pixels, and its depth.
fn on_screen(clip: vec4f) -> vec3f {
    let ndc = clip.xyz / max(clip.w, 1e-20);
    return vec3f((ndc.xy * vec2f(0.5, -0.5) + 0.5) * view.size, ndc.z);
}

fn backdrop_texel(pixel: vec2f) -> vec4u {
    return textureLoad(backdrop, vec2i(clamp(pixel, vec2f(0.0), view.size - 1.0)), 0);
}

fn backdrop_depth(pixel: vec2f) -> f32 {
    return bitcast<f32>(backdrop_texel(pixel).w);
}

// A sum of colours, and of their weights.
struct Gathered {
    color: vec4f,
    weight: f32,
}

// Filters one level: the first with a tent, which keeps it sharp, and the others with a quadratic B-spline, which hides
// their texels. Texels nearer than `depth` count for next to nothing.
fn gather_level(pixel: vec2f, level: u32, depth: f32) -> Gathered {
    let at = pixel / f32(1u << level);
    var gathered = Gathered();
    for (var i = 0; i < 9; i++) {
        let texel = vec2i(floor(at)) + vec2i(i % 3, i / 3) - 1;
        let d = abs(vec2f(texel) + 0.5 - at);
        let spline = select(0.5 * (1.5 - d) * (1.5 - d), 0.75 - d * d, d < vec2f(0.5));
        let along = select(spline, max(1.0 - d, vec2f(0.0)), level == 0u);
        if along.x * along.y > 0.0 {
            let value = textureLoad(backdrop, clamp(texel, vec2i(0), level_size(level) - 1), i32(level));
            let weight = along.x * along.y * min(bitcast<f32>(value.z), select(1.0, 1e-6, bitcast<f32>(value.w) > depth));
            gathered = Gathered(gathered.color + unpack_half4(value.xy) * weight, gathered.weight + weight);
        }
    }
    return gathered;
}

// What lies behind `depth` at a pixel, blurred over about 2 to the power of `blur` pixels. Where something nearer hides
// it, coarser levels fill in from around.
fn behind_glass(pixel: vec2f, blur: f32, depth: f32) -> vec4f {
    let at = clamp(pixel, vec2f(0.5), view.size - 0.5);
    let top = textureNumLevels(backdrop) - 1u;
    let wanted = clamp(blur, 0.0, f32(top));
    var sum = Gathered();
    for (var level = u32(wanted); level <= top; level++) {
        // The two levels around the one wanted share it. Any beyond are read only while those have found nothing.
        let share = 1.0 - abs(f32(level) - wanted);
        if share <= 0.0 && sum.weight > 0.01 {
            break;
        }
        let gathered = gather_level(at, level, depth);
        let part = select(1.0, share, share > 0.0);
        sum = Gathered(sum.color + gathered.color * part, sum.weight + gathered.weight * part);
    }
    return sum.color / max(sum.weight, 1e-30);
}

// The light that a ray meets in the picture, and in alpha how far that can be trusted. Only what lies on the ray counts,
// so nothing that is behind the reflecting surface does.
fn reflected_in_picture(position: vec3f, direction: vec3f) -> vec4f {
    let origin = to_clip(position);
    let heading = view.clip_from_relative * vec4f(direction, 0.0);
    // Far out, but short of the near plane, and of the eye.
    var reach = select(100.0 * origin.w, 4.0 / view.projection_scale.y, view.orthographic != 0u);
    if heading.z > heading.w {
        reach = min(reach, 0.9 * (origin.w - origin.z) / (heading.z - heading.w));
    }
    let start = on_screen(origin);
    var span = on_screen(origin + heading * reach) - start;
    let room = select(start.xy, view.size - start.xy, span.xy > vec2f(0.0)) / max(abs(span.xy), vec2f(1e-6));
    span *= min(1.0, min(room.x, room.y));
    let pixels = length(span.xy);
    if !(pixels > 2.0) {
        return vec4f(0.0);
    }

    // Depth is linear along a line in the picture. Find where the ray first goes behind something, then halve the step.
    let stride = max(1.0 / 32.0, 1.5 / pixels);
    var before = 0.0;
    var after = stride;
    for (; after <= 1.0 && backdrop_depth((start + span * after).xy) <= max(start.z + span.z * after, 0.0); after += stride) {
        before = after;
    }
    if after > 1.0 {
        return vec4f(0.0);
    }
    for (var i = 0; i < 6; i++) {
        let middle = start + span * (0.5 * (before + after));
        if backdrop_depth(middle.xy) > middle.z {
            after = 0.5 * (before + after);
        } else {
            before = 0.5 * (before + after);
        }
    }
    let hit = start + span * after;
    let texel = backdrop_texel(hit.xy);
    // The ray may have passed behind a silhouette and not into a surface.
    let allowed = 4.0 * (depth_per_pixel(hit.z) + abs(span.z) / pixels);
    let contact = 1.0 - smoothstep(allowed, 2.0 * allowed, bitcast<f32>(texel.w) - hit.z);
    let to_edge = min(hit.xy, view.size - hit.xy) / (0.05 * view.size);
    return vec4f(unpack_half4(texel.xy).rgb, contact * saturate(min(to_edge.x, to_edge.y)));
}
