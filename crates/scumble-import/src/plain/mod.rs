//! The formats that hold plain geometry: STL, OBJ and PLY.
//!
//! Countless programs write them, each in its own way, so they are read by a few loose rules that all three share:
//! [`text`] finds the words, [`numbers`] reads them, [`colors`] finds the range of colours, and [`parts`] completes the
//! meshes. Whatever a reader does not use, it names in a warning.

mod colors;
pub(crate) mod numbered;
pub(crate) mod numbers;
pub(crate) mod obj;
pub(crate) mod parts;
pub(crate) mod ply;
pub(crate) mod stl;
pub(crate) mod text;
