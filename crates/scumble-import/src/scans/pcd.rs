//! The Point Cloud Library's PCD, as text, binary or compressed.

use std::collections::HashMap;
use std::path::Path;

use glam::DVec3;
use scumble_scene::{Metadata, Node, ScalarValues, Scalars};

use super::cloud::{Cloud, FINEST};
use crate::codecs::guarded;
use crate::error::{Brief, ErrorKind, Fault, Result, ensure};
use crate::files;
use crate::heights::color_bare_clouds;
use crate::importer::Importer;
use crate::limits::Budget;
use crate::model::Model;
use crate::paths::stem;
use crate::plain::numbers::{Numbers, number, whole};
use crate::plain::text::{Line, is_comment, keyword, lines, values};
use crate::scalar::Scalar;

/// The most numbers that a point may have. The longest descriptor of PCL's has 1,989.
const MAX_NUMBERS: usize = 4096;

/// One number of each point.
struct Field {
    name: String,
    scalar: Scalar,
    /// Where it is among a point's bytes.
    offset: usize,
    /// Where its list starts among them, and that list's bytes. Compressed data has each list for all points in a row.
    list: (usize, usize),
}

impl Field {
    fn is_color(&self) -> bool {
        matches!(self.name.as_str(), "rgb" | "rgba") && self.scalar.size() == 4
    }
}

struct Header {
    fields: Vec<Field>,
    points: usize,
    encoding: String,
    /// The number of its last line.
    end: usize,
    viewpoint: Vec<f64>,
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let (head, body) = file.split_at(header_length(file));
    let header = Header::parse(&files::text(head))?;
    let mut points = Points::new(&header)?;
    match header.encoding.as_str() {
        "ascii" => read_text(&header, &files::text(file), &mut points, importer.budget)?,
        "binary" => read_binary(&header, body, false, &mut points, importer.budget)?,
        "binary_compressed" => {
            read_binary(&header, &unpack(body, importer.budget)?, true, &mut points, importer.budget)?
        }
        other => {
            return Err(Fault::invalid(format_args!(
                "its DATA {} is none of ascii, binary and binary_compressed",
                Brief(other)
            )));
        }
    }
    if points.cloud.places.is_empty() {
        importer.warn(path, "it has no points");
    }
    let is_double = points.axes.iter().any(|&axis| header.fields[axis].scalar != Scalar::Float(4));
    let scalars = points.scalars.into_iter().map(|(field, values)| Scalars::new(&header.fields[field].name, values));
    let (cloud, mut model) = (Cloud { scalars: scalars.collect(), ..points.cloud }, Model::new(path));
    if !header.viewpoint.is_empty() && header.viewpoint != [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0] {
        model.metadata = Metadata::new().with("viewpoint", header.viewpoint);
    }
    let tolerance = if is_double { FINEST } else { f64::INFINITY };
    cloud.add(&mut model, Node::empty().named(stem(path)), |place| *place, tolerance, importer.budget)?;
    color_bare_clouds(importer, &mut model, None)?;
    Ok(model)
}

/// Up to the end of the line that begins with `DATA`. With none in single bytes, it is all text.
fn header_length(file: &[u8]) -> usize {
    let mut length = 0;
    for line in file.split_inclusive(|byte| b"\r\n".contains(byte)) {
        length += line.len();
        if line.trim_ascii_start().get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"DATA")) {
            return length + usize::from(line.ends_with(b"\r") && file.get(length) == Some(&b'\n'));
        }
    }
    length
}

