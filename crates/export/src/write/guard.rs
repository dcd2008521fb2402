//! Checks on where files go, made before any is written.

use crate::base::disk::available_space;
use crate::base::staged_file::folder_of;
use crate::base::{Result, refuse};
use crate::encode::{SAMPLE_BYTES, has_room};
use crate::plan::Output;
use landform::World;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The nearest folder at or above `path` that exists, with its links followed.
fn existing(path: &Path) -> Option<PathBuf> {
    path.ancestors().chain([Path::new(".")]).find_map(|folder| folder.canonicalize().ok())
}

/// The files that a world was made from, with their links followed.
fn inputs(world: &World) -> HashSet<PathBuf> {
    world.files().into_iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// Refuses to write to `path` if that would change the world when it is next loaded.
///
/// # Errors
/// If the path is the recipe or one of its imports, or if an import's `*` would take it in.
pub fn check_not_input(world: &World, path: &Path) -> Result<()> {
    check_not_imported(world, &inputs(world), path)
}

fn check_not_imported(world: &World, inputs: &HashSet<PathBuf>, path: &Path) -> Result<()> {
    const ADVICE: &str = "choose another name, or another folder";
    if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
        refuse!("{} is an input of this recipe; {ADVICE}", path.display());
    }
    if world.would_import(path) {
        refuse!(
            "{} would become an input of this recipe, since one of its steps reads that name; {ADVICE}",
            path.display()
        );
    }
    Ok(())
}

/// Refuses to leave the folder through a link, to replace an input, or to fill the disk.
pub(crate) fn check_disk(world: &World, outputs: &[Output], folder: &Path) -> Result<()> {
    let inputs = inputs(world);
    let Some(root) = existing(folder) else { return Ok(()) };
    for path in outputs.iter().flat_map(Output::paths) {
        let shown = path.display();
        match existing(folder_of(&path)) {
            Some(above) if !above.is_dir() => {
                refuse!("cannot write {shown}: {} is a file, not a folder", above.display())
            }
            Some(above) if !above.starts_with(&root) => {
                refuse!(
                    "a link would take {shown} out of the output folder; export into that folder itself"
                )
            }
            _ => {}
        }
        check_not_imported(world, &inputs, &path)?;
        match path.canonicalize() {
            Ok(real) if !real.starts_with(&root) => {
                refuse!(
                    "{shown} is a link out of the output folder; export to {} itself",
                    real.display()
                )
            }
            Ok(real) if real.metadata().is_ok_and(|old| old.permissions().readonly()) => {
                refuse!("{shown} is read-only; make it writable, or choose another name")
            }
            Ok(real) if !real.is_file() => {
                refuse!("{shown} is a folder or a device; choose another name")
            }
            _ => {}
        }
    }
    let needed: f64 = outputs.iter().map(Output::bytes).sum();
    match available_space(&root) {
        Ok(free) if needed > free as f64 => refuse!(
            "this needs {} or more, but the disk of {} has {} free; use a smaller size, or `tile` with `shard`",
            amount(needed),
            root.display(),
            amount(free as f64)
        ),
        _ => Ok(()),
    }
}

/// Refuses a mesh whose samples the memory cannot hold.
pub(crate) fn check_memory(outputs: &[Output]) -> Result<()> {
    let meshes = outputs.iter().filter(|output| output.format.is_mesh());
    let Some(largest) = meshes.max_by_key(|output| output.grid.count()) else { return Ok(()) };
    let needed = largest.grid.count().saturating_mul(SAMPLE_BYTES);
    if !has_room(needed) {
        let name = largest.path.display();
        let needed = amount(needed as f64);
        refuse!(
            "{name} needs {needed} of memory, which is not there; use a smaller size, or `tile`"
        );
    }
    Ok(())
}

/// Refuses more than an export in memory may hold.
pub(crate) fn check_room(needed: f64, max_bytes: usize) -> Result<()> {
    if needed > max_bytes as f64 {
        let [needed, limit] = [needed, max_bytes as f64].map(amount);
        refuse!(
            "this export needs {needed} of memory or more, and has {limit}; use a smaller size or fewer layers, or run `landform export`, which streams to the disk"
        );
    }
    Ok(())
}

/// Bytes, in the unit that suits them.
fn amount(bytes: f64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    let unit = units.into_iter().find(|(size, _)| bytes >= *size);
    unit.map_or(format!("{bytes:.0} bytes"), |(size, name)| format!("{:.2} {name}", bytes / size))
}

#[cfg(test)]
mod tests {
    #[test]
    fn small_amounts_keep_their_figures() {
        assert_eq!([12.0, 2_101_250.0, 3e9].map(super::amount), ["12 bytes", "2.10 MB", "3.00 GB"]);
    }
}
