// Reads the copy of the picture: through the glass, and along its reflections.

import package::gpu::math::unpack_half4;
import package::passes::transparency::blending::blending;
import package::view::uniform::{in_reduced, to_clip, view};
import super::cells::level_size;
import super::peel::depth_per_pixel;

// `copy.wesl` says what its texels hold.
@group(2) @binding(7) var backdrop: texture_2d<u32>;

// A position's place in the picture, in pixels, and its depth.
fn on_screen(clip: vec4f) -> vec3f {
    let ndc = clip.xyz / max(clip.w, 1e-20);
    return vec3f((ndc.xy * vec2f(0.5, -0.5) + 0.5) * view.size, ndc.z);
}

// A tile has the copies of the reduced picture too: a quarter of this for each peel layer. It reads those for all that may lie
// beyond its margin.
@group(2) @binding(9) var reduced_backdrops: texture_2d<u32>;

// How many of a tile's own pixels it may look aside. Its margin is wider.
const OWN_REACH = 24.0;

// A texel of the view's own copy or, if it is a tile, of the reduced one.
fn texel_of(is_reduced: bool, texel: vec2i, level: u32) -> vec4u {
    @if(TILED) if is_reduced {
        let last = (vec2i(view.picture.reduced) - 1) >> vec2u(level);
        let quarter = (vec2u(blending.peel_layer - 1u) >> vec2u(0u, 1u)) & vec2u(1u);
        let corner = vec2i((quarter * textureDimensions(reduced_backdrops) / 2u) >> vec2u(level));
        return textureLoad(reduced_backdrops, corner + clamp(texel, vec2i(0), last), i32(level));
    }
    return textureLoad(backdrop, clamp(texel, vec2i(0), level_size(level) - 1), i32(level));
}

// The corners of the whole picture, in the view's pixels.
fn picture_corners() -> vec4f {
    @if(TILED) return vec4f(-view.picture.corner, view.picture.size - view.picture.corner);
    @else return vec4f(0.0, 0.0, view.size);
}

// How many of the view's pixels a texel of `backdrop_texel` is wide.
fn texel_width() -> f32 {
    @if(TILED) return view.picture.size.x / view.picture.reduced.x;
    @else return 1.0;
}

fn backdrop_texel(pixel: vec2f) -> vec4u {
    let within = clamp(pixel, picture_corners().xy, picture_corners().zw - 1.0);
    @if(TILED) return texel_of(true, vec2i(in_reduced(within)), 0u);
    @else return texel_of(false, vec2i(within), 0u);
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
fn gather_level(is_reduced: bool, pixel: vec2f, level: u32, depth: f32) -> Gathered {
    let at = pixel / f32(1u << level);
    var gathered = Gathered();
    for (var i = 0; i < 9; i++) {
        let texel = vec2i(floor(at)) + vec2i(i % 3, i / 3) - 1;
        let d = abs(vec2f(texel) + 0.5 - at);
        let spline = select(0.5 * (1.5 - d) * (1.5 - d), 0.75 - d * d, d < vec2f(0.5));
        let along = select(spline, max(1.0 - d, vec2f(0.0)), level == 0u);
        if along.x * along.y > 0.0 {
            let value = texel_of(is_reduced, texel, level);
            let weight = along.x * along.y * min(bitcast<f32>(value.z), select(1.0, 1e-6, bitcast<f32>(value.w) > depth));
            gathered = Gathered(gathered.color + unpack_half4(value.xy) * weight, gathered.weight + weight);
        }
    }
    return gathered;
}

// What lies behind `depth` at a pixel, blurred over about 2 to the power of `blur` pixels. Where something nearer hides
// it, coarser levels fill in from around.
fn gather(is_reduced: bool, at: vec2f, blur: f32, depth: f32) -> vec4f {
    let top = textureNumLevels(backdrop) - 1u;
    let wanted = clamp(blur, 0.0, f32(top));
    var sum = Gathered();
    for (var level = u32(wanted); level <= top; level++) {
        // The two levels around the one wanted share it. Any beyond are read only while those have found nothing.
        let share = 1.0 - abs(f32(level) - wanted);
        if share <= 0.0 && sum.weight > 0.01 {
            break;
        }
        let gathered = gather_level(is_reduced, at, level, depth);
        let part = select(1.0, share, share > 0.0);
        sum = Gathered(sum.color + gathered.color * part, sum.weight + gathered.weight * part);
    }
    return sum.color / max(sum.weight, 1e-30);
}

// The same for the glass at one pixel, which looks at another.
fn behind_glass(own: vec2f, pixel: vec2f, blur: f32, depth: f32) -> vec4f {
    let at = clamp(pixel, picture_corners().xy + 0.5, picture_corners().zw - 0.5);
    @if(TILED) {
        let share = smoothstep(0.5, 1.0, (distance(own, at) + 2.0 * exp2(blur)) / OWN_REACH);
        var color = vec4f(0.0);
        for (var source = u32(share >= 1.0); source <= u32(share > 0.0); source++) {
            let is_reduced = source == 1u;
            let found = gather(is_reduced, select(at, in_reduced(at), is_reduced), blur - f32(source) * log2(texel_width()), depth);
            color += found * select(1.0 - share, share, is_reduced);
        }
        return color;
    }
    @else return gather(false, at, blur, depth);
}

// The light that a ray meets in the picture, and in alpha how far that can be trusted. Only what lies on the ray counts,
// so nothing that is behind the reflecting surface does.
fn reflected_in_picture(position: vec3f, direction: vec3f) -> vec4f {
    let corners = picture_corners();
    let size = corners.zw - corners.xy;
    let origin = to_clip(position);
    let heading = view.clip_from_relative * vec4f(direction, 0.0);
    // Far out, but short of the near plane, and of the eye.
    var reach = select(100.0 * origin.w, 4.0 / view.projection_scale.y * size.y / view.size.y, view.orthographic != 0u);
    if heading.z > heading.w {
        reach = min(reach, 0.9 * (origin.w - origin.z) / (heading.z - heading.w));
    }
    let start = on_screen(origin);
    var span = on_screen(origin + heading * reach) - start;
    let room = select(start.xy - corners.xy, corners.zw - start.xy, span.xy > vec2f(0.0)) / max(abs(span.xy), vec2f(1e-6));
    span *= min(1.0, min(room.x, room.y));
    let pixels = length(span.xy);
    if !(pixels > 2.0) {
        return vec4f(0.0);
    }

    // Depth is linear along a line in the picture. Find where the ray first goes behind something, then halve the step.
    let stride = max(1.0 / 32.0, 1.5 * texel_width() / pixels);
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
    let allowed = 4.0 * texel_width() * (depth_per_pixel(hit.z) + abs(span.z) / pixels);
    let contact = 1.0 - smoothstep(allowed, 2.0 * allowed, bitcast<f32>(texel.w) - hit.z);
    let to_edge = min(hit.xy - corners.xy, corners.zw - hit.xy) / (0.05 * size);
    return vec4f(unpack_half4(texel.xy).rgb, contact * saturate(min(to_edge.x, to_edge.y)));
}
