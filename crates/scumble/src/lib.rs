//! A real-time renderer on wgpu that draws in the right order, in very few draws.
//!
//! Build a [`Scene`], choose a [`View`], and draw it: with a [`Renderer`] into a texture of your own, or with
//! [`Headless`] into an image. In a browser there is only the first.
//!
//! ```
//! use scumble::{Color, Headless, Material, Mesh, Node, Scene, View};
//!
//! let mut scene = Scene::new();
//! let torus = scene.add_mesh(Mesh::torus())?;
//! let gold = scene.add_material(Material::new(Color::rgb(1.0, 0.77, 0.34)).metallic(1.0))?;
//! scene.add(Node::mesh(torus, gold))?;
//!
//! let image = Headless::new()?.render(&scene, &View::framing(&scene, [320, 180]))?;
//! assert_eq!(image.size(), [320, 180]);
//! # Ok::<(), scumble::Error>(())
//! ```

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "a page cannot wait, so it has no `Headless`")
)]

mod batch;
#[cfg(feature = "cuda")]
pub mod cuda;
mod drawables;
mod draws;
mod error;
mod escape;
mod frame;
mod gpu;
mod gpu_scene;
#[cfg(not(target_family = "wasm"))]
mod headless;
mod passes;
mod query;
mod renderer;
mod settings;
mod shader;
mod shading;
mod state;
mod stats;
mod target;
mod view;
mod warmer;

pub use batch::{Batch, Output, Shots};
pub use error::{Error, Result, Warning};
pub use gpu::Ticket;
#[cfg(not(target_family = "wasm"))]
pub use headless::{
    BatchPixels, Bop, Coco, FrameFiles, FrameWriter, Headless, Image, LinearImage, Mask, Objects, SeenObject, save_hits,
};
pub use query::{Hit, HitKind, IdKind, Labels, PickQuery, SelectQuery, Selected, SelectedPoints, Surroundings};
pub use renderer::{Refinement, Renderer};
pub use scumble_draw as draw;
pub use scumble_import as import;
/// Why a call on a [`Scene`] was refused.
pub use scumble_scene::Error as SceneError;
pub use scumble_scene::*;
pub use settings::{DrawPath, RasterPath, Settings};
pub use shading::custom::check_shader;
pub use stats::{FrameStats, GpuStats, PassTime};
pub use target::{Compositing, Target, UserPass};
pub use warmer::Warmer;
pub use wgpu;

/// What Scumble's other crates need of this one and of the scene. None of it is part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use scumble_scene::internal::*;

    pub use crate::escape::{Escaped, write_json};
    pub use crate::renderer::{RoomReport, fragment_room, share_pipelines};
}

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
