//! Building the other side of a row, and asking it for its times. Each is built when it is first needed.

use crate::timing::seconds;
use std::cell::{LazyCell, RefCell};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

const WASM: &str = "wasm32-unknown-unknown";

pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn built(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn run(command: &mut Command, needs: &str) {
    let status = command.stdout(std::io::stderr()).status();
    assert!(status.is_ok_and(|status| status.success()), "this row needs {needs}");
}

pub fn cargo(program: impl AsRef<Path>, manifest: &Path, target: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(["build", "--release", "--manifest-path"]).arg(manifest);
    command.arg("--target-dir").arg(target);
    command
}

/// One of the programs of `crates/bench/peers`, for this very processor.
pub fn peer(name: &str) -> PathBuf {
    let target = built("peers");
    let mut build = cargo(env!("CARGO"), &source("crates/bench/peers/Cargo.toml"), &target);
    run(build.args(["--example", name]).env("RUSTFLAGS", "-C target-cpu=native"), "Rust 1.95");
    target.join("release/examples").join(name)
}

/// Node, with our noise in WebAssembly and npm's libraries.
pub fn node() -> Command {
    let folder = built("wasm");
    // The toolchain that `.ci/platforms` may have installed has the target.
    let tools = Some(source("target/platforms/rust/bin")).filter(|tools| tools.exists());
    let program = tools.as_ref().map_or(env!("CARGO").into(), |tools| tools.join("cargo"));
    let mut build = cargo(program, &source("crates/bench/peers/Cargo.toml"), &folder);
    build.envs(tools.map(|tools| ("RUSTC", tools.join("rustc"))));
    build.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
    build.env("RUSTFLAGS", "-C target-feature=+simd128");
    run(
        build.args(["--example", "wasm", "--target", WASM]),
        &format!("`rustup target add {WASM}`"),
    );
    let mut install = Command::new("npm");
    install.args([
        "install",
        "--silent",
        "simplex-noise@4.0.3",
        "fastnoise-lite@1.1.1",
        "--prefix",
    ]);
    run(install.arg(&folder), "Node and npm");
    std::fs::copy(source("crates/bench/peers/node.mjs"), folder.join("node.mjs")).unwrap();
    let mut node = Command::new("node");
    node.arg(folder.join("node.mjs")).arg(folder.join(WASM).join("release/examples/wasm.wasm"));
    node
}

/// Python, with fastscapelib.
pub fn fastscape() -> Command {
    let folder = built("python");
    run(Command::new("python3").args(["-m", "venv"]).arg(&folder), "Python 3");
    let python = || Command::new(folder.join("bin/python"));
    run(python().args(["-m", "pip", "install", "--quiet", "fastscapelib"]), "pip");
    let mut script = python();
    script.arg(source("crates/bench/peers/fastscape.py"));
    script
}

/// A program that reads the name of some work from each line, and answers with its seconds.
pub struct Rival {
    command: fn() -> Command,
    running: RefCell<Option<(Child, Lines<BufReader<ChildStdout>>)>>,
}

impl Rival {
    pub fn new(command: fn() -> Command) -> Self {
        Self { command, running: RefCell::default() }
    }

    pub fn asked<'a>(&'a self, name: &'a str) -> impl FnMut() -> f64 {
        move || {
            let mut running = self.running.borrow_mut();
            let (child, answers) = running.get_or_insert_with(|| {
                let mut command = (self.command)();
                let mut child =
                    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
                let answers = BufReader::new(child.stdout.take().unwrap()).lines();
                (child, answers)
            });
            writeln!(child.stdin.as_mut().unwrap(), "{name}").unwrap();
            answers.next().unwrap().unwrap().parse().unwrap()
        }
    }
}

impl Drop for Rival {
    fn drop(&mut self) {
        if let Some((mut child, _)) = self.running.take() {
            child.wait().unwrap();
        }
    }
}

/// Times a whole process, on two threads.
pub fn process(
    folder: &Path,
    program: impl FnOnce() -> PathBuf,
    arguments: &str,
) -> impl FnMut() -> f64 {
    let program = LazyCell::new(program);
    move || {
        let mut command = Command::new(&*program);
        command.args(arguments.split(' ')).current_dir(folder).env("RAYON_NUM_THREADS", "2");
        seconds(|| assert!(command.output().unwrap().status.success()))
    }
}
