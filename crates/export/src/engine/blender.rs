//! Blender.

use super::{Kit, typed};
use crate::Result;

pub(super) fn fill(kit: &mut Kit<'_>) -> Result<String> {
    for export in [kit.mesh(), kit.file("height.exr"), kit.layer("color"), kit.layer("normal")] {
        kit.add(&export)?;
    }
    let weights = kit.add_weights("weights", |export| export)?;
    let [width, depth] =
        kit.grid.size().map(|samples| typed((samples - 1) as f64 * kit.grid.spacing()));
    let clip = typed(kit.extent() * 4.0);
    Ok(format!(
        "Blender: File > Import > glTF 2.0, terrain.glb. It is in metres, with the sea at Z = 0.
  Clip End (view and camera)  {clip}
To displace a grid of {width} x {depth} m instead
  Texture      height.exr, Non-Color, extension Extend, Clamp off
  Coordinates  UV
  Strength     1
  Midlevel     0
Mix your own materials by {weights}_*.png.
A row (x, y, z) of scatter.csv, if there is one, stands at (x, -z, y).
"
    ))
}
