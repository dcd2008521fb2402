//! Evaluating edits on the CPU. Each edit is evaluated only at the samples in its bounding box.

use super::effect::{Effect, PlacedRaster, Terms, UNCHANGED, apply, bicubic, raster_coordinates};
use super::layer::{Layer, tag};
use super::tree::overlaps;
use super::{Change, Edits, Entry, Traits, glsl};
use crate::shapes::FigureChannels;
use landform_core::base::{Corners, Fingerprint, metres};
use landform_core::program::{Reader, SamplePoints, ShaderSamples};
use landform_core::tiles::Samples;
use landform_noise::engine::{Isa, MAX_LANES, Scalar};
use std::cell::Cell;
use std::sync::Arc;

/// Reads the combined effect of the edits on one layer, as the two channels `keep` and `add`.
#[derive(Debug)]
pub(crate) struct EditReader {
    pub edits: Edits,
    pub layer: Layer,
}

/// Per-thread buffers: the samples that one edit reaches, and its figure's values at them.
#[derive(Default)]
struct Scratch {
    indices: Vec<usize>,
    columns: Vec<usize>,
    ticks: [Vec<i64>; 2],
    found: Vec<f32>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

/// What an edit does to a layer.
#[derive(Clone, Copy)]
enum Operation {
    /// Changes the height.
    Sculpt,
    /// Moves a mask towards a value. The second number is the minimum reciprocal of the blend.
    Mask(f32, f32),
}

impl Reader for EditReader {
    fn channels(&self) -> usize {
        UNCHANGED.len()
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        self.edits.fill_layer(self.layer, isa, points, planes);
    }

    fn cost(&self) -> f32 {
        0.5
    }

    fn fingerprint(&self) -> u64 {
        Fingerprint::identity("edits", &(self.edits.total().hash, self.layer))
    }

    fn glsl(&self, shader: &str, own: &str) -> String {
        glsl::function(shader, own)
    }

    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        glsl::write_directory(&self.edits, self.layer, data, anchor, table);
    }

    fn can_idle(&self) -> bool {
        true
    }

    fn is_idle(&self, area: Corners) -> bool {
        !self.edits.meets(self.layer.rule().traits, area)
    }

    fn samples(&self) -> Option<Arc<dyn Samples>> {
        Some(
            self.edits
                .derived
                .table
                .get_or_init(|| Arc::new(glsl::Table::new(&self.edits)))
                .clone(),
        )
    }
}

impl Edits {
    /// The probability that an instance of a scatter kind survives the edits, given its id and its
    /// position in ticks.
    pub(crate) fn standing(&self, kind: &str, id: u64, at: [i64; 2]) -> f32 {
        let mut is_removed = false;
        let mut is_cleared = false;
        let clears = |entry: &Entry| match &entry.edit.change {
            Change::Clear { kind: only, .. } => only.as_ref().is_none_or(|only| only == kind),
            _ => false,
        };
        self.by_place.search(Traits::CLEARING, &|area| overlaps(area, [at; 2]), &mut |entry| {
            is_removed |= matches!(entry.edit.change, Change::Remove { id: own, .. } if own == id);
            is_cleared |= clears(entry);
        });
        let mut keep = [f32::from(!is_removed)];
        if is_cleared && !is_removed {
            let points =
                SamplePoints { xs: &at[..1], zs: &at[1..], loose: true, displacement: None };
            let operation = |entry: &Entry| clears(entry).then_some(Operation::Mask(0.0, 0.0));
            self.fill(Isa::Scalar, &points, Traits::CLEARING, operation, &mut keep);
        }
        keep[0]
    }

    /// Fills the `keep` and `add` planes of a layer.
    pub(crate) fn fill_layer(
        &self,
        layer: Layer,
        isa: Isa,
        points: &SamplePoints<'_>,
        planes: &mut [f32],
    ) {
        let rule = layer.rule();
        let operation = |entry: &Entry| {
            let Some(ones) = &rule.ones else { return Some(Operation::Sculpt) };
            let is_one = ones.contains(&self.tag(entry)?);
            Some(Operation::Mask(is_one.into(), rule.sharpest))
        };
        self.fill(isa, points, rule.traits, operation, planes);
    }

    /// The class of an edit. `None` if it changes no layer.
    pub(super) fn tag(&self, entry: &Entry) -> Option<usize> {
        tag(entry.traits(), || match &entry.edit.change {
            Change::Paint { band, .. } => self.bands().take_while(|name| name != band).count(),
            _ => 0,
        })
    }

