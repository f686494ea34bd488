//! A scene, with what its files brought along.

use scumble::import::Imported;
use scumble::{Animation, Explosion, Robot, SavedView, Scene, UpAxis, View};

use crate::errors::{Result, invalid};

#[derive(Clone, Default)]
pub struct State {
    pub scene: Scene,
    pub imports: Vec<Imported>,
    /// Those that a pickle brought, and then those of each import.
    pub robots: Vec<Robot>,
    pub animations: Vec<Animation>,
    pub saved_views: Vec<SavedView>,
    /// While the parts are apart.
    pub explosion: Option<Explosion>,
    /// The view settings of the first file.
    pub settings: Option<View>,
    /// Whether views are metered, for the sake of a file's lights.
    pub is_metered: bool,
}

impl State {
    pub fn saved_view(&self, name: &str) -> Result<&SavedView> {
        let found = self.saved_views.iter().rfind(|saved| saved.name == name);
        found.ok_or_else(|| invalid(format_args!("saved_view: there is none named {name:?}")))
    }

    pub fn explode(&mut self, amount: f64) -> Result {
        if self.explosion.is_none() {
            self.explosion = Some(Explosion::new(&self.scene, self.scene.roots())?);
        }
        let outcome = self.explosion.iter_mut().try_for_each(|explosion| explosion.set(&mut self.scene, amount));
        self.explosion.take_if(|explosion| explosion.amount() == 0.0);
        Ok(outcome?)
    }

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
