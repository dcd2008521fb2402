//! Godot, with or without Terrain3D.
//!
//! Terrain3D 1.0 takes an import's position in metres and snaps it to a region, and later code takes
//! it in vertices. The two agree on whole regions at a vertex spacing of 1, so the note imports at
//! that spacing, and sets the true one afterwards.

use super::set::{EngineSet, rounded_text};
use crate::base::Result;
use crate::plan::format::Format;
use crate::plan::layer::Layer;
use landform::Grid;

/// Terrain3D's limits, the first two in metres.
const SPACINGS: std::ops::RangeInclusive<f64> = 0.25..=100.0;
const SPACINGS_IN_A_METRE: f64 = 20.0;
const REGIONS: [f64; 5] = [1024.0, 512.0, 256.0, 128.0, 64.0];
const REGIONS_FROM_ORIGIN: f64 = 16.0;
const MAX_POSITION: f64 = 8192.0;
const MAX_TEXTURES: usize = 32;

/// The `.import` file that stops Godot from importing a CSV as a translation.
const KEEP: &str = "[remap]\n\nimporter=\"keep\"\n";

pub(super) fn fill(set: &mut EngineSet<'_>) -> Result<String> {
    // A region has as many cells as samples.
    let size = set.nearest_side((6..=14).map(|power| 1 << power))?;
    let spacing = spacing(set, size);
    set.resize(size, size, spacing)?;
    let (region, position) = place(set)?;

    set.add(&set.file("height.exr"))?;
    set.add(&set.layer("color"))?[0].layer = Layer::Tint;
    let splat = set.add_weights("splat", |export| export)?;
    // Whole cells of the same ground, and few enough for one mesh.
    let kept = size.min(4096) as f64;
    set.add(&set.mesh().size(kept + 1.0).spacing(spacing * size as f64 / kept))?;
    let bands = set.bands();
    let control = if bands.len() <= MAX_TEXTURES {
        let control = &mut set.add(&set.file("control.exr"))?[0];
        (control.layer, control.range) = (Layer::Control, None);
        "control.exr"
    } else {
        set.warnings.push(format!("Terrain3D has at most {MAX_TEXTURES} textures, so there is no control map; use fewer bands"));
        "none"
    };
    if !set.world.scatter_kinds().is_empty() {
        set.add_text("scatter.csv.import", Format::Text, KEEP.to_owned());
    }

    let origin = set.grid.origin();
    let [east, south] = [0, 1].map(|axis| rounded_text(position[axis] * spacing - origin[axis]));
    let shift = if [&east, &south] == ["0"; 2] {
        String::new()
    } else {
        let cure = format!("move the scatter and the splines by X {east}  Z {south}");
        set.warnings.push(format!("Terrain3D imports only at whole regions near its origin, so the land lies there; {cure}"));
        format!("Terrain3D cannot lie in the land's own place, so with it {cure}.\n")
    };
    let [x, z] = position.map(rounded_text);
    let spacing = rounded_text(spacing);
    let textures: Vec<_> =
        (0..).zip(&bands).map(|(id, name): (usize, _)| format!("{id} {name}")).collect();
    let textures = textures.join(", ");
    let bands = bands.join(", ");
    Ok(format!(
        "Godot: drag terrain.glb into a scene. It is in metres, in its place, with the sea at Y = 0.
With Terrain3D instead, open addons/terrain_3d/tools/importer.tscn, and leave its vertex spacing at 1
  Height File Name   height.exr ({size} x {size}, in metres)
  Control File Name  {control}
  Color File Name    color.png, or none once you have textures
  Region Size        {region}
  Import Position    X {x}  Z {z}
  Import Scale       1
  Height Offset      0
Run the import and save it. Then, on the Terrain3D in your own scene, set
  Vertex Spacing     {spacing}
  Texture ids        {textures}
{shift}For a shader of your own, the red, green, blue and alpha of each {splat}*.png in turn are {bands}.
A row (x, y, z) of scatter.csv, if there is one, stands at (x, y, z).
"
    ))
}

/// The stated spacing, or else the least one that covers the map and that Terrain3D accepts.
fn spacing(set: &mut EngineSet<'_>, cells: usize) -> f64 {
    let asked = set.spacing_for(cells);
    let snapped = (asked * SPACINGS_IN_A_METRE - 1e-9).ceil() / SPACINGS_IN_A_METRE;
    if !SPACINGS.contains(&asked) {
        let [min, max] = [SPACINGS.start(), SPACINGS.end()];
        set.warnings.push(format!("Terrain3D's vertex spacing is from {min} to {max} m, and this is {}; choose another `size`", rounded_text(asked)));
        return asked;
    }
    if set.export.size.and(set.export.spacing).is_none() {
        return snapped;
    }
    if (snapped - asked).abs() > 1e-9 {
        set.warnings.push(format!("Terrain3D snaps its vertex spacing to 0.05 m, so {asked} would stretch the land; set `spacing` to {snapped}"));
    }
    asked
}

/// The size of a region, and the first sample's position in vertices. If no origin is stated, the
/// grid can move to the corner of a region.
fn place(set: &mut EngineSet<'_>) -> Result<(f64, [f64; 2])> {
    let size = set.grid.size()[0] as f64;
    let spacing = set.grid.spacing();
    let asked = set.grid.origin().map(|corner| corner / spacing);
    let snap = |region: f64, position: [f64; 2]| {
        let position = position.map(|at| (at / region).round() * region + 0.0);
        let reach = REGIONS_FROM_ORIGIN * region;
        let fits = |at: &f64| at.abs() <= MAX_POSITION && -reach <= *at && at + size <= reach;
        (region <= size && position.iter().all(fits)).then_some((region, position))
    };
    let mut near = REGIONS.into_iter().filter_map(|region| snap(region, asked));
    if let Some(exact) =
        near.clone().find(|(_, at)| (0..2).all(|axis| (at[axis] - asked[axis]).abs() < 1e-6))
    {
        return Ok(exact);
    }
    // An eighth of the side may be lost to that.
    let is_close =
        |(_, at): &(f64, [f64; 2])| (0..2).all(|axis| (at[axis] - asked[axis]).abs() <= size / 8.0);
    if let Some((region, position)) =
        near.next_back().filter(|own| set.export.origin.is_none() && is_close(own))
    {
        set.grid = Grid::new(position.map(|at| at * spacing), spacing, set.grid.size())?;
        return Ok((region, position));
    }
    let region = (size / 2.0).clamp(64.0, 1024.0);
    Ok(snap(region, [-size / 2.0; 2]).expect("each size fits around the origin"))
}
