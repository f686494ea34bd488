//! ASTM E57. Each scan is a node, with its pose applied. Records that are marked invalid are no points.

use std::io::Cursor;
use std::path::Path;

use e57::{E57Reader, PointCloud, Record, RecordDataType, RecordName, RecordValue};
use glam::{DAffine3, DQuat, DVec3, DVec4};
use scumble_scene::{Metadata, Node, ScalarValues, Scalars, UpAxis};

use super::cloud::{Cloud, FINEST};
use crate::codecs::guarded;
use crate::error::{ErrorKind, Fault, Result, Within, ensure};
use crate::heights::color_bare_clouds;
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::paths::stem;
use crate::{files, spelling, xml};

/// How deep its XML may nest, as the library's parser recurses.
const MAX_DEPTH: usize = 64;
/// The most fields in a record.
const MAX_FIELDS: usize = 256;

type File<'a> = E57Reader<Cursor<&'a [u8]>>;

fn damaged(error: e57::Error) -> Fault {
    let cause = std::error::Error::source(&error).map_or(String::new(), |source| format!(": {source}"));
    Fault::invalid(format_args!("{error}{cause}"))
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    ensure!(file.starts_with(b"ASTM-E57"), "it does not begin with ASTM-E57");
    let length = file.get(16..).and_then(<[u8]>::first_chunk).map(|bytes| u64::from_le_bytes(*bytes));
    if length.is_none_or(|length| length > file.len() as u64) {
        return Err(Fault::new(ErrorKind::Truncated, "the file is cut short: it is smaller than its header says"));
    }
    let (mut model, budget) = (Model::new(path), importer.budget);
    let mut reader = guarded(|| {
        check_depth(&files::text(&E57Reader::raw_xml(Cursor::new(file)).map_err(damaged)?), budget)?;
        E57Reader::new(Cursor::new(file)).map_err(damaged)
    })?;
    (model.up, model.metres_per_unit) = (Some(UpAxis::Z), Some(1.0));
    model.metadata = facts([("guid", Some(reader.guid())), ("crs", reader.coordinate_metadata())]);
    let scans = reader.pointclouds();
    for (number, scan) in scans.iter().enumerate() {
        let cloud = guarded(|| points(&mut reader, scan, budget)).within(|| format!("scan {number}"))?;
        let name = scan.name.clone().filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| if scans.len() == 1 { stem(path) } else { format!("scan {number}") });
        let PointCloud { guid, description, sensor_vendor, sensor_model, .. } = scan;
        let known = [
            ("guid", guid),
            ("description", description),
            ("sensor_vendor", sensor_vendor),
            ("sensor_model", sensor_model),
        ];
        let node = Node::empty().named(name).metadata(facts(known.map(|(key, text)| (key, text.as_deref()))));
        cloud.add(&mut model, node, |place| *place, FINEST, budget)?;
    }
    if scans.is_empty() {
        importer.warn(path, "it has no points");
    }
    if !reader.images().is_empty() {
        importer.warn(path, "its photographs are left out");
    }
    color_bare_clouds(importer, &mut model, None)?;
    Ok(model)
}

fn facts<const N: usize>(all: [(&str, Option<&str>); N]) -> Metadata {
    all.into_iter().filter_map(|(key, text)| Some((key, text.filter(|text| !text.is_empty())?))).collect()
}

fn check_depth(text: &str, budget: &Budget) -> Result<()> {
    let mut depth = 0;
    xml::walk(text, budget, |event| {
        match event {
            xml::Event::Open(_) => depth += 1,
            xml::Event::Close => depth -= 1,
            xml::Event::Text(_) => {}
        }
        ensure!(depth <= MAX_DEPTH, "its XML nests more than {MAX_DEPTH} deep");
        Ok(())
    })
}

/// Where each thing is in a record.
struct Layout {
    axes: [usize; 3],
    is_spherical: bool,
    invalid: Option<usize>,
    /// Each channel with its range.
    color: Option<[(usize, [f64; 2]); 3]>,
    others: Vec<usize>,
}

