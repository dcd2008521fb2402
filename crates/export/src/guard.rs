//! Checks on where files go, made before any is written.

use crate::Result;
use crate::draft::folder_of;
use crate::error::refuse;
use crate::output::Output;
use landform::World;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Refuses files that have one name, even on a system that ignores letter case, and a file whose
/// name another needs for its folder.
pub(crate) struct Names {
    files: HashSet<String>,
    folders: HashSet<String>,
}

impl Names {
    pub fn new() -> Self {
        Self { files: HashSet::new(), folders: HashSet::new() }
    }

    pub fn claim(&mut self, output: &Output) -> Result<()> {
        let plain = |path: &Path| path.to_string_lossy().to_lowercase();
        for path in paths(output) {
            let mut above = path.ancestors().skip(1).map(plain);
            let blocked = above.any(|folder| {
                self.files.contains(&folder) || {
                    self.folders.insert(folder);
                    false
                }
            });
            if blocked || self.folders.contains(&plain(&path)) || !self.files.insert(plain(&path)) {
                refuse!("two exports both need {}; rename one", path.display());
            }
        }
        Ok(())
    }
}

fn paths(output: &Output) -> impl Iterator<Item = PathBuf> {
    std::iter::once(output.path.clone()).chain(output.sidecar_path())
}

/// The nearest folder at or above `path` that exists, with its links followed.
fn existing(path: &Path) -> Option<PathBuf> {
    path.ancestors().chain([Path::new(".")]).find_map(|folder| folder.canonicalize().ok())
}

/// Refuses to leave the folder through a link, to replace an input, or to fill the disk.
pub(crate) fn check_disk(world: &World, outputs: &[Output], folder: &Path) -> Result<()> {
    let inputs: Vec<_> =
        world.files().into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    let Some(root) = existing(folder) else { return Ok(()) };
    for path in outputs.iter().flat_map(paths) {
        let shown = path.display();
        match existing(folder_of(&path)) {
            Some(above) if !above.is_dir() => {
                refuse!("cannot write {shown}: {} is a file, not a folder", above.display())
            }
            Some(above) if !above.starts_with(&root) => {
                refuse!(
                    "a link would take {shown} out of the output folder; choose that folder with --out-dir"
                )
            }
            _ => {}
        }
        match path.canonicalize() {
            Ok(real) if inputs.contains(&real) => {
                refuse!(
                    "{shown} is an input of this recipe; export under another name, or with --out-dir"
                )
            }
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
    match fs4::available_space(&root) {
        Ok(free) if needed > free as f64 => refuse!(
            "this needs {:.2} GB or more, but the disk of {} has {:.2} GB free; use a smaller size, or --tile with --shard",
            needed / 1e9,
            root.display(),
            free as f64 / 1e9
        ),
        _ => Ok(()),
    }
}
