//! MTL: the materials of an OBJ file, converted to metallic-roughness. Whatever is wrong here is only a warning.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec4};
use scumble_scene::{AlphaMode, Color, Material, MaterialId, Mesh, Sampler, TextureRef, TextureSlot, Wrap};

use super::outline::{Outline, statements, words};
use crate::error::{Fault, Result, Within};
use crate::importer::Importer;
use crate::pixels::{self, Pixels};
use crate::plain::{bad_line, default_material, keyword};
use crate::references::Folder;

/// The materials that an OBJ file uses.
pub(super) struct Materials {
    /// For each name in the outline, if a library defines it.
    defined: Vec<Option<MaterialId>>,
    /// For meshes without and with vertex colours.
    defaults: [Option<MaterialId>; 2],
}

impl Materials {
    pub fn read(importer: &mut Importer<'_>, path: &Path, outline: &Outline) -> Result<Self> {
        let (mut known, mut complete) = (HashMap::new(), !outline.libraries.values.is_empty());
        let folder = importer.disk.folder_of(path);
        for name in outline.libraries.values.iter().flat_map(|line| library_names(folder, line)) {
            match read_library(importer, folder, name) {
                Ok((library, materials)) => {
                    known.extend(materials.into_iter().map(|source| (source.name.clone(), (library.clone(), source))));
                }
                Err(fault) if fault.kind.ends_import() => return Err(fault),
                Err(fault) => {
                    importer.warn(path, format_args!("{fault}; its materials are left out"));
                    complete = false;
                }
            }
        }
        let used: Vec<_> = outline.materials.values.iter().map(|name| known.get(name)).collect();
        importer.decode_ahead(used.iter().flatten().flat_map(|(library, source)| {
            maps(source).into_iter().flatten().map(|map| (library.as_path(), Map::parse(map).file))
        }));

        let mut defined = Vec::new();
        for (name, found) in outline.materials.values.iter().zip(used) {
            // Blender writes these for faces that have no material.
            if found.is_none() && complete && !matches!(name.as_str(), "(null)" | "None") {
                importer.warn(path, format_args!("material {name:?} is in none of its material libraries"));
            }
            defined.push(found.map(|(library, source)| add_material(importer, library, source)).transpose()?);
        }
        Ok(Self { defined, defaults: [None; 2] })
    }

    /// The material of this number in the outline, or else the default for the mesh.
    pub fn get(&mut self, importer: &mut Importer<'_>, number: Option<usize>, mesh: &Mesh) -> Result<MaterialId> {
        let default = &mut self.defaults[usize::from(!mesh.colors.is_empty())];
        match number.and_then(|number| self.defined[number]).or(*default) {
            Some(material) => Ok(material),
            None => Ok(*default.insert(importer.add_material(default_material(mesh))?)),
        }
    }
}

/// Spaces should separate names, but more often they are part of one.
fn library_names<'a>(folder: Folder<'_>, line: &'a str) -> Vec<&'a str> {
    let whole = line.trim_matches('"');
    let several = words(line).all(|word| word.to_ascii_lowercase().ends_with(".mtl"));
    if several && folder.find("", whole).is_err() { words(line).collect() } else { vec![whole] }
}

fn read_library(importer: &mut Importer<'_>, folder: Folder<'_>, name: &str) -> Result<(PathBuf, Vec<tobj::Material>)> {
    let label = || format!("material library {name:?}");
    let library = folder.find("material library", name)?;
    let (file, mut tidy) = (importer.disk.read(&library).within(label)?, String::new());
    for (number, statement) in statements(&importer.text(&library, &file)) {
        match respell(&statement) {
            Some(line) => tidy.extend([&line, "\n"]),
            None => importer.warn(&library, bad_line(number, &statement, "this line cannot be read, and is ignored")),
        }
    }
    let (materials, _) = tobj::load_mtl_buf(&mut tidy.as_bytes()).map_err(Fault::invalid).within(label)?;
    Ok((library, materials))
}

