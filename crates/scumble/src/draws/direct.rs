//! Direct draws of an order that the CPU has culled.
//!
//! Neighbouring batches of different meshes become one draw by cutting every item into *pieces* of the same number of
//! triangles. Each piece is an instance that fetches its own indices, and instances are rasterised in order.

use scumble_scene::View;
use scumble_scene::internal::{Batch, Item, Ordered};

use super::call::{Call, CallKind};
use super::entry;
use super::scene::UploadedScene;
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};
use crate::gpu_scene::{Pool, ROW, Row};

/// The entries of one batch.
struct Span {
    first_entry: u32,
    /// The triangles in a piece; 0 if items are drawn whole.
    piece: u32,
    entries_per_side: u32,
    sides: u32,
}

pub(super) fn upload(
    recorder: &mut Recorder<'_>,
    scene: &UploadedScene<'_>,
    view: &View,
    items: &[Item],
    ordered: Ordered<'_>,
    entries: &mut GrowingBuffer,
    calls: &mut Vec<Call>,
) -> Result<()> {
    let indices_of = |batch: &Batch| scene.indices(batch.mesh, batch.lod);
    let triangles_of = |batch: &Batch| indices_of(batch).len() as u32 / 3;
    let is_indexed = |batch: &Batch| Pool::is_in_buffer(indices_of(batch).start);
    let mut spans = Vec::with_capacity(ordered.batches.len());
    let mut count = 0u64;
    for run in ordered.batches.chunk_by(|_, next| next.merged) {
        if let Some(call) = Call::of_others(scene, &run[0]) {
            spans.push(Span { first_entry: count as u32, piece: 0, entries_per_side: 1, sides: 1 });
            calls.push(call);
            continue;
        }
        let is_one_mesh = run.iter().all(|batch| (batch.mesh, batch.lod) == (run[0].mesh, run[0].lod));
        let piece = if is_one_mesh { 0 } else { piece_size(run.iter().map(|b| (triangles_of(b), b.range.len()))) };
        let first = count as u32;
        for batch in run {
            let sides = entry::sides(scene, view, batch);
            let entries_per_side = if piece == 0 { 1 } else { triangles_of(batch).div_ceil(piece) };
            spans.push(Span { first_entry: count as u32, piece, entries_per_side, sides });
            count += u64::from(entries_per_side * sides) * batch.range.len() as u64;
        }
        let kind = match piece {
            0 if is_indexed(&run[0]) => {
                CallKind::Indexed { indices: indices_of(&run[0]), entries: first..count as u32 }
            }
            0 => CallKind::Pulled { indices: indices_of(&run[0]), entries: first..count as u32 },
            triangles => CallKind::Pieces { triangles, entries: first..count as u32 },
        };
        calls.push(Call::new(&run[0], kind));
    }

    let entry = |span: &Span, batch: &Batch, number: u32| -> Row {
        let (side, first) = (number / span.entries_per_side, number % span.entries_per_side * span.piece);
        let item = &items[ordered.indices[(batch.range.start + side / span.sides) as usize] as usize];
        let mesh = scene.gpu.geometry.mesh(item.mesh).header();
        let row = match span.piece {
            0 if is_indexed(batch) => entry::whole(scene, item, mesh),
            0 => entry::pulled(entry::whole(scene, item, mesh)),
            piece => {
                entry::piece(item, mesh, indices_of(batch).start + 3 * first, piece.min(triangles_of(batch) - first))
            }
        };
        entry::on_side(row, side % span.sides, span.sides)
    };
    let buffer = entries.reset(recorder.gpu, count * ROW)?;
    recorder.write_with(buffer, 0, count as usize, |part| {
        spanned(&spans, |span| span.first_entry, part).map(|(i, number)| entry(&spans[i], &ordered.batches[i], number))
    })
}

/// The mean number of triangles in an item, up to a limit. Padding each item to whole pieces then at most doubles them.
fn piece_size(triangles_and_items: impl Iterator<Item = (u32, usize)>) -> u32 {
    let (mut triangles, mut items) = (0, 0);
    for (each, count) in triangles_and_items {
        triangles += each as usize * count;
        items += count;
    }
    (triangles.div_ceil(items) as u32).clamp(1, entry::LARGEST_PIECE)
}

/// For each of some entries, the position of its span and its own position within that.
pub(super) fn spanned<T>(
    spans: &[T],
    first_entry: impl Fn(&T) -> u32,
    entries: std::ops::Range<usize>,
) -> impl Iterator<Item = (usize, u32)> {
    let mut span = spans.partition_point(|span| first_entry(span) as usize <= entries.start) - 1;
    entries.map(move |entry| {
        while spans.get(span + 1).is_some_and(|next| first_entry(next) as usize <= entry) {
            span += 1;
        }
        (span, entry as u32 - first_entry(&spans[span]))
    })
}
