//! The `scumble` program. Each subcommand is a module that parses its arguments and calls the library.
//!
//! It exits with 0 on success, 1 on bad input and 2 on bad usage.

mod bench;
mod inputs;
mod inspect;
mod render;
mod terminal;
mod values;
mod view;

use std::process::ExitCode;

use clap::Parser;

/// Every error ends the program with its message, so its type does not matter.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Renders and inspects glTF files and scene files
#[derive(Parser)]
#[command(name = "scumble", version)]
enum Command {
    /// Draw the inputs into an image
    Render(render::Arguments),
    /// Count what the inputs hold, and the draws that they need
    Inspect(inspect::Arguments),
    /// Run a benchmark
    Bench(bench::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Render(arguments) => render::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(error);
            ExitCode::FAILURE
        }
    }
}
