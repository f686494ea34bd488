//! A camera controller that knows no window system: the host turns its input into these calls.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3};

use crate::bounds::Aabb;
use crate::camera::{Camera, Lens, Projection};
use crate::scene::Scene;
use crate::transform::rotation_towards;
use crate::view::View;

/// Turns, slides and zooms the camera of a [`View`], as on a turntable.
///
/// The camera stays in the view, where the host may also set it. Each gesture takes the world point that it is about:
/// a [picked](Self::point_at) one, or the [`target`](Self::target). Input that is not finite does nothing.
///
/// ```
/// # use scumble_scene::*;
/// # let scene = Scene::new();
/// let mut view = View::framing(&scene, [1280, 720]);
/// let mut orbit = Orbit::new(&view, &scene);
///
/// let under_cursor = orbit.point_at(&view, [900.0, 200.0]);
/// orbit.zoom(&mut view, under_cursor, 2.0);
/// orbit.rotate(&mut view, under_cursor, [0.3, 0.0]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// The axis of the turntable.
    pub up: DVec3,
    /// How far the target is along the view axis.
    pub distance: f64,
    /// The lens to go back to from an orthographic one.
    perspective: Projection,
}

impl Orbit {
    /// Zooming stops before single precision gives out.
    const EXTENTS: std::ops::RangeInclusive<f64> = 1e-12..=1e15;

    /// A controller whose target is as far away as the middle of the scene, and that keeps the camera level about
    /// whichever axis it is level about now.
    pub fn new(view: &View, scene: &Scene) -> Self {
        let (camera, bounds) = (&view.camera, scene.rough_bounds());
        let [right, top] = [DVec3::X, DVec3::Y].map(|axis| camera.rotation.normalize() * axis);
        let is_level = |up: &DVec3| right.dot(*up).abs() < 1e-3 && top.dot(*up) > -1e-3;
        let up = [scene.up().direction(), DVec3::Y, DVec3::Z, DVec3::X].into_iter().find(is_level).unwrap_or(top);
        let distances = [depth_of(camera, bounds.center()), bounds.size().length() / 2.0];
        let distance = distances.into_iter().find(|&distance| distance > 0.0).unwrap_or(1.0);
        Self { up, distance, perspective: Projection::default() }
    }

    /// The point in front of the camera that gestures are about when nothing is under the cursor.
    pub fn target(&self, view: &View) -> DVec3 {
        view.camera.position + view.camera.forward() * self.distance
    }

    /// The point as far away as the target, at a position in the view's physical pixels. It stands in for a pick that
    /// hit nothing.
    pub fn point_at(&self, view: &View, pixel: impl Into<DVec2>) -> DVec3 {
        view.camera.unproject(pixel, self.distance, view.size)
    }

    /// Turns the scene about `pivot`, which keeps its place in the picture. The angles are in radians, and positive ones
    /// carry its near side to the right and down. The camera stops when it looks straight down or up.
    pub fn rotate(&mut self, view: &mut View, pivot: DVec3, angles: impl Into<DVec2>) {
        let (angles, up, camera) = (angles.into(), self.up.normalize_or(DVec3::Y), view.camera);
        let rotation = camera.rotation.normalize();
        let elevation = f64::atan2((rotation * DVec3::Z).dot(up), (rotation * DVec3::Y).dot(up));
        // A camera that is past a pole already may stay there, or come back.
        let pitch = angles.y.clamp((-FRAC_PI_2 - elevation).min(0.0), (FRAC_PI_2 - elevation).max(0.0));
        let turn = DQuat::from_axis_angle(up, -angles.x) * DQuat::from_axis_angle(rotation * DVec3::X, -pitch);
        let position = pivot + turn * (camera.position - pivot);
        self.place(view, Camera { position, rotation: (turn * rotation).normalize(), ..camera }, pivot);
    }

    /// Slides the camera so that `anchor` moves by this many physical pixels, to the right and down.
    pub fn pan(&mut self, view: &mut View, anchor: DVec3, pixels: impl Into<DVec2>) {
        let camera = view.camera;
        let at = |pixel: DVec2| centred(&camera).unproject(pixel, depth_of(&camera, anchor), view.size);
        let position = camera.position + at(DVec2::ZERO) - at(pixels.into());
        self.place(view, Camera { position, ..camera }, anchor);
    }

