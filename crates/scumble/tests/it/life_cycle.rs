//! What only a process of its own can show: its very first frame, and that its memory stays flat.

use std::alloc::System;
use std::process::Command;

use scumble::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use crate::support::{add, assert_same, covered, node};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Runs the calling test again in a new process, alone, where this calls `body`.
fn in_a_process_of_its_own(body: impl FnOnce()) {
    const ALONE: &str = "SCUMBLE_TEST_ALONE";
    if let Ok(expected) = std::env::var(ALONE) {
        body();
        return println!("finished {expected}");
    }
    let test = std::thread::current().name().expect("a test's thread has its name").to_owned();
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--exact", &test, "--nocapture"]).env(ALONE, &test).output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains(&format!("finished {test}")), "{out}\n{errors}");
}

/// The bytes in use on the heap and on the device. Only Vulkan and Direct3D report the second.
fn memory(headless: &Headless) -> [u64; 2] {
    headless.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let on_device = headless.device().generate_allocator_report().map_or(0, |report| report.total_allocated_bytes);
    let heap = HEAP.stats();
    [(heap.bytes_allocated - heap.bytes_deallocated) as u64, on_device]
}

#[track_caller]
fn assert_flat(before: [u64; 2], after: [u64; 2], slack: u64) {
    assert!((0..2).all(|at| after[at] <= before[at] + slack), "heap and device grew from {before:?} to {after:?}");
}

fn textured_scene() -> Scene {
    let mut scene = Scene::new();
    let texels: Vec<u8> = (0..64 * 64).flat_map(|at: u32| [at as u8, (at / 16) as u8, 128, 255]).collect();
    let texture = scene.add_texture(Texture::rgba8([64, 64], texels)).unwrap();
    add(&mut scene, Mesh::cube(), Material::default().texture(TextureSlot::Color, texture), |node| node);
    scene
}

// case: first-frame
#[test]
fn the_first_frame_of_a_process_equals_its_hundredth() {
    in_a_process_of_its_own(|| {
        let (mut headless, scene) = (Headless::new().unwrap(), textured_scene());
        let view = View::framing(&scene, [32, 32]);
        let frames: Vec<_> = (0..100).map(|_| headless.render_linear(&scene, &view).unwrap()).collect();
        assert!(covered(&frames[0]) > 300);
        assert_same(&frames[0], &frames[99]);
    });
}

// case: churn
#[test]
fn scenes_and_renderers_that_are_dropped_leave_nothing_behind() {
    in_a_process_of_its_own(|| {
        let host = Headless::new().unwrap();
        let used: Vec<_> = (0..5)
            .map(|_| {
                let mut headless = Headless::on_device(host.device(), host.queue(), Settings::default());
                let mut draw = |scenes| {
                    for scene in std::iter::repeat_with(textured_scene).take(scenes) {
                        headless.render(&scene, &View::framing(&scene, [8, 8]).msaa(Msaa::Off)).unwrap();
                    }
                    memory(&headless)
                };
                // One scene's texture alone is 16 KiB.
                assert_flat(draw(50), draw(150), 64 << 10);
                drop(headless);
                memory(&host)
            })
            .collect();
        assert_flat(used[1], used[4], 64 << 10);
    });
}

// case: churn
#[test]
fn a_million_nodes_come_and_go_in_flat_memory() {
    in_a_process_of_its_own(|| {
        let (mut headless, mut scene) = (Headless::new().unwrap(), textured_scene());
        let view = View::framing(&scene, [8, 8]).msaa(Msaa::Off);
        let far_off = node(&mut scene, Mesh::quad(), Material::default()).at([0.0, 1000.0, 0.0]).named("passing");
        let mut cycle = |rounds| {
            for _ in 0..rounds {
                let nodes: Vec<_> = (0..10_000).map(|_| scene.add(far_off.clone()).unwrap()).collect();
                headless.render(&scene, &view).unwrap();
                nodes.into_iter().for_each(|node| scene.remove(node).unwrap());
            }
            memory(&headless)
        };
        // A byte left by each node would be more than this.
        assert_flat(cycle(40), cycle(60), 256 << 10);
    });
}
