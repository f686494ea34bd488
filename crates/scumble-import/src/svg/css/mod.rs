//! Resolves a document's CSS as a browser in light mode would, and writes it again as SVG with plain attributes.
//!
//! usvg knows only the CSS of SVG 1.1, tries every rule on every element, and paints black what it cannot read. So it is
//! given none. The `cssparser` crate reads the syntax, `selectors` does the matching, and `color` the colours.
//!
//! [`sheet`] gathers the rules and [`cascade`] ranks those that match an element. [`style`] takes the best valid
//! declaration of each of the [`properties`], which [`values`] spells as usvg expects. [`writer`] walks the document.

mod cascade;
mod colors;
mod conditions;
mod elements;
mod markup;
mod numbers;
mod properties;
mod selector;
mod sheet;
mod style;
mod syntax;
mod transforms;
mod values;
mod variables;
mod work;
mod writer;

pub(super) use elements::SVG_NAMESPACE;
pub(super) use writer::{Host, resolve};
