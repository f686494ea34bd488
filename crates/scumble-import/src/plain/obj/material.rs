//! Converts the definitions of an MTL file to metallic-roughness materials.
//!
//! MTL keeps opacity, roughness and metalness in images of their own, where a material has them in channels of shared
//! textures. So those are baked, once for each set of images.

use std::collections::{BTreeMap, HashMap};
use std::f32::consts::TAU;

use glam::{Vec3, Vec4};
use scumble_scene::{AlphaMode, Color, Material, Mesh, TextureId, TextureRef, TextureSlot};

use super::mtl::{Definition, Role, Source, unsupported};
use crate::error::Result;
use crate::importer::Importer;
use crate::pixels::{self, Pixels};
use crate::plain::parts::default_material;
use crate::plain::text;

/// The maps that a material uses as they are.
const SLOTS: [(Role, TextureSlot); 6] = [
    (Role::Color, TextureSlot::Color),
    (Role::Emissive, TextureSlot::Emissive),
    (Role::Occlusion, TextureSlot::Occlusion),
    (Role::Sheen, TextureSlot::SheenColor),
    (Role::Clearcoat, TextureSlot::Clearcoat),
    (Role::ClearcoatRoughness, TextureSlot::ClearcoatRoughness),
];

/// A map whose image was read.
#[derive(Clone, Copy)]
struct Image {
    reference: TextureRef,
    strength: f32,
    channel: Option<usize>,
}

type Images = BTreeMap<Role, Image>;

/// What a baked texture depends on: each map's role, texture and channel.
type Recipe = [Option<(Role, TextureId, Option<usize>)>; 2];

/// Remembers what has been baked, as many materials may share their images.
#[derive(Default)]
pub(super) struct Converter {
    opacities: HashMap<Recipe, Opacity>,
    surfaces: HashMap<Recipe, TextureId>,
}

/// A colour texture with an opacity map in its alpha.
#[derive(Clone, Copy)]
struct Opacity {
    texture: TextureId,
    /// Whether it is nearly all opaque or clear.
    is_cut_out: bool,
}

impl Converter {
    pub fn convert(&mut self, importer: &mut Importer<'_>, source: &Source) -> Result<Material> {
        let Source { library, definition } = source;
        let mut warnings = definition.warnings.clone();
        let mut images = Images::new();
        for (&role, map) in &definition.maps {
            warnings.extend(map.ignored.iter().map(|option| format!("the map option {}", unsupported(option))));
            if let Some(texture) = importer.texture(library, &map.file)? {
                images.insert(
                    role,
                    Image { reference: map.reference(texture), strength: map.strength, channel: map.channel },
                );
            }
        }
        let color_file = definition.maps.get(&Role::Color).map(|map| &map.file);
        if definition.ambient_file.as_ref().is_some_and(|file| Some(file) != color_file) {
            warnings.push(unsupported("map_Ka"));
        }

        let mut material = with_factors(definition, &images);
        for (role, slot) in SLOTS {
            material.textures.extend(images.get(&role).map(|image| (slot, image.reference)));
        }
        let name = text::quoted(text::name(&definition.name));
        if material.color.a <= 0.0 {
            warnings.push(format!("material {name} is fully transparent; if it should be opaque, give it \"d 1\""));
        }
        if let Some(role) = add_normals(importer, &mut material, &images)? {
            let file = text::quoted(&definition.maps[&role].file);
            warnings.push(format!(
                "the bump map {file} is ignored, as only one map of normals is used, and none of heights"
            ));
        }
        self.add_opacity(importer, &mut material, &images)?;
        self.add_surface(importer, &mut material, &images)?;
        if placements_differ(&images, [Role::Color, Role::Opacity]) {
            warnings.push(format!("material {name}: the -s and -o of \"map_d\" give way to those of \"map_Kd\""));
        }
        if placements_differ(&images, [Role::Roughness, Role::Metallic]) {
            warnings.push(format!("material {name}: the -s and -o of \"map_Pm\" give way to those of \"map_Pr\""));
        }
        for warning in warnings {
            importer.warn(library, warning);
        }
        Ok(material)
    }