    /// Fills the `keep` and `add` planes by composing, in order, the edits with any of `traits` for
    /// which `operation` gives an operation.
    fn fill(
        &self,
        isa: Isa,
        points: &SamplePoints<'_>,
        traits: Traits,
        operation: impl Fn(&Entry) -> Option<Operation>,
        planes: &mut [f32],
    ) {
        let count = points.count();
        planes.chunks_mut(count).zip(UNCHANGED).for_each(|(plane, value)| plane.fill(value));
        let is_grid = !points.loose && points.displacement.is_none();
        // Each edit that applies, with the index of its sample. On a grid, one entry covers all
        // samples.
        let mut found = Vec::new();
        let mut note = |entry, index| {
            found.extend(operation(entry).map(|operation| (entry, operation, index)))
        };
        if is_grid {
            let around = points.corners();
            let holds_a_sample = |area: Corners| {
                let mut axes = [points.xs, points.zs].into_iter().enumerate();
                overlaps(area, around)
                    && axes.all(|(axis, all)| inside(area, axis, all).next().is_some())
            };
            self.by_place.search(traits, &holds_a_sample, &mut |entry| note(entry, 0));
        } else {
            for index in 0..count {
                let at = points.position(index);
                let reaches = |area| overlaps(area, [at; 2]);
                self.by_place.search(traits, &reaches, &mut |entry| note(entry, index));
            }
        }
        if found.is_empty() {
            return;
        }
        found.sort_unstable_by_key(|(entry, ..)| entry.key);
        let mut scratch = SCRATCH.take();
        for group in found.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
            let (entry, operation, _) = group[0];
            if is_grid {
                scratch.select_grid(entry.area, points);
            } else {
                scratch.select(group.iter().map(|&(.., index)| index), points);
            }
            let effect = entry.effect();
            scratch.read(isa, &effect);
            scratch.apply(&effect, operation, planes, count);
        }
        SCRATCH.set(scratch);
    }
}

/// The indices of the coordinates that lie within an area, along one axis.
fn inside(area: Corners, axis: usize, all: &[i64]) -> impl Iterator<Item = usize> {
    (0..all.len()).filter(move |&index| (area[0][axis]..=area[1][axis]).contains(&all[index]))
}

impl Scratch {
    fn select(&mut self, indices: impl Iterator<Item = usize>, points: &SamplePoints<'_>) {
        self.indices.clear();
        self.indices.extend(indices);
        for (axis, ticks) in self.ticks.iter_mut().enumerate() {
            ticks.clear();
            ticks.extend(self.indices.iter().map(|&index| points.position(index)[axis]));
        }
    }

    /// Selects the samples of a grid that lie within an area.
    fn select_grid(&mut self, area: Corners, points: &SamplePoints<'_>) {
        let Self { indices, columns, ticks: [xs, zs], .. } = self;
        indices.clear();
        xs.clear();
        zs.clear();
        columns.clear();
        columns.extend(inside(area, 0, points.xs));
        for row in inside(area, 1, points.zs) {
            indices.extend(columns.iter().map(|column| row * points.xs.len() + column));
            xs.extend(columns.iter().map(|&column| points.xs[column]));
            zs.resize(xs.len(), points.zs[row]);
        }
    }

    /// Evaluates the edit's figure at the selected samples.
    fn read(&mut self, isa: Isa, effect: &Effect) {
        let [xs, zs] = &mut self.ticks;
        let isa = if xs.len() == 1 { Isa::Scalar } else { isa };
        let length = if xs.len() == 1 { 1 } else { xs.len().next_multiple_of(MAX_LANES) };
        xs.resize(length, xs[xs.len() - 1]);
        zs.resize(length, zs[zs.len() - 1]);
        self.found.resize(3 * length, 0.0);
        let points = SamplePoints { xs, zs, loose: true, displacement: None };
        effect.figure.fill(isa, &points, &mut self.found);
    }

    /// Composes the edit onto `planes` at the samples in `indices`.
    fn apply(&self, effect: &Effect, operation: Operation, planes: &mut [f32], count: usize) {
        let length = self.ticks[0].len();
        for (place, &index) in self.indices.iter().enumerate() {
            let mut found =
                FigureChannels::from([0, 1, 2].map(|plane| self.found[plane * length + place]));
            let mut terms = effect.terms;
            let mut sample = 0.0;
            match (operation, &effect.placed) {
                (Operation::Sculpt, None) => {}
                (Operation::Sculpt, Some(placed)) => {
                    sample = placed.at([0, 1].map(|axis| self.ticks[axis][place]));
                }
                (Operation::Mask(value, sharpest), _) => {
                    let inverse_blend = libm::fmaxf(terms.inverse_blend, sharpest);
                    terms = Terms { replaces: 1.0, value, inverse_blend };
                    found.value = 0.0;
                }
            }
            let before = [planes[index], planes.get(count + index).copied().unwrap_or(0.0)];
            let after = apply(Scalar, before, terms, found, sample);
            planes[index] = after[0];
            planes.get_mut(count + index).into_iter().for_each(|add| *add = after[1]);
        }
    }
}

impl PlacedRaster {
    /// The raster's scaled value at a position in ticks.
    fn at(&self, at: [i64; 2]) -> f32 {
        let size = self.raster.size();
        let offset = [0, 1].map(|axis| metres(at[axis] - self.center[axis]) as f32);
        let place =
            raster_coordinates(Scalar, offset, self.axes, size.map(|count| (count - 1) as f32));
        let cell = place.map(|part| part as usize);
        // There the interpolation gives the sample itself, as it does on a game's grid after a merge.
        if place == cell.map(|index| index as f32) {
            return self.raster.values()[cell[1] * size[0] + cell[0]] * self.scale;
        }
        let [columns, rows] = [0, 1].map(|axis| {
            [0, 1, 2, 3].map(|tap| (cell[axis] + tap).saturating_sub(1).min(size[axis] - 1))
        });
        let taps =
            rows.map(|row| columns.map(|column| self.raster.values()[row * size[0] + column]));
        bicubic(Scalar, [0, 1].map(|axis| place[axis] - cell[axis] as f32), taps) * self.scale
    }
}