impl Layout {
    fn of(scan: &PointCloud) -> Result<Self> {
        use RecordName::*;
        let find = |name| scan.prototype.iter().position(|record| record.name == name);
        let three = |names: [RecordName; 3]| {
            if let [Some(a), Some(b), Some(c)] = names.map(find) { Some([a, b, c]) } else { None }
        };
        let (cartesian, spherical) = (
            three([CartesianX, CartesianY, CartesianZ]),
            three([SphericalRange, SphericalAzimuth, SphericalElevation]),
        );
        let axes = cartesian.or(spherical).ok_or_else(|| Fault::invalid("its records have no coordinates"))?;
        let channels = three([ColorRed, ColorGreen, ColorBlue]);
        let limits = scan
            .color_limits
            .as_ref()
            .map(|it| [[&it.red_min, &it.red_max], [&it.green_min, &it.green_max], [&it.blue_min, &it.blue_max]]);
        let channel =
            |fields: [usize; 3], n: usize| (fields[n], range(&scan.prototype[fields[n]], limits.map(|all| all[n])));
        let states = [CartesianInvalidState, SphericalInvalidState].map(find);
        let used =
            Vec::from_iter([Some(axes), channels].into_iter().flatten().flatten().chain(states.into_iter().flatten()));
        Ok(Self {
            axes,
            is_spherical: cartesian.is_none(),
            invalid: states[usize::from(cartesian.is_none())],
            color: channels.map(|fields| [0, 1, 2].map(|n| channel(fields, n))),
            others: (0..scan.prototype.len()).filter(|field| !used.contains(field)).collect(),
        })
    }

    fn position(&self, numbers: &[f64]) -> DVec3 {
        let [a, b, c] = self.axes.map(|field| numbers[field]);
        if self.is_spherical {
            DVec3::new(c.cos() * b.cos(), c.cos() * b.sin(), c.sin()) * a
        } else {
            DVec3::new(a, b, c)
        }
    }
}

fn number(value: &RecordValue, record: &Record) -> f64 {
    value.to_f64(&record.data_type).unwrap_or(f64::NAN)
}

/// What the scan says that a colour runs over, or else what its type holds.
fn range(record: &Record, limits: Option<[&Option<RecordValue>; 2]>) -> [f64; 2] {
    let stated = limits.map(|limits| limits.map(|limit| limit.as_ref().map_or(f64::NAN, |it| number(it, record))));
    stated.filter(|[low, high]| low < high).unwrap_or(match record.data_type {
        RecordDataType::Integer { min, max } => [min as f64, max as f64],
        RecordDataType::ScaledInteger { min, max, scale, offset } => {
            [min, max].map(|limit| limit as f64 * scale + offset)
        }
        _ => [0.0, 1.0],
    })
}

fn points(reader: &mut File<'_>, scan: &PointCloud, budget: &Budget) -> Result<Cloud<DVec3>> {
    let mut cloud = Cloud { places: Vec::new(), colors: Vec::new(), full: u16::MAX, scalars: Vec::new() };
    if scan.records == 0 {
        return Ok(cloud);
    }
    // The library would fill its queues without end for records of no bits.
    let is_constant = |it: &Record| matches!(it.data_type, RecordDataType::Integer { min, max } | RecordDataType::ScaledInteger { min, max, .. } if min >= max);
    ensure!(!scan.prototype.iter().all(is_constant), "its records hold nothing");
    ensure!(scan.prototype.len() <= MAX_FIELDS, "its records have more than {MAX_FIELDS} fields");
    let layout = Layout::of(scan)?;
    budget.spend(scan.records.saturating_mul(30 + 4 * layout.others.len() as u64))?;
    let pose = scan.transform.as_ref().map_or(DAffine3::IDENTITY, |e57::Transform { rotation: q, translation: t }| {
        let rotation = DQuat::from_vec4(DVec4::new(q.x, q.y, q.z, q.w).normalize_or(DVec4::W));
        DAffine3::from_rotation_translation(rotation, DVec3::new(t.x, t.y, t.z))
    });
    let (mut numbers, mut others) = (Vec::new(), vec![ScalarValues::default(); layout.others.len()]);
    for (count, record) in reader.pointcloud_raw(scan).map_err(damaged)?.enumerate() {
        if count % 65536 == 0 {
            // This notices a cancellation.
            budget.spend(0)?;
        }
        numbers.clear();
        numbers
            .extend(record.map_err(damaged)?.iter().zip(&scan.prototype).map(|(value, record)| number(value, record)));
        let place = pose.transform_point3(layout.position(&numbers));
        if layout.invalid.is_none_or(|field| numbers[field] == 0.0) && place.as_vec3().is_finite() {
            cloud.places.push(place);
            let level = |(field, [low, high]): (usize, [f64; 2])| {
                ((numbers[field] - low) / (high - low) * 65535.0).round() as u16
            };
            cloud.colors.extend(layout.color.map(|channels| channels.map(level)));
            others.iter_mut().zip(&layout.others).for_each(|(values, &field)| values.push(numbers[field]));
        }
    }
    let name = |field: usize| match &scan.prototype[field].name {
        RecordName::Unknown { name, .. } => name.clone(),
        known => spelling::word(known, '_'),
    };
    cloud.scalars =
        layout.others.iter().zip(others).map(|(&field, values)| Scalars::new(name(field), values)).collect();
    Ok(cloud)
}
