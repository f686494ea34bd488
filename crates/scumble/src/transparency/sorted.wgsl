// Leaves a layer to the hardware's depth test and blending, when its turn among the glass has come.

fn deliver(layer: Layer) -> vec4f {
    if !take_turn(layer) {
        discard;
    }
    return layer.color;
}
