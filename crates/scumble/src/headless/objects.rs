//! What a view shows of each object: its masks and its boxes.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use scumble_scene::internal::ObjectKey;
use scumble_scene::internal::methods::*;
use scumble_scene::{Camera, Lens, Object, Scene, View};

use super::Headless;
use crate::error::{Error, Result};

/// The most pixels, and the most fragments, that one query for silhouettes takes.
const PIXELS: u32 = 1 << 20;
const FRAGMENTS: u32 = 8 << 20;

/// Some of the pixels of a picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mask {
    size: [u32; 2],
    indices: Vec<u32>,
}

impl Mask {
    fn new(size: [u32; 2], mut indices: Vec<u32>) -> Self {
        indices.sort_unstable();
        indices.dedup();
        Self { size, indices }
    }

    /// The width and height of the picture.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The places of its pixels, counted row by row, ascending.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The left column, top row, width and height of the smallest box around it; `None` if it is empty.
    pub fn bounds(&self) -> Option<[u32; 4]> {
        let columns = || self.indices.iter().map(|index| index % self.size[0]);
        let (left, right) = (columns().min()?, columns().max()?);
        let [top, bottom] = [self.indices.first()?, self.indices.last()?].map(|index| index / self.size[0]);
        Some([left, top, right - left + 1, bottom - top + 1])
    }
}

/// An object that lies in a view, hidden or not.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SeenObject {
    /// Its labels, pose and box in space.
    pub object: Object,
    /// That of its node.
    pub name: Option<String>,
    /// The pixels whose labels have it.
    pub mask: Mask,
    /// Those that would if there were nothing else.
    pub unoccluded_mask: Mask,
    /// How many pixels that mask would have if a pinhole's picture went on for its own size to each side.
    pub whole_area: u32,
    /// The left column, top row, width and height of those.
    pub whole_bounds: [i32; 4],
}

impl SeenObject {
    /// The share of it that is neither hidden nor [outside the picture](Self::whole_area).
    pub fn visible_fraction(&self) -> f32 {
        self.mask.indices.len() as f32 / self.whole_area as f32
    }
}

/// The objects of one frame.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Objects {
    /// That of the view.
    pub camera: Camera,
    /// The width and height of the view.
    pub size: [u32; 2],
    /// In traversal order.
    pub all: Vec<SeenObject>,
    /// Whether anything in the scene has a class label.
    pub(super) has_classes: bool,
}

impl Objects {
    /// Those that a data set lists: the ones with a class label or, in a scene without any, all.
    pub(super) fn classified(&self) -> impl Iterator<Item = &SeenObject> {
        self.all.iter().filter(|seen| seen.object.class_label != 0 || !self.has_classes)
    }
}

type Pixels = FxHashMap<ObjectKey, Vec<u32>>;

/// A pinhole's view with its own size added to each side.
fn widened(view: &View, limit: u32) -> Option<View> {
    let (mut own, [width, height]) = (view.clone(), view.size);
    let mut lens = view.camera.projection.to_intrinsics(view.size).filter(|_| !view.camera.projection.bends())?;
    (lens.cx, lens.cy, lens.size) = (lens.cx + f64::from(width), lens.cy + f64::from(height), [3 * width, 3 * height]);
    (own.camera.projection.lens, own.camera.projection.aspect, own.size) = (Lens::Intrinsics(lens), None, lens.size);
    (3 * width.max(height) <= limit).then_some(own)
}

impl Headless {
    /// The masks, boxes and pose of each [object](Object) that lies in a view. Its cost follows the surfaces behind each pixel, and
    /// not the number of objects.
    pub fn objects(&mut self, scene: &Scene, view: &View) -> Result<Objects> {
        let (size @ [width, height], mut shown) = (view.size, Pixels::default());
        for (index, slot) in (0..).zip(self.labels(scene, view)?.slots()) {
            slot.into_iter().for_each(|slot| shown.entry(scene.object_key(slot)).or_default().push(index));
        }
        let mut covered = self.silhouettes(scene, view, |_| true)?;
        shown.iter().for_each(|(&key, pixels)| covered.entry(key).or_default().extend(pixels));
        let covered: FxHashMap<_, _> = covered.into_par_iter().map(|(key, it)| (key, Mask::new(size, it))).collect();

        let is_cut = |key: ObjectKey| {
            let bounds = covered.get(&key).and_then(Mask::bounds);
            bounds.is_some_and(|[x, y, w, h]| x == 0 || y == 0 || x + w == width || y + h == height)
        };
        let cut = rustc_hash::FxHashSet::from_iter(covered.keys().copied().filter(|&key| is_cut(key)));
        let wide = widened(view, self.renderer.largest_side()).filter(|_| !cut.is_empty());
        let mut beyond = wide.map(|wide| self.silhouettes(scene, &wide, |key| cut.contains(&key))).transpose()?;

        let describe = |(key, object): (ObjectKey, Object)| {
            let unoccluded_mask = covered[&key].clone();
            // Within the picture, its own pixels count.
            let inside = |index: &u32| (index % (3 * width) / width, index / (3 * width) / height) == (1, 1);
            let outside =
                beyond.as_mut().and_then(|all| all.remove(&key)).into_iter().flatten().filter(|it| !inside(it));
            let own = unoccluded_mask
                .indices
                .iter()
                .map(|index| (index / width + height) * 3 * width + index % width + width);
            let whole = Mask::new([3 * width, 3 * height], own.chain(outside).collect());
            let [x, y, w, h] = whole.bounds().unwrap_or_default().map(u32::cast_signed);
            SeenObject {
                object,
                name: scene.name(object.node).ok().flatten().map(str::to_owned),
                mask: Mask::new(size, shown.remove(&key).unwrap_or_default()),
                unoccluded_mask,
                whole_area: whole.indices.len() as u32,
                whole_bounds: [x - width.cast_signed(), y - height.cast_signed(), w, h],
            }
        };
        let all = scene.objects(&|key| covered.contains_key(&key)).into_iter().map(describe).collect();
        let list = scene.render_list();
        let has_classes = list.drawn().any(|item| list.record(item.slot).class_label != 0);
        Ok(Objects { camera: view.camera, size, all, has_classes })
    }

    /// The pixels that each wanted object covers, some of them twice. It asks for fewer rows at a time where they are deep.
    fn silhouettes(&mut self, scene: &Scene, view: &View, is_wanted: impl Fn(ObjectKey) -> bool) -> Result<Pixels> {
        let ([width, height], mut pixels) = (view.size, Pixels::default());
        let (mut top, mut rows) = (0, (PIXELS / width.max(1)).clamp(1, height.max(1)));
        let mut capacity = 2 * width * rows;
        while top < height && width > 0 {
            let band = top..height.min(top + rows);
            match self
                .wait_for(|this, encoder| this.renderer.fragments(encoder, (scene, view), band.clone(), capacity))?
            {
                Ok(fragments) => {
                    let keyed = fragments.into_iter().map(|[slot, index]| (scene.object_key(slot), index));
                    keyed
                        .filter(|&(key, _)| is_wanted(key))
                        .for_each(|(key, it)| pixels.entry(key).or_default().push(it));
                    top = band.end;
                }
                Err(count) if capacity < FRAGMENTS => capacity = count.saturating_add(count / 4).min(FRAGMENTS),
                Err(count) if rows == 1 => {
                    Error::check_limit("a row of the view", count.into(), FRAGMENTS.into(), "fragments")?
                }
                Err(_) => rows /= 2,
            }
        }
        Ok(pixels)
    }
}
