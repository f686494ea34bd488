//! How each slot looks and who sees it, up to the last that is not plain. A plain one is all zeros, as a new buffer is, so
//! only the others are ever uploaded.
//!
//! Before those comes each slot's rank, which decides between coplanar faces. A scene has one such table, and so has each view that hides or ghosts something.

use scumble_scene::internal::methods::*;
use scumble_scene::internal::{CHUNK, Showing, Shown, merged, slots_in};
use scumble_scene::{Color, Scene};

use super::rows::{ROW, Row};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder, extend_runs};

/// As `looks.wesl` reads it.
type Record = [Row; 3];

pub(crate) struct Looks {
    pub(super) buffer: GrowingBuffer,
    /// The chunks that the table has.
    chunks: u32,
    /// The chunks that it has room for the ranks of, and the scene's version when it got those.
    ranked: u32,
    seen_ranks: u64,
    /// The scene's version and the epoch of its list.
    seen: [u64; 2],
    /// The version of what the view shows, and whether that left the slots in none of its lists plain.
    seen_shown: ([u64; 2], bool),
}

impl Default for Looks {
    fn default() -> Self {
        let buffer = GrowingBuffer::windowed_for_fragments("tints");
        Self { buffer, chunks: 0, ranked: 0, seen_ranks: 0, seen: [0; 2], seen_shown: ([0; 2], true) }
    }
}

/// What overrides and a view multiply a slot's colours by.
#[inline]
pub(crate) fn outer_tint(scene: &Scene, shown: &Shown, slot: u32) -> Color {
    let from_view = match shown.showing(slot) {
        Showing::Plain => Color::WHITE,
        Showing::Ghost { tint, .. } => tint,
        Showing::Hidden => Color::WHITE.with_alpha(0.0),
    };
    scene.overrides_at(slot).tint * from_view
}

#[inline]
fn record(scene: &Scene, shown: &Shown, slot: u32) -> Record {
    let (look, listed) = (scene.look(slot), scene.render_list().record(slot));
    let (is_solid, is_pickable) = match shown.showing(slot) {
        Showing::Plain => (true, true),
        Showing::Ghost { pickable, .. } => (false, pickable),
        Showing::Hidden => (false, false),
    };
    let outer = outer_tint(scene, shown, slot);
    let number = |value: f32| value.to_bits() ^ 1f32.to_bits();
    let mask = |holds: bool| if holds { listed.layers ^ 1 } else { 1 };
    let rest = [
        mask(is_solid),
        mask(is_pickable && listed.pickable),
        number(outer.a.clamp(0.0, 1.0)),
        (!listed.sectioned).into(),
    ];
    [(look.tint * outer.with_alpha(1.0)).to_array().map(number), look.payload.0, rest]
}

/// The ranks of one chunk. The table starts with a row of its own, padded to as many.
type Ranks = [Row; CHUNK];

impl Looks {
    /// A view's table starts with a copy of the ranks in that `of_scene`.
    pub(crate) fn update(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        (shown, of_scene): (&Shown, Option<&Self>),
        slots: usize,
    ) -> Result<()> {
        let list = scene.render_list();
        let all = slots.div_ceil(CHUNK) as u32;
        let is_new = self.seen[1] != list.epoch || all > self.ranked || self.ranked == 0;
        if is_new {
            *self = Self { ranked: of_scene.map_or(all + all / 2 + 1, |looks| looks.ranked), ..Self::default() };
        }
        let (([old_rules, old_version], left_the_rest), [rules, _]) = (self.seen_shown, shown.version());
        let seen = self.seen[0];
        let of_the_rest = match (left_the_rest, shown.leaves_the_rest()) {
            (true, true) => 0..0,
            (false, _) if rules == old_rules => self.chunks..all,
            _ => 0..all,
        };
        let listed = shown.chunks_changed_since(if rules == old_rules { old_version } else { 0 });
        let stale =
            merged([scene.look_stamps().since(seen), list.stamps.masks.since(seen), listed, of_the_rest.collect()]);

        let chunks = stale.last().map_or(0, |last| last + 1).max(self.chunks);
        let count = chunks * CHUNK as u32;
        let start = u64::from(1 + self.ranked) * size_of::<Ranks>() as u64;
        let buffer = self.buffer.reserve(recorder, start + u64::from(count) * size_of::<Record>() as u64)?;
        if let Some(looks) = of_scene.filter(|_| is_new) {
            recorder.commands.copy_buffer_to_buffer(looks.buffer.get(), 0, buffer, 0, start);
            self.seen_ranks = looks.seen_ranks;
        }
        if is_new || chunks != self.chunks {
            recorder.write(buffer, 0, &[count, (start / ROW) as u32])?;
        }
        let ranks =
            |chunk: u32| -> Ranks { std::array::from_fn(|i| list.record(chunk * CHUNK as u32 + i as u32).rank()) };
        let reranked = list.stamps.ranks.since(self.seen_ranks).into_iter();
        recorder.write_each(buffer, reranked.map(|chunk| (1 + chunk, ranks(chunk))).collect())?;
        let mut runs = Vec::new();
        for chunk in stale {
            extend_runs(&mut runs, slots_in(chunk, count as usize));
        }
        recorder.write_runs(buffer, start, &runs, |slot| record(scene, shown, slot))?;
        (self.chunks, self.seen, self.seen_ranks) = (chunks, [scene.version(), list.epoch], scene.version());
        self.seen_shown = (shown.version(), shown.leaves_the_rest());
        Ok(())
    }
}
