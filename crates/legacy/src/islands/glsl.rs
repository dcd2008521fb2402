//! Generates GLSL that reads bakes, by tracing the arithmetic of `read`.

use super::packed::{HEADER, PackedPlane};
use super::read::{CellSamples, FIELDS, NO_SUMS, add_segment, land, with_beds};
use crate::islands::surface::CHANNELS;
use landform_core::program::Lattice;
use landform_noise::engine::Trace;
use std::array::from_fn;

/// GLSL source of a function named `own` that reads all channels, for the shader called `name`.
pub(super) fn function(name: &str, own: &str) -> String {
    let l = &Trace::default();
    let data = |index: String| format!("{name}_data({index})");
    let at = |plane: PackedPlane, by: &str| data(format!("at + {} * count{by}", plane as usize));
    let corners =
        |plane| ["", " + 1", " + size.x", " + size.x + 1"].map(|by| l.input(&at(plane, by)));
    let within = ["within.x", "within.y"].map(|part| l.input(part));
    let sums = from_fn(|part| l.input(&format!("sums[{part}]")));

    let segment = from_fn(|part| l.input(&data(format!("segment + {part}"))));
    let offset = [0, 1].map(|axis| {
        within[axis] + (l.input(["float(cell.x)", "float(cell.y)"][axis]) - segment[axis])
    });
    let (adding, added) = l.finish(&add_segment(l, sums, offset, &segment, l.input("per_bank")));

    let [_, lip, per_metre] = from_fn(|part| l.input(&data(format!("start + {part}"))));
    let samples = CellSamples::<&Trace> {
        per_metre,
        ground: from_fn(|row| from_fn(|column| l.input(&format!("ground[{row}][{column}]")))),
        weight: corners(PackedPlane::Weight),
        roughness: corners(PackedPlane::Roughness),
        lake: l.input(&at(PackedPlane::Lake, "")),
        fields: FIELDS.map(corners),
    };
    let (body, results) =
        l.finish(&with_beds(l, land(l, within, &samples), sums, lip).into_channels());
    let stores: String = results
        .iter()
        .enumerate()
        .map(|(channel, result)| format!("    read[{channel}] = {result};\n"))
        .collect();
    let ground: Vec<_> = (0..16)
        .map(|tap| {
            at(PackedPlane::Ground, &format!(" + {} * size.x + {}", tap / 4 - 1, tap % 4 - 1))
        })
        .collect();
    let weights = ["", " + 1", " + size.x", " + size.x + 1"]
        .map(|by| at(PackedPlane::Weight, by))
        .join(" + ");
    format!(
        "void {own}(ivec2 entries, vec2 p, out float read[{CHANNELS}]) {{
    for (int channel = 0; channel < {CHANNELS}; channel++) read[channel] = 0.0;
    int entry = -1, found = -1;
    for (entry = entries.x; entry < entries.y; entry += 2) {{
{locate}        int count = size.x * size.y, at = start + {HEADER} + cell.y * size.x + cell.x;
        if (min(cell.x, cell.y) >= 1 && all(lessThan(cell, size - 2)) && {weights} > 0.0) found = entry;
    }}
    if (found < 0) return;
    entry = found;
{locate}    int count = size.x * size.y, at = start + {HEADER} + cell.y * size.x + cell.x;
    int lists = start + {HEADER} + {planes} * count, last = int({last});
    float per_bank = {name}_data(start);
    float sums[5] = float[5]({none});
    for (int item = int({first}); item < last; item++) {{
    int segment = lists + int({name}_data(lists + item));
{adding}    sums = float[5]({added});
    }}
    mat4 ground = mat4({ground});
{body}{stores}}}
",
        locate = Lattice::glsl(name),
        planes = PackedPlane::Starts as usize + 1,
        first = at(PackedPlane::Starts, ""),
        last = at(PackedPlane::Starts, " + 1"),
        none = NO_SUMS.map(|sum| format!("{sum:?}")).join(", "),
        added = added.join(", "),
        ground = ground.join(",\n        "),
    )
}
