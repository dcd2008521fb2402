//! The `landform` command, as users run it.

mod design;
mod edits;
mod engines;
mod exports;
mod gpu;
mod imports;
mod manual;
mod overwriting;
mod presets;
mod readers;
mod reference;
mod safety;
mod trees;
mod usage;
#[cfg(target_os = "linux")]
mod window;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An empty folder to work in, with no display, and another for the viewer's cache.
struct Desk(tempfile::TempDir, tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap())
    }

    /// One that holds `w.ron`.
    fn with(recipe: &str) -> Self {
        let desk = Self::new();
        desk.write("w.ron", recipe);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn floats(&self, name: &str) -> Vec<f32> {
        self.read(name).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    fn codes(&self, name: &str) -> Vec<u16> {
        self.read(name).as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect()
    }

    fn picture(&self, name: &str) -> image::DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    /// The names in a folder, hidden ones included.
    fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = self
            .path(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Words are split at spaces, and `~` stands for one within a word.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace().map(|word| word.replace('~', " "));
        let program = words.next().unwrap();
        let mut command = Command::new(if program == "landform" {
            env!("CARGO_BIN_EXE_landform")
        } else {
            &program
        });
        command
            .args(words)
            .current_dir(&self.0)
            .env("XDG_CACHE_HOME", self.1.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Runs a line that must end with this status, and gives its output and its error output.
    fn expect(&self, status: i32, line: &str) -> [String; 2] {
        let output = self.command(line).env("QT_QPA_PLATFORM", "offscreen").output().unwrap();
        let texts = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{line}\n{}{}", texts[0], texts[1]);
        texts
    }

    fn run(&self, line: &str) -> String {
        self.expect(0, line)[0].clone()
    }

    /// GDAL's tools bring their modules to the system's Python, which need not be the first on the path.
    fn python_with(&self, module: &str) -> Option<&'static str> {
        let imports = |python: &&str| {
            let output = self.command(&format!("{python} -c import~{module}")).output();
            output.is_ok_and(|output| output.status.success())
        };
        let python = ["python3", "/usr/bin/python3"].into_iter().find(imports);
        has(&format!("Python's {module}"), python.is_some()).then_some(python).flatten()
    }

    fn refuses(&self, line: &str, says: &str) {
        let [results, errors] = self.expect(1, line);
        assert!(results.is_empty() && errors.contains(says), "{line} said {results}{errors}");
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Says that a test is skipped for want of something, which in CI is a failure.
fn has(what: &str, is_there: bool) -> bool {
    assert!(is_there || std::env::var_os("CI").is_none(), "{what} is missing, and CI is set");
    if !is_there {
        // Not `eprintln`, which the harness would swallow.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = writeln!(std::io::stderr(), "skipped {test}: {what} is missing");
    }
    is_there
}

fn has_programs(names: &[&str]) -> bool {
    let folders: Vec<_> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    names.iter().all(|name| has(name, folders.iter().any(|folder| folder.join(name).is_file())))
}

/// On Windows and macOS a context needs the main thread, which tests do not have.
fn has_gl() -> bool {
    has("OpenGL", cfg!(target_os = "linux") && landform_viewer::Gpu::new().is_ok())
}

/// Heights of 0, ½ and 1 along the northern row of a 3×2 map, and 2 more along the southern one.
const RAMP: &str = "World(
    map: (center: (110, 205), extent: 20),
    height: [Plane(from: (100, 0), to: (120, 0)), Plane(from: (0, 200), to: (0, 210), range: (0, 2))],
)";

/// A small eroded island, with names that would break a careless writer.
const ISLET: &str = r##"World(
    seed: 2,
    map: (extent: 1200, size: 129),
    height: [Noise(size: 500, range: (0, 150)), Island(radius: 580, inner: 0.1, floor: -12), Erode(resolution: 128, lakes: 1)],
    bands: [
        (name: "sea", color: "#2088d8", below: 0, blend: 4),
        (name: "../<a & \"b\">", color: "#dcba96", below: 9, blend: 9),
        (name: "cliff", color: "#6f6a60", steeper_than: 30, slope_blend: 20),
        (name: "Cliff", color: "#999999", above: 60, blend: 30),
        (name: "grass", color: "#4bba50"),
    ],
    scatter: [(name: "=pine, \"tall\"", spacing: 30, variants: 2), (name: "rock", spacing: 60)],
)"##;
