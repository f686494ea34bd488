//! Legends.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::sketch::{LINE, Sketch};
use super::ticks;
use crate::color_map::{ColorMap, ColorScale};
use crate::guides::ColorBar;
use crate::node::Content;
use crate::scene::Scene;

/// How many values are searched for the categories that occur.
const SEARCHED: usize = 1 << 16;
/// The most colours of a palette that are drawn.
const MOST_STOPS: usize = 256;

/// Draws a bar, if it has a map. `is_shown` says whether the view shows a slot.
pub(super) fn draw(sketch: &mut Sketch, scene: &Scene, bar: &ColorBar, is_shown: impl Fn(u32) -> bool) {
    let found = match (&bar.color_map, bar.node) {
        (Some(map), _) => Some((None, map.clone())),
        (None, Some(node)) => scene.color_map(node).ok().flatten().map(|map| (Some(node), map)),
        (None, None) => scene.first_color_map(is_shown).map(|(node, map)| (Some(node), map)),
    };
    let Some((node, map)) = found else { return };
    let title = bar.title.as_deref().or(map.scalars.as_deref()).unwrap_or_default();
    if map.scale != ColorScale::Categories {
        return draw_range(sketch, bar, &map, title);
    }
    let named =
        |it: &crate::color_map::Category| (it.value.into(), it.name.clone().unwrap_or_else(|| it.value.to_string()));
    let entries = match map.categories.is_empty() {
        true => {
            occurring(scene, node.map(|node| node.index()), &map).into_iter().map(|it| (it, it.to_string())).collect()
        }
        false => map.categories.iter().map(named).collect(),
    };
    draw_categories(sketch, bar, &map, title, entries);
}

/// The whole numbers among some of a node's values, or else the first few of a map's range.
fn occurring(scene: &Scene, slot: Option<u32>, map: &ColorMap) -> BTreeSet<i64> {
    let among = |count: usize, value: &dyn Fn(usize) -> Option<f64>| -> BTreeSet<i64> {
        let values = (0..count).step_by((count / SEARCHED) | 1).filter_map(value);
        values.filter(|it| it.is_finite()).map(|it| it.round_ties_even() as i64).collect()
    };
    if let Some(Content::Volume(volume)) = slot.map(|slot| scene.content_at(slot)) {
        return among(volume.voxels.stored().len(), &|index| volume.voxels.value(index).filter(|&it| it != 0.0));
    }
    let [low, high] = map.range.unwrap_or([0.0, 1.0]);
    match slot.and_then(|slot| scene.shown_scalars(slot)) {
        Some((_, scalars)) => among(scalars.values().len(), &|index| scalars.values().get(index)),
        None => (low.ceil() as i64..=high.floor() as i64).take(256).collect(),
    }
}

fn draw_range(sketch: &mut Sketch, bar: &ColorBar, map: &ColorMap, title: &str) {
    let (em, is_log) = (sketch.em, map.scale == ColorScale::Log);
    let (along, across) = if bar.horizontal { (DVec2::X, DVec2::NEG_Y) } else { (DVec2::Y, DVec2::X) };
    let length = (0.6 * sketch.size.dot(along)).clamp(3.0 * em, 26.0 * em);
    let range = map.range.unwrap_or(if is_log { [1.0, 10.0] } else { [0.0, 1.0] });
    let most = length / em / if bar.horizontal { 4.5 } else { 2.5 };
    let ticks = if is_log { ticks::logarithmic(range, most) } else { ticks::linear(range, most) };

    // From the bar outwards: the bar, its ticks, their labels, and the title.
    let labels = ticks.iter().filter_map(|(_, text)| text.as_deref()).map(|text| sketch.measure(text));
    let largest = labels.fold(DVec2::ZERO, DVec2::max);
    let (labels_at, title_at) = (1.7 * em, 2.0 * em + largest.dot(across.abs()));
    let breadth = title_at + if title.is_empty() { 0.0 } else { sketch.measure(title).y };
    let overhang = largest.dot(along) / 2.0;
    let corner = sketch.corner_for(along * (length + 2.0 * overhang) + across.abs() * breadth, bar.anchor);
    let start = corner + along * overhang - across.min(DVec2::ZERO) * breadth;
    let at = |sketch: &Sketch, place: f64, out: f64| sketch.snapped(start + along * place * length + across * out);

    let count = map.palette.colors().len();
    let stops = if count == 1 { 1 } else { count.min(MOST_STOPS) };
    let colors = (0..stops).map(|step| map.palette.at(step as f64 / (stops - 1).max(1) as f64)).collect();
    let [first, last] = [at(sketch, 0.0, 0.0), at(sketch, 1.0, 1.1 * em)];
    sketch.patch(first.min(last), first.max(last), colors, along);
    for (value, text) in ticks {
        let Some(place) = map.place_of(value) else { continue };
        sketch
            .line([at(sketch, place, 1.1 * em), at(sketch, place, if text.is_some() { 1.45 * em } else { 1.3 * em })]);
        if let Some(text) = text {
            sketch.label(text, at(sketch, place, labels_at), 0.5 - 0.5 * across, 0.0);
        }
    }
    if !title.is_empty() {
        sketch.label(title, at(sketch, 0.5, title_at), [0.5, 1.0], if bar.horizontal { 0.0 } else { FRAC_PI_2 });
    }
}

fn draw_categories(sketch: &mut Sketch, bar: &ColorBar, map: &ColorMap, title: &str, mut entries: Vec<(i64, String)>) {
    let (em, row) = (sketch.em, 1.25 * LINE * sketch.em);
    let room = ((sketch.size.y - 2.0 * em) / row - 2.0).max(1.0) as usize;
    let more = (entries.len() > room + 1).then(|| format!("and {} more", entries.split_off(room).len()));
    let texts = || entries.iter().map(|(_, name)| name).chain(&more);
    let width = texts().map(|text| 1.5 * em + sketch.measure(text).x).fold(sketch.measure(title).x, f64::max);
    let height = row * (texts().count() + usize::from(!title.is_empty())) as f64;
    let mut at = sketch.corner_for(DVec2::new(width, height), bar.anchor) + DVec2::Y * (height - row / 2.0);
    if !title.is_empty() {
        sketch.label(title, at, [0.0, 0.5], 0.0);
        at.y -= row;
    }
    for (value, name) in entries {
        let [min, max] = [DVec2::new(0.0, -0.5), DVec2::new(1.0, 0.5)].map(|corner| sketch.snapped(at + corner * em));
        sketch.patch(min, max, vec![map.color_of(value as f64)], DVec2::X);
        sketch.label(name, at + DVec2::X * 1.5 * em, [0.0, 0.5], 0.0);
        at.y -= row;
    }
    if let Some(more) = more {
        sketch.label(more, at + DVec2::X * 1.5 * em, [0.0, 0.5], 0.0);
    }
}
