//! Each folder of the library imports only those that `lib.rs` declares before it.

use std::path::{Path, PathBuf};

fn files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// What a file names at the crate's root, given how many modules deep it lies.
fn imports(text: &str, depth: usize) -> Vec<String> {
    let code: String = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//") && !line.contains("#[doc"))
        .collect();
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let first_word = |path: &str| {
        path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned()
    };
    code.split("crate::").skip(1).map(first_word).collect()
}

#[test]
fn no_floor_imports_one_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let declared = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let floors: Vec<_> = declared.collect();
    assert_eq!(floors.len() + 1, source.read_dir().unwrap().count());
    for (index, floor) in floors.iter().enumerate() {
        for file in files(source.join(floor)) {
            let depth =
                file.strip_prefix(&source).unwrap().iter().filter(|part| *part != "mod.rs").count();
            for name in imports(&std::fs::read_to_string(&file).unwrap(), depth) {
                assert!(
                    floors[..=index].contains(&name.as_str()),
                    "{file:?} imports `crate::{name}`"
                );
            }
        }
    }
}

#[test]
fn every_way_to_the_root_is_seen() {
    let text = "use crate::world::World; // a\n/// [`crate::Doc`]\nuse super::super::mesh; use super::own; use crate::{a, b};";
    assert_eq!(imports(text, 2), ["world", "mesh", ""]);
}
