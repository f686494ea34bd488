//! The materials of the common profile: constant, Lambert, Phong and Blinn.

use std::collections::HashMap;

use scumble_scene::{AlphaMode, Color, Material, MaterialId, Mesh, Sampler, TextureRef, TextureSlot, Wrap};

use super::document::Document;
use super::geometry::{Piece, Surface};
use crate::error::{Brief, Result};
use crate::images;
use crate::importer::Importer;
use crate::pixels::Pixels;
use crate::plain::parts::default_material;
use crate::xml::Element;

/// What an effect says, whatever it is used on.
#[derive(Clone)]
struct Effect {
    material: Material,
    /// What it calls the texture coordinates of its colour.
    texcoord: String,
}

pub(super) struct Materials<'d, 'a> {
    document: &'d Document<'a>,
    /// By the number of their element.
    effects: HashMap<usize, Effect>,
    /// By that of the material, what it is used on, and whether it reads the second texture coordinates.
    added: HashMap<(Option<usize>, Surface, bool), MaterialId>,
}

impl<'d, 'a> Materials<'d, 'a> {
    pub fn new(document: &'d Document<'a>) -> Self {
        Self { document, effects: HashMap::new(), added: HashMap::new() }
    }

    /// The material of a piece, with the `<instance_material>` that binds its symbol.
    pub fn get(
        &mut self,
        importer: &mut Importer<'_>,
        piece: &Piece,
        binding: Option<Element<'a>>,
    ) -> Result<MaterialId> {
        let target = binding.and_then(|it| it.attribute("target"));
        let source = self.document.get("material", target.as_deref().unwrap_or(&piece.symbol));
        let effect = source.and_then(|it| self.document.follow(it.child("instance_effect")?, "url", "effect").ok());
        if let (None, Some(target)) = (effect, &target) {
            importer.warn(
                self.document.path,
                format_args!("material {} is not in the file; what has it is grey", Brief(target)),
            );
        }
        if let Some(effect) = effect.filter(|it| !self.effects.contains_key(&it.number)) {
            self.effects.insert(effect.number, read(importer, self.document, effect)?);
        }
        let effect = effect.map(|it| &self.effects[&it.number]);
        let mut inputs = binding.into_iter().flat_map(Element::children).take(16);
        let input = inputs.find(|it| it.attribute("semantic").zip(effect).is_some_and(|(own, it)| own == it.texcoord));
        let is_second =
            piece.second_set.is_some() && input.and_then(|it| it.index("input_set").ok()?) == piece.second_set;

        let key = (source.filter(|_| effect.is_some()).map(|it| it.number), piece.surface, is_second);
        if let Some(&known) = self.added.get(&key) {
            return Ok(known);
        }
        let mut material = match source.zip(effect) {
            Some((source, effect)) => {
                effect.material.clone().named(source.attribute("name").or(source.attribute("id")).unwrap_or_default())
            }
            None if piece.surface.has_colors => Material::default(),
            None => default_material(&Mesh::default()),
        };
        material.double_sided = !(piece.surface.has_backs && effect.is_some());
        if piece.surface.is_translucent {
            material.alpha_mode = AlphaMode::Blend;
        }
        material.textures.values_mut().for_each(|used| used.uv_set = is_second.into());
        Ok(*self.added.entry(key).or_insert(importer.add_material(material)?))
    }
}

/// The numbers in the `<color>` or `<float>` of one of a technique's values.
fn numbers(value: Option<Element<'_>>) -> Result<Vec<f64>> {
    let inner = value.and_then(|value| value.child("color").or(value.child("float")));
    let numbers = inner.map_or(Ok(Vec::new()), |inner| inner.numbers_in(inner.text()))?;
    Ok(numbers.into_iter().map(|number| if number.is_finite() { number } else { 0.0 }).collect())
}