    /// Moves an opacity map into the alpha of the colour texture.
    fn add_opacity(&mut self, importer: &mut Importer<'_>, material: &mut Material, images: &Images) -> Result<()> {
        let Some(&map) = images.get(&Role::Opacity) else { return Ok(()) };
        let color = images.get(&Role::Color).map(|image| image.reference);
        let recipe = recipe(images, [Role::Color, Role::Opacity]);
        let opacity = match self.opacities.get(&recipe) {
            Some(&known) => known,
            None => bake_opacity(importer, color, map)?,
        };
        self.opacities.insert(recipe, opacity);
        let cut_out = opacity.is_cut_out && material.color.a >= 1.0;
        material.alpha_mode = if cut_out { AlphaMode::Mask(0.5) } else { AlphaMode::Blend };
        let mut reference = color.unwrap_or(map.reference);
        reference.texture = opacity.texture;
        material.textures.insert(TextureSlot::Color, reference);
        Ok(())
    }

    /// Joins the maps of roughness and metalness.
    fn add_surface(&mut self, importer: &mut Importer<'_>, material: &mut Material, images: &Images) -> Result<()> {
        let roles = [Role::Roughness, Role::Metallic];
        let [roughness, metallic] = roles.map(|role| images.get(&role).copied());
        let Some(Image { mut reference, .. }) = roughness.or(metallic) else { return Ok(()) };
        let recipe = recipe(images, roles);
        reference.texture = match self.surfaces.get(&recipe) {
            Some(&known) => known,
            None => bake_surface(importer, roughness, metallic)?,
        };
        self.surfaces.insert(recipe, reference.texture);
        material.textures.insert(TextureSlot::MetallicRoughness, reference);
        Ok(())
    }
}

fn recipe(images: &Images, roles: [Role; 2]) -> Recipe {
    roles.map(|role| images.get(&role).map(|image| (role, image.reference.texture, image.channel)))
}

fn placements_differ(images: &Images, roles: [Role; 2]) -> bool {
    let [first, second] = roles.map(|role| images.get(&role).map(|image| image.reference.uv_transform));
    first.zip(second).is_some_and(|(first, second)| first != second)
}

/// A material with no textures yet.
fn with_factors(definition: &Definition, images: &Images) -> Material {
    // A map is multiplied by its factor, but some programs write zero where a map takes the factor's place.
    let color = |role, color: Option<Vec3>| match color {
        None | Some(Vec3::ZERO) if images.contains_key(&role) => Some(Color::WHITE),
        _ => color.map(|color| Color::from(color.to_array())),
    };
    let factor = |role, factor: Option<f32>| match factor {
        None | Some(0.0) if images.contains_key(&role) => Some(1.0),
        _ => factor.map(|factor| factor.clamp(0.0, 1.0)),
    };
    // This undoes what Blender does to write a roughness as an exponent.
    let from_exponent = definition.shininess.map(|exponent| 1.0 - (exponent / 1000.0).clamp(0.0, 1.0).sqrt());

    let mut material = default_material(&Mesh::default()).named(text::name(&definition.name));
    material.color = color(Role::Color, definition.diffuse).unwrap_or(material.color).with_alpha(alpha(definition));
    material.emissive = color(Role::Emissive, definition.emissive).unwrap_or(Color::BLACK);
    material.roughness = factor(Role::Roughness, definition.roughness).or(from_exponent).unwrap_or(material.roughness);
    material.metallic = factor(Role::Metallic, definition.metallic).unwrap_or(0.0);
    material.clearcoat = factor(Role::Clearcoat, definition.clearcoat).unwrap_or(0.0);
    material.clearcoat_roughness = factor(Role::ClearcoatRoughness, definition.clearcoat_roughness).unwrap_or(0.0);
    if let Some(sheen) = factor(Role::Sheen, definition.sheen).filter(|&sheen| sheen > 0.0) {
        material.sheen_color = Color::from([sheen; 3]);
        material.sheen_roughness = 0.5;
    }
    material.anisotropy = definition.anisotropy.unwrap_or(0.0).clamp(0.0, 1.0);
    material.anisotropy_rotation = definition.anisotropy_turns.unwrap_or(0.0).fract() * TAU;
    material
}

