//! The bindings of a material's textures, and the WGSL that specialises the surface function to a material.
//!
//! A layout holds only the slots that its material fills. If those exceed the device's limits, slots that read the same
//! image in the same way share a binding, and after that the last ones are left out.

use std::fmt::Write;

use scumble_scene::internal::Lobes;
use scumble_scene::{MaterialShader, TextureSlot};

use crate::custom;
use crate::error::Result;
use crate::gpu::Gpu;

/// Each slot with its name in WGSL, in the order of their rows in a material.
pub(crate) const SLOTS: [(TextureSlot, &str); 17] = [
    (TextureSlot::Color, "color"),
    (TextureSlot::MetallicRoughness, "metallic_roughness"),
    (TextureSlot::Normal, "normal"),
    (TextureSlot::Occlusion, "occlusion"),
    (TextureSlot::Emissive, "emissive"),
    (TextureSlot::Transmission, "transmission"),
    (TextureSlot::Thickness, "thickness"),
    (TextureSlot::Clearcoat, "clearcoat"),
    (TextureSlot::SheenColor, "sheen_color"),
    (TextureSlot::Iridescence, "iridescence"),
    (TextureSlot::Anisotropy, "anisotropy"),
    (TextureSlot::Specular, "specular"),
    (TextureSlot::SpecularColor, "specular_color"),
    (TextureSlot::IridescenceThickness, "iridescence_thickness"),
    (TextureSlot::ClearcoatNormal, "clearcoat_normal"),
    (TextureSlot::ClearcoatRoughness, "clearcoat_roughness"),
    (TextureSlot::SheenRoughness, "sheen_roughness"),
];

/// The slots that belong to no optional layer come first.
pub(super) const PLAIN_SLOTS: usize = 7;

/// The textures and samplers of a stage that are kept for the environment (2), shadows (2), occlusion, exact
/// transparency and glass.
const RESERVED: u32 = 7;

/// The most textures that one material can bind.
pub(super) fn most_textures(gpu: &Gpu) -> usize {
    let limit = gpu.limits.max_sampled_textures_per_shader_stage.min(gpu.limits.max_samplers_per_shader_stage);
    limit.saturating_sub(RESERVED) as usize
}

/// What decides the code of a surface function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Specialisation {
    /// For each slot, the number of the texture and sampler that it reads. The others read as white.
    pub(super) slots: [Option<u8>; SLOTS.len()],
    pub(super) lobes: Lobes,
    pub(super) shader: Option<MaterialShader>,
}

impl Specialisation {
    pub(super) fn source(&self) -> Result<String> {
        let mut source = match &self.shader {
            Some(shader) => custom::source_of(shader)?,
            None => "fn customised(fragment: Fragment, base: Surface) -> Surface { return base; }\n".into(),
        };
        let _ = writeln!(source, "const HAS_CUSTOM_SURFACE = {};", self.shader.is_some());
        for (name, lobe) in Lobes::all().iter_names() {
            let _ = writeln!(source, "const HAS_{name} = {};", self.lobes.contains(lobe));
        }
        for pair in 0..self.slots.iter().flatten().max().map_or(0, |last| last + 1) {
            let _ = writeln!(source, "@group(1) @binding({}) var material_texture_{pair}: texture_2d<f32>;", 2 * pair);
            let _ = writeln!(source, "@group(1) @binding({}) var material_sampler_{pair}: sampler;", 2 * pair + 1);
        }
        for (number, ((_, name), pair)) in SLOTS.iter().zip(self.slots).enumerate() {
            let upper = name.to_uppercase();
            let _ =
                writeln!(source, "const {upper}_SLOT = {number}u;\nconst HAS_{upper}_TEXTURE = {};", pair.is_some());
            let body = pair.map_or("return vec4f(1.0);".into(), |pair| {
                format!(
                    "let at = texture_lookup(fragment, {upper}_SLOT); \
                     return textureSampleGrad(material_texture_{pair}, material_sampler_{pair}, at.uv, at.dx, at.dy);"
                )
            });
            let _ = writeln!(source, "fn sample_{name}(fragment: Fragment) -> vec4f {{ {body} }}");
        }
        Ok(source)
    }
}
