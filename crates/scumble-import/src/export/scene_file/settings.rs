//! Lights, cameras, the environment and the view's settings.

use glam::Quat;
use scumble_scene::internal::methods::*;
use scumble_scene::{
    AmbientOcclusion, Camera, Color, Distortion, Environment, Intrinsics, Lens, Light, LightKind, NodeId, Projection,
    SavedView, Shadow, Transparency, View,
};

use super::assets::angle;
use super::json::{Json, Keys, put_differing};
use super::plan::Plan;
use super::writer::Writer;
use super::{guides, review};
use crate::error::Result;
use crate::scene_file::Degrees;
use crate::spelling;
use crate::viewpoint::{Mount, Viewpoint};

pub(super) fn light(light: &Light) -> Keys {
    let mut keys = Keys::default().with("intensity", light.intensity);
    put_differing!(keys, light, Light::point(0.0); color, scaled);
    keys.put("range", light.range.filter(|_| light.kind != LightKind::Directional));
    if let LightKind::Spot { inner_angle, outer_angle } = light.kind {
        keys = keys.with("inner_angle", angle(inner_angle)).with("outer_angle", Degrees::of(outer_angle));
    }
    let shadow = light.shadow.map(|shadow| {
        let mut keys = Keys::default();
        put_differing!(keys, shadow, Shadow::new(); resolution, softness, cascades, distance, casters);
        keys.put("spread", (shadow.spread != Shadow::new().spread).then(|| Degrees::of(shadow.spread)));
        keys.or_true()
    });
    Keys::default().with(&spelling::word(light.kind, '-'), keys.with("shadow", shadow))
}

pub(super) fn lens(projection: &Projection) -> Keys {
    let (mut keys, mut aspect) = (Keys::default(), None);
    match projection.lens {
        Lens::Perspective { fov } => keys.put("fov", Degrees::of(fov)),
        Lens::Orthographic { height } => keys.put("height", height),
        Lens::Intrinsics(Intrinsics { fx, fy, cx, cy, size, distortion, .. }) => {
            let mut own =
                Keys::default().with("fx", fx).with("fy", fy).with("cx", cx).with("cy", cy).with("size", size);
            own.put_list(
                if matches!(distortion, Distortion::Fisheye(_)) { "fisheye" } else { "distortion" },
                distortion.coefficients(),
            );
            keys.put("intrinsics", own);
            aspect = Some((f64::from(size[0]) / f64::from(size[1])) as f32);
        }
        _ => keys.put("panorama", true),
    }
    keys.put_unless("aspect", projection.aspect.unwrap_or(0.0), aspect.unwrap_or(0.0));
    keys.with("near", projection.near).with("far", projection.far)
}

pub(super) fn camera(camera: &Viewpoint, plan: &Plan<'_>) -> Keys {
    let keys = Keys::default().with("name", camera.name());
    let aim = match camera.0.mount {
        Mount::Node(node) => return keys.with("node", plan.ids.get(&node)),
        Mount::Fixed(aim) => aim,
    };
    let mut keys = keys.with("eye", aim.camera.position);
    let gives_it = |target: &_| Camera::look_at(aim.camera.position, *target, aim.up).rotation == aim.camera.rotation;
    match aim.target.filter(gives_it) {
        Some(target) => keys = keys.with("target", target).with("up", aim.up),
        None => keys.put("rotation", aim.camera.rotation),
    }
    keys.append(lens(&aim.camera.projection));
    keys
}

pub(super) fn saved_view(saved: &SavedView, plan: &Plan<'_>) -> Keys {
    let mut camera = Keys::default().with("eye", saved.camera.position).with("rotation", saved.camera.rotation);
    camera.append(lens(&saved.camera.projection));
    let mut keys = Keys::default().with("name", &saved.name).with("camera", camera);
    keys.append(review::shown(saved, plan));
    keys
}

/// The nodes that a view's settings name.
pub(super) fn nodes_of(view: &View) -> impl Iterator<Item = NodeId> {
    review::nodes_of(&view.visibility).chain(view.guides.color_bars.iter().filter_map(|bar| bar.node))
}

impl<'a> Writer<'a> {
    /// The keys `background`, `environment` and `view`.
    pub fn settings(&mut self, shown: &View, plan: &Plan<'_>) -> Result<Keys> {
        // What the meter has chosen is left to it, if it would choose so again.
        let unmetered = shown.clone().unmetered();
        let is_alike = |other: &View| other.light_scale == shown.light_scale && other.environment == shown.environment;
        let is_metered = !is_alike(&unmetered) && is_alike(&unmetered.clone().metered(self.scene));
        let (view, default) = (if is_metered { &unmetered } else { shown }, View::new(shown.camera, shown.size));

        let mut keys = Keys::default();
        keys.put_unless("msaa", view.msaa.samples(), default.msaa.samples());
        put_differing!(keys, view, default;
            tone_mapping as "tonemap", exposure, light_scale, layers, opaque_sort as "sort", blended_sort, sort_point, refraction,
            glass_layers, order_below_depth, batching, culling, lod, lod_error, alpha_threshold, diagnostic, quality, supersampling);
        let sorts = view.blended_sort != default.blended_sort || view.sort_point != default.sort_point;
        let implied = if sorts { Transparency::Sorted } else { default.transparency };
        keys.put_unless("transparency", view.transparency_in_effect(), implied);
        keys.put_unless("depth_clearing_layers", &view.depth_clearing_layers[..], &default.depth_clearing_layers);
        keys.put("ambient_occlusion", view.ambient_occlusion.map(occlusion));
        keys.put_unless("metered", is_metered, false);
        keys.append(guides::keys(view, plan));
        keys.append(review::keys(view));
        keys.append(review::shown(&SavedView::new("", view), plan));

        let mut all = Keys::default();
        all.put_unless("background", view.background, default.background);
        all.put("environment", view.environment.as_ref().map(|it| self.environment(it)).transpose()?);
        Ok(all.with("view", keys.any()))
    }

    fn environment(&mut self, environment: &Environment) -> Result<Keys> {
        let (default, image, mut keys) = (Environment::studio(), &environment.image().0, Keys::default());
        match (self.name_of(image.file.get())?, &image.pixels[..]) {
            _ if environment.image() == default.image() => {}
            (Some(name), _) => keys.put("file", name),
            (None, &[color]) => keys.put("color", Color::from(color)),
            (None, pixels) => {
                let floats = self.binary.made_array(pixels.as_flattened());
                keys.put("image", Keys::default().with("size", image.size).with("floats", floats));
            }
        }
        let turn = environment.rotation;
        let degrees = Degrees((f64::from(2.0 * turn.y.atan2(turn.w)).to_degrees() * 1e3).round() / 1e3);
        match Quat::from_rotation_y(degrees.radians()) == turn {
            true => keys.put_unless("rotation", degrees.0, 0.0),
            false => keys.put("orientation", turn),
        }
        put_differing!(keys, environment, default; intensity, skybox, skybox_blur);
        keys.put_unless("sunless", environment.is_sunless(), false);
        Ok(keys)
    }
}

fn occlusion(occlusion: AmbientOcclusion) -> Json {
    let mut keys = Keys::default();
    put_differing!(keys, occlusion, AmbientOcclusion::new(); radius, strength);
    keys.or_true()
}
