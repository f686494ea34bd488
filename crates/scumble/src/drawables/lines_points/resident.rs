//! What marks keep on the GPU, in the pool that meshes use: their [streams](super::streams), and a style for each node.

use std::ops::Range;

use rustc_hash::FxHashMap;
use scumble_scene::Scene;
use scumble_scene::internal::methods::*;

use super::streams::{Palette, Streams, streams_of};
use super::style::{self, Style};
use crate::error::Result;
use crate::gpu::Recorder;
use crate::gpu_scene::{Pool, Row};

#[derive(Default)]
pub(super) struct Resident {
    streams: Streams,
    /// For each of the render list's marks, the keys of its streams, and the style that the pool holds.
    nodes: Vec<(Vec<usize>, Option<Style>)>,
    /// For those with a colour map.
    palettes: FxHashMap<u32, Palette>,
    style_rows: Range<u64>,
    /// The scene's version and the epoch of its list.
    seen: [u64; 2],
}

impl Resident {
    /// The row of the style of one of the render list's marks.
    pub(super) fn style_row(&self, number: u32) -> u32 {
        self.style_rows.start as u32 + number * style::ROWS as u32
    }

    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, pool: &mut Pool) -> Result<()> {
        let list = scene.render_list();
        self.nodes.resize_with(self.nodes.len().max(list.marks.end()), Default::default);
        let needed = (self.nodes.len() * style::ROWS) as u64;
        if needed > self.style_rows.end - self.style_rows.start {
            let rows = pool.allocate(recorder, "the styles of lines, points and sprites", needed * 3 / 2)?;
            pool.free(std::mem::replace(&mut self.style_rows, rows));
            self.nodes.iter_mut().for_each(|(_, style)| *style = None);
            self.seen = [0; 2];
        }
        let [seen, epoch] = self.seen;
        // A sprite has the shape of its texture.
        let changed = match epoch == list.epoch && scene.texture_arena().stamp() <= seen {
            true => scene.changed_since(&list.marks, seen),
            false => (0..self.nodes.len() as u32).collect(),
        };

        // All let go before any is uploaded, so that new streams can take the room of old ones.
        let mut unused = Vec::new();
        for &number in &changed {
            let (keys, _) = &mut self.nodes[number as usize];
            let mut old = std::mem::take(keys);
            let content = list.marks.get(number).map(|&slot| scene.content_at(slot));
            let known = self.palettes.remove(&number);
            if let Some(colors) = content.and_then(|it| it.mapped_scalars()).map(|(map, _)| map.table().colors) {
                self.palettes
                    .insert(number, known.filter(|known| known[..] == colors).unwrap_or_else(|| colors.into()));
            }
            let streams = content.map_or(Vec::new(), |content| streams_of(content, self.palettes.get(&number)));
            keys.extend(streams.iter().flatten().filter_map(|stream| self.streams.acquire(&**stream, &mut old)));
            unused.append(&mut old);
        }
        for key in unused {
            self.streams.release(key, pool);
        }

        let mut styles = Vec::new();
        for (number, &slot) in changed.into_iter().filter_map(|number| Some((number, list.marks.get(number)?))) {
            let mut words = Vec::new();
            for stream in streams_of(scene.content_at(slot), self.palettes.get(&number)) {
                words.push(stream.map_or(Ok(0), |stream| self.streams.fill(recorder, &*stream, pool))?);
            }
            let style = style::pack(scene, slot, [0, 1, 2, 3].map(|i| words[i]), words[4..].iter().copied());
            styles.extend((self.nodes[number as usize].1 != Some(style)).then_some((number, style)));
        }
        if !styles.is_empty() {
            let rows = styles.iter().flat_map(|(number, style)| {
                (self.style_row(*number)..).zip(bytemuck::cast::<Style, [Row; style::ROWS]>(*style))
            });
            recorder.write_each(pool.buffer(), rows.collect())?;
        }
        for (number, style) in styles {
            self.nodes[number as usize].1 = Some(style);
        }
        self.seen = [scene.version(), list.epoch];
        Ok(())
    }
}
