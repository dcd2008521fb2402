//! Designed land, on the command line.

use crate::{Desk, has_gl};

#[test]
fn geojson_has_roads_their_crossings_and_drawn_water() {
    let desk = Desk::with("World(map: (extent: 1000), height: [Constant(value: 30), River(points: [(0, -400), (0, 400)]),
        Lake(center: (300, 300), radius: 60, level: 28), Road(points: [(-200, 100), (200, 100)], width: 5)])");
    desk.run("landform export w.ron -o a.geojson");
    let file = desk.json("a.geojson");
    let features = file["features"].as_array().unwrap();
    let kinds: Vec<_> = features
        .iter()
        .map(|one| {
            [&one["properties"]["kind"], &one["geometry"]["type"]]
                .map(|text| text.as_str().unwrap())
        })
        .collect();
    assert_eq!(
        kinds,
        [
            ["river", "LineString"],
            ["lake", "Polygon"],
            ["road", "LineString"],
            ["crossing", "Point"]
        ]
    );
    assert_eq!(
        features[2]["geometry"]["coordinates"][0],
        serde_json::json!([-200.0, -100.0, 30.0])
    );
    assert!(features[3]["geometry"]["coordinates"][0].as_f64().unwrap().abs() < 2.0);
}

#[test]
fn a_road_that_cannot_be_built_stops_a_check_and_an_export() {
    let desk = Desk::with(
        "World(height: [Plane(from: (0, 0), to: (200, 0), range: (9, -9)), Road(points: [(0, 0), (300, 40)])])",
    );
    for command in ["check w.ron", "export w.ron -o a.png --size 9", "sample w.ron 5,5"] {
        desk.refuses(&format!("landform {command}"), "cannot be built at 300,40");
    }
}

/// Its road ends in the sea, at (300, 40).
const STUCK: &str = "World(version: 3, map: (extent: 800, size: 101),
    height: [Plane(from: (0, 0), to: (200, 0), range: (9, -9)), Road(points: [(0, 0), (300, 40)])])";

/// The middle of a picture's pixels that have exactly one colour.
fn centroid(desk: &Desk, name: &str, color: [u8; 3]) -> [f64; 2] {
    let picture = desk.picture(name).into_rgb8();
    let marked: Vec<_> = picture.enumerate_pixels().filter(|pixel| pixel.2.0 == color).collect();
    assert!(marked.len() > 100, "{name} has no ring");
    let sums = marked.iter().fold([0, 0], |[x, y], pixel| [x + pixel.0, y + pixel.1]);
    sums.map(|sum| f64::from(sum) / marked.len() as f64)
}

#[test]
fn a_stuck_road_is_ringed_on_shaded_maps_and_no_data_is_written() {
    let desk = Desk::with(STUCK);
    let [written, errors] = desk.expect(1, "landform export w.ron --size 201");
    assert!(written == "shaded.png\n" && errors.contains("cannot be built at 300,40"), "{errors}");
    assert_eq!(desk.list(""), ["shaded.png", "shaded.png.json", "w.ron"]);
    assert_eq!(centroid(&desk, "shaded.png", [255, 0, 0]), [175.0, 110.0]);

    // The second run finds its tiles finished, and still fails.
    for _ in 0..2 {
        desk.expect(1, "landform export w.ron -o h.png --layer hillshade --size 201 --tile 151");
        assert_eq!(centroid(&desk, "h_x1_y0.png", [0; 3]), [25.0, 110.0]);
    }
}

#[test]
fn a_stuck_road_is_ringed_on_a_render() {
    if !has_gl() {
        return;
    }
    let desk = Desk::with(STUCK);
    let line = "landform render w.ron -o a.png --camera map --quality low --resolution 200x200";
    assert!(desk.expect(1, line)[1].contains("cannot be built at 300,40"));
    let [x, y] = centroid(&desk, "a.png", [255, 0, 0]);
    assert!((x - 174.5).hypot(y - 109.5) < 0.5, "{x}, {y}");
}

/// Two villages, and a river between them that runs north and south.
pub const VILLAGES: &str = r##"World(version: 3, map: (extent: 2000, size: 401),
    height: [Plane(from: (0, -1000), to: (0, 1000), range: (60, 20)), River(points: [(0, -1500), (0, 1500)], width: 12)],
    bands: [(name: "grass", color: "#60b060")],
    sites: [(name: "a \"b\"", spacing: 1000, chance: 0, at: [(-500, 0), (500, 0)])],
    networks: [(between: "a \"b\"", width: 4)])"##;

#[test]
fn sites_and_their_road_reach_geojson_the_glb_and_the_atlas() {
    let desk = Desk::with(VILLAGES);
    desk.run("landform export w.ron -o a.geojson");
    let file = desk.json("a.geojson");
    let of_kind = |kind: &str| -> Vec<_> {
        let features = file["features"].as_array().unwrap().iter();
        features.filter(|one| one["properties"]["kind"] == kind).collect()
    };
    let (sites, roads) = (of_kind("site"), of_kind("road"));
    assert_eq!((sites.len(), roads.len(), of_kind("crossing").len()), (2, 1, 1));
    assert_eq!(sites[0]["properties"]["name"], "a \"b\"");
    for end in ["from", "to"] {
        let is_end =
            |site: &&&serde_json::Value| site["properties"]["id"] == roads[0]["properties"][end];
        assert_eq!(sites.iter().filter(is_end).count(), 1);
    }

    desk.run("landform export w.ron -o a.glb --size 65");
    assert!(String::from_utf8_lossy(&desk.read("a.glb")).contains(r#""name":"bridges""#));

    // A pixel is 10 m wide, so the road is narrower than one.
    desk.run("landform export w.ron -o a.png --layer atlas --size 201");
    let atlas = desk.picture("a.png").into_rgb8();
    let is_marked = |column: u32, row: u32| {
        let [own, bare] = [row, 40].map(|row| atlas.get_pixel(column, row).0);
        (0..3).any(|part| own[part].abs_diff(bare[part]) > 30)
    };
    assert!((55..=145).all(|column| (80..=120).any(|row| is_marked(column, row))));
    assert!((80..=120).all(|row| !is_marked(20, row)));
}
