//! A scratch folder to run the program in.

use std::path::PathBuf;
use std::process::Command;

use image::RgbaImage;
use serde_json::{Value, json};

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with the scene file `a.json`, which has these keys beside its version.
    pub fn with_scene(keys: Value) -> Self {
        let sandbox = Self::new();
        sandbox.write_scene("a.json", keys);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_scene(&self, name: &str, mut keys: Value) {
        keys["version"] = json!(1);
        self.write(name, keys.to_string());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program, with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scumble"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).succeeded().stdout.parse().unwrap()
    }

    /// Renders to a PNG, and reads that back.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> RgbaImage {
        let outcome = self.run(&format!("render {arguments} -o out.png")).succeeded();
        assert_eq!(outcome.stdout, "");
        self.image("out.png")
    }

    pub fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    pub fn assert_failed(&self, code: i32, message: &str) {
        assert!(self.code == Some(code) && self.stdout.is_empty() && self.stderr.contains(message), "{self:?}");
    }
}

/// The left, top, right and bottom edges of what is not fully transparent.
pub fn extent(image: &RgbaImage) -> Option<[u32; 4]> {
    let covered = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    covered.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}
