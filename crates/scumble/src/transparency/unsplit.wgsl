// Without glass, the blended phase is drawn in one turn.

fn take_turn(layer: Layer) -> bool {
    return true;
}

fn may_take_turn(pixel: vec2f) -> bool {
    return true;
}
