//! The table from which shaders read the cameras, lights and worlds of some views of a batch.
//!
//! It is a heap of rows. A view's rows say where its list of slots, its world and its lights are, and its lights where their shadow
//! maps are. `gpu_scene/worlds.wesl` and `view/batch.wesl` read it.

use std::ops::Range;

use rayon::prelude::*;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{Variation, Varied};
use scumble_scene::{Aabb, Light, Scene, View};

use super::description::Shots;
use crate::error::{Error, Result};
use crate::gpu::{Inputs, Recorder, Workgroups};
use crate::gpu_scene::{Row, floats, transform_rows};
use crate::passes::shadows::{Budget, Plan};
use crate::shading::lights::{self, LightUniform, Shining};
use crate::view::{self, VIEW_ROWS};

/// `VARIED_ROWS` in `worlds.wesl`.
const VARIED_ROWS: usize = 6;

crate::shader::shared_struct! {
    struct Driving = "batch::drive::Driving" {
        first_row: u32,
        slots: u32,
        count: u32,
        first_world: u32,
        drivers: u32,
        padding: [u32; 3],
    }
}

/// Some shots, with what their worlds have in common.
pub(super) struct Cast<'a> {
    pub(super) shots: Shots<'a>,
    pub(super) variation: Variation<'a>,
    /// Around what is the same in every world. It is found only if anything needs it.
    fixed_bounds: std::sync::OnceLock<Aabb>,
}

impl<'a> Cast<'a> {
    pub(super) fn new(scene: &'a Scene, shots: Shots<'a>, alike: &'a scumble_scene::Worlds) -> Result<Self> {
        let variation = Variation::new(scene, shots.worlds.unwrap_or(alike), shots.driven)?;
        Ok(Self { shots, variation, fixed_bounds: Default::default() })
    }

    fn bounds(&self, varied: &[Varied]) -> Aabb {
        self.fixed_bounds.get_or_init(|| self.variation.fixed_bounds()).union(self.variation.bounds(varied))
    }

    /// The rows that each view may add.
    pub(super) fn rows_in_view(&self, scene: &Scene) -> u64 {
        let lights =
            lights::in_layers(scene, u32::MAX).map(|(_, light)| if light.shadow.is_some() { 6 + 6 * 17 } else { 4 });
        (VIEW_ROWS + VARIED_ROWS * self.variation.slots().len() + lights.sum::<usize>()) as u64
    }
}

/// The rows so far, and the poses that are still to be put into them.
pub(super) struct Table<'a> {
    rows: Vec<Row>,
    driven: Vec<(Driving, &'a wgpu::Buffer)>,
}

/// Where some views and the views of their shadow maps start, and how many of those there are.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) views: u32,
    pub(super) maps: u32,
    pub(super) map_count: u32,
}

/// One view before it has a place.
struct Described {
    view: [Row; VIEW_ROWS],
    lights: Vec<LightUniform>,
    plan: Plan,
}

fn varied_rows(varied: &Varied) -> [Row; VARIED_ROWS] {
    let [x, y, z, mut low] = transform_rows(&varied.transform);
    low[3] = varied.driver.map_or(0, |driver| driver + 1);
    let material = varied.material.map_or(0, |material| material.index() + 1);
    [x, y, z, low, floats(varied.tint.to_array()), [material, varied.is_shown.into(), 0, 0]]
}

impl<'a> Table<'a> {
    pub(super) fn new() -> Self {
        // Row 0 stands for none.
        Self { rows: vec![Row::default()], driven: Vec::new() }
    }

    fn end(&self) -> u32 {
        self.rows.len() as u32
    }

