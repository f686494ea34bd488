//! The kinds of drawable. Each implements [`Drawable`](crate::draws::Drawable), and knows no pass and no other kind.

pub(crate) mod caps;
pub(crate) mod grid;
pub(crate) mod lines_points;
pub(crate) mod mesh;
pub(crate) mod sdf;
pub(crate) mod splats;
pub(crate) mod vector;
pub(crate) mod volume;
