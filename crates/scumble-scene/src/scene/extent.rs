//! What each kind of item is to a tape measure: a *core* in its slot's coordinates, a *rim* around that in world units,
//! and an *overhang* in pixels, which only a camera can turn into a length.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2};

use super::Scene;
use super::{Deformation, Layout, Posed};
use crate::bounds::Aabb;
use crate::list::{Geometry, Item};
use crate::list::{MarkRole, MarkSource, Marks, ShapePart};
use crate::marks::{Sprite, Vertices};
use crate::material::Material;
use crate::mesh::MeshRecord;
use crate::node::Content;
use crate::sdf::Sdf;
use crate::style::Size;
use crate::transform::collapses;
use crate::vector::Rect;

const ORIGIN: Aabb = Aabb { min: DVec3::ZERO, max: DVec3::ZERO };

/// The space that an item takes.
pub(super) struct Extent<'a> {
    pub(super) world_from_local: DAffine3,
    pub(super) core: Core<'a>,
    /// Around the core.
    pub(super) bounds: Aabb,
    pub(super) rim: Rim,
    overhang: Rim,
}

pub(super) enum Core<'a> {
    /// All of its box.
    Box,
    Mesh(&'a MeshRecord),
    Deformed(&'a MeshRecord, &'a Deformation),
    Vertices(&'a Vertices),
    Shape(&'a Sdf),
    /// A path or a text outside any group.
    Art(&'a Content),
    Group(&'a Layout),
}

/// What lies around each point of a core, along the world's axes or the camera's.
#[derive(Clone, Copy)]
pub(super) enum Rim {
    /// A ball of this radius.
    Ball(f64),
    /// The same for framing, but no part of the bounds.
    Fringe(f64),
    /// A quadrilateral in the plane of the screen.
    Facing([DVec2; 4]),
    /// A quadrilateral that keeps its place in the world.
    Fixed([DVec3; 4]),
}

impl Rim {
    const NONE: Self = Self::Ball(0.0);

    /// Its greatest dot product with `direction`. Without a camera's axes, what faces one counts from any side.
    pub(super) fn reach(&self, direction: DVec3, camera: Option<&DMat3>) -> f64 {
        let farthest =
            |corners: [DVec3; 4]| corners.map(|corner| corner.dot(direction)).into_iter().fold(0.0, f64::max);
        match (*self, camera) {
            (Self::Ball(0.0), _) | (Self::Fringe(_), None) => 0.0,
            (Self::Ball(radius) | Self::Fringe(radius), _) => radius * direction.length(),
            (Self::Fixed(corners), _) => farthest(corners),
            (Self::Facing(corners), Some(axes)) => farthest(corners.map(|corner| *axes * corner.extend(0.0))),
            (Self::Facing(corners), None) => {
                let half = corners.map(DVec2::abs).into_iter().fold(DVec2::ZERO, DVec2::max);
                DVec3::splat(half.max_element()).with_y(half.y).dot(direction.abs())
            }
        }
    }
}

impl<'a> Extent<'a> {
    fn new(world_from_local: DAffine3, core: Core<'a>, bounds: Aabb) -> Self {
        Self { world_from_local, core, bounds, rim: Rim::NONE, overhang: Rim::NONE }
    }

    /// How many logical pixels it shows beyond its core, across the plane through the eye that has this normal.
    pub(super) fn overhang(&self, normal: DVec3, camera: &DMat3) -> f64 {
        match self.overhang {
            Rim::Ball(radius) => radius,
            rim => rim.reach(normal, Some(camera)),
        }
    }

    /// The lengths of its slot's axes.
    fn scale(&self) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.world_from_local.matrix3.col(axis).length()))
    }

    /// For lines, points or particles whose size is multiplied by at most `factor`.
    fn widened(self, size: Size, factor: f32) -> Self {
        let radius = f64::from(size.value()) * f64::from(factor) / 2.0;
        match size {
            Size::World(_) => Self { rim: Rim::Ball(radius * self.scale().max_element()), ..self },
            Size::Pixels(_) => Self { overhang: Rim::Ball(radius), ..self },
        }
    }

    /// A quadrilateral in the plane of the screen, about the slot's origin.
    fn facing(world_from_local: DAffine3, corners: [DVec2; 4], in_pixels: bool) -> Self {
        let point = Self::new(world_from_local, Core::Box, ORIGIN);
        if in_pixels {
            return Self { overhang: Rim::Facing(corners), ..point };
        }
        let scale = point.scale().truncate();
        Self { rim: Rim::Facing(corners.map(|corner| corner * scale)), ..point }
    }
}

impl<'a> Posed<'a> {
    /// `None` for an item that takes no space: a grid, and what is empty, not finite or scaled to nothing.
    pub(super) fn extent(&self, item: &Item) -> Option<Extent<'a>> {
        let (list, world) = (self.scene.render_list(), self.world_from_local(item.slot));
        let extent = match list.state(item).geometry {
            Geometry::Grid => return None,
            Geometry::Mesh { deformed } => self.mesh_extent(item, world, deformed)?,
            Geometry::Marks(Marks { source: MarkSource::Mesh { deformed }, role }) => {
                let material = &self.scene.materials.at(item.material)?.value;
                let size = self.scene.size_of_marks(item.slot, role, material);
                self.mesh_extent(item, world, deformed)?.widened(size, 1.0)
            }
            Geometry::Marks(_) => self.marks_extent(item.slot, world)?,
            Geometry::Splats | Geometry::Volume => self.medium_extent(item.slot, world)?,
            Geometry::Flat => self.sheet_extent(item.mesh, world)?,
            Geometry::Sdf(draw) => self.shape_extent(item.slot, draw.part, world)?,
        };
        (!collapses(&world.matrix3) && !extent.bounds.transformed(&extent.world_from_local).is_empty())
            .then_some(extent)
    }

    fn mesh_extent(&self, item: &Item, world: DAffine3, deformed: bool) -> Option<Extent<'a>> {
        let mesh = &self.scene.meshes.at(item.mesh)?.value;
        if !deformed {
            return Some(Extent::new(world, Core::Mesh(mesh), mesh.bounds));
        }
        let deformation = &self.deformations()[self.deformation_index(item.slot)?];
        Some(Extent::new(world, Core::Deformed(mesh, deformation), deformation.bounds))
    }

    fn marks_extent(&self, slot: u32, world: DAffine3) -> Option<Extent<'a>> {
        let overrides = self.scene.overrides_at(slot);
        let (vertices, size) = match self.scene.content_at(slot) {
            Content::Sprite(sprite) => return Some(self.sprite_extent(sprite, world)),
            Content::Lines(lines) => (lines.vertices(), overrides.line_width.unwrap_or(lines.width)),
            Content::Points(points) => (&points.vertices, overrides.point_size.unwrap_or(points.size)),
            Content::Particles(particles) if particles.emitter.is_some() || !particles.earlier().is_empty() => {
                let (bounds, largest) = particles.reach();
                return Some(Extent::new(world, Core::Box, bounds).widened(particles.size, largest));
            }
            Content::Particles(particles) => (particles.vertices(), particles.size),
            _ => return None,
        };
        Some(Extent::new(world, Core::Vertices(vertices), vertices.bounds()).widened(size, vertices.largest_size()))
    }

    fn medium_extent(&self, slot: u32, world: DAffine3) -> Option<Extent<'a>> {
        match self.scene.content_at(slot) {
            Content::Splats(splats) => {
                let centers = Extent::new(world, Core::Vertices(splats.centers()), splats.centers().bounds());
                let rim = Rim::Fringe(2.5 * f64::from(splats.typical_size()) * centers.scale().max_element());
                Some(Extent { rim, ..centers })
            }
            Content::Volume(volume) => {
                Some(Extent::new(world * volume.voxels.get_placement(), Core::Box, volume.voxels.index_bounds()))
            }
            _ => None,
        }
    }

    fn sprite_extent(&self, sprite: &Sprite, world: DAffine3) -> Extent<'a> {
        let in_pixels = matches!(sprite.height, Size::Pixels(_));
        let size = DVec2::new(self.scene.aspect_of(sprite).into(), 1.0) * f64::from(sprite.height.value());
        let anchor = sprite.anchor.as_dvec2();
        let corners = Rect { min: -anchor * size, max: (1.0 - anchor) * size }.corners();
        let mut extent = Extent::facing(world, corners, in_pixels);
        // It is turned after its node has scaled it.
        if let Rim::Facing(corners) = if in_pixels { &mut extent.overhang } else { &mut extent.rim } {
            *corners = corners.map(|corner| DVec2::from_angle(sprite.rotation.into()).rotate(corner));
        }
        extent
    }

    fn sheet_extent(&self, number: u32, world: DAffine3) -> Option<Extent<'a>> {
        let (sheet, bounds) = (self.scene.render_list().flat.sheets.get(number)?, self.sheet_bounds()[number as usize]);
        if bounds.is_empty() || sheet.stance.screen.is_some() {
            return None;
        }
        if sheet.stance.facing_camera {
            return Some(Extent::facing(world, bounds.corners(), sheet.stance.in_pixels));
        }
        if sheet.stance.in_pixels {
            let (x, y) = (world.matrix3.x_axis.try_normalize()?, world.matrix3.y_axis.try_normalize()?);
            let overhang = Rim::Fixed(bounds.corners().map(|corner| x * corner.x + y * corner.y));
            return Some(Extent { overhang, ..Extent::new(world, Core::Box, ORIGIN) });
        }
        let core = match self.group(number) {
            Some(group) => Core::Group(&group.layout),
            None => Core::Art(self.scene.content_at(sheet.slot)),
        };
        Some(Extent::new(world, core, Aabb { min: bounds.min.extend(0.0), max: bounds.max.extend(0.0) }))
    }

    fn shape_extent(&self, slot: u32, part: ShapePart, world: DAffine3) -> Option<Extent<'a>> {
        let Content::Sdf(shape) = self.scene.content_at(slot) else { return None };
        let solid = Extent::new(world, Core::Shape(&shape.sdf), shape.sdf.bounds());
        if !matches!(part, ShapePart::Effects { .. }) {
            return Some(solid);
        }
        let [units, pixels] = self.scene.effects_at(slot).widths();
        let rim = Rim::Ball((units * shape.sdf.axial_reach()).into());
        Some(Extent { rim, overhang: Rim::Ball(pixels.into()), ..solid })
    }
}

