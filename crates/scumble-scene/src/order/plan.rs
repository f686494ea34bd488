//! Counts what a view would draw, without a GPU.

use super::{Batch, Orderer, Phase, Shown};
use crate::error::Result;
use crate::mesh::Topology;
use crate::scene::{Scene, StepPose};
use crate::view::View;

/// What a view of a scene draws.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawPlan {
    /// The items in the scene's render list: one for each mesh of each shown node or instance.
    pub items: usize,
    /// The items that the view's layer mask and culling leave.
    pub drawn: usize,
    /// Their triangles, at the chosen levels of detail.
    pub triangles: u64,
    /// The draw calls that they need.
    pub draws: usize,
    /// How many of those need another pipeline or other textures than the one before.
    pub state_changes: usize,
}

impl Scene {
    /// Culls, sorts and batches a view on the CPU, and counts the result.
    pub fn plan(&self, view: &View) -> Result<DrawPlan> {
        let (frame, posed) = (view.frame(self)?, self.posed(StepPose::Interpolated));
        let (mut plan, mut orderer, mut state) = (DrawPlan::default(), Orderer::default(), None);
        let shown = Shown::new(self, &view.visibility);
        for phase in [Phase::Opaque, Phase::Blended] {
            let ordered =
                orderer.sorted(&posed, (view, &frame, &shown), (phase, phase.merging()), &shown.items(self, phase));
            plan.items += self.render_list().count(phase);
            plan.drawn += ordered.indices.len();
            for batch in ordered.batches {
                plan.triangles += self.triangles_in(batch);
                plan.draws += usize::from(!batch.merged);
                plan.state_changes += usize::from(state.replace(batch.state) != Some(batch.state));
            }
        }
        Ok(plan)
    }

    pub(super) fn triangles_in(&self, batch: &Batch) -> u64 {
        let mesh = self.meshes.at(batch.mesh).map(|stored| &stored.value.mesh);
        let mesh = mesh.filter(|mesh| mesh.topology == Topology::Triangles);
        let indices = mesh.and_then(|mesh| mesh.levels().nth(batch.lod.into())).unwrap_or_default();
        (indices.len() / 3) as u64 * batch.range.len() as u64
    }
}
