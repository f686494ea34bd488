//! What each slot was in one frame, for a query that is answered in a later one.

use std::sync::{Arc, OnceLock};

use super::candidates::{PickCandidate, PickTable};
use super::rope::Rope;
use crate::grown::grown;
use crate::handle::{Handle, NodeId};

const FAN: usize = 16;

/// What a drawable node, or one of its instances, is to a pick.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record {
    /// Of the node.
    pub(crate) label: u64,
    pub(crate) generation: u32,
    /// One more than the index of the instance, or 0.
    pub(crate) instance: u32,
    /// With inheritance, as are the rest.
    pub instance_label: u32,
    /// The class label.
    pub class_label: u32,
    pub(crate) order: i32,
    /// The layer mask.
    pub layers: u32,
    /// Whether picks stop at it.
    pub pickable: bool,
    /// Whether sections cut it.
    pub sectioned: bool,
}

impl Record {
    /// Of a slot that has never been listed.
    pub(crate) const BLANK: Self = Self {
        label: 0,
        generation: 0,
        instance: 0,
        instance_label: 0,
        class_label: 0,
        order: 0,
        layers: 1,
        pickable: true,
        sectioned: true,
    };

    /// Of two coplanar faces in one render layer, that with the greater rank wins. The most significant word is first.
    pub fn rank(&self) -> [u32; 4] {
        [self.order.cast_unsigned() ^ 1 << 31, (self.label >> 32) as u32, self.label as u32, self.instance]
    }

    /// Which of its node's instances it is.
    pub fn instance(&self) -> Option<u32> {
        self.instance.checked_sub(1)
    }
}

/// A few values that clones share until one of them changes; `None` while all are blank.
type Shared<T> = Option<Arc<[T; FAN]>>;

/// One of them, once its array belongs to this clone alone.
#[inline]
fn own<T: Clone>(shared: &mut Shared<T>, index: usize, blank: T) -> &mut T {
    &mut Arc::make_mut(shared.get_or_insert_with(|| Arc::new(std::array::repeat(blank))))[index]
}

/// A record for each slot, in a tree whose small nodes leave an edit little to copy.
#[derive(Debug, Clone, Default)]
pub(crate) struct Records(Vec<Shared<Shared<Shared<Record>>>>);

impl Records {
    #[inline]
    pub(crate) fn get(&self, slot: u32) -> &Record {
        let [top, shelf, book, page] = digits(slot);
        let find = || Some(&self.0.get(top)?.as_ref()?[shelf].as_ref()?[book].as_ref()?[page]);
        find().unwrap_or(&Record::BLANK)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: u32) -> &mut Record {
        let [top, shelf, book, page] = digits(slot);
        own(own(own(grown(&mut self.0, top, None), shelf, None), book, None), page, Record::BLANK)
    }
}

#[inline]
fn digits(slot: u32) -> [usize; 4] {
    let slot = slot as usize;
    [slot / FAN.pow(3), slot / FAN.pow(2) % FAN, slot / FAN % FAN, slot % FAN]
}

/// Gives slots their nodes, ids and labels as they were when it was taken.
#[derive(Debug)]
pub struct Ranking {
    pub(super) items: Rope,
    pub(super) records: Records,
    pub(super) table: OnceLock<Arc<PickTable>>,
}

impl Ranking {
    /// Of a slot that was drawn.
    #[inline]
    pub fn record(&self, slot: u32) -> &Record {
        self.records.get(slot)
    }

    /// The node that a drawn slot belongs to, and its id: its rank among the candidates, in logarithmic time.
    pub fn node_and_id(&self, slot: u32) -> Option<(NodeId, u32)> {
        let Record { label, generation, .. } = *self.record(slot);
        let (_, before, first) = self.items.rank((label, 0));
        let index = first.filter(|first| first.key() == (label, 0))?.slot;
        Some((NodeId(Handle { index, generation }), before + 1))
    }

    /// Whether looking up this many slots costs more than building the whole table would.
    pub fn favours_table(&self, lookups: usize) -> bool {
        self.table.get().is_some() || 16 * lookups > self.items.len()
    }

    /// The whole table, which is built when it is first asked for.
    pub fn table(&self) -> &Arc<PickTable> {
        self.table.get_or_init(|| {
            let mut table = PickTable::new();
            self.fill(&mut table);
            Arc::new(table)
        })
    }

    pub(crate) fn fill(&self, table: &mut PickTable) {
        let _span = tracing::debug_span!("build_pick_table").entered();
        table.candidates.clear();
        table.ids.clear();
        let mut label = None;
        for item in self.items.iter() {
            if item.is_candidate() {
                let Record { generation, instance_label, class_label, layers, pickable, .. } = *self.record(item.slot);
                let node = NodeId(Handle { index: item.slot, generation });
                table.candidates.push(PickCandidate { node, instance_label, class_label, layers, pickable });
                label = Some(item.label);
            }
            if label == Some(item.label) {
                *grown(&mut table.ids, item.slot as usize, 0) = table.candidates.len() as u32;
            }
        }
    }
}
