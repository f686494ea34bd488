//! Counts what the groups of a queue could ask of the compute rasteriser, so that its lists have room for all of it.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::gpu::Gpu;

/// The clusters in a run, which are culled side by side.
pub(crate) const RUN: u64 = 32;
/// The bytes of a cluster that is to be rasterised.
const RECORD: u64 = 32;
/// The most clusters that automatic levels of detail get beyond one for each item.
const MOST_SPARE: u64 = 4 << 20;

/// The most bytes in each of the rasteriser's buffers.
pub(crate) fn work_budget(gpu: &Gpu) -> u64 {
    gpu.largest_binding().min(1000 << 20)
}

/// The clusters that one round can have.
fn room(gpu: &Gpu) -> u64 {
    work_budget(gpu) / 2 / RECORD
}

fn spare_of(gpu: &Gpu, wanted: u64) -> u64 {
    wanted.min(room(gpu) / 2).min(MOST_SPARE)
}

/// What a shader that rasterises a group must know of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    /// Whether its mesh has so few triangles that a whole cluster's threads would mostly idle.
    pub(crate) narrow: bool,
    pub(crate) deformed: bool,
    pub(crate) clipped: bool,
    /// Its draw state, if its material is read as it is rasterised: for a mask, or because it blends.
    pub(crate) state: Option<u32>,
}

/// How much there is to draw, if nothing is culled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Load {
    pub(crate) entries: u64,
    pub(crate) runs: u64,
    /// An item with automatic levels of detail counts as one here, and with the rest of its clusters as `spare`.
    pub(crate) clusters: u64,
    pub(crate) spare: u64,
    pub(crate) triangles: u64,
}

impl Load {
    /// Adds another so many times, or takes it away.
    fn add(&mut self, other: Self, times: i64) {
        let add = |own: &mut u64, more: u64| *own = own.wrapping_add_signed(more as i64 * times);
        add(&mut self.entries, other.entries);
        add(&mut self.runs, other.runs);
        add(&mut self.clusters, other.clusters);
        add(&mut self.spare, other.spare);
        add(&mut self.triangles, other.triangles);
    }
}

impl std::iter::Sum for Load {
    fn sum<I: Iterator<Item = Self>>(loads: I) -> Self {
        let mut sum = Self::default();
        loads.for_each(|load| sum.add(load, 1));
        sum
    }
}

/// By render layer and class.
type Loads = BTreeMap<(i16, u32), Load>;

/// Entries that are drawn together.
#[derive(Debug, Clone)]
pub(crate) struct Round {
    pub(crate) entries: Range<u32>,
    /// The clusters that it has room for beyond those that it counts on.
    pub(crate) spare: u64,
    loads: Loads,
}

impl Round {
    /// The same for so many views at once.
    pub(crate) fn times(&self, gpu: &Gpu, views: u32) -> Self {
        let mut loads = self.loads.clone();
        loads.values_mut().for_each(|load| load.add(*load, i64::from(views) - 1));
        Self { entries: self.entries.clone(), spare: spare_of(gpu, self.spare * u64::from(views)), loads }
    }

    /// How many views fit.
    pub(crate) fn most_views(&self, gpu: &Gpu) -> u64 {
        let all: Load = self.loads.values().copied().sum();
        let room = room(gpu) - if all.spare > 0 { spare_of(gpu, u64::MAX) } else { 0 };
        (room / all.clusters.max(1)).min((1 << 30) / self.entries.len().max(1) as u64)
    }

    /// For each class, with whether that is narrow.
    pub(crate) fn loads_in(&self, render_layers: RangeInclusive<i16>, classes: &[Class]) -> Vec<(Load, bool)> {
        let mut loads = Vec::from_iter(classes.iter().map(|class| (Load::default(), class.narrow)));
        for (&(_, class), load) in self.loads.range((*render_layers.start(), 0)..=(*render_layers.end(), u32::MAX)) {
            loads[class as usize].0.add(*load, 1);
        }
        loads
    }
}

/// One group.
#[derive(Debug, Clone)]
pub(super) struct Member {
    pub(super) entries: Range<u32>,
    /// Of each of them.
    pub(super) each: Load,
    pub(super) render_layer: i16,
    pub(super) class: u32,
    pub(super) draw: u32,
    pub(super) state: u32,
}

#[derive(Default)]
pub(super) struct Census {
    /// By group.
    members: Vec<Option<Member>>,
    pub(super) classes: Vec<Class>,
    numbers: FxHashMap<Class, u32>,
    loads: Loads,
    /// By render layer and draw: its state, and how many groups it has.
    pub(super) draws: BTreeMap<(i16, u32), (u32, u32)>,
}

impl Census {
    pub(super) fn number_of(&mut self, class: Class) -> u32 {
        *self.numbers.entry(class).or_insert_with(|| {
            self.classes.push(class);
            self.classes.len() as u32 - 1
        })
    }

    pub(super) fn set(&mut self, group: u32, member: Option<Member>) {
        self.members.resize(self.members.len().max(group as usize + 1), None);
        let old = std::mem::replace(&mut self.members[group as usize], member.clone());
        for (member, sign) in [(old, -1), (member, 1)].into_iter().filter_map(|(member, sign)| Some((member?, sign))) {
            let Member { entries, each, render_layer, class, draw, state } = member;
            self.loads.entry((render_layer, class)).or_default().add(each, i64::from(sign) * entries.len() as i64);
            let (_, groups) = self.draws.entry((render_layer, draw)).or_insert((state, 0));
            *groups = groups.wrapping_add_signed(sign);
            if *groups == 0 {
                self.draws.remove(&(render_layer, draw));
            }
        }
    }

    /// Nearly every queue takes one. `end` is that of its entries.
    pub(super) fn rounds(&self, gpu: &Gpu, end: u32) -> Result<Vec<Round>> {
        let all: Load = self.loads.values().copied().sum();
        let (room, spare) = (room(gpu), spare_of(gpu, all.spare));
        if all.clusters + spare <= room {
            return Ok(vec![Round { entries: 0..end, spare, loads: self.loads.clone() }]);
        }
        let mut members = Vec::from_iter(self.members.iter().flatten().filter(|member| member.each.clusters > 0));
        members.sort_unstable_by_key(|member| member.entries.start);
        let (mut rounds, mut left) = (Vec::<Round>::new(), 0);
        for Member { entries, each, render_layer, class, .. } in members {
            Error::check_limit("a mesh", each.clusters, room - spare, "clusters")?;
            let mut next = entries.start;
            while next < entries.end {
                if left < each.clusters {
                    rounds.push(Round { entries: next..next, spare, loads: Loads::new() });
                    left = room - spare;
                }
                let (round, count) = (rounds.len() - 1, (left / each.clusters).min((entries.end - next).into()));
                (next, left) = (next + count as u32, left - count * each.clusters);
                rounds[round].entries.end = next;
                rounds[round].loads.entry((*render_layer, *class)).or_default().add(*each, count as i64);
            }
        }
        Ok(rounds)
    }
}
