//! Generates GLSL that reads surface tiles, by tracing the arithmetic of `read`.

use super::Pyramid;
use super::packed::{LISTS, PackedPlane, SurfaceTile};
use super::read::{CellSamples, FIELDS, NO_SUMS, add_segment, land, with_beds};
use super::surface::CHANNELS;
use landform_core::drainage::Layer;
use landform_core::drainage::segments::{SIDE, WATER_DEPTH, add_gully};
use landform_core::program::ShaderSamples;
use landform_core::stencil::{TileLayer, directory};
use landform_noise::engine::{Lanes, Trace};
use std::array::from_fn;

/// Appends to `table` the directory by which a shader finds this pyramid's tiles in `data`.
pub(super) fn write_directory(
    pyramid: &Pyramid,
    data: &[ShaderSamples<'_>],
    anchor: [i64; 2],
    table: &mut Vec<[u32; 4]>,
) {
    let own = |listed: &ShaderSamples<'_>| {
        let tile =
            listed.of_type::<SurfaceTile>().filter(|tile| tile.identity == pyramid.identity)?;
        Some((Layer::Surface.address(tile.level, tile.index), listed.start))
    };
    let listed: Vec<_> = data.iter().filter_map(own).collect();
    directory::write(&pyramid.layout, (Layer::Surface, pyramid.level), &listed, anchor, table);
}

/// GLSL source of a function named `own` that reads all channels, for the shader called `name`.
pub(super) fn function(name: &str, own: &str) -> String {
    let l = &Trace::default();
    let data = |index: String| format!("{name}_data({index})");
    let at = |plane: PackedPlane, by: usize| data(format!("at + {}", plane.start() + by));
    let corners = |plane| [0, 1, SIDE, SIDE + 1].map(|by| l.input(&at(plane, by)));
    let within = ["within.x", "within.y"].map(|part| l.input(part));
    let sums = ["sums.x", "sums.y", "sums.z", "sums.w", "shoalings"].map(|part| l.input(part));

    let segment = from_fn(|part| l.input(&data(format!("segment + {part}"))));
    let offset = [0, 1].map(|axis| {
        within[axis] + (l.input(["float(cell.x)", "float(cell.y)"][axis]) - segment[axis])
    });
    let [weight, level, edge, depth, shoaling] = add_segment(l, sums, offset, &segment);
    let gully = add_gully(l, l.float(0.0), offset, &from_fn(|part| segment[part]));
    let cut = l.input("(cut - raise)");
    let (adding, added) = l.finish(&[weight, level, edge, depth, shoaling, gully]);
    let around = CellSamples::<&Trace> {
        distance: corners(PackedPlane::Distance),
        floor: corners(PackedPlane::Floor),
        terrace: corners(PackedPlane::Terrace),
        hillside: from_fn(|row| from_fn(|column| l.input(&format!("ground[{row}][{column}]")))),
        fill: from_fn(|row| from_fn(|column| l.input(&format!("fill[{row}][{column}]")))),
        rock: corners(PackedPlane::Rock),
        weight: corners(PackedPlane::Weight),
        roughness: corners(PackedPlane::Roughness),
        lake: l.input(&at(PackedPlane::Lake, 0)),
    };
    let header = from_fn(|part| l.input(&data(format!("start + {part}"))));
    let land = land(l, within, &around, header, Some(FIELDS.map(corners)));
    let (body, results) = l.finish(&with_beds(l, land, sums, cut, header).into_channels());
    let stores: String = results
        .iter()
        .enumerate()
        .map(|(channel, result)| format!("    read[{channel}] = {result};\n"))
        .collect();
    let taps = |plane: PackedPlane| {
        let tap = |tap: usize| {
            data(format!("at - {} + {}", SIDE + 1, plane.start() + tap / 4 * SIDE + tap % 4))
        };
        (0..16).map(tap).collect::<Vec<_>>().join(",\n        ")
    };
    format!(
        "void {own}(ivec2 entries, vec2 p, out float read[{CHANNELS}]) {{
    for (int channel = 0; channel < {CHANNELS}; channel++) read[channel] = 0.0;
{find}    int at = start + (cell.y + 1) * {SIDE} + cell.x + 1, lists = start + {LISTS}, last = int({last});
    vec4 sums = vec4({none});
    float shoalings = 0.0, cut = 0.0, raise = 0.0;
    for (int item = int({first}); item < last; item++) {{
    int segment = lists + int({name}_data(lists + item));
{adding}    if ({kind} > 0.0) {{ sums = vec4({sums}); shoalings = {shoalings}; }}
    else if ({kind} < 0.0) raise = max(raise, {cut});
    else cut = max(cut, {cut});
    }}
    mat4 ground = mat4({ground});
    mat4 fill = mat4({fill});
{body}{stores}}}
",
        find = directory::glsl(name),
        first = at(PackedPlane::ListStarts, 0),
        last = at(PackedPlane::ListEnds, 0),
        none = NO_SUMS.map(|sum| format!("{sum:?}"))[..4].join(", "),
        sums = added[..4].join(", "), shoalings = added[4], cut = added[5], kind = data(format!("segment + {WATER_DEPTH}")),
        ground = taps(PackedPlane::Hillside), fill = taps(PackedPlane::Fill),
    )
}
