//! Times the draw-call assembler against the floor of copying each transform once.
//!
//! The workload is unit cubes at random positions in a 200-unit cube, with 64 meshes and 16 materials, all in view of
//! an orbiting camera. A frame is timed from `clear` through submission to finished commands and sorted indices. The
//! copy is timed before every frame, on one thread, so that both meet the same load on the machine.

use std::hint::black_box;
use std::time::Instant;

use scumble::draw::glam::camera::rh::proj::directx::perspective_infinite_reverse;
use scumble::draw::glam::camera::rh::view::look_at_mat4;
use scumble::draw::glam::{Quat, Vec3};
use scumble::draw::{Assembler, Bounds, DrawList, Instance, Mesh, Pass, Transform, View};

const MESHES: u32 = 64;
const MATERIALS: u32 = 16;
const SIDE: f32 = 200.0;
/// Untimed frames, in which the buffers grow and their pages are mapped.
const WARM_UP_FRAMES: usize = 2;

/// The result of a run. Times are medians over the frames.
#[derive(Debug, serde::Serialize)]
pub struct Report {
    pub count: usize,
    pub threads: usize,
    pub drawn: u32,
    pub draws: u32,
    pub ns_per_instance: f64,
    pub copy_ns_per_instance: f64,
    /// `ns_per_instance` over `copy_ns_per_instance`.
    pub ratio: f64,
}

/// Times `frames` frames of `count` instances, of which the fraction `transparent` is blended.
///
/// # Panics
///
/// If `count`, `frames` or `threads` is 0, or the system refuses the threads.
pub fn run(count: usize, transparent: f32, frames: usize, threads: usize) -> Report {
    assert!(count > 0 && frames > 0 && threads > 0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("cannot start the threads");
    let instances = scatter(count, transparent);
    let transforms: Vec<Transform> = instances.iter().map(|instance| instance.transform).collect();
    let mut copy = transforms.clone();
    let (mut assembler, mut list) = (Assembler::new(), DrawList::new());
    for id in 0..MESHES {
        assembler.set_mesh(id, Mesh::new(Bounds::new(Vec3::ZERO, Vec3::splat(0.5))));
    }

    let (mut copy_times, mut frame_times) = (Vec::new(), Vec::new());
    pool.install(|| {
        for frame in 0..WARM_UP_FRAMES + frames {
            let view = orbit(frame);
            copy_times.push(nanoseconds(|| black_box(&mut copy).copy_from_slice(black_box(&transforms))));
            frame_times.push(nanoseconds(|| {
                assembler.clear();
                assembler.submit_slice(black_box(&instances));
                assembler.assemble(&view, black_box(&mut list));
            }));
        }
    });

    let [ns_per_instance, copy_ns_per_instance] =
        [frame_times, copy_times].map(|times| super::median(times[WARM_UP_FRAMES..].to_vec()) / count as f64);
    let (drawn, draws, ratio) = (list.stats().drawn, list.stats().draws, ns_per_instance / copy_ns_per_instance);
    Report { count, threads, drawn, draws, ns_per_instance, copy_ns_per_instance, ratio }
}

fn scatter(count: usize, transparent: f32) -> Vec<Instance> {
    let mut random = super::random::Random(1);
    let instance = |_| {
        let position = random.vector(-SIDE / 2.0, SIDE / 2.0);
        let (mesh, material) = (random.below(MESHES as usize) as u32, random.below(MATERIALS as usize) as u32);
        let pass = if random.unit() < transparent { Pass::Transparent } else { Pass::Opaque };
        Instance::new(mesh, material, Transform::from_translation(position)).pass(pass)
    };
    (0..count).map(instance).collect()
}

/// A camera far enough out to see the whole cube from any side.
fn orbit(frame: usize) -> View {
    let eye = Quat::from_rotation_y(frame as f32 * 0.02) * Vec3::new(0.5, 0.75, 2.0) * SIDE;
    View::new(look_at_mat4(eye, Vec3::ZERO, Vec3::Y), perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1))
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9
}
