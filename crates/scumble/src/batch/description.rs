//! What a batch draws, and what it gives.

use scumble_scene::{Camera, NodeId, Scene, View, Worlds};
use wgpu::BufferUsages as Usages;

use crate::error::{Error, Result};
use crate::query::IdKind;

/// An array that a batch can fill, of views × height × width × [channels](Self::channels). Each is as a single view gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// Four `u8`, as [`Headless::render`](crate::Headless::render).
    Color,
    /// Four `u8`, as [`Renderer::albedo`](crate::Renderer::albedo).
    Albedo,
    /// A `u32`, as [`Labels::ids`](crate::Labels::ids). A node has the id of the scene's own pick table in every world.
    Ids(IdKind),
    /// An `f32`, as [`Labels::depths`](crate::Labels::depths).
    Depth,
    /// An `f32`, as [`Labels::distances`](crate::Labels::distances).
    Distance,
    /// Three `f32`, as [`Labels::positions`](crate::Labels::positions).
    Position,
    /// Three `f32`, as [`Labels::normals`](crate::Labels::normals).
    Normal,
    /// Three `f32`, as [`Labels::camera_normals`](crate::Labels::camera_normals).
    CameraNormal,
    /// Two `f32`, as [`Labels::flow`](crate::Labels::flow), to the batch's [`next`](Batch::next) frame.
    ForwardFlow,
    /// The same, to its [`previous`](Batch::previous) one.
    BackwardFlow,
}

impl Output {
    /// The numbers in each pixel.
    pub fn channels(self) -> usize {
        if matches!(self, Self::Color | Self::Albedo) { 4 } else { self.words() }
    }

    /// The words of 32 bits in each pixel.
    pub(super) fn words(self) -> usize {
        match self {
            Self::Color | Self::Albedo | Self::Ids(_) | Self::Depth | Self::Distance => 1,
            Self::ForwardFlow | Self::BackwardFlow => 2,
            Self::Position | Self::Normal | Self::CameraNormal => 3,
        }
    }
}

/// The cameras and the worlds of a batch at one time.
#[derive(Debug, Clone, Copy)]
pub struct Shots<'a> {
    pub(super) cameras: &'a [Camera],
    pub(super) worlds: Option<&'a Worlds>,
    pub(super) driven: &'a [NodeId],
    pub(super) poses: Option<&'a wgpu::Buffer>,
}

/// The bytes of a pose in a buffer.
const POSE: u64 = 28;

impl<'a> Shots<'a> {
    /// A view of the scene through each camera.
    pub fn new(cameras: &'a [Camera]) -> Self {
        Self { cameras, worlds: None, driven: &[], poses: None }
    }

    /// Views of these worlds in its place. Each has equally many of the cameras, the first world's first; or all share one.
    #[must_use]
    pub fn worlds(self, worlds: &'a Worlds) -> Self {
        Self { worlds: Some(worlds), ..self }
    }

    /// Takes what [`Worlds::set_poses`] takes from a buffer with `STORAGE` and `COPY_SRC` usage, such as a simulator fills.
    ///
    /// The CPU needs the poses if the views are drawn singly, a light follows them, a sun casts shadows or a camera is orthographic.
    /// [`Headless`](crate::Headless) then reads them back. A [`Renderer`](crate::Renderer) never waits, so there it is an error.
    #[must_use]
    pub fn poses(self, nodes: &'a [NodeId], poses: &'a wgpu::Buffer) -> Self {
        Self { driven: nodes, poses: Some(poses).filter(|_| !nodes.is_empty()), ..self }
    }

    pub(super) fn world_count(&self) -> usize {
        self.worlds.map_or(1, Worlds::len)
    }

    fn len(&self) -> usize {
        if self.cameras.len() == 1 { self.world_count() } else { self.cameras.len() }
    }

    pub(super) fn camera(&self, view: usize) -> Camera {
        self.cameras[view % self.cameras.len()]
    }

    pub(super) fn world_of(&self, view: usize) -> usize {
        view / (self.len() / self.world_count())
    }

    fn pose_bytes(&self) -> u64 {
        POSE * self.driven.len() as u64 * self.world_count() as u64
    }

