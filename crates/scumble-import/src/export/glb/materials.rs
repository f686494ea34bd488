//! Materials and textures. glTF has no tints, so a material is written once for each that it is shown under.

use std::collections::{HashMap, HashSet};

use glam::Affine2;
use rayon::prelude::*;
use scumble_scene::{
    AlphaMode, Animated, Animation, Color, Filter, Material, MaterialId, Sampler, Scene, Texels, Texture, TextureId,
    TextureRef, TextureSlot, Wrap,
};
use serde_json::{Value, json};

use super::document::{Document, Target, at, named};
use super::factors::{self, FACTORS};
use crate::error::Result;
use crate::export::png;

/// What a node does to the materials that it shows.
#[derive(Clone, Copy)]
pub(super) struct Shade {
    pub tint: Color,
    /// Whether it blends whatever its alpha mode says.
    pub is_faded: bool,
    /// Whether it blends if that is [`AlphaMode::Auto`].
    pub is_translucent: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    /// The values that clips drive. They are written even where they are the default.
    driven: HashSet<(MaterialId, Animated)>,
    shaded: HashMap<(MaterialId, [u32; 4], [bool; 2]), usize>,
    /// Each copy of a material, with its tint.
    pub copies: HashMap<MaterialId, Vec<(usize, Color)>>,
    /// Those of lines and points, by their text.
    plain: HashMap<String, usize>,
    /// With whether their floats are to be encoded as sRGB.
    images: Vec<(TextureId, bool)>,
    image_places: HashMap<(TextureId, bool), usize>,
    textures: HashMap<(usize, Sampler), usize>,
}

impl Materials {
    pub fn new(clips: &[Animation]) -> Self {
        let tracks = clips.iter().flat_map(|clip| &clip.material_tracks);
        Self { driven: tracks.map(|(id, track)| (*id, track.animated())).collect(), ..Self::default() }
    }

    pub fn shaded(&mut self, document: &mut Document, scene: &Scene, id: MaterialId, shade: Shade) -> Result<usize> {
        let key = (id, shade.tint.to_array().map(f32::to_bits), [shade.is_faded, shade.is_translucent]);
        if let Some(&index) = self.shaded.get(&key) {
            return Ok(index);
        }
        let entry = self.entry(document, scene, Some(id), scene.material(id)?.clone(), shade)?;
        let index = document.add("materials", entry);
        self.copies.entry(id).or_default().push((index, shade.tint));
        Ok(*self.shaded.entry(key).or_insert(index))
    }

    /// For a material that is not in the scene.
    pub fn plain(&mut self, document: &mut Document, scene: &Scene, material: Material, shade: Shade) -> Result<usize> {
        let entry = self.entry(document, scene, None, material, shade)?;
        Ok(*self.plain.entry(entry.to_string()).or_insert_with(|| document.add("materials", entry)))
    }

    fn entry(
        &mut self,
        document: &mut Document,
        scene: &Scene,
        id: Option<MaterialId>,
        mut material: Material,
        shade: Shade,
    ) -> Result<Value> {
        material.color = material.color * shade.tint;
        let (name, mut entry) = (material.name.as_deref(), json!({}));
        document.lose_if(material.shader.is_some(), "a material's own shader, which is left out", name);
        document.lose_if(material.depth_bias != Default::default(), "a depth bias, which is left out", name);
        document.lose_if(
            material.alpha_mode == AlphaMode::Add,
            "additive blending, which becomes plain blending",
            name,
        );
        match material.alpha_mode {
            AlphaMode::Opaque if !shade.is_faded => {}
            AlphaMode::Auto if !(shade.is_faded || shade.is_translucent || material.color.a < 1.0) => {}
            AlphaMode::Mask(cutoff) if !shade.is_faded => {
                entry = json!({ "alphaMode": "MASK", "alphaCutoff": cutoff.max(0.0) })
            }
            _ => entry["alphaMode"] = "BLEND".into(),
        }
        if material.double_sided {
            entry["doubleSided"] = true.into();
        }
        if material.unlit {
            *at(&mut entry, "extensions/KHR_materials_unlit") = json!({});
        }
        let is_driven = |own: &Self, animated| id.is_some_and(|id| own.driven.contains(&(id, animated)));
        for (&slot, used) in
            material.textures.iter().filter(|(slot, _)| !material.unlit || **slot == TextureSlot::Color)
        {
            let is_moving = is_driven(self, Animated::UvTransform(slot));
            if let Some((path, info)) =
                factors::texture_path(slot).zip(self.texture(document, scene, slot, used, is_moving)?)
            {
                *at(&mut entry, &path) = info;
            }
        }
        for factor in FACTORS.iter().filter(|it| !material.unlit || it.path().starts_with("pbr")) {
            let has_place = factors::slot_of(factor.animated).and_then(factors::texture_path);
            let numbers = &(factor.value)(&material)[factor.columns.clone()];
            if has_place.is_none_or(|path| entry.pointer(&format!("/{path}")).is_some())
                && (is_driven(self, factor.animated) || numbers.iter().any(|&number| number != factor.default))
            {
                let kept =
                    Vec::from_iter(numbers.iter().map(|number| number.clamp(factor.limits[0], factor.limits[1])));
                let is_clipped = numbers.iter().zip(&kept).any(|(number, kept)| number.is_finite() && number != kept);
                document.lose_if(is_clipped, "a material's value outside its range, which is clipped", name);
                *at(&mut entry, &factor.path()) = if let [one] = kept[..] { one.into() } else { kept.into() };
            }
        }
        Ok(named(entry, name))
    }

