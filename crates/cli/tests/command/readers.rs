//! Other people's programs confirm the values, the orientation and the scale.

use crate::{Desk, ISLET, RAMP, has, has_programs};
use serde_json::{Value, json};

/// Each sample's x, y and value, as GDAL reads them.
fn gdal(desk: &Desk, name: &str) -> Vec<[f64; 3]> {
    desk.run(&format!("gdal_translate -q -of XYZ {name} out.xyz"));
    let numbers: Vec<f64> =
        desk.text("out.xyz").split_whitespace().map(|word| word.parse().unwrap()).collect();
    numbers.as_chunks().0.to_vec()
}

#[test]
fn gdal_finds_each_sample_in_its_place() {
    if !has_programs(&["gdal_translate", "gdalinfo"]) {
        return;
    }
    let desk = Desk::with(RAMP);
    for name in ["a.tif", "a.asc"] {
        desk.run(&format!("landform export w.ron -o {name} --size 3x2"));
        let expected = [
            [100.0, -200.0, 0.0],
            [110.0, -200.0, 0.5],
            [120.0, -200.0, 1.0],
            [100.0, -210.0, 2.0],
            [110.0, -210.0, 2.5],
            [120.0, -210.0, 3.0],
        ];
        assert_eq!(gdal(&desk, name), expected, "{name}");
    }
    assert!(desk.run("gdalinfo a.tif").contains("AREA_OR_POINT=Point"));
    let values = |name| gdal(&desk, name).iter().map(|sample| sample[2]).collect::<Vec<_>>();
    desk.run("landform export w.ron -o a.png --size 3x2 --range 0,1");
    assert_eq!(values("a.png")[..3], [0.0, 32768.0, 65535.0]);

    desk.write("w.ron", "World(height: [Constant(value: 0x1234)])");
    desk.write("b.hdr", "ENVI\nsamples = 2\nlines = 2\nbands = 1\ndata type = 12\nbyte order = 0\ninterleave = bsq\n");
    for name in ["b.r16", "c.png"] {
        desk.run(&format!("landform export w.ron -o {name} --size 2 --range 0,65535"));
        assert_eq!(values(name), [4660.0; 4], "{name}");
    }
}

