//! Moves a viewport's camera: by gestures about a picked point, and by commands that fly it somewhere.
//!
//! A gesture's motion is saved up until the pick for its anchor is answered, so it never starts about the wrong point.

use egui::{Pos2, Vec2};
use scumble::glam::{DQuat, DVec3};
use scumble::internal::methods::*;
use scumble::{Aabb, Camera, Framing, Lens, NodeId, Orbit, Scene, View};

use crate::screen::Screen;

const RADIANS_PER_POINT: f64 = 0.008;
/// Scrolling keeps its anchor until it pauses for this many seconds, or the pointer moves this many points.
const ANCHOR_LASTS: (f64, f32) = (0.4, 4.0);

#[derive(Debug, Clone)]
pub(crate) enum Command {
    FrameAll,
    FrameNodes(Vec<NodeId>),
    FrameBounds(Aabb),
    LookFrom(DVec3),
    Orthographic(bool),
}

/// What the user's hand has done, in points.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Motion {
    pub turn: Vec2,
    pub slide: Vec2,
    /// The logarithm of the factor.
    pub zoom: f32,
}

#[derive(Debug, Clone, Copy)]
struct Anchor {
    asked_at: Pos2,
    /// `None` until the pick is answered, and `Some(None)` if it hit nothing.
    point: Option<Option<DVec3>>,
    used: f64,
}

struct Flight {
    ends: [(Camera, Orbit); 2],
    start: f64,
}

pub(crate) struct Navigator {
    /// `None` until it is needed after the host has set the camera.
    orbit: Option<Orbit>,
    /// The camera as this left it, to notice when the host sets another.
    camera: Camera,
    /// While the scene is kept framed, the size that it was last framed for.
    framed_for: Option<[u32; 2]>,
    pub commands: Vec<Command>,
    flight: Option<Flight>,
    motion: Motion,
    anchor: Option<Anchor>,
}

/// The frame that the camera is moved in.
pub(crate) struct Moment<'a> {
    pub scene: &'a Scene,
    pub screen: Screen,
    pub up: Option<DVec3>,
    pub time: f64,
    pub flight_seconds: f64,
}

impl Navigator {
    pub fn new(camera: Camera) -> Self {
        let (commands, motion) = Default::default();
        Self { orbit: None, camera, framed_for: None, commands, flight: None, motion, anchor: None }
    }

    pub fn keep_framed(&mut self, camera: Camera) {
        *self = Self { framed_for: Some([0, 0]), ..Self::new(camera) };
    }

    pub fn stop_framing(&mut self) {
        self.framed_for = self.framed_for.filter(|&size| size == [0, 0]);
    }

    pub fn is_moving(&self) -> bool {
        self.flight.is_some() || self.motion != Motion::default() || !self.commands.is_empty()
    }

    pub fn add(&mut self, Motion { turn, slide, zoom }: Motion) {
        let own = self.motion;
        self.motion = Motion { turn: own.turn + turn, slide: own.slide + slide, zoom: own.zoom + zoom };
    }

    /// Whether scrolling here can go on about the anchor that there is.
    pub fn has_anchor_at(&self, position: Pos2, time: f64) -> bool {
        let is_near = |anchor: &Anchor| anchor.asked_at.distance(position) <= ANCHOR_LASTS.1;
        self.anchor
            .is_some_and(|anchor| anchor.point.is_none() || is_near(&anchor) && time - anchor.used < ANCHOR_LASTS.0)
    }

    pub fn await_anchor(&mut self, asked_at: Pos2, time: f64) {
        self.anchor = Some(Anchor { asked_at, point: None, used: time });
    }

    /// Takes the answer for a position or, with `None`, gives up on whichever is awaited.
    pub fn set_anchor(&mut self, asked_at: Option<Pos2>, point: Option<DVec3>) {
        if let Some(anchor) = self.anchor.as_mut().filter(|anchor| asked_at.is_none_or(|at| at == anchor.asked_at)) {
            anchor.point = Some(point);
        }
    }

    /// Returns whether it moved the camera.
    pub fn update(&mut self, view: &mut View, moment: &Moment<'_>) -> bool {
        if view.camera != self.camera {
            (self.orbit, self.flight, self.framed_for) = (None, None, None);
        }
        let before = view.camera;
        let reframes = self.framed_for.is_some_and(|size| size != view.size) && !moment.scene.rough_bounds().is_empty();
        if reframes || self.is_moving() {
            let mut orbit = self.orbit.unwrap_or_else(|| Orbit::new(view, moment.scene));
            if let Some(up) = moment.up.and_then(DVec3::try_normalize).filter(|&up| up != orbit.up) {
                // A first framing sees the scene from the same side of its own up; any other camera is only levelled.
                let upright = if reframes { DQuat::from_rotation_arc(orbit.up, up) } else { DQuat::IDENTITY };
                orbit.up = up;
                orbit.look_from(view, upright * -view.camera.forward());
            }
            if reframes {
                orbit.frame_scene(view, moment.scene);
                self.framed_for = Some(view.size);
            }
            let (framed, was_moving) = (view.camera, self.is_moving());
            self.take_off(view, &mut orbit, moment);
            self.fly(view, &mut orbit, moment);
            self.follow_hand(view, &mut orbit, moment);
            if was_moving && view.camera != framed {
                orbit.unclip(view, moment.scene);
                self.framed_for = None;
            }
            self.orbit = Some(orbit);
        }
        self.camera = view.camera;
        view.camera != before
    }

