//! A list with every kind of edit, whose bytes and ground are pinned.

use landform::{Edit, EditKey, Edits, Raster, Region, World};

/// The bytes of some edits in format 1, which has no ground and no keys after its version.
pub fn in_format_1(edits: &Edits) -> Vec<u8> {
    let bytes = edits.to_bytes();
    assert_eq!(bytes[16..19], [2, 0, 0]);
    let mut first = [&bytes[..16], &[1], &bytes[19..bytes.len() - 8]].concat();
    first.extend(twox_hash::XxHash64::oneshot(0, &first).to_le_bytes());
    first
}

/// They lie where `hashing` looks.
pub fn edits(world: &World) -> Edits {
    let map = &world.recipe().map;
    let unit = map.extent / 100.0;
    let at = |x: f64, z: f64| [map.center[0] + x * unit, map.center[1] + z * unit];
    let corners = [at(-9.0, 1.0), at(-2.0, 3.0), at(-6.0, 8.0)];
    let raster = Raster::new([4, 3], (0..12).map(|at| (at * at % 7) as f32).collect()).unwrap();
    let trees = world.scatter(at(0.0, -12.0), at(12.0, 0.0)).unwrap();
    let band = &world.bands()[world.bands().len() - 2].name;
    let blended = [
        Edit::flatten(Region::rectangle(at(-8.0, 4.0), [3.0 * unit, unit], 30.0), 33.0),
        Edit::dig(Region::circle(at(-7.0, 4.5), unit), 4.0),
        Edit::raise(Region::circle([1e9 + 3.0, 3.0 - 1e9], 1.0), 2.0),
        Edit::smooth(world, Region::polygon(corners), unit).unwrap(),
        Edit::path(corners.map(|[x, z]| [x, 25.0 + x - corners[0][0], z]), unit / 2.0),
        Edit::stamp(&raster, at(-4.0, 9.0), [4.0 * unit, 2.0 * unit], 70.0, 1.5),
        Edit::paint(Region::line(corners, unit), band),
        Edit::clear(Region::circle(at(6.0, 6.0), 2.0 * unit)),
        Edit::clear_kind(
            Region::circle(at(-6.0, -6.0), 3.0 * unit),
            &world.recipe().scatter[0].name,
        ),
    ];
    blended
        .map(|edit| edit.blend(unit / 2.0).moves_water(false))
        .into_iter()
        .chain([Edit::remove(&trees[0])])
        .collect()
}

/// The edits that came with format 2, around a river that passes the origin from west to east.
pub fn beside_water(world: &World) -> [(&'static str, EditKey, Edit); 5] {
    let level = f64::from(world.water_level_at(0.0, 0.0).unwrap());
    let circle = |x: f64, z: f64| Region::circle([x, z], 6.0);
    let dam = Region::line([[20.0, -60.0], [20.0, 60.0]], 6.0);
    let canal = Region::line([[0.0, 0.0], [-10.0, 50.0]], 4.0);
    let poured = f64::from(world.height_at(-40.0, -50.0)) + 1.0;
    [
        ("canal", EditKey::new(9, 1), Edit::flatten(canal, level - 1.0).blend(2.0)),
        ("dam", EditKey::new(7, 2), Edit::flatten(dam, level + 2.0).blend(3.0)),
        ("pour", EditKey::new(3, 1).layer(1), Edit::pour(circle(-40.0, -50.0), poured).blend(4.0)),
        ("drain", EditKey::new(11, 2), Edit::drain(circle(-4.0, -1.0)).blend(3.0)),
        ("hole", EditKey::new(1, 3).layer(2), Edit::hole(circle(45.0, 45.0))),
    ]
}
