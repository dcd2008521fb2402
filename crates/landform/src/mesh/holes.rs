//! Cutting holes out of a mesh, cell by cell.

/// The cells of a grid that are holes, with a border of one cell.
#[derive(Clone, Copy)]
pub struct Holes<'a> {
    /// Row by row.
    pub bordered: &'a [bool],
    /// The grid's samples along each side.
    pub size: [usize; 2],
}

impl Holes<'_> {
    /// Whether the cell to the north-west of a sample is a hole.
    fn is_before(self, [column, row]: [usize; 2]) -> bool {
        self.bordered[row * (self.size[0] + 1) + column]
    }

    /// The cells of the grid itself.
    pub fn cells(self) -> impl Iterator<Item = bool> {
        let row = move |row| (1..self.size[0]).map(move |column| self.is_before([column, row]));
        (1..self.size[1]).flat_map(row)
    }

    /// Heights for which an adaptive mesh keeps every corner of every hole, as does the mesh beside it.
    /// Those corners stand far above the rest, and no two neighbours equally far.
    pub fn spiked(self, heights: &[f32], max_error: f64) -> Vec<f32> {
        let relief = heights.iter().fold(0.0, |most, height| libm::fmaxf(most, height.abs()));
        let unit = 1024.0 * (relief + max_error as f32 + 1.0);
        let spiked = |(sample, &height): (usize, &f32)| {
            let [column, row] = [sample % self.size[0], sample / self.size[0]];
            let is_corner = (0..4).any(|by| self.is_before([column + by % 2, row + by / 2]));
            if is_corner { unit * f32::from(1u8 << (column % 2 + 2 * (row % 2))) } else { height }
        };
        heights.iter().enumerate().map(spiked).collect()
    }

    /// Whether the triangle on three samples lies in a hole, or as a skirt hangs from one.
    pub fn has(self, samples: [usize; 3]) -> bool {
        let places = samples.map(|sample| [sample % self.size[0], sample / self.size[0]]);
        self.is_before([0, 1].map(|axis| {
            let sum: usize = places.iter().map(|place| place[axis]).sum();
            (sum / 3 + 1).min(self.size[axis] - 1)
        }))
    }
}
