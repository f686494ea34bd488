//! Follows a JSON pointer of `KHR_animation_pointer` to the value of the scene that it stands for.
//!
//! Some of the scene's values are made of several of the file's: the emitted colour of a factor and a strength, a texture's
//! mapping of an offset, an angle and a scale. A pointer then leads to one *part*, and the others stay as the file has them.

use scumble_scene::{Animated, TextureSlot};

use super::material_schema::{Channels, Material};
use super::schema::{Camera, Int, Root};
use super::{materials, specular_glossiness};
use crate::error::{Fault, Result};

/// The object of the file that a pointer leads into, by its index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Node(usize),
    Mesh(usize),
    Light(usize),
    Camera(usize),
    Material(usize),
}

/// Where a pointer leads.
#[derive(Clone)]
pub(super) struct Destination {
    pub object: Object,
    pub animated: Animated,
    /// The numbers of each part while nothing drives it. Only the length counts for a part that is always driven, and
    /// morph weights have none.
    pub parts: Vec<Vec<f32>>,
    /// The part that the pointer drives.
    pub part: usize,
    /// A factor and then an offset for the file's first three numbers, if the scene has them in other terms.
    pub conversion: Option<[f32; 2]>,
}

impl Destination {
    fn whole(object: Object, animated: Animated, width: usize) -> Self {
        Self::part(object, animated, &[&vec![1.0; width]], 0)
    }

    fn part(object: Object, animated: Animated, parts: &[&[f32]], part: usize) -> Self {
        Self { object, animated, parts: parts.iter().map(|part| part.to_vec()).collect(), part, conversion: None }
    }
}

pub(super) fn follow(json: &Root, pointer: &str) -> Result<Destination> {
    let unknown = || Fault::invalid("it names no value that can be animated");
    let (list, rest) = match pointer.strip_prefix("/extensions/KHR_lights_punctual/lights/") {
        Some(rest) => ("lights", rest),
        None => pointer.strip_prefix('/').and_then(|path| path.split_once('/')).ok_or_else(unknown)?,
    };
    let (index, path) = rest.split_once('/').ok_or_else(unknown)?;
    let index = Int(index.parse().map_err(|_| unknown())?);
    let destination = match list {
        "nodes" => index.of(&json.nodes, "node").map(|_| in_node(index.0, path))?,
        "meshes" => index.of(&json.meshes, "mesh").map(|_| in_weights(Object::Mesh(index.0), path))?,
        "lights" => {
            let is_spot = index.of(&json.extensions.punctual.lights, "light")?.kind == "spot";
            in_light(Object::Light(index.0), is_spot, path)
        }
        "cameras" => in_camera(Object::Camera(index.0), index.of(&json.cameras, "camera")?, path),
        "materials" => in_material(Object::Material(index.0), index.of(&json.materials, "material")?, path),
        _ => None,
    };
    destination.ok_or_else(unknown)
}

/// This serves the paths of the core specification's channels too.
pub(super) fn in_node(node: usize, path: &str) -> Option<Destination> {
    let (animated, width) = match path {
        "translation" => (Animated::Translation, 3),
        "rotation" => (Animated::Rotation, 4),
        "scale" => (Animated::Scale, 3),
        "extensions/KHR_node_visibility/visible" => (Animated::Visible, 1),
        _ => return in_weights(Object::Node(node), path),
    };
    Some(Destination::whole(Object::Node(node), animated, width))
}

fn in_weights(object: Object, path: &str) -> Option<Destination> {
    if path == "weights" {
        return Some(Destination::whole(object, Animated::MorphWeights, 0));
    }
    let target = path.strip_prefix("weights/")?.parse().ok()?;
    Some(Destination::whole(object, Animated::MorphWeight(target), 1))
}

fn in_light(object: Object, is_spot: bool, path: &str) -> Option<Destination> {
    let (animated, width) = match path {
        "color" => (Animated::LightColor, 3),
        "intensity" => (Animated::LightIntensity, 1),
        "range" => (Animated::LightRange, 1),
        "spot/innerConeAngle" if is_spot => (Animated::InnerAngle, 1),
        "spot/outerConeAngle" if is_spot => (Animated::OuterAngle, 1),
        _ => return None,
    };
    Some(Destination::whole(object, animated, width))
}

