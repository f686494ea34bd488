// For marks that may paint over their neighbours.

fn without_overlap(mark: Mark, number: u32, pixel: vec2f, covered: u32) -> u32 {
    return covered;
}
