// Compositing from front to back, in a band of the view.

import package::view::uniform::target_size;
import super::blending::blending;

fn in_band(pixel: vec2u) -> bool {
    return pixel.x < target_size().x && pixel.y >= blending.band.x && pixel.y < blending.band.y;
}

// Puts a premultiplied colour behind those of a pixel's samples, in each for which `shown` is 1.
fn behind(colors: mat4x4f, color: vec4f, shown: vec4f) -> mat4x4f {
    return mat4x4f(
        colors[0] + color * (shown.x * (1.0 - colors[0].a)),
        colors[1] + color * (shown.y * (1.0 - colors[1].a)),
        colors[2] + color * (shown.z * (1.0 - colors[2].a)),
        colors[3] + color * (shown.w * (1.0 - colors[3].a)),
    );
}
