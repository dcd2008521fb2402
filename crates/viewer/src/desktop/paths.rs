//! Naming files relative to a recipe. A full path would tell whoever gets the recipe the user's name.

use crate::files;
use crate::sketch;
use landform::Recipe;
use std::path::{Path, PathBuf};

/// A folder, which need not exist, as a full path with its links followed.
pub(super) fn real(folder: &Path) -> PathBuf {
    let absolute = std::path::absolute(folder.join(".")).unwrap_or_default();
    let resolve =
        |known: &Path| Some(known.canonicalize().ok()?.join(absolute.strip_prefix(known).ok()?));
    absolute.ancestors().find_map(resolve).unwrap_or(absolute.clone())
}

/// The path from `home` to `folder`, as a prefix for a file name: empty, or ending in a slash. It
/// is absolute only if they are on different drives.
pub(super) fn prefix(folder: &Path, home: &Path) -> String {
    let folder = real(folder);
    let path = pathdiff::diff_paths(&folder, real(home)).unwrap_or(folder);
    match path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").trim_end_matches('/') {
        "" => String::new(),
        path => format!("{path}/"),
    }
}

/// A recipe's text as it must read after a move from one folder to another.
///
/// Sketches, and the files that `is_in_memory` picks, are written beside it and keep their names.
pub(super) fn moved(
    text: &str,
    [from, to]: [&Path; 2],
    is_in_memory: impl Fn(&str) -> bool,
) -> String {
    let rename = |file: &str| {
        let (folder, name) = files::split(file);
        match is_in_memory(file) || sketch::is_name(file) {
            true if files::is_contained(file) => file.to_owned(),
            true => name.to_owned(),
            false if Path::new(file).is_absolute() || real(from) == real(to) => file.to_owned(),
            false => prefix(&from.join(folder.replace('\\', "/")), to) + name,
        }
    };
    let Ok(mut recipe) = Recipe::from_ron(text) else {
        // In a text that cannot be parsed, a quoted string counts as a file if it exists or has a
        // `*`.
        let is_file = |word: &&str| word.contains('*') || from.join(word).is_file();
        let names: std::collections::BTreeSet<_> = files::quoted(text).filter(is_file).collect();
        let replace = |text: String, name: &str| {
            text.replace(&format!("\"{name}\""), &format!("{:?}", rename(name)))
        };
        return names.into_iter().fold(text.to_owned(), replace);
    };
    files::files_of(&mut recipe).for_each(|file| *file = rename(file));
    recipe.rewrite(text).unwrap_or_else(|_| text.to_owned())
}
