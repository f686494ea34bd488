//! One switch for all shadows, which can put back what the files said.

use scumble::internal::methods::*;
use scumble::{Content, Environment, Light, Node, NodeId, Scene, Shadow, View};

use crate::Result;

pub struct Shadows {
    /// With the shadows that the files gave them.
    lights: Vec<(NodeId, Option<Shadow>)>,
    /// The shadows that the switch has given them.
    switched: Vec<(NodeId, Option<Shadow>)>,
    /// The sun that was added.
    sun: Option<NodeId>,
    /// Set while a sun is wanted, even if this environment gave none.
    environment: Option<Parted>,
    on: bool,
    /// How it was as it was loaded.
    was_on: bool,
    had_sun: bool,
}

/// The view's environment before and after it made room for a sun.
struct Parted {
    before: Option<Environment>,
    after: Option<Environment>,
}

impl Parted {
    fn is_outdated_by(&self, now: &Option<Environment>) -> bool {
        match (&self.before, &self.after, now) {
            // The studio that came with the sun was dimmed for it, and suits it whatever its settings.
            (None, Some(studio), Some(now)) => now.image() != studio.image(),
            _ => self.after != *now,
        }
    }
}

fn light_of(scene: &Scene, node: NodeId) -> Option<Light> {
    if let Ok(Content::Light(light)) = scene.content(node) { Some(**light) } else { None }
}

/// The same with the light of its own sun.
fn whole(environment: &Option<Environment>) -> Option<Environment> {
    environment.as_ref().map(|environment| environment.clone().with_image_of(environment))
}

impl Shadows {
    pub fn of(scene: &Scene, view: &View) -> Self {
        // The sun that `--shadows` or a saved scene took from a panorama is switched and moved as one that the switch added.
        let parted = Parted { before: whole(&view.environment), after: view.environment.clone() };
        let environment = Some(parted).filter(|parted| parted.before != parted.after);
        let sun =
            scene.nodes().find(|&node| environment.is_some() && light_of(scene, node).is_some_and(|it| !it.scaled));
        let others = scene.nodes().filter(|&node| Some(node) != sun);
        let lights: Vec<_> = others.filter_map(|node| Some((node, light_of(scene, node)?.shadow))).collect();
        let on = sun.is_some() || lights.iter().any(|(_, shadow)| shadow.is_some());
        Self { lights, switched: Vec::new(), sun, environment, on, was_on: on, had_sun: sun.is_some() }
    }

    pub fn are_on(&self) -> bool {
        self.on
    }

    /// Whether the user has made them other than the files and flags say.
    pub fn is_switched(&self) -> bool {
        self.on != self.was_on
    }

    pub fn has_lights(&self) -> bool {
        !self.lights.is_empty() || self.sun.is_some()
    }

    /// The view as it would be without the sun.
    pub fn without_sun(&self, mut view: View) -> View {
        view.environment = match &self.environment {
            Some(Parted { before, after }) if view.environment == *after => before.clone(),
            _ => whole(&view.environment),
        };
        view
    }

    pub fn switch(&mut self, scene: &mut Scene, view: &mut View, on: bool) -> Result {
        self.remove_sun(scene, view)?;
        for &(node, own) in &self.lights {
            let Some(mut light) = light_of(scene, node) else { continue };
            light.shadow = own.filter(|_| on);
            scene.set_content(node, Node::light(light).content)?;
        }
        self.on = on;
        if on && (self.had_sun || self.lights.iter().all(|(_, own)| own.is_none())) {
            self.add_sun(scene, view)?;
        }
        let now = |&(node, own): &(NodeId, Option<Shadow>)| {
            (node, light_of(scene, node).map_or(own.filter(|_| on), |it| it.shadow))
        };
        self.switched = self.lights.iter().map(now).collect();
        Ok(())
    }

    /// Takes the sun anew from an environment that has been turned, dimmed or replaced.
    pub fn follow(&mut self, scene: &mut Scene, view: &mut View) -> Result {
        // An undo brings back a whole light, with the shadow that it had then.
        for &(node, shadow) in &self.switched {
            if let Some(mut light) = light_of(scene, node).filter(|light| light.shadow != shadow) {
                light.shadow = shadow;
                scene.set_content(node, Node::light(light).content)?;
            }
        }
        match &self.environment {
            Some(parted) if parted.is_outdated_by(&view.environment) => {
                self.remove_sun(scene, view)?;
                self.add_sun(scene, view)
            }
            Some(_) => Ok(()),
            // A reload or a reset may bring back an environment whose sun has been switched off.
            None => {
                view.environment = whole(&view.environment);
                Ok(())
            }
        }
    }

    fn add_sun(&mut self, scene: &mut Scene, view: &mut View) -> Result {
        let before = view.environment.clone();
        self.sun = scene.add_shadows(view, Shadow::new())?;
        self.environment = Some(Parted { before, after: view.environment.clone() });
        Ok(())
    }

    fn remove_sun(&mut self, scene: &mut Scene, view: &mut View) -> Result {
        *view = self.without_sun(view.clone());
        self.environment = None;
        Ok(self.sun.take().map_or(Ok(()), |sun| scene.remove(sun))?)
    }
}
