//! The header, and the records that describe the file.

use glam::DVec3;

use crate::error::{ErrorKind, Fault, Result, ensure};

pub(super) struct Header<'a> {
    pub points: usize,
    pub format: u8,
    pub is_compressed: bool,
    pub record_bytes: usize,
    /// Where the points start.
    pub start: usize,
    pub scale: DVec3,
    pub offset: DVec3,
    /// Each with its maker and its number.
    records: Vec<(&'a [u8], u16, &'a [u8])>,
}

pub(super) fn cut_short(cause: impl std::fmt::Display) -> Fault {
    Fault::new(ErrorKind::Truncated, format_args!("the file is cut short: {cause}"))
}

/// A text of fixed length, which ends at its first zero.
pub(super) fn trimmed(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii()
}

impl<'a> Header<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        ensure!(file.starts_with(b"LASF"), "it does not begin with LASF");
        let raw = las::raw::Header::read_from(file).map_err(|_| cut_short("its header does not end"))?;
        let scale = DVec3::new(raw.x_scale_factor, raw.y_scale_factor, raw.z_scale_factor);
        let offset = DVec3::new(raw.x_offset, raw.y_offset, raw.z_offset);
        ensure!(
            (scale.abs() * 3e9 + offset.abs()).cmplt(DVec3::splat(1e30)).all(),
            "its scale or offset is not finite"
        );
        let many = raw.large_file.map(|large| large.number_of_point_records).filter(|&count| count > 0);
        let usual = records(file, raw.header_size.into(), raw.number_of_variable_length_records, 2);
        let extended = raw.evlr.into_iter().flat_map(|it| records(file, it.start_of_first_evlr, it.number_of_evlrs, 8));
        Ok(Self {
            points: many.unwrap_or(raw.number_of_point_records.into()).try_into().unwrap_or(usize::MAX),
            format: raw.point_data_record_format & 0x3f,
            is_compressed: raw.point_data_record_format & 0xc0 != 0,
            record_bytes: raw.point_data_record_length.into(),
            start: raw.offset_to_point_data as usize,
            scale,
            offset,
            records: usual.chain(extended).collect(),
        })
    }

    /// Fails if points that are not compressed are not all there.
    pub fn check_length(&self, file: &[u8]) -> Result<()> {
        let found = file.len().saturating_sub(self.start) / self.record_bytes;
        if self.is_compressed || found >= self.points {
            Ok(())
        } else {
            Err(cut_short(format_args!("it ends at point {found} of {}", self.points)))
        }
    }

    pub fn record(&self, maker: &str, number: u16) -> Option<&'a [u8]> {
        self.records.iter().find(|own| own.0 == maker.as_bytes() && own.1 == number).map(|own| own.2)
    }
}

/// As many of a run of records as are whole. Each gives its length in `width` bytes.
fn records(file: &[u8], start: u64, count: u32, width: usize) -> impl Iterator<Item = (&[u8], u16, &[u8])> {
    let mut rest = usize::try_from(start).ok().and_then(|start| file.get(start..)).unwrap_or_default();
    (0..count).map_while(move |_| {
        let head = rest.split_off(..52 + width)?;
        let length = head[20..20 + width].iter().rfold(0, |length, &byte| length << 8 | u64::from(byte));
        Some((
            trimmed(&head[2..18]),
            u16::from_le_bytes([head[18], head[19]]),
            rest.split_off(..length.try_into().ok()?)?,
        ))
    })
}
