//! Materials, with their samplers.

use std::collections::{BTreeMap, BTreeSet};

use glam::Affine2;
use scumble_scene::{AlphaMode, Filter, Material, MaterialId, Sampler, TextureRef, TextureSlot, Wrap};

use super::document::Document;
use super::material_schema::{self as schema, Channels, TextureInfo};
use super::schema::{Int, label};
use super::{images, lobes, specular_glossiness};
use crate::error::{Fault, Result, Within};
use crate::images::uv_transform;
use crate::importer::Importer;

/// A material in the scene.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    pub id: MaterialId,
    /// The `TEXCOORD_n` that each of a mesh's two sets must hold for it.
    pub uv_sets: [usize; 2],
    /// Which of those two its tangents follow, if it needs any.
    pub tangent_set: Option<usize>,
}

/// Adds the materials in `used` to the scene. `None` is glTF's default material.
pub(super) fn read(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    used: BTreeSet<Option<Int>>,
) -> Result<BTreeMap<Option<Int>, Surface>> {
    let default = schema::Material::default();
    let mut sources = Vec::new();
    for index in used {
        let source = index.map_or(Ok(&default), |index| index.of(&document.json.materials, "material"))?;
        let name = label("material", index.unwrap_or_default().0, &source.name);
        let uses = texture_uses(importer, document, source).within(|| &name)?;
        sources.push((index, source, name, uses));
    }
    let shown = sources.iter().flat_map(|(.., uses)| uses).map(|used| used.image).collect();
    let textures = images::read(importer, document, shown)?;

    let mut surfaces = BTreeMap::new();
    for (index, source, name, uses) in sources {
        let mut material = factors(source).within(|| &name)?;
        let mut sets: Vec<usize> = uses.iter().map(|used| used.uv_set).collect::<BTreeSet<_>>().into_iter().collect();
        if sets.iter().all(|&set| set < 2) {
            sets = vec![0, 1];
        }
        for TextureUse { slot, image, sampler, uv_set, uv_transform } in uses {
            let Some(texture) = textures[&image] else { continue };
            let Some(set) = sets.iter().take(2).position(|&set| set == uv_set) else {
                let cause = "needs a third set of texture coordinates, and meshes have two; it is left out";
                importer.warn(document.path, format_args!("{name}: the texture on TEXCOORD_{uv_set} {cause}"));
                continue;
            };
            let mut texture = TextureRef::new(texture).with_sampler(sampler);
            (texture.uv_set, texture.uv_transform) = (set as u8, uv_transform);
            material.textures.insert(slot, texture);
        }
        if let Some(source) = &source.extensions.specular_glossiness {
            specular_glossiness::convert(importer, source, &mut material).within(|| &name)?;
        }
        let directed = [TextureSlot::Normal, TextureSlot::ClearcoatNormal, TextureSlot::Anisotropy];
        let tangent_set = directed.iter().find_map(|slot| material.textures.get(slot)).map(|used| used.uv_set.into());
        let tangent_set = tangent_set.or((material.anisotropy > 0.0).then_some(0));
        let uv_sets = [sets[0], sets.get(1).copied().unwrap_or(usize::MAX)];
        surfaces.insert(index, Surface { id: importer.add_material(material)?, uv_sets, tangent_set });
    }
    Ok(surfaces)
}

