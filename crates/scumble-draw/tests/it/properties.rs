//! Random scenes and views against the reference.
//!
//! Every number in them is a small multiple of a power of two, so that f32 and f64 arithmetic are both exact. Depths
//! then tie often, boxes touch the frustum exactly, and the two sides must agree to the last index.

use std::cell::RefCell;
use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use scumble_draw::glam::camera::rh::proj::directx;
use scumble_draw::glam::camera::rh::view::look_to_mat4;
use scumble_draw::glam::{EulerRot, Mat4, Vec3, Vec4};
use scumble_draw::{
    Assembler, Bounds, ClipDepth, DrawList, Flags, Instance, Mesh, Pass, SortMode, SortPoint, Transform, View,
};

use crate::reference::{self, Meshes};
use crate::support::assemble_with;

const PASSES: [Pass; 4] = [Pass::Depth, Pass::Opaque, Pass::Transparent, Pass::User];

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

/// Expands a seed into a scene. Large scenes are too slow to build from strategies, and shrink well by length alone.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(limit)) >> 32) as u32
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// The first few of `choices`: some scenes vary a field widely, and others not at all.
    fn some<'a, T>(&mut self, choices: &'a [T]) -> &'a [T] {
        let len = if self.below(2) == 0 { 1 } else { 1 + self.below(choices.len() as u32) };
        &choices[..len as usize]
    }

    fn mostly(&mut self) -> bool {
        self.below(4) > 0
    }

    /// A multiple of a quarter within `reach` of zero.
    fn quarters(&mut self, reach: u32) -> f32 {
        self.below(8 * reach + 1) as f32 / 4.0 - reach as f32
    }

    fn point(&mut self, reach: u32) -> Vec3 {
        Vec3::new(self.quarters(reach), self.quarters(reach), self.quarters(reach))
    }

    fn meshes(&mut self) -> Meshes {
        let mut mesh = || {
            let bounds = Bounds::new(self.point(2), self.point(2).abs());
            (bounds, [0.731_713, 0.317_371, 0.113_717][..self.below(4) as usize].to_vec())
        };
        [0, 1 << 16, u32::MAX].map(|id| (id, mesh())).into()
    }

    fn instances(&mut self, len: usize) -> Vec<Instance<u32>> {
        let meshes = self.some(&[0, 1 << 16, 5, u32::MAX]);
        let materials = self.pick(&[1, 2, 5, 3000]);
        let programs = self.some(&[0, u32::MAX]);
        let first_pass = self.below(4) as usize;
        let passes = self.some(&PASSES[first_pass..]);
        let render_layers = self.some(&[0, -1, i16::MAX, i16::MIN]);
        let orders = self.some(&[0, 1, -1, i32::MIN, i32::MAX]);
        let biases = self.some(&[0.0, -0.0, 0.5, -40.0, f32::NAN, f32::INFINITY]);
        let flags = self.some(&const { [Flags::empty(), Flags::NO_CULLING, Flags::NO_BATCHING, Flags::all()] });
        let layers = self.some(&[1, 2, 3, 0]);
        let reach = self.pick(&[0, 2, 30]);
        let instance = |payload| {
            let mut rows = [(); 3].map(|()| self.point(1).extend(self.quarters(reach)).to_array());
            if self.below(50) == 0 {
                rows[self.below(3) as usize][3] = self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
            }
            Instance::new(self.pick(meshes), self.below(materials) << 20, Transform::from_rows(rows))
                .program(self.pick(programs))
                .pass(self.pick(passes))
                .render_layer(self.pick(render_layers))
                .order(self.pick(orders))
                .sort_bias(self.pick(biases))
                .flags(self.pick(flags))
                .layers(self.pick(layers))
                .payload(payload)
        };
        (0..len as u32).map(instance).collect()
    }

    fn view(&mut self) -> (View, [bool; 4]) {
        let perspective = |z_scale, z_offset| {
            Mat4::from_cols(Vec4::X, Vec4::Y * 2.0, Vec4::new(0.0, 0.0, z_scale, -1.0), Vec4::Z * z_offset)
        };
        let (clip_from_view, clip_depth) = self.pick(&[
            (perspective(-33.0 / 32.0, -33.0 / 32.0), ClipDepth::ZeroToOne),
            (perspective(-34.0 / 32.0, -66.0 / 32.0), ClipDepth::NegativeOneToOne),
            (perspective(0.0, 1.0), ClipDepth::ZeroToOne),
            (directx::orthographic(-16.0, 16.0, -8.0, 8.0, -8.0, 56.0), ClipDepth::ZeroToOne),
        ]);
        let forward = self.pick(&[Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]);
        let mut view = View::new(look_to_mat4(self.point(2) - forward * 16.0, forward, Vec3::Y), clip_from_view)
            .clip_depth(clip_depth)
            .culling(self.mostly())
            .batching(self.mostly())
            .lod(self.mostly())
            .layers(self.pick(&[u32::MAX, u32::MAX, 1, 1, 3, 2]))
            .sort_point(self.pick(&[SortPoint::BoundsCenter, SortPoint::Origin]))
            .gather_transforms(true)
            .gather_payloads(true);
        let order_below_depth = PASSES.map(|_| !self.mostly());
        for (pass, below) in PASSES.into_iter().zip(order_below_depth) {
            use SortMode::*;
            let mode = self.pick(&[Submission, State, FrontToBack, BackToFront, Depth, StateThenDepth]);
            view = view.sort(pass, mode).order_below_depth(pass, below);
        }
        (view, order_below_depth)
    }
}

