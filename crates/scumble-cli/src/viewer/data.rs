//! The panel for scalars, clouds and volumes. It acts on the node that was selected last, or else on the first file with any.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use scumble::glam::Vec3;
use scumble::{
    ColorMap, ColorScale, Content, Edit, NodeId, Palette, PointShape, Scene, SelectedPoints, Size, Vertices, View,
    Volume, VolumeMode,
};
use scumble_egui::Editor;

use super::outline;
use super::widgets::{self, choice_row, row, section, slider_row, text_row};
use crate::{Result, facts};

/// A subtree with more nodes would take too long to search in each frame.
const MAX_SEARCHED: usize = 10_000;
const OWN_COLORS: &str = "Own colours";

/// What a subtree has.
#[derive(Default)]
struct Survey {
    volumes: Vec<NodeId>,
    points: usize,
    splats: usize,
    scalars: BTreeSet<String>,
    has_meshes: bool,
}

impl Survey {
    fn of(scene: &Scene, top: NodeId) -> Result<Option<Self>> {
        let mut survey = Self::default();
        for (count, node) in scene.subtree(top)?.enumerate() {
            match scene.content(node)? {
                _ if count == MAX_SEARCHED => return Ok(None),
                Content::Volume(_) => survey.volumes.push(node),
                Content::Splats(splats) => survey.splats += splats.len(),
                other => survey.has_meshes |= !other.parts().is_empty(),
            }
            survey.points += facts::point_count(scene, node)?;
            survey.scalars.extend(scene.scalars(node)?.iter().map(|scalars| scalars.name().to_owned()));
        }
        Ok(Some(survey))
    }
}

/// The first of some subtrees that has points, a volume or scalars.
pub fn first(scene: &Scene, mut roots: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    let has_any = |it: Survey| it.points > 0 || !it.volumes.is_empty() || !it.scalars.is_empty();
    roots.find(|&root| Survey::of(scene, root).ok().flatten().is_some_and(has_any))
}

pub fn show(
    ui: &mut Ui,
    scene: &Scene,
    usual: Option<NodeId>,
    editor: &mut Editor,
    view: &mut View,
) -> Result<Vec<Edit>> {
    let (node, mut edits) =
        (editor.selection().last().copied().or(usual).filter(|&node| scene.contains(node)), Vec::new());
    match node.map(|node| Survey::of(scene, node).map(|survey| (node, survey))).transpose()? {
        Some((node, Some(survey))) => {
            section(ui, &widgets::one_line(outline::label(scene, node)), |ui| {
                for (name, count) in
                    [("Points", survey.points), ("Splats", survey.splats)].into_iter().filter(|it| it.1 > 0)
                {
                    text_row(ui, name, widgets::count(count));
                }
            });
            if let Some((node, Content::Volume(old))) =
                survey.volumes.first().map(|&it| scene.content(it).map(|own| (it, own))).transpose()?
            {
                let mut new = (**old).clone();
                volume(ui, &mut new);
                edits.extend((new != **old).then(|| Edit::Content(node, new.into())));
            } else if survey.points > 0 || survey.has_meshes || !survey.scalars.is_empty() {
                edits.extend(
                    colors(ui, scene.color_map(node)?, survey.scalars)
                        .map(|map| Edit::ColorMap(node, map.map(Box::new))),
                );
            }
            if survey.points > 0 {
                edits.extend(points(ui, scene, node, editor)?);
            }
        }
        Some(_) => section(ui, "Select a part with fewer nodes", |_| {}),
        None => section(ui, "Nothing is selected", |_| {}),
    }
    section(ui, "Figure", |ui| figure(ui, view));
    Ok(edits)
}

/// Returns the new map, if it was changed.
fn colors(ui: &mut Ui, old: Option<ColorMap>, mut names: BTreeSet<String>) -> Option<Option<ColorMap>> {
    names.insert("height".into());
    let mut new = old.clone();
    section(ui, "Colours", |ui| {
        let choices = Vec::from_iter(
            [(None, OWN_COLORS)].into_iter().chain(names.iter().map(|name| (Some(&name[..]), &name[..]))),
        );
        let mut name = old.as_ref().and_then(|map| map.scalars.as_deref());
        choice_row(ui, "Colour by", &mut name, &choices);
        new = name.map(|name| old.clone().unwrap_or_default().showing(Some(name), None));
        new.iter_mut().for_each(|map| color_map(ui, map));
    });
    (new != old).then_some(new)
}

