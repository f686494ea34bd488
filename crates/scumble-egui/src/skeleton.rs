//! The joints of a scene's skins, drawn over it.

use std::collections::BTreeSet;

use egui::{Color32, Painter, Pos2, Shape, Stroke};
use scumble::internal::methods::*;
use scumble::{NodeId, Scene};

use crate::screen::Screen;

/// How near, in points, the pointer must be to a joint.
const REACH: f32 = 7.0;

/// The joints of the skins that are shown, each with the position of its parent if that is a joint too.
#[derive(Debug, Clone, Default)]
pub(crate) struct Skeletons {
    joints: Vec<(NodeId, Option<usize>)>,
    /// The scene and its structure when they were listed.
    seen: Option<[u64; 2]>,
}

/// The same joints, with their places on the screen.
#[derive(Default)]
pub(crate) struct Bones(Vec<(NodeId, Option<usize>, Option<Pos2>)>);

impl Skeletons {
    pub fn bones(&mut self, scene: &Scene, screen: &Screen) -> Bones {
        let now = Some([scene.identity(), scene.structure_version()]);
        if std::mem::replace(&mut self.seen, now) != now {
            let skins = scene.shown_skins();
            let joints = skins.flat_map(|skin| skin.joints()).map(|&(joint, _)| joint);
            let joints = Vec::from_iter(joints.filter(|&joint| scene.contains(joint)).collect::<BTreeSet<_>>());
            let parent = |joint| joints.binary_search(&scene.parent(joint).ok()??).ok();
            self.joints = joints.iter().map(|&joint| (joint, parent(joint))).collect();
        }
        let place = |joint| screen.project(scene.world_transform(joint).ok()?.translation);
        Bones(self.joints.iter().map(|&(joint, parent)| (joint, parent, place(joint))).collect())
    }
}

impl Bones {
    pub fn joint_at(&self, position: Pos2) -> Option<NodeId> {
        let distances = self.0.iter().filter_map(|&(joint, _, place)| Some((joint, place?.distance(position))));
        distances.filter(|&(_, distance)| distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(joint, _)| joint)
    }

    pub fn parent_of(&self, joint: NodeId) -> Option<NodeId> {
        Some(self.0[self.0.iter().find(|own| own.0 == joint)?.1?].0)
    }

    pub fn paint(&self, painter: &Painter, is_selected: impl Fn(NodeId) -> bool, hovered: Option<NodeId>) {
        let rim = Stroke::new(1.0, Color32::from_black_alpha(170));
        let color = |joint| match is_selected(joint) {
            true => Color32::from_rgb(255, 160, 40),
            false => Color32::from_rgb(190, 225, 255),
        };
        for &(_, parent, tip) in &self.0 {
            let (Some((parent, _, Some(root))), Some(tip)) = (parent.map(|parent| self.0[parent]), tip) else {
                continue;
            };
            let along = tip - root;
            if along.length() > 6.0 {
                let (across, waist) =
                    (along.rot90().normalized() * (0.1 * along.length()).min(4.0), root + 0.2 * along);
                let corners = vec![root, waist + across, tip, waist - across];
                painter.add(Shape::convex_polygon(corners, color(parent).gamma_multiply(0.7), rim));
            }
        }
        for (joint, place) in self.0.iter().filter_map(|&(joint, _, place)| Some((joint, place?))) {
            painter.circle(place, if hovered == Some(joint) { 5.5 } else { 3.5 }, color(joint), rim);
        }
    }
}
