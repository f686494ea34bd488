//! Descriptions of nodes and instances, as they are handed to a scene.

mod content;
mod kinds;
mod overrides;

use std::sync::Arc;

pub use content::{Content, Part};
use glam::{DVec3, Quat, Vec3};
pub(crate) use kinds::check_effects;
pub use overrides::Overrides;
use scumble_draw::Flags;

use crate::camera::Projection;
use crate::color::Color;
use crate::handle::{MaterialId, MeshId};
use crate::light::Light;
use crate::metadata::Metadata;
use crate::sdf::Effects;
use crate::skin::Skin;
use crate::transform::Transform;
use crate::vector::{Clip, Painter, PathShape, Text};

/// Sixteen bytes of the caller's own that go to the GPU with a node or an instance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Payload(pub [u32; 4]);

impl Payload {
    /// A payload that starts with the value's bytes. A type of more than 16 bytes does not compile.
    pub fn new<T: bytemuck::Pod>(value: T) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Self>(), "a payload holds at most 16 bytes") };
        let mut words = [0; 4];
        bytemuck::bytes_of_mut(&mut words)[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self(words)
    }

    /// The first bytes as a value. A type of more than 16 bytes does not compile.
    pub fn get<T: bytemuck::Pod>(&self) -> T {
        const { assert!(size_of::<T>() <= size_of::<Self>(), "a payload holds at most 16 bytes") };
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&self.0)[..size_of::<T>()])
    }
}

/// Whether, where and in what order a node and its subtree are drawn. A field that is `None` is the parent's.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Properties {
    /// False leaves out the subtree, lights too.
    pub visible: bool,
    /// False does the same. With two switches, a user's toggle and the program's logic do not undo each other.
    pub enabled: bool,
    /// False lets picks and labels pass through the subtree.
    pub pickable: bool,
    /// False leaves the subtree whole under every section, as a drawing has its shafts and bolts.
    pub sectioned: bool,
    /// A view sees the node if their masks share a bit. The root's is 1.
    pub layers: Option<u32>,
    /// The first sort key: lower render layers are drawn completely before higher ones. The root's is 0.
    pub render_layer: Option<i16>,
    /// Within a render layer and phase, lower orders are drawn first, whatever their depth. The root's is 0.
    pub order: Option<i32>,
    /// Added to the depth that the node is sorted by: positive values sort it as farther. The root's is 0.
    pub sort_bias: Option<f32>,
    /// Exemptions from batching and culling. The root has none.
    pub flags: Option<Flags>,
    /// The caller's number for this object in exported labels. The root's is 0.
    pub instance_label: Option<u32>,
    /// The caller's number for this kind of object in exported labels. The root's is 0.
    pub class_label: Option<u32>,
}

impl Default for Properties {
    fn default() -> Self {
        Self {
            visible: true,
            enabled: true,
            pickable: true,
            sectioned: true,
            layers: None,
            render_layer: None,
            order: None,
            sort_bias: None,
            flags: None,
            instance_label: None,
            class_label: None,
        }
    }
}

/// One of the copies that a node shows of its content.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Relative to the node.
    pub transform: Transform,
    /// Multiplies the node's tint.
    pub tint: Color,
    /// Takes the place of the node's payload.
    pub payload: Payload,
    /// False leaves this copy out.
    pub visible: bool,
    /// Takes the place of the node's [instance label](Properties::instance_label).
    pub instance_label: Option<u32>,
    /// Takes the place of the node's [class label](Properties::class_label).
    pub class_label: Option<u32>,
}

setters!(Instance: instance_label: u32, class_label: u32);

impl Instance {
    /// A plain copy with this transform.
    pub fn new(transform: impl Into<Transform>) -> Self {
        let (transform, tint, payload) = (transform.into(), Color::WHITE, Payload::default());
        Self { transform, tint, payload, visible: true, instance_label: None, class_label: None }
    }

    /// A plain copy at this position.
    pub fn at(translation: impl Into<DVec3>) -> Self {
        Self::new(Transform::from_translation(translation))
    }

    /// Sets the tint.
    #[must_use]
    pub fn tint(self, tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// Sets the payload.
    #[must_use]
    pub fn payload(self, payload: Payload) -> Self {
        Self { payload, ..self }
    }

    /// Sets whether the copy is shown.
    #[must_use]
    pub fn visible(self, visible: bool) -> Self {
        Self { visible, ..self }
    }
}

/// A node to add to a [`Scene`](crate::Scene).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Need not be unique.
    pub name: Option<String>,
    /// Relative to the parent.
    pub transform: Transform,
    /// What the node is.
    pub content: Content,
    /// Whether, where and in what order it is drawn.
    pub properties: Properties,
    /// Multiplies the colour of the node's own materials, without breaking a batch. On an [empty](Content::Empty)
    /// node it acts as the tint of its overrides does.
    pub tint: Color,
    /// What it changes about the look of its whole subtree.
    pub overrides: Overrides,
    /// Goes to the GPU with the node.
    pub payload: Payload,
    /// Moves the vertices of meshes that have joints.
    pub skin: Option<Skin>,
    /// One for each morph target; missing ones are 0.
    pub morph_weights: Vec<f32>,
    /// If set, the node shows these copies of its content in place of one.
    pub instances: Option<Vec<Instance>>,
    /// If set, the node and its subtree are one flat surface.
    pub painter: Option<Painter>,
    /// If set, the node and its subtree show only inside this.
    pub clip: Option<Clip>,
    /// Its glow, halo, outline and selection.
    pub effects: Option<Box<Effects>>,
    /// What else is known of it.
    pub metadata: Metadata,
}