fn color_map(ui: &mut Ui, map: &mut ColorMap) {
    let own = map.palette.name().map(String::from);
    let (mut name, mut is_reversed) =
        (own.as_deref().map(|name| name.trim_end_matches("_r")), own.iter().any(|it| it.ends_with("_r")));
    choice_row(ui, "Palette", &mut name, &Vec::from_iter(Palette::names().map(|name| (Some(name), name))));
    row(ui, "", |ui| ui.checkbox(&mut is_reversed, "Reversed"));
    let name = name.map(|name| format!("{name}{}", if is_reversed { "_r" } else { "" }));
    if let Some(palette) =
        name.filter(|name| Some(name) != own.as_ref()).and_then(|name| Palette::from_name(&name).ok())
    {
        map.palette = palette;
    }
    let mut scale = map.scale;
    choice_row(
        ui,
        "Scale",
        &mut scale,
        &[(ColorScale::Linear, "Linear"), (ColorScale::Log, "Log"), (ColorScale::Categories, "Categories")],
    );
    *map = map.clone().showing(None, Some(scale));
    let Some([mut low, mut high]) = map.range.filter(|_| scale != ColorScale::Categories) else { return };
    let (speed, least) =
        ((high - low).max(1e-9) / 300.0, if scale == ColorScale::Log { f64::MIN_POSITIVE } else { f64::MIN });
    let is_edited = [number_row(ui, "Low", &mut low, speed), number_row(ui, "High", &mut high, speed)];
    if is_edited.contains(&true) && (least..=high).contains(&low) && high.is_finite() {
        map.range = Some([low, high]);
    }
    if row(ui, "", |ui| ui.button("Fit to the data").clicked()) {
        map.range = None;
    }
}

fn number_row(ui: &mut Ui, name: &str, value: &mut f64, speed: f64) -> bool {
    row(ui, name, |ui| widgets::number_field(ui, value, speed, "").changed())
}

fn volume(ui: &mut Ui, volume: &mut Volume) {
    use VolumeMode as M;
    let ([x, y, z], [least, greatest]) = (volume.voxels.size(), volume.voxels.range());
    section(ui, "Volume", |ui| {
        text_row(ui, "Voxels", format!("{x} × {y} × {z}"));
        let modes = [
            (M::Composite, "Composite"),
            (M::Maximum, "Maximum intensity"),
            (M::Surface, "Surface"),
            (M::Slice, "Slice"),
        ];
        choice_row(ui, "Mode", &mut volume.mode, &modes);
        match volume.mode {
            M::Surface => {
                let mut level = volume.level_in_effect();
                if number_row(ui, "Level", &mut level, (greatest - least) / 500.0) && level.is_finite() {
                    volume.level = Some(level);
                }
            }
            M::Slice => {
                choice_row(ui, "Across", &mut volume.slice_normal, &[(Vec3::X, "X"), (Vec3::Y, "Y"), (Vec3::Z, "Z")]);
                slider_row(ui, "Position", &mut volume.slice_position, 0.0..=1.0);
            }
            M::Composite => {
                let points = volume.opacity_in_effect();
                let most = points.iter().map(|[_, opacity]| *opacity).fold(1e-6, f32::max);
                let mut opacity = most;
                if slider_row(ui, "Opacity", &mut opacity, 0.01..=1.0).changed() {
                    volume.opacity =
                        Some(points.iter().map(|&[place, own]| [place, (own * opacity / most).min(1.0)]).collect());
                }
            }
            _ => {}
        }
        row(ui, "", |ui| ui.checkbox(&mut volume.lit, "Lit"));
    });
    let old = volume.color_map_in_effect();
    let mut new = old.clone();
    section(ui, "Colours", |ui| color_map(ui, &mut new));
    if new != old {
        // The usual opacities go with the usual window, and must not jump as it is dragged.
        (volume.opacity, volume.color_map) = (Some(volume.opacity_in_effect()), Some(new));
    }
}

