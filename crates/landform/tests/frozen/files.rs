//! The files that the fixtures import. They are in memory, since WebAssembly has no others.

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
fn picture(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&bytes(4 * (side * side) as usize)).unwrap();
    file
}

pub fn give(loader: Loader) -> Loader {
    let floats = bytes(64).into_iter().flat_map(|byte| (f32::from(byte) / 255.0).to_le_bytes());
    let place = landform::internal::example_place();
    let place = place.values();
    let rows: String = place
        .chunks(192)
        .take(80)
        .flat_map(|row| &row[..80])
        .map(|height| format!("{height} "))
        .collect();
    let codes =
        place[..192 * 120].iter().flat_map(|height| ((height * 100.0) as u16).to_be_bytes());
    let loader = loader
        .bytes(
            "place.r32",
            place.iter().flat_map(|height| height.to_le_bytes()).collect::<Vec<_>>(),
        )
        .bytes("place.r16", codes.collect::<Vec<_>>())
        .bytes(
            "place.asc",
            format!("ncols 80 nrows 80 xllcorner 0 yllcorner 0 cellsize 8 {rows}").into_bytes(),
        );
    let files = [
        ("west.asc", tile(8.0, 0.0004)),
        ("east.asc", tile(8.0032, 0.0005)),
        ("bytes.raw", bytes(2 * 8 * 8)),
        ("floats.r32", floats.collect()),
        #[cfg(feature = "import")]
        ("14-8600-5700.png", picture(8)),
        #[cfg(feature = "import")]
        ("place.png", picture(56)),
    ];
    files.into_iter().fold(loader, |loader, (name, bytes)| {
        loader.raster(name, Raster::decode(name, &bytes).unwrap())
    })
}