#[test]
fn an_interlaced_png_is_imported() {
    if !has_programs(&["convert"]) {
        return;
    }
    let desk =
        Desk::with(r#"World(height: [Heightmap(file: "b.png", spacing: 1, range: (0, 65535))])"#);
    desk.run("landform export classic -o a.png --size 33");
    desk.run("convert a.png -interlace PNG b.png");
    desk.run("landform export w.ron -o c.png --size 33 --spacing 1 --range 0,65535");
    assert!(desk.read("b.png")[28] == 1 && desk.picture("c.png") == desk.picture("a.png"));
}

#[test]
fn pngcheck_accepts_every_layer() {
    if !has_programs(&["pngcheck"]) {
        return;
    }
    let desk = Desk::with(ISLET);
    for layer in [
        "height",
        "color",
        "hillshade",
        "shaded",
        "normal",
        "slope",
        "band",
        "weights",
        "splat",
        "terrarium",
        "water",
        "discharge",
    ] {
        for name in desk
            .run(&format!("landform export w.ron -o a.png --layer {layer} --size 65x33"))
            .lines()
        {
            assert!(desk.run(&format!("pngcheck {name}")).contains("(65x33, "), "{layer}");
        }
    }
}

#[test]
fn openexr_reads_three_channels_of_floats() {
    if !has_programs(&["exrheader", "exrmaketiled"]) {
        return;
    }
    let desk = Desk::with(RAMP);
    desk.run("landform export w.ron -o a.exr --size 3x2");
    let header = desk.run("exrheader a.exr");
    assert!(
        header.matches("32-bit floating-point").count() == 3 && header.contains("(0 0) - (2 1)"),
        "{header}"
    );
    // The copy is one plain tile, which ends with each row's blue, green and red.
    desk.run("exrmaketiled -z none a.exr b.exr");
    let copy = desk.read("b.exr");
    desk.write("tail", &copy[copy.len() - 72..]);
    assert_eq!(
        desk.floats("tail"),
        [[0.0, 0.5, 1.0].repeat(3), [2.0, 2.5, 3.0].repeat(3)].concat()
    );
}

#[test]
fn numpy_reads_the_array() {
    let desk = Desk::with(RAMP);
    let Some(python) = desk.python_with("numpy") else { return };
    desk.run("landform export w.ron -o a.npy --size 3x2");
    let printed =
        desk.run(&format!("{python} -c import~numpy;print(numpy.load('a.npy').tolist())"));
    assert_eq!(printed.trim(), "[[0.0, 0.5, 1.0], [2.0, 2.5, 3.0]]");
}

#[test]
fn the_khronos_validator_has_no_error_and_no_warning() {
    let desk = Desk::with(ISLET);
    let modules = desk
        .command("npm root -g")
        .output()
        .map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned())
        .unwrap_or_default();
    let validator = std::path::Path::new(&modules).join("gltf-validator");
    if !has("npm's gltf-validator", validator.is_dir()) {
        return;
    }
    let script = "require(process.argv[1]).validateBytes(new Uint8Array(require('fs').readFileSync('a.glb'))).then(report => console.log(JSON.stringify(report)))";
    for flags in [
        "--size 256",
        "--size 255 --trees nodes",
        "--max-error 1 --trees merged",
        "--size 2 --origin 1e9,-1e9",
        "--for blender",
    ] {
        match flags {
            "--for blender" => std::fs::rename(
                desk.path(desk.run("landform export w.ron --for blender").lines().next().unwrap()),
                desk.path("a.glb"),
            )
            .unwrap(),
            _ => drop(desk.run(&format!("landform export w.ron -o a.glb {flags}"))),
        }
        let report: Value = serde_json::from_slice(
            &desk.command("node -e").arg(script).arg(&validator).output().unwrap().stdout,
        )
        .unwrap();
        assert_eq!(
            [&report["issues"]["numErrors"], &report["issues"]["numWarnings"]],
            [&json!(0); 2],
            "{flags}: {:#}",
            report["issues"]
        );
    }
}

#[test]
fn assimp_finds_the_meshes_in_their_place() {
    if !has_programs(&["assimp"]) {
        return;
    }
    let desk = Desk::with(RAMP);
    for name in ["a.glb", "a.obj"] {
        desk.run(&format!("landform export w.ron -o {name} --size 3x2"));
        let info = desk.run(&format!("assimp info {name}"));
        assert!(
            info.contains("(100.000000 0.000000 200.000000)")
                && info.contains("(120.000000 3.000000 210.000000)"),
            "{info}"
        );
    }
}

#[test]
fn admesh_finds_one_closed_solid_of_the_right_volume() {
    if !has_programs(&["admesh"]) {
        return;
    }
    for (recipe, flags, volume) in [
        (RAMP, "--size 3x2 --base 1", "500.0"),
        (ISLET, "--max-error 0.5", ""),
        (ISLET, "--size 40x30", ""),
    ] {
        let desk = Desk::with(recipe);
        desk.run(&format!("landform export w.ron -o a.stl {flags}"));
        let report = desk.run("admesh a.stl").split_whitespace().collect::<Vec<_>>().join(" ");
        let parts = format!("Number of parts : 1 Volume : {volume}");
        for line in [
            "Total disconnected facets : 0 0",
            "Degenerate facets : 0",
            "Facets reversed : 0",
            "Backwards edges : 0",
            "Normals fixed : 0",
            &parts,
        ] {
            assert!(report.contains(line), "{flags}: {report}");
        }
    }
}