    fn texture(
        &mut self,
        document: &mut Document,
        scene: &Scene,
        slot: TextureSlot,
        used: &TextureRef,
        is_moving: bool,
    ) -> Result<Option<Value>> {
        let texture = scene.texture(used.texture)?;
        let (name, is_float) = (texture.name.as_deref(), matches!(texture.texels, Texels::Rgba32Float(_)));
        if matches!(texture.texels, Texels::External) {
            document.lose("an external texture, which is left out", name);
            return Ok(None);
        }
        let key = (used.texture, is_float && slot.is_srgb());
        let image = *self.image_places.entry(key).or_insert_with(|| {
            document.lose_if(is_float, "a texture of floats, which is rounded to bytes", name);
            self.images.push(key);
            self.images.len() - 1
        });
        let index = *self.textures.entry((image, used.sampler)).or_insert_with(|| {
            let sampler = document.add("samplers", sampler(used.sampler));
            document.add("textures", json!({ "source": image, "sampler": sampler }))
        });
        let mut info = json!({ "index": index, "texCoord": used.uv_set });
        if is_moving || used.uv_transform != Affine2::IDENTITY {
            let [x, y] = [used.uv_transform.x_axis, used.uv_transform.y_axis];
            let along = x.try_normalize().or(y.try_normalize().map(|y| -y.perp())).unwrap_or(glam::Vec2::X);
            document.lose_if(y.dot(along).abs() > 1e-4 * y.length(), "a sheared texture, which is set square", name);
            // V points down in the image, which reverses the angle.
            *at(&mut info, "extensions/KHR_texture_transform") = json!({
                "offset": used.uv_transform.translation.to_array(),
                "rotation": -along.to_angle(),
                "scale": [x.dot(along), y.dot(along.perp())],
            });
        }
        Ok(Some(info))
    }

    /// Encodes the images that the materials have named.
    pub fn finish(&self, document: &mut Document, scene: &Scene) -> Result<()> {
        let textures =
            self.images.iter().map(|&(id, is_srgb)| Ok((scene.texture(id)?, is_srgb))).collect::<Result<Vec<_>>>()?;
        let files: Vec<_> =
            textures.par_iter().map(|&(texture, is_srgb)| encode(texture, is_srgb)).collect::<Result<_>>()?;
        for ((texture, _), file) in textures.into_iter().zip(files) {
            let view = document.view(&file, Target::Other);
            document
                .add("images", named(json!({ "bufferView": view, "mimeType": "image/png" }), texture.name.as_deref()));
        }
        Ok(())
    }
}

fn encode(texture: &Texture, is_srgb: bool) -> Result<Vec<u8>> {
    let floats = match &texture.texels {
        Texels::Rgba8(bytes) => return png::encode(texture.size, bytes),
        Texels::Rgba32Float(floats) => floats.as_chunks::<4>().0,
        _ => &[],
    };
    let round = |&texel: &[f32; 4]| {
        if is_srgb { Color::from(texel).to_srgba8() } else { texel.map(|it| (it * 255.0).round() as u8) }
    };
    png::encode(texture.size, &Vec::from_iter(floats.iter().flat_map(round)))
}

/// The numbers are OpenGL's.
fn sampler(sampler: Sampler) -> Value {
    let linear = |filter| u32::from(filter == Filter::Linear);
    let minify = sampler.mipmaps.map_or(9728, |between| 9984 + 2 * linear(between)) + linear(sampler.minify);
    let [s, t] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Clamp => 33071,
        Wrap::Mirror => 33648,
        _ => 10497,
    });
    json!({ "magFilter": 9728 + linear(sampler.magnify), "minFilter": minify, "wrapS": s, "wrapT": t })
}
