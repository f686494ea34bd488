//! What marks keep on the GPU, in the pool that meshes use: a stream for each attribute, and a style for each node.
//!
//! A stream is known by the address of its `Arc`, of which a clone is kept so that the address cannot be reused. So a
//! change of colours uploads no positions, and a change of style uploads the style alone.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use scumble_scene::internal::Segment;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Content, Scene, Vertices};

use super::style::{self, Style};
use crate::error::Result;
use crate::gpu::Recorder;
use crate::gpu_scene::{Geometry, ROW, halves};

/// The values of one attribute.
#[derive(Clone)]
pub(super) enum Stream {
    Positions(Arc<[Vec3]>),
    Colors(Arc<[Color]>),
    Sizes(Arc<[f32]>),
    Segments(Arc<[Segment]>),
}

impl Stream {
    /// The positions, colours, sizes and segments of some content.
    fn all_of(content: &Content) -> [Option<Self>; 4] {
        let of = |vertices: &Vertices, segments: Option<&Arc<[Segment]>>| {
            [
                Some(Self::Positions(vertices.positions().clone())),
                Some(Self::Colors(vertices.colors().clone())),
                Some(Self::Sizes(vertices.sizes().clone())),
                segments.cloned().map(Self::Segments),
            ]
        };
        match content {
            Content::Lines(lines) => of(lines.vertices(), lines.segments()),
            Content::Points(points) => of(&points.vertices, None),
            Content::Particles(particles) => match &particles.emitter {
                Some(keys) => [
                    None,
                    Some(Self::Colors(keys.colors_over_life.clone())),
                    Some(Self::Sizes(keys.sizes_over_life.clone())),
                    None,
                ],
                None => of(particles.vertices(), None),
            },
            _ => Default::default(),
        }
    }

    /// The positions that the trails of some content run through.
    fn earlier_of(content: &Content) -> impl Iterator<Item = Self> {
        let earlier = if let Content::Particles(particles) = content { particles.earlier() } else { &[] };
        earlier.iter().map(|vertices| Self::Positions(vertices.positions().clone()))
    }

    /// Its address, and its size on the GPU in words.
    fn address_and_words(&self) -> (usize, usize) {
        match self {
            Self::Positions(values) => (values.as_ptr().addr(), 3 * values.len()),
            Self::Colors(values) => (values.as_ptr().addr(), 2 * values.len()),
            Self::Sizes(values) => (values.as_ptr().addr(), values.len()),
            Self::Segments(values) => (values.as_ptr().addr(), 5 * values.len()),
        }
    }

    fn upload(&self, recorder: &mut Recorder<'_>, pool: &wgpu::Buffer, offset: u64) -> Result<()> {
        match self {
            Self::Positions(values) => recorder.write(pool, offset, values),
            Self::Sizes(values) => recorder.write(pool, offset, values),
            Self::Colors(values) => recorder.write_with(pool, offset, values.len(), |part| {
                values[part].iter().map(|color| halves(color.to_array()))
            }),
            Self::Segments(values) => recorder.write_with(pool, offset, values.len(), |part| {
                values[part].iter().map(|&Segment { ends: [start, end], neighbours: [before, after], distance }| {
                    [start, end, before.cast_unsigned(), after.cast_unsigned(), distance.to_bits()]
                })
            }),
        }
    }
}

#[derive(Default)]
pub(super) struct Resident {
    /// By address, each with its rows in the pool.
    streams: FxHashMap<usize, (Stream, Range<u64>)>,
    /// What the pool holds, for each of the render list's marks.
    styles: Vec<Style>,
    style_rows: Range<u64>,
    /// The stamps of the scene's marks, its structure and its textures.
    seen: [u64; 3],
}

impl Resident {
    /// The row of the style of one of the render list's marks.
    pub(super) fn style_row(&self, number: u32) -> u32 {
        self.style_rows.start as u32 + number * style::ROWS as u32
    }

    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, geometry: &mut Geometry) -> Result<()> {
        let list = scene.render_list();
        let now = [scene.marks_stamp(), list.structure, scene.texture_arena().stamp()];
        if self.seen != now && !(list.marks.is_empty() && self.streams.is_empty()) {
            let contents: Vec<&Content> = list.marks.iter().map(|&slot| scene.content_at(slot)).collect();
            self.update_streams(recorder, &contents, geometry)?;
            self.update_styles(recorder, scene, &contents, geometry)?;
            self.seen = now;
        }
        Ok(())
    }

    fn update_streams(
        &mut self,
        recorder: &mut Recorder<'_>,
        contents: &[&Content],
        geometry: &mut Geometry,
    ) -> Result<()> {
        let used =
            contents.iter().flat_map(|&one| Stream::all_of(one).into_iter().flatten().chain(Stream::earlier_of(one)));
        let used: Vec<_> =
            used.map(|stream| (stream.address_and_words(), stream)).filter(|((_, words), _)| *words > 0).collect();
        let mut old = std::mem::take(&mut self.streams);
        self.streams.extend(used.iter().filter_map(|((address, _), _)| old.remove_entry(address)));
        old.into_values().for_each(|(_, rows)| geometry.free(rows));

        for ((address, words), stream) in used {
            if let std::collections::hash_map::Entry::Vacant(entry) = self.streams.entry(address) {
                let rows = geometry.allocate(recorder, "lines, points or particles", words.div_ceil(4) as u64)?;
                stream
                    .upload(recorder, geometry.indices(), rows.start * ROW)
                    .inspect_err(|_| geometry.free(rows.clone()))?;
                entry.insert((stream, rows));
            }
        }
        Ok(())
    }

    fn update_styles(
        &mut self,
        recorder: &mut Recorder<'_>,
        scene: &Scene,
        contents: &[&Content],
        geometry: &mut Geometry,
    ) -> Result<()> {
        let needed = (contents.len() * style::ROWS) as u64;
        if needed > self.style_rows.end - self.style_rows.start {
            let rows = geometry.allocate(recorder, "the styles of lines, points and sprites", needed * 3 / 2)?;
            geometry.free(std::mem::replace(&mut self.style_rows, rows));
            self.styles.clear();
        }
        let word = |stream: Stream| {
            self.streams.get(&stream.address_and_words().0).map_or(0, |(_, rows)| 4 * rows.start as u32)
        };
        let style = |&content: &&Content| {
            let streams = Stream::all_of(content).map(|stream| stream.map_or(0, word));
            style::pack(scene, content, streams, Stream::earlier_of(content).map(word))
        };
        let styles: Vec<Style> = contents.iter().map(style).collect();
        let old = std::mem::take(&mut self.styles);
        let stale: Vec<usize> = (0..styles.len()).filter(|&i| old.get(i) != Some(&styles[i])).collect();
        for run in stale.chunk_by(|a, b| b - a < 8) {
            let offset = u64::from(self.style_row(run[0] as u32)) * ROW;
            recorder.write(geometry.indices(), offset, &styles[run[0]..=run[run.len() - 1]])?;
        }
        self.styles = styles;
        Ok(())
    }
}
