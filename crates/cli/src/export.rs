//! `landform export`.

use crate::args::{self, Shared};
use crate::terminal::{Progress, note, print, warn};
use anyhow::{Result, anyhow};
use landform::World;
use landform::recipe::Export;
use landform_export::{Exporter, usual_exports};
use std::path::Path;

pub fn run(world: &World, args: &args::Export, shared: &Shared) -> Result<()> {
    let mut folder = args.out_dir.clone().unwrap_or_default();
    let mut exports = match (&args.output, args.engine) {
        (Some(path), _) => {
            let name = path.file_name().and_then(|name| name.to_str());
            let name = name.ok_or_else(|| {
                anyhow!("{path:?} names no file; write a name such as height.png")
            })?;
            folder.push(path.parent().unwrap_or(Path::new("")));
            vec![Export::new(name)]
        }
        (None, Some(engine)) => vec![Export::new(".").engine(engine)],
        (None, None) => usual_exports(world),
    };
    if args.output.is_none() && args.engine.is_none() && world.recipe().exports.is_empty() {
        note("the recipe lists no `exports`, so these are the usual ones");
    }
    exports.iter_mut().for_each(|export| apply_flags(export, args, shared));
    world.warnings().into_iter().for_each(warn);
    write(world, &exports, &folder, args.gpu)
}

fn apply_flags(export: &mut Export, args: &args::Export, shared: &Shared) {
    fn set<T: Clone>(own: &mut Option<T>, flag: &Option<T>) {
        *own = flag.clone().or(own.take());
    }
    set(&mut export.layer, &args.layer);
    set(&mut export.size, &args.size.map(|size| size.map(f64::from)));
    set(&mut export.spacing, &args.spacing);
    set(&mut export.origin, &args.origin);
    set(&mut export.range, &args.range);
    set(&mut export.tile, &args.tile);
    set(&mut export.shard, &args.shard);
    set(&mut export.max_error, &args.max_error);
    set(&mut export.base, &args.base);
    set(&mut export.contours, &args.contours);
    set(&mut export.frames, &args.frames);
    set(&mut export.time, &shared.time);
    export.trees = args.trees.unwrap_or(export.trees);
    export.strength = args.strength.unwrap_or(export.strength);
    export.convention = args.convention.unwrap_or(export.convention);
}

/// Prints the name of each file that it writes.
pub fn write(world: &World, exports: &[Export], folder: &Path, on_gpu: bool) -> Result<()> {
    let mut gpu = on_gpu.then(landform_viewer::Gpu::new).transpose()?;
    let progress = Progress::start();
    let exporter = Exporter::new(world, folder).progress(|share| progress.report(share));
    let report = match &mut gpu {
        Some(gpu) => exporter.evaluator(gpu).run(exports)?,
        None => exporter.run(exports)?,
    };
    drop(progress);
    report.warnings.into_iter().for_each(warn);
    if !report.skipped.is_empty() {
        note(format_args!("skipped {} tiles that were finished already", report.skipped.len()));
    } else if report.written.is_empty() {
        note("this shard has no tiles, since there are more shards than tiles");
    }
    report.written.iter().try_for_each(|path| print(path.display()))?;
    report.notes.iter().try_for_each(|text| print(format_args!("\n{}", text.trim_end())))
}
