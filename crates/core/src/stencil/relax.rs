//! Relaxation: repeated passes over a plane that converges. Where nothing nearby changed in one
//! pass, the next would change nothing either, and so is skipped there.

use super::window::Pass;
use super::{Around, Window};

use crate::tiles::current_isa;
use landform_noise::engine::{Task, Wide};
use std::convert::identity;
use std::mem::{replace, swap};

/// The nodes that are worked on, or skipped, together.
const CHUNK: usize = 32;
/// The most planes that a pass reads at each node, with the one that it changes.
const PLANES: usize = 6;

impl Window {
    /// Like [`Self::passes`], but `value` also gets the node's values in some `constant` planes. With
    /// a `margin`, each pass leaves out the outer rows that it could not get right.
    pub fn relaxed<const N: usize>(
        self,
        mut plane: Vec<f32>,
        count: usize,
        margin: Option<usize>,
        constant: [&[f32]; N],
        value: impl Fn(f32, Around, [f32; N]) -> f32,
    ) -> Vec<f32> {
        // The first of a node's own values is the one that changes. Those after `N` more are unused.
        const { assert!(N < PLANES) };
        let value = identity(
            #[inline(always)]
            |[around]: [Around; 1], own: [f32; PLANES]| {
                value(own[0], around, *own[1..].first_chunk().expect("N is less than PLANES"))
            },
        );
        // This buffer is one pass behind, and so already right wherever a chunk is skipped.
        let mut next = plane.clone();
        let chunks = self.count().div_ceil(CHUNK);
        let mut changed = vec![true; chunks];
        for index in 0..count {
            let margin = margin.map_or(0, |margin| margin + index);
            let mut own = [&plane[..]; PLANES];
            own[1..=N].copy_from_slice(&constant);
            let pass = self.prepare(&mut next, margin, [&plane], own, &value);
            assert!(pass.count >= CHUNK, "the window is too small");
            let due = &replace(&mut changed, vec![false; chunks]);
            current_isa().run(RelaxTask { pass, side: self.side, due, changed: &mut changed });
            swap(&mut plane, &mut next);
        }
        plane
    }
}

struct RelaxTask<'a, F> {
    pass: Pass<'a, 1, PLANES, F>,
    side: usize,
    /// For each chunk, whether a node in it or beside it changed in the pass before.
    due: &'a [bool],
    /// For each chunk, whether a node in it or beside it changes in this pass.
    changed: &'a mut [bool],
}

impl<F: Fn([Around; 1], [f32; PLANES]) -> f32> Task for RelaxTask<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: Wide>(self, _: L) {
        let Self { pass, side, due, changed } = self;
        let start = pass.start;
        let end = pass.start + pass.count;
        for chunk in (start / CHUNK..end.div_ceil(CHUNK)).filter(|&chunk| due[chunk]) {
            // The first and last chunks overlap their neighbours.
            let first = (chunk * CHUNK).clamp(start, end - CHUNK);
            let values = pass.chunk::<CHUNK>(first - start);
            let old = &pass.own[0][first - start..][..CHUNK];
            let mut changes = 0;
            for node in 0..CHUNK {
                changes |= values[node].to_bits() ^ old[node].to_bits();
            }
            pass.result[first..first + CHUNK].copy_from_slice(&values);
            if changes != 0 {
                for row in [first - side, first, first + side] {
                    for node in [row - 1, row + CHUNK / 2, row + CHUNK] {
                        changed[node / CHUNK] = true;
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stencil::scalar::{max, min, roll};

    #[test]
    fn skipping_changes_no_bit() {
        // Distances from a few sources, which spread at their own pace to each side.
        let value = |own: f32, around: Around, [cost, floor]: [f32; 2]| {
            let steps = around.into_iter().zip(1..).map(|(near, pace)| near + cost * pace as f32);
            max(steps.fold(own, min), floor)
        };
        for (seed, side) in (0..).zip([8, 31, 32, 33, 64, 97, 150]) {
            let window = Window { first: [0; 2], side };
            let rolls = |seed| (0..window.count()).map(move |node| roll(seed, node));
            let sources =
                rolls(seed).map(|roll| if roll * (side as f32) < 0.2 { 0.0 } else { 1e9 });
            let [costs, floors] = [10, 20].map(|more| Vec::from_iter(rolls(seed + more)));
            let mut expected: Vec<f32> = sources.collect();
            let start = expected.clone();
            for count in 1..40 {
                let own = [&expected[..], &costs, &floors];
                expected = window.pass([&expected], own, |[around], [own, cost, floor]| {
                    value(own, around, [cost, floor])
                });
                let found =
                    |margin| window.relaxed(start.clone(), count, margin, [&costs, &floors], value);
                assert!(found(None) == expected, "side {side}, {count} passes");
                if 2 * count + 4 < side {
                    let found = found(Some(0));
                    assert!(window.nodes(count + 1).all(|node| found[node] == expected[node]));
                }
            }
        }
    }
}
