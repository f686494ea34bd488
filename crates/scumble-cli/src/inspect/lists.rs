//! The long parts of the report: the tree, the materials and the draws. Rows refer to one another by index.

use std::collections::HashMap;

use scumble::{AlphaMode, Content, Material, NodeId, Scalars, Scene, View};
use serde::Serialize;

use crate::Result;
use crate::facts::{self, Facts};
use crate::terminal::significant;

/// Deeper nodes are indented no further, so that the text grows in step with the nodes.
const MAX_INDENT: usize = 24;
/// The letters of a value of metadata that a line shows.
const MAX_VALUE: usize = 60;

#[derive(Serialize)]
pub struct Lists<'a> {
    /// Flat, with parents first, so that any depth can be written and parsed.
    tree: Vec<NodeRow<'a>>,
    material_list: Vec<MaterialRow<'a>>,
    draw_list: Vec<DrawRow<'a>>,
}

#[derive(Serialize)]
struct NodeRow<'a> {
    name: Option<&'a str>,
    parent: Option<usize>,
    depth: usize,
    kind: &'static str,
    visible: bool,
    instances: Option<usize>,
    triangles: usize,
    points: usize,
    splats: usize,
    voxels: usize,
    materials: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scalars: Vec<&'a str>,
    #[serde(skip_serializing_if = "Facts::is_empty")]
    metadata: Facts,
    /// How many times it is drawn, if it is shown.
    #[serde(skip)]
    copies: usize,
    #[serde(skip)]
    is_shown: bool,
}

#[derive(Serialize)]
struct MaterialRow<'a> {
    name: Option<&'a str>,
    color: [f32; 4],
    metallic: f32,
    roughness: f32,
    alpha_mode: &'static str,
    unlit: bool,
    double_sided: bool,
    textures: Vec<TextureRow<'a>>,
}

#[derive(Serialize)]
struct TextureRow<'a> {
    slot: String,
    name: Option<&'a str>,
    size: [u32; 2],
}

#[derive(Serialize)]
struct DrawRow<'a> {
    node: usize,
    name: Option<&'a str>,
    items: usize,
    triangles: u64,
    blended: bool,
    breaks: Vec<String>,
}

impl<'a> Lists<'a> {
    pub fn new(scene: &'a Scene, view: &View) -> Result<Self> {
        let materials: HashMap<_, _> = scene.materials().map(|(id, _)| id).zip(0..).collect();
        let (mut tree, mut rows) = (Vec::<NodeRow<'_>>::new(), HashMap::<NodeId, usize>::new());
        for node in scene.nodes() {
            let (parent, content) = (scene.parent(node)?.map(|parent| rows[&parent]), scene.content(node)?);
            let (meshes, properties) =
                (content.parts().iter().map(|part| scene.mesh(part.mesh)), scene.properties(node)?);
            rows.insert(node, tree.len());
            let (visible, instances) = (properties.visible && properties.enabled, scene.instance_count(node)?);
            let is_shown = visible && parent.is_none_or(|parent| tree[parent].is_shown);
            let copies = scene.instances(node)?.filter(|(_, instance)| instance.visible).count();
            tree.push(NodeRow {
                name: scene.name(node)?,
                parent,
                depth: parent.map_or(0, |parent| tree[parent].depth + 1),
                kind: content.kind(),
                visible,
                instances,
                is_shown,
                copies: if instances.is_some() { copies } else { 1 },
                points: facts::point_count(scene, node)?,
                splats: if let Content::Splats(splats) = content { splats.len() } else { 0 },
                voxels: if let Content::Volume(volume) = content { volume.voxels.stored().len() } else { 0 },
                scalars: scene.scalars(node)?.into_iter().map(Scalars::name).collect(),
                metadata: Facts(scene.metadata(node)?.clone()),
                triangles: meshes.flatten().map(|mesh| mesh.triangle_count()).sum(),
                materials: content.parts().iter().map(|part| materials[&part.material]).collect(),
            });
        }
        let draws = scene.draws(view)?.into_iter().map(|draw| DrawRow {
            node: rows[&draw.node],
            name: tree[rows[&draw.node]].name,
            items: draw.items,
            triangles: draw.triangles,
            blended: draw.blended,
            breaks: draw.breaks.iter().map(ToString::to_string).collect(),
        });
        let material_list = scene.materials().map(|(_, material)| MaterialRow::new(scene, material));
        Ok(Self { draw_list: draws.collect(), material_list: material_list.collect::<Result<_>>()?, tree })
    }

    /// The points, the splats and the voxels that are shown.
    pub fn counts(&self) -> [usize; 3] {
        let shown = || self.tree.iter().filter(|row| row.is_shown);
        [0, 1, 2].map(|kind| shown().map(|row| [row.points, row.splats, row.voxels][kind] * row.copies).sum())
    }

    /// The lengths of the texts that the first `limit` rows take from elsewhere, any number of times each.
    pub fn repeated_lengths(&self, limit: usize) -> impl Iterator<Item = usize> {
        let textures = self.material_list.iter().take(limit).flat_map(|row| &row.textures).map(|row| row.name);
        let names = self.draw_list.iter().take(limit).map(|row| row.name).chain(textures).flatten();
        let nodes = || self.tree.iter().take(limit);
        let names = names.chain(nodes().flat_map(|row| row.scalars.iter().copied())).map(str::len);
        names.chain(nodes().flat_map(|row| row.metadata.lengths()))
    }

    /// The lists as text, with at most `limit` rows of each.
    pub fn lines(&self, limit: usize) -> impl Iterator<Item = String> {
        let tree = section("tree", &self.tree, limit, NodeRow::line);
        let materials = section("materials", &self.material_list, limit, MaterialRow::line);
        tree.chain(materials).chain(section("draws", &self.draw_list, limit, DrawRow::line))
    }
}

pub fn section<T>(title: &str, rows: &[T], limit: usize, line: fn(&T) -> String) -> impl Iterator<Item = String> {
    let heading = (!rows.is_empty()).then(|| [String::new(), title.to_owned()]);
    let shown = rows.iter().take(limit).enumerate().map(move |(n, row)| format!("{n:>5}  {}", line(row)));
    let rest = (rows.len() > limit).then(|| format!("       and {} more (--all shows them)", rows.len() - limit));
    heading.into_iter().flatten().chain(shown).chain(rest)
}

impl NodeRow<'_> {
    fn line(&self) -> String {
        let materials: Vec<_> = self.materials.iter().map(usize::to_string).collect();
        let facts = [
            (self.kind != "empty").then(|| self.kind.to_owned()),
            (self.triangles > 0).then(|| count(self.triangles as u64, "triangle")),
            (self.points > 0).then(|| count(self.points as u64, "point")),
            (self.splats > 0).then(|| count(self.splats as u64, "splat")),
            (self.voxels > 0).then(|| count(self.voxels as u64, "voxel")),
            (!self.scalars.is_empty()).then(|| format!("scalars {}", self.scalars.join(" + "))),
            (!materials.is_empty()).then(|| format!("material {}", materials.join(" + "))),
            self.instances.map(|instances| count(instances as u64, "instance")),
            (!self.visible).then(|| "hidden".to_owned()),
        ];
        let metadata = self.metadata.texts().map(|(key, value)| match value.char_indices().nth(MAX_VALUE) {
            Some((end, _)) => format!("{key} = {}…", &value[..end]),
            None => format!("{key} = {value}"),
        });
        "  ".repeat(self.depth.min(MAX_INDENT)) + &describe(self.name, facts.into_iter().flatten().chain(metadata))
    }
}

