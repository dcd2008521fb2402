//! A bake's values at any position, on the CPU and as GLSL. The arithmetic is written once.

use super::network::GROUND_BLUR;
use super::packed::{HEADER, Layer, SEGMENT};
use super::{Bake, Bakes, Site};
use crate::program::{
    CellWork, Lattice, Spots, Walk, blend_in, broadcast, cubic, cubic_weights, ticks,
};
use landform_noise::engine::{Isa, Lanes, Trace, Wide};
use std::array::from_fn;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The ground, its rise east and south, the bake's weight, the roughness, the height of a bed, the
/// share of the ground that the bed leaves, the level of a lake or river or else 0, the discharge,
/// the wetness and the sediment. All are 0 where there is no bake.
pub(crate) const CHANNELS: usize = 11;
/// The channels before the three fields.
const SURFACE: usize = 8;
const FIELDS: [Layer; 3] = [Layer::Discharge, Layer::Wetness, Layer::Sediment];

/// What the segments near a position add up to: their weight, their weighted level, the distance
/// to the nearest water's edge in banks, and the depth of the water.
type Sums<L> = [<L as Lanes>::F; 4];
const NO_SUMS: [f32; 4] = [1e-20, 0.0, 1.0, 0.0];

/// Levels are averaged by 1 / distance⁴, each carried on past its segment's ends. That gives a bed
/// with no notches at junctions. A shallow creek counts for less than the river that it joins.
/// `offset` is from the segment's start.
#[inline(always)]
fn add_segment<L: Lanes>(
    l: L,
    sums: Sums<L>,
    offset: [L::F; 2],
    segment: &[L::F; SEGMENT],
    per_bank: L::F,
) -> Sums<L> {
    let [_, _, run_x, run_z, inverse, level, fall, half_width, growth, depth] = *segment;
    let (zero, one) = (l.float(0.0), l.float(1.0));
    let along = (offset[0] * run_x + offset[1] * run_z) * inverse;
    let within = l.min(l.max(along, zero), one);
    let (x, z) = (offset[0] - within * run_x, offset[1] - within * run_z);
    let (square, half_width) = (x * x + z * z, half_width + within * growth);
    let edge = (l.sqrt(square) - half_width) * per_bank;
    let cut = l.max(one - edge, zero);
    let nearness = cut * cut / (square + 0.08);
    let level = level + l.min(l.max(along, -one), l.float(2.0)) * fall;
    let wet = l.max(half_width, l.float(1e-6));
    let weight = nearness * nearness;
    [
        sums[0] + weight,
        sums[1] + weight * level,
        l.min(sums[2], edge),
        l.max(sums[3], depth * (one - square / (wet * wet))),
    ]
}

#[inline(always)]
fn bilinear<L: Lanes>([x, z]: [L::F; 2], [nw, ne, sw, se]: [L::F; 4]) -> L::F {
    let (north, south) = (nw + (ne - nw) * x, sw + (se - sw) * x);
    north + (south - north) * z
}

/// The derivatives of the B-spline's weights, which give a slope with no creases.
#[inline(always)]
fn slope_weights<L: Lanes>(l: L, t: L::F) -> [L::F; 4] {
    let u = l.float(1.0) - t;
    [u * u * -0.5, t * (t * 1.5 - 2.0), u * (l.float(2.0) - u * 1.5), t * t * 0.5]
}

/// What is stored around one cell.
struct Stored<L: Lanes> {
    header: [L::F; HEADER],
    ground: [[L::F; 4]; 4],
    weight: [L::F; 4],
    roughness: [L::F; 4],
    lake: [L::F; 1],
    fields: [[L::F; 4]; 3],
    sums: Sums<L>,
}

#[inline(always)]
fn channels<L: Lanes>(l: L, within: [L::F; 2], stored: &Stored<L>) -> [L::F; CHANNELS] {
    let [weight, levels, edge, depth] = stored.sums;
    let ([_, lip, per_metre], zero, one) = (stored.header, l.float(0.0), l.float(1.0));
    let (across, down) =
        (cubic_weights(l, within[0], GROUND_BLUR), cubic_weights(l, within[1], GROUND_BLUR));
    let (mut rows, mut rises, across_slope) = ([zero; 4], [zero; 4], slope_weights(l, within[0]));
    for row in 0..4 {
        rows[row] = cubic::<L>(&across, &stored.ground[row]);
        rises[row] = cubic::<L>(&across_slope, &stored.ground[row]);
    }
    let (east, south) = (
        cubic::<L>(&down, &rises) * per_metre,
        cubic::<L>(&slope_weights(l, within[1]), &rows) * per_metre,
    );
    // On a crest the slope turns round, and rills that followed it would tear.
    let turning = l.min((east * east + south * south) * 30.0, one);

    // The bank is level at the water's edge but for a low lip, so no fin stands between two rivers.
    let (level, out) = (levels / weight, l.max(edge, zero));
    let (dry, bed) =
        (out * out * (l.float(3.0) - out - out), level - depth + lip * l.min(out * 8.0, one));
    let water = l.max(stored.lake[0], l.select(l.less(zero, depth), level, zero));
    let roughness = bilinear::<L>(within, stored.roughness) * turning * dry;
    let (ground, weight) = (cubic::<L>(&down, &rows), bilinear::<L>(within, stored.weight));
    let (discharge, wetness) =
        (bilinear::<L>(within, stored.fields[0]), bilinear::<L>(within, stored.fields[1]));
    [
        ground,
        east,
        south,
        weight,
        roughness,
        bed,
        dry,
        water,
        discharge,
        wetness,
        bilinear::<L>(within, stored.fields[2]),
    ]
}

