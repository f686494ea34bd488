//! The values that a track can drive, and how its numbers are written into lights, cameras and materials.
//!
//! A spline overshoots its keyframes, so each number is brought into the range that a scene accepts.

use std::f32::consts::PI;

use glam::{Affine2, Vec2};

use crate::camera::{Lens, Projection};
use crate::color::Color;
use crate::light::{Light, LightKind};
use crate::material::{AlphaMode, Material, TextureSlot};

/// The value that a [`Track`](crate::Track) drives. It is one number unless its variant says otherwise, and colours are
/// linear. A track does nothing to a node or a material that lacks its value, as a point light lacks a cone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Animated {
    /// A node's translation: three numbers.
    Translation,
    /// A node's rotation: a quaternion's x, y, z and w.
    Rotation,
    /// A node's scale: three numbers.
    Scale,
    /// A node's morph weights: one number for each target.
    MorphWeights,
    /// The weight of one morph target.
    MorphWeight(u16),
    /// Whether a node and its subtree show: 0 hides them. It jumps at each keyframe.
    Visible,

    /// [`Light::color`]: three numbers.
    LightColor,
    /// [`Light::intensity`].
    LightIntensity,
    /// [`Light::range`]; 0 for no limit.
    LightRange,
    /// The angle at which a spot light starts to fade.
    InnerAngle,
    /// The angle at which a spot light ends.
    OuterAngle,

    /// A perspective camera's vertical field of view.
    Fov,
    /// [`Projection::aspect`]; 0 for none.
    Aspect,
    /// Half the width and half the height of an orthographic camera's picture. A width of 0 leaves it to the view.
    HalfSize,
    /// A camera's near and far distances. One that is not positive, or a far one that is not the greater, is unset.
    NearAndFar,

    /// [`Material::color`]: four numbers.
    Color,
    /// [`Material::metallic`].
    Metallic,
    /// [`Material::roughness`].
    Roughness,
    /// [`Material::emissive`]: three numbers, and a strength that multiplies them.
    Emissive,
    /// The cut-off of [`AlphaMode::Mask`].
    AlphaCutoff,
    /// [`Material::normal_scale`].
    NormalScale,
    /// [`Material::occlusion_strength`].
    OcclusionStrength,
    /// [`Material::transmission`].
    Transmission,
    /// [`Material::ior`].
    Ior,
    /// [`Material::thickness`].
    Thickness,
    /// [`Material::attenuation_color`]: three numbers.
    AttenuationColor,
    /// [`Material::attenuation_distance`]; 0 for infinite.
    AttenuationDistance,
    /// [`Material::dispersion`].
    Dispersion,
    /// [`Material::specular`].
    Specular,
    /// [`Material::specular_color`]: three numbers.
    SpecularColor,
    /// [`Material::clearcoat`].
    Clearcoat,
    /// [`Material::clearcoat_roughness`].
    ClearcoatRoughness,
    /// [`Material::clearcoat_normal_scale`].
    ClearcoatNormalScale,
    /// [`Material::sheen_color`]: three numbers.
    SheenColor,
    /// [`Material::sheen_roughness`].
    SheenRoughness,
    /// [`Material::iridescence`].
    Iridescence,
    /// [`Material::iridescence_ior`].
    IridescenceIor,
    /// [`Material::iridescence_thickness`]: two numbers.
    IridescenceThickness,
    /// [`Material::anisotropy`].
    Anisotropy,
    /// [`Material::anisotropy_rotation`].
    AnisotropyRotation,
    /// How a material's texture is mapped, as in `KHR_texture_transform`: two numbers of offset, an angle that is
    /// counter-clockwise as the image is seen, and two of scale.
    UvTransform(TextureSlot),
}

impl Animated {
    /// The numbers in a value, if that is fixed.
    pub(super) fn width(self) -> Option<usize> {
        Some(match self {
            Self::MorphWeights => return None,
            Self::UvTransform(_) => 5,
            Self::Rotation | Self::Color | Self::Emissive => 4,
            Self::Translation | Self::Scale | Self::LightColor => 3,
            Self::AttenuationColor | Self::SpecularColor | Self::SheenColor => 3,
            Self::HalfSize | Self::NearAndFar | Self::IridescenceThickness => 2,
            _ => 1,
        })
    }

