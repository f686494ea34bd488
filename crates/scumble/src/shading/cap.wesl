// The surface of a cap, from that of its solid.

import package::view::uniform::view;
import super::types::Surface;

fn cap_color(of_solid: vec3f, section: u32) -> vec3f {
    let own = view.sections.cap_colors[section];
    return select(of_solid, own.rgb, own.a > 0.0);
}

fn cap_surface(solid: Surface, section: u32) -> Surface {
    var surface = solid;
    // Textures scale these two, and without them glTF's materials would glow all over and be bare metal.
    surface.emissive = vec3f(0.0);
    surface.metallic = 0.0;
    surface.color = vec4f(cap_color(solid.color.rgb, section), solid.color.a);
    return surface;
}
