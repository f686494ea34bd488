// The surface of a cap, from that of its solid.

import package::view::uniform::{on_view, to_clip, view};
import super::types::Surface;

// For each pattern of hatching: the angle of its lines, and the logical pixels between them. `hatching.rs` hands them out in order.
const PATTERNS = array(vec2f(45.0, 8.0), vec2f(135.0, 8.0), vec2f(45.0, 14.0), vec2f(135.0, 14.0), vec2f(75.0, 6.0), vec2f(165.0, 6.0), vec2f(105.0, 11.0), vec2f(15.0, 11.0));

fn cap_color(of_solid: vec3f, section: u32) -> vec3f {
    let own = view.sections.cap_colors[section];
    return select(of_solid, own.rgb, own.a > 0.0);
}

// How much of a pixel the lines cover. They lie in the picture, as a drawing has them.
fn hatching_at(position: vec3f, pattern: u32) -> f32 {
    var patterns = PATTERNS;
    let own = patterns[pattern % 8u];
    let scale = view.picture.scale_factor;
    let across = dot(floor(on_view(to_clip(position))) + 0.5 + view.picture.corner, vec2f(sin(radians(own.x)), cos(radians(own.x))));
    let apart = abs(fract(across / (own.y * scale)) - 0.5) * own.y * scale;
    return clamp(0.35 * scale + 0.5 - apart, 0.0, min(0.7 * scale, 1.0));
}

fn cap_surface(solid: Surface, position: vec3f, section: u32, pattern: u32) -> Surface {
    var surface = solid;
    // Textures scale these two, and without them glTF's materials would glow all over and be bare metal.
    surface.emissive = vec3f(0.0);
    surface.metallic = 0.0;
    surface.color = vec4f(cap_color(solid.color.rgb, section), solid.color.a);
    @if(HATCHED) {
        let clear = 1.0 - hatching_at(position, pattern) * view.picture.ink.a;
        surface.color = mix(vec4f(view.picture.ink.rgb, min(3.0 * surface.color.a, 1.0)), surface.color, clear * clear);
    }
    return surface;
}
