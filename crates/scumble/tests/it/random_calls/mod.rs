//! Random sequences of calls, with NaNs, empty meshes and stale handles. Any call may be refused, but none may panic,
//! and none may fail wgpu's validation.
//!
//! `SCUMBLE_TEST_SEEDS=A..B` runs the sequences of other seeds.

mod assets;
mod content;
mod dice;
mod editor;
mod fields;
mod saving;
mod several_views;
mod views;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use dice::Dice;
use scumble::*;

use crate::support::{differing, headless_with, validating};

/// Every handle that a sequence has seen, stale ones too.
pub struct Handles {
    nodes: Vec<NodeId>,
    meshes: Vec<MeshId>,
    materials: Vec<MaterialId>,
    textures: Vec<TextureId>,
}

struct Sequence {
    dice: Dice,
    scene: Scene,
    handles: Handles,
    history: History,
    accepted: u32,
    refused: u32,
}

impl Sequence {
    fn new(seed: u64) -> Self {
        let dice = Dice { rng: fastrand::Rng::with_seed(seed), wildness: [0.005, 0.02, 0.06][seed as usize % 3] };
        let (mut scene, mut other) = (Scene::new(), Scene::new());
        let mut handles = Handles { nodes: vec![], meshes: vec![], materials: vec![], textures: vec![] };
        for (scene, count) in [(&mut other, 1), (&mut scene, 3)] {
            for _ in 0..count {
                handles.nodes.push(scene.add(Node::empty()).unwrap());
                handles.meshes.push(scene.add_mesh(Mesh::cube()).unwrap());
                handles.materials.push(scene.add_material(Material::default()).unwrap());
                handles.textures.push(scene.add_texture(Texture::rgba8([1, 1], [200; 4])).unwrap());
            }
        }
        Self { dice, scene, handles, history: History::new(), accepted: 0, refused: 0 }
    }

    fn edit(&mut self, calls: u32) {
        for _ in 0..calls {
            let outcome = match self.dice.rng.u8(..10) {
                0 | 1 => self.edit_asset(),
                2..5 => self.edit_as_an_editor(),
                _ => self.edit_node(),
            };
            *(if outcome.is_ok() { &mut self.accepted } else { &mut self.refused }) += 1;
        }
    }

    fn edit_asset(&mut self) -> Result<(), SceneError> {
        let Self { dice, scene, handles, .. } = self;
        let (mesh, material, texture) =
            (dice.choose(&handles.meshes), dice.choose(&handles.materials), dice.choose(&handles.textures));
        match dice.rng.u8(..24) {
            0..5 => handles.meshes.push(scene.add_mesh(dice.mesh())?),
            5..10 => handles.materials.push(scene.add_material(dice.material(&handles.textures))?),
            10 | 11 => handles.textures.push(scene.add_texture(dice.texture())?),
            12..15 => drop(scene.replace_mesh(mesh, dice.mesh())?),
            15..18 => drop(scene.replace_material(material, dice.material(&handles.textures))?),
            18 => drop(scene.replace_texture(texture, dice.texture())?),
            19 => scene.update_mesh(mesh, |mesh| mesh.positions.iter_mut().take(2).for_each(|it| *it = dice.vec3()))?,
            20 => scene.update_material(material, |material| material.color = dice.color())?,
            21 => drop(scene.remove_mesh(mesh)?),
            22 => drop((scene.remove_material(material)?, scene.remove_texture(texture)?)),
            _ if dice.chance(0.2) => scene.remove_unused(),
            _ => {}
        }
        Ok(())
    }

    fn edit_node(&mut self) -> Result<(), SceneError> {
        let Self { dice, scene, handles, .. } = self;
        let (node, other) = (dice.choose(&handles.nodes), dice.choose(&handles.nodes));
        match dice.rng.u8(..40) {
            0..8 => handles.nodes.push(scene.add(dice.node(handles))?),
            8..14 => handles.nodes.push(scene.add_child(node, dice.node(handles))?),
            14 => scene.remove(node)?,
            15 => scene.set_parent(node, dice.maybe(0.8, |_| other))?,
            16 | 17 => scene.set_content(node, dice.content(handles))?,
            18 => scene.set_material(node, dice.choose(&handles.materials))?,
            19 | 20 => scene.update_properties(node, |properties| dice.change_properties(properties))?,
            21 => scene.set_tint(node, dice.color())?,
            22 | 23 => scene.set_transform(node, dice.transform())?,
            24 => scene.teleport(node, dice.transform())?,
            25 => {
                let offset = dice.dvec3();
                scene.update_transforms(&[node, other], |_, transform| transform.translation += offset)?;
            }
            26 => scene.set_instances(node, &dice.up_to(3, Dice::instance))?,
            27 => _ = scene.add_instance(node, dice.instance())?,
            28 => scene.remove_instance(node, dice.index(3))?,
            29 => scene.update_instance(node, dice.index(3), |instance| *instance = dice.instance())?,
            30 => scene.set_skin(node, dice.maybe(0.8, |dice| dice.skin(handles)))?,
            31 => scene.set_morph_weights(node, &dice.list(1, Dice::share))?,
            32 => scene.set_painter(node, dice.maybe(0.5, Dice::painter))?,
            33 => scene.set_clip(node, dice.maybe(0.5, |dice| dice.path().into()))?,
            34 => scene.set_sdf(node, dice.sdf(4))?,
            35 => scene.update_effects(node, |effects| *effects = dice.effects())?,
            36 => scene.add_edges(node, Edges::features().angle(dice.share()).width(dice.size()))?,
            37 => scene.set_time(dice.double(0.0, 3.0))?,
            38 if dice.chance(0.5) => scene.begin_step(),
            38 => scene.set_step_fraction(dice.share()),
            _ => {
                let times = [dice.share(), dice.number(1.0, 2.0)];
                let slide = Track::translation(times, dice.list(6, Dice::dvec3), Interpolation::Cubic)?;
                let turn = Track::rotation(times, dice.list(2, Dice::rotation), Interpolation::Linear)?;
                let animation = Animation::new([(node, slide), (other, turn)]).looping(dice.chance(0.5));
                animation.apply(scene, dice.double(0.0, 3.0))?;
            }
        }
        Ok(())
    }

