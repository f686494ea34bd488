// Leaves a layer to the hardware's depth test and blending.

fn deliver(layer: Layer) -> vec4f {
    return layer.color;
}
