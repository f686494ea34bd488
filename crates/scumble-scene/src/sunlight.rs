//! Gives a scene shadows in one call, from its own lights or from a sun.

use rustc_hash::FxHashSet;

use crate::environment::{EVEN_SKY, Environment, STUDIO_SUN};
use crate::error::Error;
use crate::handle::NodeId;
use crate::light::{Light, LightKind};
use crate::node::{Content, Node};
use crate::scene::Scene;
use crate::shadow::Shadow;
use crate::view::View;

impl Scene {
    /// Makes every light that a view sees cast shadows, and every hidden one, as a clip may yet show it. One that casts them
    /// already keeps its own settings.
    ///
    /// An environment casts none, so a sun may be added, whose node is returned:
    ///
    /// - If the view has a panorama and sees no directional light, the panorama's brightest light becomes the sun, with its
    ///   direction, colour and strength. The view's environment loses that light, though its skybox still shows it. The sun
    ///   does not follow later changes to the environment.
    /// - Otherwise, a view that sees no lights gets a sun where the studio has its brightest lamp. If it had no environment,
    ///   it keeps the studio's, dimmed to make room for the sun.
    pub fn add_shadows(&mut self, view: &mut View, shadow: Shadow) -> crate::Result<Option<NodeId>> {
        shadow.validate().map_err(|cause| Error::invalid("light", None, cause))?;
        view.environment.iter().try_for_each(Environment::validate)?;
        let (mut seen, mut unseen) = (Vec::new(), FxHashSet::default());
        for &(node, layers) in &self.render_list().lights {
            match self.content(node)? {
                Content::Light(light) if layers & view.layers != 0 => seen.push(light.kind),
                _ => _ = unseen.insert(node),
            }
        }
        let without_shadow = |node: NodeId| match self.content(node) {
            Ok(Content::Light(light)) if light.shadow.is_none() && !unseen.contains(&node) => Some((node, **light)),
            _ => None,
        };
        let lights: Vec<(NodeId, Light)> = self.nodes().filter_map(without_shadow).collect();
        let sun = self.add_sun(view, &seen, shadow)?;
        for (node, light) in lights {
            self.set_content(node, light.shadow(shadow))?;
        }
        Ok(sun)
    }

    fn add_sun(&mut self, view: &mut View, seen: &[LightKind], shadow: Shadow) -> crate::Result<Option<NodeId>> {
        let node = |light: Light| Node::light(light.shadow(shadow)).named("sun").layers(u32::MAX);
        let up = self.up();
        if let Some(environment) = &mut view.environment
            && view.light_scale > 0.0
            && !seen.contains(&LightKind::Directional)
            && let Some(sun) = environment.sun().filter(|sun| sun.is_distinct || seen.is_empty())
        {
            let strength = sun.illuminance.max_element().max(f32::MIN_POSITIVE);
            let intensity = (strength * environment.intensity).min(f32::MAX);
            let light = Light::directional(intensity).color((sun.illuminance / strength).to_array());
            let direction = up.of_y_up((environment.rotation.normalize() * -sun.towards).as_dvec3());
            let added = self.add(node(Light { scaled: false, ..light }).looking_at(direction))?;
            environment.give_up_sun();
            return Ok(Some(added));
        }
        if !seen.is_empty() {
            return Ok(None);
        }
        view.environment.get_or_insert_with(|| Environment::studio().intensity(EVEN_SKY));
        self.add(node(Light::directional(1.8)).looking_at(up.of_y_up((-STUDIO_SUN).into()))).map(Some)
    }
}
