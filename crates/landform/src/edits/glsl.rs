//! Edits for a shader: a flat array of floats, and the GLSL function that reads it.
//!
//! ```text
//! each edit: its record, its figure | each raster | a k-d tree, whose leaves list records in order
//! ```
//!
//! An inner node holds its axis, its split coordinate and its two children. A leaf holds the marker
//! 2, the length of its list, and the list.

use super::effect::{Effect, Terms, UNCHANGED, apply, bicubic, raster_coordinates};
use super::layer::{Rule, Tag};
use super::{Edits, Entry, Layer};
use crate::shapes::{FigureChannels, figure_function, split_position};
use landform_core::base::metres;
use landform_core::program::ShaderSamples;
use landform_core::tiles::Samples;
use landform_import::RasterExt;
use landform_noise::engine::Trace;
use std::array::from_fn;
use std::collections::HashMap;

/// An index is stored as the float whose bits are the index plus this bias. So no index is
/// subnormal, which a GPU would flush to 0.
const INDEX_BIAS: u32 = 0x1000_0000;
/// Floats in one edit's record.
const RECORD_LEN: usize = 16;
/// Position of the raster's index within a record.
const RASTER_SLOT: usize = 5;
/// A node with at most this many edits is not split.
const MAX_LEAF_ITEMS: usize = 8;
/// An edit that straddles a split is listed on both sides. Such duplicates may add up to this
/// multiple of the number of edits.
const MAX_DUPLICATION: usize = 4;

/// The array of floats, and the index of the k-d tree's root in it.
pub(super) struct Table {
    values: Vec<f32>,
    root: usize,
}

impl Samples for Table {
    fn values(&self) -> &[f32] {
        &self.values
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table").field("values", &self.values.len()).finish_non_exhaustive()
    }
}

/// A record's start index and its bounding box, padded for the rounding of a shader's position.
#[derive(Clone, Copy)]
struct Item(usize, [[f32; 2]; 2]);

/// Encodes an index as a float.
fn index(at: usize) -> f32 {
    f32::from_bits(at as u32 + INDEX_BIAS)
}

impl Table {
    pub fn new(edits: &Edits) -> Self {
        let mut table = Self { values: vec![], root: 0 };
        let mut rasters = HashMap::new();
        let mut add =
            |entry: &Entry| Some(table.add(edits.tag(entry)?, &entry.effect(), &mut rasters));
        let items: Vec<_> = edits.by_key.entries().into_iter().filter_map(&mut add).collect();
        table.root = table.build_node(&items, MAX_DUPLICATION * items.len());
        table
    }

    /// Appends an edit's record, its figure, and its raster unless that is already stored.
    fn add(&mut self, tag: Tag, effect: &Effect, rasters: &mut HashMap<u64, usize>) -> Item {
        let Terms { replaces, value, inverse_blend } = effect.terms;
        let start = self.values.len();
        self.values.extend([tag as f32, replaces, value, inverse_blend]);
        self.values.resize(start + RECORD_LEN, 0.0);
        self.values.extend(effect.figure.values());
        if let Some(placed) = &effect.placed {
            let raster = *rasters.entry(placed.raster.fingerprint()).or_insert_with(|| {
                self.values.extend(placed.raster.values());
                self.values.len() - placed.raster.values().len()
            });
            let [width, height] = placed.raster.size().map(|count| count as f32);
            let parts = [
                [placed.scale, index(raster), width, height],
                split_position(placed.center),
                from_fn(|part| placed.axes[part / 2][part % 2]),
            ];
            self.values[start + RASTER_SLOT - 1..start + RECORD_LEN]
                .copy_from_slice(parts.as_flattened());
        }
        let [from, to] = effect.area.map(|corner| corner.map(|at| metres(at) as f32));
        let from = from.map(|at| (at - 0.01).next_down().next_down());
        Item(start, [from, to.map(|at| (at + 0.01).next_up().next_up())])
    }

    /// Appends a subtree, and returns its root's index. `spare` is how many duplicates it may add.
    fn build_node(&mut self, items: &[Item], spare: usize) -> usize {
        let halves = |axis: usize| {
            let mut middles: Vec<_> =
                items.iter().map(|Item(_, [from, to])| from[axis].midpoint(to[axis])).collect();
            let split = *middles.select_nth_unstable_by(items.len() / 2, f32::total_cmp).1;
            let before: Vec<_> =
                items.iter().filter(|item| item.1[0][axis] < split).copied().collect();
            let after = items.iter().filter(|item| item.1[1][axis] >= split).copied().collect();
            (axis, split, [before, after])
        };
        let total = |sides: &[Vec<Item>; 2]| sides[0].len() + sides[1].len();
        let best = (0..2)
            .filter(|_| items.len() > MAX_LEAF_ITEMS)
            .map(halves)
            .filter(|(.., sides)| sides.iter().all(|side| 8 * side.len() <= 7 * items.len()))
            .filter(|(.., sides)| total(sides) <= items.len() + spare)
            .min_by_key(|(.., sides)| total(sides));
        let node = match best {
            Some((axis, split, sides)) => {
                let spare = (items.len() + spare - total(&sides)) / 2;
                let [before, after] = sides.map(|side| index(self.build_node(&side, spare)));
                vec![axis as f32, split, before, after]
            }
            None => {
                let list = items.iter().map(|item| index(item.0));
                [2.0, index(items.len())].into_iter().chain(list).collect()
            }
        };
        self.values.extend(&node);
        self.values.len() - node.len()
    }
}