impl Header {
    fn parse(text: &str) -> Result<Self> {
        let mut entries = HashMap::<String, Line<'_>>::new();
        for line in lines(text).filter(|line| !is_comment(line.text)).take(64) {
            let key = keyword(line.text).0.to_ascii_uppercase();
            entries.insert(key.clone(), line);
            if key == "DATA" {
                break;
            }
        }
        let words =
            |key: &str| Vec::from_iter(entries.get(key).into_iter().flat_map(|line| values(keyword(line.text).1)));
        let counts = |key: &str| -> Result<Vec<usize>> {
            let count = |word| {
                whole(word)
                    .and_then(|it| it.try_into().ok())
                    .ok_or_else(|| entries[key].fault("expected whole numbers"))
            };
            words(key).into_iter().map(count).collect()
        };
        let data =
            entries.get("DATA").ok_or_else(|| Fault::new(ErrorKind::Truncated, "its header has no line DATA"))?;
        let names = if entries.contains_key("FIELDS") { words("FIELDS") } else { words("COLUMNS") };
        let (sizes, types, lengths) = (counts("SIZE")?, words("TYPE"), counts("COUNT")?);
        let are_alike = [sizes.len(), types.len(), lengths.len()].iter().all(|count| [0, names.len()].contains(count));
        ensure!(are_alike, "its SIZE, TYPE and COUNT must each have an entry for each of its {} FIELDS", names.len());

        let (mut fields, mut offset) = (Vec::new(), 0);
        for (index, name) in names.iter().enumerate() {
            let (size, length) = (sizes.get(index).copied().unwrap_or(4), lengths.get(index).copied().unwrap_or(1));
            let scalar = match (types.get(index).unwrap_or(&"F").to_ascii_uppercase().as_str(), size) {
                ("I", 1 | 2 | 4 | 8) => Scalar::Signed(size),
                ("U", 1 | 2 | 4 | 8) => Scalar::Unsigned(size),
                ("F", 2 | 4 | 8) => Scalar::Float(size),
                (kind, _) => {
                    return Err(Fault::invalid(format_args!(
                        "field {} has no known type: {} of {size} bytes",
                        Brief(name),
                        Brief(kind)
                    )));
                }
            };
            if length > MAX_NUMBERS - fields.len() || name.len() > 1024 {
                return Err(Fault::new(
                    ErrorKind::Limit,
                    format_args!("its points have more than {MAX_NUMBERS} numbers, or too long a name for one"),
                ));
            }
            let list = (offset, size * length);
            for place in 0..length {
                let name = if length == 1 || *name == "_" { (*name).to_owned() } else { format!("{name}_{place}") };
                let is_known = ["x", "y", "z", "rgb", "rgba"].iter().any(|known| name.eq_ignore_ascii_case(known));
                fields.push(Field {
                    name: if is_known { name.to_ascii_lowercase() } else { name },
                    scalar,
                    offset,
                    list,
                });
                offset += size;
            }
        }
        let by_size = counts("WIDTH")?
            .first()
            .map(|width| Ok::<_, Fault>(width.saturating_mul(*counts("HEIGHT")?.first().unwrap_or(&1))));
        let points = counts("POINTS")?.first().copied().or(by_size.transpose()?);
        Ok(Self {
            fields,
            points: points.ok_or_else(|| Fault::invalid("its header has neither POINTS nor WIDTH"))?,
            encoding: words("DATA").first().unwrap_or(&"").to_ascii_lowercase(),
            end: data.number,
            viewpoint: words("VIEWPOINT").into_iter().filter_map(number).collect(),
        })
    }
}

/// The points so far.
struct Points {
    cloud: Cloud<DVec3>,
    /// These three by the index of their field.
    axes: [usize; 3],
    color: Option<usize>,
    scalars: Vec<(usize, ScalarValues)>,
}

impl Points {
    fn new(Header { fields, .. }: &Header) -> Result<Self> {
        let [Some(x), Some(y), Some(z)] =
            ["x", "y", "z"].map(|axis| fields.iter().position(|field| field.name == axis))
        else {
            return Err(Fault::invalid("its FIELDS lack x, y or z"));
        };
        let color = fields.iter().position(Field::is_color);
        // `_` is padding.
        let others =
            (0..fields.len()).filter(|&it| ![x, y, z].contains(&it) && Some(it) != color && fields[it].name != "_");
        let cloud = Cloud { places: Vec::new(), colors: Vec::new(), full: 255, scalars: Vec::new() };
        Ok(Self {
            cloud,
            axes: [x, y, z],
            color,
            scalars: others.map(|field| (field, ScalarValues::default())).collect(),
        })
    }

