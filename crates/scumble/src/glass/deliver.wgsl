// Glass replaces what is behind it and writes depth, in its turn.

fn deliver(layer: Layer) -> vec4f {
    if !take_glass_turn(layer) {
        discard;
    }
    return layer.color;
}
