//! One switch for all shadows, which can put back what the files said.

use scumble::{Content, Environment, Light, Node, NodeId, Scene, Shadow, View};

use crate::Result;

pub struct Shadows {
    /// With the shadows that the files gave them.
    lights: Vec<(NodeId, Option<Shadow>)>,
    /// The sun that was added for want of lights, and the environment before and after that.
    sun: Option<(NodeId, [Option<Environment>; 2])>,
    on: bool,
}

fn light_of(scene: &Scene, node: NodeId) -> Option<Light> {
    if let Ok(Content::Light(light)) = scene.content(node) { Some(**light) } else { None }
}

impl Shadows {
    pub fn of(scene: &Scene) -> Self {
        let lights: Vec<_> = scene.nodes().filter_map(|node| Some((node, light_of(scene, node)?.shadow))).collect();
        Self { on: lights.iter().any(|(_, shadow)| shadow.is_some()), lights, sun: None }
    }

    pub fn are_on(&self) -> bool {
        self.on
    }

    /// Whether the user has made them other than the files say.
    pub fn is_switched(&self) -> bool {
        self.on != self.lights.iter().any(|(_, own)| own.is_some())
    }

    pub fn has_lights(&self) -> bool {
        !self.lights.is_empty() || self.sun.is_some()
    }

    /// The view as it would be without the sun.
    pub fn without_sun(&self, mut view: View) -> View {
        if let Some((_, [before, _])) = self.sun.as_ref().filter(|(_, [_, after])| view.environment == *after) {
            view.environment.clone_from(before);
        }
        view
    }

    pub fn switch(&mut self, scene: &mut Scene, view: &mut View, on: bool) -> Result {
        *view = self.without_sun(view.clone());
        self.sun.take().into_iter().try_for_each(|(sun, _)| scene.remove(sun))?;
        for &(node, own) in &self.lights {
            let Some(mut light) = light_of(scene, node) else { continue };
            light.shadow = own.filter(|_| on);
            scene.set_content(node, Node::light(light).content)?;
        }
        if on && self.lights.iter().all(|(_, own)| own.is_none()) {
            let before = view.environment.clone();
            self.sun = scene.add_shadows(view, Shadow::new())?.map(|sun| (sun, [before, view.environment.clone()]));
        }
        self.on = on;
        Ok(())
    }
}
