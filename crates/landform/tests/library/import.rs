//! Rasters: reading their files, and using them as terrain and as masks.

use crate::{cases, correlation, heights, square};
use landform::{Grid, Loader, Raster};
use proptest::prelude::*;
use std::io::Cursor;
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

const CODES: [u16; 6] = [0, 0x1234, 300, 65535, 7, 32768];

pub fn png(color: png::ColorType, depth: png::BitDepth, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 2);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

fn geotiff() -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut tiff = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
    let mut image = tiff.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-32768").unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[30.0, 30.0, 0.0][..]).unwrap();
    image.write_data(&[-5, 10, 10, 7, 10, -32768]).unwrap();
    file.into_inner()
}

pub const ESRI: &str = "NCOLS 3\r\nnrows 2\r\nxllcorner 0\r\nyllcorner 0\r\ncellsize 30\r\nNODATA_value -9999\r\n-5 10,0 1e1\r\n7 10 -9999\r\n";

fn files() -> Vec<(&'static str, Vec<u8>)> {
    let grey: Vec<_> = CODES.iter().flat_map(|code| code.to_be_bytes()).collect();
    vec![
        ("a.png", png(png::ColorType::Grayscale, png::BitDepth::Sixteen, &grey)),
        ("a.tif", geotiff()),
        ("a.asc", ESRI.into()),
    ]
}

#[test]
fn a_png_gives_its_grey_whatever_else_it_holds() {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    for (color, greys, alphas) in
        [(Grayscale, 1, 0), (GrayscaleAlpha, 1, 1), (Rgb, 3, 0), (Rgba, 3, 1)]
    {
        let bytes: Vec<_> = CODES
            .iter()
            .flat_map(|code| [code.to_be_bytes().repeat(greys), [9, 9].repeat(alphas)].concat())
            .collect();
        let raster =
            Raster::decode("misnamed.tif", &png(color, png::BitDepth::Sixteen, &bytes)).unwrap();
        assert_eq!((raster.size(), raster.values()), ([3, 2], &CODES.map(f32::from)[..]));
    }
}

#[test]
fn missing_data_never_reaches_the_terrain_or_its_range() {
    for (name, bytes) in &files()[1..] {
        let world = Loader::new()
            .raster("a", Raster::decode(name, bytes).unwrap())
            .ron(r#"World(height: [Heightmap(file: "a")])"#)
            .unwrap();
        assert_eq!(
            heights(&world, &Grid::new([-30.0, -15.0], 30.0, [3, 2]).unwrap()),
            [-5.0, 10.0, 10.0, 7.0, 10.0, 10.0]
        );
        assert_eq!(world.bounds(), [-5.0, 10.0]);
    }
}

#[test]
fn a_file_is_found_beside_its_recipe_and_eight_bits_warn() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("é.png"),
        png(png::ColorType::Grayscale, png::BitDepth::Eight, &[0, 51, 255, 0, 0, 0]),
    )
    .unwrap();
    let load = |text: &str| {
        std::fs::write(folder.path().join("a.ron"), text).unwrap();
        landform::World::load(folder.path().join("a.ron")).unwrap()
    };
    let terrain = load(
        r#"World(height: [Heightmap(file: "é.png", spacing: 2, range: (0, 500), outside: -1)])"#,
    );
    assert!(
        (terrain.height_at(0.0, -1.0) - 100.0).abs() < 1e-4 && terrain.height_at(2.5, 0.0) == -1.0
    );
    assert!(terrain.warnings()[0].message.contains("8 bits"));
    let masked = load(
        r#"World(fields: {"m": [Heightmap(file: "é.png", spacing: 2)]}, height: [Constant(value: 10, mask: "m")])"#,
    );
    assert!(masked.height_at(2.0, -1.0) == 10.0 && masked.warnings().is_empty());
}

#[test]
fn a_raster_is_exact_at_its_samples_anywhere_and_can_be_eroded() {
    let grid = square([0.0; 2], 20.0, 101);
    let values = heights(&crate::stack("Noise(size: 900, range: (50, 450))"), &grid);
    let loader = Loader::new().raster("a", Raster::new([101; 2], values.clone()).unwrap());
    let load = |more: &str| {
        loader.ron(&format!(r#"World(height: [Heightmap(file: "a", {more}])"#)).unwrap()
    };
    assert_eq!(
        heights(&load("spacing: 0.1, center: (1e9, 5))"), &square([1e9 - 5.0, 0.0], 0.1, 101)),
        values
    );
    let eroded = heights(&load("spacing: 20, center: (1000, 1000)), Erode(resolution: 96)"), &grid);
    assert!((0.8..0.9999).contains(&correlation(&eroded, &values)));
}

#[test]
fn files_that_are_cut_short_or_claim_an_absurd_size_are_refused_in_little_memory() {
    let mut bad: Vec<_> = files()
        .into_iter()
        .map(|(name, bytes)| (name, bytes[..bytes.len() * 2 / 3].to_vec()))
        .collect();
    let mut huge = Vec::new();
    png::Encoder::new(&mut huge, 16_000, 16_000)
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &[0; 9])
        .unwrap();
    bad.extend([
        ("a.png", huge),
        ("a.asc", ESRI.replace("3\r", "9999999999\r").into()),
        ("a.r16", vec![0; 7]),
        ("a.r32", vec![]),
        ("a.jpg", vec![1; 99]),
    ]);
    for (name, bytes) in bad {
        let memory = allocation_counter::measure(|| {
            assert!(Raster::decode(name, &bytes).unwrap_err().to_string().contains(name))
        });
        assert!(memory.bytes_max < 1 << 20, "{name}");
    }
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_holds_finite_values(file in 0..3usize, changes in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let (name, mut bytes) = files().swap_remove(file);
        let length = bytes.len();
        changes.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        if let Ok(raster) = Raster::decode(name, &bytes) {
            prop_assert!(raster.values().len() == raster.size()[0] * raster.size()[1] && raster.values().iter().all(|value| value.is_finite()));
        }
    }
}