fn in_camera(object: Object, camera: &Camera, path: &str) -> Option<Destination> {
    let pair =
        |animated, [a, b]: [f32; 2], second: bool| Destination::part(object, animated, &[&[a], &[b]], second.into());
    Some(match (path.split_once('/')?, &camera.perspective, &camera.orthographic) {
        (("perspective", "yfov"), Some(_), _) => Destination::whole(object, Animated::Fov, 1),
        (("perspective", "aspectRatio"), Some(_), _) => Destination::whole(object, Animated::Aspect, 1),
        (("perspective", key @ ("znear" | "zfar")), Some(lens), _) => {
            pair(Animated::NearAndFar, [lens.znear, lens.zfar.unwrap_or(0.0)], key == "zfar")
        }
        (("orthographic", key @ ("xmag" | "ymag")), _, Some(lens)) => {
            pair(Animated::HalfSize, [lens.xmag, lens.ymag], key == "ymag")
        }
        (("orthographic", key @ ("znear" | "zfar")), _, Some(lens)) => {
            pair(Animated::NearAndFar, [lens.znear, lens.zfar], key == "zfar")
        }
        _ => return None,
    })
}

fn in_material(object: Object, material: &Material, path: &str) -> Option<Destination> {
    if let Some((texture, key)) = path.split_once("/extensions/KHR_texture_transform/") {
        return in_texture_transform(object, material, texture, key);
    }
    let extensions = &material.extensions;
    let emissive = |part| {
        let strength = extensions.emissive.emissive_strength.unwrap_or(1.0);
        Some(Destination::part(object, Animated::Emissive, &[&material.emissive_factor.0, &[strength]], part))
    };
    let film = |part| {
        let least = extensions.iridescence.iridescence_thickness_minimum.unwrap_or(100.0);
        let most = extensions.iridescence.iridescence_thickness_maximum.unwrap_or(400.0);
        Some(Destination::part(object, Animated::IridescenceThickness, &[&[least], &[most]], part))
    };
    // A material that has both workflows is read in the other one.
    let is_metallic = extensions.specular_glossiness.is_none();
    let (animated, width) = match short(path) {
        "pbrMetallicRoughness/baseColorFactor" if is_metallic => {
            let color = Channels::or_white(material.pbr_metallic_roughness.base_color_factor);
            return Some(Destination::part(object, Animated::Color, &[&color], 0));
        }
        "pbrMetallicRoughness/metallicFactor" if is_metallic => (Animated::Metallic, 1),
        "pbrMetallicRoughness/roughnessFactor" if is_metallic => (Animated::Roughness, 1),
        "alphaCutoff" => (Animated::AlphaCutoff, 1),
        "emissiveFactor" => return emissive(0),
        "normalTexture/scale" => (Animated::NormalScale, 1),
        "occlusionTexture/strength" => (Animated::OcclusionStrength, 1),
        "_anisotropy/anisotropyStrength" => (Animated::Anisotropy, 1),
        "_anisotropy/anisotropyRotation" => (Animated::AnisotropyRotation, 1),
        "_clearcoat/clearcoatFactor" => (Animated::Clearcoat, 1),
        "_clearcoat/clearcoatRoughnessFactor" => (Animated::ClearcoatRoughness, 1),
        "_clearcoat/clearcoatNormalTexture/scale" => (Animated::ClearcoatNormalScale, 1),
        "_dispersion/dispersion" => (Animated::Dispersion, 1),
        "_emissive_strength/emissiveStrength" => return emissive(1),
        "_ior/ior" => (Animated::Ior, 1),
        "_iridescence/iridescenceFactor" => (Animated::Iridescence, 1),
        "_iridescence/iridescenceIor" => (Animated::IridescenceIor, 1),
        "_iridescence/iridescenceThicknessMinimum" => return film(0),
        "_iridescence/iridescenceThicknessMaximum" => return film(1),
        "_sheen/sheenColorFactor" => (Animated::SheenColor, 3),
        "_sheen/sheenRoughnessFactor" => (Animated::SheenRoughness, 1),
        "_specular/specularFactor" => (Animated::Specular, 1),
        "_specular/specularColorFactor" => (Animated::SpecularColor, 3),
        "_transmission/transmissionFactor" => (Animated::Transmission, 1),
        "_volume/thicknessFactor" => (Animated::Thickness, 1),
        "_volume/attenuationColor" => (Animated::AttenuationColor, 3),
        "_volume/attenuationDistance" => (Animated::AttenuationDistance, 1),
        path => return in_specular_glossiness(object, material, path.strip_prefix("_pbrSpecularGlossiness/")?),
    };
    Some(Destination::whole(object, animated, width))
}

