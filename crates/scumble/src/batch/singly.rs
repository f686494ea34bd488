//! The way to draw any batch: each view as a frame of its own, of a clone of the scene that becomes each world in turn.

use scumble_scene::internal::methods::*;
use scumble_scene::{Scene, Worlds};

use super::arrays::Arrays;
use super::description::Output;
use crate::error::Result;
use crate::gpu::Inputs;
use crate::query::labelled;
use crate::renderer::{Recorded, Renderer};
use crate::target::{Compositing, Target};

impl Renderer {
    /// Draws the views of a table, and fills their part of the arrays.
    pub(super) fn draw_singly(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        arrays: &Arrays<'_>,
        layers: f32,
        all: &mut Recorded,
    ) -> Result<()> {
        let (scene, shots) = (arrays.batch.scene, arrays.batch.shots);
        let Some(worlds) = shots.worlds.filter(|worlds| !worlds.are_alike()) else {
            return arrays
                .views
                .clone()
                .try_for_each(|number| self.draw_one(encoder, scene, (arrays, number), layers, all));
        };
        let (key, mut own) = self.clone_for(scene, worlds);
        let mut shown = None;
        for number in arrays.views.clone() {
            if shown.replace(shots.world_of(number)) != shown {
                worlds.apply(scene, shots.world_of(number), &mut own)?;
            }
            self.draw_one(encoder, &own, (arrays, number), layers, all)?;
        }
        self.world = Some((key, own));
        Ok(())
    }

    /// The last clone if it will do, as a new one is uploaded whole.
    fn clone_for(&mut self, scene: &Scene, worlds: &Worlds) -> crate::renderer::World {
        let key = ([scene.identity(), scene.version()], worlds.nodes());
        self.world.take().filter(|(known, _)| *known == key).unwrap_or_else(|| (key, scene.clone()))
    }

    fn draw_one(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        (arrays, number): (&Arrays<'_>, usize),
        layers: f32,
        all: &mut Recorded,
    ) -> Result<()> {
        let (mut view, tile) = (arrays.batch.view.clone(), (number..number + 1, 1));
        (view.camera, view.origin) = (arrays.batch.shots.camera(number), [0, 0]);
        if arrays.wants(Output::Color) {
            let layer = [(wgpu::TextureFormat::Rgba8Unorm, 1)];
            let color = self.record_aside(encoder, |it| Ok(it.gpu.targets("one view", view.size, &layer).remove(0)))?;
            let target = Target::new(&color).compositing(Compositing::Straight);
            let (stats, demands) = self.render_with_room(encoder, scene, &view, target, layers)?;
            all.0.add(stats);
            all.1.extend(demands);
            let source = Inputs::new().bind("finished", &color);
            self.record_aside(encoder, |recorder| arrays.write(recorder, true, tile.clone(), &[&source]))?;
        }
        if arrays.wants_labels() {
            let rays = self.rays_of(encoder, scene, &view)?;
            let sight = labelled(scene, &view, rays.as_ref(), arrays.wants(Output::Albedo));
            let source = self.look(encoder, sight)?.inputs().define("BENT", rays.is_some());
            let source = source.bind_list("rays", rays.iter().map(|rays| &rays.texture));
            self.record(encoder, sight.request, |recorder, uploaded, _| {
                arrays.write(recorder, false, tile, &[&uploaded.scene.tables.inputs, &source])
            })?;
        }
        Ok(())
    }
}
