//! Unity's terrain.

use super::set::{EngineSet, rounded_text};
use crate::base::Result;

/// Unity clamps a terrain's width and height to these, in metres.
const MAX_WIDTH: f64 = 100_000.0;
const MAX_HEIGHT: f64 = 10_000.0;

pub(super) fn fill(set: &mut EngineSet<'_>) -> Result<String> {
    let size = set.nearest_side((5..=12).map(|power| (1 << power) + 1))?;
    set.resize(size, size - 1, set.spacing_for(size - 1))?;
    let [low, high] = set.range;
    let [west, north] = set.grid.origin();
    let extent = set.extent();
    let cells = (size - 1) as f64;
    let half = set.grid.spacing() / 2.0;

    set.add(&set.file("height.raw").range(set.range))?[0].south_first = true;
    // A control texture has texels on the corners, and a layer's texture between them.
    let splat =
        set.add_weights("splat", |export| export.size(cells).spacing(extent / (cells - 1.0)))?;
    set.add(&set.layer("color").size(cells).origin([west + half, north + half]))?;
    let holes = set
        .add_holes("Give it to TerrainData.SetHoles, with true where it is black.", |export| {
            export.size(cells).origin([west + half, north + half])
        })?;

    let [x, y, z, width, height] =
        [west, low, -(north + extent), extent, high - low].map(rounded_text);
    if extent > MAX_WIDTH {
        set.warnings.push(format!("Unity's terrain is at most {MAX_WIDTH} m wide, and this is {width}; export it in parts, with `size`, `spacing` and `origin`"));
    }
    if high - low > MAX_HEIGHT {
        set.warnings.push(format!("Unity's terrain is at most {MAX_HEIGHT} m high, and this is {height}; narrow it with `range`"));
    }
    let bands = set.bands().join(", ");
    Ok(format!(
        "Unity: GameObject > 3D Object > Terrain, then Terrain Settings > Import Raw
  File                        height.raw
  Depth                       Bit 16
  Resolution                  {size}
  Byte Order                  Windows
  Flip Vertically             off
  Terrain Size                X {width}  Y {height}  Z {width}
  Transform Position          X {x}  Y {y}  Z {z}
  Control Texture Resolution  {cells}
The sea is then at Y = 0. X points east and Z north.
color.png is a terrain layer of size {width} x {width}.
The red, green, blue and alpha of each {splat}*.png in turn are {bands}. Import them with sRGB off.
A row (x, y, z) of scatter.csv, if there is one, stands at (x, y, -z).
{holes}"
    ))
}
