//! The binary container, `.glb`: a header, then a JSON chunk and an optional binary chunk.

use crate::error::{ErrorKind, Fault, Result};

pub(crate) const MAGIC: &[u8; 4] = b"glTF";
const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

pub(super) struct Container<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

/// Splits a `.glb` file into its chunks. Any other file is taken as all JSON.
pub(super) fn split(file: &[u8]) -> Result<Container<'_>> {
    if !file.starts_with(MAGIC) {
        return Ok(Container { json: file, binary: None });
    }
    let version = word(file, 4)?;
    if version != 2 {
        return Err(Fault::new(ErrorKind::Version, format_args!("this is binary glTF {version}; only 2 is read")));
    }
    let length = word(file, 8)?;
    slice(file, 0, length)?;

    let (mut json, mut binary) = (None, None);
    let mut offset = HEADER;
    while offset + CHUNK_HEADER <= length {
        let data = slice(file, offset + CHUNK_HEADER, word(file, offset)?)?;
        match slice(file, offset + 4, 4)? {
            b"JSON" => json = json.or(Some(data)),
            b"BIN\0" => binary = binary.or(Some(data)),
            _ => {}
        }
        offset += CHUNK_HEADER + data.len();
    }
    let mut json = json.ok_or_else(|| Fault::invalid("the file has no JSON chunk"))?;
    // The padding should be spaces, but some exporters write zeros.
    while let [text @ .., 0] = json {
        json = text;
    }
    Ok(Container { json, binary })
}

fn slice(file: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    let end = offset.saturating_add(length);
    file.get(offset..end).ok_or_else(|| {
        let cause = format!("the file is cut short: it has {} bytes, and needs at least {end}", file.len());
        Fault::new(ErrorKind::Truncated, cause)
    })
}

fn word(file: &[u8], offset: usize) -> Result<usize> {
    Ok(u32::from_le(bytemuck::pod_read_unaligned(slice(file, offset, 4)?)) as usize)
}
