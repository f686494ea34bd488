//! A real-time renderer on wgpu that draws in the right order, in very few draws.
//!
//! Build a [`Scene`], choose a [`View`], and draw it: with a [`Renderer`] into a texture of your own, or with
//! [`Headless`] into an image.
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

mod canvas;
mod clusters;
mod context;
mod custom;
mod depth;
mod diagnostics;
mod draws;
mod environment;
mod error;
#[doc(hidden)]
pub mod escape;
mod flat;
mod frame;
mod glass;
mod gpu;
mod grid;
mod headless;
mod marks;
mod mesh;
mod mirror;
mod occlusion;
mod output;
mod pick;
mod renderer;
mod sdf;
mod sections;
mod selection;
mod settings;
mod shading;
mod shadows;
mod stats;
mod target;
mod transparency;
mod visibility;

pub use custom::check_shader;
pub use error::{Error, Result, Warning};
pub use gpu::Ticket;
pub use headless::{FrameFiles, FrameWriter, Headless, Image, LinearImage};
pub use pick::{Hit, HitKind, IdKind, Labels, PickQuery, SelectQuery, Selected};
pub use renderer::Renderer;
pub use scumble_draw as draw;
pub use scumble_import as import;
/// Why a call on a [`Scene`] was refused.
pub use scumble_scene::Error as SceneError;
pub use scumble_scene::*;
pub use settings::{DrawPath, RasterPath, Settings};
pub use stats::{FrameStats, GpuStats, PassTime};
pub use target::{Compositing, Target, UserPass};
pub use wgpu;
