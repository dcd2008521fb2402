//! Elevation files as GDAL and image editors write them give the true ground.

use crate::{Desk, has_programs};
use landform::{Grid, World};

const UTM: &str = "-a_srs EPSG:32611 -a_ullr 500000 4000210 500210 4000000";

/// A desk with `slope.tif`: 21² cells of 10 m in UTM, 500 m high in the middle, rising eastwards at 45°.
fn slope() -> Option<Desk> {
    has_programs(&["gdal_translate", "gdalinfo"]).then(|| {
        let desk =
            Desk::with("World(height: [Plane(from: (-100, 0), to: (100, 0), range: (400, 600))])");
        desk.run("landform export w.ron -o local.tif --size 21 --spacing 10");
        translate(&desk, &format!("{UTM} -mo AREA_OR_POINT=Area local.tif slope.tif"));
        desk
    })
}

fn translate(desk: &Desk, words: &str) {
    desk.run(&format!("gdal_translate -q --config GDAL_PAM_ENABLED NO {words}"));
}

fn import(desk: &Desk, version: u32, params: &str) -> World {
    let recipe = format!("World(version: {version}, height: [Heightmap({params})])");
    desk.write("back.ron", recipe);
    World::load(desk.path("back.ron")).unwrap_or_else(|error| panic!("{error}"))
}

fn warnings(world: &World) -> String {
    world.warnings().into_iter().map(|warning| warning.message).collect()
}

/// It rises eastwards by `rise` a metre, from `middle`, and has no warning.
#[track_caller]
fn assert_ramp(world: &World, middle: f64, rise: f64) {
    for x in [-20.0, 0.0, 13.0] {
        let error = f64::from(world.height_at(x, 7.0)) - (middle + rise * x);
        assert!(error.abs() < 0.1, "off by {error} at {x} in {}", world.recipe().to_ron());
    }
    assert_eq!(warnings(world), "");
}

