//! `landform export`.

use crate::args::{self, Shared};
use crate::flags;
use crate::terminal::{Progress, note, print, warn};
use anyhow::{Result, anyhow};
use landform::World;
use landform::recipe::Export;
use landform_export::{Error, Exporter, Report, usual_exports};
use std::path::Path;

/// How the files are written.
#[derive(Default)]
pub struct Options {
    pub on_gpu: bool,
    pub force: bool,
    /// Whether the user typed the files' names, so that those files may be replaced without `force`.
    pub replace_named: bool,
}

pub fn run(world: &World, args: &args::Export, shared: &Shared) -> Result<()> {
    let mut folder = args.out_dir.clone().unwrap_or_default();
    let mut exports = match (&args.output, args.engine) {
        (Some(path), _) => {
            let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            let name = path.file_name().and_then(|name| name.to_str()).filter(|_| !is_folder);
            let name = name.ok_or_else(|| {
                anyhow!("{path:?} names no file; write a name such as height.png, or use --out-dir")
            })?;
            folder.push(path.parent().unwrap_or(Path::new("")));
            vec![Export::new(name)]
        }
        (None, Some(engine)) => {
            let masks = args.masks.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
            vec![Export::new(".").engine(engine).masks(masks)]
        }
        (None, None) => usual_exports(world),
    };
    if args.output.is_none() && args.engine.is_none() && world.recipe().exports.is_empty() {
        note("the recipe lists no `exports`, so these are the usual ones");
    }
    exports.iter_mut().for_each(|export| apply_flags(export, args, shared));
    world.warnings().into_iter().for_each(warn);
    let options =
        Options { on_gpu: args.gpu, force: shared.force, replace_named: args.output.is_some() };
    write(world, &exports, &folder, &options)
}

fn apply_flags(export: &mut Export, args: &args::Export, shared: &Shared) {
    fn set<T: Clone>(own: &mut Option<T>, flag: &Option<T>) {
        *own = flag.clone().or(own.take());
    }
    set(&mut export.layer, &args.layer);
    // Either flag alone keeps the extent: the entry's own if it states one, and else the map's.
    let extent = export
        .size
        .zip(export.spacing)
        .map(|(size, spacing)| size.map(|samples| (samples - 1.0) * spacing));
    (export.size, export.spacing) = match (args.size.map(|size| size.map(f64::from)), args.spacing)
    {
        (None, None) => (export.size, export.spacing),
        (Some(size), None) => {
            (Some(size), extent.map(|extent| extent[0] / (size[0] - 1.0).max(1.0)))
        }
        (None, Some(spacing)) => {
            (extent.map(|extent| extent.map(|side| (side / spacing).round() + 1.0)), Some(spacing))
        }
        both => both,
    };
    set(&mut export.origin, &args.origin);
    set(&mut export.range, &args.range);
    set(&mut export.tile, &args.tile);
    set(&mut export.shard, &args.shard);
    set(&mut export.max_error, &args.max_error);
    set(&mut export.base, &args.base);
    set(&mut export.contours, &args.contours);
    set(&mut export.frames, &args.frames);
    set(&mut export.time, &shared.time);
    set(&mut export.coarse, &shared.coarse);
    set(&mut export.trees, &args.trees);
    set(&mut export.convention, &args.convention);
    // With -o, `--lon-lat` always applies, so that the exporter refuses it for a format that would ignore it.
    let is_geojson = export.file.to_lowercase().ends_with(".geojson");
    export.lon_lat |= args.lon_lat && (is_geojson || args.output.is_some());
    export.strength = args.strength.unwrap_or(export.strength);
}

/// Writes the island's maps, for a first run that has no viewer. `missing` names what it lacks.
pub fn first_maps(island: &World, missing: &str, force: bool) -> Result<()> {
    const FOLDER: &str = "landform-out";
    note(format_args!(
        "there is no {missing} for the viewer, so the island's maps go to {FOLDER}/; see `landform --help` for more"
    ));
    let options = Options { force, ..Default::default() };
    write(island, &usual_exports(island), Path::new(FOLDER), &options)
}

/// Prints the name of each file that it writes.
pub fn write(world: &World, exports: &[Export], folder: &Path, options: &Options) -> Result<()> {
    #[cfg(not(feature = "viewer"))]
    if options.on_gpu {
        return Err(crate::without_viewer::refusal("`--gpu`"));
    }
    #[cfg(feature = "viewer")]
    let mut gpu = options.on_gpu.then(landform_viewer::Gpu::new).transpose()?;
    let exporter =
        Exporter::new(world, folder).force(options.force).replace_named(options.replace_named);
    for advice in exporter.advice(exports).map_err(flags::in_error)? {
        note(flags::in_message(&advice));
    }
    let progress = Progress::start();
    let exporter = exporter.progress(|share| progress.report(share));
    #[cfg(feature = "viewer")]
    let exporter = match &mut gpu {
        Some(gpu) => exporter.evaluator(gpu),
        None => exporter,
    };
    let outcome = exporter.run(exports);
    drop(progress);
    if let Some(warning) = world.tile_usage().warning() {
        note(format_args!("{warning}, with --memory or --cache"));
    }
    match outcome {
        Ok(report) => print_report(&report),
        Err(Error::BlockedRoad { cause, report, .. }) => {
            print_report(&report)?;
            note("only the shaded maps were written, with a ring where the road is stuck");
            Err(cause.into())
        }
        Err(error) => Err(flags::in_error(error)),
    }
}

fn print_report(report: &Report) -> Result<()> {
    report.warnings.iter().for_each(|warning| warn(flags::in_message(warning)));
    if !report.skipped.is_empty() {
        note(format_args!("skipped {} tiles that were finished already", report.skipped.len()));
    } else if report.written.is_empty() {
        note("this shard has no tiles, since there are more shards than tiles");
    }
    report.written.iter().try_for_each(|path| print(path.display()))?;
    report.notes.iter().try_for_each(|text| print(format_args!("\n{}", text.trim_end())))
}
