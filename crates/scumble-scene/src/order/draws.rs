//! Lists a view's draws without a GPU, each with the reason that it could not join the one before.

use std::fmt::{self, Display};

use scumble_draw::Flags;

use super::{Batch, Geometry, Item, Orderer, Phase, Shown};
use crate::error::Result;
use crate::handle::NodeId;
use crate::list::DrawState;
use crate::scene::{Scene, StepPose};
use crate::view::View;

/// One draw call.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCall {
    /// The node of its first item.
    pub node: NodeId,
    /// How many items it draws.
    pub items: usize,
    /// Their triangles.
    pub triangles: u64,
    /// Whether it blends, and so comes after the opaque draws of its render layer.
    pub blended: bool,
    /// All that sets it apart from the draw before. It is empty for the first.
    pub breaks: Vec<BatchBreak>,
}

/// Something that keeps two neighbouring items from sharing a draw. It prints as a few words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BatchBreak {
    /// They are in different render layers.
    RenderLayer,
    /// They are different kinds of thing, such as a mesh and an SDF shape.
    Kind,
    /// Only one has a skin or morph weights.
    Deformation,
    /// They treat alpha differently: opaque, masked, blended, additive or as glass.
    AlphaMode,
    /// Only one is double-sided.
    Sidedness,
    /// Only one is mirrored, so their triangles wind in opposite ways.
    Winding,
    /// Their depth biases differ.
    DepthBias,
    /// Their samplers differ, or their textures are not in one array.
    Textures,
    /// Only one is clipped.
    Clip,
    /// They need different shaders for another reason.
    Shader,
    /// Their meshes differ, and one is blended and either deformed or large.
    Mesh,
    /// They are at different levels of detail of such a mesh.
    LevelOfDetail,
    /// The view, or a flag on one of them, turns batching off.
    BatchingOff,
    /// Nothing but the order in which they must be drawn.
    Order,
}

impl Display for BatchBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::RenderLayer => "render layer",
            Self::Kind => "kind",
            Self::Deformation => "deformation",
            Self::AlphaMode => "alpha mode",
            Self::Sidedness => "sidedness",
            Self::Winding => "winding",
            Self::DepthBias => "depth bias",
            Self::Textures => "textures",
            Self::Clip => "clip",
            Self::Shader => "shader",
            Self::Mesh => "mesh",
            Self::LevelOfDetail => "level of detail",
            Self::BatchingOff => "batching off",
            Self::Order => "order",
        })
    }
}

impl Scene {
    /// The draws that [`plan`](Self::plan) counts, in drawing order.
    pub fn draws(&self, view: &View) -> Result<Vec<DrawCall>> {
        let (frame, posed) = (view.frame(self)?, self.posed(StepPose::Interpolated));
        let (mut orderer, mut batches) = (Orderer::default(), Vec::new());
        let shown = Shown::new(self, &view.visibility);
        for phase in [Phase::Opaque, Phase::Blended] {
            let items = shown.items(self, phase);
            let ordered = orderer.sorted(&posed, (view, &frame, &shown), (phase, phase.merging()), &items);
            let first = |batch: &Batch| items[ordered.indices[batch.range.start as usize] as usize];
            batches.extend(ordered.batches.iter().map(|batch| (batch.clone(), first(batch), phase)));
        }
        batches.sort_by_key(|(batch, ..)| batch.render_layer);

        let (mut draws, mut before) = (Vec::<DrawCall>::new(), None);
        for (batch, item, phase) in &batches {
            let (this, items, triangles) = ((batch, item), batch.range.len(), self.triangles_in(batch));
            match draws.last_mut().filter(|_| batch.merged) {
                Some(draw) => (draw.items, draw.triangles) = (draw.items + items, draw.triangles + triangles),
                None => draws.push(DrawCall {
                    node: self.slots.id(self.slots.owner(item.slot).unwrap_or(item.slot)),
                    items,
                    triangles,
                    blended: *phase == Phase::Blended,
                    breaks: before.map(|before| breaks(self, view, [before, this])).unwrap_or_default(),
                }),
            }
            before = Some(this);
        }
        Ok(draws)
    }
}

fn breaks(scene: &Scene, view: &View, pair: [(&Batch, &Item); 2]) -> Vec<BatchBreak> {
    let list = scene.render_list();
    let ([first, second], [a, b]) = (pair.map(|(batch, _)| batch), pair.map(|(_, item)| *list.state(item)));
    let deformed = |state: DrawState| matches!(state.geometry, Geometry::Mesh { deformed: true, .. });
    let meshes = a.geometry.is_mesh() && b.geometry.is_mesh();
    let deformation = meshes && deformed(a) != deformed(b);
    let DrawState { geometry, blend, double_sided, mirrored, depth_bias, textures, clipped, .. } = b;
    #[allow(clippy::needless_update, reason = "state that has no break of its own counts as the shader")]
    let shader = b != DrawState { geometry, blend, double_sided, mirrored, depth_bias, textures, clipped, ..a };
    let alone = pair.iter().any(|(_, item)| list.traits(item).flags.contains(Flags::NO_BATCHING));
    let merges = |it: &Batch, state: DrawState| state.blend.is_opaque() || scene.can_cut_into_pieces(it.state, it.mesh);
    let apart = meshes && !(merges(first, a) && merges(second, b));
    let causes = [
        (BatchBreak::RenderLayer, first.render_layer != second.render_layer),
        (BatchBreak::Kind, a.geometry != geometry && !deformation),
        (BatchBreak::Deformation, deformation),
        (BatchBreak::AlphaMode, a.blend != blend),
        (BatchBreak::Sidedness, a.double_sided != double_sided),
        (BatchBreak::Winding, a.mirrored != mirrored),
        (BatchBreak::DepthBias, a.depth_bias != depth_bias),
        (BatchBreak::Textures, a.textures != textures),
        (BatchBreak::Clip, a.clipped != clipped),
        (BatchBreak::Shader, shader),
        (BatchBreak::Mesh, apart && first.mesh != second.mesh),
        (BatchBreak::LevelOfDetail, apart && first.mesh == second.mesh && first.lod != second.lod),
        (BatchBreak::BatchingOff, alone || !view.batching),
    ];
    let breaks: Vec<_> = causes.into_iter().filter_map(|(cause, holds)| holds.then_some(cause)).collect();
    if breaks.is_empty() { vec![BatchBreak::Order] } else { breaks }
}
