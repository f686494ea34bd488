//! The single points that are selected, and the dots that show them.

use egui::{Color32, Painter, Rect, Vec2};
use scumble::glam::Vec3;
use scumble::{Content, Scene, SelectedPoints};

use crate::screen::Screen;

/// Of each cloud. A larger selection shows an even share of its points.
const MOST_DOTS: usize = 20_000;

/// Adds points to a selection, or takes them out of it.
pub(crate) fn merge(selection: &mut Vec<SelectedPoints>, found: Vec<SelectedPoints>, selects: bool) {
    for found in found {
        match selection.iter_mut().find(|own| (own.node, own.instance) == (found.node, found.instance)) {
            Some(own) if selects => {
                own.points.extend(found.points);
                own.points.sort();
                own.points.dedup();
            }
            Some(own) => own.points.retain(|point| found.points.binary_search(point).is_err()),
            None => selection.extend(selects.then_some(found)),
        }
    }
    selection.retain(|own| !own.points.is_empty());
}

fn position(scene: &Scene, content: &Content, point: u32) -> Option<Vec3> {
    if let Content::Points(points) = content {
        return points.vertices.positions().get(point as usize).copied();
    }
    let mesh = scene.mesh(content.parts().first()?.mesh).ok()?;
    Some(mesh.positions[*mesh.indices.get(point as usize)? as usize])
}

pub(crate) fn paint(painter: &Painter, screen: &Screen, scene: &Scene, selection: &[SelectedPoints], color: Color32) {
    let mut dots = egui::Mesh::default();
    for SelectedPoints { node, instance, points, .. } in selection {
        let (Ok(content), Ok(world)) = (scene.content(*node), scene.world_transform(*node)) else { continue };
        let own = instance.and_then(|index| scene.instance(*node, index).ok());
        let world = own.map_or(world, |own| world * own.transform.to_affine());
        let shown = points.iter().step_by(points.len().div_ceil(MOST_DOTS).max(1));
        for at in shown
            .filter_map(|&point| screen.project(world.transform_point3(position(scene, content, point)?.as_dvec3())))
        {
            dots.add_colored_rect(Rect::from_center_size(at, Vec2::splat(3.0)), color);
        }
    }
    painter.add(dots);
}
