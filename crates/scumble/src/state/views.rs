//! Recognises a view from one frame to the next, and so tells when a frame ends.
//!
//! A [`View`] is a value with no identity, and a host says nothing of frames. So a view gets the state of the one that it
//! most likely is: the same, or else the nearest of those that are alike, if it has not jumped far from that. A wrong guess
//! costs time and never a pixel, as everything in a state is kept under what it was made from. A frame ends when a view is
//! drawn that has been drawn in it already.

use scumble_scene::{Camera, Highlight, Section, View, Visibility};

use crate::gpu::{Clock, LIFETIME, LastUse};

/// The most views of one scene that have a state, and the most that are alike. Beyond that they share, so that a data set
/// with a new camera for each picture takes no more memory than a few viewports.
const MAX_VIEWS: usize = 16;
const MAX_ALIKE: usize = 4;
/// A camera or a section that turns by more than this many radians between two frames is taken for another.
const JUMP: f64 = 0.25;

/// What tells views apart.
#[derive(PartialEq)]
struct Outline {
    camera: Camera,
    origin: [u32; 2],
    size: [u32; 2],
    layers: u32,
    sections: Vec<Section>,
    highlights: Vec<Highlight>,
    visibility: Visibility,
}

impl Outline {
    fn of(view: &View) -> Self {
        let View { camera, origin, size, layers, .. } = *view;
        let (sections, highlights, visibility) =
            (view.sections.clone(), view.highlights.clone(), view.visibility.clone());
        Self { camera, origin, size, layers, sections, highlights, visibility }
    }

    /// Whether they differ only in what moves from frame to frame.
    fn is_like(&self, other: &Self) -> bool {
        let is_near = |a: u32, b: u32| a.abs_diff(b) <= a.max(b) / 4;
        (self.layers, self.sections.len()) == (other.layers, other.sections.len())
            && (0..2).all(|axis| is_near(self.size[axis], other.size[axis]))
            && (0..2).all(|axis| self.origin[axis].abs_diff(other.origin[axis]) <= self.size[axis] / 4)
    }

    /// The largest turn of the camera or of a section.
    fn turn_from(&self, other: &Self) -> f64 {
        let turns = self.sections.iter().zip(&other.sections).map(|(a, b)| a.normal.angle_between(b.normal));
        turns.fold(self.camera.rotation.normalize().angle_between(other.camera.rotation.normalize()), f64::max)
    }

    fn distance_from(&self, other: &Self) -> f64 {
        self.camera.position.distance(other.camera.position)
    }
}

struct Known<T> {
    last: Outline,
    /// The one before. If that comes back, they were two views and not one that moved.
    replaced: Option<Outline>,
    drawn_in: Option<u64>,
    used: LastUse,
    number: u64,
    state: T,
}

/// The most recently used last.
pub(super) struct Views<T>(Vec<Known<T>>);

impl<T> Default for Views<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Default> Views<T> {
    /// The state for a view, and a number that no other state has. If the view `is_drawn`, and not only asked about, this may begin a new frame.
    pub(super) fn find(&mut self, clock: &mut Clock, view: &View, is_drawn: bool) -> (u64, &mut T) {
        self.0.retain(|known| clock.is_within(LIFETIME, known.used));
        let outline = Outline::of(view);
        let known = match self.position(&outline) {
            Some(found) => {
                let mut known = self.0.remove(found);
                if known.last != outline {
                    known.replaced = Some(std::mem::replace(&mut known.last, outline));
                }
                known
            }
            None => {
                let number = (0..).find(|&number| self.0.iter().all(|known| known.number != number)).unwrap_or(0);
                Known {
                    last: outline,
                    replaced: None,
                    drawn_in: None,
                    used: LastUse::default(),
                    number,
                    state: T::default(),
                }
            }
        };
        let known = self.0.push_mut(known);
        if is_drawn {
            clock.frames += u64::from(known.drawn_in == Some(clock.frames));
            known.drawn_in = Some(clock.frames);
        }
        clock.touch(&mut known.used);
        (known.number, &mut known.state)
    }

    fn position(&self, outline: &Outline) -> Option<usize> {
        if let Some(same) = self.0.iter().position(|known| known.last == *outline) {
            return Some(same);
        }
        let alike: Vec<usize> = (0..self.0.len()).filter(|&index| self.0[index].last.is_like(outline)).collect();
        let has_come_back = self.0.iter().any(|known| known.replaced.as_ref() == Some(outline));
        let near =
            alike.iter().copied().filter(|&index| !has_come_back && outline.turn_from(&self.0[index].last) <= JUMP);
        let distance = |index: &usize| outline.distance_from(&self.0[*index].last);
        let nearest = near.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let oldest_alike = alike.first().copied().filter(|_| alike.len() >= MAX_ALIKE && !has_come_back);
        nearest.or(oldest_alike).or((self.0.len() >= MAX_VIEWS).then_some(0))
    }
}
