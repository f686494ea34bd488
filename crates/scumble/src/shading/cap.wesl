// The surface of a cap, from that of its solid.

import package::view::uniform::view;
import super::types::Surface;

fn cap_surface(solid: Surface, section: u32) -> Surface {
    var surface = solid;
    // Textures scale these two, and without them glTF's materials would glow all over and be bare metal.
    surface.emissive = vec3f(0.0);
    surface.metallic = 0.0;
    let color = view.sections.cap_colors[section];
    surface.color = vec4f(select(solid.color.rgb, color.rgb, color.a > 0.0), solid.color.a);
    return surface;
}