fn factors(source: &schema::Material) -> Result<Material> {
    let pbr = &source.pbr_metallic_roughness;
    let strength = source.extensions.emissive.emissive_strength.unwrap_or(1.0);
    let mut material = Material::new(Channels::or_white(pbr.base_color_factor))
        .metallic(pbr.metallic_factor.unwrap_or(1.0))
        .roughness(pbr.roughness_factor.unwrap_or(1.0))
        .double_sided(source.double_sided)
        .alpha_mode(match source.alpha_mode.as_deref().map(str::to_ascii_uppercase).as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            Some("BLEND") => AlphaMode::Blend,
            Some(other) => return Err(Fault::invalid(format_args!("unknown alpha mode {other:?}"))),
        });
    material.name.clone_from(&source.name);
    material.unlit = source.extensions.unlit.is_some();
    // What an unlit material says about light is a fallback for viewers that lack the extension.
    if !material.unlit {
        material.emissive = source.emissive_factor.0.map(|component| component * strength).into();
        material.normal_scale = source.normal_texture.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
        material.occlusion_strength = source.occlusion_texture.as_ref().and_then(|info| info.strength).unwrap_or(1.0);
        let schema::MaterialExtensions { transmission, ior, volume, dispersion, .. } = &source.extensions;
        material.transmission = transmission.transmission_factor;
        material.ior = ior.ior.unwrap_or(material.ior);
        material.thickness = volume.thickness_factor;
        material.attenuation_color = Channels::or_white(volume.attenuation_color).into();
        material.attenuation_distance = volume.attenuation_distance.filter(|&d| d > 0.0).unwrap_or(f32::INFINITY);
        material.dispersion = dispersion.dispersion;
        lobes::read_factors(&source.extensions, &mut material);
    }
    Ok(material)
}

struct TextureUse {
    slot: TextureSlot,
    image: Int,
    sampler: Sampler,
    uv_set: usize,
    uv_transform: Affine2,
}

/// Each slot, with the texture that the file has for it.
pub(super) fn slots(source: &schema::Material) -> impl Iterator<Item = (TextureSlot, &Option<TextureInfo>)> {
    let (color, surface) = match (&source.extensions.specular_glossiness, &source.pbr_metallic_roughness) {
        (Some(pbr), _) => (&pbr.diffuse_texture, &pbr.specular_glossiness_texture),
        (None, pbr) => (&pbr.base_color_texture, &pbr.metallic_roughness_texture),
    };
    let slots = [
        (TextureSlot::Color, color),
        (TextureSlot::MetallicRoughness, surface),
        (TextureSlot::Normal, &source.normal_texture),
        (TextureSlot::Occlusion, &source.occlusion_texture),
        (TextureSlot::Emissive, &source.emissive_texture),
        (TextureSlot::Transmission, &source.extensions.transmission.transmission_texture),
        (TextureSlot::Thickness, &source.extensions.volume.thickness_texture),
    ];
    slots.into_iter().chain(lobes::slots(&source.extensions))
}

fn texture_uses(
    importer: &mut Importer<'_>,
    document: &Document<'_>,
    source: &schema::Material,
) -> Result<Vec<TextureUse>> {
    let json = &document.json;
    let mut uses = Vec::new();
    for (slot, info) in slots(source) {
        let Some(TextureInfo { index: Some(index), tex_coord, extensions, .. }) = info else { continue };
        if source.extensions.unlit.is_some() && slot != TextureSlot::Color {
            continue;
        }
        let texture = index.of(&json.textures, "texture")?;
        let Some(image) = texture.image() else {
            importer.warn(
                document.path,
                format_args!("texture {} has no image in a known format; it is left out", index.0),
            );
            continue;
        };
        image.of(&json.images, "image")?;
        let sampler = texture.sampler.map(|index| index.of(&json.samplers, "sampler").map(sampler)).transpose()?;
        let transform = extensions.transform.as_ref();
        uses.push(TextureUse {
            slot,
            image,
            sampler: sampler.unwrap_or_default(),
            uv_set: transform.and_then(|transform| transform.tex_coord).unwrap_or(*tex_coord).0,
            uv_transform: transform.map_or(Affine2::IDENTITY, |transform| {
                uv_transform(transform.offset, transform.rotation, transform.scale)
            }),
        });
    }
    Ok(uses)
}

/// The numbers are OpenGL's. Any other counts as unset.
fn sampler(source: &schema::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};
    let mut sampler = Sampler::LINEAR;
    sampler.magnify = if source.mag_filter.0 == 9728 { Nearest } else { Linear };
    (sampler.minify, sampler.mipmaps) = match source.min_filter.0 {
        9728 => (Nearest, None),
        9729 => (Linear, None),
        9984 => (Nearest, Some(Nearest)),
        9985 => (Linear, Some(Nearest)),
        9986 => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    sampler.wrap = [source.wrap_s, source.wrap_t].map(|wrap| match wrap.0 {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    sampler
}