#[test]
fn tiled_draws_the_bands() {
    if !has_programs(&["tmxrasterizer"]) {
        return;
    }
    let desk = Desk::with(ISLET);
    desk.run("landform export w.ron -o a&b.tmx --size 30x20");
    desk.run("landform export w.ron -o bands.png --layer band --size 30x20");
    desk.run("tmxrasterizer a&b.tmx drawn.png");
    let (drawn, world) =
        (desk.picture("drawn.png").into_rgba8(), landform::World::from_ron(ISLET).unwrap());
    for (x, y, band) in desk.picture("bands.png").into_luma8().enumerate_pixels() {
        assert_eq!(
            drawn.get_pixel(16 * x + 8, 16 * y + 8).0,
            world.bands()[usize::from(band[0])].color.0
        );
    }
}

#[test]
fn rivers_lie_on_the_water_of_a_geotiff() {
    if !has_programs(&["ogrinfo", "gdallocationinfo"]) {
        return;
    }
    let desk = Desk::with(ISLET);
    desk.run("landform export w.ron -o r.geojson");
    desk.run("landform export w.ron -o level.tif --layer water_level --spacing 1");
    let features = desk.json("r.geojson")["features"].as_array().unwrap().clone();
    assert!(
        features.len() > 3
            && desk
                .run("ogrinfo -so -al r.geojson")
                .contains(&format!("Feature Count: {}", features.len()))
    );
    assert!(!desk.run("ogrinfo -so -al r.geojson").contains("WGS 84"));
    for point in features.iter().take(4).map(|feature| &feature["geometry"]["coordinates"][1]) {
        let level: f64 = desk
            .run(&format!("gdallocationinfo -valonly -geoloc level.tif {} {}", point[0], point[1]))
            .trim()
            .parse()
            .unwrap();
        assert!((level - point[2].as_f64().unwrap()).abs() < 1.5, "{level} at {point}");
    }
}

#[test]
fn projected_geojson_says_so_and_can_be_in_the_longitude_and_latitude_that_gdal_finds() {
    if !has_programs(&["gdal_translate", "ogr2ogr"]) {
        return;
    }
    let desk = Desk::with(
        r#"World(version: 3, map: (extent: 200), height: [Heightmap(file: "dem.tif"), Road(points: [(-50, 20), (60, -40)])])"#,
    );
    desk.write("flat.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n90 90 90 90");
    // UTM in the south, a Lambert projection in feet, and Web Mercator.
    for (system, corners) in [
        ("EPSG:32756", "334000 6252000 334400 6251600"),
        ("EPSG:2229", "6480000 1850000 6481200 1848800"),
        ("EPSG:3857", "1000000 6000000 1000600 5999400"),
    ] {
        desk.run(&format!("gdal_translate -q -a_srs {system} -a_ullr {corners} flat.asc dem.tif"));
        let [_, warnings] = desk.expect(0, "landform export w.ron -o own.geojson");
        assert!(warnings.contains("web map") && warnings.contains("--lon-lat"), "{warnings}");
        let [_, warnings] = desk.expect(0, "landform export w.ron -o web.geojson --lon-lat");
        assert!(!warnings.contains("web map") && desk.json("web.geojson")["crs"].is_null());

        let converted = desk.run("ogr2ogr -f GeoJSON -lco RFC7946=YES /vsistdout/ own.geojson");
        let [ours, theirs] = [desk.json("web.geojson"), serde_json::from_str(&converted).unwrap()]
            .map(|file: Value| file["features"][0]["geometry"]["coordinates"][0].clone());
        // That is about 2 m, by which the choices of a datum shift can differ.
        let is_near = |axis: usize| {
            (ours[axis].as_f64().unwrap() - theirs[axis].as_f64().unwrap()).abs() < 2e-5
        };
        assert!(is_near(0) && is_near(1), "{system}: {ours} for {theirs}");
    }
    desk.refuses("landform export w.ron -o a.tif --lon-lat", "only a .geojson");
    desk.refuses("landform export classic -o a.geojson --lon-lat", "no place on Earth");
}
