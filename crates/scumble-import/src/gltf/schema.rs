//! The JSON of glTF 2.0, as far as it is used. Nothing here is validated, and unknown keys are ignored.
//!
//! These are not the `gltf` crate's types, which refuse files that viewers open: whole numbers written as `3.0`,
//! which the specification allows, or a texture whose image only an extension names.

use std::collections::BTreeMap;

use serde::de::{Error, IgnoredAny, Unexpected};
use serde::{Deserialize, Deserializer};

use super::material_schema::{Image, Material, Sampler, Texture};
use crate::error::{Fault, Result};

/// An index, count, offset or enumerated constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Int(pub usize);

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if number >= 0.0 && number.fract() == 0.0 {
            Ok(Self(number as usize))
        } else {
            Err(D::Error::invalid_value(Unexpected::Other(&number.to_string()), &"a whole number, 0 or more"))
        }
    }
}

impl Int {
    /// The item that this indexes in a list of `noun`s.
    pub fn of<'a, T>(self, list: &'a [T], noun: &str) -> Result<&'a T> {
        list.get(self.0).ok_or_else(|| Fault::missing(noun, self.0, list.len()))
    }
}

/// An object as messages name it: `mesh 2 "wheel"`.
pub(super) fn label(noun: &str, index: usize, name: &Option<String>) -> String {
    match name {
        Some(name) => format!("{noun} {index} {}", crate::error::Brief(name)),
        None => format!("{noun} {index}"),
    }
}

/// Declares objects whose keys are in camel case and all optional.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub(super) struct $name { $($(#[$attribute])* #[serde(deserialize_with = "super::schema::null_as_absent")] pub $field: $type,)* }
    )*};
}
pub(super) use objects;

/// Some exporters write `null` for what they should leave out.
pub(super) fn null_as_absent<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

pub(super) type Attributes = BTreeMap<String, Int>;
/// The extensions of an object that have no field.
pub(super) type Others = BTreeMap<String, IgnoredAny>;

objects! {
    Header {
        asset: Option<Asset>,
    }
    Asset {
        version: serde_json::Value,
        min_version: Option<String>,
        copyright: serde_json::Value,
        extras: serde_json::Value,
    }
    Root {
        asset: Option<Asset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<Int>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        cameras: Vec<Camera>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
        extras: serde_json::Value,
    }
    RootExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights,
        #[serde(rename = "KHR_materials_variants")]
        variants: Variants,
        #[serde(flatten)]
        others: Others,
    }
    Variants {
        variants: Vec<Variant>,
    }
    Variant {
        name: String,
    }

    Buffer {
        uri: Option<String>,
        byte_length: Option<Int>,
    }
    BufferView {
        buffer: Int,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Option<Int>,
        #[cfg(feature = "meshopt")]
        extensions: BufferViewExtensions,
    }
    Accessor {
        buffer_view: Option<Int>,
        byte_offset: Int,
        component_type: Int,
        normalized: bool,
        count: Option<Int>,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: Int,
        indices: SparseData,
        values: SparseData,
    }
    SparseData {
        buffer_view: Int,
        byte_offset: Int,
        component_type: Int,
    }

    Scene {
        name: Option<String>,
        nodes: Vec<Int>,
        extras: serde_json::Value,
    }
    Node {
        name: Option<String>,
        children: Vec<Int>,
        matrix: Option<[f64; 16]>,
        translation: Option<[f64; 3]>,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<Int>,
        skin: Option<Int>,
        camera: Option<Int>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
        extras: serde_json::Value,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
        #[serde(flatten)]
        others: Others,
    }
    Visibility {
        visible: Option<bool>,
    }
    NodeLight {
        light: Int,
    }
    Instancing {
        attributes: Attributes,
    }
    Skin {
        name: Option<String>,
        joints: Vec<Int>,
        inverse_bind_matrices: Option<Int>,
    }

    Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        extras: serde_json::Value,
        weights: Option<Vec<f32>>,
    }
    Primitive {
        attributes: Attributes,
        indices: Option<Int>,
        material: Option<Int>,
        mode: Option<Int>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
        extras: serde_json::Value,
    }
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "KHR_gaussian_splatting")]
        splatting: Option<Splatting>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Mappings,
        #[serde(flatten)]
        others: Others,
    }
    Draco {
        buffer_view: Int,
        attributes: Attributes,
    }
    Splatting {
        kernel: Option<String>,
        color_space: Option<String>,
        extensions: SplattingExtensions,
    }
    SplattingExtensions {
        #[serde(rename = "KHR_gaussian_splatting_compression_spz_2")]
        spz: Option<Spz>,
    }
    Spz {
        #[cfg(feature = "spz")]
        buffer_view: Int,
    }
    Mappings {
        mappings: Vec<Mapping>,
    }
    Mapping {
        material: Int,
        variants: Vec<Int>,
    }

    Camera {
        name: Option<String>,
        perspective: Option<Perspective>,
        orthographic: Option<Orthographic>,
    }
    Perspective {
        yfov: f32,
        aspect_ratio: f32,
        znear: f32,
        zfar: Option<f32>,
    }
    Orthographic {
        xmag: f32,
        ymag: f32,
        znear: f32,
        zfar: f32,
    }
    Lights {
        lights: Vec<Light>,
    }
    Light {
        name: Option<String>,
        #[serde(rename = "type")]
        kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot {
        inner_cone_angle: f32,
        outer_cone_angle: Option<f32>,
    }

    Animation {
        name: Option<String>,
        channels: Vec<Channel>,
        samplers: Vec<AnimationSampler>,
    }
    Channel {
        sampler: Int,
        target: Target,
    }
    Target {
        node: Option<Int>,
        path: String,
        extensions: TargetExtensions,
    }
    TargetExtensions {
        #[serde(rename = "KHR_animation_pointer")]
        pointer: Pointer,
    }
    Pointer {
        pointer: Option<String>,
    }
    AnimationSampler {
        input: Int,
        output: Int,
        interpolation: Option<String>,
    }
}

#[cfg(feature = "meshopt")]
objects! {
    BufferViewExtensions {
        #[serde(rename = "EXT_meshopt_compression")]
        ext_meshopt: Option<Meshopt>,
        #[serde(rename = "KHR_meshopt_compression")]
        khr_meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: Int,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        count: Int,
        mode: String,
        filter: Option<String>,
    }
}

impl Primitive {
    /// Its material in a variant, or without one.
    pub fn material_in(&self, variant: Option<usize>) -> Option<Int> {
        let mut mappings = self.extensions.variants.mappings.iter();
        let mapping = variant.and_then(|variant| mappings.find(|mapping| mapping.variants.contains(&Int(variant))));
        mapping.map(|mapping| mapping.material).or(self.material)
    }
}

impl Target {
    /// That of `KHR_animation_pointer`.
    pub fn pointer(&self) -> Option<&str> {
        self.extensions.pointer.pointer.as_deref()
    }
}
