//! The `scumble` program.

fn main() -> std::process::ExitCode {
    // SAFETY: There is no other thread yet.
    unsafe { scumble_cli::quieten_mesa() };
    scumble_cli::run(std::env::args_os()).into()
}
