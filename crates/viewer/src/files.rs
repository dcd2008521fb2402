//! Files that are held in memory in place of a folder: all of a browser's, and those of a zip.

use landform::recipe::{Action, Step};
use landform::{Loader, Recipe};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Files by their paths, which are relative to the recipe and have `/` between their parts.
pub(crate) type Files = BTreeMap<String, Arc<[u8]>>;

pub(crate) fn has_ending(name: &str, ending: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(ending))
}

/// Splits a path into its folder, with the last slash, and its file name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}

/// Whether a path stays within the folder that it is relative to, on every system.
pub(crate) fn is_contained(path: &str) -> bool {
    path.split(['/', '\\']).all(|part| !matches!(part, "" | "." | "..") && !part.contains(':'))
}

/// The `file` of a step that reads one.
pub(crate) fn file_of(step: &mut Step) -> Option<&mut String> {
    match &mut step.action {
        Action::Heightmap(step) => Some(&mut step.file),
        Action::Like(step) => Some(&mut step.file),
        _ => None,
    }
}

/// The `file` of every step of a recipe that reads one, muted or not.
pub(crate) fn files_of(recipe: &mut Recipe) -> impl Iterator<Item = &mut String> {
    recipe.height.iter_mut().chain(recipe.fields.values_mut().flatten()).filter_map(file_of)
}

/// The quoted strings in a text. Each line is scanned by itself, so that one unclosed quote does
/// not hide the rest.
pub(crate) fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('"').skip(1).step_by(2))
}

/// The files and patterns that a text names. If it cannot be parsed, anything in quotes may be one.
pub(crate) fn named_in(text: &str) -> Vec<String> {
    match Recipe::from_ron(text) {
        Ok(mut recipe) => files_of(&mut recipe).map(|file| file.clone()).collect(),
        Err(_) => quoted(text).map(str::to_owned).collect(),
    }
}

/// The files that some names and patterns read, each under the path by which it is read.
///
/// A browser does not say which folder a dropped file was in. So if the folder that a name states
/// holds nothing that fits, the files that have no folder count as being in it.
pub(crate) fn select(files: &Files, names: &[String]) -> Files {
    let mut selected = Files::new();
    for name in names {
        let name = name.replace('\\', "/");
        let paths = || files.keys().map(String::as_str);
        let (folder, file_name) = split(&name);
        let exact = Loader::reads(&name, paths());
        let is_loose = exact.is_empty() && !folder.contains('*');
        let (prefix, found) =
            if is_loose { (folder, Loader::reads(file_name, paths())) } else { ("", exact) };
        selected.extend(found.iter().map(|path| (format!("{prefix}{path}"), files[path].clone())));
    }
    selected
}

/// The `new` files that `names` would read if they were added to `held`, each under the path by
/// which it would be read.
pub(crate) fn place(held: &Files, new: &Files, names: &[String]) -> Files {
    let folders = names.iter().map(|name| split(name).0.replace('\\', "/"));
    let mut placed = new.clone();
    for folder in folders.filter(|folder| !folder.contains('*')) {
        let loose = new.iter().filter(|(path, _)| !path.contains('/'));
        placed.extend(loose.map(|(path, bytes)| (format!("{folder}{path}"), bytes.clone())));
    }
    let mut all = select(held, names);
    all.extend(placed.clone());
    let read = select(&all, names);
    placed.retain(|path, _| read.contains_key(path));
    placed
}

pub(crate) fn supply(loader: Loader, files: &Files) -> Loader {
    files.iter().fold(loader, |loader, (path, bytes)| loader.bytes(path, bytes.clone()))
}

/// Makes every path safe to write. A path that would leave the recipe's folder is cut to its file
/// name, under which [`select`] still finds it.
pub(crate) fn contained(files: Files) -> Files {
    let safe = |path: String| if is_contained(&path) { path } else { split(&path).1.to_owned() };
    files.into_iter().map(|(path, bytes)| (safe(path), bytes)).collect()
}

#[cfg(test)]
pub(crate) fn files_for_test(files: &[(&str, &str)]) -> Files {
    files.iter().map(|(path, text)| ((*path).to_owned(), text.as_bytes().into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(paths: &[&str], name: &str) -> Vec<String> {
        let files = files_for_test(&paths.iter().map(|path| (*path, "")).collect::<Vec<_>>());
        select(&files, &[name.to_owned()]).into_keys().collect()
    }

    #[test]
    fn a_pattern_selects_what_it_reads_and_nothing_else() {
        let paths = ["diary.txt", "secret.tif", "tiles/a.tif", "tiles/a.prj", "tiles/b.png"];
        assert_eq!(selected(&paths, "tiles/*.tif"), ["tiles/a.prj", "tiles/a.tif"]);
        assert_eq!(selected(&paths, "*.tif"), ["secret.tif"]);
        assert_eq!(selected(&["north_dem.tif", "dem.tif"], "dem.tif"), ["dem.tif"]);
    }

    #[test]
    fn files_of_one_name_in_two_folders_stay_apart() {
        let paths = ["12/2138/1.png", "12/2139/1.png", "13/1/1.png"];
        assert_eq!(selected(&paths, "12/*/*.png"), paths[..2]);
    }

    #[test]
    fn a_file_with_no_folder_is_found_in_the_one_that_is_named_but_never_written_outside() {
        assert_eq!(selected(&["a.tif", "b.txt"], "..\\maps\\a.tif"), ["../maps/a.tif"]);
        let files = files_for_test(&[("../a", ""), ("/b", ""), ("C:/c", ""), ("in/d", "")]);
        assert_eq!(contained(files).into_keys().collect::<Vec<_>>(), ["a", "b", "c", "in/d"]);
    }
}
