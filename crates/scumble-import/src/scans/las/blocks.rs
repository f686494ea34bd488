//! The runs of points that can each be read alone.

use std::io::Cursor;

use laz::laszip::{ChunkTable, ChunkTableEntry};
use laz::{LasZipDecompressor, LazItemType, LazVlr};

use super::header::{Header, cut_short};
use crate::codecs::guarded;
use crate::error::{Fault, Result, ensure};
use crate::limits::Budget;

/// The points in a block that is not compressed.
const PLAIN_POINTS: usize = 1 << 15;

pub(super) struct Block<'a> {
    pub points: usize,
    bytes: &'a [u8],
    is_compressed: bool,
}

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::invalid(format_args!("its compressed points are damaged ({error})"))
}

fn description<'a>(header: &Header<'a>) -> Result<&'a [u8]> {
    header
        .record(LazVlr::USER_ID, LazVlr::RECORD_ID)
        .ok_or_else(|| Fault::invalid("it is compressed, but does not say how"))
}

fn compression(header: &Header<'_>) -> Result<LazVlr> {
    let compression = guarded(|| LazVlr::from_buffer(description(header)?).map_err(damaged))?;
    let bytes: usize = compression.items().iter().map(|item| usize::from(item.size())).sum();
    ensure!(bytes == header.record_bytes, "its compressed points are not of its format");
    Ok(compression)
}

/// The oldest LAZ files are one stream, which no core can start in the middle of.
pub(super) fn unpack_if_unchunked(header: &Header<'_>, file: &[u8], budget: &Budget) -> Result<Option<Vec<u8>>> {
    if !header.is_compressed || header.points == 0 || !description(header)?.starts_with(&[1, 0]) {
        return Ok(None);
    }
    let compression = compression(header)?;
    ensure!(layers(&compression) == 0, "its compressed points are not of its format");
    budget.spend((header.points as u64).saturating_mul(header.record_bytes as u64))?;
    let mut records = vec![0; header.points * header.record_bytes];
    guarded(|| {
        let source = Cursor::new(file.get(header.start..).unwrap_or_default());
        LasZipDecompressor::new(source, compression).map_err(damaged)?.decompress_many(&mut records).map_err(damaged)
    })?;
    Ok(Some(records))
}

/// `unpacked` is what [`unpack_if_unchunked`] gave.
pub(super) fn of<'a>(
    header: &Header<'_>,
    file: &'a [u8],
    unpacked: Option<&'a [u8]>,
    budget: &Budget,
) -> Result<Vec<Block<'a>>> {
    if header.points == 0 {
        return Ok(Vec::new());
    }
    if !header.is_compressed || unpacked.is_some() {
        let records = &unpacked.unwrap_or_else(|| &file[header.start..])[..header.points * header.record_bytes];
        let block = |bytes: &'a [u8]| Block { points: bytes.len() / header.record_bytes, bytes, is_compressed: false };
        return Ok(records.chunks(PLAIN_POINTS * header.record_bytes).map(block).collect());
    }
    let compression = compression(header)?;
    let (mut rest, mut left, mut blocks) =
        (file.get(header.start + 8..).unwrap_or_default(), header.points, Vec::new());
    for entry in table(header, file, &compression, budget)?.as_ref() {
        let points =
            if compression.uses_variable_size_chunks() { entry.point_count } else { compression.chunk_size().into() };
        let points = points.min(left as u64) as usize;
        let bytes = usize::try_from(entry.byte_count).ok().and_then(|count| rest.split_off(..count));
        let bytes = bytes.ok_or_else(|| cut_short("its compressed points do not end"))?;
        if points > 0 {
            check_layers(bytes, header.record_bytes, layers(&compression))?;
            blocks.push(Block { points, bytes, is_compressed: true });
            left -= points;
        }
    }
    if left > 0 {
        return Err(cut_short(format_args!("it ends at point {} of {}", header.points - left, header.points)));
    }
    // Each core holds the records of one.
    let largest = blocks.iter().map(|block| block.points).max().unwrap_or(0);
    budget.spend((largest as u64).saturating_mul(header.record_bytes as u64))?;
    Ok(blocks)
}

/// The table's place is before the points or, if the writer could not go back, at the very end.
fn table(header: &Header<'_>, file: &[u8], compression: &LazVlr, budget: &Budget) -> Result<ChunkTable> {
    let place = |bytes: Option<&[u8; 8]>| {
        usize::try_from(i64::from_le_bytes(*bytes?)).ok().filter(|&place| place > header.start)
    };
    let place = place(file.get(header.start..).and_then(<[u8]>::first_chunk)).or(place(file.last_chunk()));
    let table = place.and_then(|place| file.get(place..)).filter(|table| table.len() >= 8);
    let table = table.ok_or_else(|| cut_short("the table of its compressed points is missing"))?;
    let count = bytemuck::pod_read_unaligned::<u32>(&table[4..8]) as usize;
    ensure!(count <= file.len(), "the table of its compressed points is damaged");
    budget.spend_on::<ChunkTableEntry>(count)?;
    guarded(|| ChunkTable::read(&mut Cursor::new(table), compression.uses_variable_size_chunks()).map_err(damaged))
}

/// Into how many layers the formats of LAS 1.4 part a block.
fn layers(compression: &LazVlr) -> usize {
    let of_item = |item: &laz::LazItem| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGBNIR14 => 2,
        LazItemType::RGB14 | LazItemType::WavePacket14 => 1,
        LazItemType::Byte14(count) => count.into(),
        _ => 0usize,
    };
    compression.items().iter().map(of_item).sum()
}

/// The library allocates whatever a layer claims. Their sizes follow the first record and the count of points.
fn check_layers(block: &[u8], record_bytes: usize, layers: usize) -> Result<()> {
    let sizes = block.get(record_bytes + 4..).and_then(|rest| rest.get(..4 * layers)).unwrap_or_default();
    let claimed: u64 = sizes.as_chunks().0.iter().map(|&size| u64::from(u32::from_le_bytes(size))).sum();
    if claimed <= block.len() as u64 && sizes.len() == 4 * layers {
        Ok(())
    } else {
        Err(damaged("a layer is larger than its block"))
    }
}

impl Block<'_> {
    /// Its records, which are put into `buffer` if they are compressed.
    pub fn records<'b>(&'b self, header: &Header<'_>, buffer: &'b mut Vec<u8>) -> Result<&'b [u8]> {
        if !self.is_compressed {
            return Ok(self.bytes);
        }
        buffer.resize(self.points * header.record_bytes, 0);
        let entry = ChunkTableEntry { point_count: self.points as u64, byte_count: self.bytes.len() as u64 };
        guarded(|| laz::par_decompress(self.bytes, buffer, &compression(header)?, &[entry]).map_err(damaged))?;
        Ok(buffer)
    }
}
