//! `scumble._native`, which the package in `python/scumble` is built on.
//!
//! That package checks and converts arguments, so arrays arrive here contiguous and of the one type that is needed, and
//! keyword arguments as a [fragment](keys::Keys) of a scene file. Every call that works or waits lets go of the GIL.

mod arrays;
mod assets;
mod cameras;
mod errors;
mod files;
mod handles;
mod keys;
mod labels;
mod nodes;
mod process;
mod program;
mod renderer;
mod scene;
mod state;
mod tensors;
mod view;
mod worlds;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // SAFETY: The GIL is held, as it is when Python itself changes the environment.
    unsafe { scumble_cli::quieten_mesa() };
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<assets::Image>()?;
    module.add_class::<cameras::Cameras>()?;
    module.add_class::<handles::MaterialId>()?;
    module.add_class::<handles::MeshId>()?;
    module.add_class::<handles::NodeId>()?;
    module.add_class::<handles::TextureId>()?;
    module.add_class::<labels::Bop>()?;
    module.add_class::<labels::Coco>()?;
    module.add_class::<labels::IdTable>()?;
    module.add_class::<labels::Objects>()?;
    module.add_class::<program::Bar>()?;
    module.add_class::<renderer::Renderer>()?;
    module.add_class::<scene::Scene>()?;
    module.add_class::<tensors::Tensor>()?;
    module.add_class::<view::Environment>()?;
    module.add_class::<view::View>()?;
    module.add_class::<worlds::Worlds>()?;
    module.add_function(wrap_pyfunction!(assets::parse_color, module)?)?;
    module.add_function(wrap_pyfunction!(assets::save_picture, module)?)?;
    module.add_function(wrap_pyfunction!(program::web_bundle, module)?)?;
    module.add_function(wrap_pyfunction!(program::run, module)?)
}
