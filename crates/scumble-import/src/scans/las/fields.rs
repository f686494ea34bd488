//! The fields of a point's record, under the names that laspy and PDAL's users know, and the arrays that they go to.

use std::slice::ChunksExact;

use scumble_scene::Scalars;

use super::header::{Header, trimmed};
use crate::error::{Fault, Result, ensure};
use crate::files;
use crate::scalar::Scalar;
use crate::scans::pages;

pub(super) struct Field {
    name: String,
    offset: usize,
    kind: Kind,
    /// The others are dropped if they are 0 for every point.
    pub is_always_kept: bool,
}

#[derive(Clone, Copy)]
enum Kind {
    /// The lowest bit, and how many.
    Bits(u8, u8),
    Short,
    Double,
    /// A number times a scale plus an offset, which is kept in single precision or in double.
    Scaled {
        scalar: Scalar,
        scale: f64,
        offset: f64,
        is_double: bool,
    },
}

impl Field {
    /// For each point, in memory.
    pub fn bytes(&self) -> usize {
        match self.kind {
            Kind::Bits(..) => 1,
            Kind::Short => 2,
            Kind::Scaled { is_double: false, .. } => 4,
            _ => 8,
        }
    }
}

pub(super) struct Layout {
    pub fields: Vec<Field>,
    /// Where red, green and blue are.
    pub color: Option<usize>,
}

impl Layout {
    pub fn of(header: &Header<'_>) -> Result<Self> {
        use Kind::{Bits, Double, Short};
        const LENGTHS: [usize; 11] = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
        let format = header.format;
        let length = *LENGTHS
            .get(usize::from(format))
            .ok_or_else(|| Fault::invalid(format_args!("its point format {format} is not known")))?;
        ensure!(header.record_bytes >= length, "its records are too short for point format {format}");
        let angle = |size, scale| Kind::Scaled { scalar: Scalar::Signed(size), scale, offset: 0.0, is_double: false };
        let mut all = if format < 6 {
            vec![
                ("intensity", 12, Short),
                ("classification", 15, Bits(0, 5)),
                ("return_number", 14, Bits(0, 3)),
                ("number_of_returns", 14, Bits(3, 3)),
                ("scan_direction_flag", 14, Bits(6, 1)),
                ("edge_of_flight_line", 14, Bits(7, 1)),
                ("synthetic", 15, Bits(5, 1)),
                ("key_point", 15, Bits(6, 1)),
                ("withheld", 15, Bits(7, 1)),
                ("scan_angle", 16, angle(1, 1.0)),
                ("user_data", 17, Bits(0, 8)),
                ("point_source_id", 18, Short),
            ]
        } else {
            vec![
                ("intensity", 12, Short),
                ("classification", 16, Bits(0, 8)),
                ("return_number", 14, Bits(0, 4)),
                ("number_of_returns", 14, Bits(4, 4)),
                ("synthetic", 15, Bits(0, 1)),
                ("key_point", 15, Bits(1, 1)),
                ("withheld", 15, Bits(2, 1)),
                ("overlap", 15, Bits(3, 1)),
                ("scanner_channel", 15, Bits(4, 2)),
                ("scan_direction_flag", 15, Bits(6, 1)),
                ("edge_of_flight_line", 15, Bits(7, 1)),
                ("user_data", 17, Bits(0, 8)),
                ("scan_angle", 18, angle(2, 0.006)),
                ("point_source_id", 20, Short),
            ]
        };
        all.extend((!matches!(format, 0 | 2)).then_some(("gps_time", if format < 6 { 20 } else { 22 }, Double)));
        all.extend(matches!(format, 8 | 10).then_some(("nir", 36, Short)));
        let field = |(index, (name, offset, kind)): (usize, (&str, usize, Kind))| Field {
            name: name.into(),
            offset,
            kind,
            is_always_kept: index < 2,
        };
        let color = match format {
            2 => Some(20),
            3 | 5 => Some(28),
            7 | 8 | 10 => Some(30),
            _ => None,
        };
        Ok(Self { fields: all.into_iter().enumerate().map(field).chain(extra_fields(header, length)).collect(), color })
    }
}

