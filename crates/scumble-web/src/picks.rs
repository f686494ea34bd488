//! Picking and measuring.

use scumble::{Hit, Measure, PickQuery, Snap, Surroundings};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::Result;
use crate::canvas::Canvas;
use crate::model::Model;

/// The GPU's answers. Only the model that was asked can say what they mean.
#[wasm_bindgen]
pub struct Picked(Option<Hit>);

#[wasm_bindgen]
pub struct Seen(Surroundings);

#[wasm_bindgen]
impl Canvas {
    /// Resolves to a `Picked`.
    pub fn pick(&mut self, model: &Model, x: f32, y: f32, radius: f32) -> Result<js_sys::Promise> {
        let query = PickQuery::at([x, y]).radius(radius);
        let ticket =
            self.submit(|canvas, encoder| canvas.renderer().pick(encoder, &model.scene, &model.view, query))?;
        Ok(future_to_promise(async { Ok(Picked(ticket.await.map_err(JsError::from)?).into()) }))
    }

    /// Resolves to a `Seen`.
    pub fn look_around(&mut self, model: &Model, x: f32, y: f32, radius: f32) -> Result<js_sys::Promise> {
        let query = PickQuery::at([x, y]).radius(radius);
        let ticket =
            self.submit(|canvas, encoder| canvas.renderer().surroundings(encoder, &model.scene, &model.view, query))?;
        Ok(future_to_promise(async { Ok(Seen(ticket.await.map_err(JsError::from)?).into()) }))
    }
}

/// The points of a measurement that is under way.
#[wasm_bindgen]
pub struct Ruler(Measure, Vec<Snap>);

#[wasm_bindgen]
impl Ruler {
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str) -> Result<Ruler> {
        let found = [Measure::Distance, Measure::Angle, Measure::Diameter]
            .into_iter()
            .find(|it| format!("{it:?}").to_lowercase() == kind);
        Ok(Self(found.ok_or_else(|| JsError::new("it must be distance, angle or diameter"))?, Vec::new()))
    }

    /// Adds a point. Once they are enough, the model gets a dimension, which is returned.
    pub fn add(&mut self, model: &mut Model, seen: &Seen) -> Option<String> {
        let snap =
            seen.0.snap(&model.scene).filter(|snap| self.1.last().is_none_or(|last| last.position != snap.position))?;
        self.1.push(snap);
        let dimension = self.0.of(&self.1)?;
        self.1.clear();
        model.view.guides.dimensions.push(dimension);
        Some(model.dimension(&dimension).to_string())
    }

    pub fn points(&self) -> Vec<f64> {
        self.1.iter().flat_map(|snap| snap.position.to_array()).collect()
    }
}

#[wasm_bindgen]
impl Model {
    pub fn hit(&self, picked: &Picked) -> Option<String> {
        let hit = picked.0?;
        let on_mesh = hit.mesh_point(&self.scene);
        let facts = json!({
            "node": self.numbers.get(&hit.node)?,
            "instance": hit.instance,
            "id": hit.id,
            "instanceLabel": hit.instance_label,
            "classLabel": hit.class_label,
            "position": hit.position.to_array(),
            "normal": hit.normal.to_array(),
            "depth": hit.depth,
            "pixel": hit.pixel,
            "triangle": hit.triangle,
            "primitive": hit.primitive,
            "value": hit.value(&self.scene),
            "barycentrics": on_mesh.map(|point| point.barycentrics.to_array()),
            "uv": on_mesh.and_then(|point| point.uvs[0]).map(|uv| uv.to_array()),
        });
        Some(facts.to_string())
    }

    /// The position that a cursor snaps to.
    pub fn snap(&self, seen: &Seen) -> Option<Vec<f64>> {
        seen.0.snap(&self.scene).map(|snap| snap.position.to_array().into())
    }
}
