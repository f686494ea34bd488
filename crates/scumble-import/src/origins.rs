//! What an import remembers of where things came from, so that a scene file can name the files and hold only the changes.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::Mat4;
use scumble_scene::internal::FileStamp;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    Animation, Content, Edges, Font, Material, MaterialId, MaterialShader, MeshId, Metadata, Node, NodeId, Robot,
    Scene, Sdf, TextureId, UpAxis,
};

use crate::files::Followed;
use crate::reading::Reading;

/// What a model was read from, and how.
#[derive(Debug)]
pub(crate) struct Source {
    pub file: FileStamp,
    pub reading: Reading,
    /// Those of the files that it includes too.
    pub references: BTreeSet<Followed>,
}

/// What a model's nodes use, in the order of first use. A scene file names one by its place here.
#[derive(Debug, Default)]
pub(crate) struct Assets {
    pub meshes: Vec<MeshId>,
    pub materials: Vec<MaterialId>,
    pub textures: Vec<TextureId>,
}

/// A model as it was placed, before any change. All its uses share one.
#[derive(Debug)]
pub(crate) struct Original {
    pub source: Arc<Source>,
    pub stance: Stance,
    pub metadata: Metadata,
    /// Depth first.
    pub nodes: Vec<OriginalNode>,
    /// With the clock at their last change.
    pub meshes: Vec<(MeshId, u64)>,
    pub textures: Vec<(TextureId, u64)>,
    pub materials: Vec<(MaterialId, Material)>,
}

/// What decides how a model is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stance {
    /// What a user says is up in it.
    pub told: Option<UpAxis>,
    /// The axis that it is stood along.
    pub world: UpAxis,
}

#[derive(Debug)]
pub(crate) struct OriginalNode {
    pub parent: Option<usize>,
    /// Without its skin.
    pub node: Node,
    /// Joints are places in the list of nodes.
    pub skin: Option<Vec<(Option<usize>, Mat4)>>,
    /// If it turns edges on or off for its subtree.
    pub edges: Option<Option<Edges>>,
}

/// The assets that one use of a model has in place of the model's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Swaps {
    pub meshes: HashMap<MeshId, MeshId>,
    pub materials: HashMap<MaterialId, MaterialId>,
}

impl Swaps {
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty() && self.materials.is_empty()
    }

    pub fn mesh(&self, id: MeshId) -> MeshId {
        self.meshes.get(&id).copied().unwrap_or(id)
    }

    pub fn material(&self, id: MaterialId) -> MaterialId {
        self.materials.get(&id).copied().unwrap_or(id)
    }

    pub fn apply(&self, node: &mut Node) {
        node.overrides.material = node.overrides.material.map(|id| self.material(id));
        let parts = match &mut node.content {
            Content::Mesh(part) => std::slice::from_mut(part),
            Content::Parts(parts) => parts,
            Content::Sdf(shape) => return shape.material = self.material(shape.material),
            _ => return,
        };
        for part in parts {
            (part.mesh, part.material) = (self.mesh(part.mesh), self.material(part.material));
        }
    }
}

/// One placing of a model.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    /// The node that holds it.
    pub holder: NodeId,
    pub original: Arc<Original>,
    /// One for each of the original's.
    pub nodes: Vec<NodeId>,
    pub swaps: Swaps,
    pub clips: Vec<Animation>,
    pub robots: Vec<Robot>,
}

/// What a scene file's own nodes took from other files, or spelt in a way that a scene does not keep.
#[derive(Clone, Debug, Default)]
pub(crate) struct Borrowed {
    /// With the clock at their last change.
    pub images: HashMap<TextureId, (FileStamp, u64)>,
    pub fonts: Vec<(Font, FileStamp)>,
    pub shaders: Vec<(MaterialShader, FileStamp)>,
    pub shapes: Vec<(Sdf, String)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Origins {
    /// The imported model or, for a scene file, those that it names.
    pub uses: Vec<Use>,
    /// Only a scene file has any.
    pub borrowed: Option<Borrowed>,
}

/// The scene's clock when a mesh last changed.
pub(crate) fn mesh_stamp(scene: &Scene, id: MeshId) -> Option<u64> {
    scene.mesh(id).ok().and(scene.mesh_arena().at(id.index())).map(|stored| stored.stamp)
}

pub(crate) fn texture_stamp(scene: &Scene, id: TextureId) -> Option<u64> {
    scene.texture(id).ok().and(scene.texture_arena().at(id.index())).map(|stored| stored.stamp)
}

/// A clip without the tracks of what has been removed.
pub(crate) fn surviving(scene: &Scene, clip: &Animation) -> Animation {
    let mut clip = clip.clone();
    clip.tracks.retain(|(node, _)| scene.contains(*node));
    clip.material_tracks.retain(|(material, _)| scene.material(*material).is_ok());
    clip
}

// Nothing here changes after an import, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Origins {}
impl std::panic::RefUnwindSafe for Origins {}
