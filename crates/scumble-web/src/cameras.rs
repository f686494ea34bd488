//! Moving the camera. Places on the canvas are in CSS pixels.

use scumble::glam::{DVec2, DVec3};
use scumble::{Camera, Framing, Lens, Orbit, Projection, StandardView};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::model::Model;

fn vector(numbers: &[f64]) -> Result<DVec3> {
    let vector = <[f64; 3]>::try_from(numbers).map(DVec3::from).ok().filter(|vector| vector.is_finite());
    vector.ok_or_else(|| JsError::new("a point is three finite numbers"))
}

impl Model {
    fn physical(&self, x: f64, y: f64) -> DVec2 {
        DVec2::new(x, y) * f64::from(self.view.scale_factor)
    }

    fn look_through(&mut self, camera: Camera) -> Result {
        let mut view = self.view.clone();
        view.camera = camera;
        self.replace_view(view)?;
        (self.orbit, self.keeps_framed) = (Orbit::new(&self.view, &self.scene), false);
        Ok(())
    }

    fn note_move(&mut self) {
        self.orbit.unclip(&mut self.view, &self.scene);
        self.keeps_framed = false;
    }
}

#[wasm_bindgen]
impl Model {
    /// In physical pixels.
    pub fn resize(&mut self, width: u32, height: u32, scale_factor: f32) {
        if (self.view.size, self.view.scale_factor) != ([width, height], scale_factor) {
            (self.view.size, self.view.scale_factor) = ([width, height], scale_factor);
            if self.keeps_framed {
                self.view = self.view.clone().reframed(&self.scene);
                self.orbit = Orbit::new(&self.view, &self.scene);
            }
        }
    }

    pub fn camera(&self) -> String {
        let Camera { position, rotation, projection, .. } = self.view.camera;
        let target = position + self.view.camera.forward() * self.orbit.distance.abs().max(1e-9);
        let mut keys =
            json!({ "eye": position.to_array(), "target": target.to_array(), "up": (rotation * DVec3::Y).to_array() });
        match projection.lens {
            Lens::Perspective { fov } => keys["fov"] = fov.to_degrees().into(),
            Lens::Orthographic { height } => keys["height"] = height.into(),
            _ => {}
        }
        keys.to_string()
    }

    /// Without a field of view or a height, it keeps its lens.
    pub fn set_camera(
        &mut self,
        eye: &[f64],
        target: &[f64],
        up: &[f64],
        fov: Option<f32>,
        height: Option<f32>,
    ) -> Result {
        let (eye, target) = (vector(eye)?, vector(target)?);
        if eye == target {
            return Err(JsError::new("the camera's eye and target are the same point"));
        }
        let lens =
            height.map(Projection::orthographic).or(fov.map(|degrees| Projection::perspective(degrees.to_radians())));
        self.look_through(
            Camera::look_at(eye, target, vector(up)?).with_projection(lens.unwrap_or(self.view.camera.projection)),
        )?;
        self.orbit.distance = eye.distance(target);
        self.note_move();
        Ok(())
    }

    pub fn use_camera(&mut self, index: usize) -> Result {
        let camera = self.files.iter().flat_map(|file| &file.cameras).nth(index);
        self.look_through(camera.ok_or_else(|| JsError::new("there is no such camera"))?.camera(&self.scene)?)
    }

    pub fn use_saved_view(&mut self, index: usize) -> Result {
        let saved = self.files.iter().flat_map(|file| &file.saved_views).nth(index);
        self.replace_view(
            self.view.clone().restore(saved.ok_or_else(|| JsError::new("there is no such saved view"))?),
        )?;
        self.look_through(self.view.camera)
    }

    pub fn look_from(&mut self, side: &str) -> Result {
        let mut view = self.view.clone();
        view.camera.rotation = side.parse::<StandardView>()?.rotation(self.scene.up());
        self.look_through(view.reframed(&self.scene).camera)
    }

    /// All that is shown, without any numbers.
    pub fn frame(&mut self, numbers: Vec<u32>) -> Result {
        let mut framing = Framing::new(&self.view);
        framing.add_nodes(&self.scene, numbers.iter().map(|&number| self.node(number)).collect::<Result<Vec<_>>>()?)?;
        if framing.bounds().is_empty() {
            self.orbit.frame_scene(&mut self.view, &self.scene);
        } else {
            self.view.camera = framing.camera();
            self.orbit.distance =
                (framing.bounds().center() - self.view.camera.position).dot(self.view.camera.forward());
        }
        self.note_move();
        Ok(())
    }

    /// The point that a gesture over the background is about.
    pub fn point_at(&self, x: f64, y: f64) -> Vec<f64> {
        self.orbit.point_at(&self.view, self.physical(x, y)).to_array().into()
    }

    /// Where a point of the world shows.
    pub fn project(&self, point: &[f64]) -> Result<Option<Vec<f64>>> {
        let place = self.view.camera.project(vector(point)?, self.view.size);
        Ok(place.map(|(pixel, _)| (pixel / f64::from(self.view.scale_factor)).to_array().into()))
    }

    pub fn rotate(&mut self, pivot: &[f64], right: f64, down: f64) -> Result {
        self.orbit.rotate(&mut self.view, vector(pivot)?, [right, down]);
        self.note_move();
        Ok(())
    }

    pub fn pan(&mut self, anchor: &[f64], right: f64, down: f64) -> Result {
        let pixels = self.physical(right, down);
        self.orbit.pan(&mut self.view, vector(anchor)?, pixels);
        self.note_move();
        Ok(())
    }

    pub fn zoom(&mut self, anchor: &[f64], factor: f64) -> Result {
        self.orbit.zoom(&mut self.view, vector(anchor)?, factor);
        self.note_move();
        Ok(())
    }
}
