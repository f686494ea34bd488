//! Chooses each solid's pattern of hatching, unlike those of its neighbours.

use rustc_hash::FxHashMap;
use scumble_scene::Aabb;

/// As many as `shading/cap.wesl` has.
const PATTERNS: usize = 8;
/// The boxes that one is compared with, at most.
const MOST_COMPARED: usize = 1024;
/// Caps are neighbours if their boxes come within this share of their size.
const REACH: f64 = 0.02;

/// By slot, from each cap's slot and box. Of solids within one another, the outer must come first.
pub(super) fn patterns(caps: &[(u32, Aabb)]) -> FxHashMap<u32, u32> {
    let grown = |bounds: Aabb| {
        let margin = REACH * bounds.size().max_element();
        Aabb { min: bounds.min - margin, max: bounds.max + margin }
    };
    let axis = caps.iter().fold(Aabb::EMPTY, |all, (_, own)| all.union(*own)).size().max_position();
    let mut swept = Vec::from_iter(caps.iter().map(|&(slot, bounds)| (slot, grown(bounds))));
    swept.sort_by(|a, b| a.1.min[axis].total_cmp(&b.1.min[axis]));

    let mut neighbours = FxHashMap::<u32, Vec<u32>>::default();
    for (place, (slot, own)) in swept.iter().enumerate() {
        let later = swept[place + 1..].iter().take(MOST_COMPARED).take_while(|(_, it)| it.min[axis] <= own.max[axis]);
        for (other, _) in later.filter(|(_, it)| it.min.max(own.min).cmple(it.max.min(own.max)).all()) {
            neighbours.entry(*slot).or_default().push(*other);
            neighbours.entry(*other).or_default().push(*slot);
        }
    }

    // Each takes the first pattern that no neighbour has, or else that which its neighbours took longest ago.
    let mut chosen = FxHashMap::<u32, (usize, usize)>::default();
    for (turn, (slot, _)) in (1..).zip(caps) {
        let mut last_taken = [0; PATTERNS];
        for &(pattern, when) in neighbours.get(slot).into_iter().flatten().filter_map(|other| chosen.get(other)) {
            last_taken[pattern] = when.max(last_taken[pattern]);
        }
        let pattern = (0..PATTERNS).min_by_key(|&pattern| last_taken[pattern]).unwrap_or(0);
        chosen.entry(*slot).or_insert((pattern, turn));
    }
    chosen.into_iter().map(|(slot, (pattern, _))| (slot, pattern as u32)).collect()
}
