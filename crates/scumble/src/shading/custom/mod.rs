//! Materials' own WGSL: kept apart from the renderer's, and checked before wgpu sees it.
//!
//! The names that a shader declares get a prefix, so that they collide with none of the renderer's in any pass. It is
//! then validated against the documented names alone, so that what passes here compiles in every pipeline.

mod words;

use rustc_hash::FxHashSet;
use scumble_scene::MaterialShader;
use wgpu::naga;
use words::{Word, words};

use crate::error::{Error, Result};
use crate::gpu_scene::SLOTS;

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

    let entry = declared.iter().find(|word| word.text == "surface");
    validate(&renamed, entry.map_or(1, |word| line_at(source, word.offset)))?;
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

/// `entry_line` is the line of `surface`, which a mistake in calling it is laid to.
fn validate(renamed: &str, entry_line: usize) -> Result<(), Mistake> {
    let samplers =
        SLOTS.map(|(_, name)| format!("fn sample_{name}(fragment: Fragment) -> vec4f {{ return vec4f(); }}\n"));
    // The shader comes last, so that a brace that it leaves open is found in its own lines.
    let before = [include_str!("../types.wesl"), include_str!("signatures.wgsl"), &samplers.concat()].concat();
    let whole = before.clone() + renamed;
    let line_of = |span: naga::Span| Some(line_at(renamed, span.to_range()?.start.checked_sub(before.len())?));
    let mistake = |line: Option<usize>, cause: String| match line {
        Some(line) => (line, cause),
        None => (entry_line, format!("it must declare `{SIGNATURE}` ({cause})")),
    };

    let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
        let labels = error.labels().map(|(_, label)| label).filter(|label| !error.message().contains(label));
        let cause: Vec<&str> = [error.message()].into_iter().chain(labels).chain(error.notes()).collect();
        mistake(error.labels().find_map(|(span, _)| line_of(span)), cause.join("; "))
    })?;
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).map(drop).map_err(|error| {
        // Spans and causes both run from the function inwards.
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        let line = error.spans().filter_map(|(span, _)| line_of(*span)).last();
        mistake(line, causes.last().map(ToString::to_string).unwrap_or_default())
    })
}
