//! Imports an input in the format that its first line names, and uses the scene as `scumble inspect` would.

#![no_main]

#[path = "../crates/scumble-import/tests/it/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(
    // libFuzzer's hook would abort at a codec's panic, which the import catches. One that escapes still aborts.
    init: drop(std::panic::take_hook()),
    |input: &[u8]| {
        if let Some(end) = input.iter().position(|&byte| byte == b'\n') {
            let extension: String = input[..end].iter().filter(|byte| byte.is_ascii_lowercase()).map(|&b| b as char).collect();
            exercise::exercise(&format!("a.{extension}"), &input[end + 1..]);
        }
    }
);
