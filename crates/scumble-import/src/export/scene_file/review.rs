//! What a view and a saved view have in common, and the rest of a design review.

use scumble_scene::{Dimension, Drawing, Ghost, Ground, NodeId, NodeSet, SavedView, Section, View, Visibility};

use super::json::{Json, Keys, Spell, put_differing};
use super::plan::Plan;
use crate::scene_file::Degrees;

/// The keys that both have.
pub(super) fn shown(SavedView { sections, drawing, dimensions, visibility, .. }: &SavedView, plan: &Plan<'_>) -> Keys {
    let mut keys = Keys::default().with("drawing", drawing.map(self::drawing));
    keys.put_list("sections", sections.iter().map(section));
    keys.put_list("dimensions", dimensions.iter().map(dimension));
    keys.append(self::visibility(visibility, plan));
    keys
}

/// Those of the view alone.
pub(super) fn keys(view: &View) -> Keys {
    let ground = view.ground.map(|ground| {
        let mut keys = Keys::default();
        put_differing!(keys, ground, Ground::default(); height, opacity);
        keys.or_true()
    });
    let unit = view.guides.unit.as_ref().map(|unit| match unit.length {
        1.0 => unit.name.spell(),
        length => Keys::default().with("name", &unit.name).with("length", length).spell(),
    });
    Keys::default().with("ground", ground).with("unit", unit)
}

pub(super) fn nodes_of(shown: &Visibility) -> impl Iterator<Item = NodeId> {
    let sets = [Some(&shown.hidden), shown.isolated.as_ref(), shown.ghost.as_ref().map(|ghost| &ghost.nodes)];
    sets.into_iter().flatten().flat_map(|nodes| nodes.iter().copied())
}

fn drawing(drawing: Drawing) -> Json {
    let (mut keys, default) = (Keys::default(), Drawing::new(drawing.style));
    put_differing!(keys, drawing, Drawing::default(); style);
    keys.put("angle", (drawing.angle != default.angle).then(|| Degrees::of(drawing.angle)));
    put_differing!(keys, drawing, default; hidden_edges, silhouettes, hatching, color, width, paper);
    keys.or_true()
}

fn section(section: &Section) -> Keys {
    let mut keys = Keys::default().with("point", section.point).with("normal", section.normal);
    put_differing!(keys, section, Section::new(section.point, section.normal); capped, cap_color, corner);
    keys
}

fn dimension(dimension: &Dimension) -> Option<Keys> {
    Some(match dimension {
        Dimension::Distance(points) => Keys::default().with("distance", points),
        Dimension::Angle(points) => Keys::default().with("angle", points),
        Dimension::Diameter(circle) => {
            let keys = Keys::default().with("center", circle.center).with("normal", circle.normal);
            Keys::default().with("diameter", keys.with("radius", circle.radius))
        }
        _ => return None,
    })
}

fn visibility(shown: &Visibility, plan: &Plan<'_>) -> Keys {
    let ids = |nodes: &NodeSet| {
        let mut ids = plan.ids_of(nodes.iter().copied());
        ids.sort_unstable();
        ids
    };
    let ghost = shown.ghost.as_ref().map(|ghost| {
        let mut keys = Keys::default().with("nodes", &ids(&ghost.nodes)[..]);
        put_differing!(keys, ghost, Ghost::new([]); inverted, tint, pickable);
        keys
    });
    let mut keys = Keys::default();
    keys.put_list("hidden", ids(&shown.hidden));
    keys.with("isolated", shown.isolated.as_ref().map(|nodes| Json::list(ids(nodes)))).with("ghost", ghost)
}
