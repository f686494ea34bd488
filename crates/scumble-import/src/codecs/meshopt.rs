//! meshoptimizer's codecs: a stream holds one buffer view, and a filter may unpack its elements further.

use bytemuck::{cast_slice, cast_slice_mut};
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;

use super::guarded;
use crate::error::{Fault, Result, ensure};
use crate::limits::Budget;

/// The densest encoding spends two bits on 256 bytes.
const BEST_RATIO: usize = 1024;

/// Decodes `count` elements of `stride` bytes. The mode and the filter are named as glTF names them.
pub(crate) fn decode(
    stream: &[u8],
    [count, stride]: [usize; 2],
    mode: &str,
    filter: &str,
    budget: &Budget,
) -> Result<Vec<u8>> {
    let size = count.saturating_mul(stride);
    ensure!(size / BEST_RATIO <= stream.len(), "its {} bytes of meshopt data cannot hold {size}", stream.len());
    budget.spend_on::<u8>(size)?;
    // Words, so that the codecs can see the bytes as any type.
    let mut words = vec![0u32; size.div_ceil(4)];
    let data = &mut cast_slice_mut::<u32, u8>(&mut words)[..size];
    let whole_triangles = count.is_multiple_of(3);
    guarded(|| {
        let decoded = match (mode, stride) {
            ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => decode_vertex_buffer(data, count, stride, stream).is_ok(),
            ("TRIANGLES", 2) if whole_triangles => decode_index_buffer::<u16>(cast_slice_mut(data), stream).is_ok(),
            ("TRIANGLES", 4) if whole_triangles => decode_index_buffer::<u32>(cast_slice_mut(data), stream).is_ok(),
            ("INDICES", 2) => decode_index_sequence::<u16>(cast_slice_mut(data), stream).is_ok(),
            ("INDICES", 4) => decode_index_sequence::<u32>(cast_slice_mut(data), stream).is_ok(),
            _ => {
                let cause = format!("meshopt has no mode {mode:?} for {count} elements of {stride} bytes");
                return Err(Fault::invalid(cause));
            }
        };
        ensure!(decoded, "its meshopt data cannot be decoded");
        match (filter, stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => filters::decode_filter_oct8(cast_slice_mut(data)),
            ("OCTAHEDRAL", 8) => filters::decode_filter_oct16(cast_slice_mut(data)),
            ("QUATERNION", 8) => filters::decode_filter_quat(cast_slice_mut(data)),
            ("EXPONENTIAL", 4..) => filters::decode_filter_exp(cast_slice_mut(data)),
            ("COLOR", 4) => filters::decode_filter_color8(data),
            ("COLOR", 8) => filters::decode_filter_color16(cast_slice_mut(data)),
            _ => return Err(Fault::invalid(format_args!("meshopt has no filter {filter:?} for {stride} bytes"))),
        }
        Ok(())
    })?;
    Ok(cast_slice(&words)[..size].to_vec())
}
