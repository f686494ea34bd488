//! Reading and changing nodes.

use scumble::Color;
use scumble::glam::{DAffine3, DMat4};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::model::{Model, hex};

#[wasm_bindgen]
impl Model {
    /// Those of the scene itself, without a number.
    pub fn children(&self, number: Option<u32>) -> Result<Vec<u32>> {
        Ok(match number {
            Some(number) => self.scene.children(self.node(number)?)?.map(|child| self.numbers[&child]).collect(),
            None => self.scene.roots().map(|root| self.numbers[&root]).collect(),
        })
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.scene.find(name).map(|node| self.numbers[&node])
    }

    pub fn describe(&self, number: u32) -> Result<String> {
        let (scene, node) = (&self.scene, self.node(number)?);
        let facts = json!({
            "name": scene.name(node)?,
            "kind": scene.content(node)?.kind(),
            "parent": scene.parent(node)?.map(|parent| self.numbers[&parent]),
            "visible": scene.properties(node)?.visible && !self.view.visibility.hidden.contains(&node),
            "tint": hex(scene.tint(node)?),
            "matrix": DMat4::from(scene.transform(node)?.to_affine()).to_cols_array(),
            "metadata": scene.metadata(node)?.to_json(),
        });
        Ok(facts.to_string())
    }

    pub fn set_visible(&mut self, number: u32, visible: bool) -> Result {
        let (node, shown) = (self.node(number)?, &mut self.view.visibility);
        if shown.hidden.contains(&node) {
            shown.hidden = shown.hidden.iter().copied().filter(|&other| other != node).collect();
        }
        Ok(self.scene.set_visible(node, visible)?)
    }

    /// Takes sRGB hex.
    pub fn set_tint(&mut self, number: u32, color: &str) -> Result {
        Ok(self.scene.set_tint(self.node(number)?, color.parse::<Color>()?)?)
    }

    /// Column by column.
    pub fn set_matrix(&mut self, number: u32, matrix: &[f64]) -> Result {
        let matrix = <&[f64; 16]>::try_from(matrix).map(DMat4::from_cols_array).ok().filter(DMat4::is_finite);
        let matrix = matrix.ok_or_else(|| JsError::new("a matrix is 16 finite numbers"))?;
        Ok(self.scene.set_transform(self.node(number)?, DAffine3::from_mat4(matrix))?)
    }
}
