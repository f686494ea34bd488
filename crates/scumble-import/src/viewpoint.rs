//! The cameras that files hold, and how one is chosen and adjusted.

use glam::{DQuat, DVec3};
use scumble_scene::{Camera, Lens, NodeId, Projection, Scene, View};

use crate::error::{Fault, Result, ensure};

/// A camera in a file.
#[derive(Clone, Debug)]
pub struct Viewpoint(pub(crate) Shot<NodeId>);

impl Viewpoint {
    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The node that carries it. A scene file's cameras stand in the world, on no node.
    pub fn node(&self) -> Option<NodeId> {
        match self.0.mount {
            Mount::Node(node) => Some(node),
            Mount::Fixed(_) => None,
        }
    }

    /// The camera, where it is now.
    ///
    /// # Errors
    ///
    /// If its node has been removed, or belongs to another scene.
    pub fn camera(&self, scene: &Scene) -> scumble_scene::Result<Camera> {
        Ok(self.aim(scene)?.camera)
    }

    fn aim(&self, scene: &Scene) -> scumble_scene::Result<Aim> {
        Ok(match self.0.mount {
            Mount::Node(node) => Aim::of(scene.camera(node)?, scene.up().direction()),
            Mount::Fixed(aim) => aim,
        })
    }
}

/// A camera whose node is known as an `N`.
#[derive(Clone, Debug)]
pub(crate) struct Shot<N> {
    pub name: Option<String>,
    pub mount: Mount<N>,
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "files have few cameras")]
pub(crate) enum Mount<N> {
    Node(N),
    Fixed(Aim),
}

impl Shot<usize> {
    /// In a model that has been turned, if `turn` says so.
    pub fn placed(&self, ids: &[NodeId], turn: Option<DQuat>) -> Shot<NodeId> {
        let mount = match self.mount {
            Mount::Node(index) => Mount::Node(ids[index]),
            Mount::Fixed(aim) => Mount::Fixed(aim.turned(turn)),
        };
        Shot { name: self.name.clone(), mount }
    }
}

/// A camera with what it takes to move its eye or its target and keep the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub camera: Camera,
    pub target: Option<DVec3>,
    pub up: DVec3,
}

impl Aim {
    pub fn look_at(eye: DVec3, target: DVec3, up: DVec3, projection: Projection) -> Result<Self> {
        ensure!(eye != target, "the camera's eye and target are the same point");
        Ok(Self { camera: Camera::look_at(eye, target, up).with_projection(projection), target: Some(target), up })
    }

    /// For an orthographic lens that is 1 tall.
    pub fn at_least_wide(mut self, width: f32) -> Self {
        self.camera.projection.aspect = Some(width).filter(|width| width.is_normal());
        self
    }

    /// For a camera that is known by its pose alone.
    pub fn of(camera: Camera, world_up: DVec3) -> Self {
        // One that is only tilted up or down should stay level when it is turned.
        let (right, up) = (camera.rotation * DVec3::X, camera.rotation * DVec3::Y);
        Self {
            camera,
            target: None,
            up: if right.dot(world_up).abs() < 1e-4 && up.dot(world_up) > 1e-4 { world_up } else { up },
        }
    }

    pub fn turned(mut self, turn: Option<DQuat>) -> Self {
        let Some(turn) = turn else { return self };
        (self.camera.position, self.camera.rotation) = (turn * self.camera.position, turn * self.camera.rotation);
        Self { target: self.target.map(|target| turn * target), up: turn * self.up, ..self }
    }

    /// Without a target of its own, it looks at the point on its axis that is nearest to the middle of the scene.
    fn target(&self, scene: &Scene) -> DVec3 {
        self.target.unwrap_or_else(|| {
            let (eye, forward) = (self.camera.position, self.camera.forward());
            let distance = (scene.bounds().center() - eye).dot(forward);
            eye + forward * if distance > 0.0 { distance } else { 1.0 }
        })
    }
}

/// Which of a file's cameras to look through, and what to change about it. Each change leaves the rest as it is.
///
/// ```
/// use scumble_import::{CameraChoice, Options};
///
/// let mut scene = scumble_scene::Scene::new();
/// let file = br#"{ "version": 1, "camera": { "target": [0, 1, 0], "fov": 30 } }"#;
/// let room = Options::new().load_bytes(&mut scene, "room.json", file)?;
/// let view = room.view_with(&scene, [640, 480], &CameraChoice::new().eye([4.0, 1.0, 0.0]))?;
/// assert!(view.camera.forward().abs_diff_eq([-1.0, 0.0, 0.0].into(), 1e-6));
/// # Ok::<(), scumble_import::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CameraChoice {
    /// An index into [`Imported::cameras`](crate::Imported::cameras). `None` takes the first, if there is one.
    pub index: Option<usize>,
    /// Where the camera stands.
    pub eye: Option<DVec3>,
    /// What it looks at.
    pub target: Option<DVec3>,
    /// A perspective with this vertical field of view, in radians, in place of its lens and the shape of its picture.
    pub fov: Option<f32>,
}

impl CameraChoice {
    /// The first camera, unchanged.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the camera's index.
    #[must_use]
    pub fn index(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Sets the eye.
    #[must_use]
    pub fn eye(self, eye: impl Into<DVec3>) -> Self {
        Self { eye: Some(eye.into()), ..self }
    }

    /// Sets the target.
    #[must_use]
    pub fn target(self, target: impl Into<DVec3>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    /// Sets the field of view.
    #[must_use]
    pub fn fov(self, fov: f32) -> Self {
        Self { fov: Some(fov), ..self }
    }

    pub(crate) fn camera(&self, cameras: &[Viewpoint], scene: &Scene, size: [u32; 2]) -> Result<Camera> {
        let mut aim = match (cameras.get(self.index.unwrap_or(0)), self.index) {
            (Some(viewpoint), _) => viewpoint.aim(scene)?,
            (None, None) => self.framing(scene, size),
            (None, Some(index)) => return Err(Fault::missing("camera", index, cameras.len())),
        };
        if let Some(fov) = self.fov {
            let projection = &mut aim.camera.projection;
            (projection.lens, projection.aspect) = (Lens::Perspective { fov }, None);
            // Only an orthographic lens can see from behind the eye.
            projection.near = projection.near.filter(|&near| near > 0.0);
        }
        if self.eye.is_some() || self.target.is_some() {
            let target = self.target.unwrap_or_else(|| aim.target(scene));
            aim = Aim::look_at(self.eye.unwrap_or(aim.camera.position), target, aim.up, aim.camera.projection)?;
        }
        Ok(aim.camera)
    }

    fn framing(&self, scene: &Scene, size: [u32; 2]) -> Aim {
        let mut camera = View::framing(scene, size).camera;
        if let Some(fov) = self.fov {
            camera = camera.with_projection(Projection::perspective(fov)).framing_scene(scene, size);
        }
        Aim { camera, target: Some(scene.bounds().center()), up: scene.up().direction() }
    }
}
