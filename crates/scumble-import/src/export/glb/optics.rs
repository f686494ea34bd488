//! Lights and cameras.

use std::f64::consts::FRAC_PI_2;

use scumble_scene::internal::methods::*;
use scumble_scene::{Distortion, Lens, Light, LightKind, Projection};
use serde_json::{Value, json};

use super::document::{Document, named};
use crate::spelling;

pub(super) const LIGHTS: &str = "extensions/KHR_lights_punctual/lights";

pub(super) fn light(document: &mut Document, light: &Light, name: Option<&str>) -> usize {
    document.lose_if(light.shadow.is_some(), "the settings of shadows, which are left out", name);
    let [r, g, b, _] = light.color.to_array().map(|channel| channel.max(0.0));
    let strength = r.max(g).max(b).max(1.0);
    let (color, intensity) =
        ([r, g, b].map(|channel| channel / strength), (light.intensity * strength).clamp(0.0, f32::MAX));
    let mut entry = json!({ "type": spelling::word(light.kind, '-'), "color": color, "intensity": intensity });
    if let Some(range) = light.range.filter(|range| light.kind != LightKind::Directional && range.is_normal()) {
        entry["range"] = range.into();
    }
    if let LightKind::Spot { inner_angle, outer_angle } = light.kind {
        let outer = f64::from(outer_angle).clamp(1e-6, FRAC_PI_2 - 1e-7);
        entry["spot"] = json!({ "innerConeAngle": f64::from(inner_angle).clamp(0.0, outer * (1.0 - 1e-6)), "outerConeAngle": outer });
    }
    document.add(LIGHTS, named(entry, name))
}

/// `reach` is a distance from the camera beyond which there is nothing.
pub(super) fn camera(
    document: &mut Document,
    projection: &Projection,
    reach: f32,
    name: Option<&str>,
) -> Option<usize> {
    let (near, Projection { far, mut aspect, .. }) = (projection.near_distance(), *projection);
    let fov = match projection.lens {
        Lens::Orthographic { height } => {
            document.lose_if(near < 0.0, "a camera that sees behind itself, which is made to look ahead", name);
            let (near, half) = (near.max(0.0), height / 2.0);
            let far = far.filter(|&far| far > near).unwrap_or((2.0 * reach.max(near)).min(f32::MAX));
            let lens = json!({ "xmag": half * aspect.unwrap_or(1.0), "ymag": half, "znear": near, "zfar": far });
            return Some(document.add("cameras", entry("orthographic", lens, name)));
        }
        Lens::Perspective { fov } => f64::from(fov),
        Lens::Intrinsics(lens) => {
            let [width, height] = lens.size.map(f64::from);
            let is_centred = (lens.cx + 0.5 - width / 2.0).abs().max((lens.cy + 0.5 - height / 2.0).abs()) < 1e-3;
            let is_plain = is_centred && lens.fx == lens.fy && lens.distortion == Distortion::None;
            document.lose_if(!is_plain, "a calibrated lens, which becomes a centred one without distortion", name);
            aspect = Some((width / lens.fx.abs() * lens.fy.abs() / height) as f32);
            2.0 * (height / 2.0 / lens.fy.abs()).atan()
        }
        _ => {
            document.lose("a panoramic camera, which is left out", name);
            return None;
        }
    };
    let mut lens = json!({ "yfov": fov, "znear": near });
    for (key, value) in [("zfar", far), ("aspectRatio", aspect)] {
        if let Some(value) = value.filter(|value| value.is_normal()) {
            lens[key] = value.into();
        }
    }
    Some(document.add("cameras", entry("perspective", lens, name)))
}

fn entry(kind: &str, lens: Value, name: Option<&str>) -> Value {
    named(json!({ "type": kind, kind: lens }), name)
}
