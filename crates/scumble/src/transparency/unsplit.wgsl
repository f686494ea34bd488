// Without glass, the blended phase is drawn in one turn.

fn take_turn(layer: Layer) -> bool {
    return true;
}
