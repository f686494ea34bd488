//! The WGSL that a custom material supplies.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// WGSL that changes a material's surface at each point. It is cheap to clone.
///
/// It declares `fn surface(fragment: Fragment, base: Surface) -> Surface`, which is given what the material would be
/// without it. Every pass calls it, so the holes that it cuts are holes to picks and shadows too. Materials with the
/// same source share a draw, whatever their [`parameters`](crate::Material::parameters). The manual's page on materials
/// lists what it can read and write.
///
/// ```
/// # use scumble_scene::{Material, MaterialShader};
/// let stripes = MaterialShader::new(
///     "fn surface(fragment: Fragment, base: Surface) -> Surface {
///         var striped = base;
///         if fract(fragment.uv.x * 8.0) < 0.5 {
///             striped.color = parameter(fragment, 0);
///         }
///         return striped;
///     }",
/// );
/// let material = Material::default().shader(stripes, [[1.0, 0.0, 0.0, 1.0]]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MaterialShader {
    name: Option<Arc<str>>,
    source: Arc<str>,
}

impl MaterialShader {
    /// The most parameters that a material can have.
    pub const MAX_PARAMETERS: usize = 8;

    /// A shader of this source. A renderer checks it in the first frame that uses it.
    pub fn new(source: impl Into<Arc<str>>) -> Self {
        Self { name: None, source: source.into() }
    }

    /// Sets the name that errors give, such as that of its file.
    #[must_use]
    pub fn named(self, name: impl Into<Arc<str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its WGSL.
    pub fn source(&self) -> &str {
        &self.source
    }
}

// A scene has few shaders and may have very many materials, so the text is not hashed for each.
impl Hash for MaterialShader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.len().hash(state);
    }
}
