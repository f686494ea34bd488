//! The `view` key: how the scene is ordered and shown.

use scumble_scene::{
    BlendedSort, Camera, Color, Diagnostic, Dimension, Ghost, Msaa, OpaqueSort, Section, SortPoint, ToneMapping,
    Transparency, View,
};
use serde::Deserialize;

use super::guides::{ColorBarKeys, ColorBarsValue, EyeDomeKeys, ScaleBarKeys, ViewAxesKeys};
use super::links::{Id, Links};
use super::review::{DimensionKeys, DrawingKeys, GroundKeys, UnitKeys};
use super::section::SectionKeys;
use super::shadow::OcclusionKeys;
use super::switch::{Switch, switched};
use super::values::{ColorValue, TextOr, set, spellings};
use crate::error::Result;
use crate::model::{Model, ModelVisibility};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = "an object of view settings")]
pub(super) struct ViewKeys {
    msaa: Option<Samples>,
    tonemap: Option<ToneMappingValue>,
    exposure: Option<f32>,
    light_scale: Option<f32>,
    layers: Option<u32>,
    sort: Option<OpaqueSortValue>,
    blended_sort: Option<BlendedSortValue>,
    transparency: Option<TransparencyValue>,
    refraction: Option<bool>,
    glass_layers: Option<u32>,
    sort_point: Option<SortPointValue>,
    order_below_depth: Option<bool>,
    depth_clearing_layers: Option<Vec<i16>>,
    batching: Option<bool>,
    culling: Option<bool>,
    lod: Option<bool>,
    lod_error: Option<f32>,
    alpha_threshold: Option<f32>,
    ambient_occlusion: Option<Switch<OcclusionKeys>>,
    eye_dome: Option<Switch<EyeDomeKeys>>,
    drawing: Option<Switch<DrawingKeys>>,
    ground: Option<Switch<GroundKeys>>,
    quality: Option<u32>,
    supersampling: Option<u32>,
    sections: Option<Vec<SectionKeys>>,
    dimensions: Option<Vec<DimensionKeys>>,
    unit: Option<TextOr<String, UnitKeys>>,
    color_bar: Option<ColorBarsValue>,
    scale_bar: Option<Switch<ScaleBarKeys>>,
    axes: Option<Switch<ViewAxesKeys>>,
    guide_color: Option<ColorValue>,
    guide_text_size: Option<f32>,
    metered: bool,
    diagnostic: Option<DiagnosticValue>,
    hidden: Vec<Id>,
    isolated: Option<Vec<Id>>,
    ghost: Option<GhostKeys>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "nodes""#)]
pub(super) struct GhostKeys {
    nodes: Vec<Id>,
    inverted: bool,
    tint: Option<ColorValue>,
    pickable: bool,
}

impl Links<'_> {
    pub(super) fn visibility(
        &self,
        hidden: &[Id],
        isolated: Option<Vec<Id>>,
        ghost: Option<GhostKeys>,
    ) -> Result<ModelVisibility> {
        let ghost = ghost.map(|keys| {
            let mut ghost = Ghost::new([]).pickable(keys.pickable);
            ghost.inverted = keys.inverted;
            set(&mut ghost.tint, keys.tint);
            self.nodes(&keys.nodes).map(|nodes| (nodes, ghost))
        });
        let isolated = isolated.map(|ids| self.nodes(&ids)).transpose()?;
        Ok(ModelVisibility { hidden: self.nodes(hidden)?, isolated, ghost: ghost.transpose()? })
    }
}

impl ViewKeys {
    /// The mode that the file asks for. A way to sort blended objects has an effect in one mode only, so asks for that.
    fn transparency(&self) -> Option<Transparency> {
        let sorts = self.blended_sort.is_some() || self.sort_point.is_some();
        self.transparency.map(Into::into).or(sorts.then_some(Transparency::Sorted))
    }

