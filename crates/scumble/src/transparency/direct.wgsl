// Leaves a layer to the hardware's depth test and blending.

fn receive(layer: Layer) -> vec4f {
    return layer.color;
}
