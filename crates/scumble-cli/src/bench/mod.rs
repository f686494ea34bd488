//! `scumble bench`. Each benchmark is a module that returns a report, and chooses its own defaults.

mod assemble;
mod cubes;
mod edit;
mod flat;
mod frames;
mod geometry;
mod marks;
mod media;
mod pick;
mod random;
mod shapes;
mod transparency;
mod worlds;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Subcommand};

use geometry::Workload;

use crate::{Result, terminal, values};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// How many objects; each benchmark has its own default
    #[arg(long, global = true, value_name = "N", value_parser = up_to(1 << 30))]
    count: Option<usize>,
    /// The fraction of them that moves in each frame
    #[arg(long, global = true, value_name = "F", value_parser = values::fraction)]
    moving: Option<f32>,
    /// The fraction of them that is blended
    #[arg(long, global = true, value_name = "F", value_parser = values::fraction)]
    transparent: Option<f32>,
    /// How many frames to time
    #[arg(long, global = true, value_name = "N", default_value_t = 40, value_parser = up_to(1_000_000))]
    frames: usize,
    /// How many threads to use
    #[arg(long, global = true, value_name = "N", value_parser = up_to(1024))]
    threads: Option<usize>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten)]
    drawing: frames::Options,
}

#[derive(Subcommand)]
enum Benchmark {
    /// The draw-call assembler on the CPU, against a plain copy; by default a million, 10% blended, on one thread
    Assemble,
    /// Whole frames of small cuboids, each a node of its own; by default a million, still and opaque
    Cubes(cubes::Options),
    /// Small cubes of one mesh, under the default light; by default a million
    Still(geometry::Options),
    /// Larger cubes from inside, nearly all hidden; by default a million
    Inside(geometry::Options),
    /// Parts of 2,048 triangles, each with a mesh of its own; by default 50,000
    Plant(geometry::Options),
    /// One mesh; by default of 50 million triangles
    Scan(geometry::Options),
    /// Copies of a mesh of 20,000 triangles, with automatic levels of detail; by default 100,000
    Forest(geometry::Options),
    /// Spheres with a texture each; by default 2,000
    Textures(geometry::Options),
    /// Views of a table with thirty parts, as one batch; by default of 1,024 worlds
    Worlds(worlds::Options),
    /// What edits add to a frame with a pick; by default among a million of the cubes
    Edit(edit::Options),
    /// Labels of 12 pixels that face the camera, each with its own string; by default 10,000
    Labels,
    /// Filled and stroked shapes in one painter group, each with its own outline; by default 100,000
    Paths(flat::Options),
    /// A cloud of points, each with a colour of its own; by default ten million, opaque
    Points(marks::Options),
    /// Such a cloud with eye-dome lighting, from farther away; by default a hundred million
    Cloud(marks::Options),
    /// Gaussian splats with harmonics of degree 3; by default a million
    Splats,
    /// A gyroid with a byte to a voxel; by default 512³ of them
    Volume(media::Options),
    /// Polylines with round joins and a colour at each vertex; by default a million segments, opaque
    Lines(marks::Options),
    /// One system of soft particles; by default a million, from an emitter, blended and sorted in each frame
    Particles(marks::ParticleOptions),
    /// All three transparency modes on lit panes that cross; by default 512, about 8 to a pixel
    Transparency,
    /// What a one-pixel query adds to a frame of the cubes, and how fast their labels are written; by default a million
    Pick(cubes::Options),
    /// Signed-distance primitives of eight kinds, each a node of its own; by default 100,000, still and opaque
    Sdf,
    /// One smooth signed-distance tree that is edited in every frame; by default of 1,000 nodes
    Csg(shapes::TreeOptions),
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

pub fn run(arguments: &Arguments) -> Result {
    let &Arguments { count, moving, transparent, frames, threads, json, .. } = arguments;
    let run = frames::Run::start(&arguments.drawing, frames);
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    }
    let count_or = |default: usize| count.unwrap_or(default);
    let fractions = flat::Fractions { moving: moving.unwrap_or(0.0), transparent: transparent.unwrap_or(0.0) };
    let geometry = |workload, options| {
        terminal::report(&geometry::run(&run, workload, options, count, fractions.transparent)?, json)
    };
    match &arguments.benchmark {
        Benchmark::Still(options) => geometry(Workload::Still, options),
        Benchmark::Inside(options) => geometry(Workload::Inside, options),
        Benchmark::Plant(options) => geometry(Workload::Plant, options),
        Benchmark::Scan(options) => geometry(Workload::Scan, options),
        Benchmark::Forest(options) => geometry(Workload::Forest, options),
        Benchmark::Textures(options) => geometry(Workload::Textures, options),
        Benchmark::Worlds(options) => terminal::report(&worlds::run(&run, options, count_or(1024))?, json),
        Benchmark::Assemble => {
            if moving.is_some() {
                terminal::warn("--moving has no effect here: every instance is submitted again in each frame");
            }
            let report = assemble::run(count_or(1_000_000), transparent.unwrap_or(0.1), frames, threads.unwrap_or(1));
            terminal::report(&report, json)
        }
        Benchmark::Edit(options) => terminal::report(&edit::run(&run, options, count_or(1_000_000))?, json),
        Benchmark::Labels => terminal::report(&flat::labels(&run, count_or(10_000), fractions)?, json),
        Benchmark::Paths(options) => terminal::report(&flat::paths(&run, options, count_or(100_000), fractions)?, json),
        Benchmark::Points(options) => {
            terminal::report(&marks::points(&run, options, count_or(10_000_000), transparent.unwrap_or(0.0))?, json)
        }
        Benchmark::Cloud(options) => terminal::report(&marks::cloud(&run, options, count_or(100_000_000))?, json),
        Benchmark::Splats => terminal::report(&media::splats(&run, count_or(1_000_000))?, json),
        Benchmark::Volume(options) => terminal::report(&media::volume(&run, options, count_or(1 << 27))?, json),
        Benchmark::Lines(options) => {
            terminal::report(&marks::lines(&run, options, count_or(1_000_000), transparent.unwrap_or(0.0))?, json)
        }
        Benchmark::Particles(options) => terminal::report(&marks::particles(&run, options, count_or(1_000_000))?, json),
        Benchmark::Transparency => terminal::report(&transparency::run(&run, count_or(512))?, json),
        Benchmark::Pick(options) => {
            let (moving, transparent) = (moving.unwrap_or(0.0), transparent.unwrap_or(0.0));
            terminal::report(&pick::run(&run, options, count_or(1_000_000), moving, transparent)?, json)
        }
        Benchmark::Sdf => {
            let (moving, transparent) = (moving.unwrap_or(0.0), transparent.unwrap_or(0.0));
            terminal::report(&shapes::cloud(&run, count_or(100_000), moving, transparent)?, json)
        }
        Benchmark::Csg(options) => {
            if moving.is_some() || transparent.is_some() {
                terminal::warn(
                    "--moving and --transparent have no effect here: the tree is opaque, and all of it moves",
                );
            }
            let run = run.clone().with_settings(|settings| settings.prune_shapes(!options.unpruned));
            terminal::report(&shapes::tree(&run, count_or(1000))?, json)
        }
        Benchmark::Cubes(options) => {
            let (moving, transparent) = (moving.unwrap_or(0.0), transparent.unwrap_or(0.0));
            terminal::report(&cubes::run(&run, options, count_or(1_000_000), moving, transparent)?, json)
        }
    }
}
