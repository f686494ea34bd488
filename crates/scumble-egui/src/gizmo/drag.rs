//! A drag of a handle or of a joint. Each position of the pointer gives a change from where the drag began, so nothing
//! drifts, and the point that was grabbed stays under the pointer.

use std::f64::consts::{PI, TAU};

use egui::{Color32, Painter, Pos2, Stroke, Vec2};
use scumble::glam::{DMat3, DQuat, DVec3};
use scumble::{Edit, NodeId, Scene};

use super::handles::{Handle, Handles};
use super::targets::{Change, Target};
use super::{Gizmo, Object, Placement, Tool};
use crate::screen::{AXIS_COLORS, HELD, Screen, paint_note};

/// Scaling stops short of flattening a node, which no later drag could undo.
const LEAST_FACTOR: f64 = 1e-3;

#[derive(Debug, Clone, Copy)]
enum Action {
    Handle(Tool, Handle),
    /// Turns a bone about its root so that it points to where its tip, at this offset, is dragged.
    Swing(DVec3),
}

pub(crate) struct Drag {
    action: Action,
    /// With no tool for a joint, which shows no handles.
    gizmo: Gizmo,
    placement: Placement,
    /// Of the gizmo's axes, in world units.
    length: f64,
    is_of_plane: bool,
    from: Pos2,
    targets: Vec<Target>,
    /// The angle so far, which may be many turns.
    angle: f64,
    /// The change so far, and its amount in words.
    latest: Option<(Change, String)>,
}

impl Drag {
    /// One that moves nothing but the handles.
    pub fn new(handles: &Handles, handle: Handle, from: Pos2) -> Self {
        let Handles { gizmo, tool, placement, length, is_of_plane, .. } = *handles;
        let action = Action::Handle(tool, handle);
        Self { action, gizmo, placement, length, is_of_plane, from, targets: Vec::new(), angle: 0.0, latest: None }
    }

    pub fn of_handle(scene: &Scene, selection: &[Object], handles: &Handles, handle: Handle, from: Pos2) -> Self {
        Self { targets: Target::all_of(scene, selection), ..Self::new(handles, handle, from) }
    }

    /// A joint swings the bone that leads to it. One that has no such bone moves across the view.
    pub fn of_joint(scene: &Scene, joint: NodeId, parent: Option<NodeId>, from: Pos2) -> Option<Self> {
        let position = |node| Some(scene.world_transform(node).ok()?.translation);
        let tip = position(joint)?;
        let (node, origin, action) = match parent.zip(parent.and_then(position)).filter(|&(_, root)| root != tip) {
            Some((parent, root)) => (parent, root, Action::Swing(tip - root)),
            None => (joint, tip, Action::Handle(Tool::Move, Handle::View)),
        };
        let (gizmo, placement) =
            (Gizmo { tool: None, ..Gizmo::default() }, Placement { origin, axes: DMat3::IDENTITY });
        let targets = vec![Target::of(scene, (node, None))?];
        Some(Self {
            action,
            gizmo,
            placement,
            length: 0.0,
            is_of_plane: false,
            from,
            targets,
            angle: 0.0,
            latest: None,
        })
    }

    /// Whether it follows the pointer from the first pixel.
    pub fn is_precise(&self) -> bool {
        self.gizmo.tool.is_some()
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        let mut nodes = Vec::from_iter(self.targets.iter().map(|target| target.node));
        nodes.dedup();
        nodes
    }

    pub fn forget_removed(&mut self, scene: &Scene) {
        self.targets.retain(|target| scene.contains(target.node));
    }

    pub fn has_moved(&self) -> bool {
        self.latest.is_some()
    }

    /// The change for the pointer's position. There is none where it has no meaning, as beyond the horizon.
    pub fn follow(&mut self, screen: &Screen, at: Pos2, switches_snapping: bool) -> Option<Change> {
        let snaps = self.gizmo.snap != switches_snapping;
        let snap = |value: f64, step: f64| if snaps && step > 0.0 { (value / step).round() * step } else { value };
        let unchanged = Change { pivot: self.placement.origin, linear: DMat3::IDENTITY, shift: DVec3::ZERO };
        let latest = match self.action {
            Action::Handle(Tool::Move, handle) => self.shift(screen, handle, at).map(|along| {
                let suited = || 10f64.powf((40.0 * screen.units_per_point(unchanged.pivot)).log10().floor());
                let step = self.gizmo.move_step.unwrap_or_else(suited);
                let shift = self.placement.axes * along.map(|distance| snap(distance, step));
                let decimals = (1.0 - suited().log10()).clamp(0.0, 12.0) as usize;
                let amount = if let Handle::Axis(axis) = handle { snap(along[axis], step) } else { shift.length() };
                (Change { shift, ..unchanged }, format!("{:.decimals$}", amount + 0.0))
            }),
            Action::Handle(Tool::Rotate, handle) => {
                let normal = self.normal(screen, handle);
                self.turn(screen, normal, at).map(|angle| {
                    self.angle = angle;
                    let angle = snap(angle, self.gizmo.rotate_step) + 0.0;
                    let linear = DMat3::from_axis_angle(normal, angle);
                    (Change { linear, ..unchanged }, format!("{:.1}°", angle.to_degrees()))
                })
            }
            Action::Handle(Tool::Scale, handle) => self.factor(screen, handle, at).map(|factor| {
                let least = if snaps { self.gizmo.scale_step.min(1.0) } else { 0.0 }.max(LEAST_FACTOR);
                let (factor, axes) =
                    ((1.0 + snap(factor - 1.0, self.gizmo.scale_step)).max(least), self.placement.axes);
                let along = if let Handle::Axis(axis) = handle { DVec3::AXES[axis] } else { DVec3::ONE };
                let growth = axes * DMat3::from_diagonal(along * (factor - 1.0)) * axes.inverse();
                (Change { linear: DMat3::IDENTITY + growth, ..unchanged }, format!("× {factor:.2}"))
            }),
            Action::Swing(bone) => {
                self.across(screen, unchanged.pivot + bone, screen.camera.forward(), at).map(|way| {
                    let turn = DQuat::from_rotation_arc(bone.normalize(), (bone + way).normalize_or(bone.normalize()));
                    let degrees = turn.angle_between(DQuat::IDENTITY).to_degrees();
                    (Change { linear: DMat3::from_quat(turn), ..unchanged }, format!("{degrees:.1}°"))
                })
            }
        };
        Some(self.latest.insert(latest?).0)
    }