/// Appends the three table entries that the GLSL function reads. The first is the anchor. The
/// second holds the start of the edits' data, the tree's root, and the reciprocal of a mask's widest
/// blend. The third holds the first and last tag that apply, and those that set a mask to 1, or -1.
pub(super) fn write_directory(
    edits: &Edits,
    layer: Layer,
    data: &[ShaderSamples<'_>],
    anchor: [i64; 2],
    table: &mut Vec<[u32; 4]>,
) {
    let Some(own) = edits.derived.table.get() else { return };
    let Some(listed) = data.iter().find(|listed| std::ptr::addr_eq(listed.samples, &**own)) else {
        return;
    };
    let Rule { tags, ones, sharpest, .. } = layer.rule();
    let ends = |tags: &std::ops::RangeInclusive<Tag>| [*tags.start() as f32, *tags.end() as f32];
    let [[first, last], [first_one, last_one]] =
        [ends(&tags), ones.as_ref().map_or([-1.0; 2], ends)];
    table.extend([
        split_position(anchor).map(f32::to_bits),
        [listed.start as u32, own.root as u32, sharpest.to_bits(), 0],
        [first, last, first_one, last_one].map(f32::to_bits),
    ]);
}

/// Generates the GLSL function `own`, for the shader called `name`.
pub(super) fn function(name: &str, own: &str) -> String {
    let l = &Trace::default();
    let pair = |text: &str| ["x", "y"].map(|axis| l.input(&format!("{text}.{axis}")));
    let axes = [["x", "y"], ["z", "w"]].map(|row| row.map(|part| l.input(&format!("axes.{part}"))));
    let (placing, at) = l.finish(&raster_coordinates(l, pair("offset"), axes, pair("last")));
    let taps = from_fn(|row| {
        from_fn(|column| l.input(&format!("{name}_data(rows[{row}] + columns[{column}])")))
    });
    let (sampling, sample) = l.finish(&[bicubic(l, pair("within"), taps)]);
    let [replaces, value, inverse_blend] =
        ["y", "z", "w"].map(|part| l.input(&format!("terms.{part}")));
    let found = FigureChannels::from(from_fn(|channel| l.input(&format!("found[{channel}]"))));
    let before = ["read[0]", "read[1]"].map(|part| l.input(part));
    let terms = Terms { replaces, value, inverse_blend };
    let (applying, after) = l.finish(&apply(l, before, terms, found, l.input("drawn")));
    let figure = figure_function(name, &format!("{own}_figure"), true);
    format!(
        "{figure}int {own}_index(int at) {{ return floatBitsToInt({name}_data(at)) - {INDEX_BIAS}; }}
void {own}(ivec2 entries, vec2 p, out float read[2]) {{
    read = float[2]({keep:?}, {add:?});
    if (entries.x == entries.y) return;
    vec4 anchor = {name}_floats(entries.x), choice = {name}_floats(entries.x + 2);
    ivec2 table = ivec2({name}_table(entries.x + 1).xy);
    vec2 world = {own}_figure_from(anchor, vec4(0.0), p);
    int start = table.x, node = start + table.y;
    for (int depth = 0; depth < 256 && {name}_data(node) < 1.5; depth++) {{
        float along = {name}_data(node) < 0.5 ? world.x : world.y;
        node = start + {own}_index(node + (along < {name}_data(node + 1) ? 2 : 3));
    }}
    for (int item = 0, count = {own}_index(node + 1); item < count; item++) {{
        int record = start + {own}_index(node + 2 + item);
        vec4 terms = {own}_figure_entry(record, 0), picture = {own}_figure_entry(record, 1);
        if (terms.x < choice.x || terms.x > choice.y) continue;
        float found[3], drawn = 0.0;
        {own}_figure(ivec2(record + {RECORD_LEN}, 2), anchor, p, found);
        if (choice.z >= 0.0) {{
            terms.yzw = vec3(1.0, float(terms.x >= choice.z && terms.x <= choice.w), max(terms.w, {name}_floats(entries.x + 1).z));
            found[2] = 0.0;
        }} else if (picture.z > 0.0) {{
            vec2 offset = {own}_figure_from(anchor, {own}_figure_entry(record, 2), p), last = picture.zw - 1.0;
            vec4 axes = {own}_figure_entry(record, 3);
            vec2 place;
            {{
{placing}                place = vec2({at});
            }}
            vec2 within = place - floor(place);
            ivec4 columns = clamp(int(place.x) + ivec4(-1, 0, 1, 2), 0, int(last.x));
            ivec4 rows = start + {own}_index(record + {RASTER_SLOT}) + int(picture.z) * clamp(int(place.y) + ivec4(-1, 0, 1, 2), 0, int(last.y));
{sampling}            drawn = {sample} * picture.x;
        }}
{applying}        read = float[2]({after});
    }}
}}
",
        keep = UNCHANGED[0],
        add = UNCHANGED[1],
        at = at.join(", "),
        sample = sample[0],
        after = after.join(", "),
    )
}
