//! The files that the fixtures of version 2 import. They are in memory, since WebAssembly has no others.

use landform::{Loader, Raster};

fn bytes(count: usize) -> Vec<u8> {
    (0..count).map(|index| (index * index * 7 % 251) as u8).collect()
}

/// An Esri grid in degrees, with a void.
fn tile(west: f64, cell: f64) -> Vec<u8> {
    let height = |(index, byte): (usize, u8)| match index {
        26..=28 | 34..=36 => "-9999 ".to_owned(),
        _ => format!("{byte} "),
    };
    let heights: String = bytes(64).into_iter().enumerate().map(height).collect();
    format!("ncols 8\nnrows 8\nxllcorner {west}\nyllcorner 47\ncellsize {cell}\n{heights}").into()
}

#[cfg(feature = "import")]
fn picture() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 8, 8);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&bytes(256)).unwrap();
    file
}

pub fn give(loader: Loader) -> Loader {
    let floats = bytes(64).into_iter().flat_map(|byte| (f32::from(byte) / 255.0).to_le_bytes());
    let files = [
        ("west.asc", tile(8.0, 0.0004)),
        ("east.asc", tile(8.0032, 0.0005)),
        ("bytes.raw", bytes(2 * 8 * 8)),
        ("floats.r32", floats.collect()),
        #[cfg(feature = "import")]
        ("14-8600-5700.png", picture()),
    ];
    files.into_iter().fold(loader, |loader, (name, bytes)| {
        loader.raster(name, Raster::decode(name, &bytes).unwrap())
    })
}