impl Default for Node {
    fn default() -> Self {
        Self::empty()
    }
}

impl Node {
    /// A node with this content, at its parent's origin.
    pub fn new(content: Content) -> Self {
        Self {
            name: None,
            transform: Transform::IDENTITY,
            content,
            properties: Properties::default(),
            tint: Color::WHITE,
            overrides: Overrides::NONE,
            payload: Payload::default(),
            skin: None,
            morph_weights: Vec::new(),
            instances: None,
            painter: None,
            clip: None,
            effects: None,
            metadata: Metadata::new(),
        }
    }

    /// A node that only groups its children.
    pub fn empty() -> Self {
        Self::new(Content::Empty)
    }

    /// A node that shows one mesh.
    pub fn mesh(mesh: MeshId, material: MaterialId) -> Self {
        Self::new(Content::Mesh(Part { mesh, material }))
    }

    /// A node that shows several meshes as one object.
    pub fn parts(parts: impl IntoIterator<Item = Part>) -> Self {
        Self::new(Content::Parts(parts.into_iter().collect()))
    }

    /// A node that shows a path. Nodes that are given one `Arc` share their work and memory.
    pub fn path(shape: impl Into<Arc<PathShape>>) -> Self {
        Self::new(Content::Path(shape.into()))
    }

    /// A node that shows a text.
    pub fn text(text: impl Into<Arc<Text>>) -> Self {
        Self::new(Content::Text(text.into()))
    }

    /// A node that shines.
    pub fn light(light: Light) -> Self {
        Self::new(Content::Light(Box::new(light)))
    }

    /// A node that carries a camera.
    pub fn camera(projection: Projection) -> Self {
        Self::new(Content::Camera(Box::new(projection)))
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the whole transform.
    #[must_use]
    pub fn transform(self, transform: impl Into<Transform>) -> Self {
        Self { transform: transform.into(), ..self }
    }

    /// Sets the translation.
    #[must_use]
    pub fn at(mut self, translation: impl Into<DVec3>) -> Self {
        self.transform.translation = translation.into();
        self
    }

    /// Sets the rotation.
    #[must_use]
    pub fn rotated(mut self, rotation: Quat) -> Self {
        self.transform.rotation = rotation;
        self
    }

    /// Sets the scale.
    #[must_use]
    pub fn scaled(mut self, scale: impl Into<Vec3>) -> Self {
        self.transform.scale = scale.into();
        self
    }

    /// Turns the node, from where it is, so that its -Z axis points at `target` with +Y up.
    #[must_use]
    pub fn looking_at(self, target: impl Into<DVec3>) -> Self {
        Self { transform: self.transform.looking_at(target, DVec3::Y), ..self }
    }

    /// Sets the tint.
    #[must_use]
    pub fn tint(self, tint: impl Into<Color>) -> Self {
        Self { tint: tint.into(), ..self }
    }

    /// Sets the payload.
    #[must_use]
    pub fn payload(self, payload: Payload) -> Self {
        Self { payload, ..self }
    }

    /// Sets the metadata.
    #[must_use]
    pub fn metadata(self, metadata: Metadata) -> Self {
        Self { metadata, ..self }
    }

    /// Sets the overrides.
    #[must_use]
    pub fn overrides(self, overrides: Overrides) -> Self {
        Self { overrides, ..self }
    }

    /// Makes the node and its subtree a painter group.
    #[must_use]
    pub fn painter(self, painter: Painter) -> Self {
        Self { painter: Some(painter), ..self }
    }

    /// Clips the node and its subtree.
    #[must_use]
    pub fn clip(self, clip: impl Into<Clip>) -> Self {
        Self { clip: Some(clip.into()), ..self }
    }

    /// Sets the skin.
    #[must_use]
    pub fn skin(self, skin: Skin) -> Self {
        Self { skin: Some(skin), ..self }
    }

    /// Sets the weights of the morph targets.
    #[must_use]
    pub fn morph_weights(self, weights: impl Into<Vec<f32>>) -> Self {
        Self { morph_weights: weights.into(), ..self }
    }

    /// Shows these copies of the content in place of one.
    #[must_use]
    pub fn instances(self, instances: impl IntoIterator<Item = Instance>) -> Self {
        Self { instances: Some(instances.into_iter().collect()), ..self }
    }
}

macro_rules! property_builders {
    ($($field:ident: $type:ty),*) => {
        impl Node {
            $(
                #[doc = concat!("Sets [`Properties::", stringify!($field), "`].")]
                #[must_use]
                pub fn $field(mut self, $field: $type) -> Self {
                    self.properties.$field = $field.into();
                    self
                }
            )*
        }
    };
}

property_builders!(
    visible: bool, enabled: bool, pickable: bool, sectioned: bool, layers: u32, render_layer: i16, order: i32, sort_bias: f32,
    flags: Flags, instance_label: u32, class_label: u32
);

pub(crate) fn check_tint(tint: Color, name: Option<&str>) -> crate::Result<()> {
    if tint.is_finite() { Ok(()) } else { Err(crate::Error::invalid("node", name, "a tint is not finite")) }
}
