//! A draw-call assembler for any graphics API: cull, key, sort, batch.
//!
//! Submit [`Instance`]s to an [`Assembler`] in any order. For each [`View`] it fills a [`DrawList`] with the visible
//! ones in draw order, and with the instanced [`Command`]s that draw them. Meshes, materials and programs are only
//! numbers here; nothing touches a GPU.
//!
//! ```
//! use scumble_draw::glam::{Mat4, Vec3, camera};
//! use scumble_draw::{Assembler, Bounds, DrawList, Instance, Mesh, Pass, Transform, View};
//!
//! let (cube, stone, glass) = (0, 10, 11);
//! let mut assembler = Assembler::new();
//! assembler.set_mesh(cube, Mesh::new(Bounds::new(Vec3::ZERO, Vec3::splat(0.5))));
//!
//! let at = |z| Transform::from_translation(Vec3::new(0.0, 0.0, z));
//! assembler.submit(Instance::new(cube, glass, at(-3.0)).pass(Pass::Transparent));
//! assembler.submit(Instance::new(cube, stone, at(-9.0)));
//! assembler.submit(Instance::new(cube, glass, at(-6.0)).pass(Pass::Transparent));
//! assembler.submit(Instance::new(cube, stone, at(9.0))); // behind the camera
//!
//! let clip_from_view = camera::rh::proj::directx::perspective(1.0, 16.0 / 9.0, 0.1, 100.0);
//! let mut list = DrawList::new();
//! assembler.assemble(&View::new(Mat4::IDENTITY, clip_from_view), &mut list);
//!
//! // The stone, then both glass cubes in one draw, far to near.
//! assert_eq!(list.indices(), [1, 2, 0]);
//! let draws: Vec<_> = list.commands().iter().map(|draw| (draw.material, draw.instances())).collect();
//! assert_eq!(draws, [(stone, 0..1), (glass, 1..3)]);
//! ```
//!
//! # Order
//!
//! Instances are ranked by render layer, [`Pass`], explicit order, the keys of the pass's [`SortMode`], and last by
//! submission. Culling, batching, threads and the processor's instruction set never change it.
//!
//! Depth is the distance along the view's forward axis plus the instance's sort bias, at full `f32` precision. A depth
//! that is not finite counts as 0, and an instance whose transform is not finite is never culled.
//!
//! # Frames
//!
//! Keep the assembler and the lists. Once they have grown to fit, [`Assembler::clear`], submission and
//! [`Assembler::assemble`] allocate no memory of their own. If only the camera moved, just assemble again.

/// Defines a builder method for each field, named as the field.
macro_rules! setters {
    ($($field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[inline]
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

mod assembler;
mod batch;
mod buffer;
mod distribute;
mod frustum;
mod instance;
mod key;
mod keying;
mod list;
mod lod;
mod mesh;
mod order;
mod plan;
mod prefetch;
mod sort;
mod span;
mod state;
mod submission;
mod threads;
mod transform;
mod view;

pub use assembler::Assembler;
pub use bytemuck;
pub use glam;
pub use instance::{Flags, Instance, Pass};
pub use list::{Command, DrawList, Stats};
pub use mesh::{Bounds, Mesh};
pub use transform::Transform;
pub use view::{ClipDepth, SortMode, SortPoint, View};