/// A path in a material, without what the names of all its extensions start with.
fn short(path: &str) -> &str {
    path.strip_prefix("extensions/KHR_materials").unwrap_or(path)
}

/// Only a dielectric's diffuse colour and glossiness are converted in a way that keyframes can go through.
fn in_specular_glossiness(object: Object, material: &Material, key: &str) -> Option<Destination> {
    let diffuse_scale = specular_glossiness::diffuse_scale(material.extensions.specular_glossiness.as_ref()?)?;
    let (animated, width, conversion) = match key {
        "diffuseFactor" => (Animated::Color, 4, [diffuse_scale, 0.0]),
        "glossinessFactor" => (Animated::Roughness, 1, [-1.0, 1.0]),
        _ => return None,
    };
    Some(Destination { conversion: Some(conversion), ..Destination::whole(object, animated, width) })
}

fn in_texture_transform(object: Object, material: &Material, texture: &str, key: &str) -> Option<Destination> {
    let glossy = material.extensions.specular_glossiness.as_ref();
    let slot = match short(texture) {
        "pbrMetallicRoughness/baseColorTexture" if glossy.is_none() => TextureSlot::Color,
        "pbrMetallicRoughness/metallicRoughnessTexture" if glossy.is_none() => TextureSlot::MetallicRoughness,
        "normalTexture" => TextureSlot::Normal,
        "occlusionTexture" => TextureSlot::Occlusion,
        "emissiveTexture" => TextureSlot::Emissive,
        "_anisotropy/anisotropyTexture" => TextureSlot::Anisotropy,
        "_clearcoat/clearcoatTexture" => TextureSlot::Clearcoat,
        "_clearcoat/clearcoatRoughnessTexture" => TextureSlot::ClearcoatRoughness,
        "_clearcoat/clearcoatNormalTexture" => TextureSlot::ClearcoatNormal,
        "_iridescence/iridescenceTexture" => TextureSlot::Iridescence,
        "_iridescence/iridescenceThicknessTexture" => TextureSlot::IridescenceThickness,
        "_pbrSpecularGlossiness/diffuseTexture" if glossy.is_some() => TextureSlot::Color,
        "_pbrSpecularGlossiness/specularGlossinessTexture" if glossy.is_some() => TextureSlot::MetallicRoughness,
        "_sheen/sheenColorTexture" => TextureSlot::SheenColor,
        "_sheen/sheenRoughnessTexture" => TextureSlot::SheenRoughness,
        "_specular/specularTexture" => TextureSlot::Specular,
        "_specular/specularColorTexture" => TextureSlot::SpecularColor,
        "_transmission/transmissionTexture" => TextureSlot::Transmission,
        "_volume/thicknessTexture" => TextureSlot::Thickness,
        _ => return None,
    };
    let info = materials::slots(material).find(|(own, _)| *own == slot)?.1.as_ref()?;
    let identity = Default::default();
    let transform = info.extensions.transform.as_ref().unwrap_or(&identity);
    let parts: [&[f32]; 3] = [&transform.offset, &[transform.rotation], &transform.scale.unwrap_or([1.0; 2])];
    let part = ["offset", "rotation", "scale"].iter().position(|own| *own == key)?;
    Some(Destination::part(object, Animated::UvTransform(slot), &parts, part))
}
