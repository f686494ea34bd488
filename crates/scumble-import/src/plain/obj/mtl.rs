//! Reads an MTL file into the definitions of its materials. Whatever is wrong here is only a warning.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use glam::Vec3;

use super::map::Map;
use super::statements::{lowercase, statements};
use crate::importer::Importer;
use crate::plain::numbers::number;
use crate::plain::text::{self, Line, keyword, quoted, readings, values};

/// What a map is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Role {
    Color,
    Emissive,
    Opacity,
    Normal,
    /// Normals or heights.
    Bump,
    Roughness,
    Metallic,
    Occlusion,
    Sheen,
    Clearcoat,
    ClearcoatRoughness,
}

impl Role {
    fn of(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "map_kd" => Self::Color,
            "map_ke" | "map_emissive" => Self::Emissive,
            "map_d" | "map_opacity" => Self::Opacity,
            "norm" | "map_norm" | "map_normal" | "map_kn" => Self::Normal,
            "bump" | "map_bump" => Self::Bump,
            "map_pr" => Self::Roughness,
            "map_pm" => Self::Metallic,
            "map_ao" => Self::Occlusion,
            "map_ps" => Self::Sheen,
            "map_pc" => Self::Clearcoat,
            "map_pcr" => Self::ClearcoatRoughness,
            _ => return None,
        })
    }
}

/// What follows a `newmtl`.
#[derive(Default)]
pub(super) struct Definition {
    /// As it is written, with any comment.
    pub name: String,
    pub diffuse: Option<Vec3>,
    pub emissive: Option<Vec3>,
    pub shininess: Option<f32>,
    pub dissolve: Option<f32>,
    pub transparency: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: Option<f32>,
    pub sheen: Option<f32>,
    pub clearcoat: Option<f32>,
    pub clearcoat_roughness: Option<f32>,
    pub anisotropy: Option<f32>,
    pub anisotropy_turns: Option<f32>,
    pub maps: BTreeMap<Role, Map>,
    /// The file of `map_Ka`, which is no loss if it is the colour's too.
    pub ambient_file: Option<String>,
    /// The warnings to give if the material is used.
    pub warnings: Vec<String>,
}

/// A definition, and the file that holds it.
pub(super) struct Source {
    pub library: Rc<Path>,
    pub definition: Definition,
}

pub(super) fn read(importer: &mut Importer<'_>, library: &Path, file: &[u8]) -> Vec<Source> {
    let mut definitions: Vec<Definition> = Vec::new();
    let mut stray = None;
    for statement in statements(&importer.text(library, file)) {
        let line = statement.line();
        let (word, rest) = keyword(line.text);
        if word.eq_ignore_ascii_case("newmtl") {
            definitions.push(Definition { name: rest.to_owned(), ..Definition::default() });
        } else if let Some(definition) = definitions.last_mut() {
            definition.add(line, |name| importer.find_texture(library, name).is_ok());
        } else {
            stray.get_or_insert_with(|| line.fault("what comes before the first \"newmtl\" is ignored"));
        }
    }
    if let Some(warning) = stray {
        importer.warn(library, warning);
    }
    scale_bytes(&mut definitions);
    let library: Rc<Path> = library.into();
    definitions.into_iter().map(|definition| Source { library: library.clone(), definition }).collect()
}

impl Definition {
    /// `exists` says whether a texture can be found.
    fn add(&mut self, line: Line<'_>, exists: impl Fn(&str) -> bool) {
        let (word, rest) = keyword(line.text);
        if self.set(word, rest, exists).is_none() {
            self.warnings.push(line.fault("this line cannot be read, and is ignored").to_string());
        }
    }

    /// `None` if the statement is malformed.
    fn set(&mut self, word: &str, rest: &str, exists: impl Fn(&str) -> bool) -> Option<()> {
        let finite = |word| number(word).map(|value| value as f32).filter(|value| value.is_finite());
        let numbers = || values(rest).filter(|&word| word != "-halo").map(finite).collect::<Option<Vec<_>>>();
        let scalar = || numbers()?.first().copied();
        let color = || match numbers()?[..] {
            [r @ g @ b] | [r, g, b, ..] => Some(Vec3::new(r, g, b).max(Vec3::ZERO)),
            _ => None,
        };
        match &*lowercase(word) {
            // Programs write a map's keyword even where they have no map.
            _ if text::name(rest).is_empty() => {}
            "kd" => self.diffuse = Some(color()?),
            "ke" => self.emissive = Some(color()?),
            "ns" => self.shininess = Some(scalar()?),
            "d" => self.dissolve = Some(scalar()?),
            "tr" => self.transparency = Some(scalar()?),
            "pr" => self.roughness = Some(scalar()?),
            "pm" => self.metallic = Some(scalar()?),
            "ps" => self.sheen = Some(scalar()?),
            "pc" => self.clearcoat = Some(scalar()?),
            "pcr" => self.clearcoat_roughness = Some(scalar()?),
            "aniso" => self.anisotropy = Some(scalar()?),
            "anisor" => self.anisotropy_turns = Some(scalar()?),
            // Nearly every file has these terms of Phong's lighting, whose place metallic-roughness takes.
            "ka" | "ks" | "ni" | "illum" | "sharpness" => {}
            // Programs differ in whether black or white means no filter.
            "tf" if [Vec3::ZERO, Vec3::ONE].contains(&color()?) => {}
            "map_ka" => self.ambient_file = Some(map(rest, exists).file),
            other => match Role::of(other) {
                Some(role) => _ = self.maps.insert(role, map(rest, exists)),
                None => self.warnings.push(unsupported(word)),
            },
        }
        Some(())
    }
}

pub(super) fn unsupported(keyword: &str) -> String {
    format!("{} is not supported, and is ignored", quoted(keyword))
}

/// A `#` may begin a comment or be part of a file's name. What is on the disk decides.
fn map(text: &str, exists: impl Fn(&str) -> bool) -> Map {
    let has_hash = text.contains('#');
    let found = readings(text).into_iter().filter(|_| has_hash).map(Map::parse).find(|map| exists(&map.file));
    found.unwrap_or_else(|| Map::parse(text::name(text)))
}

/// Scales the colours of a library that gives them from 0 to 255.
fn scale_bytes(definitions: &mut [Definition]) {
    let colors = || definitions.iter().filter_map(|definition| definition.diffuse);
    // A little above 1 is meant to brighten.
    if colors().all(|color| color.max_element() < 16.0) {
        return;
    }
    // A file that was edited by hand may have both ranges.
    let is_mixed = colors().any(|color| color.max_element() <= 1.0 && color != color.round());
    for definition in definitions {
        let may_be_fractions = is_mixed || definition.maps.contains_key(&Role::Color);
        for color in [&mut definition.diffuse, &mut definition.emissive].into_iter().flatten() {
            if color.max_element() > 1.0 || !may_be_fractions {
                *color /= 255.0;
            }
        }
    }
}
