//! The viewer's real window, on an X server whose screen is a file.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

/// A process that ends with the test, however that ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Xvfb removes its socket on this signal, and not on the one that `kill` sends.
        if matches!(self.0.try_wait(), Ok(None)) {
            // SAFETY: the call takes no pointer, and the id is still the child's, as it has not been waited for.
            unsafe { libc::kill(self.0.id() as i32, libc::SIGTERM) };
        }
        _ = self.0.wait();
    }
}

fn quad(color: &str) -> Value {
    json!({ "view": { "tonemap": "none" }, "nodes": [{ "mesh": "quad", "material": { "color": color, "unlit": true } }] })
}

/// Waits until much of the screen has a colour. The limit only keeps a failure from hanging.
fn wait_for(sandbox: &Sandbox, viewer: &mut Running, [red, green, blue]: [u8; 3]) {
    let start = Instant::now();
    // An XWD file ends with its pixels, here of four bytes each.
    let is_near =
        |pixel: &&[u8]| pixel.iter().zip([blue, green, red]).all(|(found, wanted)| found.abs_diff(wanted) <= 1);
    while sandbox.read("Xvfb_screen0").rchunks_exact(4).filter(is_near).count() < 10_000 {
        assert_eq!(viewer.0.try_wait().unwrap(), None, "the viewer has ended");
        assert!(start.elapsed() < Duration::from_secs(180), "the colour never showed");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn the_window_shows_a_file_and_follows_its_changes() {
    let sandbox = Sandbox::with_scene(quad("#c03366"));
    let mut server = Command::new("Xvfb");
    server.args("-displayfd 1 -noreset -nolisten tcp -screen 0 800x400x24 -fbdir".split(' ')).arg(sandbox.path(""));
    let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb, which scripts/test installs"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();

    let mut viewer = sandbox.command("view a.json --size 800x400");
    viewer.env("DISPLAY", format!(":{}", number.trim())).env("WINIT_X11_SCALE_FACTOR", "1");
    viewer.env("XDG_CACHE_HOME", sandbox.path("cache"));
    let mut viewer = Running(viewer.env_remove("WAYLAND_DISPLAY").spawn().unwrap());
    wait_for(&sandbox, &mut viewer, [0xc0, 0x33, 0x66]);
    assert_eq!(std::fs::read_dir(sandbox.path("cache/scumble")).expect("a cache of pipelines").count(), 1);
    // As an editor saves: by renaming a new file over the old one.
    sandbox.write_scene("new.json", quad("#20b080"));
    std::fs::rename(sandbox.path("new.json"), sandbox.path("a.json")).unwrap();
    wait_for(&sandbox, &mut viewer, [0x20, 0xb0, 0x80]);
}

#[test]
fn without_a_display_it_suggests_render() {
    let sandbox = Sandbox::with_scene(quad("#fff"));
    let outcome = Outcome::of(sandbox.command("view a.json").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    outcome.assert_failed(1, "there is no display. To draw into a file, use `scumble render");
}
