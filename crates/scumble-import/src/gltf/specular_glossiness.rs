//! `KHR_materials_pbrSpecularGlossiness`, converted to metallic-roughness.
//!
//! The metalness is the one at which a single base colour gives the brightness of both the diffuse and the specular
//! colour. That is exact for pure metals and for dielectrics that reflect 4%. Textures are converted texel by texel.

use glam::{Vec2, Vec3, Vec4};
use scumble_scene::{Material, TextureRef, TextureSlot};

use super::material_schema::{Channels, SpecularGlossiness};
use crate::error::Result;
use crate::importer::Importer;
use crate::pixels::{Pixels, bake};

/// What a dielectric reflects head on.
const DIELECTRIC: f32 = 0.04;

/// The material holds the diffuse texture in its colour slot, and the other in its metallic-roughness slot.
pub(super) fn convert(importer: &mut Importer<'_>, source: &SpecularGlossiness, material: &mut Material) -> Result<()> {
    let diffuse = Vec4::from_array(Channels::or_white(source.diffuse_factor));
    let specular = Vec3::from_array(Channels::or_white(source.specular_factor));
    let specular = specular.extend(source.glossiness_factor.unwrap_or(1.0));
    let maps = [TextureSlot::Color, TextureSlot::MetallicRoughness].map(|slot| material.textures.get(&slot).copied());

    // In a dielectric the base colour is in proportion to the diffuse one, so that texture serves as it is.
    if maps[1].is_none() && (maps[0].is_none() || brightness(specular) <= DIELECTRIC) {
        let (color, surface) = solve(diffuse, specular);
        (material.color, material.roughness, material.metallic) = (color.to_array().into(), surface.y, surface.z);
        return Ok(());
    }
    (material.color, material.roughness, material.metallic) = ([1.0; 4].into(), 1.0, 1.0);
    let layout = |map: TextureRef| (map.uv_set, map.uv_transform);
    for (n, slot) in [TextureSlot::Color, TextureSlot::MetallicRoughness].into_iter().enumerate() {
        let Some(mut lead) = maps[n].or(maps[1 - n]) else { continue };
        let [a, b] = maps.map(|map| map.map(|map| Pixels::of(importer.scene(), map.texture, true)).transpose());
        let pixels = [a?, b?];
        // A texture that lies on the mesh in another way can only count by its mean.
        let apart = |n: usize| maps[n].is_some_and(|map| layout(map) != layout(lead));
        let means = [0, 1].map(|n| pixels[n].as_ref().filter(|_| apart(n)).map(Pixels::mean));
        let at = |n: usize, uv: Vec2| means[n].or_else(|| Some(pixels[n].as_ref()?.at(uv))).unwrap_or(Vec4::ONE);
        let baked = bake(pixels.iter().flatten(), slot.is_srgb(), importer.budget, |uv| {
            let (color, surface) = solve(diffuse * at(0, uv), specular * at(1, uv));
            if slot == TextureSlot::Color { color } else { surface }
        })?;
        lead.texture = importer.add_baked(baked, &maps)?;
        material.textures.insert(slot, lead);
    }
    Ok(())
}

/// The base colour over the diffuse one, for a dielectric whose textures are used as they are.
pub(super) fn diffuse_scale(source: &SpecularGlossiness) -> Option<f32> {
    let specular = Vec3::from_array(Channels::or_white(source.specular_factor));
    let is_plain = source.specular_glossiness_texture.is_none() && brightness(specular.extend(0.0)) <= DIELECTRIC;
    is_plain.then(|| (1.0 - specular.max_element()) / (1.0 - DIELECTRIC))
}

fn brightness(color: Vec4) -> f32 {
    (color * color).dot(Vec4::new(0.299, 0.587, 0.114, 0.0)).sqrt()
}

/// From diffuse with alpha and specular with glossiness, the base colour and the texel of roughness and metalness.
fn solve(diffuse: Vec4, specular: Vec4) -> (Vec4, Vec4) {
    // The base colour if it were no metal.
    let matte = diffuse * (1.0 - specular.truncate().max_element()) / (1.0 - DIELECTRIC);
    // With base colour c: matte = c (1 - m), and specular = DIELECTRIC (1 - m) + c m. Without c, a quadratic in m.
    let (b, c) = (brightness(matte) + brightness(specular) - 2.0 * DIELECTRIC, DIELECTRIC - brightness(specular));
    let metallic =
        if c < 0.0 { (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).min(1.0) } else { 0.0 };
    // The sum of those two equations.
    let color = if metallic > 0.0 { matte + specular - DIELECTRIC * (1.0 - metallic) } else { matte };
    (color.clamp(Vec4::ZERO, Vec4::ONE).with_w(diffuse.w), Vec4::new(1.0, 1.0 - specular.w, metallic, 1.0))
}
