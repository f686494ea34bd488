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
mod instance;
mod list;
mod mesh;
mod transform;
mod view;

pub use assembler::Assembler;
pub use glam;
pub use instance::{Flags, Instance, Pass};
pub use list::{Command, DrawList, Stats};
pub use mesh::{Bounds, Mesh};
pub use transform::Transform;
pub use view::{ClipDepth, SortMode, SortPoint, View};