/// A statement as the library knows it, or nothing if it has no effect here. `None` if it is malformed.
fn respell(statement: &str) -> Option<String> {
    let (word, rest) = keyword(statement);
    let number = |word: &str| word.parse::<f32>().ok().filter(|number| number.is_finite());
    let numbers = || words(rest).filter(|&word| word != "-halo").map(number).collect::<Option<Vec<_>>>();
    let known = |names: &[&'static str]| names.iter().copied().find(|name| name.eq_ignore_ascii_case(word));
    Some(if let Some(name) = known(&["Kd", "Ke"]) {
        let ([r @ g @ b] | [r, g, b, ..]) = numbers()?[..] else { return None };
        format!("{name} {r} {g} {b}")
    } else if let Some(name) = known(&["Ns", "d", "Tr", "Pr", "Pm"]) {
        format!("{name} {}", numbers()?.first()?)
    } else if word.eq_ignore_ascii_case("newmtl") {
        format!("newmtl {}", if rest.is_empty() { "(null)" } else { rest })
    } else {
        let map = known(&["map_Kd", "map_Ke", "map_d", "map_Bump", "bump", "norm"]).filter(|_| !rest.is_empty());
        map.map(|name| format!("{name} {rest}")).unwrap_or_default()
    })
}

/// The colour, emissive, normal and opacity maps.
fn maps(source: &tobj::Material) -> [Option<&str>; 4] {
    let other = |name: &str| source.unknown_param.get(name);
    let normal = other("norm").or(source.normal_texture.as_ref());
    [source.diffuse_texture.as_ref(), other("map_Ke"), normal, source.dissolve_texture.as_ref()]
        .map(|map| map.map(|map| &**map))
}

fn add_material(importer: &mut Importer<'_>, library: &Path, source: &tobj::Material) -> Result<MaterialId> {
    let other = |name: &str| source.unknown_param.get(name).and_then(|text| text.parse::<f32>().ok());
    let rgb = |values: [f64; 3]| Color::from(values.map(|value| value.max(0.0) as f32));
    let mut material = default_material(&Mesh::default()).named(&source.name);
    // This undoes what Blender does to write a roughness as an exponent.
    let from_exponent = source.shininess.map(|exponent| 1.0 - (exponent as f32 / 1000.0).clamp(0.0, 1.0).sqrt());
    material.roughness = other("Pr").or(from_exponent).unwrap_or(material.roughness).clamp(0.0, 1.0);
    material.metallic = other("Pm").unwrap_or(0.0).clamp(0.0, 1.0);

    let mut textures = [None; 4];
    for (texture, map) in textures.iter_mut().zip(maps(source)) {
        if let Some(map) = map.map(Map::parse) {
            *texture = importer.texture(library, map.file)?.map(|texture| (map.reference(texture), map.strength));
        }
    }
    let [color, emissive, normal, opacity] = textures;
    // Some programs write black where a map takes the colour's place.
    let under = |map: Option<_>, factor: Option<[f64; 3]>| match factor {
        None | Some([0.0, 0.0, 0.0]) if map.is_some() => Some(Color::WHITE),
        _ => factor.map(rgb),
    };
    let alpha = source.dissolve.map(|alpha| alpha as f32).or(other("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
    if alpha <= 0.0 {
        let cause = "is fully transparent; if it should be opaque, give it \"d 1\"";
        importer.warn(library, format_args!("material {:?} {cause}", source.name));
    }
    material.color = under(color, source.diffuse).unwrap_or(material.color).with_alpha(alpha.clamp(0.0, 1.0));
    material.emissive = under(emissive, source.emissive).unwrap_or(Color::BLACK);
    material.textures.extend(color.map(|(texture, _)| (TextureSlot::Color, texture)));
    material.textures.extend(emissive.map(|(texture, _)| (TextureSlot::Emissive, texture)));
    if let Some((texture, strength)) = normal {
        // A bump map holds normals or heights, and nothing but its colours says which: normals are mostly blue.
        let mean = Pixels::of(importer.scene(), texture.texture, false)?.mean();
        if mean.z > mean.x.max(mean.y) + 0.1 {
            material.normal_scale = strength;
            material.textures.insert(TextureSlot::Normal, texture);
        } else {
            importer.images.ingredients.push(texture.texture);
        }
    }
    if let Some((texture, _)) = opacity {
        apply_opacity(importer, &mut material, texture)?;
    }
    importer.add_material(material)
}

/// Moves an opacity map into the alpha of the colour texture.
fn apply_opacity(importer: &mut Importer<'_>, material: &mut Material, map: TextureRef) -> Result<()> {
    let (scene, color) = (importer.scene(), material.textures.get(&TextureSlot::Color).copied());
    let (opacity, colors) = (Pixels::of(scene, map.texture, false)?, color.map(|c| Pixels::of(scene, c.texture, true)));
    let colors = colors.transpose()?;
    // The map is an image with alpha, or else a grey one.
    let channel = if opacity.has_alpha() { 3 } else { 0 };
    let partial = opacity.mean_of(|texel| Vec4::splat(f32::from((0.1..0.9).contains(&texel[channel])))).x;
    let cut_out = partial < 0.1 && material.color.a >= 1.0;
    material.alpha_mode = if cut_out { AlphaMode::Mask(0.5) } else { AlphaMode::Blend };
    if channel == 3 && color.is_some_and(|color| color.texture == map.texture) {
        return Ok(());
    }
    let texel = |uv| colors.as_ref().map_or(Vec4::ONE, |colors| colors.at(uv)).with_w(opacity.at(uv)[channel]);
    let baked = pixels::bake(colors.iter().chain([&opacity]), true, importer.budget, texel)?;
    let mut texture = color.unwrap_or(map);
    texture.texture = importer.add_baked(baked, &[color, Some(map)])?;
    material.textures.insert(TextureSlot::Color, texture);
    Ok(())
}

/// What follows the keyword of a map: options, and then the name of a file, which may have spaces.
struct Map<'a> {
    file: &'a str,
    scale: Vec2,
    offset: Vec2,
    clamp: bool,
    strength: f32,
}

impl<'a> Map<'a> {
    fn parse(mut text: &'a str) -> Self {
        const OPTIONS: [&str; 13] =
            ["blendu", "blendv", "bm", "boost", "cc", "clamp", "imfchan", "mm", "o", "s", "t", "texres", "type"];
        let mut map = Self { file: "", scale: Vec2::ONE, offset: Vec2::ZERO, clamp: false, strength: 1.0 };
        while let Some(option) = keyword(text).0.strip_prefix('-').filter(|option| OPTIONS.contains(option)) {
            let (first, mut rest) = keyword(keyword(text).1);
            let mut numbers: Vec<f32> = first.parse().into_iter().collect();
            while matches!(option, "o" | "s" | "t" | "mm")
                && numbers.len() < 3
                && let Ok(number) = keyword(rest).0.parse()
            {
                numbers.push(number);
                rest = keyword(rest).1;
            }
            let number = |n: usize, default| numbers.get(n).copied().filter(|n| n.is_finite()).unwrap_or(default);
            match option {
                "s" => map.scale = Vec2::new(number(0, 1.0), number(1, 1.0)),
                "o" => map.offset = Vec2::new(number(0, 0.0), number(1, 0.0)),
                "bm" => map.strength = number(0, 1.0),
                "clamp" => map.clamp = first == "on",
                _ => {}
            }
            text = rest;
        }
        Self { file: text.trim_matches('"'), ..map }
    }

    fn reference(&self, texture: scumble_scene::TextureId) -> TextureRef {
        let wrap = if self.clamp { Wrap::Clamp } else { Wrap::Repeat };
        let mut reference = TextureRef::new(texture).with_sampler(Sampler::LINEAR.with_wrap(wrap));
        // The options are for a V that points up.
        let offset = Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y);
        reference.uv_transform = Affine2::from_scale_angle_translation(self.scale, 0.0, offset);
        reference
    }
}
