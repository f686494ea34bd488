//! A draw-call assembler for any graphics API: cull, key, sort, batch.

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
mod sort;
mod submission;
mod threads;
mod transform;
mod view;

pub use assembler::Assembler;
pub use glam;
pub use instance::{Flags, Instance, Pass};
pub use list::{Command, DrawList, Stats};
pub use mesh::{Bounds, Mesh};
pub use transform::Transform;
pub use view::{ClipDepth, SortMode, SortPoint, View};
