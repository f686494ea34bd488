//! Draws a view's guides. They depend on its camera and size, so they are no part of its scene, and have a small one of their own.

mod axes;
mod color_bar;
mod dimensions;
mod room;
mod scale_bar;
mod sketch;
mod ticks;

use glam::{DVec3, UVec2};
use sketch::Sketch;

use crate::color::Color;
use crate::error::Result;
use crate::handle::NodeId;
use crate::node::Node;
use crate::order::{Showing, Shown};
use crate::scene::Scene;
use crate::vector::{BlendSpace, Painter};
use crate::view::View;

/// The guides that were last asked for.
#[derive(Default)]
pub struct Figure {
    scene: Scene,
    drawn: Option<(Sketch, NodeId)>,
}

impl Figure {
    /// A scene that has a valid view's guides on its overlay, and nothing else.
    pub fn of(&mut self, scene: &Scene, view: &View) -> Result<&Scene> {
        let sketch = sketch(scene, view);
        if self.drawn.as_ref().is_some_and(|(known, _)| *known == sketch) {
            return Ok(&self.scene);
        }
        match self.drawn.take() {
            Some((known, group)) if known.fonts == sketch.fonts => self.scene.remove(group)?,
            _ => self.scene = Scene::new(),
        }
        for font in &sketch.fonts {
            self.scene.add_fallback_font(font.clone());
        }
        let (painter, nodes) = (Painter::new().screen([0.0; 2]).blend_space(BlendSpace::Srgb), sketch.nodes());
        let group = self.scene.add(Node::empty().painter(painter))?;
        nodes.into_iter().try_for_each(|node| self.scene.add_child(group, node).map(drop))?;
        self.drawn = Some((sketch, group));
        Ok(&self.scene)
    }
}

fn sketch(scene: &Scene, view: &View) -> Sketch {
    let (guides, background, scale_factor) = (&view.guides, view.background, f64::from(view.scale_factor));
    let is_dark = |color: Color| 0.2126 * color.r + 0.7152 * color.g + 0.0722 * color.b < 0.18;
    let is_opaque = background.a > 0.5;
    let ink = guides.color.unwrap_or(if is_opaque && is_dark(background) { Color::WHITE } else { Color::BLACK });
    let contrast = if is_dark(ink) { Color::WHITE } else { Color::BLACK };
    let mut sketch = Sketch {
        marks: Vec::new(),
        size: UVec2::from(view.size).as_dvec2() / scale_factor,
        em: guides.text_size.into(),
        scale_factor,
        ink,
        halo: if is_opaque { background } else { contrast }.with_alpha(0.85),
        fonts: scene.fallback_fonts().to_vec(),
    };

    if let Some((own, bounds)) = guides.axes.as_ref().map(|axes| (axes, axes.bounds.unwrap_or_else(|| scene.bounds())))
        && !bounds.is_empty()
    {
        axes::draw(&mut sketch, view, own, bounds);
    }
    if let Some(bar) = &guides.scale_bar {
        let bounds = scene.bounds();
        scale_bar::draw(&mut sketch, view, bar, if bounds.is_empty() { DVec3::ZERO } else { bounds.center() });
    }
    dimensions::draw(&mut sketch, view);
    if guides.color_bars.is_empty() {
        return sketch;
    }
    let (list, shown) = (scene.render_list(), Shown::new(scene, &view.visibility));
    let is_shown = |slot| list.record(slot).layers & view.layers != 0 && shown.showing(slot) != Showing::Hidden;
    for bar in &guides.color_bars {
        color_bar::draw(&mut sketch, scene, bar, is_shown);
    }
    sketch
}