/// Checks random scenes on one thread and on several. One assembler and list serve them all, as they would frames.
fn check_scenes(cases: u32, lengths: Range<usize>) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    let reused = RefCell::new((Assembler::new(), DrawList::new()));
    let result = runner(cases).run(&(any::<u64>().no_shrink(), lengths), |(seed, len)| {
        let mut dice = Dice(seed);
        let (meshes, (view, order_below_depth), instances) = (dice.meshes(), dice.view(), dice.instances(len));
        let expected = reference::assemble(&meshes, &instances, &view, order_below_depth);
        let rebinds = expected.commands.chunk_by(|(a, _), (b, _)| (a.2, a.3) == (b.2, b.3)).count();
        let transforms: Vec<_> = expected.indices.iter().map(|&index| instances[index as usize].transform).collect();

        let (assembler, list) = &mut *reused.borrow_mut();
        for (&id, (bounds, thresholds)) in &meshes {
            assembler.set_mesh(id, Mesh::new(*bounds).with_lods(thresholds.iter().copied()));
        }
        for parallel in [false, true] {
            pool.install(|| {
                assembler.clear();
                assembler.set_parallel(parallel);
                let (singly, together) = instances.split_at(if parallel { len / 10 } else { len / 2 });
                for &instance in singly {
                    assembler.submit(instance);
                }
                assembler.submit_slice(together);
                assembler.assemble(&view, list);
            });
            let commands = list.commands().iter();
            let commands =
                commands.map(|c| ((c.pass, c.render_layer, c.program, c.material, c.mesh, c.lod), c.instances()));
            prop_assert!(list.indices() == expected.indices, "indices differ; parallel: {parallel}");
            prop_assert!(commands.eq(expected.commands.iter().cloned()), "commands differ; parallel: {parallel}");
            prop_assert!(list.payloads() == expected.indices);
            prop_assert!(
                bytemuck::cast_slice::<_, u32>(list.transforms()) == bytemuck::cast_slice::<_, u32>(&transforms)
            );
            let stats = list.stats();
            prop_assert_eq!(
                [stats.submitted, stats.culled, stats.drawn, stats.draws, stats.state_changes].map(|n| n as usize),
                [len, len - transforms.len(), transforms.len(), expected.commands.len(), rebinds]
            );
        }
        Ok(())
    });
    result.unwrap();
}

#[test]
fn small_scenes_match_the_reference() {
    check_scenes(1000, 0..60);
}

#[test]
fn medium_scenes_match_the_reference() {
    check_scenes(150, 200..3000);
}

#[test]
fn scenes_large_enough_for_threads_match_the_reference() {
    check_scenes(40, 17_000..60_000);
}

#[test]
fn culling_keeps_what_may_be_visible_and_drops_what_is_clearly_not() {
    let vector = |reach: f32| proptest::array::uniform3(-reach..reach).prop_map(Vec3::from);
    let inputs =
        (vector(3.0), vector(20.0), [vector(4.0), vector(4.0), vector(4.0), vector(20.0)], vector(2.0), vector(2.0));
    let result = runner(3000).run(&inputs, |(angles, eye, [x, y, z, origin], center, extent)| {
        let view_from_world =
            Mat4::from_euler(EulerRot::XYZ, angles.x, angles.y, angles.z) * Mat4::from_translation(-eye);
        let view = View::new(view_from_world, directx::perspective(1.1, 1.6, 2.0, 30.0));
        let world_from_local = Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), origin.extend(1.0));
        let bounds = Bounds::new(center, extent);
        let clearance = reference::clearance(&view, world_from_local.as_dmat4(), bounds);
        let drawn = assemble_with(Mesh::new(bounds), view, &[Instance::new(0, 0, world_from_local)]).stats().drawn == 1;
        prop_assert!(if drawn { clearance < 1e-3 } else { clearance > 0.0 }, "drawn: {drawn}, clearance: {clearance}");
        Ok(())
    });
    result.unwrap();
}