impl<'a> MaterialRow<'a> {
    fn new(scene: &'a Scene, material: &'a Material) -> Result<Self> {
        let mut textures = Vec::new();
        for (slot, used) in &material.textures {
            let (texture, mut name) = (scene.texture(used.texture)?, String::new());
            // The scene file's spelling of the slot.
            for letter in format!("{slot:?}").chars() {
                name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
                name.push(letter.to_ascii_lowercase());
            }
            textures.push(TextureRow { slot: name, name: texture.name.as_deref(), size: texture.size });
        }
        Ok(Self {
            name: material.name.as_deref(),
            color: material.color.to_array(),
            metallic: material.metallic,
            roughness: material.roughness,
            alpha_mode: match material.alpha_mode {
                AlphaMode::Auto if material.color.a >= 1.0 => "opaque",
                AlphaMode::Opaque => "opaque",
                AlphaMode::Mask(_) => "mask",
                AlphaMode::Add => "add",
                _ => "blend",
            },
            unlit: material.unlit,
            double_sided: material.double_sided,
            textures,
        })
    }

    fn line(&self) -> String {
        let number = |value: f32| significant(value.into());
        let lit = format!("metallic {}, roughness {}", number(self.metallic), number(self.roughness));
        let mut facts = vec![format!("color {}", self.color.map(number).join(" "))];
        facts.extend([if self.unlit { "unlit".to_owned() } else { lit }, self.alpha_mode.to_owned()]);
        facts.extend(self.double_sided.then(|| "double-sided".to_owned()));
        facts.extend(self.textures.iter().map(|row| format!("{} texture {}x{}", row.slot, row.size[0], row.size[1])));
        describe(self.name, facts)
    }
}

impl DrawRow<'_> {
    fn line(&self) -> String {
        let first = self.name.map_or_else(|| format!("node {}", self.node), str::to_owned);
        let (items, triangles) = (count(self.items as u64, "item"), count(self.triangles, "triangle"));
        let blended = if self.blended { ", blended" } else { "" };
        let breaks =
            if self.breaks.is_empty() { String::new() } else { format!("; differs in {}", self.breaks.join(", ")) };
        format!("{items} from {first}, {triangles}{blended}{breaks}")
    }
}

fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn describe(name: Option<&str>, facts: impl IntoIterator<Item = String>) -> String {
    let (name, facts) = (name.unwrap_or("(unnamed)"), facts.into_iter().collect::<Vec<_>>().join(", "));
    if facts.is_empty() { name.to_owned() } else { format!("{name}: {facts}") }
}
