//! Picks, selections and labels that wait for their answers.

use scumble_scene::{Lidar, Scene, Snap, View};

use super::{Headless, Image};
use crate::error::Result;
use crate::query::{Hit, Labels, PickQuery, SelectQuery, Selected, SelectedPoints};

impl Headless {
    /// The surface that colours a pixel. See [`Renderer::pick`](crate::Renderer::pick).
    ///
    /// ```
    /// # use scumble::*;
    /// let mut scene = Scene::new();
    /// let (mesh, material) = (scene.add_mesh(Mesh::cube())?, scene.add_material(Material::default())?);
    /// let cube = scene.add(Node::mesh(mesh, material))?;
    ///
    /// let hit = Headless::new()?.pick(&scene, &View::framing(&scene, [1280, 720]), [640, 360])?;
    /// assert_eq!(hit.map(|hit| hit.node), Some(cube));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pick(&mut self, scene: &Scene, view: &View, query: impl Into<PickQuery>) -> Result<Option<Hit>> {
        self.wait_for(|this, encoder| this.renderer.pick(encoder, scene, view, query))
    }

    /// Every object under a pixel, nearest first. See [`Renderer::pick_all`](crate::Renderer::pick_all).
    pub fn pick_all(&mut self, scene: &Scene, view: &View, query: impl Into<PickQuery>) -> Result<Vec<Hit>> {
        self.wait_for(|this, encoder| this.renderer.pick_all(encoder, scene, view, query))
    }

    /// The point to measure from near a cursor. See [`Surroundings::snap`](crate::Surroundings::snap).
    pub fn snap(&mut self, scene: &Scene, view: &View, query: impl Into<PickQuery>) -> Result<Option<Snap>> {
        Ok(self.wait_for(|this, encoder| this.renderer.surroundings(encoder, scene, view, query))?.snap(scene))
    }

    /// Every object in an area. See [`Renderer::select`](crate::Renderer::select).
    pub fn select(&mut self, scene: &Scene, view: &View, query: &SelectQuery) -> Result<Vec<Selected>> {
        self.wait_for(|this, encoder| this.renderer.select(encoder, scene, view, query))
    }

    /// The single points in an area. See [`Renderer::select_points`](crate::Renderer::select_points).
    pub fn select_points(&mut self, scene: &Scene, view: &View, query: &SelectQuery) -> Result<Vec<SelectedPoints>> {
        self.wait_for(|this, encoder| this.renderer.select_points(encoder, scene, view, query))
    }

    /// The id, depth and normal of every pixel. See [`Renderer::labels`](crate::Renderer::labels).
    pub fn labels(&mut self, scene: &Scene, view: &View) -> Result<Labels> {
        self.wait_for(|this, encoder| this.renderer.labels(encoder, scene, view))
    }

    /// The base colour of every pixel, without light. See [`Renderer::albedo`](crate::Renderer::albedo).
    pub fn albedo(&mut self, scene: &Scene, view: &View) -> Result<Image> {
        Ok(Image::new(view.size, self.wait_for(|this, encoder| this.renderer.albedo(encoder, scene, view))?))
    }

    /// What each ray of a lidar meets. See [`Renderer::scan`](crate::Renderer::scan).
    pub fn scan(&mut self, scene: &Scene, view: &View, lidar: &Lidar) -> Result<Vec<Option<Hit>>> {
        self.wait_for(|this, encoder| this.renderer.scan(encoder, scene, view, lidar))
    }
}
