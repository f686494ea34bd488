//! PlayCanvas's SOG: an image for each attribute, and `meta.json`, which says what their bytes stand for. They lie in a ZIP archive
//! or in a folder.

use std::f32::consts::SQRT_2;
use std::path::Path;

use glam::{DVec3, Vec3};
use scumble_scene::{Splat, Texels};
use serde::Deserialize;

use super::{Decoded, base_color, logistic, w_last, with_largest};
use crate::archive::Archive;
use crate::error::{Brief, ErrorKind, Fault, Result, Within, ensure};
use crate::importer::Importer;
use crate::model::Model;
use crate::{files, images, json};

/// The palette's entries in a row of its image.
const PER_ROW: usize = 64;

#[derive(Deserialize)]
struct Meta {
    version: Option<u32>,
    count: Option<usize>,
    #[serde(default)]
    antialias: bool,
    means: Table,
    scales: Table,
    quats: Table,
    sh0: Table,
    #[serde(rename = "shN")]
    rest: Option<Table>,
}

/// Version 1 has a range for each channel, or one for all. Version 2 has a codebook, but for positions.
#[derive(Deserialize)]
struct Table {
    files: Vec<String>,
    codebook: Option<Vec<Option<f32>>>,
    #[serde(default)]
    mins: serde_json::Value,
    #[serde(default)]
    maxs: serde_json::Value,
    #[serde(default)]
    shape: Vec<usize>,
}

impl Table {
    fn range(&self, channel: usize) -> Result<[f64; 2]> {
        let end = |all: &serde_json::Value| all.as_f64().or(all[channel].as_f64());
        end(&self.mins)
            .zip(end(&self.maxs))
            .map(Into::into)
            .ok_or_else(|| Fault::invalid("it has no range and no codebook"))
    }

    /// What each byte of a channel stands for.
    fn levels(&self, channel: usize) -> Result<[f32; 256]> {
        Ok(match &self.codebook {
            Some(book) => std::array::from_fn(|byte| book.get(byte).copied().flatten().unwrap_or(f32::NAN)),
            None => {
                let [low, high] = self.range(channel)?;
                std::array::from_fn(|byte| (low + (high - low) * byte as f64 / 255.0) as f32)
            }
        })
    }

    fn vectors(&self) -> Result<impl Fn([u8; 4]) -> Vec3 + Sync + use<>> {
        let levels = [self.levels(0)?, self.levels(1)?, self.levels(2)?];
        Ok(move |texel: [u8; 4]| Vec3::from([0, 1, 2].map(|channel| levels[channel][usize::from(texel[channel])])))
    }
}

pub(crate) fn read(importer: &mut Importer<'_>, path: &Path, file: &[u8]) -> Result<Model> {
    let (disk, budget) = (importer.disk, importer.budget);
    let is_bundled = path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("json"));
    let mut archive = is_bundled.then(|| Archive::open(file, "a SOG file")).transpose()?;
    let bundled = archive.as_mut().map(|archive| archive.read("meta.json", budget)).transpose()?;
    let text = files::text(bundled.as_deref().unwrap_or(file));
    let meta: Meta = json::parse_object(&text, &text).within(|| "meta.json")?;
    if let Some(version @ 3..) = meta.version {
        return Err(Fault::new(ErrorKind::Version, format_args!("this is SOG {version}; only 1 and 2 are read")));
    }
    let count =
        meta.count.or(meta.means.shape.first().copied()).ok_or_else(|| Fault::invalid("meta.json has no count"))?;

    // Its width, and at least so many texels.
    let mut image = |table: &Table, number: usize, least: usize| {
        let name = table.files.get(number).ok_or_else(|| Fault::invalid("meta.json names too few images"))?;
        let bytes = match &mut archive {
            Some(archive) => archive.read(name, budget)?,
            None => disk.read(&disk.folder_of(path).find("image", name)?)?,
        };
        let texture = images::decode(&bytes, None, budget).within(|| Brief(name))?;
        let texels = if let Texels::Rgba8(bytes) = &texture.texels { bytes.as_chunks::<4>().0 } else { &[] };
        ensure!(texels.len() >= least, "{} has {} texels of 8 bits for {least} splats", Brief(name), texels.len());
        Ok((texture.size[0] as usize, texels.to_vec()))
    };
    let mut each = |table, number| image(table, number, count).map(|(_, texels)| texels);
    let [low, high] = [each(&meta.means, 0)?, each(&meta.means, 1)?];
    let [scales, turns, colors] = [each(&meta.scales, 0)?, each(&meta.quats, 0)?, each(&meta.sh0, 0)?];
    let ranges = (0..3).map(|axis| meta.means.range(axis)).collect::<Result<Vec<_>>>().within(|| "means")?;
    let (scale_of, color_of) = (meta.scales.vectors().within(|| "scales")?, meta.sh0.vectors().within(|| "sh0")?);
    let opacities = match meta.sh0.codebook {
        Some(_) => std::array::from_fn(|byte| byte as f32 / 255.0),
        None => meta.sh0.levels(3).within(|| "sh0")?.map(logistic),
    };
    let splat = |index: usize| {
        let coordinate = |axis: usize| {
            let share = f64::from(u16::from_le_bytes([low[index][axis], high[index][axis]])) / 65535.0;
            let logarithm = ranges[axis][0] + (ranges[axis][1] - ranges[axis][0]) * share;
            logarithm.abs().exp_m1().copysign(logarithm) as f32
        };
        let [a, b, c, largest] = turns[index];
        let others = (Vec3::from([a, b, c].map(f32::from)) / 255.0 - 0.5) * SQRT_2;
        Splat {
            position: Vec3::from([0, 1, 2].map(coordinate)),
            scale: scale_of(scales[index]).exp(),
            rotation: w_last(with_largest(others, usize::from(largest % 4))),
            color: base_color(color_of(colors[index])),
            opacity: opacities[usize::from(colors[index][3])],
        }
    };
    let mut decoded = match &meta.rest {
        None => Decoded::new(budget, (count, splat), (0, |_, _| Vec3::ZERO))?,
        Some(rest) => {
            let ((width, palette), (_, labels)) = (image(rest, 0, 0)?, image(rest, 1, count)?);
            let (each, value_of) = (width / PER_ROW, rest.vectors().within(|| "shN")?);
            let label = |&[low, high, ..]: &[u8; 4]| usize::from(u16::from_le_bytes([low, high]));
            let entries = labels[..count].iter().map(label).max().map_or(0, |last| last + 1);
            ensure!(entries * each <= palette.len(), "a splat's harmonics lie past the end of their palette");
            let coefficient = |index: usize, number: usize| value_of(palette[label(&labels[index]) * each + number]);
            Decoded::new(budget, (count, splat), (each, coefficient))?
        }
    };
    decoded.splats.antialiased = meta.antialias;
    Ok(decoded.into_model(importer, path, DVec3::ZERO))
}
