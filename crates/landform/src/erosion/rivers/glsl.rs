//! Reading the pyramid in a shader, with the arithmetic of `read`.
//!
//! The directory lists the levels that have tiles, the finest first. Each has a header, and then
//! where the tiles of a rectangle start in the data, four to an entry.

use super::Pyramid;
use super::layout::{Layer, TILE};
use super::packed::{LISTS, Packed, SIDE, Sheet};
use super::read::{Around, FIELDS, NO_SUMS, add_segment, surface};
use crate::erosion::surface::CHANNELS;
use crate::program::Listed;
use landform_noise::engine::Trace;
use std::array::from_fn;

const HEADER_ENTRIES: usize = 4;
/// Tiles further than this from the anchor's are left out. Positions there are too coarse anyway.
const FURTHEST_TILE: u64 = 48;

pub(super) fn write_directory(
    pyramid: &Pyramid,
    data: &[Listed<'_>],
    anchor: [i64; 2],
    table: &mut Vec<[u32; 4]>,
) {
    let axes = pyramid.layout.axes;
    for level in (0..=pyramid.level).rev() {
        let located = [0, 1].map(|axis| axes[axis].locate(level, anchor[axis]));
        let nodes = [0, 1].map(|axis| axes[axis].wrap(level, located[axis].0));
        let is_near = |tile: &Packed| {
            (0..2).all(|axis| {
                axes[axis].period(level).is_some()
                    || tile.index[axis].abs_diff(nodes[axis] / TILE as i64) <= FURTHEST_TILE
            })
        };
        let own = |listed: &Listed<'_>| {
            let tile = listed
                .of_type::<Packed>()
                .filter(|tile| (tile.identity, tile.level) == (pyramid.identity, level));
            Some((tile.filter(|tile| is_near(tile))?.index, listed.start as u32))
        };
        let tiles: Vec<_> = data.iter().filter_map(own).collect();
        let Some(&(any, _)) = tiles.first() else { continue };
        let [first, last] = [i64::min, i64::max].map(|pick| {
            tiles.iter().fold(any, |[x, z], ([column, row], _)| [pick(x, *column), pick(z, *row)])
        });
        let [across, down] = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let mut starts = vec![u32::MAX; (across * down).next_multiple_of(4)];
        for ([column, row], start) in tiles {
            starts[(row - first[1]) as usize * across + (column - first[0]) as usize] = start;
        }
        // An axis that repeats is wrapped before it is moved to the rectangle's corner.
        let periods = axes.map(|axis| axis.period(level).unwrap_or(0));
        let corner = first.map(|index| Layer::Surface.shift() - index * TILE as i64);
        let [before, after] = [true, false].map(|early| {
            [0, 1].map(|axis| if (periods[axis] == 0) == early { corner[axis] } else { 0 })
        });
        let [east, south] = axes.map(|axis| (1.0 / axis.cell(level)) as f32);
        table.extend([
            [
                (nodes[0] + before[0]) as f32,
                (nodes[1] + before[1]) as f32,
                located[0].1,
                located[1].1,
            ]
            .map(f32::to_bits),
            [east, south, periods[0] as f32, periods[1] as f32].map(f32::to_bits),
            [after[0] as f32, after[1] as f32, 0.0, 0.0].map(f32::to_bits),
            [across, down, HEADER_ENTRIES + starts.len() / 4, 0].map(|word| word as u32),
        ]);
        table.extend(starts.as_chunks::<4>().0);
    }
}

/// Defines the function `own`, for the shader called `name`.
pub(super) fn function(name: &str, own: &str) -> String {
    let l = &Trace::default();
    let data = |index: String| format!("{name}_data({index})");
    let at = |sheet: Sheet, by: usize| data(format!("at + {}", sheet.start() + by));
    let corners = |sheet| [0, 1, SIDE, SIDE + 1].map(|by| l.input(&at(sheet, by)));
    let within = ["within.x", "within.y"].map(|part| l.input(part));
    let sums = ["sums.x", "sums.y", "sums.z", "sums.w"].map(|part| l.input(part));

    let segment = from_fn(|part| l.input(&data(format!("segment + {part}"))));
    let offset = [0, 1].map(|axis| {
        within[axis] + (l.input(["float(cell.x)", "float(cell.y)"][axis]) - segment[axis])
    });
    let (adding, added) = l.finish(&add_segment(l, sums, offset, &segment));

    let around = Around::<&Trace> {
        header: from_fn(|part| l.input(&data(format!("start + {part}")))),
        ground: from_fn(|row| from_fn(|column| l.input(&format!("ground[{row}][{column}]")))),
        weight: corners(Sheet::Weight),
        roughness: corners(Sheet::Roughness),
        lake: [l.input(&at(Sheet::Lake, 0))],
        fields: FIELDS.map(corners),
        sums,
    };
    let (body, results) = l.finish(&surface(l, within, &around).into_channels());
    let stores: String = results
        .iter()
        .enumerate()
        .map(|(channel, result)| format!("    read[{channel}] = {result};\n"))
        .collect();
    let tap = |tap: usize| {
        data(format!("at - {} + {}", SIDE + 1, Sheet::Ground.start() + tap / 4 * SIDE + tap % 4))
    };
    format!(
        "void {own}(ivec2 entries, vec2 p, out float read[{CHANNELS}]) {{
    for (int channel = 0; channel < {CHANNELS}; channel++) read[channel] = 0.0;
    int start = -1, entry = entries.x;
    ivec2 cell = ivec2(0);
    vec2 within = vec2(0.0);
    while (entry < entries.y && start < 0) {{
        vec4 anchor = {name}_floats(entry), scale = {name}_floats(entry + 1);
        ivec4 box = ivec4({name}_table(entry + 3));
        vec2 moved = anchor.zw + p * scale.xy, node = anchor.xy + floor(moved);
        within = moved - floor(moved);
        node += {name}_floats(entry + 2).xy - scale.zw * floor((node + 0.5) / max(scale.zw, 1.0));
        if (min(node.x, node.y) >= 0.0 && all(lessThan(node, vec2(box.xy * {TILE})))) {{
            ivec2 tile = ivec2(node) / {TILE};
            int index = tile.y * box.x + tile.x;
            cell = ivec2(node) - tile * {TILE};
            start = int({name}_table(entry + {HEADER_ENTRIES} + index / 4)[index % 4]);
        }}
        entry += box.z;
    }}
    if (start < 0) return;
    int at = start + (cell.y + 1) * {SIDE} + cell.x + 1, lists = start + {LISTS}, last = int({last});
    vec4 sums = vec4({none});
    for (int item = int({first}); item < last; item++) {{
    int segment = lists + int({name}_data(lists + item));
{adding}    sums = vec4({added});
    }}
    mat4 ground = mat4({ground});
{body}{stores}}}
",
        first = at(Sheet::Starts, 0),
        last = at(Sheet::Starts, 1),
        none = NO_SUMS.map(|sum| format!("{sum:?}")).join(", "),
        added = added.join(", "),
        ground = (0..16).map(tap).collect::<Vec<_>>().join(",\n        "),
    )
}