    /// Asks everything that needs no GPU.
    fn query(&mut self) {
        let (scene, node, view) = (&self.scene, self.dice.choose(&self.handles.nodes), self.dice.view(&self.scene));
        assert_eq!(scene.nodes().count(), scene.len());
        assert_eq!(scene.world_transform(node).is_ok(), scene.contains(node));
        assert_eq!(scene.subtree_bounds(node).is_ok(), scene.contains(node));
        assert!(scene.pick_table().candidates().iter().all(|candidate| scene.contains(candidate.node)));
        let bounds = scene.bounds();
        assert!(!bounds.min.is_nan() && !bounds.max.is_nan());
        assert_eq!(scene.plan(&view).ok().map(|plan| plan.draws), scene.draws(&view).ok().map(|draws| draws.len()));
        let sdf = self.dice.sdf(2);
        _ = (sdf.bounds(), sdf.normal(self.dice.vec3()), sdf.cast_ray(self.dice.vec3(), self.dice.vec3()));
        _ = (scene.camera(node), view.camera.project(self.dice.dvec3(), view.size));
    }

    /// Draws and picks. Returns whether there was a picture, which must be the one that a renderer with no past gives.
    fn draw(&mut self, headless: &mut Headless) -> bool {
        let (dice, scene) = (&mut self.dice, &self.scene);
        let view = dice.view(scene);
        let mut place = || [dice.number(0.0, 33.0), dice.number(0.0, 24.0)];
        let (points, radius) = ([place(), place(), place()], dice.number(0.0, 9.0));
        let hits = match dice.rng.u8(..5) {
            0 => headless.pick(scene, &view, PickQuery::at(points[0]).radius(radius)).map(Vec::from_iter),
            1 => headless.pick_all(scene, &view, PickQuery::at(points[0]).pose(StepPose::Current)),
            2 => headless.labels(scene, &view).map(|labels| labels.hit([16, 12]).into_iter().collect()),
            3 => headless.select(scene, &view, &SelectQuery::lasso(points).hidden_too(radius < 4.0)).map(|_| vec![]),
            _ => Ok(vec![]),
        };
        assert!(hits.iter().flatten().all(|hit| scene.contains(hit.node)));
        let picture = headless.render_linear(scene, &view);
        for error in [hits.as_ref().err(), picture.as_ref().err()] {
            assert!(!matches!(error, Some(Error::Device { .. })), "{}", error.unwrap());
        }
        let Ok(picture) = picture else { return false };
        if headless.stats().fragments_overflowed {
            return false;
        }
        // A clone is another scene to a renderer, so it is uploaded from nothing.
        assert_eq!(differing(&picture, &headless.render_linear(&scene.clone(), &view).unwrap(), 0.0), 0, "{view:?}");
        true
    }
}

/// Runs every seed before failing, so that one run names all that fail.
fn for_each_seed(seeds: Range<u64>, mut run: impl FnMut(Sequence)) {
    let failed: Vec<u64> = seeds
        .filter(|&seed| {
            let failed = catch_unwind(AssertUnwindSafe(|| run(Sequence::new(seed)))).is_err();
            failed.then(|| eprintln!("that was seed {seed}")).is_some()
        })
        .collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

fn seeds_or(default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("SCUMBLE_TEST_SEEDS") else { return default };
    let (first, end) = text.split_once("..").expect("seeds are given as A..B");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn no_sequence_of_calls_on_a_scene_panics() {
    let (mut accepted, mut refused) = (0, 0);
    for_each_seed(seeds_or(0..600), |mut sequence| {
        for _ in 0..12 {
            sequence.edit(10);
            sequence.query();
        }
        (accepted, refused) = (accepted + sequence.accepted, refused + sequence.refused);
    });
    assert!(accepted > refused / 2 && refused > accepted / 20, "{accepted} calls were accepted and {refused} refused");
}

/// Returns the number of pictures.
fn draw_sequences(seeds: Range<u64>, renderer: impl Fn(Settings) -> Headless) -> u32 {
    let mut pictures = 0;
    for_each_seed(seeds, |mut sequence| {
        let mut headless = renderer(sequence.dice.settings());
        for calls in [40, 10, 2, 10] {
            sequence.edit(calls);
            pictures += u32::from(sequence.draw(&mut headless));
        }
    });
    pictures
}

#[test]
fn no_sequence_of_calls_fails_validation() {
    assert!(draw_sequences(seeds_or(0..30), validating) > 0);
}

#[test]
fn any_sequence_of_calls_draws_as_a_fresh_renderer_would() {
    assert!(draw_sequences(seeds_or(0..2), headless_with) > 0);
}
