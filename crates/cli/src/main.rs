//! The `landform` command: arguments and printing.

mod args;
mod audit;
mod check;
mod export;
mod flags;
mod inspect;
mod interrupt;
#[cfg(feature = "viewer")]
mod pictures;
mod presets;
mod terminal;
mod values;
#[cfg(not(feature = "viewer"))]
mod without_viewer;

use anyhow::Result;
use args::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    if error.is::<terminal::ClosedPipe>() {
        return ExitCode::SUCCESS;
    }
    terminal::error(&error);
    if interrupt::has_come() { interrupt::STATUS.into() } else { ExitCode::FAILURE }
}

fn run(Arguments { command, shared }: Arguments) -> Result<()> {
    if let Some(threads) = shared.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let load = |recipe: &std::path::Path| presets::load(recipe, &shared);
    match command {
        #[cfg(not(feature = "viewer"))]
        None => export::first_maps(
            &load("island".as_ref())?.world,
            "support in this build",
            shared.force,
        ),
        #[cfg(not(feature = "viewer"))]
        Some(Command::View { .. }) => Err(without_viewer::refusal("`view`, `render` or `seeds`")),
        #[cfg(feature = "viewer")]
        None => {
            let island = presets::load("island".as_ref(), &pictures::with_cache(&shared))?;
            pictures::first_look(&island, shared.force)
        }
        #[cfg(feature = "viewer")]
        Some(Command::View { recipe, look }) => {
            pictures::open(&recipe, &look, &pictures::with_cache(&shared))
        }
        #[cfg(feature = "viewer")]
        Some(Command::Render(render)) => pictures::render(&load(&render.recipe)?.world, &render),
        #[cfg(feature = "viewer")]
        Some(Command::Seeds { recipe, output, count, size }) => {
            pictures::seeds(&load(&recipe)?.world, &output, count, size)
        }
        Some(Command::Export(export)) => {
            export::run(&load(&export.recipe)?.world, &export, &shared)
        }
        Some(Command::Check { recipes }) => check::run(&recipes, load),
        Some(Command::Sample { recipe, position, json }) => {
            inspect::sample(&load(&recipe)?.world, position, json)
        }
        Some(Command::Shader(shader)) => inspect::shader(&load(&shader.recipe)?.world, &shader),
        Some(Command::New { file, preset }) => presets::create(&file, &preset, &shared),
        Some(Command::Presets) => presets::list(),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "landform", &mut script);
            terminal::print(String::from_utf8_lossy(&script))
        }
    }
}