    /// A camera's cloud has NaN where it saw nothing, which is no point. A colour is its 32 bits.
    fn add(&mut self, numbers: &[f64]) {
        let place = DVec3::from(self.axes.map(|axis| numbers[axis]));
        if place.as_vec3().is_finite() {
            self.cloud.places.push(place);
            let channels = |field: usize| [16, 8, 0].map(|shift| (numbers[field] as u32 >> shift) as u8).map(u16::from);
            self.cloud.colors.extend(self.color.map(channels));
            self.scalars.iter_mut().for_each(|(field, values)| values.push(numbers[*field]));
        }
    }
}

fn cut_short(found: usize, header: &Header) -> Fault {
    Fault::new(
        ErrorKind::Truncated,
        format_args!("the file is cut short: it ends at point {found} of {}", header.points),
    )
}

fn read_text(header: &Header, text: &str, points: &mut Points, budget: &Budget) -> Result<()> {
    let (mut numbers, mut row, mut count) = (Numbers::default(), Vec::new(), 0);
    for line in lines(text).filter(|line| line.number > header.end && !is_comment(line.text)) {
        if count == header.points {
            return Err(line.fault(format_args!("there are more points than the {count} that the header gives")));
        }
        budget.spend_on::<f64>(header.fields.len())?;
        row.clear();
        let mut words = values(line.text);
        let is_padded = values(line.text).count() == header.fields.len();
        for field in &header.fields {
            if field.name == "_" && !is_padded {
                row.push(0.0);
                continue;
            }
            let word = words.next().ok_or_else(|| line.fault(format_args!("point {count} has too few numbers")))?;
            let value = numbers.read(word, line)?;
            row.push(match field.scalar {
                // PCL once wrote the float that has a colour's bits, and now writes them as a whole number.
                Scalar::Float(_) if field.is_color() && !(value.fract() == 0.0 && value >= 0.0) => {
                    (value as f32).to_bits().into()
                }
                Scalar::Signed(_) if field.is_color() => (value as i32 as u32).into(),
                Scalar::Float(4) if !field.is_color() && value.abs() < 1e4 => (value as f32).into(),
                _ => value,
            });
        }
        if words.next().is_some() {
            return Err(line.fault(format_args!("point {count} has too many numbers")));
        }
        points.add(&row);
        count += 1;
    }
    if count < header.points { Err(cut_short(count, header)) } else { numbers.finish() }
}

fn read_binary(header: &Header, data: &[u8], is_by_field: bool, points: &mut Points, budget: &Budget) -> Result<()> {
    let size: usize = header.fields.iter().map(|field| field.scalar.size()).sum();
    if data.len() / size < header.points {
        return Err(cut_short(data.len() / size, header));
    }
    budget.spend_on::<DVec3>(header.points)?;
    budget.spend(data.len() as u64)?;
    let mut row = Vec::new();
    for point in 0..header.points {
        row.clear();
        row.extend(header.fields.iter().map(|field @ &Field { scalar, offset, list: (start, length), .. }| {
            let at = if is_by_field {
                start * header.points + point * length + offset - start
            } else {
                point * size + offset
            };
            if field.is_color() { Scalar::Unsigned(4) } else { scalar }.decode(&data[at..at + scalar.size()], false)
        }));
        points.add(&row);
    }
    Ok(())
}

/// LZF, after its size and that of what it holds.
fn unpack(body: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let cut_short = || Fault::new(ErrorKind::Truncated, "the file is cut short: its compressed data does not end");
    let (sizes, rest) = body.split_first_chunk::<8>().ok_or_else(cut_short)?;
    let [packed, unpacked] = bytemuck::cast::<_, [[u8; 4]; 2]>(*sizes).map(|size| u32::from_le_bytes(size) as usize);
    let packed = rest.get(..packed).ok_or_else(cut_short)?;
    budget.spend(unpacked as u64)?;
    let damaged = |_| Fault::invalid("its compressed data is damaged");
    guarded(|| if unpacked == 0 { Ok(Vec::new()) } else { lzf::decompress(packed, unpacked).map_err(damaged) })
}
