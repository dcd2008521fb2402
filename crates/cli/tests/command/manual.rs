//! The manual's recipes work, and its links lead somewhere. Its Rust is run as doc tests.

use crate::{Desk, repository};
use std::path::PathBuf;

/// All but the reference, which has a test of its own.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| {
        path.extension().is_some_and(|ending| ending == "md") && !path.ends_with("reference.md")
    });
    paths
        .chain([repository().join("README.md")])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_recipe_exports_with_no_warning() {
    let (desk, mut count) = (Desk::new(), 0);
    let heights = (0..1201 * 1201).map(|index: i32| (900 + index % 1201 + index % 7) as i16);
    desk.write("N34W119.hgt", heights.flat_map(i16::to_be_bytes).collect::<Vec<_>>());
    for (path, text) in pages() {
        for block in text.split("```ron").skip(1) {
            desk.write("w.ron", block.split("```").next().unwrap());
            assert_eq!(desk.expect(0, "landform check w.ron")[1], "", "{path:?}");
            desk.run("landform export w.ron --size 33 --out-dir out");
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        for target in text
            .split("](")
            .skip(1)
            .map(|link| link.split([')', '#']).next().unwrap())
            .filter(|target| !target.contains("://"))
        {
            assert!(path.parent().unwrap().join(target).exists(), "{path:?} links to {target}");
        }
    }
}
