//! Designed land, on the command line.

use crate::Desk;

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
