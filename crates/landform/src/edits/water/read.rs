//! Reading sheets, on the CPU and in shaders.

use super::sheet::{PLANES, SHEET, SIDE, Sheet};
use super::{DRY, Index, NODE_TICKS, Pools, SHEETS, in_nodes};
use crate::edits::effect::UNCHANGED;
use landform_core::base::{Corners, metres};
use landform_core::program::{Reader, SamplePoints, ShaderSamples};
use landform_core::tiles::{Address, Simulation, Tiles};
use landform_noise::engine::{Isa, Lanes, Scalar, Trace};
use std::array::from_fn;
use std::sync::Arc;

const CHANNELS: usize = 6;
/// Sheets further than this many from a shader's anchor are left out.
const MAX_SHEET_DISTANCE: i64 = 4096;

/// Reads three pairs of `keep` and `add`: one that adds banks to the ground, and two that turn [`DRY`]
/// into the level of running and of standing water.
#[derive(Debug)]
pub(crate) struct PoolReader {
    pools: Arc<Pools>,
    tiles: Tiles,
}

impl PoolReader {
    pub fn new(pools: Arc<Pools>) -> Self {
        Self { tiles: pools.tiles(), pools }
    }
}

fn sheet_of(at: [i64; 2]) -> Index {
    at.map(|at| at.div_euclid(SHEET * NODE_TICKS))
}

/// The channels within a cell, from the values at its four corners.
#[inline(always)]
fn channels<L: Lanes>(l: L, within: [L::F; 2], corners: [[L::F; PLANES]; 4]) -> [L::F; CHANNELS] {
    let [zero, one] = [0.0, 1.0].map(|value| l.float(value));
    let mix = |a: L::F, b: L::F, share: L::F| a + (b - a) * share;
    let [weight, bank, running, standing] = from_fn(|plane| {
        let [a, b, c, d] = corners.map(|corner| corner[plane]);
        let value = mix(mix(a, b, within[0]), mix(c, d, within[0]), within[1]);
        (value, l.less(l.float(DRY / 2.0), l.min(l.min(a, b), l.min(c, d))))
    });
    let level = |(level, is_wet)| [l.select(is_wet, zero, one), l.select(is_wet, level, zero)];
    let [running, standing] = [running, standing].map(level);
    let bank = l.select(l.less(zero, weight.0), bank.0, l.float(UNCHANGED[1]));
    [one - weight.0, bank, running[0], running[1], standing[0], standing[1]]
}

impl Reader for PoolReader {
    fn channels(&self) -> usize {
        CHANNELS
    }

    fn fill(&self, _: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        let count = points.count();
        let unchanged = UNCHANGED.into_iter().cycle();
        planes.chunks_mut(count).zip(unchanged).for_each(|(plane, value)| plane.fill(value));
        let [first, last] = points.corners().map(sheet_of);
        let is_dry =
            |side: i64| self.pools.sheet([first[0] + side % 3, first[1] + side / 3]).is_none();
        let is_read = |side: &i64| first[0] + side % 3 <= last[0] && first[1] + side / 3 <= last[1];
        let is_dense = !points.loose && (0..2).all(|axis| last[axis] - first[axis] < 3);
        if is_dense && (0..9).filter(is_read).all(is_dry) {
            return;
        }
        let mut current = None;
        for index in 0..count {
            let at = points.position(index);
            let own = sheet_of(at);
            current.take_if(|(known, _)| *known != own);
            let (_, sheet) = current.get_or_insert_with(|| (own, self.pools.sheet(own)));
            let Some(sheet) = sheet else { continue };
            let [column, row] = at.map(|at| at.div_euclid(NODE_TICKS).rem_euclid(SHEET) as usize);
            let corners = [0, 1, SIDE, SIDE + 1].map(|by| sheet.planes[row * SIDE + column + by]);
            let within = at.map(|at| metres(at.rem_euclid(NODE_TICKS)) as f32);
            let values = channels(Scalar, within, corners);
            planes[index..]
                .iter_mut()
                .step_by(count)
                .zip(values)
                .for_each(|(to, value)| *to = value);
        }
    }

    fn cost(&self) -> f32 {
        0.5
    }

    fn fingerprint(&self) -> u64 {
        self.pools.identity()
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        let l = &Trace::default();
        let corner = |by: usize| {
            from_fn(|plane| l.input(&format!("{shader}_data(node + {})", by * PLANES + plane)))
        };
        let within = ["within.x", "within.y"].map(|part| l.input(part));
        let (lines, values) = l.finish(&channels(l, within, [0, 1, SIDE, SIDE + 1].map(corner)));
        format!(
            "void {own}(ivec2 entries, vec2 p, out float read[{CHANNELS}]) {{
    read = float[{CHANNELS}](1.0, 0.0, 1.0, 0.0, 1.0, 0.0);
    if (entries.x == entries.y) return;
    vec2 at = {shader}_floats(entries.x).xy + p;
    vec2 sheet = floor(at / {SHEET}.0);
    if (max(abs(sheet.x), abs(sheet.y)) > {MAX_SHEET_DISTANCE}.0) return;
    int key = int(sheet.y) * {stride} + int(sheet.x), low = entries.x + 1, high = entries.y - 1;
    while (low < high) {{
        int middle = (low + high) / 2;
        if (int({shader}_table(middle).x) < key) low = middle + 1; else high = middle;
    }}
    ivec2 found = ivec2({shader}_table(low).xy);
    if (found.x != key) return;
    at -= sheet * {SHEET}.0;
    vec2 cell = clamp(floor(at), 0.0, {SHEET}.0 - 1.0), within = at - cell;
    int node = found.y + {PLANES} * (int(cell.y) * {SIDE} + int(cell.x));
{lines}    read = float[{CHANNELS}]({values});
}}
",
            stride = 4 * MAX_SHEET_DISTANCE,
            values = values.join(", "),
        )
    }

    /// The directory has the anchor's place in its sheet, and then the key and the start of each sheet, in
    /// the order of the keys.
    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        let middle = sheet_of(anchor);
        let entry = |listed: &ShaderSamples<'_>| {
            let Sheet { index, identity, .. } = listed.of_type()?;
            let [east, south] = [0, 1].map(|axis| index[axis] - middle[axis]);
            let is_wanted = east.abs().max(south.abs()) <= MAX_SHEET_DISTANCE
                && *identity == self.pools.identity_at(Address::new(SHEETS, 0, *index));
            is_wanted.then_some((south * 4 * MAX_SHEET_DISTANCE + east, listed.start))
        };
        let mut sheets: Vec<_> = data.iter().filter_map(entry).collect();
        sheets.sort_unstable();
        if !sheets.is_empty() {
            let [x, z] = anchor.map(|at| metres(at.rem_euclid(SHEET * NODE_TICKS)) as f32);
            table.push([x, z, 0.0, 0.0].map(f32::to_bits));
            table.extend(sheets.into_iter().map(|(key, start)| [key as u32, start as u32, 0, 0]));
        }
    }

    fn can_idle(&self) -> bool {
        true
    }

    fn is_idle(&self, area: Corners) -> bool {
        !self.pools.can_reach(in_nodes(area))
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}
