//! The attributes of marks, in the pool that meshes use.
//!
//! A *stream* is known by the address of its last piece, of which a clone is kept so that the address cannot be reused. So a
//! change of colours uploads no positions, nodes share what their vertices share, and added points upload only themselves.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use scumble_scene::internal::Segment;
use scumble_scene::internal::methods::*;
use scumble_scene::{Color, Content, Scalars, Vertices};
use wgpu::BufferUsages;

use crate::error::Result;
use crate::gpu::Recorder;
use crate::gpu_scene::{Pool, ROW, color_maps, halves};

/// A value of an attribute.
trait Attribute: Send + Sync + Sized + 'static {
    type Packed: bytemuck::Pod;
    fn pack(&self) -> Self::Packed;
}

impl Attribute for Vec3 {
    type Packed = Self;
    fn pack(&self) -> Self {
        *self
    }
}

impl Attribute for f32 {
    type Packed = Self;
    fn pack(&self) -> Self {
        *self
    }
}

impl Attribute for [u8; 4] {
    type Packed = Self;

    fn pack(&self) -> Self {
        *self
    }
}

impl Attribute for Color {
    type Packed = [u32; 2];
    fn pack(&self) -> [u32; 2] {
        halves(self.to_array())
    }
}

impl Attribute for Segment {
    type Packed = [u32; 5];
    fn pack(&self) -> [u32; 5] {
        let Segment { ends: [start, end], neighbours: [before, after], distance } = *self;
        [start, end, before.cast_unsigned(), after.cast_unsigned(), distance.to_bits()]
    }
}

/// The pieces of one attribute.
pub(super) trait Stream {
    fn count(&self) -> usize;
    fn address(&self, piece: usize) -> usize;
    fn bytes(&self, piece: usize) -> u64;
    fn keep(&self, piece: usize) -> Box<dyn Any + Send + Sync>;
    fn upload(&self, piece: usize, recorder: &mut Recorder<'_>, pool: &wgpu::Buffer, offset: u64) -> Result<()>;

    /// `None` if it is empty.
    fn key(&self) -> Option<usize> {
        (self.bytes(self.count() - 1) > 0).then(|| self.address(self.count() - 1))
    }
}

impl<T: Attribute> Stream for &[Arc<[T]>] {
    fn count(&self) -> usize {
        self.len()
    }

    fn address(&self, piece: usize) -> usize {
        self[piece].as_ptr().addr()
    }

    fn bytes(&self, piece: usize) -> u64 {
        (self[piece].len() * size_of::<T::Packed>()) as u64
    }

    fn keep(&self, piece: usize) -> Box<dyn Any + Send + Sync> {
        Box::new(self[piece].clone())
    }

    fn upload(&self, piece: usize, recorder: &mut Recorder<'_>, pool: &wgpu::Buffer, offset: u64) -> Result<()> {
        recorder.write_with(pool, offset, self[piece].len(), |part| self[piece][part].iter().map(T::pack))
    }
}

/// Scalars, with a value for each of so many vertices.
impl Stream for (&Scalars, usize) {
    fn count(&self) -> usize {
        1
    }

    fn address(&self, _: usize) -> usize {
        // A cloud may have grown by points that have none.
        std::ptr::from_ref(self.0.values()).addr() ^ self.1.reverse_bits()
    }

    fn bytes(&self, _: usize) -> u64 {
        4 * self.1 as u64
    }

    fn keep(&self, _: usize) -> Box<dyn Any + Send + Sync> {
        Box::new(self.0.clone())
    }

    fn upload(&self, _: usize, recorder: &mut Recorder<'_>, pool: &wgpu::Buffer, offset: u64) -> Result<()> {
        let (values, own) = (self.0.values(), color_maps::offset_of(self.0));
        recorder.write_with(pool, offset, self.1, |part| part.map(|index| color_maps::stored(values.get(index), own)))
    }
}

/// The colours of a colour map's table.
pub(super) type Palette = Arc<[[u8; 4]]>;

pub(super) type AnyStream<'a> = Option<Box<dyn Stream + 'a>>;

/// The positions, colours, sizes and segments of some content, and then the earlier positions that its trails run through, or
/// the scalars and the palette that take the place of its colours.
pub(super) fn streams_of<'a>(content: &'a Content, palette: Option<&'a Palette>) -> Vec<AnyStream<'a>> {
    fn of<T: Attribute>(pieces: &[Arc<[T]>]) -> AnyStream<'_> {
        Some(Box::new(pieces))
    }
    fn of_vertices<'a>(vertices: &'a Vertices, segments: Option<&'a Arc<[Segment]>>) -> Vec<AnyStream<'a>> {
        let ((positions, colors, sizes), segments) = (vertices.series(), segments.map(std::slice::from_ref));
        vec![of(positions.pieces()), of(colors.pieces()), of(sizes.pieces()), segments.and_then(of)]
    }
    let mapped = |vertices: &'a Vertices, segments| {
        let mut streams = of_vertices(vertices, segments);
        if let Some(((_, scalars), palette)) = content.mapped_scalars().zip(palette) {
            streams[1] = None;
            streams.extend([
                Some(Box::new((scalars, vertices.len())) as Box<dyn Stream>),
                of(std::slice::from_ref(palette)),
            ]);
        }
        streams
    };
    match content {
        Content::Lines(lines) => mapped(lines.vertices(), lines.segments()),
        Content::Points(points) => mapped(&points.vertices, None),
        Content::Particles(particles) => {
            let mut streams = match &particles.emitter {
                Some(keys) => {
                    let (colors, sizes) = (&keys.colors_over_life, &keys.sizes_over_life);
                    vec![None, of(std::slice::from_ref(colors)), of(std::slice::from_ref(sizes)), None]
                }
                None => of_vertices(particles.vertices(), None),
            };
            streams.extend(particles.earlier().iter().map(|vertices| of(vertices.series().0.pieces())));
            streams
        }
        _ => vec![None, None, None, None],
    }
}

