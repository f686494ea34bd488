//! What every format is read into: nodes that can be placed in the scene any number of times.
//!
//! A model's meshes, materials and textures are in the scene already, so its copies share them and batch.

mod change;
mod placing;
#[cfg(any(feature = "3mf", feature = "collada"))]
pub(crate) mod templates;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use change::Change;
use glam::{DAffine3, DQuat, DVec3, Mat4};
pub(crate) use placing::Placing;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    Content, Edges, Ghost, JointKind, MaterialId, Metadata, Mimic, Node, NodeId, SavedView, Scene, Track, Transform,
    UpAxis, View, Visibility,
};

use crate::choice::Choice;
use crate::origins::{Assets, Borrowed, Source, Stance, Swaps};
use crate::viewpoint::Shot;

/// A file's nodes. They refer to one another by their index in `nodes`.
#[derive(Default)]
pub(crate) struct Model {
    file: PathBuf,
    /// `None` if it was given in memory.
    pub source: Option<Arc<Source>>,
    /// Parents come before their children, and siblings in order.
    nodes: Vec<ModelNode>,
    /// With instances, and with included models at each use.
    node_count: u64,
    include_depth: usize,
    copied_bytes: OnceCell<u64>,
    assets: OnceCell<Assets>,
    pub skins: Vec<ModelSkin>,
    pub animations: Vec<ModelAnimation>,
    pub robots: Vec<ModelRobot>,
    /// The nodes that turn edges on or off for their subtrees.
    pub edges: HashMap<usize, Option<Edges>>,
    /// Once all are placed, each list of nodes becomes the last children of a node, or of the model itself.
    pub adoptions: Vec<(Option<usize>, Vec<usize>)>,
    pub cameras: Vec<Shot<usize>>,
    /// The settings that the file asks to be shown with. Their camera, size and visibility mean nothing.
    pub settings: Option<View>,
    pub is_metered: bool,
    pub visibility: ModelVisibility,
    /// The node of each of the view's colour bars.
    pub legends: Vec<Option<usize>>,
    /// Their own visibility means nothing.
    pub saved_views: Vec<(SavedView, ModelVisibility)>,
    pub transparency: Option<scumble_scene::Transparency>,
    pub time: Option<f64>,
    /// The axis that its format fixes or that it states.
    pub up: Option<UpAxis>,
    /// Whether that holds whatever an option says.
    pub upright: bool,
    /// The unit that it states. Its nodes are in metres.
    pub metres_per_unit: Option<f64>,
    /// Of the file as a whole.
    pub metadata: Metadata,
    /// Only a scene file has any.
    pub borrowed: Option<Borrowed>,
    /// What a glTF file lists. See [`Imported`](crate::Imported).
    pub scenes: Vec<Option<String>>,
    pub variants: Vec<String>,
    pub extensions: Vec<String>,
}

struct ModelNode {
    parent: Option<usize>,
    node: Node,
    role: Role,
}

/// What a node of a model does, besides being placed.
pub(crate) enum Role {
    Plain,
    /// The top-level nodes of another model become its first children.
    Holder(Box<Included>),
    /// It stands for a node of the model that its parent holds, and gives that some of its own values.
    Change(Box<Change>),
}

pub(crate) struct Included {
    pub model: Rc<Model>,
    pub stance: Stance,
    pub swaps: Swaps,
    pub has_clips: bool,
    pub joints: Vec<(String, f64)>,
    /// What the changes stand for, in their order.
    pub targets: Vec<Choice>,
}

impl Role {
    fn included(&self) -> Option<&Included> {
        if let Self::Holder(included) = self { Some(included) } else { None }
    }
}

pub(crate) struct ModelSkin {
    /// Each joint, with its inverse bind matrix. One that is `None` has been removed.
    pub joints: Vec<(Option<usize>, Mat4)>,
    /// The nodes that wear it.
    pub users: Vec<usize>,
}

pub(crate) struct ModelAnimation {
    pub name: Option<String>,
    pub looping: bool,
    pub tracks: Vec<(usize, Track)>,
    pub material_tracks: Vec<(MaterialId, Track)>,
}

pub(crate) struct ModelRobot {
    pub name: String,
    pub joints: Vec<ModelJoint>,
    /// Whether its nodes are at their joints' origins, and mimics have yet to take their offsets.
    pub is_unposed: bool,
}

/// A [`Joint`](scumble_scene::Joint) whose node is an index.
pub(crate) struct ModelJoint {
    pub name: String,
    pub node: usize,
    pub kind: JointKind,
    pub axis: DVec3,
    pub origin: Transform,
    pub limits: Option<[f64; 2]>,
    pub mimic: Option<Mimic>,
}

/// A [`Visibility`] whose nodes are indices.
#[derive(Default)]
pub(crate) struct ModelVisibility {
    pub hidden: Vec<usize>,
    pub isolated: Option<Vec<usize>>,
    pub ghost: Option<(Vec<usize>, Ghost)>,
}

impl ModelVisibility {
    fn placed(&self, ids: &[NodeId]) -> Visibility {
        let (set, mut shown) =
            (|nodes: &Vec<usize>| nodes.iter().map(|&node| ids[node]).collect(), Visibility::default());
        (shown.hidden, shown.isolated) = (set(&self.hidden), self.isolated.as_ref().map(set));
        shown.ghost = self.ghost.clone().map(|(nodes, mut ghost)| {
            ghost.nodes = set(&nodes);
            ghost
        });
        shown
    }
}

fn distinct<T: Copy + Eq + Hash>(mut list: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    list.retain(|&item| seen.insert(item));
    list
}

