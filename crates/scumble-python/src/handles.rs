//! The scene's handles.

use pyo3::prelude::*;

macro_rules! handles {
    ($($name:ident),*) => {$(
        #[pyclass(frozen, eq, hash, from_py_object, module = "scumble._native")]
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub scumble::$name);

        impl From<$name> for scumble::$name {
            fn from(handle: $name) -> Self {
                handle.0
            }
        }
    )*};
}

handles!(NodeId, MeshId, MaterialId, TextureId);

pub fn plain<T>(handles: Vec<impl Into<T>>) -> Vec<T> {
    handles.into_iter().map(Into::into).collect()
}