/// A stream in the pool.
struct Held {
    _last_piece: Box<dyn Any + Send + Sync>,
    uses: u32,
    rows: Range<u64>,
    /// What of it has been uploaded.
    pieces: usize,
    bytes: u64,
}

#[derive(Default)]
pub(super) struct Streams(FxHashMap<usize, Held>);

impl Streams {
    /// Counts a use of a stream, and returns its key. If it continues one of the `old` ones that has no other use, it takes that
    /// one's place, there too.
    pub(super) fn acquire(&mut self, stream: &dyn Stream, old: &mut Vec<usize>) -> Option<usize> {
        let (key, last) = (stream.key()?, stream.count() - 1);
        if let Some(held) = self.0.get_mut(&key) {
            held.uses += 1;
            return Some(key);
        }
        let is_continued = |key: &usize| {
            let Held { uses, pieces, .. } = self.0[key];
            uses == 1 && (1..=last).contains(&pieces) && stream.address(pieces - 1) == *key
        };
        let continued = old.iter().position(is_continued).and_then(|found| self.0.remove(&old.swap_remove(found)));
        let (rows, pieces, bytes) = continued.map_or((0..0, 0, 0), |held| (held.rows, held.pieces, held.bytes));
        self.0.insert(key, Held { _last_piece: stream.keep(last), uses: 1, rows, pieces, bytes });
        Some(key)
    }

    pub(super) fn release(&mut self, key: usize, pool: &mut Pool) {
        let held = self.0.get_mut(&key).expect("it was acquired");
        held.uses -= 1;
        if held.uses == 0 {
            pool.free(held.rows.clone());
            self.0.remove(&key);
        }
    }

    /// Uploads what is missing of a stream that was acquired, and returns its first word in the pool; 0 if it is empty.
    pub(super) fn fill(&mut self, recorder: &mut Recorder<'_>, stream: &dyn Stream, pool: &mut Pool) -> Result<u32> {
        let Some(held) = stream.key().and_then(|key| self.0.get_mut(&key)) else { return Ok(0) };
        let missing = held.pieces..stream.count();
        let rows = (held.bytes + missing.map(|piece| stream.bytes(piece)).sum::<u64>()).div_ceil(ROW);
        if rows > held.rows.end - held.rows.start {
            held.make_room(recorder, rows, pool)?;
        }
        while held.pieces < stream.count() {
            stream.upload(held.pieces, recorder, pool.buffer(), held.rows.start * ROW + held.bytes)?;
            (held.bytes, held.pieces) = (held.bytes + stream.bytes(held.pieces), held.pieces + 1);
        }
        Ok(4 * held.rows.start as u32)
    }
}

impl Held {
    /// One that has grown gets room to grow on. What it has goes by way of another buffer, as none can be copied into itself.
    fn make_room(&mut self, recorder: &mut Recorder<'_>, rows: u64, pool: &mut Pool) -> Result<()> {
        const WHAT: &str = "lines, points or particles";
        let (pieces, bytes) = (std::mem::take(&mut self.pieces), std::mem::take(&mut self.bytes));
        let aside =
            (bytes > 0).then(|| recorder.scratch("growing points", bytes, BufferUsages::empty())).transpose()?;
        if let Some(aside) = &aside {
            recorder.commands.copy_buffer_to_buffer(pool.buffer(), self.rows.start * ROW, aside, 0, bytes);
        }
        pool.free(std::mem::take(&mut self.rows));
        let roomy = aside.as_ref().and_then(|_| pool.allocate(recorder, WHAT, rows + rows / 2).ok());
        self.rows = roomy.map_or_else(|| pool.allocate(recorder, WHAT, rows), Ok)?;
        if let Some(aside) = &aside {
            recorder.commands.copy_buffer_to_buffer(aside, 0, pool.buffer(), self.rows.start * ROW, bytes);
            (self.pieces, self.bytes) = (pieces, bytes);
        }
        Ok(())
    }
}