impl Model {
    pub fn new(file: &Path) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    /// Adds a node, and returns its index.
    pub fn add(&mut self, parent: Option<usize>, node: Node) -> usize {
        self.add_as(parent, node, Role::Plain)
    }

    pub fn add_as(&mut self, parent: Option<usize>, node: Node, role: Role) -> usize {
        self.node_count = self.node_count.saturating_add(1 + node.instances.as_ref().map_or(0, Vec::len) as u64);
        if let Some(Included { model, stance, .. }) = role.included() {
            let turn = u64::from(model.turn(*stance).is_some());
            self.node_count = self.node_count.saturating_add(model.node_count).saturating_add(turn);
            self.include_depth = self.include_depth.max(model.include_depth + 1);
        }
        self.nodes.push(ModelNode { parent, node, role });
        self.nodes.len() - 1
    }

    fn turn(&self, Stance { told, world }: Stance) -> Option<DQuat> {
        let own = told.filter(|_| !self.upright).or(self.up)?;
        (own != world).then(|| own.rotation_to(world))
    }

    pub fn node_count(&self) -> u64 {
        self.node_count
    }

    /// About how much memory one use of the finished model takes, in the scene and in the lists that draw it.
    pub fn copied_bytes(&self) -> u64 {
        const NODE: u64 = 512;
        const INSTANCE: u64 = 192;
        /// For content other than meshes, which a node keeps in a box or lays out for itself.
        const CONTENT: u64 = 512;
        /// For an entry of any list: a part, a weight, a joint or a track.
        const ENTRY: u64 = 64;
        /// For a dash, as an outline and as curves to draw.
        const DASH: u64 = 1024;
        let entries = |copies: usize, count: usize| ENTRY.saturating_mul(copies as u64).saturating_mul(count as u64);
        let name = |name: &Option<String>| name.as_ref().map_or(0, String::len) as u64;
        *self.copied_bytes.get_or_init(|| {
            let nodes = self.nodes.iter().flat_map(|ModelNode { node, role, .. }| {
                let (copies, parts) = (node.instances.as_ref().map_or(1, Vec::len), node.content.parts().len());
                let included = role.included().map_or(0, |it| it.model.copied_bytes());
                let dashes = if let Content::Path(shape) = &node.content { shape.dash_count() } else { 0 };
                let has_content = node.content.parts().is_empty() && !matches!(node.content, Content::Empty);
                let bursts = match &node.content {
                    Content::Particles(particles) => particles.emitter.as_ref().map_or(0, |own| own.bursts.len()),
                    _ => 0,
                };
                [
                    NODE,
                    INSTANCE * node.instances.as_ref().map_or(0, Vec::len) as u64,
                    CONTENT * u64::from(has_content),
                    entries(1, bursts),
                    name(&node.name),
                    dashes * DASH,
                    entries(copies, parts),
                    entries(1, node.morph_weights.len()),
                    included,
                ]
            });
            let skins = self.skins.iter().map(|skin| entries(skin.users.len(), skin.joints.len()));
            let clips = self
                .animations
                .iter()
                .map(|clip| CONTENT + name(&clip.name) + entries(2, clip.tracks.len() + clip.material_tracks.len()));
            let extensions = self.extensions.iter().map(|name| name.len() as u64 + ENTRY);
            let joints = self.robots.iter().flat_map(|robot| &robot.joints).map(|it| CONTENT + it.name.len() as u64);
            nodes.chain(joints).chain(skins).chain(clips).chain(extensions).fold(0, u64::saturating_add)
        })
    }

    pub fn include_depth(&self) -> usize {
        self.include_depth
    }

    /// For each of its own nodes, the matrix from its coordinates to the model's.
    fn matrices(&self) -> Vec<DAffine3> {
        let mut all: Vec<DAffine3> = Vec::new();
        for ModelNode { parent, node, .. } in &self.nodes {
            all.push(parent.map_or(DAffine3::IDENTITY, |parent| all[parent]) * node.transform.to_affine());
        }
        all
    }

    /// Those that show something, with their matrices.
    #[cfg(feature = "urdf")]
    pub fn drawables(&self) -> Vec<(DAffine3, &Node)> {
        let all = self.matrices().into_iter().zip(self.nodes.iter().map(|it| &it.node));
        all.filter(|(_, node)| node.content.is_drawable()).collect()
    }

    /// The same, to be changed before the model is finished.
    pub fn drawables_mut(&mut self) -> Vec<(DAffine3, &mut Node)> {
        let all = self.matrices().into_iter().zip(self.nodes.iter_mut().map(|it| &mut it.node));
        all.filter(|(_, node)| node.content.is_drawable()).collect()
    }

    /// What the finished model uses.
    pub fn assets(&self, scene: &Scene) -> &Assets {
        self.assets.get_or_init(|| {
            let Assets { mut meshes, mut materials, mut textures } = Assets::default();
            for ModelNode { node, role, .. } in &self.nodes {
                meshes.extend(node.content.parts().iter().map(|part| part.mesh));
                materials.extend(node.content.materials().chain(node.overrides.material));
                textures.extend(node.content.mark_texture().map(|used| used.texture));
                if let Some(Included { model, swaps, .. }) = role.included() {
                    let inner = model.assets(scene);
                    meshes.extend(inner.meshes.iter().map(|&id| swaps.mesh(id)));
                    materials.extend(inner.materials.iter().map(|&id| swaps.material(id)));
                    textures.extend(&inner.textures);
                }
            }
            let materials = distinct(materials);
            let of_materials = materials.iter().flat_map(|&id| scene.material(id)).flat_map(|it| it.textures.values());
            textures.extend(of_materials.map(|used| used.texture));
            Assets { meshes: distinct(meshes), materials, textures: distinct(textures) }
        })
    }
}
