//! Eye-dome lighting and a view's guides.

use scumble_scene::{ColorBar, EyeDome, Guides, ScaleBar, TickedAxes, View};

use super::json::{Keys, put_differing};
use super::plan::Plan;

pub(super) fn keys(View { eye_dome, guides, .. }: &View, plan: &Plan<'_>) -> Keys {
    let dome = eye_dome.map(|dome| {
        let mut keys = Keys::default();
        put_differing!(keys, dome, EyeDome::default(); strength, radius);
        keys.or_true()
    });
    // The bar of a node that is gone shows nothing.
    let bars = guides
        .color_bars
        .iter()
        .filter(|bar| bar.color_map.is_some() || bar.node.is_none_or(|node| plan.ids.contains_key(&node)));
    let bars = bars.map(|bar| {
        let mut keys =
            Keys::default().with("node", bar.node.and_then(|node| plan.ids.get(&node))).with("anchor", bar.anchor);
        put_differing!(keys, bar, ColorBar::default(); color_map, title, horizontal);
        keys
    });
    let scale_bar = guides.scale_bar.as_ref().map(|bar| {
        let mut keys = Keys::default();
        put_differing!(keys, bar, ScaleBar::default(); anchor);
        keys.or_true()
    });
    let axes = guides.axes.as_ref().map(|axes| {
        let mut keys = Keys::default().with("bounds", axes.bounds.map(|bounds| [bounds.min, bounds.max]));
        put_differing!(keys, axes, TickedAxes::default(); titles, scale);
        keys.or_true()
    });
    let mut keys = Keys::default().with("eye_dome", dome).with("scale_bar", scale_bar).with("axes", axes);
    keys.put_list("color_bar", bars);
    put_differing!(keys, guides, Guides::default(); color as "guide_color", text_size as "guide_text_size");
    keys
}
