//! Volumes: a grid of numbers, and how it is shown.

mod survey;
mod voxels;

use std::sync::Arc;

use glam::Vec3;
use survey::Modality;
pub use survey::Survey;
pub use voxels::Voxels;

use crate::color::Color;
use crate::color_map::{ColorMap, ColorScale, Palette};

/// In Hounsfield units: from fat to dense bone, and the level of bone's surface.
const CT_RANGE: [f64; 2] = [-100.0, 1000.0];
const CT_SLICE_RANGE: [f64; 2] = [-300.0, 700.0];
const CT_LEVEL: f64 = 200.0;
/// Over [`CT_RANGE`]: soft tissue is a veil, and bone is solid.
const CT_OPACITY: [[f32; 2]; 5] = [[0.0, 0.0], [0.1, 0.004], [0.2, 0.012], [0.3, 0.6], [1.0, 0.99]];

/// What a ray through a volume shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VolumeMode {
    /// Every value, with its colour and its [opacity](field@Volume::opacity).
    #[default]
    Composite,
    /// The greatest value before the nearest opaque surface, at its own depth. It fades out over the lowest eighth of the range.
    Maximum,
    /// The solid whose values reach a [level](field@Volume::level), or that of each label.
    Surface,
    /// The values in one [plane](field@Volume::slice_normal).
    Slice,
}

/// A volume. What is `None` is chosen from its values and its mode.
///
/// Under a map of [categories](ColorScale::Categories) it is a label map: no two labels are ever mixed, and 0 is empty unless it is
/// listed. A value that is NaN counts as the least. A pick reports the index of a voxel.
///
/// ```
/// # use scumble_scene::*;
/// let values = Vec::from_iter((0..512).map(|index| (index % 8) as f32));
/// let volume = Volume::new(Voxels::new([8, 8, 8], values)?).mode(VolumeMode::Surface).level(3.5);
/// Scene::new().add(Node::volume(volume))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// Its values, and where they lie.
    pub voxels: Voxels,
    /// What a ray shows.
    pub mode: VolumeMode,
    /// Its colours. The range is its window.
    pub color_map: Option<ColorMap>,
    /// Places in the window, from 0 to 1 and ascending, each with the opacity of a layer that is a hundredth of the volume's
    /// diagonal thick. Every label of a label map has the last opacity.
    pub opacity: Option<Arc<[[f32; 2]]>>,
    /// The value on its surface.
    pub level: Option<f64>,
    /// Of its slice, in the node's space; +Z by default.
    pub slice_normal: Vec3,
    /// How far along that the slice lies, from 0 at the volume's first corner to 1 at its last. 0.5 by default.
    pub slice_position: f32,
    /// Whether surfaces and steep changes are shaded. True by default.
    pub lit: bool,
}

setters! {
    Volume: mode: VolumeMode, color_map: ColorMap, level: f64, slice_normal: impl Into<Vec3>, slice_position: f32, lit: bool,
}

impl Volume {
    /// A volume that is shown as suits its values: masks and label maps as surfaces, and others as composites.
    pub fn new(voxels: Voxels) -> Self {
        let is_solid = matches!(voxels.survey().modality, Modality::Mask | Modality::Labels);
        Self {
            voxels,
            mode: if is_solid { VolumeMode::Surface } else { VolumeMode::Composite },
            color_map: None,
            opacity: None,
            level: None,
            slice_normal: Vec3::Z,
            slice_position: 0.5,
            lit: true,
        }
    }

    /// Sets [`opacity`](field@Self::opacity).
    #[must_use]
    pub fn opacity(self, points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self { opacity: Some(points.into_iter().collect()), ..self }
    }

    /// The colour map that it is drawn with, which has a range.
    pub fn color_map_in_effect(&self) -> ColorMap {
        let (survey, is_solid) = (self.voxels.survey(), self.mode == VolumeMode::Surface);
        let mut map = self.color_map.clone().unwrap_or_else(|| match (survey.modality, self.mode) {
            (Modality::Labels, _) if survey.distinct > 10 => {
                ColorMap::of_categories([]).palette(Palette::known("turbo"))
            }
            (Modality::Labels, _) => ColorMap::of_categories([]),
            _ if is_solid => ColorMap::new(Palette::new([Color::from_srgba8([232, 218, 190, 255])])),
            (Modality::Ct, VolumeMode::Composite) => ColorMap::new(Palette::known("tissue")),
            _ => ColorMap::new(Palette::known("gray")),
        });
        let window = match (survey.modality, self.mode) {
            _ if map.scale == ColorScale::Categories => survey.range,
            _ if map.scale == ColorScale::Log && survey.least_positive > survey.range[1] => [1.0; 2],
            _ if map.scale == ColorScale::Log => [survey.least_positive, survey.range[1]],
            (Modality::Ct, VolumeMode::Slice) => CT_SLICE_RANGE,
            (Modality::Ct, _) => CT_RANGE,
            // The outliers are what it shows.
            (_, VolumeMode::Maximum) => {
                [survey.window[0], survey.range[1].min(2.0 * survey.window[1] - survey.window[0])]
            }
            _ => survey.window,
        };
        map.range.get_or_insert(window);
        map
    }

    /// The opacities that it is drawn with.
    pub fn opacity_in_effect(&self) -> Arc<[[f32; 2]]> {
        let survey = self.voxels.survey();
        self.opacity.clone().unwrap_or_else(|| match (survey.modality, &self.color_map) {
            (Modality::Ct, None | Some(ColorMap { range: None, .. })) => CT_OPACITY.into(),
            (Modality::Intensity, None | Some(ColorMap { range: None, scale: ColorScale::Linear, .. })) => {
                let [low, high] = survey.window;
                let threshold = if low < high { ((survey.threshold - low) / (high - low)) as f32 } else { 0.25 };
                [[0.5 * threshold, 0.0], [threshold, 0.1], [1.0, 0.6]].into()
            }
            _ => [[0.0, 0.0], [1.0, 0.5]].into(),
        })
    }

    /// The level that it is drawn with.
    pub fn level_in_effect(&self) -> f64 {
        let survey = self.voxels.survey();
        self.level.unwrap_or(if survey.modality == Modality::Ct { CT_LEVEL } else { survey.threshold })
    }

    /// Whether it hides what is behind it, under an opaque tint.
    pub(crate) fn is_solid(&self) -> bool {
        matches!(self.mode, VolumeMode::Surface | VolumeMode::Slice)
            && !self.color_map.as_ref().is_some_and(ColorMap::is_translucent)
    }

    pub(crate) fn validate(&self) -> Result<(), &'static str> {
        self.voxels.validate()?;
        self.color_map.iter().try_for_each(ColorMap::validate)?;
        let is_curve = |points: &Arc<[[f32; 2]]>| {
            let in_range = points.as_flattened().iter().all(|number| (0.0..=1.0).contains(number));
            !points.is_empty() && in_range && points.is_sorted_by_key(|[place, _]| place)
        };
        let checks = [
            (
                self.opacity.iter().all(is_curve),
                "its opacity needs ascending places from 0 to 1, each with an opacity from 0 to 1",
            ),
            (self.level.is_none_or(f64::is_finite), "its level is not finite"),
            (self.slice_normal.try_normalize().is_some(), "the normal of its slice has no direction"),
            ((0.0..=1.0).contains(&self.slice_position), "the position of its slice must be from 0 to 1"),
        ];
        checks.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, cause)| Err(cause))
    }
}
