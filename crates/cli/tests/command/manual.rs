//! The manual's recipes work, and its links lead somewhere. Its Rust is run as doc tests.

use crate::{Desk, repository};
use std::path::PathBuf;

/// All but the reference, which has a test of its own.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| {
        path.extension().is_some_and(|ending| ending == "md") && !path.ends_with("reference.md")
    });
    let crates = repository().join("crates").read_dir().unwrap();
    let own =
        crates.map(|entry| entry.unwrap().path().join("README.md")).filter(|path| path.exists());
    paths
        .chain(own)
        .chain([repository().join("README.md")])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn every_recipe_exports_with_no_warning() {
    let (desk, mut count) = (Desk::new(), 0);
    let wave = |samples: i32, rate: f32| 120.0 * (samples as f32 * rate).sin();
    let heights = (0..1201 * 1201)
        .map(|index| (900.0 + wave(index % 1201, 0.2) + wave(index / 1201, 0.27)) as i16);
    desk.write("N34W119.hgt", heights.flat_map(i16::to_be_bytes).collect::<Vec<_>>());
    desk.write(
        "lidar.ron",
        "World(version: 3, map: (extent: 1200), height: [Ridges(size: 400, range: (0, 150))])",
    );
    desk.run("landform export lidar.ron --spacing 2 -o lidar.tif");
    for (path, text) in pages() {
        for block in text.split("```ron").skip(1) {
            let recipe = block.split("```").next().unwrap();
            assert!(recipe.contains("version: 3"), "{path:?}");
            desk.write("w.ron", recipe);
            assert_eq!(desk.expect(0, "landform check w.ron")[1], "", "{path:?}");
            desk.run("landform export w.ron --size 33 --out-dir out");
            count += 1;
        }
    }
    assert!(count > 10);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric() && letter != ' ', "");
        kept.trim().replace(' ', "-")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).map(|link| link.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { path.clone() } else { path.parent().unwrap().join(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let is_there = target.exists()
                && (heading.is_empty() || has_heading(std::fs::read_to_string(target).unwrap()));
            assert!(is_there, "{path:?} links to {link}");
        }
    }
}
