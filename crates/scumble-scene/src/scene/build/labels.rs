//! Labels that ascend in traversal order, and seldom change when nodes are added (Dietz and Sleator, 1987).
//!
//! A node has one where its subtree opens and one where it closes, so a subtree is a range of labels. New ones go in the gap
//! between their neighbours. If that is too small, ever more neighbours are spread out with them until it is not.

use std::ops::RangeInclusive;

use crate::list::Key;
use crate::scene::{NONE, ROOT, Slots};

/// No label. The root opens at it too, and closes at the largest value.
const UNLABELLED: u64 = 0;
/// New labels leave room for this many more behind them, as nodes are only ever added as last children.
const SPARE: u64 = 256;
/// Labels that have to be spread out end up at least this far apart.
const ROOMY: u64 = 1 << 24;

/// Where a node's subtree opens or closes.
#[derive(Clone, Copy, PartialEq)]
struct Bracket {
    slot: u32,
    closes: bool,
}

impl Bracket {
    const FIRST: Self = Self { slot: ROOT, closes: false };
    const LAST: Self = Self { slot: ROOT, closes: true };

    #[inline]
    fn next(self, slots: &Slots) -> Self {
        let links = &slots.links[self.slot as usize];
        match (self.closes, links.first_child, links.next) {
            (false, NONE, _) => Self { closes: true, ..self },
            (false, slot, _) => Self { slot, closes: false },
            (true, _, NONE) if self == Self::LAST => self,
            (true, _, NONE) => Self { slot: links.parent, closes: true },
            (true, _, slot) => Self { slot, closes: false },
        }
    }

    fn previous(self, slots: &Slots) -> Self {
        let links = &slots.links[self.slot as usize];
        match (self.closes, links.first_child) {
            (true, NONE) => Self { closes: false, ..self },
            (true, first) => Self { slot: slots.links[first as usize].previous, closes: true },
            _ if self == Self::FIRST => self,
            _ if slots.links[links.parent as usize].first_child == self.slot => {
                Self { slot: links.parent, closes: false }
            }
            _ => Self { slot: links.previous, closes: true },
        }
    }
}

/// The two labels of each node.
#[derive(Debug, Default)]
pub(super) struct Labels(Vec<[u64; 2]>);

impl Labels {
    /// Makes room for every slot.
    pub(super) fn cover(&mut self, slots: &Slots) {
        self.0.resize(slots.len(), [UNLABELLED; 2]);
        self.0[ROOT as usize][1] = u64::MAX;
    }

    #[inline]
    pub(super) fn open(&self, slot: u32) -> u64 {
        self.0[slot as usize][0]
    }

    #[inline]
    pub(super) fn close(&self, slot: u32) -> u64 {
        self.0[slot as usize][1]
    }

    /// The keys of a subtree's items.
    pub(super) fn subtree(&self, slot: u32) -> RangeInclusive<Key> {
        (self.open(slot), 0)..=(self.close(slot), 0)
    }

    /// Takes the labels from a subtree that has a new place.
    pub(super) fn clear(&mut self, slots: &Slots, top: u32) {
        if self.open(top) != UNLABELLED {
            for slot in slots.subtree(top) {
                self.0[slot as usize] = [UNLABELLED; 2];
            }
        }
    }

    /// Labels a node if it has none, and with it all others up to the next that have. Returns the keys of the items whose
    /// nodes got new labels on the way.
    pub(super) fn assign(&mut self, slots: &Slots, slot: u32) -> Option<RangeInclusive<Key>> {
        let mut before = Bracket { slot, closes: false };
        if !self.is_missing(before) {
            return None;
        }
        // `count` brackets lie between the two.
        let (mut after, mut count, mut widen_by) = (before.next(slots), 1, 0);
        before = before.previous(slots);
        let step = loop {
            let mut more = [widen_by; 2];
            while self.is_missing(before) || (more[0] > 0 && before != Bracket::FIRST) {
                (before, count, more[0]) = (before.previous(slots), count + 1, more[0] - 1);
            }
            while self.is_missing(after) || (more[1] > 0 && after != Bracket::LAST) {
                (after, count, more[1]) = (after.next(slots), count + 1, more[1] - 1);
            }
            let step = (self.get(after) - self.get(before)) / (count + SPARE);
            let least = if widen_by == 0 { 1 } else { count.max(ROOMY) };
            if step >= least || (before, after) == (Bracket::FIRST, Bracket::LAST) {
                break step;
            }
            widen_by = count as i64;
        };
        let (mut bracket, mut label) = (before.next(slots), self.get(before));
        while bracket != after {
            label += step;
            self.0[bracket.slot as usize][usize::from(bracket.closes)] = label;
            bracket = bracket.next(slots);
        }
        (widen_by > 0).then(|| (self.get(before) + 1, 0)..=(self.get(after) - 1, u32::MAX))
    }

    fn get(&self, bracket: Bracket) -> u64 {
        self.0[bracket.slot as usize][usize::from(bracket.closes)]
    }

    fn is_missing(&self, bracket: Bracket) -> bool {
        self.get(bracket) == UNLABELLED && bracket != Bracket::FIRST
    }
}
