//! The phase of each river's meanders, which is laid out before the meanders are.
//!
//! A reach keeps only the fraction of its phase. Between two reaches lie as many whole wavelengths as fit
//! best, so no river has to be measured from its mouth. Each level shares what is left over among twice as
//! many reaches, and so the phase comes to advance evenly along the river.

use super::model::Model;
use super::stored::Network;
use super::tuning::TUNING;
use super::{Pyramid, meanders};
use landform_core::stencil::scalar::max;

/// A river has a phase on the levels where its width in cells lies between these.
const WIDTHS: [f32; 2] = [1.0 / 32.0, 4.0];
/// It has none if it drains less than this share of what a meandering river does on the finest level.
const LEEWAY: f32 = 0.4;
/// The share of the difference between its two links' errors that a reach's phase takes up.
const SMOOTHING: f32 = 0.35;
const SMOOTHING_PASSES: usize = 5;

/// The wavelengths from each of the parent's reaches to its receiver.
pub(super) struct Phases {
    /// As the river's width calls for. It is 0 where the river has no phase.
    wanted: Vec<f32>,
}

fn wrapped(turns: f32) -> f32 {
    turns - (turns + 0.5).floor()
}

impl Phases {
    /// `cell` is that of the level below the rivers' own.
    pub fn new(pyramid: &Pyramid, rivers: &Network, cell: f32) -> Self {
        let [least, most] = WIDTHS.map(|width| Model::area_of(0.5 * width * cell));
        let finest = pyramid.layout.cell(pyramid.layout.finest) as f32;
        let least = max(least, LEEWAY * meanders::min_area(finest));
        let mut wanted = vec![0.0; rivers.reaches.len()];
        for (index, reach) in rivers.reaches.iter().enumerate() {
            if (least..most).contains(&reach.drainage_area) {
                let [east, south] = rivers.run(index);
                let wavelength = TUNING.wavelength * 2.0 * Model::half_width(reach.drainage_area);
                wanted[index] = 2.0 * cell * (east * east + south * south).sqrt() / wavelength;
            }
        }
        Self { wanted }
    }

    /// Spreads the errors of the phases along each river.
    pub fn even_out(&self, rivers: &mut Network, main_donors: &[usize]) {
        let indices = (0..self.wanted.len()).filter(|&index| self.wanted[index] > 0.0);
        let links: Vec<_> = indices.map(|index| [main_donors[index], index]).collect();
        for _ in 0..SMOOTHING_PASSES {
            let shift = |&[before, index]: &[usize; 2]| {
                SMOOTHING * (self.error(rivers, before) - self.error(rivers, index))
            };
            let shifts: Vec<_> = links.iter().map(shift).collect();
            for (&[_, index], shift) in links.iter().zip(shifts) {
                rivers.reaches[index].history.phase += shift;
            }
        }
    }

    /// How many more wavelengths lie between a reach and its receiver than should.
    fn error(&self, rivers: &Network, index: usize) -> f32 {
        let phase = |index: usize| rivers.reaches[index].history.phase;
        let next =
            rivers.receiver(index).filter(|&next| self.wanted[index] * self.wanted[next] > 0.0);
        next.map_or(0.0, |next| wrapped(phase(index) - phase(next) - self.wanted[index]))
    }

    /// By how much the phase falls from a reach to its receiver.
    #[inline]
    pub fn advance(&self, rivers: &Network, index: usize) -> f32 {
        if self.wanted[index] == 0.0 { 0.0 } else { self.wanted[index] + self.error(rivers, index) }
    }
}
