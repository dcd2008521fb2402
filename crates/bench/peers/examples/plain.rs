//! The benchmark's island as a 16-bit PNG, written the usual way: `noise`, `rayon` and `image`.

use noise::{Fbm, MultiFractal, NoiseFn, Simplex};
use rayon::prelude::*;

const SIZE: usize = 4097;

fn main() -> Result<(), image::ImageError> {
    let noise =
        Fbm::<Simplex>::new(1).set_octaves(8).set_frequency(1.0 / 256.0).set_lacunarity(2.0);
    let mut codes = vec![0u16; SIZE * SIZE];
    codes.par_chunks_mut(SIZE).enumerate().for_each(|(row, codes)| {
        for (column, code) in codes.iter_mut().enumerate() {
            let (x, z) = (column as f64 - 2048.0, row as f64 - 2048.0);
            let fall = (((x * x + z * z).sqrt() - 950.0) / 950.0).clamp(0.0, 1.0);
            let height =
                (noise.get([x, z]) * 0.5 + 0.5).powi(3) * (1.0 - fall * fall * (3.0 - 2.0 * fall));
            *code = (height * 65535.0).round() as u16;
        }
    });
    let picture =
        image::ImageBuffer::<image::Luma<u16>, _>::from_raw(SIZE as u32, SIZE as u32, codes);
    picture
        .expect("there is a code for each pixel")
        .save(std::env::args().nth(1).expect("name a file"))
}