struct Reading<'a> {
    bakes: &'a Bakes,
    site: &'a Site,
    /// Fetched, and if need be made, when a position first needs it.
    bake: Option<Arc<Bake>>,
    planes: &'a mut [f32],
    count: usize,
}

#[inline(always)]
fn splat<L: Lanes, const N: usize>(l: L, values: &[f32]) -> [L::F; N] {
    let mut lanes = [l.float(0.0); N];
    for (lane, &value) in lanes.iter_mut().zip(&values[..N]) {
        *lane = l.float(value);
    }
    lanes
}

impl CellWork for Reading<'_> {
    /// Whether any lane lies in the bake, and what they read.
    type Gathered<L: Wide> = (bool, Stored<L>);

    #[inline(always)]
    fn start<L: Wide>(&self, l: L) -> Self::Gathered<L> {
        let (zero, none) = (l.float(0.0), [l.float(0.0); 4]);
        let sums = splat(l, &NO_SUMS);
        (
            false,
            Stored {
                header: [zero; HEADER],
                ground: [none; 4],
                weight: none,
                roughness: none,
                lake: [zero],
                fields: [none; 3],
                sums,
            },
        )
    }

    #[inline(always)]
    fn gather<L: Wide>(
        &mut self,
        l: L,
        (any, stored): &mut Self::Gathered<L>,
        cell: [i32; 2],
        within: [L::F; 2],
        mask: L::M,
    ) -> bool {
        if !self.site.may_change(cell) {
            return true;
        }
        let bake = self.bake.get_or_insert_with(|| {
            self.bakes.bake(self.site, &|_| true).expect("nothing cancels it")
        });
        let ([width, height], data) = (self.site.lattice.size, &bake.data[..]);
        let at = |layer: Layer| {
            HEADER + layer as usize * width * height + cell[1] as usize * width + cell[0] as usize
        };
        if data.is_empty() || corners(data, at(Layer::Weight), width) == [0.0; 4] {
            return true;
        }
        (*any, stored.header) = (true, splat(l, data));
        for (row, taps) in stored.ground.iter_mut().enumerate() {
            broadcast(l, mask, &data[at(Layer::Ground) + row * width - width - 1..], taps);
        }
        broadcast(l, mask, &corners(data, at(Layer::Weight), width), &mut stored.weight);
        broadcast(l, mask, &corners(data, at(Layer::Roughness), width), &mut stored.roughness);
        broadcast(l, mask, &data[at(Layer::Lake)..], &mut stored.lake);
        if self.planes.len() > SURFACE * self.count {
            for (layer, field) in FIELDS.into_iter().zip(&mut stored.fields) {
                broadcast(l, mask, &corners(data, at(layer), width), field);
            }
        }
        let (lists, mut sums) =
            (&data[HEADER + (Layer::Starts as usize + 1) * width * height..], splat(l, &NO_SUMS));
        let [first, end] = [0, 1].map(|next| data[at(Layer::Starts) + next] as u32 as usize);
        for &name in &lists[first..end] {
            let segment = &lists[name as u32 as usize..];
            let offset = [
                within[0] + (cell[0] as f32 - segment[0]),
                within[1] + (cell[1] as f32 - segment[1]),
            ];
            sums = add_segment(l, sums, offset, &splat(l, segment), stored.header[0]);
        }
        for (to, sum) in stored.sums.iter_mut().zip(sums) {
            *to = l.select(mask, sum, *to);
        }
        first == end
    }

    #[inline(always)]
    fn finish<L: Wide>(
        &mut self,
        l: L,
        (any, stored): &Self::Gathered<L>,
        within: [L::F; 2],
        index: usize,
    ) {
        if *any {
            let [a, b, c, d] = stored.weight;
            let mask = l.less(l.float(0.0), (a + b) + (c + d));
            blend_in(l, &channels(l, within, stored), mask, self.planes, self.count, index);
        }
    }
}

