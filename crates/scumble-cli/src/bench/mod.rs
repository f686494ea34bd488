//! `scumble bench`. Each benchmark is a module that returns a report, and chooses its own defaults.

mod assemble;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use crate::{Result, terminal, values};

#[derive(Args)]
pub struct Arguments {
    /// What to measure
    benchmark: Benchmark,
    /// How many objects
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = up_to(100_000_000))]
    count: usize,
    /// The fraction of them that moves in each frame
    #[arg(long, value_name = "F", value_parser = values::fraction)]
    moving: Option<f32>,
    /// The fraction of them that is blended
    #[arg(long, value_name = "F", value_parser = values::fraction)]
    transparent: Option<f32>,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = up_to(1_000_000))]
    frames: usize,
    /// How many threads to use
    #[arg(long, value_name = "N", value_parser = up_to(1024))]
    threads: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// The draw-call assembler on the CPU, against a plain copy; by default 10% blended, on one thread
    Assemble,
}

fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

pub fn run(arguments: &Arguments) -> Result {
    let &Arguments { benchmark, count, moving, transparent, frames, threads, json } = arguments;
    match benchmark {
        Benchmark::Assemble => {
            if moving.is_some() {
                terminal::warn("--moving has no effect here: every instance is submitted again in each frame");
            }
            terminal::report(&assemble::run(count, transparent.unwrap_or(0.1), frames, threads.unwrap_or(1)), json)
        }
    }
}
