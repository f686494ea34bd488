//! The command line.

use std::str::FromStr;

use bevy::prelude::Resource;

const USAGE: &str = "usage: bevy-peer [--scene cubes|inside|plant|scan] [--count 10000] [--moving 0]
  [--transparent 0] [--meshes 64] [--materials 16] [--hide] [--msaa 4] [--no-cpu-culling]
  [--frames 300] [--unlit] [--png PATH] [--compare PNG]
  [--warmup 60] [--in-flight 2] [--seed 1] [--distance 300] [--scale 1] [--compute-threads N]
  [--no-indirect] [--occlusion-culling] [--sync-pipelines] [--settle-timeout 120] [--verbose]";

#[derive(Resource, Clone)]
pub struct Args {
    pub scene: String,
    pub count: usize,
    pub moving: f32,
    pub transparent: f32,
    pub meshes: usize,
    pub materials: usize,
    /// Hides one more object in each frame.
    pub hide: bool,
    pub msaa: u32,
    pub no_cpu_culling: bool,
    pub frames: u32,
    pub unlit: bool,
    pub png: Option<String>,
    /// A picture to compare the last frame with.
    pub compare: Option<String>,
    pub warmup: u32,
    pub in_flight: u32,
    pub seed: u64,
    pub distance: f32,
    pub scale: f32,
    pub compute_threads: Option<usize>,
    pub no_indirect: bool,
    pub occlusion_culling: bool,
    pub sync_pipelines: bool,
    pub settle_timeout: f64,
    pub verbose: bool,
}

pub fn die(message: &str) -> ! {
    eprintln!("bevy-peer: {message}");
    std::process::exit(2)
}

pub fn parse_args() -> Args {
    fn value<T: FromStr>(flag: &str, rest: &mut impl Iterator<Item = String>) -> T {
        let parsed = rest.next().and_then(|v| v.parse().ok());
        parsed.unwrap_or_else(|| die(&format!("bad or missing value for {flag}\n{USAGE}")))
    }
    let mut a = Args {
        scene: "cubes".into(),
        count: 10_000,
        moving: 0.0,
        transparent: 0.0,
        meshes: 64,
        materials: 16,
        hide: false,
        msaa: 4,
        no_cpu_culling: false,
        frames: 300,
        unlit: false,
        png: None,
        compare: None,
        warmup: 60,
        in_flight: 2,
        seed: 1,
        distance: 300.0,
        scale: 1.0,
        compute_threads: None,
        no_indirect: false,
        occlusion_culling: false,
        sync_pipelines: false,
        settle_timeout: 120.0,
        verbose: false,
    };
    let rest = &mut std::env::args().skip(1);
    while let Some(flag) = rest.next() {
        match flag.as_str() {
            "--scene" => a.scene = value(&flag, rest),
            "--count" => a.count = value(&flag, rest),
            "--moving" => a.moving = value(&flag, rest),
            "--transparent" => a.transparent = value(&flag, rest),
            "--meshes" => a.meshes = value(&flag, rest),
            "--materials" => a.materials = value(&flag, rest),
            "--hide" => a.hide = true,
            "--msaa" => a.msaa = value(&flag, rest),
            "--no-cpu-culling" => a.no_cpu_culling = true,
            "--frames" => a.frames = value(&flag, rest),
            "--unlit" => a.unlit = true,
            "--compare" => a.compare = Some(value(&flag, rest)),
            "--png" => a.png = Some(value(&flag, rest)),
            "--warmup" => a.warmup = value(&flag, rest),
            "--in-flight" => a.in_flight = value(&flag, rest),
            "--seed" => a.seed = value(&flag, rest),
            "--distance" => a.distance = value(&flag, rest),
            "--scale" => a.scale = value(&flag, rest),
            "--compute-threads" => a.compute_threads = Some(value(&flag, rest)),
            "--no-indirect" => a.no_indirect = true,
            "--occlusion-culling" => a.occlusion_culling = true,
            "--sync-pipelines" => a.sync_pipelines = true,
            "--settle-timeout" => a.settle_timeout = value(&flag, rest),
            "--verbose" => a.verbose = true,
            "--help" | "-h" => {
                println!("{USAGE}");
                std::process::exit(0)
            }
            _ => die(&format!("unknown argument {flag}\n{USAGE}")),
        }
    }
    if [a.count, a.meshes, a.materials, a.frames as usize, a.compute_threads.unwrap_or(1)].contains(&0) {
        die("--count, --meshes, --materials, --frames and --compute-threads must be at least 1");
    }
    if !(0.0..=1.0).contains(&a.moving) || !(0.0..=1.0).contains(&a.transparent) {
        die("--moving and --transparent must be between 0 and 1");
    }
    if ![1, 4].contains(&a.msaa) {
        die("--msaa must be 1 or 4");
    }
    // The GPU queue must already be full when measuring starts.
    a.warmup = a.warmup.max(a.in_flight + 1);
    a
}
