//! Marks: lines, points, sprites and particles, which take their shape on the screen and not in the scene, and the
//! ground grid.
//!
//! Each keeps its bulk behind `Arc`s, one for each attribute. A clone is cheap, nodes can share data, and a renderer
//! uploads only the attributes whose `Arc` it has not seen.

mod emitter;
mod grid;
mod items;
mod lines;
mod particles;
mod points;
mod sprite;
mod vertices;

pub use emitter::{Brood, Burst, Emitter};
pub use grid::Grid;
pub use items::{MarkRole, MarkSource, Marks};
pub use lines::{Dashes, Lines, Segment};
pub use particles::{Particles, Trail};
pub use points::{PointShape, Points};
pub use sprite::Sprite;
pub use vertices::Vertices;

use crate::color::Color;
use crate::material::AlphaMode;
use crate::node::{Content, Node};

macro_rules! contents {
    ($($type:ident => $name:ident),*) => {$(
        impl From<$type> for Content {
            fn from($name: $type) -> Self {
                Self::$type(Box::new($name))
            }
        }

        impl Node {
            #[doc = concat!("A node that shows [`", stringify!($type), "`].")]
            pub fn $name($name: $type) -> Self {
                Self::new($name.into())
            }
        }
    )*};
}

contents!(Lines => lines, Points => points, Sprite => sprite, Particles => particles, Grid => grid);

/// What is wrong with a value, as the end of a sentence about its node.
type Checked = Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Whether a number is finite and not negative.
pub(crate) fn is_length(value: f32) -> bool {
    value.is_finite() && value >= 0.0
}

fn check_paint(color: Color, alpha_mode: AlphaMode) -> Checked {
    ensure(color.is_finite(), "its colour is not finite")?;
    ensure(!matches!(alpha_mode, AlphaMode::Mask(cutoff) if !cutoff.is_finite()), "its alpha cut-off is not finite")
}