#[inline(always)]
fn corners(data: &[f32], at: usize, width: usize) -> [f32; 4] {
    let rows = &data[at..][..width + 2];
    [rows[0], rows[1], rows[width], rows[width + 1]]
}

impl Bakes {
    pub fn fill(&self, isa: Isa, spots: &Spots<'_>, planes: &mut [f32]) {
        planes.fill(0.0);
        let mut read = |site: Site| {
            let work =
                Reading { bakes: self, site: &site, bake: None, planes, count: spots.count() };
            isa.run(Walk { lattice: &site.lattice, spots, work });
        };
        // The bits of a float's size are in the same order as that size.
        let longest =
            |by: &[f32]| f32::from_bits(by.iter().map(|by| by.abs().to_bits()).max().unwrap_or(0));
        let slack =
            spots.displacement.map_or([0; 2], |by| by.map(|by| ticks(longest(by).into()) + 1));
        let around = |from: [i64; 2], to: [i64; 2]| {
            [[0, 1].map(|axis| from[axis] - slack[axis]), [0, 1].map(|axis| to[axis] + slack[axis])]
        };
        let [from, to] = [i64::min, i64::max].map(|extreme| {
            [spots.xs, spots.zs].map(|all| all.iter().copied().fold(all[0], extreme))
        });
        if self.sites.each(around(from, to), 100, &mut read) {
            return;
        }
        // The positions lie far apart, so each is asked for its own sites.
        let mut cells = BTreeSet::new();
        for index in 0..spots.count() {
            let (column, row) =
                (index % spots.xs.len(), if spots.loose { index } else { index / spots.xs.len() });
            let moved =
                spots.displacement.map_or([0; 2], |by| by.map(|by| ticks(by[index].into())));
            let at = [spots.xs[column] + moved[0], spots.zs[row] + moved[1]];
            self.sites.each([at.map(|at| at - 1), at.map(|at| at + 1)], i64::MAX, |site| {
                cells.extend([[site.cell[1], site.cell[0]]])
            });
        }
        cells.into_iter().filter_map(|[row, column]| self.sites.site([column, row])).for_each(read);
    }
}

/// Defines the function `own`, for the shader called `name`.
pub(crate) fn glsl(name: &str, own: &str) -> String {
    let (l, data) = (&Trace::default(), |index: String| format!("{name}_data({index})"));
    let at = |layer: Layer, by: &str| data(format!("at + {} * count{by}", layer as usize));
    let corners =
        |layer| ["", " + 1", " + size.x", " + size.x + 1"].map(|by| l.input(&at(layer, by)));
    let (within, sums) = (
        ["within.x", "within.y"].map(|part| l.input(part)),
        ["x", "y", "z", "w"].map(|part| l.input(&format!("sums.{part}"))),
    );

    let segment = from_fn(|part| l.input(&data(format!("segment + {part}"))));
    let offset = [0, 1].map(|axis| {
        within[axis] + (l.input(["float(cell.x)", "float(cell.y)"][axis]) - segment[axis])
    });
    let (adding, added) = l.finish(&add_segment(l, sums, offset, &segment, l.input("per_bank")));

    let stored = Stored::<&Trace> {
        header: from_fn(|part| l.input(&data(format!("start + {part}")))),
        ground: from_fn(|row| from_fn(|column| l.input(&format!("ground[{row}][{column}]")))),
        weight: corners(Layer::Weight),
        roughness: corners(Layer::Roughness),
        lake: [l.input(&at(Layer::Lake, ""))],
        fields: FIELDS.map(corners),
        sums,
    };
    let (body, results) = l.finish(&channels(l, within, &stored));
    let stores: String = results
        .iter()
        .enumerate()
        .map(|(channel, result)| format!("    read[{channel}] = {result};\n"))
        .collect();
    let ground: Vec<_> = (0..16)
        .map(|tap| at(Layer::Ground, &format!(" + {} * size.x + {}", tap / 4 - 1, tap % 4 - 1)))
        .collect();
    let weights =
        ["", " + 1", " + size.x", " + size.x + 1"].map(|by| at(Layer::Weight, by)).join(" + ");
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
    vec4 sums = vec4({none});
    for (int item = int({first}); item < last; item++) {{
    int segment = lists + int({name}_data(lists + item));
{adding}    sums = vec4({added});
    }}
    mat4 ground = mat4({ground});
{body}{stores}}}
",
        locate = Lattice::glsl(name),
        planes = Layer::Starts as usize + 1,
        first = at(Layer::Starts, ""),
        last = at(Layer::Starts, " + 1"),
        none = NO_SUMS.map(|sum| format!("{sum:?}")).join(", "),
        added = added.join(", "),
        ground = ground.join(",\n        "),
    )
}
