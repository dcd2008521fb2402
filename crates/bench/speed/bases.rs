//! The rows for each kind of noise, in 2D and 3D, against the same kind in other libraries.

use crate::rivals::{self, Rival};
use crate::table::short_row;
use crate::timing::seconds;
use landform_noise::{Basis, Settings, Shape};
use std::hint::black_box;
use std::process::Command;

/// Each kind's name, which the peers know it by, and its octaves.
const KINDS: [(&str, Basis, Shape, u32); 8] = [
    ("simplex", Basis::Simplex, Shape::Plain, 6),
    ("ridges", Basis::Simplex, Shape::Ridged, 6),
    ("billows", Basis::Simplex, Shape::Billowy, 6),
    ("Perlin", Basis::Perlin, Shape::Plain, 6),
    ("white", Basis::White, Shape::Plain, 6),
    ("cell-distance", Basis::CellDistance, Shape::Plain, 3),
    ("cell-edge", Basis::CellEdge, Shape::Plain, 3),
    ("cell-value", Basis::CellValue, Shape::Plain, 3),
];

pub fn rows() {
    let peers = Rival::new(|| Command::new(rivals::peer("bases")));
    for (kind, basis, shape, octaves) in KINDS {
        let settings = Settings::new(1).size(256.0).octaves(octaves).basis(basis).shape(shape);
        let is_cellular = kind.starts_with("cell");
        let others = [
            ("FastNoise2", "fastnoise2", 2.0, 3, true),
            ("quick-noise's batch", "batch", 2.0, 3, basis != Basis::White),
            (
                "quick-noise's grid",
                "grid",
                if is_cellular { 0.4 } else { 0.35 },
                2,
                is_cellular || basis == Basis::Perlin,
            ),
        ];
        for (against, peer, must, most_axes, _) in others.into_iter().filter(|other| other.4) {
            for axes in 2..=most_axes {
                let mut values = vec![0.0; if axes == 2 { 640 * 640 } else { 64 * 64 * 64 }];
                let count = values.len();
                let (flat, solid) = (settings.build().unwrap(), settings.build().unwrap());
                let mut fill = || match axes {
                    2 => flat.fill_grid([0.0; 2], 1.0, [640; 2], black_box(&mut values)),
                    _ => solid.fill_grid([0.0; 3], 1.0, [64; 3], black_box(&mut values)),
                };
                let work = format!("{kind} in {axes}D, {octaves} octaves");
                let asked = format!("{peer} {kind} {axes} {octaves}");
                short_row(
                    [&work, against],
                    must,
                    count,
                    || seconds(|| fill().unwrap()),
                    peers.asked(&asked),
                );
            }
        }
    }
}
