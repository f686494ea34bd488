//! Materials' own WGSL: kept apart from the renderer's, and checked before wgpu sees it.
//!
//! The names that a shader declares get a prefix, so that they collide with none of the renderer's in any pass. It is
//! then validated against the documented names alone, so that what passes here compiles in every pipeline.

#[cfg(not(target_family = "wasm"))]
mod validation;
mod words;

use rustc_hash::FxHashSet;
use scumble_scene::MaterialShader;
use words::{Word, words};

use crate::error::{Error, Result};

/// The module that calls a material's shader, and declares what that may call.
pub(super) const HELPERS: &str = "shading::custom::helpers";
const PREFIX: &str = "custom__";
const SIGNATURE: &str = "fn surface(fragment: Fragment, base: Surface) -> Surface";

/// What is wrong, and on which line.
type Mistake = (usize, String);

/// Checks a material's shader without a GPU, as the first frame that uses it would.
///
/// An editor can call this before it replaces a shader that works. The error is an [`Error::Shader`].
pub fn check_shader(shader: &MaterialShader) -> Result<()> {
    isolated(shader).map(drop)
}

/// A shader's text, checked and with its names prefixed. It is not linked, so it reaches the compiler as it was written.
pub(super) fn isolated(shader: &MaterialShader) -> Result<String> {
    isolate(shader.source().trim_start_matches('\u{feff}')).map_err(|(line, cause)| Error::Shader {
        name: shader.name().map(str::to_owned),
        line,
        cause: cause.replace(PREFIX, ""),
    })
}

fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn isolate(source: &str) -> Result<String, Mistake> {
    let words = words(source);
    if let Some((word, cause)) = words.iter().find_map(|word| Some((word, refusal(word)?))) {
        return Err((line_at(source, word.offset), format!("`{}` cannot be used: {cause}", word.text)));
    }
    let declares = |word: &Word<'_>| word.depth == 0 && matches!(word.text, "fn" | "const" | "struct" | "alias");
    let declared: Vec<&Word<'_>> = words.windows(2).filter(|pair| declares(&pair[0])).map(|pair| &pair[1]).collect();
    let is_name = |text: &&str| text.starts_with(|c: char| c == '_' || c.is_alphabetic());
    let names: FxHashSet<&str> = declared.iter().map(|word| word.text).filter(is_name).collect();

    let (mut renamed, mut copied, mut in_struct) = (String::new(), 0, false);
    for (index, word) in words.iter().enumerate() {
        if declares(word) {
            in_struct = word.text == "struct";
        }
        let is_member = (index > 0 && words[index - 1].text == ".")
            || (in_struct && words.get(index + 1).is_some_and(|next| next.text == ":"));
        if names.contains(word.text) && !is_member {
            renamed.extend([&source[copied..word.offset], PREFIX]);
            copied = word.offset;
        }
    }
    renamed += &source[copied..];

    // A browser has a compiler of its own, which reports to the host's handler.
    #[cfg(not(target_family = "wasm"))]
    {
        let entry = declared.iter().find(|word| word.text == "surface");
        validation::validate(&renamed, entry.map_or(1, |word| line_at(source, word.offset)))?;
    }
    Ok(renamed)
}

/// Why a word has no place in a function that every pass calls.
fn refusal(word: &Word<'_>) -> Option<&'static str> {
    Some(match word.text.trim_end_matches("Fine").trim_end_matches("Coarse") {
        "dpdx" | "dpdy" | "fwidth" => "a surface may be shaded in a compute pass; the fragment holds its derivatives",
        _ => match word.text {
            "discard" => "set the colour's alpha to 0, in a material with an alpha cut-off",
            "workgroupBarrier" | "storageBarrier" | "textureBarrier" => "a surface may be shaded in a fragment stage",
            "@" => "a material's shader has no attributes, bindings or entry points",
            "var" | "override" if word.depth == 0 => "outside a function there are only constants; use a parameter",
            _ => return None,
        },
    })
}
