//! Moves a camera, without turning it, so that a box or a scene fills the image.
//!
//! Each edge of the image is a plane through the eye, whose normal does not depend on where the eye is. So each plane
//! is pushed up against the content, and the eye goes to where the pair that needs more distance meets. What is sized in
//! pixels counts there by its anchor alone, and `room.rs` then backs the camera away for the rest of it.

mod room;

use glam::{DMat3, DVec2, DVec3};
use room::Room;

use crate::bounds::Aabb;
use crate::camera::{Camera, Lens, Projection};
use crate::error::Result;
use crate::handle::NodeId;
use crate::list::{Item, Phase};
use crate::scene::{Ruler, Scene};
use crate::view::View;

/// How much larger the image is than what it shows.
const MARGIN: f64 = 1.08;
/// Each leaves about a third of the error, and costs a pass over the content.
const CENTRING_STEPS: usize = 2;

impl View {
    /// Its camera, moved so that what it shows of a scene fills the picture.
    pub(crate) fn framing_camera(&self, scene: &Scene) -> Camera {
        let remaining = self.visibility.remaining(scene).filter(|items| !items.is_empty());
        self.camera.framing_items(scene, remaining.as_deref(), self.size, self.scale_factor)
    }
}

impl Camera {
    /// The same camera, moved without turning so that the box fills an image of `size` with a small margin.
    #[must_use]
    pub fn framing(self, bounds: Aabb, size: [u32; 2]) -> Self {
        let center = bounds.center();
        let bounds = if bounds.size() == DVec3::ZERO { Aabb { min: center - 0.5, max: center + 0.5 } } else { bounds };
        self.fit(bounds, size, |directions| directions.map(|to| to.abs().dot(bounds.size() / 2.0)))
    }

    /// The same for all that a scene draws, as it is posed. Meshes, lines and points count by their vertices, and other
    /// kinds by their boxes.
    ///
    /// Labels and all else that is sized in pixels are whole too, at a scale factor of 1, unless the scene would have to
    /// shrink to less than a quarter for them. [`Orbit::frame_scene`](crate::Orbit::frame_scene) heeds a view's own factor.
    #[must_use]
    pub fn framing_scene(self, scene: &Scene, size: [u32; 2]) -> Self {
        View::new(self, size).framing_camera(scene)
    }

    /// For some of a scene's items, or for all.
    fn framing_items(self, scene: &Scene, some: Option<&[Item]>, size: [u32; 2], scale_factor: f32) -> Self {
        let (list, bounds) =
            (scene.render_list(), some.map_or_else(|| scene.rough_bounds(), |it| scene.bounds_of_items(&[it])));
        let items = some.map_or_else(|| [list.items(Phase::Opaque), list.items(Phase::Blended)], |it| [it, &[]]);
        let camera = if bounds.size() == DVec3::ZERO {
            self.framing(bounds, size)
        } else {
            let ruler = Ruler::new(scene, bounds.center(), Some(DMat3::from_quat(self.rotation.normalize())));
            self.fit(bounds, size, |directions| ruler.reach(&items, directions))
        };
        if !list.states_in_use().any(|state| state.geometry.exceeds_bounds()) {
            return camera;
        }
        let mut room = Room::new(self, size, scale_factor, bounds.center());
        room.add(scene, &items);
        room.make(camera)
    }

