//! The kinds of thing that are drawn, as far as they decide a shader.

use super::Blend;
use crate::mesh::{MeshRecord, Topology};

/// The kind of thing that is drawn, as far as it decides the shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// Indexed triangles.
    Mesh {
        /// Whether a skin or morph weights move the vertices.
        deformed: bool,
    },
    /// Lines, points, sprites or particles, and meshes of lines or points.
    Marks(Marks),
    /// The ground grid.
    Grid,
    /// A signed-distance shape.
    Sdf(ShapeDraw),
    /// A painter group, or a path or text outside any.
    Flat,
    /// Gaussian splats.
    Splats,
    /// A volume.
    Volume,
}

impl Geometry {
    /// Whether an item's `mesh` is a mesh. If not, it is a number of the kind's own, which breaks no batch.
    #[inline]
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Mesh { .. })
    }

    /// Whether it is drawn on the scene and is no part of it, and so has no labels and casts no shadows.
    #[inline]
    pub fn is_annotation(self) -> bool {
        matches!(self, Self::Marks(marks) if marks.role == MarkRole::Edge)
    }

    /// Whether, if it blends, it fills space with more layers than could be listed.
    #[inline]
    pub fn is_medium(self) -> bool {
        matches!(self, Self::Splats | Self::Volume)
    }

    /// Whether it has a size in pixels, and so may show outside its bounds. The assembler then never culls it.
    #[inline]
    pub(crate) fn exceeds_bounds(self) -> bool {
        match self {
            Self::Marks(_) | Self::Grid | Self::Splats | Self::Volume => true,
            Self::Mesh { .. } => false,
            Self::Sdf(draw) => draw.part == ShapePart::Effects { in_pixels: true },
            Self::Flat => true,
        }
    }

    /// The geometry that a mesh is drawn as.
    #[inline]
    pub(crate) fn of_mesh(record: &MeshRecord, deformed: bool) -> Self {
        let source = MarkSource::Mesh { deformed };
        match record.mesh.topology {
            Topology::Triangles => Self::Mesh { deformed },
            Topology::Lines if record.is_edges() => Self::Marks(Marks { source, role: MarkRole::Edge }),
            Topology::Lines => Self::Marks(Marks { source, role: MarkRole::Line }),
            Topology::Points => Self::Marks(Marks { source, role: MarkRole::Point }),
        }
    }
}

/// Where the vertices of marks come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MarkSource {
    /// The node's content lists them. An item's number is its place in the render list's marks.
    Given,
    /// An emitter makes them. An item's number is its place in the render list's marks.
    Emitted,
    /// A mesh of lines or points. An item's number is the mesh.
    Mesh {
        /// Whether a skin or morph weights move them.
        deformed: bool,
    },
}

/// What marks are drawn and picked as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum MarkRole {
    Line,
    DashedLine,
    /// Either, with a colour map.
    MappedLine {
        dashed: bool,
    },
    Edge,
    Trail,
    Point,
    Particle,
    Sprite,
}

/// The geometry of marks, as far as it decides the shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Marks {
    /// Where the vertices come from.
    pub source: MarkSource,
    /// What is made of them.
    pub role: MarkRole,
}

/// Which of a shape's pixels an item draws.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShapePart {
    /// The first surface along each ray.
    Surface,
    /// The surface where the ray leaves the solid again, which a blended, two-sided shape shows.
    Exit,
    /// The halo, glow and outline.
    Effects {
        /// Whether any has a width in pixels.
        in_pixels: bool,
    },
}

/// A way to draw that sets depth aside. It comes after everything else that shares the depth buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Overlay {
    /// Only where something is in front.
    WhereHidden,
    /// Everywhere.
    OnTop,
}

/// What decides the shader of a shape's item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeDraw {
    /// Whether the shape is more than one primitive.
    pub tree: bool,
    /// What is drawn of it.
    pub part: ShapePart,
    /// `None` for the usual depth test.
    pub overlay: Option<Overlay>,
    /// An overlay is sorted and blended whatever its material. This is then what the material asks for.
    pub own_blend: Option<Blend>,
}
