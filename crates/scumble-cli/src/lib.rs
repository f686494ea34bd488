//! The `scumble` program. Each subcommand is a module that parses its arguments and calls the library.
//!
//! It is a library only so that the Python package can hold the program too, and its items may change in any release.
//!
//! It exits with 0 on success, 1 on bad input and 2 on bad usage.

mod bench;
mod convert;
mod device;
mod drafting;
mod facts;
mod figure;
mod inputs;
mod inspect;
mod labels;
mod lidar;
mod lighting;
mod limits;
mod pick;
mod render;
mod robots;
mod sequence;
mod stills;
mod terminal;
mod values;
mod view;
#[cfg(feature = "viewer")]
mod viewer;
mod visibility;
mod web_bundle;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;
pub use web_bundle::web_bundle;

/// Every error ends the program with its message.
type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// Flags that are each valid, but not together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadUsage(String);

/// Renders, inspects and converts models and scene files
#[derive(Parser)]
#[command(name = "scumble", version)]
enum Command {
    /// Draw the inputs into images and labels
    Render(Box<render::Arguments>),
    /// List the nodes under a pixel, as JSON
    Pick(pick::Arguments),
    /// List what the inputs hold, and the draws that they need
    Inspect(inspect::Arguments),
    /// Save the inputs as one scene file, GLB or web page
    Convert(Box<convert::Arguments>),
    /// Open the inputs in a window
    #[cfg(feature = "viewer")]
    #[command(mut_arg("paths", |paths| paths.required(false)))]
    #[command(mut_arg("size", |size| size.help("The window's width and height [default: 1440x810]")))]
    View(Box<inputs::Inputs>),
    /// Run a benchmark
    Bench(bench::Arguments),
    /// Print the JSON Schema of the scene file
    Schema,
    /// Print the script that completes commands and flags in a shell
    Completions { shell: Shell },
}

/// Runs the program, and returns its exit status. The first argument is its name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Command::parse_from(arguments) {
        Command::Render(arguments) => render::run(&arguments),
        Command::Pick(arguments) => pick::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        #[cfg(feature = "viewer")]
        Command::View(inputs) => viewer::run(*inputs),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Schema => terminal::print_own(scumble::import::SCENE_FILE_SCHEMA.as_bytes()),
        Command::Completions { shell } => print_completions(shell),
    };
    match outcome {
        Ok(()) => 0,
        Err(error) => {
            terminal::error(&error);
            if error.is::<BadUsage>() { 2 } else { 1 }
        }
    }
}

fn print_completions(shell: Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "scumble", &mut script);
    terminal::print_own(&script)
}

/// Mesa's layer that ranks adapters asks the desktop which GPU it runs on, and on a server prints an error about
/// `XDG_RUNTIME_DIR`. Unless the user has chosen a GPU through it, it has nothing to go by there.
///
/// # Safety
///
/// No other thread may be reading the environment.
pub unsafe fn quieten_mesa() {
    let unset = |name| std::env::var_os(name).is_none_or(|value| value.is_empty());
    if cfg!(target_os = "linux")
        && ["XDG_RUNTIME_DIR", "DISPLAY", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(unset)
    {
        // SAFETY: The caller vouches for it.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