impl Scene {
    /// The width of a sprite over its height.
    pub(crate) fn aspect_of(&self, sprite: &Sprite) -> f32 {
        let texture = sprite.texture.and_then(|used| self.texture(used.texture).ok());
        sprite.aspect_with(texture.map_or([1, 1], |texture| texture.size))
    }

    /// The width of a slot's mesh of lines, or the size of its mesh of points.
    pub(crate) fn size_of_marks(&self, slot: u32, role: MarkRole, material: &Material) -> Size {
        match role {
            MarkRole::Point => self.overrides_at(slot).point_size.unwrap_or(material.point_size),
            MarkRole::Edge => material.line_width,
            _ => self.overrides_at(slot).line_width.unwrap_or(material.line_width),
        }
    }

    /// The box around a slot's marks, with their sizes if those are in world units.
    pub(crate) fn mark_bounds(&self, slot: u32) -> Aabb {
        let overrides = self.overrides_at(slot);
        let (bounds, size, factor) = match self.content_at(slot) {
            Content::Lines(lines) => (
                lines.vertices().bounds(),
                overrides.line_width.unwrap_or(lines.width),
                lines.vertices().largest_size(),
            ),
            Content::Points(points) => {
                (points.vertices.bounds(), overrides.point_size.unwrap_or(points.size), points.vertices.largest_size())
            }
            Content::Particles(particles) => {
                let (bounds, largest) = particles.reach();
                (bounds, particles.size, largest)
            }
            Content::Sprite(sprite) => {
                let corner = sprite.anchor.max(1.0 - sprite.anchor) * Vec2::new(self.aspect_of(sprite), 1.0);
                (Aabb::from_points([DVec3::ZERO]), sprite.height, 2.0 * corner.max_element())
            }
            _ => return Aabb::EMPTY,
        };
        let radius = if let Size::World(size) = size { f64::from(size) * f64::from(factor) / 2.0 } else { 0.0 };
        Aabb { min: bounds.min - radius, max: bounds.max + radius }
    }
}

impl Posed<'_> {
    /// The box around part of the shape in a slot, in the slot's coordinates. It leaves out widths in pixels.
    pub(crate) fn shape_bounds(&self, slot: u32, part: ShapePart) -> Aabb {
        let Content::Sdf(shape) = self.scene.content_at(slot) else { return Aabb::EMPTY };
        let bounds = shape.sdf.bounds();
        if !matches!(part, ShapePart::Effects { .. }) {
            return bounds;
        }
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.world_from_local(slot).matrix3;
        // The lengths of the inverse's rows: how far a ball of the world reaches along each local axis.
        let stretch = DVec3::from([y.cross(z), z.cross(x), x.cross(y)].map(DVec3::length)) / x.dot(y.cross(z)).abs();
        let margin = stretch * f64::from(self.scene.effects_at(slot).widths()[0] * shape.sdf.axial_reach());
        if margin.is_finite() { Aabb { min: bounds.min - margin, max: bounds.max + margin } } else { bounds }
    }
}
