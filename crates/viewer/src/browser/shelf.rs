//! The files that the page holds in place of a folder.

use super::page::Files;
use crate::app::Document;
use landform::Loader;

pub(super) fn is_recipe(name: &str) -> bool {
    name.to_lowercase().ends_with(".ron")
}

/// A name as its folder, with the slash, and the rest.
fn split(file: &str) -> (&str, &str) {
    file.split_at(file.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}

/// Gives a loader some files. A browser does not say which folder they were in, so they count as being
/// in each that the recipe names.
pub(super) fn supply(mut loader: Loader, recipe: &[u8], files: &Files) -> Loader {
    let imports = Loader::imports(recipe);
    let folders: std::collections::BTreeSet<_> =
        imports.iter().map(|file| split(file).0).chain([""]).collect();
    for (name, bytes) in files {
        for folder in &folders {
            loader = loader.bytes(&format!("{folder}{name}"), bytes.clone());
        }
    }
    loader
}

/// The files that a recipe names and that are not there.
pub(super) fn missing(recipe: &[u8], files: &Files) -> Vec<String> {
    let is_there = |file: &String| {
        if file.contains('*') { !files.is_empty() } else { files.contains_key(split(file).1) }
    };
    Loader::imports(recipe).into_iter().filter(|file| !is_there(file)).collect()
}

/// Those of some files that a document reads, and its sketches.
pub(super) fn needed(document: &Document, files: &Files) -> Files {
    let imports = Loader::imports(document.world.text().as_bytes());
    let names = imports.iter().map(|file| split(file).1);
    let names: Vec<_> =
        names.flat_map(|name| [vec![name.to_owned()], Loader::companions(name)].concat()).collect();
    let has_pattern = imports.iter().any(|file| file.contains('*'));
    let read = files.iter().filter(|(name, _)| has_pattern || names.contains(name));
    let sketches = document.sketch_files().into_iter().map(|(name, bytes)| (name, bytes.into()));
    read.map(|(name, bytes)| (name.clone(), bytes.clone())).chain(sketches).collect()
}
