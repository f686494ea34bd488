//! What a node can be.

use std::sync::Arc;

use crate::camera::Projection;
use crate::handle::{MaterialId, MeshId};
use crate::light::Light;
use crate::marks::{Grid, Lines, Particles, Points, Sprite};
use crate::sdf::SdfShape;
use crate::splats::Splats;
use crate::vector::{PathShape, Text};
use crate::volume::Volume;

/// A mesh with the material that it is drawn in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    /// The geometry.
    pub mesh: MeshId,
    /// How it looks.
    pub material: MaterialId,
}

/// What a node is, apart from a place in the hierarchy.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// Nothing: the node groups its children.
    #[default]
    Empty,
    /// One mesh.
    Mesh(Part),
    /// Several meshes that move and are picked as one, like the primitives of a glTF mesh.
    Parts(Box<[Part]>),
    /// A filled or stroked path.
    Path(Arc<PathShape>),
    /// A text.
    Text(Arc<Text>),
    /// Polylines.
    Lines(Box<Lines>),
    /// A cloud of points.
    Points(Box<Points>),
    /// A picture that faces the camera.
    Sprite(Box<Sprite>),
    /// A system of particles.
    Particles(Box<Particles>),
    /// An endless ground grid.
    Grid(Box<Grid>),
    /// A signed-distance shape.
    Sdf(Box<SdfShape>),
    /// Gaussian splats.
    Splats(Box<Splats>),
    /// A volume.
    Volume(Box<Volume>),
    /// A light.
    Light(Box<Light>),
    /// A camera that moves with the node. See [`Scene::camera`](crate::Scene::camera).
    Camera(Box<Projection>),
}

macro_rules! content_from {
    ($($type:ident => $variant:ident),*) => {$(
        impl From<$type> for Content {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

content_from!(Part => Mesh, PathShape => Path, Text => Text, SdfShape => Sdf, Light => Light, Projection => Camera);

const _: () = assert!(size_of::<Content>() <= 24, "every node holds one, so box large variants");

impl Content {
    /// A word for what it is, such as "mesh" or "light", for display.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Mesh(_) | Self::Parts(_) => "mesh",
            Self::Path(_) => "path",
            Self::Text(_) => "text",
            Self::Lines(_) => "lines",
            Self::Points(_) => "points",
            Self::Sprite(_) => "sprite",
            Self::Particles(_) => "particles",
            Self::Grid(_) => "grid",
            Self::Sdf(_) => "sdf",
            Self::Splats(_) => "splats",
            Self::Volume(_) => "volume",
            Self::Light(_) => "light",
            Self::Camera(_) => "camera",
        }
    }

    /// Whether it has a surface of its own, and so can be picked.
    pub fn is_drawable(&self) -> bool {
        !matches!(self, Self::Empty | Self::Light(_) | Self::Camera(_))
    }

    /// The materials of its meshes or its shape.
    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialId> {
        let of_shape = if let Self::Sdf(shape) = self { Some(shape.material) } else { None };
        self.parts().iter().map(|part| part.material).chain(of_shape)
    }

    /// The meshes that the node shows.
    pub fn parts(&self) -> &[Part] {
        match self {
            Self::Mesh(part) => std::slice::from_ref(part),
            Self::Parts(parts) => parts,
            _ => &[],
        }
    }
}
