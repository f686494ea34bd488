//! Imports an input in the format that the variable `FORMAT` names, and uses the scene as `scumble inspect` would.

#![no_main]

use std::sync::LazyLock;

#[path = "../crates/scumble-import/tests/it/exercise.rs"]
mod exercise;

static NAME: LazyLock<String> = LazyLock::new(|| format!("a.{}", std::env::var("FORMAT").expect("fuzz/run sets it")));

libfuzzer_sys::fuzz_target!(
    // libFuzzer's hook would abort at a codec's panic, which the import catches. One that escapes still aborts.
    init: drop(std::panic::take_hook()),
    |input: &[u8]| exercise::exercise(&NAME, input)
);
