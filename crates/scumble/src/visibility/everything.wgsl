// The filter of a pass that draws all that it is given.

fn is_wanted(slot: u32) -> bool {
    return true;
}
