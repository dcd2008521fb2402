//! Opens the bends of meandering rivers that the lattice, or a bend of their valley, has made too tight.

use super::model::Model;
use super::stored::Network;
use landform_core::stencil::scalar::max;

/// A bend is opened until its radius is this many widths of its river.
const MIN_RADIUS: f32 = 2.5;
/// Each pass reads one reach further, and hands a part of the excess curvature to the neighbours.
const PASSES: usize = 20;
const SHARE: f32 = 0.6;

/// Moves the reaches within their cells.
pub(super) fn open(rivers: &mut Network, cell: f32) {
    let is_meandering = |&index: &usize| rivers.reaches[index].history.freedom > 0.0;
    let meandering: Vec<_> = (0..rivers.reaches.len()).filter(is_meandering).collect();
    if meandering.is_empty() {
        return;
    }
    let main_donors = rivers.main_donors();
    let radius = |index: usize| {
        MIN_RADIUS * 2.0 * Model::half_width(rivers.reaches[index].drainage_area) / cell
    };
    let radii: Vec<_> = meandering.iter().map(|&index| radius(index)).collect();
    for _ in 0..PASSES {
        let shift = |(&index, &radius): (&usize, &f32)| {
            let runs = [main_donors[index], index].map(|index| rivers.run(index));
            let [before, after] =
                runs.map(|[east, south]| (east * east + south * south).sqrt() + 1e-6);
            let turn = [0, 1].map(|axis| runs[1][axis] / after - runs[0][axis] / before);
            let angle = (turn[0] * turn[0] + turn[1] * turn[1]).sqrt() + 1e-6;
            let excess = max(1.0 - before.midpoint(after) / (radius * angle), 0.0);
            // That far along `turn` lies the line between the neighbours.
            turn.map(|part| SHARE * excess * part * before * after / (before + after))
        };
        let shifts: Vec<_> = meandering.iter().zip(&radii).map(shift).collect();
        for (&index, shift) in meandering.iter().zip(shifts) {
            let offset = &mut rivers.reaches[index].offset;
            *offset = [0, 1].map(|axis| (offset[axis] + shift[axis]).clamp(-1.0, 1.0));
        }
    }
}
