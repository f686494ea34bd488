//! Binary STL: a header of 80 bytes, a count, and 50 bytes for each facet.
//!
//! A facet's last two bytes have no set meaning. Many programs leave junk there, and some a colour of five bits to a
//! channel, with a flag in the top bit:
//!
//! | Convention | Known by | Lowest bits | The facet has a colour if the flag is |
//! |---|---|---|---|
//! | VisCAM, SolidView | | blue | set |
//! | Materialise | `COLOR=` and the colour of the other facets in the header | red | clear |
//! | MeshLab's form of that | a fixed grey after `COLOR=` | red | set |

use glam::Vec3;
use scumble_scene::Color;

use super::solid::{Solid, UNPAINTED};
use crate::error::{ErrorKind, Fault, Result};

const HEADER: usize = 80;
const START: usize = HEADER + 4;
const FACET: usize = 50;
const FLAG: u16 = 1 << 15;

/// The size of the file, going by its count of facets.
pub(super) fn promised_size(file: &[u8]) -> Option<usize> {
    let facets = u32::from_le_bytes(*file.get(HEADER..)?.first_chunk()?) as usize;
    Some(facets.saturating_mul(FACET).saturating_add(START))
}

pub(super) fn read(file: &[u8], warn: &mut impl FnMut(String)) -> Result<Solid> {
    let mut size = promised_size(file).unwrap_or(START);
    if file.len() < size {
        let cause = format!("the file is cut short, or is not STL: it has {} bytes, and needs {size}", file.len());
        return Err(Fault::new(ErrorKind::Truncated, cause));
    }
    // A program that writes to a stream cannot go back to fill in the count.
    if size == START && (file.len() - START).is_multiple_of(FACET) {
        size = file.len();
    }
    let spare = &file[size..];
    if spare.len() >= FACET && spare.iter().any(|&byte| byte != 0) {
        warn(format!("{} bytes follow the facets that its header counts; they are ignored", spare.len()));
    }

    let facets = file[START..size].as_chunks::<FACET>().0;
    let corners = facets.iter().flat_map(|facet| facet[12..48].as_chunks::<12>().0).map(|corner| {
        let [x, y, z] = bytemuck::cast::<_, [[u8; 4]; 3]>(*corner);
        Vec3::new(f32::from_le_bytes(x), f32::from_le_bytes(y), f32::from_le_bytes(z)).as_dvec3()
    });
    let attributes: Vec<_> = facets.iter().map(|&[.., low, high]| u16::from_le_bytes([low, high])).collect();
    Ok(Solid { colors: colors(&file[..HEADER], &attributes), ..Solid::of(corners) })
}

/// The colour of each facet, or none.
fn colors(header: &[u8], attributes: &[u16]) -> Vec<[f32; 4]> {
    const KEY: &[u8] = b"COLOR=";
    let stated = header.windows(KEY.len()).position(|bytes| bytes == KEY).map(|at| &header[at + KEY.len()..]);
    let is_filler = is_filler(attributes);
    match stated {
        Some(&[r, g, b, _, ref rest @ ..]) if [r, g, b] != [0x7f; 3] || !rest.starts_with(b"MATERIAL=") => {
            let overall = Color::from_srgba8([r, g, b, 255]).to_array();
            let color = |&bits: &u16| if bits & FLAG == 0 && !is_filler { unpack(bits, [0, 5, 10]) } else { overall };
            attributes.iter().map(color).collect()
        }
        _ if is_filler || !are_flagged_colors(attributes) => Vec::new(),
        _ => {
            let shifts = if stated.is_some() { [0, 5, 10] } else { [10, 5, 0] };
            attributes.iter().map(|&bits| if bits & FLAG == 0 { UNPAINTED } else { unpack(bits, shifts) }).collect()
        }
    }
}

/// Whether all facets have the flag alone, or one byte throughout, as in memory that was cleared or never written.
fn is_filler(attributes: &[u16]) -> bool {
    let Some(&first) = attributes.first() else { return true };
    (first == FLAG || first == first.swap_bytes()) && attributes.iter().all(|&bits| bits == first)
}

/// Facets without a colour are alike. Where they differ, the bytes are junk that only happens to set some flags.
fn are_flagged_colors(attributes: &[u16]) -> bool {
    let mut unflagged = attributes.iter().filter(|&&bits| bits != 0 && bits & FLAG == 0);
    let first = unflagged.next();
    unflagged.all(|bits| Some(bits) == first) && attributes.iter().any(|bits| bits & FLAG != 0)
}

/// `shifts` are the places of red, green and blue.
fn unpack(bits: u16, shifts: [u16; 3]) -> [f32; 4] {
    let [r, g, b] = shifts.map(|shift| f32::from((bits >> shift) & 31) / 31.0);
    Color::srgb(r, g, b).to_array()
}
