//! What PrusaSlicer, Bambu Studio and their forks keep beside the model: names, filaments, and which meshes are not printed.

use std::collections::HashMap;
use std::ops::Range;

use scumble_scene::Color;

use super::package::Package;
use crate::error::{Result, Within};
use crate::files;
use crate::importer::Importer;
use crate::xml::{self, Element, Tree};

/// What a project says of an object or of a piece of one.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    pub name: Option<String>,
    /// Counted from 1; 0 for that of what it is in.
    pub filament: u8,
    /// A modifier, a negative volume or a mark for supports. It is hidden.
    pub is_helper: bool,
}

impl Setting {
    fn of(element: Element<'_>) -> Self {
        let value = |key: &str| {
            element.all("metadata").find(|it| it.attribute("key").is_some_and(|own| own == key))?.attribute("value")
        };
        let kind = element.attribute("subtype").or(value("volume_type"));
        Self {
            name: value("name").filter(|name| !name.is_empty()).map(|name| name.chars().take(1024).collect()),
            filament: value("extruder").and_then(|number| number.parse().ok()).unwrap_or(0),
            is_helper: kind.is_some_and(|kind| kind != "normal_part" && kind != "ModelPart")
                || value("modifier").is_some_and(|it| it == "1"),
        }
    }

    pub fn within(&self, outer: &Self) -> Self {
        Self { filament: if self.filament == 0 { outer.filament } else { self.filament }, ..self.clone() }
    }
}

#[derive(Default)]
pub(super) struct Project {
    pub filaments: Vec<Color>,
    objects: HashMap<u32, Setting>,
    /// By the ids of an object and of one of its components.
    components: HashMap<(u32, u32), Setting>,
    /// Runs of an object's triangles.
    volumes: HashMap<u32, Vec<(Range<usize>, Setting)>>,
}

impl Project {
    /// A damaged one costs a warning, and the model shows without it.
    pub fn read(importer: &mut Importer<'_>, archive: &mut Package<'_>) -> Result<Self> {
        let mut project = Self::default();
        match project.add(importer, archive) {
            Err(fault) if fault.kind.ends_import() => return Err(fault),
            Err(fault) => importer.warn_of(archive.path, fault, "the slicer's settings are left out"),
            Ok(()) => {}
        }
        Ok(project)
    }

    fn add(&mut self, importer: &mut Importer<'_>, archive: &mut Package<'_>) -> Result<()> {
        if let Some(file) = archive.parts.get("Metadata/project_settings.config", importer.budget)? {
            #[derive(Default, serde::Deserialize)]
            struct Settings {
                filament_colour: Vec<String>,
            }
            let settings: Settings = serde_json::from_str(&files::text(&file)).unwrap_or_default();
            self.filaments =
                settings.filament_colour.iter().map(|text| filament(text).unwrap_or(Color::WHITE)).collect();
        } else if let Some(file) = archive.parts.get("Metadata/Slic3r_PE.config", importer.budget)? {
            self.filaments = prusa_filaments(&files::text(&file));
        }
        for name in ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"] {
            let Some(file) = archive.parts.get(name, importer.budget)? else { continue };
            let text = xml::text(importer, archive.path, &file);
            let tree = Tree::parse(&text, importer.budget).within(|| name)?;
            tree.root().all("object").try_for_each(|object| self.add_object(object)).within(|| name)?;
        }
        Ok(())
    }

    fn add_object(&mut self, object: Element<'_>) -> Result<()> {
        let index = |element: Element<'_>, name| element.index_in(&element.require(name)?);
        let id = index(object, "id")?;
        self.objects.insert(id, Setting::of(object));
        for part in object.all("part") {
            self.components.insert((id, index(part, "id")?), Setting::of(part));
        }
        for volume in object.all("volume") {
            let triangles = index(volume, "firstid")? as usize..index(volume, "lastid")? as usize + 1;
            self.volumes.entry(id).or_default().push((triangles, Setting::of(volume)));
        }
        Ok(())
    }

    pub fn object(&self, id: u32) -> Setting {
        self.objects.get(&id).cloned().unwrap_or_default()
    }

    pub fn component(&self, object: u32, component: u32) -> Setting {
        self.components.get(&(object, component)).cloned().unwrap_or_default()
    }

    pub fn volumes(&self, object: u32) -> &[(Range<usize>, Setting)] {
        self.volumes.get(&object).map_or(&[], Vec::as_slice)
    }
}

fn filament(text: &str) -> Option<Color> {
    text.trim_matches([' ', '"']).parse::<Color>().ok().map(|color| color.with_alpha(1.0))
}

/// An extruder's colour, if it has one, counts before its filament's.
fn prusa_filaments(config: &str) -> Vec<Color> {
    let list = |key: &str| {
        let line = config
            .lines()
            .find_map(|line| line.trim_start_matches([';', ' ']).strip_prefix(key)?.trim().strip_prefix('='));
        Vec::from_iter(line.into_iter().flat_map(|line| line.split(';')).map(filament))
    };
    let (extruders, filaments) = (list("extruder_colour"), list("filament_colour"));
    let color =
        |index: usize| [&extruders, &filaments].iter().find_map(|list| *list.get(index)?).unwrap_or(Color::WHITE);
    (0..extruders.len().max(filaments.len())).map(color).collect()
}

/// The filament that covers most of a painted triangle.
///
/// The text is a tree in hexadecimal digits, from the last to the first. A digit's low two bits say how many sides are split,
/// into one more child than that. With none, its high two are the filament, and 3 means that the next digits add to it.
pub(super) fn painted_filament(text: &str) -> u8 {
    let mut digits = text.chars().rev().filter_map(|digit| digit.to_digit(16));
    let (mut shares, mut pending) = ([0f32; 33], vec![1.0]);
    while let Some((share, digit)) = pending.pop().zip(digits.next()) {
        let (children, mut filament) = (digit as usize % 4 + 1, digit as usize / 4);
        if children > 1 {
            pending.extend(std::iter::repeat_n(share / children as f32, children));
            continue;
        }
        let mut goes_on = filament == 3;
        while let Some(more) = goes_on.then(|| digits.next()).flatten() {
            (filament, goes_on) = (filament + more as usize, more == 15);
        }
        shares[filament.min(32)] += share;
    }
    (0..33u8).rev().max_by(|&a, &b| shares[usize::from(a)].total_cmp(&shares[usize::from(b)])).unwrap_or(0)
}
