//! The curve that a river takes from one reach to the next.

use serde::{Deserialize, Serialize};

/// The most pieces that a curve is drawn in.
const MAX_PIECES: u8 = 4;

/// A cubic over the straight line between two reaches, which is drawn and listed in straight pieces.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Curve {
    /// How steeply it leaves the line to the right at its start, and returns to it at its end.
    bows: [f32; 2],
    /// The share of the fall that the first piece takes besides its own.
    plunge: f32,
    /// The points between its ends.
    joints: u8,
}

impl Curve {
    /// A curve whose pieces stray about `tolerance` times its length from it.
    pub fn new(bows: [f32; 2], plunge: f32, tolerance: f32) -> Self {
        let sag = (bows[0].abs() + bows[1].abs()) / 8.0;
        let joints = if plunge > 0.0 { MAX_PIECES } else { (sag / tolerance).sqrt() as u8 };
        Self { bows, plunge, joints: joints.min(MAX_PIECES - 1) }
    }

    pub fn is_valid(&self) -> bool {
        self.joints < MAX_PIECES
    }

    pub fn pieces(&self) -> u8 {
        self.joints + 1
    }

    /// The start of a piece, relative to the start of the line `run`, and the share of the fall that lies
    /// above it. The piece after the last starts at the end.
    pub fn point(&self, run: [f32; 2], piece: u8) -> ([f32; 2], f32) {
        let share = f32::from(piece) / f32::from(self.pieces());
        let rest = 1.0 - share;
        let right = share * rest * (self.bows[0] * rest + self.bows[1] * share);
        let fallen = if piece == 0 { 0.0 } else { 1.0 - rest * (1.0 - self.plunge) };
        ([share * run[0] - right * run[1], share * run[1] + right * run[0]], fallen)
    }
}
