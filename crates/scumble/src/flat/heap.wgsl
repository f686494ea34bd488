// A word of the art table.
fn art_word(word: u32) -> u32 {
    return art(word >> 2u)[word & 3u];
}
