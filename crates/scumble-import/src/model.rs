//! What every format is read into: nodes that can be placed in the scene any number of times.
//!
//! A model's meshes, materials and textures are in the scene already, so its copies share them and batch.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DQuat, Mat4};
use scumble_scene::internal::methods::*;
use scumble_scene::{Animation, Content, Edges, MaterialId, Node, NodeId, Scene, Skin, Track, Transform, UpAxis, View};

use crate::error::Result;
use crate::imported::Imported;
use crate::viewpoint::{Shot, Viewpoint};

/// A file's nodes. They refer to one another by their index in `nodes`.
#[derive(Default)]
pub(crate) struct Model {
    file: PathBuf,
    /// Parents come before their children, and siblings in order.
    nodes: Vec<ModelNode>,
    /// With instances, and with included models at each use.
    node_count: u64,
    include_depth: usize,
    copied_bytes: OnceCell<u64>,
    pub skins: Vec<ModelSkin>,
    pub animations: Vec<ModelAnimation>,
    /// The nodes that turn edges on or off for their subtrees.
    pub edges: HashMap<usize, Option<Edges>>,
    pub cameras: Vec<Shot<usize>>,
    /// The settings that the file asks to be shown with. Their camera and size mean nothing.
    pub settings: Option<View>,
    pub transparency: Option<scumble_scene::Transparency>,
    /// The axis that its format fixes or that it states.
    pub up: Option<UpAxis>,
    /// Whether that holds whatever an option says.
    pub upright: bool,
    /// What a glTF file lists. See [`Imported`].
    pub scenes: Vec<Option<String>>,
    pub variants: Vec<String>,
    pub extensions: Vec<String>,
}

struct ModelNode {
    parent: Option<usize>,
    node: Node,
    /// Its top-level nodes become this node's first children.
    included: Option<Rc<Model>>,
}

pub(crate) struct ModelSkin {
    /// Each joint, with its inverse bind matrix.
    pub joints: Vec<(usize, Mat4)>,
    /// The nodes that wear it.
    pub users: Vec<usize>,
}

pub(crate) struct ModelAnimation {
    pub name: Option<String>,
    pub tracks: Vec<(usize, Track)>,
    pub material_tracks: Vec<(MaterialId, Track)>,
}

fn turn_node(turn: DQuat) -> Node {
    Node::empty().transform(Transform::IDENTITY.with_rotation(turn.as_quat()))
}

impl Model {
    pub fn new(file: &Path) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    /// Adds a node, with another file's model below it if one is given, and returns its index.
    pub fn add(&mut self, parent: Option<usize>, node: Node, included: Option<Rc<Model>>) -> usize {
        self.node_count = self.node_count.saturating_add(1 + node.instances.as_ref().map_or(0, Vec::len) as u64);
        if let Some(included) = &included {
            self.node_count = self.node_count.saturating_add(included.node_count);
            self.include_depth = self.include_depth.max(included.include_depth + 1);
        }
        self.nodes.push(ModelNode { parent, node, included });
        self.nodes.len() - 1
    }

    /// The model below a node that stands it along the axis of a `world`, if it needs one. `told` is what a user says of its own.
    pub fn turned(self: Rc<Self>, told: Option<UpAxis>, world: UpAxis) -> Rc<Self> {
        let Some(turn) = self.turn(told, world) else { return self };
        let mut turned = Self::new(&self.file);
        turned.add(None, turn_node(turn), Some(self));
        Rc::new(turned)
    }

    fn turn(&self, told: Option<UpAxis>, world: UpAxis) -> Option<DQuat> {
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
            let nodes = self.nodes.iter().flat_map(|ModelNode { node, included, .. }| {
                let (copies, parts) = (node.instances.as_ref().map_or(1, Vec::len), node.content.parts().len());
                let included = included.as_ref().map_or(0, |model| model.copied_bytes());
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
            nodes.chain(skins).chain(clips).chain(extensions).fold(0, u64::saturating_add)
        })
    }

    pub fn include_depth(&self) -> usize {
        self.include_depth
    }

    /// Places the model as the top one of an import. Only its own cameras and settings count. The nodes that are to show
    /// their edges are added to `edged`.
    pub fn import(
        &self,
        scene: &mut Scene,
        root: NodeId,
        up: Option<UpAxis>,
        edged: &mut Vec<(NodeId, Edges)>,
    ) -> Result<Imported> {
        let mut imported = Imported::new(&self.file, root, self.settings.clone());
        imported.transparency = self.transparency;
        (imported.scenes, imported.variants) = (self.scenes.clone(), self.variants.clone());
        let turn = self.turn(up, scene.up());
        let parent = turn.map_or(Ok(root), |turn| scene.add_child(root, turn_node(turn)))?;
        let ids = self.place(scene, (parent, None), &mut imported, edged)?;
        imported.cameras = self.cameras.iter().map(|shot| Viewpoint(shot.placed(&ids, turn))).collect();
        for section in imported.sections_mut().iter_mut().filter(|_| turn.is_some()) {
            let turn = turn.unwrap_or_default();
            (section.normal, section.point) = (turn * section.normal, turn * section.point);
        }
        Ok(imported)
    }

    /// `root` is a node, with the edges that its subtree shows.
    fn place(
        &self,
        scene: &mut Scene,
        root: (NodeId, Option<Edges>),
        imported: &mut Imported,
        edged: &mut Vec<(NodeId, Edges)>,
    ) -> Result<Vec<NodeId>> {
        let mut placed = Vec::with_capacity(self.nodes.len());
        for (index, ModelNode { parent, node, included }) in self.nodes.iter().enumerate() {
            let (parent, inherited) = parent.map_or(root, |parent| placed[parent]);
            let id = scene.add_child(parent, node.clone())?;
            let edges = self.edges.get(&index).copied().unwrap_or(inherited);
            placed.push((id, edges));
            edged.extend(edges.map(|edges| (id, edges)));
            if let Some(model) = included {
                model.place(scene, (id, edges), imported, edged).map_err(|fault| fault.in_file(&model.file))?;
            }
        }
        let ids: Vec<_> = placed.into_iter().map(|(id, _)| id).collect();
        for ModelSkin { joints, users } in &self.skins {
            let skin = Skin::new(joints.iter().map(|&(joint, joint_from_mesh)| (ids[joint], joint_from_mesh)));
            users.iter().try_for_each(|&user| scene.set_skin(ids[user], Some(skin.clone())))?;
        }
        imported.extensions.extend(self.extensions.iter().cloned());
        imported.add_animations(self.animations.iter().map(|ModelAnimation { name, tracks, material_tracks }| {
            let mut animation = Animation::new(tracks.iter().map(|(node, track)| (ids[*node], track.clone())));
            animation.name.clone_from(name);
            animation.with_material_tracks(material_tracks.iter().cloned())
        }));
        Ok(ids)
    }
}
