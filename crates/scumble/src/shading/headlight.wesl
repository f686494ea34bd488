// Shading that only darkens, for colours that stand for numbers.

import package::view::uniform::view;

// What is left where a surface is seen edge on.
const LEAST_BRIGHTNESS = 0.2;

// From the cosine of the angle to the view axis.
fn brightness_facing(cosine: f32) -> f32 {
    return mix(LEAST_BRIGHTNESS, 1.0, cosine);
}

fn headlight(normal: vec3f) -> f32 {
    return brightness_facing(abs(dot(normal, view.forward)));
}
