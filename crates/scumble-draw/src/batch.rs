//! Merges like neighbours in the sorted order into instanced commands.
//!
//! Two neighbours merge only if their full ids are equal, never because their keys are. Where the plan knows that a
//! slot is uniform, only its first instance is looked at, so a sort by state costs nothing here for each instance.
//!
//! The order is walked twice, in chunks: once to count the commands that start in each, which tells every chunk where
//! to write, and once to write them. A lone chunk needs no count.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::distribute::bucket_start;
use crate::order::Order;
use crate::state::State;
use crate::submission::Submission;
use crate::threads::{MAX_CHUNKS, Threads};
use crate::{Command, Stats};

const BLOCK: usize = 256;

/// Fills `commands`, and returns the counts of the whole assembly.
pub(crate) fn write_commands(
    submission: &Submission,
    order: &Order,
    batching: bool,
    threads: Threads,
    commands: &mut Buffer<Command>,
) -> Stats {
    let walk = Walk { submission, order, batching };
    let (submitted, drawn) = (submission.len() as u32, order.indices().len() as u32);
    let chunks = threads.chunks(drawn as usize);

    let mut starts = [0; MAX_CHUNKS + 1];
    let state_changes = if chunks.count == 1 {
        commands.clear();
        let mut state_changes = 0;
        walk.visit(0..drawn as usize, |position, item, previous| {
            state_changes += u32::from(previous.is_none_or(|previous| item.rebinds_after(previous)));
            if previous.is_none_or(|previous| item.starts_command_after(previous)) {
                end_last(commands, position as u32);
                commands.push(item.command(position as u32));
            }
        });
        starts[1] = commands.len();
        state_changes
    } else {
        let counts = chunks.map(|range| walk.count(range));
        for chunk in 0..chunks.count {
            starts[chunk + 1] = starts[chunk] + counts[chunk].draws as usize;
        }
        let commands = commands.resize(starts[chunks.count], Command::default());
        chunks.for_each_with(commands, |chunk| starts[chunk], |range, commands| walk.write(range, commands));
        counts.iter().map(|count| count.state_changes).sum()
    };

    // The last command of a chunk may run on into later chunks.
    for &end in &starts[1..=chunks.count] {
        let next = commands.get(end).map_or(drawn, |command| command.first_instance);
        end_last(&mut commands[..end], next);
    }
    Stats { submitted, culled: submitted - drawn, drawn, draws: commands.len() as u32, state_changes }
}

/// Has the last of some commands draw up to a position.
#[inline(always)]
fn end_last(commands: &mut [Command], position: u32) {
    if let Some(last) = commands.last_mut() {
        last.instance_count = position - last.first_instance;
    }
}

/// What decides whether an instance merges with a neighbour.
#[derive(Clone, Copy)]
struct Item<'a> {
    state: &'a State,
    lod: u8,
    alone: bool,
}

// These use `&` and `|` because in a depth-sorted pass no branch on them could be predicted.
impl Item<'_> {
    #[inline(always)]
    fn rebinds_after(self, previous: Self) -> bool {
        (self.state.program() != previous.state.program()) | (self.state.material() != previous.state.material())
    }

    #[inline(always)]
    fn starts_command_after(self, previous: Self) -> bool {
        self.alone | previous.alone | (self.lod != previous.lod) | !self.state.draws_like(previous.state)
    }

    #[inline(always)]
    fn command(self, first_instance: u32) -> Command {
        let Self { state, lod, .. } = self;
        let (program, material, mesh) = (state.program(), state.material(), state.mesh());
        let (pass, render_layer) = (state.pass(), state.render_layer());
        Command { pass, render_layer, program, material, mesh, lod, first_instance, instance_count: 0 }
    }
}

struct Walk<'a> {
    submission: &'a Submission,
    order: &'a Order,
    batching: bool,
}

impl<'a> Walk<'a> {
    /// Counts the draws and state changes that start in `range`.
    fn count(&self, range: Range<usize>) -> Stats {
        let mut stats = Stats::default();
        self.visit(range, |_, item, previous| {
            stats.draws += u32::from(previous.is_none_or(|previous| item.starts_command_after(previous)));
            stats.state_changes += u32::from(previous.is_none_or(|previous| item.rebinds_after(previous)));
        });
        stats
    }

    /// Writes the commands that start in `range`, but for the instance count of the last.
    fn write(&self, range: Range<usize>, commands: &mut [Command]) {
        let mut written: usize = 0;
        self.visit(range, |position, item, previous| {
            if previous.is_none_or(|previous| item.starts_command_after(previous)) {
                end_last(&mut commands[..written], position as u32);
                commands[written] = item.command(position as u32);
                written += 1;
            }
        });
    }

    /// Calls `visit` at each position in `range` where a command could start, with its item and the one before.
    #[inline(always)]
    fn visit(&self, range: Range<usize>, mut visit: impl FnMut(usize, Item<'a>, Option<Item<'a>>)) {
        let Submission { states, state_ids, no_batching, .. } = self.submission;
        let (states, state_ids) = (states.all(), &state_ids[..]);
        let (indices, lods, ends) = (self.order.indices(), &*self.order.lods, &self.order.slot_ends[..]);
        let item = |index: u32, state_id: u32| Item {
            state: &states[state_id as usize],
            lod: lods.get(index as usize).copied().unwrap_or(0),
            alone: !self.batching | no_batching.get(index as usize),
        };
        let none_alone = self.batching && no_batching.stored_from(0).is_empty();

        let mut previous = indices[..range.start].last().map(|&index| item(index, state_ids[index as usize]));
        let mut gathered = [0; BLOCK];
        let first_slot = ends.partition_point(|&end| end as usize <= range.start);
        for slot in (first_slot..ends.len()).take_while(|&slot| bucket_start(ends, slot) < range.end) {
            let start = bucket_start(ends, slot).max(range.start);
            let end = (ends[slot] as usize).min(range.end);
            let end = if none_alone && self.order.plan.slots[slot].uniform { end.min(start + 1) } else { end };
            let mut position = start;
            for block in indices[start..end].chunks(BLOCK) {
                // These reads miss the cache. In a loop of their own, many are in flight at once.
                for (state_id, &index) in gathered.iter_mut().zip(block) {
                    *state_id = state_ids[index as usize];
                }
                for (&index, &state_id) in block.iter().zip(&gathered) {
                    let item = item(index, state_id);
                    visit(position, item, previous);
                    (position, previous) = (position + 1, Some(item));
                }
            }
        }
    }
}
