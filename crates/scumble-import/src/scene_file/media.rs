//! The `splats` and `volume` keys. Nodes that name the same parts of the binary file share their numbers.

use glam::{DAffine3, DMat4, Vec3};
use scumble_scene::internal::methods::*;
use scumble_scene::{Content, Splat, Splats, Volume, VolumeMode, Voxels};
use serde::Deserialize;

use super::Reader;
use super::arrays::{Array, ScalarTypeValue, Vectors};
use super::color_map::{self, ColorMapValue};
use super::values::{Numbers, set, spellings};
use super::vector::BlendSpaceValue;
use crate::error::{Fault, Result, ensure};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "positions""#)]
pub(super) struct SplatsKeys {
    positions: Vectors<3>,
    scales: Vectors<3>,
    rotations: Vectors<4>,
    colors: Vectors<3>,
    opacities: Array<f32>,
    harmonics: Vectors<3>,
    blend_space: Option<BlendSpaceValue>,
    antialiased: bool,
}

impl SplatsKeys {
    pub(super) fn content(self, reader: &mut Reader<'_, '_>) -> Result<Content> {
        let Self { positions, scales, rotations, colors, opacities, harmonics, blend_space, antialiased } = self;
        let spans =
            [positions.span(), scales.span(), rotations.span(), colors.span(), opacities.span(), harmonics.span()];
        let stored: Option<Vec<_>> = spans.into_iter().collect();
        let mut splats = match stored.as_ref().and_then(|stored| reader.splats.get(stored)) {
            Some(known) => known.clone(),
            None => {
                let count = positions.len();
                ensure!(scales.len() == count, r#"there are {count} "positions", but {} "scales""#, scales.len());
                for (name, own) in
                    [("rotations", rotations.len()), ("colors", colors.len()), ("opacities", opacities.len())]
                {
                    ensure!(own == 0 || own == count, r#"there are {count} "positions", but {own} {name:?}"#);
                }
                let [positions, scales, colors, harmonics] =
                    [positions, scales, colors, harmonics].map(|it| reader.vectors(it));
                let [positions, scales, colors]: [Vec<Vec3>; 3] = [positions?, scales?, colors?];
                let (rotations, opacities) = (reader.vectors(rotations)?, reader.array(opacities, |it| it)?);
                let splat = |index: usize| Splat {
                    position: positions[index],
                    scale: scales[index],
                    rotation: rotations.get(index).copied().unwrap_or([0.0, 0.0, 0.0, 1.0]),
                    color: colors.get(index).copied().unwrap_or(Vec3::ONE),
                    opacity: opacities.get(index).copied().unwrap_or(1.0),
                };
                Splats::new(Vec::from_iter((0..count).map(splat))).with_harmonics(harmonics?)
            }
        };
        splats.validate().map_err(Fault::invalid)?;
        reader.splats.extend(stored.map(|stored| (stored, splats.clone())));
        set(&mut splats.blend_space, blend_space);
        Ok(splats.antialiased(antialiased).into())
    }
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "size" and "values""#)]
pub(super) struct VolumeKeys {
    size: Option<Numbers<u32, 3>>,
    #[serde(rename = "type")]
    kind: ScalarTypeValue,
    values: Option<Array<f64>>,
    rescale: Option<Numbers<f64, 2>>,
    spacing: Option<Numbers<f64, 3>>,
    origin: Option<Numbers<f64, 3>>,
    placement: Option<Numbers<f64, 16>>,
    mode: Option<VolumeModeValue>,
    color_map: Option<ColorMapValue>,
    opacity: Option<Vec<Numbers<f32, 2>>>,
    level: Option<f64>,
    slice_normal: Option<Numbers<f32, 3>>,
    slice_position: Option<f32>,
    lit: Option<bool>,
}

spellings! {
    VolumeModeValue for VolumeMode { Composite, Maximum, Surface, Slice }
}

impl VolumeKeys {
    /// A change may leave its voxels to the node that it changes.
    pub(super) fn content(mut self, reader: &mut Reader<'_, '_>, is_change: bool) -> Result<Content> {
        let voxels = match (self.size, self.values.take()) {
            (Some(size), Some(values)) => self.voxels(reader, size.0, values)?,
            (None, None) if is_change => {
                let is_placed = self.spacing.is_some() || self.origin.is_some() || self.placement.is_some();
                ensure!(
                    !is_placed && self.rescale.is_none(),
                    r#"the keys that place and rescale voxels need "values""#
                );
                Voxels::new([1; 3], vec![0u8])?
            }
            _ => return Err(Fault::invalid(r#"a volume needs "size" and "values""#)),
        };
        self.changed(Volume::new(voxels)).map(Content::from)
    }

    fn voxels(&self, reader: &mut Reader<'_, '_>, size: [u32; 3], values: Array<f64>) -> Result<Voxels> {
        let [slope, intercept] = self.rescale.map_or([1.0, 0.0], Into::into);
        let stored = values.span().map(|span| (span, self.kind, size, [slope, intercept].map(f64::to_bits)));
        let voxels = match stored.and_then(|stored| reader.voxels.get(&stored)) {
            Some(known) => known.clone(),
            None => Voxels::new(size, reader.scalar_values(self.kind, values)?)?.rescale(slope, intercept),
        };
        reader.voxels.extend(stored.map(|stored| (stored, voxels.clone())));
        let Some(matrix) = self.placement else {
            return Ok(voxels
                .spacing(self.spacing.map_or([1.0; 3], |it| it.0))
                .origin(self.origin.map_or([0.0; 3], |it| it.0)));
        };
        ensure!(
            self.spacing.is_none() && self.origin.is_none(),
            r#""placement" stands for both "spacing" and "origin""#
        );
        Ok(voxels.placement(DAffine3::from_mat4(DMat4::from_cols_array(&matrix.0))))
    }

    /// Replaces those of a volume's settings that the keys name.
    pub(super) fn changed(self, mut volume: Volume) -> Result<Volume> {
        set(&mut volume.mode, self.mode);
        if let Some(value) = self.color_map {
            let mut usual = volume.color_map_in_effect();
            usual.range = None;
            volume.color_map = Some(color_map::changed(volume.color_map.take().or(Some(usual)), value)?);
        }
        set(&mut volume.level, self.level);
        set(&mut volume.slice_normal, self.slice_normal.map(|normal| normal.0));
        set(&mut volume.slice_position, self.slice_position);
        set(&mut volume.lit, self.lit);
        let volume =
            self.opacity.into_iter().fold(volume, |volume, points| volume.opacity(points.into_iter().map(|it| it.0)));
        volume.validate().map_err(Fault::invalid)?;
        Ok(volume)
    }
}