fn read<'a>(importer: &mut Importer<'_>, document: &Document<'a>, effect: Element<'a>) -> Result<Effect> {
    let mut material = default_material(&Mesh::default());
    let is_shading = |it: &Element<'_>| matches!(it.name(), "constant" | "lambert" | "phong" | "blinn");
    let Some(shading) = effect.child("profile_COMMON").and_then(|it| it.descendants().find(is_shading)) else {
        let name = effect.attribute("id").unwrap_or_default();
        importer
            .warn(document.path, format_args!("effect {} has no common profile; what has it is grey", Brief(&name)));
        return Ok(Effect { material, texcoord: String::new() });
    };
    let color = |name| {
        Ok::<_, crate::error::Fault>(numbers(shading.child(name))?.first_chunk().map(|&rgb| document.color(rgb)))
    };
    let image = |name| shading.child(name).and_then(|value| value.child("texture"));
    material.unlit = shading.name() == "constant";
    let base = if material.unlit && shading.child("diffuse").is_none() { "emission" } else { "diffuse" };
    // SketchUp gives its lines nothing but this.
    let fallback = if material.unlit { color("transparent")?.unwrap_or(Color::BLACK) } else { material.color };
    material.color = color(base)?.unwrap_or(fallback);
    if let Some(texture) = image(base).map(|it| texture(importer, document, effect, it)).transpose()?.flatten() {
        material = material.color(Color::WHITE).texture(TextureSlot::Color, texture);
    }
    if !material.unlit {
        material.emissive = color("emission")?.unwrap_or(Color::BLACK);
        if let Some(texture) =
            image("emission").map(|it| texture(importer, document, effect, it)).transpose()?.flatten()
        {
            material = material.emissive(Color::WHITE).texture(TextureSlot::Emissive, texture);
        }
        let shines = color("specular")?.is_some_and(|it| it.r.max(it.g).max(it.b) > 0.0);
        let exponent = numbers(shading.child("shininess"))?.first().copied().filter(|_| shines).unwrap_or(0.0);
        material.roughness = (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25).clamp(0.2, 0.8) as f32;
    }
    material.color.a = alpha(document, shading)?;
    if let Some(used) = material.textures.get(&TextureSlot::Color).filter(|_| image("transparent").is_some())
        && Pixels::of(importer.scene(), used.texture, false)?.mean().w < 1.0
    {
        material.alpha_mode = AlphaMode::Blend;
    }
    if effect.descendants().any(|it| it.name() == "bump" && it.child("texture").is_some()) {
        importer.warn(document.path, "its bump maps are left out");
    }
    Ok(Effect { material, texcoord: image(base).and_then(|it| it.attribute("texcoord")).unwrap_or_default().into() })
}

fn alpha(document: &Document<'_>, shading: Element<'_>) -> Result<f32> {
    let (transparent, factor) =
        (shading.child("transparent"), numbers(shading.child("transparency"))?.first().copied());
    let (color, mode) = (numbers(transparent)?, transparent.and_then(|it| it.attribute("opaque")));
    let [r, g, b, a] = std::array::from_fn(|channel| color.get(channel).copied().unwrap_or(1.0));
    let (luminance, scale) = (0.212671 * r + 0.71516 * g + 0.072169 * b, factor.unwrap_or(1.0));
    let alpha = match mode.as_deref() {
        _ if transparent.is_none() && factor.is_none_or(|factor| factor == 1.0) => {
            numbers(shading.child("diffuse"))?.get(3).copied().unwrap_or(1.0)
        }
        Some("RGB_ZERO") => 1.0 - luminance * scale,
        Some("RGB_ONE") => luminance * scale,
        Some("A_ZERO") => 1.0 - a * scale,
        None if document.inverts_transparency() => 1.0 - scale,
        _ => a * scale,
    };
    // Exporters disagree on which end is opaque, and none means to write what cannot be seen.
    Ok(if alpha > 0.0 { alpha.min(1.0) as f32 } else { 1.0 })
}

/// A `<texture>` names a sampler, which names a surface, which names an image. Any step may be left out.
fn texture<'a>(
    importer: &mut Importer<'_>,
    document: &Document<'a>,
    effect: Element<'a>,
    user: Element<'a>,
) -> Result<Option<TextureRef>> {
    let parameter = |sid: &str| {
        effect.descendants().find(|it| it.name() == "newparam" && it.attribute("sid").is_some_and(|own| own == sid))
    };
    let mut name = user.attribute("texture").unwrap_or_default();
    let sampler = parameter(&name).and_then(|it| it.child("sampler2D"));
    if let Some(sampler) = sampler {
        let direct = sampler.child("instance_image").and_then(|it| it.attribute("url"));
        name = direct.or(sampler.child("source").map(|it| it.text().into())).unwrap_or(name);
    }
    name = parameter(&name).and_then(|it| it.find("init_from")).map_or(name, |it| it.text().into());
    let image = document.get("image", &name);
    let id = match (
        image.and_then(|it| it.find("hex").or(it.find("data"))),
        image.and_then(|it| it.find("ref").or(it.find("init_from"))),
    ) {
        (Some(data), _) => {
            let digits = Vec::from_iter(data.text().chars().filter_map(|digit| digit.to_digit(16)));
            let file = Vec::from_iter(digits.as_chunks().0.iter().map(|&[high, low]| (16 * high + low) as u8));
            let image =
                importer.budget.spend(file.len() as u64).and_then(|()| images::decode(&file, None, importer.budget));
            importer.add_texture(document.path, image.map(|it| it.named(&*name)))?
        }
        // Exporters write `file://wood.png` for a relative path.
        (_, Some(file)) => match file.text().strip_prefix("file://").filter(|rest| !rest.starts_with('/')) {
            Some(relative) => importer.texture(document.path, relative)?,
            None => importer.texture(document.path, file.text())?,
        },
        _ => {
            importer.warn(document.path, format_args!("image {} is not in the file; it is left out", Brief(&name)));
            None
        }
    };
    let mut filtering = Sampler::LINEAR;
    filtering.wrap = ["wrap_s", "wrap_t"].map(|axis| match sampler.and_then(|it| it.child(axis)).map(Element::text) {
        Some("CLAMP" | "BORDER") => Wrap::Clamp,
        Some("MIRROR" | "MIRROR_ONCE") => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Ok(id.map(|id| TextureRef::new(id).with_sampler(filtering)))
}