fn points(ui: &mut Ui, scene: &Scene, node: NodeId, editor: &mut Editor) -> Result<Vec<Edit>> {
    let (old, mut removes) = (scene.overrides(node)?, false);
    let mut new = old;
    section(ui, "Points", |ui| {
        let mut pixels = if let Some(Size::Pixels(pixels)) = old.point_size { pixels } else { 2.0 };
        if row(ui, "Size", |ui| {
            super::widgets::with_digits(&mut pixels, |it| super::widgets::number_field(ui, it, 0.05, " px")).changed()
        }) {
            new.point_size = Some(Size::Pixels(pixels.clamp(1.0, 64.0)));
        }
        use PointShape as S;
        let shapes =
            [(None, "Own shape"), (Some(S::Disc), "Disc"), (Some(S::Square), "Square"), (Some(S::Sphere), "Sphere")];
        choice_row(ui, "Shape", &mut new.point_shape, &shapes);
        ui.checkbox(&mut editor.select_points, "A box selects points")
            .on_hover_text("Drag with Shift to add, and with Ctrl to take away");
        if !editor.points.is_empty() {
            let count = editor.points.iter().map(|own| own.points.len()).sum();
            removes =
                row(ui, "Selected", |ui| (ui.label(widgets::counted(count, "point")), ui.button("Remove").clicked()).1);
        }
    });
    let removed = if removes { std::mem::take(&mut editor.points) } else { Vec::new() };
    let clouds = BTreeSet::from_iter(removed.iter().map(|own| own.node))
        .into_iter()
        .map(|cloud| without(scene, cloud, &removed));
    clouds.filter_map(Result::transpose).chain((new != old).then_some(Ok(Edit::Overrides(node, new)))).collect()
}

/// Takes points out of a cloud, and so out of all its instances.
fn without(scene: &Scene, node: NodeId, removed: &[SelectedPoints]) -> Result<Option<Edit>> {
    let is_kept = |index: &usize| {
        removed.iter().all(|own| own.node != node || own.points.binary_search(&(*index as u32)).is_err())
    };
    Ok(match scene.content(node)?.clone() {
        Content::Points(mut points) => {
            let old = &points.vertices;
            let kept = Vec::from_iter((0..old.len()).filter(is_kept));
            let new = Vertices::new(kept.iter().map(|&index| old.positions()[index]))
                .with_colors(kept.iter().filter_map(|&index| old.colors().get(index).copied()))
                .with_sizes(kept.iter().filter_map(|&index| old.sizes().get(index).copied()));
            points.vertices =
                old.scalars().iter().map(|all| all.select(kept.iter().copied())).fold(new, Vertices::with_scalars);
            Some(Edit::Content(node, Content::Points(points)))
        }
        Content::Mesh(part) => {
            let mut mesh = scene.mesh(part.mesh)?.clone();
            mesh.indices = (0..mesh.indices.len()).filter(is_kept).map(|index| mesh.indices[index]).collect();
            Some(Edit::Mesh(part.mesh, mesh.into()))
        }
        _ => None,
    })
}

fn switch<T: Default>(ui: &mut Ui, name: &str, setting: &mut Option<T>) {
    let mut is_on = setting.is_some();
    if ui.checkbox(&mut is_on, name).changed() {
        *setting = is_on.then(T::default);
    }
}

fn figure(ui: &mut Ui, View { eye_dome, guides, .. }: &mut View) {
    switch(ui, "Eye-dome lighting", eye_dome);
    eye_dome.iter_mut().for_each(|dome| _ = slider_row(ui, "Strength", &mut dome.strength, 0.0..=4.0));
    ui.horizontal(|ui| {
        let mut has_bars = !guides.color_bars.is_empty();
        if ui.checkbox(&mut has_bars, "Colour bar").changed() {
            guides.color_bars = Vec::from_iter(has_bars.then(Default::default));
        }
        switch(ui, "Scale bar", &mut guides.scale_bar);
        switch(ui, "Axes", &mut guides.axes);
    });
}
