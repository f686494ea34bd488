//! Marks: lines, points, sprites and particles, which take their shape on the screen and not in the scene, and the
//! ground grid.
//!
//! Each keeps its bulk behind `Arc`s, one for each attribute. A clone is cheap, nodes can share data, and a renderer
//! uploads only the attributes whose `Arc` it has not seen.

mod emitter;
mod grid;
mod lines;
mod particles;
mod points;
mod series;
mod sprite;
mod vertices;

pub use emitter::{Brood, Burst, Emitter};
pub use grid::Grid;
pub use lines::{Dashes, Lines, Segment};
pub use particles::{Particles, Trail};
pub use points::{PointShape, Points};
pub use series::Series;
pub use sprite::Sprite;
pub use vertices::{Chunk, Vertices};

use crate::color::Color;
use crate::material::AlphaMode;
use crate::style::is_length;

/// What is wrong with a value, as the end of a sentence about its node.
pub(crate) type Checked = Result<(), &'static str>;

pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn check_paint(color: Color, alpha_mode: AlphaMode) -> Checked {
    ensure(color.is_finite(), "its colour is not finite")?;
    ensure(!matches!(alpha_mode, AlphaMode::Mask(cutoff) if !cutoff.is_finite()), "its alpha cut-off is not finite")
}