    /// Magnifies the surroundings of `anchor` by a factor, and keeps it in its place in the picture.
    pub fn zoom(&mut self, view: &mut View, anchor: DVec3, factor: f64) {
        let mut camera = view.camera;
        let mut way = anchor - camera.position;
        let mut extent = way.length() / factor;
        if let Lens::Orthographic { height } = &mut camera.projection.lens {
            (way, extent) = (way.reject_from(view.camera.forward()), f64::from(*height) / factor);
            *height = extent as f32;
        }
        camera.position += way * (1.0 - 1.0 / factor);
        if Self::EXTENTS.contains(&extent) {
            self.place(view, camera, anchor);
        }
    }

    /// Turns the camera where it stands, as a head turns: to the right and down, in radians.
    pub fn look_around(&mut self, view: &mut View, angles: impl Into<DVec2>) {
        self.rotate(view, view.camera.position, angles);
    }

    /// Walks to the right, up and ahead. The floor is level, wherever the camera looks.
    pub fn walk(&mut self, view: &mut View, step: DVec3) {
        let (up, camera) = (self.up.normalize_or(DVec3::Y), view.camera);
        let right = (camera.rotation.normalize() * DVec3::X).reject_from_normalized(up).normalize_or_zero();
        let way = right * step.x + up * step.y + up.cross(right) * step.z;
        self.place(view, Camera { position: camera.position + way, ..camera }, self.target(view) + way);
    }

    /// Moves the camera, without turning it, so that a box fills the picture. An empty box does nothing.
    pub fn frame(&mut self, view: &mut View, bounds: Aabb) {
        if !bounds.is_empty() {
            self.place(view, view.camera.framing(bounds, view.size), bounds.center());
        }
    }

    /// The same for all that the view shows of a scene, with its labels.
    pub fn frame_scene(&mut self, view: &mut View, scene: &Scene) {
        self.place(view, view.framing_camera(scene), view.visibility.bounds(scene).center());
    }

    /// Goes around the target to the side that `direction` points to: the scene's up axis gives the view from the top.
    pub fn look_from(&mut self, view: &mut View, direction: DVec3) {
        let (target, rotation) = (self.target(view), rotation_towards(-direction, self.up));
        let position = target + rotation * DVec3::Z * self.distance;
        self.place(view, Camera { position, rotation, ..view.camera }, target);
    }

    /// Switches between parallel rays and perspective. What is as far away as the target keeps its size.
    pub fn set_orthographic(&mut self, view: &mut View, orthographic: bool) {
        let (mut camera, target) = (view.camera, self.target(view));
        let size = view.size.map(|side| side.max(1));
        let height_at = |camera: &Camera, depth| {
            let [top, bottom] = [0, size[1]].map(|y| centred(camera).unproject([0.0, y.into()], depth, size));
            top.distance(bottom)
        };
        let height = height_at(&camera, self.distance);
        match (camera.projection.is_orthographic(), orthographic) {
            (false, true) => {
                self.perspective = Projection { near: None, far: None, ..camera.projection };
                camera.projection = Projection::orthographic(height as f32);
            }
            (true, false) => {
                camera.projection = self.perspective;
                camera.position = target - camera.forward() * height / height_at(&camera, 1.0);
            }
            _ => return,
        }
        self.place(view, camera, target);
    }

    /// Sets the near and far distances so that they cut nothing off. Call it after a gesture: a file's camera has
    /// distances that suit only the place where it stood, and parallel rays must start behind the whole scene.
    pub fn unclip(&self, view: &mut View, scene: &Scene) {
        let near = if view.camera.projection.is_orthographic() {
            let bounds = scene.rough_bounds();
            (depth_of(&view.camera, bounds.center()) - 2.0 * bounds.size().length()).min(0.0) as f32
        } else {
            Projection::DEFAULT_NEAR * self.distance.clamp(*Self::EXTENTS.start(), 1.0) as f32
        };
        (view.camera.projection.near, view.camera.projection.far) = (Some(near), None);
    }

    /// Takes a camera if it can be drawn with, and puts the target as far away as `focus`.
    fn place(&mut self, view: &mut View, camera: Camera, focus: DVec3) {
        if camera.position.as_vec3().is_finite() && camera.rotation.is_finite() {
            view.camera = camera;
            let distance = depth_of(&camera, focus);
            if distance > 0.0 || (camera.projection.is_orthographic() && distance.is_finite()) {
                self.distance = distance;
            }
        }
    }
}

fn depth_of(camera: &Camera, point: DVec3) -> f64 {
    (point - camera.position).dot(camera.forward())
}

/// The camera at the origin, where short distances keep their precision.
fn centred(camera: &Camera) -> Camera {
    Camera { position: DVec3::ZERO, ..*camera }
}