    /// Adds some views, with their lights if they are `lit`.
    pub(super) fn add(
        &mut self,
        scene: &Scene,
        view: &View,
        cast: &Cast<'a>,
        views: Range<usize>,
        lit: bool,
    ) -> Result<Placed> {
        let (shots, variation) = (&cast.shots, &cast.variation);
        let first_slot = self.add_slots(scene, variation);
        let worlds = shots.world_of(views.start)..shots.world_of(views.end - 1) + 1;
        let known: Vec<_> =
            worlds.clone().into_par_iter().with_min_len(64).map(|it| variation.world(it, false)).collect();
        let (first_world, slots) = (self.end(), variation.slots().len());
        let rows_of = |(world, known): (usize, &Vec<Varied>)| match shots.poses {
            Some(_) => Vec::from_iter(variation.world(world, true).iter().map(varied_rows)),
            None => Vec::from_iter(known.iter().map(varied_rows)),
        };
        let rows: Vec<_> = worlds.clone().into_par_iter().zip(&known).with_min_len(64).map(rows_of).collect();
        rows.iter().for_each(|rows| self.rows.extend_from_slice(rows.as_flattened()));
        if let Some(poses) = shots.poses.filter(|_| slots > 0) {
            let [slots, count, first, drivers] =
                [slots, slots * worlds.len(), worlds.start, shots.driven.len()].map(|it| it as u32);
            self.driven.push((
                Driving { first_row: first_world, slots, count, first_world: first, drivers, padding: [0; 3] },
                poses,
            ));
        }

        let world_row = |number| first_world + ((shots.world_of(number) - worlds.start) * slots * VARIED_ROWS) as u32;
        let describe = |own: &mut View, number: usize| {
            let world = shots.world_of(number);
            let varied = &known[world - worlds.start];
            own.camera = shots.camera(number);
            let bounds = if own.camera.projection.is_orthographic() { cast.bounds(varied) } else { Aabb::EMPTY };
            let frame = own.camera.frame_within(own.size, bounds)?;
            let seen = lights::in_layers(scene, view.layers).filter(|_| lit);
            let seen: Vec<(Light, _)> = seen.map(|light| variation.light(light, world, varied)).collect();
            let (shining, mut budget) = (|| seen.iter().map(|(light, at)| Shining::new(light, *at)), Budget::default());
            Ok(Described {
                view: view::batch_rows(own, &frame, [first_slot, world_row(number), 0]),
                lights: shining().map(|it| LightUniform::new(&it, own, &frame, budget.admit(it.light))).collect(),
                plan: Plan::new(shining(), own, || cast.bounds(varied))?,
            })
        };
        let all: Vec<Described> = views
            .clone()
            .into_par_iter()
            .with_min_len(64)
            .map_init(|| view.clone(), describe)
            .collect::<Result<_>>()?;

        let (mut view_rows, mut map_rows) = (Vec::new(), Vec::new());
        for (number, Described { mut view, lights, plan }) in views.zip(all) {
            view[10][3] = self.add_lights(lights, &plan, map_rows.len() as u32);
            view_rows.push(view);
            let maps = plan.cascades.iter().chain(&plan.local);
            map_rows
                .extend(maps.map(|map| view::batch_rows(&map.view, &map.frame, [first_slot, world_row(number), 0])));
        }
        let views = self.end();
        self.rows.extend(view_rows.as_flattened());
        let maps = self.end();
        self.rows.extend(map_rows.as_flattened());
        Ok(Placed { views, maps, map_count: map_rows.len() as u32 })
    }

    fn add_slots(&mut self, scene: &Scene, variation: &Variation<'_>) -> u32 {
        let (first, list, table) = (self.end(), scene.render_list(), scene.pick_table());
        let count = scene.posed(scumble_scene::StepPose::Interpolated).slot_count() as u32;
        let row = |slot| [0, table.id_at(slot), list.record(slot).instance_label, list.record(slot).class_label];
        self.rows.extend((0..count).map(row));
        for (place, slot) in (1..).zip(variation.slots()) {
            self.rows[(first + slot) as usize][0] = place;
        }
        first
    }

    /// Returns the row of the first light. The plan's maps are in the atlas from `first_tile` on, its cascades first.
    fn add_lights(&mut self, mut lights: Vec<LightUniform>, plan: &Plan, first_tile: u32) -> u32 {
        let first_map = self.end();
        self.rows.extend(bytemuck::pod_collect_to_vec::<_, Row>(&plan.maps));
        for (light, mut shadowed) in
            lights.iter_mut().filter(|light| light.shadow != 0).zip(plan.lights.iter().copied())
        {
            shadowed.first_map = first_map + 5 * shadowed.first_map;
            shadowed.first_layer += first_tile + if light.directional == 0 { plan.cascades.len() as u32 } else { 0 };
            light.shadow = self.end() + 1;
            self.rows.extend(bytemuck::cast::<_, [Row; 2]>(shadowed));
        }
        let first = self.end();
        self.rows.extend(bytemuck::pod_collect_to_vec::<_, Row>(&lights));
        first
    }

    /// Returns the inputs with which shaders read it. It lasts until the next.
    pub(super) fn upload(&self, recorder: &mut Recorder<'_>) -> Result<Inputs> {
        let bytes = size_of_val(&self.rows[..]) as u64;
        Error::check_limit("the table of a batch", bytes, recorder.gpu.largest_binding(), "bytes")?;
        let buffer = recorder.storage("worlds", &self.rows)?;
        for (driving, poses) in &self.driven {
            Error::check_limit("the buffer of poses", poses.size(), recorder.gpu.largest_binding(), "bytes")?;
            let own = Inputs::transient().bind("driving", &recorder.uniform("driven nodes", driving)?);
            let own = own.bind("poses", *poses).bind("table", &buffer);
            recorder.compute("poses", "batch::drive::drive", &[&own], Workgroups::Count(driving.count.div_ceil(64)))?;
        }
        Ok(Inputs::new().define("BATCHED", true).bind("worlds", &buffer))
    }
}
