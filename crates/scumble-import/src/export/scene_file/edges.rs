//! Finds the nodes that need an `edges` key. Such a key holds for a whole subtree, and a scene knows only each node's own edges.

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::{Edges, NodeId, Scene, Topology};

use super::json::{Json, Keys, Spell, put_differing};
use super::plan::Plan;
use crate::error::Result;
use crate::scene_file::Degrees;

pub(super) fn switches(scene: &Scene, plan: &Plan<'_>) -> Result<FxHashMap<NodeId, Option<Edges>>> {
    let (mut switches, mut in_effect) = (FxHashMap::default(), FxHashMap::default());
    for &node in &plan.order {
        let of_file = plan.members.get(&node).and_then(|&(place, index)| plan.uses[place].original.nodes[index].edges);
        let inherited = scene.parent(node)?.and_then(|parent| in_effect.get(&parent).copied());
        let expected = of_file.unwrap_or(inherited);
        let wanted = match plan.holders.get(&node) {
            Some(&place) => commonest(scene, &plan.uses[place].nodes)?,
            None => own(scene, node)?,
        };
        let edges = wanted.unwrap_or(expected);
        switches.extend((edges != expected).then_some((node, edges)));
        in_effect.extend(edges.map(|edges| (node, edges)));
    }
    Ok(switches)
}

/// A node's edges, or that it has none. `None` if it has no triangles, so that any key would do.
fn own(scene: &Scene, node: NodeId) -> Result<Option<Option<Edges>>> {
    let has_triangles =
        |part: &scumble_scene::Part| scene.mesh(part.mesh).is_ok_and(|it| it.topology == Topology::Triangles);
    let is_surface = scene.content(node).is_ok_and(|content| content.parts().iter().any(has_triangles));
    Ok(if is_surface { Some(scene.edges_apart(node)?.0) } else { None })
}

/// By Boyer and Moore's vote, which finds a majority if there is one.
fn commonest(scene: &Scene, nodes: &[NodeId]) -> Result<Option<Option<Edges>>> {
    let (mut leader, mut lead) = (None, 0_usize);
    for &node in nodes {
        match own(scene, node)? {
            None => {}
            vote if vote == leader => lead += 1,
            vote if lead == 0 => (leader, lead) = (vote, 1),
            _ => lead -= 1,
        }
    }
    Ok(leader)
}

pub(super) fn spell(switch: Option<Edges>) -> Json {
    let Some(edges) = switch else { return false.spell() };
    let (mut keys, default) = (Keys::default(), Edges::features());
    keys.put("angle", (edges.angle != default.angle).then(|| Degrees::of(edges.angle)));
    put_differing!(keys, edges, default; color, width);
    keys.or_true()
}