    /// Starts a flight to where the commands lead, from where the last flight was to end.
    fn take_off(&mut self, view: &View, orbit: &mut Orbit, moment: &Moment<'_>) {
        if self.commands.is_empty() {
            return;
        }
        let (mut goal, start) = (view.clone(), (view.camera, *orbit));
        (goal.camera, *orbit) = self.flight.take().map_or(start, |flight| flight.ends[1]);
        for command in self.commands.drain(..) {
            match command {
                Command::FrameAll => orbit.frame_scene(&mut goal, moment.scene),
                Command::FrameNodes(nodes) => frame_nodes(orbit, &mut goal, moment.scene, &nodes),
                Command::FrameBounds(bounds) => orbit.frame(&mut goal, bounds),
                Command::LookFrom(direction) => {
                    // A file's camera may be rolled, and a view along an axis should not be.
                    if moment.up.is_none() && !DVec3::AXES.contains(&orbit.up) {
                        orbit.up = moment.scene.up().direction();
                    }
                    orbit.look_from(&mut goal, direction);
                }
                Command::Orthographic(orthographic) => orbit.set_orthographic(&mut goal, orthographic),
            }
        }
        self.flight = Some(Flight { ends: [start, (goal.camera, *orbit)], start: moment.time });
    }

    fn fly(&mut self, view: &mut View, orbit: &mut Orbit, moment: &Moment<'_>) {
        let Some(Flight { ends: [from, to], start }) = self.flight else { return };
        let lenses_differ = from.0.projection.is_orthographic() != to.0.projection.is_orthographic();
        let elapsed = moment.time - start;
        (view.camera, *orbit) = to;
        if elapsed >= moment.flight_seconds || lenses_differ {
            self.flight = None;
            return;
        }
        let t = f64::from(egui::emath::easing::cubic_out((elapsed / moment.flight_seconds) as f32));
        let mix = |a: f64, b: f64| a + (b - a) * t;
        let [start, end] = [from, to].map(|(camera, orbit)| camera.position + camera.forward() * orbit.distance);
        orbit.distance = mix(from.1.distance, to.1.distance);
        view.camera.rotation = from.0.rotation.normalize().slerp(to.0.rotation.normalize(), t);
        view.camera.position = start.lerp(end, t) - view.camera.forward() * orbit.distance;
        if let (Lens::Orthographic { height: first }, Lens::Orthographic { height }) =
            (from.0.projection.lens, &mut view.camera.projection.lens)
        {
            *height = mix(first.into(), (*height).into()) as f32;
        }
    }

    fn follow_hand(&mut self, view: &mut View, orbit: &mut Orbit, moment: &Moment<'_>) {
        // A drag that began before the scene was framed anew has no anchor, and none will come.
        if self.anchor.is_none() {
            self.motion = Motion::default();
        }
        let Some(Anchor { asked_at, point: Some(point), used }) = &mut self.anchor else { return };
        let Motion { turn, slide, zoom } = std::mem::take(&mut self.motion);
        if turn != Vec2::ZERO {
            let angles = [turn.x, turn.y].map(|points| f64::from(points) * RADIANS_PER_POINT);
            orbit.rotate(view, point.unwrap_or(orbit.target(view)), angles);
        }
        let anchor = point.unwrap_or(orbit.point_at(view, moment.screen.pixel(*asked_at)));
        if zoom != 0.0 {
            orbit.zoom(view, anchor, f64::from(zoom).exp());
        }
        if slide != Vec2::ZERO {
            orbit.pan(view, anchor, moment.screen.pixels(slide));
        }
        if (Motion { turn, slide, zoom }) != Motion::default() {
            (*used, self.flight) = (moment.time, None);
        }
    }
}

/// Nodes that draw nothing, such as joints and lights, are brought to the middle at the size that the view has now.
fn frame_nodes(orbit: &mut Orbit, view: &mut View, scene: &Scene, nodes: &[NodeId]) {
    let nodes = nodes.iter().copied().filter(|&node| scene.contains(node));
    let mut framing = Framing::new(view);
    if framing.add_nodes(scene, nodes.clone()).is_ok() && !framing.bounds().is_empty() {
        view.camera = framing.camera();
        orbit.distance = (framing.bounds().center() - view.camera.position).dot(view.camera.forward());
        return;
    }
    let origins = Aabb::from_points(nodes.filter_map(|node| Some(scene.world_transform(node).ok()?.translation)));
    if !origins.is_empty() {
        view.camera.position += origins.center() - orbit.target(view);
    }
}
