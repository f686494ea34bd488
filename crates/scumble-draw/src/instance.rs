//! One thing to draw, as the caller submits it.

use crate::Transform;

/// A phase of the frame. Within a render layer, passes come out in this order and never mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pass {
    /// A depth-only pass, such as a prepass or a shadow map.
    Depth,
    /// Surfaces that write depth.
    #[default]
    Opaque,
    /// Blended surfaces.
    Transparent,
    /// The caller's own draws.
    User,
}

impl Pass {
    pub(crate) const ALL: [Self; 4] = [Self::Depth, Self::Opaque, Self::Transparent, Self::User];
}

bitflags::bitflags! {
    /// Exemptions for one instance. They never change the order.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// The instance gets a command of its own.
        const NO_BATCHING = 1;
        /// The instance is drawn even outside the frustum. Layer masks still apply.
        const NO_CULLING = 1 << 1;
    }
}

/// One copy of a mesh to draw, with a payload of the caller's own type.
///
/// The ids mean nothing to the assembler beyond equality, and may be any `u32`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance<P = ()> {
    /// The id of the mesh.
    pub mesh: u32,
    /// The id of the material.
    pub material: u32,
    /// The id of the shader program or pipeline. The default is 0.
    pub program: u32,
    /// The `world_from_local` matrix.
    pub transform: Transform,
    /// The pass that draws it. The default is [`Pass::Opaque`].
    pub pass: Pass,
    /// The most significant sort key: lower layers draw first, with all their passes. The default is 0.
    pub render_layer: i16,
    /// The explicit order within its pass: lower draws first. The default is 0.
    pub order: i32,
    /// Added to its depth for sorting, so a positive bias makes it count as farther.
    pub sort_bias: f32,
    /// Exemptions from batching and culling.
    pub flags: Flags,
    /// A view sees the instance if this mask shares a bit with [`View::layers`](crate::View). The default is 1.
    pub layers: u32,
    /// The caller's data, returned in draw order by [`DrawList::payloads`](crate::DrawList::payloads).
    pub payload: P,
}

pub(crate) const DEFAULT_LAYERS: u32 = 1;

impl Instance {
    /// Makes an opaque instance with no payload.
    #[inline]
    pub fn new(mesh: u32, material: u32, transform: impl Into<Transform>) -> Self {
        Self {
            mesh,
            material,
            program: 0,
            transform: transform.into(),
            pass: Pass::Opaque,
            render_layer: 0,
            order: 0,
            sort_bias: 0.0,
            flags: Flags::empty(),
            layers: DEFAULT_LAYERS,
            payload: (),
        }
    }
}

impl<P> Instance<P> {
    setters! {
        mesh: u32,
        material: u32,
        program: u32,
        transform: Transform,
        pass: Pass,
        render_layer: i16,
        order: i32,
        sort_bias: f32,
        flags: Flags,
        layers: u32,
    }

    /// Replaces the payload, and with it the payload's type.
    #[inline]
    #[must_use]
    pub fn payload<Q>(self, payload: Q) -> Instance<Q> {
        let Self { mesh, material, program, transform, pass, render_layer, order, sort_bias, flags, layers, .. } = self;
        Instance { mesh, material, program, transform, pass, render_layer, order, sort_bias, flags, layers, payload }
    }
}
