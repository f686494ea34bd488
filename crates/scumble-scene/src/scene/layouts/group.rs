//! The layout of one painter group, which follows its members one at a time where it can.

use std::mem::discriminant;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::layout::{Layout, Mark, MarkKind, painter_at};
use crate::list::Step;
use crate::scene::{NONE, Revision, Scene};
use crate::stamps::Stamps;
use crate::vector::{PainterRole, Rect};

/// A painter group as it is laid out.
#[derive(Debug)]
pub struct Group {
    /// What it paints.
    pub layout: Layout,
    /// No other group has it. While it stays, marks keep their number, their order and their kinds.
    pub id: u64,
    /// The clock at the last change to each mark since then.
    pub patched: Stamps,
    /// The marks of each step's subtree. There are none if masks or patterns make members depend on one another.
    spans: Vec<Range<u32>>,
    pub(super) has_meshes: bool,
}

/// Whether one mark can take the place of another with no change to any other.
fn is_like(old: &Mark, new: &Mark) -> bool {
    match (&old.kind, &new.kind) {
        (MarkKind::Layer { marks: old, .. }, MarkKind::Layer { marks: new, .. }) => old == new,
        _ => old.slot == new.slot && discriminant(&old.kind) == discriminant(&new.kind),
    }
}

/// Whether a box may have to shrink when a part of it goes from `old` to `new`.
fn may_shrink(whole: Rect, old: Rect, new: Rect) -> bool {
    ((old.min.cmple(whole.min) & new.min.cmpgt(whole.min)) | (old.max.cmpge(whole.max) & new.max.cmplt(whole.max)))
        .any()
}

fn bounds_of_members(marks: &[Mark]) -> Rect {
    marks.iter().filter(|mark| mark.slot != NONE).map(|mark| mark.bounds).fold(Rect::EMPTY, Rect::union)
}

impl Group {
    /// One that comes out as the old one did stays that, which tells a renderer that its copy still holds.
    pub(super) fn new(scene: &Scene, revision: Revision, steps: &[Step], old: Option<Self>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (layout, mut spans) = Layout::of_steps(scene, revision, steps, 0);
        if steps.iter().any(|step| painter_at(scene, step.slot).role != PainterRole::Picture) {
            spans.clear();
        }
        let has_meshes = steps.iter().any(|step| !scene.content_at(step.slot).parts().is_empty());
        match old.filter(|old| old.layout == layout) {
            Some(old) => Self { spans, has_meshes, ..old },
            None => {
                Self { layout, id: NEXT.fetch_add(1, Ordering::Relaxed), patched: Stamps::default(), spans, has_meshes }
            }
        }
    }

    /// Lays out the subtrees of some steps again, ascending. Returns false, and is of no more use, if that is not enough.
    pub(super) fn patch(&mut self, scene: &Scene, revision: Revision, steps: &[Step], changed: &[u32]) -> bool {
        if self.spans.is_empty() || 4 * changed.len() > steps.len() {
            return false;
        }
        let (mut done_until, mut shrinking) = (0, Vec::new());
        for &step in changed {
            if step < done_until {
                continue;
            }
            let (part, spans) = Layout::of_steps(scene, revision, steps, step);
            done_until = step + spans.len() as u32;
            let span = self.span(step);
            let marks = &mut self.layout.marks[span.clone()];
            if marks.len() != part.marks.len() || !marks.iter().zip(&part.marks).all(|(old, new)| is_like(old, new)) {
                return false;
            }
            let old_bounds = bounds_of_members(marks);
            for ((number, old), new) in span.zip(marks).zip(part.marks) {
                *old = new;
                self.patched.touch(number, revision.clock);
            }

            // An ancestor that is a layer has that as its last mark, around all the others.
            let mut above = steps[step as usize].parent;
            while above != NONE && !old_bounds.is_empty() {
                if scene.slots.groupings.get(steps[above as usize].slot).is_some() {
                    let last = self.span(above).end - 1;
                    let bounds = self.layout.marks[last].bounds;
                    shrinking.extend(may_shrink(bounds, old_bounds, part.bounds).then_some(above));
                    self.set_bounds(last, bounds.union(part.bounds), revision);
                }
                above = steps[above as usize].parent;
            }
        }
        shrinking.sort_unstable();
        shrinking.dedup();
        for span in shrinking.into_iter().map(|step| self.span(step)).collect::<Vec<_>>() {
            self.set_bounds(span.end - 1, bounds_of_members(&self.layout.marks[span]), revision);
        }
        self.layout.bounds = self.layout.marks.last().map_or(Rect::EMPTY, |whole| whole.bounds);
        true
    }

    fn span(&self, step: u32) -> Range<usize> {
        let span = &self.spans[step as usize];
        span.start as usize..span.end as usize
    }

    fn set_bounds(&mut self, mark: usize, bounds: Rect, revision: Revision) {
        if std::mem::replace(&mut self.layout.marks[mark].bounds, bounds) != bounds {
            self.patched.touch(mark, revision.clock);
        }
    }
}