    fn validate(&self) -> Result<()> {
        let (cameras, worlds) = (self.cameras.len(), self.world_count());
        if cameras != 1 && !(cameras.is_multiple_of(worlds) && (cameras > 0 || self.worlds.is_none_or(|_| worlds == 0)))
        {
            return Err(Error::batch(format!("{cameras} cameras cannot be shared out among {worlds} worlds")));
        }
        let needed = self.pose_bytes();
        self.poses.map_or(Ok(()), |poses| check_buffer("the poses", poses, Usages::STORAGE | Usages::COPY_SRC, needed))
    }
}

pub(super) fn check_buffer(role: &str, buffer: &wgpu::Buffer, usage: Usages, bytes: u64) -> Result<()> {
    if buffer.usage().contains(usage) && buffer.size() >= bytes {
        return Ok(());
    }
    let (own, size) = (buffer.usage(), buffer.size());
    Err(Error::batch(format!("the buffer for {role} must have {usage:?} and {bytes} bytes; it has {own:?} and {size}")))
}

/// Many views of one size, of a scene or of its [`Worlds`], that are drawn together.
#[derive(Debug, Clone, Copy)]
pub struct Batch<'a> {
    pub(super) scene: &'a Scene,
    pub(super) view: &'a View,
    pub(super) shots: Shots<'a>,
    /// The previous and the next.
    pub(super) neighbours: [Option<Shots<'a>>; 2],
}

impl<'a> Batch<'a> {
    /// Each view has the size and the settings of `view`, whose own camera is not used.
    pub fn new(scene: &'a Scene, view: &'a View, shots: Shots<'a>) -> Self {
        Self { scene, view, shots, neighbours: [None; 2] }
    }

    /// Sets the same views a frame earlier, for [`Output::BackwardFlow`].
    #[must_use]
    pub fn previous(self, shots: Shots<'a>) -> Self {
        Self { neighbours: [Some(shots), self.neighbours[1]], ..self }
    }

    /// Sets the same views a frame later, for [`Output::ForwardFlow`].
    #[must_use]
    pub fn next(self, shots: Shots<'a>) -> Self {
        Self { neighbours: [self.neighbours[0], Some(shots)], ..self }
    }

    /// How many views it has.
    pub fn len(&self) -> usize {
        self.shots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The size of an output's array.
    pub fn bytes(&self, output: Output) -> u64 {
        self.bytes_in_view(output) * self.len() as u64
    }

    pub(crate) fn bytes_in_view(&self, output: Output) -> u64 {
        4 * output.words() as u64 * u64::from(self.view.size[0]) * u64::from(self.view.size[1])
    }

    /// The buffer that its poses are in, and their size.
    pub(crate) fn pose_buffer(&self) -> Option<(&'a wgpu::Buffer, u64)> {
        self.shots.poses.map(|buffer| (buffer, self.shots.pose_bytes()))
    }

    /// Its worlds, with the poses that were read from that buffer.
    pub(crate) fn worlds_with(&self, poses: &[[f32; 7]]) -> Result<Worlds> {
        let mut worlds = self.shots.worlds.map_or_else(|| Worlds::new(1), Worlds::clone);
        worlds.set_poses(self.scene, self.shots.driven, poses)?;
        Ok(worlds)
    }

    /// The same batch with such worlds, if there are any, in place of the buffer.
    pub(crate) fn posed_as(self, worlds: Option<&'a Worlds>) -> Self {
        Self { shots: worlds.map_or(self.shots, |worlds| Shots::new(self.shots.cameras).worlds(worlds)), ..self }
    }

    /// Which of the neighbours an output needs.
    pub(super) fn neighbour_for(output: Output) -> Option<usize> {
        [Output::BackwardFlow, Output::ForwardFlow].iter().position(|&flow| flow == output)
    }

    pub(crate) fn validate(&self, outputs: impl Iterator<Item = Output>) -> Result<()> {
        self.shots.validate()?;
        for (output, neighbour) in outputs.filter_map(|output| Some((output, Self::neighbour_for(output)?))) {
            let call = ["previous", "next"][neighbour];
            let Some(shots) = self.neighbours[neighbour].filter(|shots| shots.len() == self.len()) else {
                return Err(Error::batch(format!("{output:?} needs Batch::{call} with as many views")));
            };
            shots.validate()?;
        }
        Ok(())
    }
}