/// The fields that the file describes itself, which follow the format's `start` bytes.
fn extra_fields(header: &Header<'_>, mut start: usize) -> Vec<Field> {
    use Scalar::{Float, Signed, Unsigned};
    const TYPES: [Scalar; 10] = [
        Unsigned(1),
        Signed(1),
        Unsigned(2),
        Signed(2),
        Unsigned(4),
        Signed(4),
        Unsigned(8),
        Signed(8),
        Float(4),
        Float(8),
    ];
    let mut fields = Vec::new();
    for description in header.record("LASF_Spec", 4).unwrap_or_default().as_chunks::<192>().0 {
        let (code, options, name) =
            (usize::from(description[2]), description[3], files::text(trimmed(&description[4..36])));
        if !(1..=30).contains(&code) {
            start += usize::from(options);
            continue;
        }
        let (scalar, count) = (TYPES[(code - 1) % 10], (code - 1) / 10 + 1);
        for place in 0..count {
            let given = |bit: u8, at: usize| {
                (options >> bit & 1 == 1)
                    .then(|| bytemuck::pod_read_unaligned::<f64>(&description[at + 8 * place..][..8]))
            };
            let kind = match (scalar, given(3, 112), given(4, 136)) {
                (Unsigned(1), None, None) => Kind::Bits(0, 8),
                (Unsigned(2), None, None) => Kind::Short,
                (_, scale, offset) => {
                    let is_double = scale.or(offset).is_some() || (scalar.size() > 2 && scalar != Float(4));
                    Kind::Scaled { scalar, scale: scale.unwrap_or(1.0), offset: offset.unwrap_or(0.0), is_double }
                }
            };
            if start + scalar.size() <= header.record_bytes {
                let name = if count == 1 { name.to_string() } else { format!("{name}_{place}") };
                fields.push(Field { name, offset: start, kind, is_always_kept: true });
            }
            start += scalar.size();
        }
    }
    fields
}

/// One field of every point. The system gives it memory only where something is written, so one that is never used has none.
pub(super) enum Column {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

pub(super) enum ColumnPart<'a> {
    U8(&'a mut [u8]),
    U16(&'a mut [u16]),
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
}

impl Column {
    pub fn new(field: &Field, points: usize) -> Self {
        match field.bytes() {
            1 => Self::U8(pages::zeroed(points)),
            2 => Self::U16(pages::zeroed(points)),
            4 => Self::F32(pages::zeroed(points)),
            _ => Self::F64(pages::zeroed(points)),
        }
    }

    pub fn whole(&mut self) -> ColumnPart<'_> {
        match self {
            Self::U8(all) => ColumnPart::U8(all),
            Self::U16(all) => ColumnPart::U16(all),
            Self::F32(all) => ColumnPart::F32(all),
            Self::F64(all) => ColumnPart::F64(all),
        }
    }

    pub fn into_scalars(self, Field { name, .. }: &Field) -> Scalars {
        match self {
            Self::U8(all) => Scalars::new(name, all),
            Self::U16(all) => Scalars::new(name, all),
            Self::F32(all) => Scalars::new(name, all),
            Self::F64(all) => Scalars::new(name, all),
        }
    }
}

impl ColumnPart<'_> {
    /// Takes the first so many values away from it.
    pub fn split_off(&mut self, count: usize) -> Self {
        match self {
            Self::U8(rest) => Self::U8(rest.split_off_mut(..count).unwrap_or_default()),
            Self::U16(rest) => Self::U16(rest.split_off_mut(..count).unwrap_or_default()),
            Self::F32(rest) => Self::F32(rest.split_off_mut(..count).unwrap_or_default()),
            Self::F64(rest) => Self::F64(rest.split_off_mut(..count).unwrap_or_default()),
        }
    }

    /// Returns whether any value is not 0.
    pub fn fill(self, field: &Field, records: ChunksExact<'_, u8>) -> bool {
        fn fill<T: Default + PartialEq>(
            part: &mut [T],
            records: ChunksExact<'_, u8>,
            value: impl Fn(&[u8]) -> T,
        ) -> bool {
            let is_used = records.clone().any(|record| value(record) != T::default());
            if is_used {
                part.iter_mut().zip(records).for_each(|(entry, record)| *entry = value(record));
            }
            is_used
        }
        let at = field.offset;
        let scaled = |record: &[u8]| match field.kind {
            Kind::Scaled { scalar, scale, offset, .. } => {
                scalar.decode(&record[at..at + scalar.size()], false) * scale + offset
            }
            _ => bytemuck::pod_read_unaligned(&record[at..at + 8]),
        };
        let (shift, bits) = if let Kind::Bits(shift, bits) = field.kind { (shift, bits) } else { (0, 8) };
        match self {
            Self::U8(part) => fill(part, records, |record| record[at] >> shift & u8::MAX >> (8 - bits)),
            Self::U16(part) => fill(part, records, |record| u16::from_le_bytes([record[at], record[at + 1]])),
            Self::F32(part) => fill(part, records, |record| scaled(record) as f32),
            Self::F64(part) => fill(part, records, scaled),
        }
    }
}
