//! Edits that a server manages, and the saves that a patched game opens.

use crate::edits::{any_edits, disc, edited, made};
use crate::{HILLS, bits, cases, field, heights, square, world};
use landform::{Change, Edit, EditKey, Edits, Outline, Region, World};
use proptest::prelude::*;
use std::collections::BTreeMap;

fn key() -> impl Strategy<Value = EditKey> {
    let time = prop_oneof![0..300u64, any::<u64>()];
    (time, 0..3u32, 0..2u32)
        .prop_map(|(time, author, layer)| EditKey::new(time, author).layer(layer))
}

fn saved(edits: &Edits) -> Edits {
    Edits::from_bytes(&edits.to_bytes()).unwrap()
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn any_order_of_arrival_gives_the_same_world(
        (origin, numbers) in any_edits(),
        keys in prop::collection::btree_set(key(), 14),
        order in Just(Vec::from_iter(0..14)).prop_shuffle(),
    ) {
        let plain = world(HILLS);
        let pushed = made(&plain, origin, numbers);
        let keyed: Vec<_> = keys.into_iter().zip(pushed.iter().cloned()).collect();
        let mut arrived = Edits::new();
        for &(key, ref edit) in order.iter().filter_map(|&index: &usize| keyed.get(index)) {
            arrived.insert(key, Edit::dig(disc(9.0), 5.0));
            arrived.insert(key, edit.clone());
        }
        let sorted = Edits::from_keyed(keyed);
        let grid = square([origin - 80.0; 2], 4.0, 40);
        let look = |edits: &Edits| {
            let world = plain.with_edits(edits).unwrap();
            (["height", "water"].map(|name| bits(&field(&world, name, &grid))), world.color_at(origin, origin))
        };
        let json = serde_json::from_str(&serde_json::to_string(&arrived).unwrap()).unwrap();
        for copy in [saved(&arrived), json, arrived] {
            prop_assert!(copy == sorted && look(&copy) == look(&pushed));
            let [own, theirs] = [&copy, &sorted].map(|edits| plain.with_edits(edits).unwrap().fingerprint());
            prop_assert_eq!(own, theirs);
        }
    }

    #[test]
    fn a_list_agrees_with_a_plain_map(
        changes in prop::collection::vec((key(), prop::array::uniform2(-40..40i32), 0..4u8), 0..900),
    ) {
        let mut edits = Edits::new();
        let mut map = BTreeMap::new();
        let mut snapshot = (edits.clone(), map.clone());
        for (index, (key, at, kind)) in changes.into_iter().enumerate() {
            let edit = Edit::dig(Region::circle(at.map(f64::from), 2.0), 1.0);
            match kind {
                0 => prop_assert_eq!(edits.remove(key), map.remove(&key)),
                _ => prop_assert_eq!(edits.insert(key, edit.clone()), map.insert(key, edit)),
            }
            if index == 300 {
                snapshot = (edits.clone(), map.clone());
            }
        }
        edits.remove_layer(1);
        map.retain(|key, _| key.layer != 1);
        let [from, to] = [[-9.5, 3.5], [20.5, 30.5]];
        for (edits, map) in [snapshot, (edits, map)] {
            let all = || map.iter().map(|(&key, edit)| (key, edit));
            prop_assert!(edits.keyed().eq(all()) && all().all(|(key, edit)| edits.get(key) == Some(edit)));
            let is_near = |(_, edit): &(EditKey, &Edit)| {
                let [first, last] = edit.corners().unwrap();
                (0..2).all(|axis| first[axis] <= to[axis] && from[axis] <= last[axis])
            };
            let near = edits.within(from, to).unwrap();
            prop_assert_eq!(&near, &all().filter(is_near).collect::<Vec<_>>());
            let mut alone = Edits::from_keyed(near.into_iter().map(|(key, edit)| (key, edit.clone())));
            let fingerprint = edits.fingerprint_within(from, to).unwrap();
            prop_assert_eq!(alone.fingerprint_within(from, to).unwrap(), fingerprint);
            prop_assert!(alone.pop().is_none() || alone.fingerprint_within(from, to).unwrap() != fingerprint);
        }
    }
}

