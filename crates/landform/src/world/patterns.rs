//! Wildcard matching for a step's `file`. The rules are the same on the disk and in memory.

use landform_import::Input;
use std::path::Path;
use wildmatch::WildMatchPattern;

/// Whether the name of one file or folder matches one part of a pattern. Letter case does not
/// count, and a `*` skips hidden names, such as the `._` files that a Mac leaves.
pub(super) fn part_matches(pattern: &str, name: &str) -> bool {
    let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
    !is_hidden && WildMatchPattern::<'*', '\0'>::new_case_insensitive(pattern).matches(name)
}

/// Whether a relative path is a map that matches a pattern. A `*` stands for any part of one name.
pub(super) fn matches(pattern: &str, path: &str) -> bool {
    parts(pattern).count() == parts(path).count()
        && parts(pattern).zip(parts(path)).all(|(pattern, name)| part_matches(pattern, name))
        && !Input::is_companion(Path::new(path))
}

/// The folder before the first `*` of a pattern, and the rest of the pattern.
pub(super) fn split_at_wildcard(pattern: &str) -> (&str, &str) {
    let (fixed, _) = pattern.split_once('*').unwrap_or_default();
    pattern.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1))
}

/// The components of a path, split at either kind of slash.
pub(super) fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
}

/// Each map among `names` that `file` selects, with its companions, in the order of their names.
pub(super) fn select<'a>(file: &str, names: &[&'a str]) -> Vec<(&'a str, Vec<&'a str>)> {
    let by_path: std::collections::BTreeMap<_, _> =
        names.iter().map(|name| (name.replace('\\', "/"), *name)).collect();
    let file = file.replace('\\', "/");
    let has_exact = by_path.contains_key(&file);
    let is_chosen = |path: &str| if has_exact { path == file } else { matches(&file, path) };
    let companions = |path: &str| {
        let candidates = Input::companions(Path::new(path));
        candidates.iter().filter_map(|path| by_path.get(path.to_str()?).copied()).collect()
    };
    by_path
        .iter()
        .filter(|(path, _)| is_chosen(path))
        .map(|(path, name)| (*name, companions(path)))
        .collect()
}
