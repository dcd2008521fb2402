//! Where volcanoes stand: in rows above a sinking plate, and in chains over hot spots.

use super::cells::{Bordered, Point, roll};

/// The distance between the places in a row, how many lie to each side of its middle, and the share of them
/// that have a volcano.
const ROW_SPACING: f32 = 0.085;
const ROW_PLACES: i32 = 4;
const ROW_SHARE: f32 = 0.6;
/// How far inside the border a row lies: on an island arc, and behind the crest of a coastal range.
const ROW_DISTANCES: [f32; 2] = [0.115, 0.17];
/// The share of the ocean's cells that have a hot spot, and the volcanoes of its chain.
const HOT_SHARE: f32 = 0.4;
const CHAIN: u64 = 7;

pub(super) struct Cone {
    /// From the cell's site.
    pub centre: Point,
    pub radius: f32,
    /// Above the floor of the ocean. It is less on land.
    pub height: f32,
}

/// The volcanoes of a cell. All lie well inside the ground that it shapes.
pub(super) fn of(cell: &Bordered, age: f32) -> Vec<Cone> {
    let mut cones = Vec::new();
    let is_land = cell.own.is_land;
    for border in cell.borders.iter().filter(|border| border.boundary.subduction > 0.5) {
        for place in -ROW_PLACES..=ROW_PLACES {
            let roll = |part: u64| roll(border.hash, 8 * (place + ROW_PLACES + 1) as u64 + part);
            let along = ROW_SPACING * (place as f32 + 0.6 * roll(0) - 0.3);
            let out = border.distance + border.bulge(along) - ROW_DISTANCES[usize::from(is_land)]
                + 0.03 * (roll(1) - 0.5);
            let [cos, sin] = border.normal;
            let height =
                (1.0 - 0.6 * age) * (0.5 + 0.5 * roll(2)) * if is_land { 6500.0 } else { 2800.0 };
            if roll(3) < ROW_SHARE {
                cones.push(Cone {
                    centre: [out * cos - along * sin, out * sin + along * cos],
                    radius: 0.03 + 0.015 * roll(2),
                    height,
                });
            }
        }
    }
    let hash = cell.own.hash;
    if !is_land && roll(hash, 3) < HOT_SHARE {
        // The plate has carried the older ones away, and they have sunk.
        cones.extend((0..CHAIN).map(|link| {
            let roll = |part: u64| roll(hash, 8 * (link + 1) + part);
            let drift = 0.11 * (link as f32 + 0.5 * roll(0)) - 0.3;
            let centre = [0, 1]
                .map(|axis| drift * cell.own.velocity[axis] + 0.03 * (roll(1 + axis as u64) - 0.5));
            let youth = 1.0 - link as f32 / CHAIN as f32;
            Cone {
                centre,
                radius: 0.075 + 0.045 * youth,
                height: 3300.0 + 4200.0 * youth * (0.75 + 0.25 * roll(3)),
            }
        }));
    }
    cones.retain(|cone| cell.place(cone.centre).is_some_and(|place| place.inside > 0.04));
    cones
}
