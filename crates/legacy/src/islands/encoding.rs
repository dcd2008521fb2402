//! Encodes a bake as bytes for the tile cache, and decodes it.

use super::packed::{Bake, HEADER, PackedPlane, SEGMENT};
use landform_core::water::LakeExt;
use landform_core::water::RiverExt;
use landform_core::water::RiverPointExt;
use landform_core::water::{Lake, Mouth, River, RiverPoint};

/// The kinds of mouth, in the order of their stored indices.
const MOUTHS: [Mouth; 4] = [Mouth::Sea, Mouth::Lake, Mouth::Border, Mouth::River];

/// A stored river: the index of its mouth, and each point's position, width and discharge.
type PlainRiver = (usize, Vec<([f64; 3], f32, f32, f32)>);
/// A stored lake: its level, area, deepest point, outlet and corners.
type PlainLake = (f32, f64, [f64; 2], [f64; 2], [[f64; 2]; 2]);

/// Appends a bake to `bytes`.
pub(super) fn encode(bake: &Bake, bytes: Vec<u8>) -> Vec<u8> {
    let river = |river: &River| -> PlainRiver {
        let points = river
            .points
            .iter()
            .map(|point| (point.position, point.width, point.depth, point.discharge));
        (
            MOUTHS.iter().position(|&mouth| mouth == river.mouth).unwrap_or_default(),
            points.collect(),
        )
    };
    let lake = |lake: &Lake| -> PlainLake {
        (lake.level, lake.area, lake.deepest, lake.outlet, lake.corners)
    };
    let rivers: Vec<_> = bake.rivers.iter().map(river).collect();
    let lakes: Vec<_> = bake.lakes.iter().map(lake).collect();
    postcard::to_extend(&(&bake.data, rivers, lakes), bytes).expect("a vector takes any bytes")
}

/// Decodes a bake into `blank`, an empty bake of the same plot. `None` if the bytes are malformed.
pub(super) fn decode(blank: Bake, bytes: &[u8]) -> Option<Bake> {
    let (data, rivers, lakes): (_, Vec<PlainRiver>, Vec<PlainLake>) =
        postcard::from_bytes(bytes).ok()?;
    let river = |(mouth, points): PlainRiver| {
        let point = |(position, width, depth, discharge)| {
            RiverPoint::new(position, width, depth, discharge)
        };
        Some(River::named_by_source(points.into_iter().map(point).collect(), *MOUTHS.get(mouth)?))
    };
    let lake =
        |(level, area, deepest, outlet, corners)| Lake::new(level, area, deepest, outlet, corners);
    let rivers = rivers.into_iter().map(river).collect::<Option<_>>()?;
    let bake = Bake { data, rivers, lakes: lakes.into_iter().map(lake).collect(), ..blank };
    (bake.data.is_empty() || is_valid(&bake)).then_some(bake)
}

/// Whether every offset in a bake's segment lists is in range.
fn is_valid(Bake { lattice, data, .. }: &Bake) -> bool {
    let count = lattice.size[0] * lattice.size[1];
    let starts = data.get(HEADER + PackedPlane::Starts as usize * count..);
    starts.is_some_and(|data| landform_core::engine::segment_lists_are_valid(data, count, SEGMENT))
}
