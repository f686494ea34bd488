// The art table holds words as well as rows.

import tables::art;

fn art_word(word: u32) -> u32 {
    return art(word >> 2u)[word & 3u];
}