    pub fn edits(&self, change: Change) -> impl Iterator<Item = Edit> {
        self.targets.iter().map(move |target| target.edit(change))
    }

    fn normal(&self, screen: &Screen, handle: Handle) -> DVec3 {
        match handle {
            Handle::Axis(axis) => self.placement.axes.col(axis),
            Handle::Plane(axis) => {
                let [u, v] = self.placement.others(axis);
                u.cross(v).normalize()
            }
            Handle::View => -screen.camera.forward(),
        }
    }

    /// How far the pointer has gone in a plane.
    fn across(&self, screen: &Screen, point: DVec3, normal: DVec3, at: Pos2) -> Option<DVec3> {
        Some(screen.ray(at).meet_plane(point, normal)? - screen.ray(self.from).meet_plane(point, normal)?)
    }

    /// How far along an axis, from the gizmo's origin, the point is that lies closest to a position on the screen.
    fn along(&self, screen: &Screen, axis: usize, position: Pos2) -> Option<f64> {
        let (origin, axis) = (self.placement.origin, self.placement.axes.col(axis));
        let center = screen.project(origin)?;
        let line = (screen.project(origin + axis * self.length)? - center).normalized();
        let facing = screen.towards_eye(origin).reject_from_normalized(axis).try_normalize()?;
        Some(screen.ray(center + line * line.dot(position - center)).meet_plane(origin, facing)?.dot(axis))
    }

    /// The distance along each of the gizmo's axes.
    fn shift(&self, screen: &Screen, handle: Handle, at: Pos2) -> Option<DVec3> {
        if let Handle::Axis(axis) = handle {
            return Some(DVec3::AXES[axis] * (self.along(screen, axis, at)? - self.along(screen, axis, self.from)?));
        }
        let way = self.across(screen, self.placement.origin, self.normal(screen, handle), at)?;
        let mut along = self.placement.axes.inverse() * way;
        if let Handle::Plane(axis) = handle {
            along[axis] = 0.0;
        }
        Some(along)
    }

    fn turn(&self, screen: &Screen, normal: DVec3, at: Pos2) -> Option<f64> {
        let (origin, eye) = (self.placement.origin, screen.towards_eye(self.placement.origin));
        // A ring that is seen nearly edge on is rolled by its near side, as its plane cannot be pointed at.
        if normal.dot(eye).abs() < 0.25 {
            return Some(self.across(screen, origin, eye, at)?.dot(normal.cross(eye).normalize()) / self.length);
        }
        let (from, to) =
            (screen.ray(self.from).meet_plane(origin, normal)?, screen.ray(at).meet_plane(origin, normal)?);
        let angle = f64::atan2(from.cross(to).dot(normal), from.dot(to));
        Some(self.angle + (angle - self.angle + PI).rem_euclid(TAU) - PI)
    }

    fn factor(&self, screen: &Screen, handle: Handle, at: Pos2) -> Option<f64> {
        match handle {
            Handle::Axis(axis) => Some(self.along(screen, axis, at)? / self.along(screen, axis, self.from)?),
            // To the right or up by the gizmo's size doubles it.
            _ => Some(f64::from((at - self.from).dot(Vec2::new(1.0, -1.0)) / self.gizmo.size).exp2()),
        }
        .filter(|factor| factor.is_finite())
    }

    /// Draws the gizmo where the drag has taken it, and the amount beside the pointer.
    pub fn paint(&self, painter: &Painter, screen: &Screen, at: Pos2) {
        let shift = self.latest.as_ref().map_or(DVec3::ZERO, |(change, _)| change.shift);
        let placement = Placement { origin: self.placement.origin + shift, ..self.placement };
        if let (Action::Handle(tool, handle), Some(center)) = (self.action, screen.project(placement.origin)) {
            if tool == Tool::Rotate {
                painter.line_segment([center, self.from], Stroke::new(1.0, Color32::from_white_alpha(110)));
                painter.line_segment([center, at], Stroke::new(1.0, HELD));
            } else if let Handle::Axis(axis) = handle
                && let Some(tip) = screen.project(placement.origin + placement.axes.col(axis) * self.length)
            {
                let reach = (tip - center).normalized() * screen.rect.size().length();
                painter.line_segment([center - reach, center + reach], Stroke::new(1.0, AXIS_COLORS[axis]));
            }
            Handles::new(&self.gizmo, placement, screen)
                .map(|all| if self.is_of_plane { all.for_plane() } else { all })
                .inspect(|handles| handles.paint(painter, Some(handle)));
        }
        if let Some((_, amount)) = self.latest.as_ref().filter(|_| !self.is_of_plane || self.angle != 0.0) {
            paint_note(painter, at, amount.clone());
        }
    }
}
