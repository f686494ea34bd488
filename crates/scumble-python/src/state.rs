//! A scene, with what its files brought along.

use scumble::import::Imported;
use scumble::{Animation, Robot, Scene, UpAxis, View};

use crate::errors::{Result, invalid};

#[derive(Clone, Default)]
pub struct State {
    pub scene: Scene,
    pub imports: Vec<Imported>,
    /// Those that a pickle brought, and then those of each import.
    pub robots: Vec<Robot>,
    pub animations: Vec<Animation>,
    /// The view settings of the first file.
    pub settings: Option<View>,
    /// Whether views are metered, for the sake of a file's lights.
    pub is_metered: bool,
}

impl State {
    pub fn robot(&self, index: usize) -> Result<&Robot> {
        self.robots.get(index).ok_or_else(|| invalid("the scene has no such robot"))
    }
}

pub fn axis(name: &str) -> Result<UpAxis> {
    match name {
        "x" => Ok(UpAxis::X),
        "y" => Ok(UpAxis::Y),
        "z" => Ok(UpAxis::Z),
        "negative-y" => Ok(UpAxis::NegativeY),
        _ => Err(invalid(format_args!(r#"up: it is "x", "y", "z" or "negative-y", not {name:?}"#))),
    }
}