    pub(super) fn set_in_light(self, mut light: Light, value: &[f32]) -> Light {
        match (self, &mut light.kind) {
            (Self::LightColor, _) => light.color = color(value, 1.0),
            (Self::LightIntensity, _) => light.intensity = value[0].max(0.0),
            (Self::LightRange, _) => light.range = positive(value[0]),
            (Self::InnerAngle, LightKind::Spot { inner_angle, .. }) => *inner_angle = value[0].max(0.0),
            (Self::OuterAngle, LightKind::Spot { outer_angle, .. }) => *outer_angle = value[0].max(0.0),
            _ => {}
        }
        light
    }

    pub(super) fn set_in_camera(self, mut projection: Projection, value: &[f32]) -> Projection {
        match (self, &mut projection.lens) {
            (Self::Fov, Lens::Perspective { fov }) => *fov = value[0].clamp(1e-6, PI - 1e-3),
            (Self::Aspect, _) => projection.aspect = positive(value[0]),
            (Self::HalfSize, Lens::Orthographic { height }) => {
                *height = (2.0 * value[1].abs()).clamp(1e-30, 1e30);
                projection.aspect = positive((value[0] / value[1]).abs());
            }
            (Self::NearAndFar, _) => {
                projection.near = positive(value[0]);
                projection.far = positive(value[1]).filter(|&far| far > projection.near_distance());
            }
            _ => {}
        }
        projection
    }

    pub(super) fn set_in_material(self, material: &mut Material, value: &[f32]) {
        let Some(&number) = value.first() else { return };
        let (amount, share) = (number.max(0.0), number.clamp(0.0, 1.0));
        match self {
            Self::Color => material.color = color(value, 1.0).with_alpha(value[3].clamp(0.0, 1.0)),
            Self::Metallic => material.metallic = share,
            Self::Roughness => material.roughness = share,
            Self::Emissive => material.emissive = color(value, value[3].max(0.0)),
            Self::AlphaCutoff => {
                if let AlphaMode::Mask(cutoff) = &mut material.alpha_mode {
                    *cutoff = amount;
                }
            }
            Self::NormalScale => material.normal_scale = number,
            Self::OcclusionStrength => material.occlusion_strength = share,
            Self::Transmission => material.transmission = share,
            Self::Ior => material.ior = amount,
            Self::Thickness => material.thickness = amount,
            Self::AttenuationColor => material.attenuation_color = color(value, 1.0),
            Self::AttenuationDistance => material.attenuation_distance = positive(number).unwrap_or(f32::INFINITY),
            Self::Dispersion => material.dispersion = amount,
            Self::Specular => material.specular = share,
            Self::SpecularColor => material.specular_color = color(value, 1.0),
            Self::Clearcoat => material.clearcoat = share,
            Self::ClearcoatRoughness => material.clearcoat_roughness = share,
            Self::ClearcoatNormalScale => material.clearcoat_normal_scale = number,
            Self::SheenColor => material.sheen_color = color(value, 1.0),
            Self::SheenRoughness => material.sheen_roughness = share,
            Self::Iridescence => material.iridescence = share,
            Self::IridescenceIor => material.iridescence_ior = amount,
            Self::IridescenceThickness => material.iridescence_thickness = [amount, value[1].max(0.0)],
            Self::Anisotropy => material.anisotropy = share,
            Self::AnisotropyRotation => material.anisotropy_rotation = number,
            Self::UvTransform(slot) => {
                if let Some(texture) = material.textures.get_mut(&slot) {
                    let (offset, scale) = (Vec2::from_slice(value), Vec2::from_slice(&value[3..]));
                    // V points down in the image, which reverses the angle.
                    texture.uv_transform = Affine2::from_scale_angle_translation(scale, -value[2], offset);
                }
            }
            _ => {}
        }
    }
}

/// The first three numbers, times a strength.
fn color(value: &[f32], strength: f32) -> Color {
    [0, 1, 2].map(|channel| (value[channel] * strength).clamp(0.0, f32::MAX)).into()
}

fn positive(number: f32) -> Option<f32> {
    (number > 0.0 && number.is_normal()).then_some(number)
}