#[test]
fn an_edit_tells_its_kind_and_values_and_one_of_format_1_moves_no_water() {
    let edit = Edit::dig(Region::circle([1.0, 2.0], 3.0), 4.0).blend(5.0);
    let Change::Raise { region, by: -4.0 } = edit.change() else { panic!("{edit:?}") };
    assert_eq!(*region.outline(), Outline::Circle { center: [1.0, 2.0], radius: 3.0 });
    assert!(edit.blend_width() == 5.0 && edit.is_moving_water());
    let first = r#"{"action":{"Raise":{"region":{"Circle":{"center":[1,2],"radius":3}},"by":-4}},"blend":5}"#;
    let list = format!(r#"{{"version":1,"rasters":[],"edits":[{first}]}}"#);
    let read: Edits = serde_json::from_str(&list).unwrap();
    assert!(read.iter().eq([&edit.moves_water(false)]));
}

#[test]
fn a_save_is_refused_by_other_ground_unless_forced_and_opens_after_a_rename() {
    let plain = world(HILLS);
    let edits = Edits::from_iter([
        Edit::flatten(disc(90.0), 20.0),
        Edit::paint(disc(50.0), "cliff"),
        Edit::clear_kind(disc(50.0), "pine"),
    ]);
    plain.with_edits(&edits).unwrap();
    let save = saved(&edits);
    let other = plain.with_seed(6);
    assert!(other.with_edits(&save).unwrap_err().to_string().contains("other ground"));
    assert_eq!(other.with_edits(&save.clone().forced()).unwrap().height_at(0.0, 0.0), 20.0);
    assert!(other.with_edits(&edits).is_ok());

    let patched = world(&HILLS.replace("\"cliff\"", "\"crag\"").replace("\"pine\"", "\"fir\""));
    let opened = patched.with_edits(&save).unwrap();
    let skipped: Vec<_> =
        opened.skipped_edits().into_iter().map(|own| (own.name, own.count)).collect();
    assert_eq!(skipped, [("cliff".into(), 1), ("pine".into(), 1)]);
    let unpainted = edited(&patched, [Edit::flatten(disc(90.0), 20.0)]);
    assert!(opened.color_at(0.0, 0.0) == unpainted.color_at(0.0, 0.0) && *opened.edits() == save);
}

#[test]
fn a_patch_changes_only_the_fingerprints_of_what_it_changes() {
    let text = r##"World(version: 3, seed: 1, sea: true, height: [Noise(size: 900, range: (-9, 99))],
        fields: {"damp": [Noise(size: 70)], "dust": [Noise(size: 80)]},
        bands: [(name: "sand", color: "#ccb070", below: 5), (name: "grass", color: "#40b050")],
        scatter: [(name: "oak", spacing: 9, on: ["grass"], seed: 2), (name: "fern", spacing: 3, density: "damp"),
            (name: "rock", spacing: 4, clear_of: ["fern"], variants: 2)])"##;
    let before = world(text).fingerprints();
    for (old, new, changed) in [
        ("#ccb070", "#ffffff", "....."),
        ("\"grass\"", "\"lawn\"", "....."),
        ("\"oak\"", "\"elm\"", "....."),
        ("size: 80", "size: 81", "....."),
        ("variants: 2", "variants: 3", "....."),
        ("below: 5", "below: 6", "..x.."),
        ("size: 70", "size: 71", "...xx"),
        ("spacing: 4", "spacing: 5", "....x"),
        ("sea: true", "sea: false", ".xxxx"),
        ("seed: 1", "seed: 3", "xxxxx"),
    ] {
        let after = world(&text.replace(old, new)).fingerprints();
        let [own, theirs] = [&before, &after]
            .map(|all| [vec![all.ground, all.water], all.scatter.clone()].concat());
        let found: String =
            own.iter().zip(theirs).map(|(a, b)| if *a == b { '.' } else { 'x' }).collect();
        assert_eq!(found, changed, "{new}");
    }
}

#[test]
fn merged_edits_keep_the_ground_within_the_error_and_the_rest_as_they_were() {
    let plain = world(HILLS);
    let edit = |index: u32| {
        let (sin, cos) = libm::sincos(2.4 * f64::from(index));
        let place = Region::circle([sin, cos].map(|part| part * f64::from(index % 23)), 1.5);
        match index % 50 {
            0 => Edit::flatten(place, f64::from(plain.height_at(0.0, 0.0))).blend(6.0),
            1 => Edit::paint(place, "cliff"),
            2 => Edit::raise(Region::circle([30.0, 0.0], 20.0), 0.05).blend(4.0),
            _ => Edit::dig(place, 0.1).blend(2.0),
        }
    };
    let wall = Edit::raise(Region::circle([5.0, 5.0], 2.0), 3.0);
    let world = edited(&plain, (0..1000).map(edit).chain([wall]));
    let merged = world.merge_edits([-35.0; 2], [35.0; 2], 0.03).unwrap();
    assert_eq!(merged.len(), 20 + 20 + 1 + 1);
    let grid = square([-40.03; 2], 0.173, 460);
    let [before, after] =
        [&world, &plain.with_edits(&saved(&merged)).unwrap()].map(|world| heights(world, &grid));
    let worst = before.iter().zip(after).map(|(a, b)| (a - b).abs()).fold(0.0, libm::fmaxf);
    assert!(worst <= 0.03, "{worst}");

    let says = |world: &World, side: f64| {
        world.merge_edits([-side; 2], [side; 2], 0.03).unwrap_err().to_string()
    };
    assert!(says(&world, 300.0).contains("512 m"));
    let sheer = |x| Edit::dig(Region::circle([f64::from(x) / 9.0, 0.0], 2.0), 1.0);
    assert!(says(&edited(&plain, (0..99).map(sheer)), 35.0).contains("too sharp"));
}