    /// `reach` says how far the content goes in each direction, from the centre of its `bounds`.
    fn fit(mut self, bounds: Aabb, size: [u32; 2], reach: impl Fn([DVec3; 5]) -> [f64; 5]) -> Self {
        let (scale, offset) = self.projection.scale_and_offset(size);
        // How far the image goes to the right and up, and to the left and down: per unit of distance in perspective.
        let (ahead, behind) = ((1.0 / MARGIN - offset) / scale, (1.0 / MARGIN + offset) / scale);
        let (world_from_view, diameter) = (self.rotation.normalize(), bounds.size().length());
        // Where the planes of these slopes touch the content, at the depth of its centre; and where its front is.
        let touch = |ahead: DVec2, behind: DVec2| {
            let sides = [(DVec2::X, ahead.x), (DVec2::Y, ahead.y), (-DVec2::X, behind.x), (-DVec2::Y, behind.y)];
            let [a, b, c, d] = sides.map(|(outwards, slope)| outwards.extend(slope));
            let [right, top, left, bottom, front] = reach([a, b, c, d, DVec3::Z].map(|to| world_from_view * to));
            (DVec2::new(right, top), DVec2::new(left, bottom), front)
        };

        let eye = if let Lens::Orthographic { height } = &mut self.projection.lens {
            let (high, low, _) = touch(DVec2::ZERO, DVec2::ZERO);
            let growth = ((high + low) / (ahead + behind)).max_element();
            let needed = f64::from(*height) * growth;
            *height = if needed > diameter * 1e-9 { needed } else { diameter } as f32;
            ((high - low) / 2.0).extend(diameter)
        } else {
            let (mut high, mut low, front) = touch(ahead, behind);
            // What points at the camera must not touch it.
            let distance = ((high + low) / (ahead + behind)).max_element().max(front + 0.05 * diameter);
            let (least, most) = (high - ahead * distance, behind * distance - low);
            // Along the axis with room to spare, planes that close in on the content find its middle.
            let (middle, mut across) = ((ahead - behind) / 2.0, (least + most) / 2.0);
            for _ in 0..CENTRING_STEPS {
                let half = (high + low) / (2.0 * distance);
                (high, low, _) = touch(half + middle, half - middle);
                across = ((high - low) / 2.0 - middle * distance).max(least).min(most);
            }
            if diameter < 1.0 && self.projection.near.is_none() {
                self.projection.near = Some(Projection::DEFAULT_NEAR * diameter as f32);
            }
            across.extend(distance)
        };
        self.position = bounds.center() + world_from_view * eye;
        self
    }
}

/// Gathers what one camera is to show, such as some nodes or several poses, and frames the box around it with its labels.
///
/// ```
/// # use scumble_scene::*;
/// # let (mut scene, walk) = (Scene::new(), Animation::default());
/// let mut view = View::framing(&scene, [1280, 720]);
/// let mut framing = Framing::new(&view);
/// for time in [0.0, 0.5, 1.0] {
///     walk.apply(&mut scene, time)?;
///     framing.add_scene(&scene);
/// }
/// view.camera = framing.camera();
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Framing {
    camera: Camera,
    size: [u32; 2],
    scale_factor: f32,
    bounds: Aabb,
    /// `None` until there is something to measure from.
    room: Option<Room>,
}

impl Framing {
    /// Nothing yet, for a view's size, lens and direction.
    pub fn new(view: &View) -> Self {
        Self { camera: view.camera, size: view.size, scale_factor: view.scale_factor, bounds: Aabb::EMPTY, room: None }
    }

    /// Adds all that a scene draws, as it is posed now.
    pub fn add_scene(&mut self, scene: &Scene) {
        let list = scene.render_list();
        self.add(scene, &[list.items(Phase::Opaque), list.items(Phase::Blended)]);
    }

    /// Adds what these nodes and their subtrees draw, as they are posed now.
    pub fn add_nodes(&mut self, scene: &Scene, nodes: impl IntoIterator<Item = NodeId>) -> Result<()> {
        self.add(scene, &[&scene.items_below(nodes)?]);
        Ok(())
    }

    /// The box around what has been added.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The view's camera, moved without turning so that all of it shows.
    pub fn camera(&self) -> Camera {
        let camera = self.camera.framing(self.bounds, self.size);
        self.room.as_ref().map_or(camera, |room| room.make(camera))
    }

    fn add(&mut self, scene: &Scene, items: &[&[Item]]) {
        let bounds = scene.bounds_of_items(items);
        if !bounds.is_empty() {
            self.bounds = self.bounds.union(bounds);
            let new = || Room::new(self.camera, self.size, self.scale_factor, bounds.center());
            self.room.get_or_insert_with(new).add(scene, items);
        }
    }
}