fn alpha(definition: &Definition) -> f32 {
    let alpha = match (definition.dissolve, definition.transparency) {
        // Some programs take `Tr` for opacity, and some `d` for transparency. Nobody means to hide a whole scan.
        (None, Some(1.0..)) | (Some(0.0), Some(0.0)) | (None, None) => 1.0,
        (Some(dissolve), _) => dissolve,
        (None, Some(transparency)) => 1.0 - transparency,
    };
    alpha.clamp(0.0, 1.0)
}

/// Gives a material its normal map. Returns the role of a map that is of no use.
fn add_normals(importer: &mut Importer<'_>, material: &mut Material, images: &Images) -> Result<Option<Role>> {
    let bump = images.get(&Role::Bump);
    let mut normals = images.get(&Role::Normal);
    if let (None, Some(image)) = (normals, bump) {
        // Nothing but a bump map's colours says whether it holds normals, which are mostly blue, or heights.
        let mean = Pixels::of(importer.scene(), image.reference.texture, false)?.mean();
        normals = bump.filter(|_| mean.z > mean.x.max(mean.y) + 0.1);
    }
    if let Some(image) = normals {
        material.normal_scale = image.strength;
        material.textures.insert(TextureSlot::Normal, image.reference);
    }
    let texture = |image: &Image| image.reference.texture;
    let unused = bump.map(texture).filter(|&bump| Some(bump) != normals.map(texture));
    importer.images.ingredients.extend(unused);
    Ok(unused.map(|_| Role::Bump))
}

fn bake_opacity(importer: &mut Importer<'_>, color: Option<TextureRef>, map: Image) -> Result<Opacity> {
    let texture = map.reference.texture;
    let opacity = Pixels::of(importer.scene(), texture, false)?;
    let colors = color.map(|color| Pixels::of(importer.scene(), color.texture, true)).transpose()?;
    // The map is an image with alpha, or else a grey one. But a colour map without alpha is not its own mask.
    let is_color_map = color.is_some_and(|color| color.texture == texture);
    let channel = map.channel.unwrap_or_else(|| if is_color_map || opacity.has_alpha() { 3 } else { 0 });
    let partial = opacity.mean_of(|texel| Vec4::splat(f32::from((0.1..0.9).contains(&texel[channel])))).x;
    let is_cut_out = partial < 0.1;
    if channel == 3 && is_color_map {
        return Ok(Opacity { texture, is_cut_out });
    }
    let texel = |uv| colors.as_ref().map_or(Vec4::ONE, |colors| colors.at(uv)).with_w(opacity.at(uv)[channel]);
    let baked = pixels::bake(colors.iter().chain([&opacity]), true, importer.budget, texel)?;
    Ok(Opacity { texture: importer.add_baked(baked, &[color, Some(map.reference)])?, is_cut_out })
}

fn bake_surface(importer: &mut Importer<'_>, roughness: Option<Image>, metallic: Option<Image>) -> Result<TextureId> {
    let pixels = |image: Option<Image>| image.map(|image| Pixels::of(importer.scene(), image.reference.texture, false));
    let sources = [pixels(roughness).transpose()?, pixels(metallic).transpose()?];
    // An image that is not grey is most likely packed as glTF packs it.
    let channels =
        [roughness.and_then(|map| map.channel).unwrap_or(1), metallic.and_then(|map| map.channel).unwrap_or(2)];
    let value = |n: usize, uv| sources[n].as_ref().map_or(1.0, |pixels| pixels.at(uv)[channels[n]]);
    let texel = |uv| Vec4::new(1.0, value(0, uv), value(1, uv), 1.0);
    let baked = pixels::bake(sources.iter().flatten(), false, importer.budget, texel)?;
    importer.add_baked(baked, &[roughness, metallic].map(|image| image.map(|image| image.reference)))
}
