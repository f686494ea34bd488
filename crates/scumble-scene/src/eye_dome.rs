//! Eye-dome lighting.

/// Darkens each opaque pixel by how far it lies behind its neighbours on the screen, so that a cloud of points with no normals shows
/// its shape (Boucheny, 2009). The background stays as it is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct EyeDome {
    /// How dark; 1 by default.
    pub strength: f32,
    /// How far away the neighbours are, in logical pixels; 1.5 by default.
    pub radius: f32,
}

impl Default for EyeDome {
    fn default() -> Self {
        Self { strength: 1.0, radius: 1.5 }
    }
}

setters!(EyeDome: strength: f32, radius: f32);

impl EyeDome {
    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        match (0.0..=1000.0).contains(&self.strength) && self.radius > 0.0 && self.radius <= 64.0 {
            true => Ok(()),
            false => Err("eye-dome lighting needs a strength from 0 to 1000, and a radius above 0 and up to 64"),
        }
    }
}