    /// A view with these settings, whose camera and size are still to be chosen. What needs the scene goes into the model.
    pub fn settings(mut self, background: Option<ColorValue>, links: &Links<'_>, model: &mut Model) -> Result<View> {
        (model.transparency, model.is_metered) = (self.transparency(), self.metered);
        model.visibility = links.visibility(&self.hidden, self.isolated.take(), self.ghost.take())?;
        for bar in self.color_bar.iter().flat_map(|bars| &bars.0) {
            model.legends.push(links.nodes(bar.node.as_slice())?.pop());
        }
        let mut view = View::new(Camera::default(), [0, 0]);
        set(&mut view.background, background);
        self.changed(view)
    }

    /// A view with those of these settings that need no scene.
    pub fn changed(self, view: View) -> Result<View> {
        let mut view = self.transparency().into_iter().fold(view, View::transparency);
        set(&mut view.diagnostic, self.diagnostic.map(Diagnostic::from));
        set(&mut view.msaa, self.msaa.map(|samples| samples.0));
        set(&mut view.tone_mapping, self.tonemap);
        set(&mut view.exposure, self.exposure);
        set(&mut view.light_scale, self.light_scale);
        set(&mut view.layers, self.layers);
        set(&mut view.opaque_sort, self.sort);
        set(&mut view.blended_sort, self.blended_sort);
        set(&mut view.refraction, self.refraction);
        set(&mut view.glass_layers, self.glass_layers);
        set(&mut view.sort_point, self.sort_point);
        set(&mut view.order_below_depth, self.order_below_depth);
        set(&mut view.depth_clearing_layers, self.depth_clearing_layers);
        set(&mut view.batching, self.batching);
        set(&mut view.culling, self.culling);
        set(&mut view.lod, self.lod);
        set(&mut view.lod_error, self.lod_error);
        set(&mut view.alpha_threshold, self.alpha_threshold);
        set(&mut view.ambient_occlusion, self.ambient_occlusion.map(|switch| switched(Some(switch))));
        set(&mut view.sections, self.sections.map(|all| Vec::from_iter(all.into_iter().map(Section::from))));
        set(&mut view.eye_dome, self.eye_dome.map(|switch| switched(Some(switch))));
        set(&mut view.drawing, self.drawing.map(|switch| switched(Some(switch))));
        set(&mut view.ground, self.ground.map(|switch| switched(Some(switch))));
        set(&mut view.quality, self.quality);
        set(&mut view.supersampling, self.supersampling);
        let (guides, bars) = (&mut view.guides, self.color_bar.map(|bars| bars.0.into_iter().map(ColorBarKeys::bar)));
        set(&mut guides.color_bars, bars.map(Iterator::collect::<Result<Vec<_>>>).transpose()?);
        set(&mut guides.scale_bar, self.scale_bar.map(|switch| switched(Some(switch))));
        set(&mut guides.axes, self.axes.map(|switch| switched(Some(switch))));
        set(&mut guides.dimensions, self.dimensions.map(|all| Vec::from_iter(all.into_iter().map(Dimension::from))));
        guides.unit = self.unit.map(|value| super::review::unit(value, guides.unit.as_ref())).or(guides.unit.take());
        set(&mut guides.color, self.guide_color.map(Color::from));
        set(&mut guides.text_size, self.guide_text_size);
        Ok(view)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
pub(super) struct Samples(Msaa);

impl TryFrom<u32> for Samples {
    type Error = String;

    fn try_from(samples: u32) -> Result<Self, String> {
        let msaa = [Msaa::Off, Msaa::X4].into_iter().find(|msaa| msaa.samples() == samples);
        msaa.map(Self).ok_or_else(|| format!(r#""msaa" is 1 or 4, not {samples}"#))
    }
}

spellings! {
    DiagnosticValue for Diagnostic { DrawCalls, Overdraw, Depth, Normals, Ids }
    ToneMappingValue for ToneMapping { None, Neutral, Aces, Agx }
    OpaqueSortValue for OpaqueSort { Submission, State, FrontToBack, BackToFront }
    BlendedSortValue for BlendedSort { Depth, Submission, StateThenDepth }
    TransparencyValue for Transparency { Sorted, Weighted, Exact }
    SortPointValue for SortPoint { BoundsCenter, Origin }
}