#[test]
fn every_kind_of_geotiff_equals_gdal_s_own_reading() {
    let desk = Desk::with("World(seed: 5, height: [Noise(size: 900), Terrace(height: 0.1)])");
    let Some(python) = desk.python_with("osgeo.gdal") else { return };
    desk.run("landform export w.ron -o land.tif --size 140x131 --spacing 30");
    let types = [
        ("Byte", "0 255"),
        ("Int16", "-3000 8000"),
        ("UInt16", "0 60000"),
        ("Int32", "-900000 900000"),
        ("UInt32", "0 900000"),
        ("Float32", "-500 900"),
        ("Float64", "-500 900"),
    ];
    let plain = ["NONE", "PACKBITS", "LZMA", "LERC", "LERC_DEFLATE", "LERC_ZSTD"];
    let predicted = ["LZW", "DEFLATE", "ZSTD"].map(|codec| [(codec, 1), (codec, 2), (codec, 3)]);
    let layouts = [
        "",
        "-co BLOCKYSIZE=1 -co BIGTIFF=YES",
        "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=16",
        "-co TILED=YES -co BLOCKXSIZE=128 -co BLOCKYSIZE=128",
    ];
    let mut jobs = Vec::new();
    for (kind, range) in types {
        for (codec, predictor) in
            [&plain.map(|codec| (codec, 1)), predicted.as_flattened()].concat()
        {
            for layout in layouts.iter().filter(|_| predictor < 3 || kind.starts_with("Float")) {
                for size @ [width, height] in [[1, 3], [32, 16], [140, 131]] {
                    let options = format!(
                        "-ot {kind} -scale 0 1 {range} -co COMPRESS={codec} -co PREDICTOR={predictor} {layout} -srcwin 0 0 {width} {height}"
                    );
                    jobs.push((size, options));
                }
            }
        }
    }
    let lines: Vec<_> = jobs.iter().map(|(_, options)| options.as_str()).collect();
    desk.write("jobs", lines.join("\n"));
    // One process, since starting GDAL takes far longer than a file does.
    let script = "from osgeo import gdal
for index, options in enumerate(open('jobs')):
    gdal.Translate(f'{index}.tif', 'land.tif', options=options).FlushCache()
    floats = gdal.Open(f'{index}.tif').ReadRaster(buf_type=gdal.GDT_Float32)
    open(f'{index}.r32', 'wb').write(floats)";
    let output = desk.command(python).args(["-c", script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(jobs.len() > 1000);
    for (index, (size, options)) in jobs.into_iter().enumerate() {
        let grid = Grid::new(size.map(|side| -15.0 * (side - 1) as f64), 30.0, size).unwrap();
        let mut heights = vec![0.0; grid.count()];
        let world = import(&desk, 2, &format!(r#"file: "{index}.tif""#));
        world.fill_heights(&grid, &mut heights).unwrap();
        assert!(heights == desk.floats(&format!("{index}.r32")), "{options}");
    }
}

#[test]
fn each_format_that_gdal_writes_gives_the_same_slope() {
    let Some(desk) = slope() else { return };
    for (options, name) in [
        ("-ot Float64 -co ENDIANNESS=BIG -co COMPRESS=LZW -co PREDICTOR=2", "big.tif"),
        ("-of COG -a_nodata -9999", "cog.tif"),
        ("-ot Int16 -scale 0 100 -40 360 -a_scale 0.25 -a_offset 10", "scaled.tif"),
        ("-ot UInt16 -co NBITS=11", "bits.tif"),
        ("-ot UInt16 -co PHOTOMETRIC=MINISWHITE", "white.tif"),
        ("-co NBITS=16", "half.tif"),
        ("-co PROFILE=BASELINE -co TFW=YES", "world.tif"),
        ("-of AAIGrid", "grid.dem"),
        ("-of XYZ", "points.xyz"),
        ("-of XYZ -co COLUMN_SEPARATOR=; -co ADD_HEADER_LINE=YES", "points.csv"),
    ] {
        translate(&desk, &format!("{options} slope.tif {name}"));
        assert_ramp(&import(&desk, 2, &format!("file: {name:?}")), 500.0, 1.0);
    }
}

#[test]
fn units_and_projections_give_metres_on_the_ground_in_every_version() {
    let Some(desk) = slope() else { return };
    for (options, more, middle, rise) in [
        // California's zone 3, in feet.
        ("-a_srs EPSG:2227 -a_ullr 6e6 2000210 6000210 2e6", "unit: Metres", 500.0, 1.0 / 0.3048),
        ("-a_srs EPSG:26911+6360", "", 152.4, 0.3048),
        ("-a_srs EPSG:32611+5715", "", -500.0, -1.0),
        ("-a_srs EPSG:26911+6358", "", -152.4, -0.3048),
        ("", "unit: Feet", 152.4, 0.3048),
        // At 60° north, an arc-second is 15.50 m wide, and the web's Mercator doubles lengths.
        ("-a_srs EPSG:4326 -a_ullr 10 60.0029167 10.0058333 59.9970833", "", 500.0, 10.0 / 15.5),
        ("-a_srs EPSG:3857 -a_ullr 0 8399948 420 8399528", "", 500.0, 0.9975),
        // On the Moon, a degree is 30,323 m long.
        (
            "-a_srs +proj=longlat~+R=1737400 -a_ullr 20 0.0105 20.021 -0.0105",
            "",
            500.0,
            10.0 / 30.323,
        ),
        // At its 60° north, this map's rows are twice as long as the ground.
        ("-a_srs +proj=eqc~+R=1737400 -a_ullr 0 1819506 420 1819296", "", 500.0, 1.0),
        ("-a_ullr 500000 4000420 500105 4000000", "", 500.0, 2.0),
        ("-a_ullr 500210 4000000 500000 4000210", "", 500.0, -1.0),
    ] {
        translate(&desk, &format!("{options} slope.tif a.tif"));
        let params = format!(r#"file: "a.tif", {more}"#);
        for version in [1, 2] {
            assert_ramp(&import(&desk, version, &params), middle, rise);
        }
    }
    translate(&desk, "-a_srs EPSG:2227 -a_ullr 6e6 2000210 6000210 2e6 slope.tif a.tif");
    assert!(warnings(&import(&desk, 2, r#"file: "a.tif""#)).contains("`unit: SurveyFeet`"));
}

#[test]
fn rows_that_start_in_the_south_do_not_mirror_the_land() {
    let Some(desk) = slope() else { return };
    desk.write("w.ron", "World(height: [Plane(from: (0, 0), to: (0, 100))])");
    desk.run("landform export w.ron -o a.tif --size 21 --spacing 10");
    translate(&desk, "-a_ullr 0 0 210 210 a.tif b.tif");
    for version in [1, 2] {
        assert_eq!(import(&desk, version, r#"file: "b.tif""#).height_at(0.0, -50.0), 0.5);
    }
}

#[test]
fn turned_cells_turn_the_land() {
    let Some(desk) = slope() else { return };
    translate(&desk, "-co PROFILE=BASELINE slope.tif a.tif");
    // Its rows run to the north-east, 3 north for 4 east.
    desk.write("a.tfw", "8\n6\n6\n-8\n1000\n1000\n");
    let world = import(&desk, 2, r#"file: "a.tif""#);
    assert!((world.height_at(40.0, -30.0) - 550.0).abs() < 0.01);
    assert!((world.height_at(30.0, 40.0) - 500.0).abs() < 0.01);
}

#[test]
fn missing_data_is_filled_however_it_is_marked() {
    let Some(desk) = slope() else { return };
    // Each has 40 more columns in the west, with no data.
    translate(&desk, "-a_nodata -9999 -srcwin -40 0 61 21 slope.tif wide.tif");
    for options in [
        "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 -co SPARSE_OK=YES",
        "-a_nodata none",
        "-a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK YES",
        "-a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK NO",
        "-a_nodata none -ot UInt16 -b 1 -b mask -co ALPHA=YES",
    ] {
        translate(&desk, &format!("{options} wide.tif a.tif"));
        for version in [1, 2] {
            let world = import(&desk, version, r#"file: "a.tif""#);
            assert_eq!(world.bounds(), [400.0, 600.0], "{options}");
            assert_eq!(world.height_at(200.0, 0.0), 500.0);
            assert_eq!(warnings(&world), "");
        }
        assert_eq!(import(&desk, 2, r#"file: "a.tif", missing: 7"#).height_at(-200.0, 0.0), 7.0);
    }
}

#[test]
fn an_export_with_no_map_covers_the_import_and_has_its_coordinates_with_no_version() {
    let Some(desk) = slope() else { return };
    translate(&desk, "-a_ullr 500000 4010500 510500 4000000 slope.tif wide.tif");
    desk.write("w.ron", r#"World(height: [Heightmap(file: "wide.tif")])"#);
    desk.run("landform export w.ron -o out.tif --size 21");
    for (place, height) in [("500250 4005000", "400"), ("510250 4005000", "600")] {
        let found =
            desk.run(&format!("gdallocationinfo -valonly -l_srs EPSG:32611 out.tif {place}"));
        assert_eq!(found.trim(), height);
    }
}

#[test]
fn tiles_join_and_a_piece_is_chosen_by_its_coordinates() {
    let Some(desk) = slope() else { return };
    for (name, window) in [("c", "0 0 11 21"), ("b", "11 0 10 9"), ("a", "9 9 12 12")] {
        translate(&desk, &format!("-srcwin {window} slope.tif tile_{name}.tif"));
    }
    assert_ramp(&import(&desk, 2, r#"file: "tile_*.tif""#), 500.0, 1.0);
    let crop = "crop: (west: 500080, south: 4000050, east: 500190, north: 4000160)";
    for name in ["slope.tif", "tile_*.tif"] {
        assert_ramp(&import(&desk, 2, &format!("file: {name:?}, {crop}")), 530.0, 1.0);
    }
    desk.write("w.ron", r#"World(height: [Heightmap(file: "slope.tif", crop: (west: 1, south: 1, east: 2, north: 2))])"#);
    desk.refuses("landform check w.ron", "500210");
    translate(&desk, "-a_srs EPSG:32612 tile_a.tif tile_d.tif");
    desk.write("w.ron", r#"World(height: [Heightmap(file: "tile_*.tif")])"#);
    desk.refuses(
        "landform check w.ron",
        "tile_d.tif: it is turned, or in another coordinate system",
    );
}

#[test]
fn the_place_on_earth_carries_through_to_exports() {
    let Some(desk) = slope() else { return };
    translate(&desk, "-a_srs EPSG:4326 -a_ullr 10 60.0021 10.0042 60 slope.tif degrees.tif");
    for (file, system, middle) in [
        ("slope.tif", "EPSG:32611", "500105 4000105"),
        ("degrees.tif", "EPSG:4326", "10.0021 60.00105"),
    ] {
        desk.write("w.ron", format!(r#"World(version: 3, map: (center: (70, 30), extent: 100, size: 11), height: [
            Heightmap(file: {file:?}, center: (50, 10)), Road(points: [(50, 10), (50, 60)], width: 1)])"#));
        for name in ["out.tif", "out.asc"] {
            desk.run(&format!("landform export w.ron -o {name}"));
            let height =
                desk.run(&format!("gdallocationinfo -valonly -l_srs {system} {name} {middle}"));
            assert!((height.trim().parse::<f64>().unwrap() - 500.0).abs() < 0.1, "{file} {name}");
        }
        assert!(desk.run("gdalsrsinfo -o epsg out.tif").contains(system));
        desk.run("landform export w.ron -o out.geojson");
        assert!(desk.run("gdalsrsinfo -o epsg out.geojson").contains(if file == "slope.tif" {
            system
        } else {
            "EPSG:4"
        }));
        let start = &desk.json("out.geojson")["features"][0]["geometry"]["coordinates"][0];
        for (axis, expected) in middle.split(' ').enumerate() {
            assert!(
                (start[axis].as_f64().unwrap() - expected.parse::<f64>().unwrap()).abs() < 1e-6,
                "{start}"
            );
        }
    }
}

#[test]
fn painted_pictures_give_their_grey() {
    if !has_programs(&["convert"]) {
        return;
    }
    let desk = Desk::new();
    for (options, name, grey) in [
        ("xc:gray(127)", "a.jpg", 127.0),
        ("xc:gray(127) -type Palette", "palette.tif", 127.0),
        ("xc:gray(127) -type Palette", "palette.png", 127.0),
        ("xc:gray(127) -define webp:lossless=true", "a.webp", 127.0),
        ("xc:white -depth 1 -compress none", "bit.tif", 255.0),
    ] {
        desk.run(&format!("convert -size 9x9 {options} {name}"));
        let world = import(&desk, 2, &format!("file: {name:?}, spacing: 1, range: (0, 255)"));
        assert_eq!(world.height_at(0.0, 0.0), grey, "{name}");
    }
}

#[test]
fn our_own_terrarium_comes_back_and_without_its_format_each_command_names_that() {
    let desk =
        Desk::with("World(height: [Plane(from: (-100, 0), to: (100, 0), range: (400, 600))])");
    desk.run("landform export w.ron -o a.png --layer terrarium --size 21 --spacing 10");
    assert_ramp(&import(&desk, 2, r#"file: "a.png", spacing: 10, format: Terrarium"#), 500.0, 1.0);
    import(&desk, 2, r#"file: "a.png", spacing: 10"#);
    for line in ["check back.ron", "sample back.ron 0,0", "export back.ron -o b.r32 --size 2"] {
        assert!(desk.expect(0, &format!("landform {line}"))[1].contains("`format: Terrarium`"));
    }
}
