//! Finds the mistakes in a material's WGSL, with their lines.

use wgpu::naga;

use super::{Mistake, SIGNATURE, line_at};
use crate::gpu_scene::SLOTS;

/// `entry_line` is the line of `surface`, which a mistake in calling it is laid to.
pub(super) fn validate(renamed: &str, entry_line: usize) -> Result<(), Mistake> {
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
