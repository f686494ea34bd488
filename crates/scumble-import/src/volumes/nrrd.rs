//! NRRD: a header of lines, and voxels that follow it or lie in another file, as bytes, gzip or text.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;
use glam::{DAffine3, DMat3, DVec3};

use super::{Grid, MILLIMETRE};
use crate::codecs::skip;
use crate::error::{ErrorKind, Fault, Result, ensure};
use crate::files;
use crate::importer::Importer;
use crate::model::Model;
use crate::plain::numbers::{Numbers, number, whole};
use crate::plain::text::{Line, Words, lines, quoted, values};
use crate::scalar::Scalar;

/// Each line's value, by its name in lower case and without spaces.
struct Fields<'a>(HashMap<String, Line<'a>>);

/// The header, and what follows the empty line that ends it.
fn split(file: &[u8]) -> (&[u8], &[u8]) {
    let gap = |at: usize| [&b"\n\n"[..], b"\n\r\n", b"\r\r"].into_iter().find(|gap| file[at..].starts_with(gap));
    (0..file.len()).find_map(|at| Some(file.split_at(at + gap(at)?.len()))).unwrap_or((file, &[]))
}

/// The entries of a list such as `(1, 0, 0) none (0,1,0)`. Those that are no vectors are empty.
fn vectors(text: &str) -> Option<Vec<Vec<f64>>> {
    let mut all = Vec::new();
    for piece in text.split(')') {
        let (words, inside) = piece.split_once('(').map_or((piece, None), |(words, inside)| (words, Some(inside)));
        for word in words.split_whitespace() {
            all.push(word.eq_ignore_ascii_case("none").then(Vec::new)?);
        }
        if let Some(inside) = inside {
            all.push(inside.split(',').map(|it| number(it.trim())).collect::<Option<_>>()?);
        }
    }
    Some(all)
}

fn scalar(name: &str) -> Option<Scalar> {
    let words = Vec::from_iter(name.split_whitespace().filter(|word| !word.ends_with("signed")));
    let size = match words[..] {
        ["float"] => return Some(Scalar::Float(4)),
        ["double"] => return Some(Scalar::Float(8)),
        ["long", "long", ..] => 8,
        [first, ..] => match first.trim_start_matches('u').trim_end_matches("_t") {
            "char" | "int8" => 1,
            "short" | "int16" => 2,
            "int" | "int32" => 4,
            "longlong" | "int64" => 8,
            _ => return None,
        },
        [] => return None,
    };
    Some(if name.starts_with('u') { Scalar::Unsigned(size) } else { Scalar::Signed(size) })
}

fn metres(unit: &str) -> Option<f64> {
    Some(match unit.trim_end_matches('s') {
        "km" => 1e3,
        "m" | "meter" | "metre" => 1.0,
        "cm" | "centimeter" | "centimetre" => 1e-2,
        "mm" | "millimeter" | "millimetre" | "" => MILLIMETRE,
        "um" | "µm" | "μm" | "micron" | "micrometer" | "micrometre" => 1e-6,
        "nm" | "nanometer" | "nanometre" => 1e-9,
        _ => return None,
    })
}

impl<'a> Fields<'a> {
    fn parse(header: impl Iterator<Item = Line<'a>>) -> Result<Self> {
        let mut all = header.filter(|line| !line.text.starts_with('#'));
        ensure!(
            all.next().is_some_and(|line| line.text.to_uppercase().starts_with("NRRD")),
            "it does not begin with \"NRRD\""
        );
        let mut fields = HashMap::new();
        for line in all {
            let (name, value) =
                line.text.split_once(':').ok_or_else(|| line.fault("this is no line of a NRRD header"))?;
            let name = name.to_lowercase().replace(char::is_whitespace, "");
            let is_list = name == "datafile"
                && (value.trim_start().starts_with("LIST")
                    || value.contains('%') && value.split_whitespace().count() > 3);
            if is_list {
                return Err(line.fault("its voxels lie in several files, and only one is read"));
            }
            // After ":=" comes a program's own value.
            fields.extend((!value.starts_with('=')).then_some((name, Line { text: value.trim(), ..line })));
        }
        Ok(Self(fields))
    }

    /// A field as `read` makes it out from its value in lower case.
    fn get<T>(&self, name: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let unread = |line: &Line<'_>| line.fault(format_args!("the {name} {} cannot be read", quoted(line.text)));
        let value = |line: &Line<'_>| read(&line.text.to_lowercase()).ok_or_else(|| unread(line));
        self.0.get(&name.replace(' ', "")).map(value).transpose()
    }

    fn required<T>(&self, name: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.get(name, read)?.ok_or_else(|| Fault::invalid(format_args!("its header has no {name:?}")))
    }

    fn words(&self, name: &str) -> Result<Vec<String>> {
        Ok(self
            .get(name, |text| Some(text.split_whitespace().map(|it| it.trim_matches('"').into()).collect()))?
            .unwrap_or_default())
    }

    fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        Ok(self.get(name, |text| text.split_whitespace().map(number).collect())?.unwrap_or_default())
    }

    fn grid(&self, importer: &mut Importer<'_>, path: &Path, is_text: bool) -> Result<Grid> {
        let sizes: Vec<u64> =
            self.required("sizes", |text| text.split_whitespace().map(|it| whole(it)?.try_into().ok()).collect())?;
        let (directions, kinds) = (self.get("space directions", vectors)?.unwrap_or_default(), self.words("kinds")?);
        let is_spatial = |&axis: &usize| match (directions.get(axis), kinds.get(axis)) {
            (Some(direction), _) => !direction.is_empty(),
            (_, kind) => kind.is_none_or(|kind| ["domain", "space", "none", "???"].contains(&&kind[..])),
        };
        let axes = Vec::from_iter((0..sizes.len()).filter(is_spatial).take(3));
        let last = *axes.last().ok_or_else(|| Fault::invalid("none of its axes lies in space"))?;
        let product = |axes: &mut dyn Iterator<Item = usize>| axes.map(|axis| sizes[axis]).fold(1, u64::saturating_mul);
        let components = product(&mut (0..last).filter(|axis| !axes.contains(axis)));
        ensure!(components == 1, "it has {components} numbers in each voxel, and a volume has one");

        let vector = |numbers: &[f64]| DVec3::from([0, 1, 2].map(|i| numbers.get(i).copied().unwrap_or(0.0)));
        let (spacings, starts) = (self.numbers("spacings")?, self.numbers("axis mins")?);
        let finite = |all: &[f64], place: usize| {
            axes.get(place).and_then(|&axis| all.get(axis)).copied().filter(|it| it.is_finite())
        };
        let [x, y, z] = [0, 1, 2].map(|place| match axes.get(place).map(|&axis| directions.get(axis)) {
            Some(Some(direction)) => vector(direction),
            None if place == 2 => DVec3::ZERO,
            _ => DVec3::AXES[place] * finite(&spacings, place).unwrap_or(1.0),
        });
        let origin = match self.get("space origin", |text| vectors(text)?.pop())? {
            Some(origin) => vector(&origin),
            None => DVec3::from([0, 1, 2].map(|place| finite(&starts, place).unwrap_or(0.0))),
        };
        let units = [self.words("space units")?, self.words("units")?.into_iter().skip(axes[0]).collect()].concat();
        let unit = units.first().map_or("", String::as_str);
        let metres_per_unit = metres(unit).unwrap_or_else(|| {
            importer.warn(path, format_args!("its unit {} is not known, and counts as a millimetre", quoted(unit)));
            MILLIMETRE
        });
        let scalar = self.required("type", scalar)?;
        let endian = |text: &str| ["little", "big"].iter().position(|it| *it == text).map(|place| place == 1);
        let initials = |text: &str| match text.contains('-') {
            true => text.split('-').filter_map(|word| word.chars().next()).collect(),
            false => text.to_owned(),
        };
        let space = self.get("space", |text| Some(initials(text).to_uppercase()))?.unwrap_or_default();
        Ok(Grid {
            size: [0, 1, 2].map(|place| axes.get(place).map_or(1, |&axis| sizes[axis])),
            frames: product(&mut (last + 1..sizes.len())),
            scalar: if is_text { Scalar::Float(8) } else { scalar },
            is_big_endian: !is_text && scalar.size() > 1 && self.required("endian", endian)?,
            rescale: [1.0, 0.0],
            placement: DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), origin),
            metres_per_unit,
            space: ["RAS", "LAS", "LPS"].into_iter().find(|it| space.starts_with(it)),
        })
    }
}

/// So many numbers of a text, as little-endian doubles.
fn parsed(mut words: Words<'_>, count: usize) -> Result<Vec<u8>> {
    let (mut numbers, mut bytes) = (Numbers::default(), Vec::new());
    for index in 0..count {
        let cut_short = || {
            Fault::new(ErrorKind::Truncated, format_args!("the file is cut short: it ends at voxel {index} of {count}"))
        };
        bytes.extend(numbers.read(words.next().ok_or_else(cut_short)?, words.line)?.to_le_bytes());
    }
    numbers.finish().map(|()| bytes)
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    // In UTF-16 there is no such run of bytes, and no binary part either.
    let is_detached = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("nhdr"));
    let (head, attached) = if is_detached { (file, &[][..]) } else { split(file) };
    let text = files::text(head);
    let header = || lines(&text).take_while(|line| values(line.text).next().is_none_or(|word| number(word).is_none()));
    let (fields, end) = (Fields::parse(header())?, header().last().map_or(0, |line| line.number));
    let encoding = fields.required("encoding", |text| Some(text.to_owned()))?;
    let is_text = ["ascii", "text", "txt"].contains(&&encoding[..]);
    ensure!(
        is_text || ["raw", "gzip", "gz"].contains(&&encoding[..]),
        "its encoding is {encoding:?}; save it as raw or gzip"
    );
    let (grid, budget) = (fields.grid(importer, path, is_text)?, importer.budget);

    let detached =
        fields.0.get("datafile").map(|name| importer.disk.folder_of(path).find_or_beside("data file", name.text));
    let detached = detached.map(|found| importer.disk.read(&found?)).transpose()?;
    let [skipped_lines, skipped_bytes] =
        [fields.get("line skip", whole)?, fields.get("byte skip", whole)?].map(Option::unwrap_or_default);
    let bytes = if is_text {
        budget.spend_on::<f64>(grid.count()?)?;
        let whole = files::text(detached.as_deref().unwrap_or(file));
        let first = (if detached.is_some() { 0 } else { end }).saturating_add(skipped_lines.max(0) as usize);
        parsed(Words::new(lines(&whole).filter(move |line| line.number > first)), grid.count()?)?
    } else {
        let data = detached.as_deref().unwrap_or(attached);
        let mut data = data.splitn(skipped_lines.max(0) as usize + 1, |&byte| byte == b'\n').last().unwrap_or_default();
        let all = (grid.count()? as u64 * grid.scalar.size() as u64).saturating_mul(grid.frames);
        let skipped = u64::try_from(skipped_bytes).unwrap_or(if encoding == "raw" {
            (data.len() as u64).saturating_sub(all)
        } else {
            0
        });
        let from: &mut dyn Read = if encoding == "raw" { &mut data } else { &mut MultiGzDecoder::new(data) };
        skip(from, skipped, "its voxels", budget)?;
        grid.unpack(from, budget)?
    };
    grid.into_model(importer, path, bytes)
}
