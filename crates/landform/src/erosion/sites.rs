//! Where bakes lie.

use crate::program::{Lattice, metres, ticks};
use landform_noise::engine::{Disc, Octaves};

/// Cells of sea that are kept around a disc.
const PADDING: f64 = 6.0;
/// The fewest cells along a side, so that a sliver still has an inside.
const NARROWEST: usize = 16;

/// Where a step leaves land.
#[derive(Debug)]
pub(crate) enum Land {
    Area {
        center: [f64; 2],
        extent: [f64; 2],
    },
    /// `radius` is the greatest.
    Discs {
        discs: Octaves,
        radius: f64,
    },
}

#[derive(Debug)]
pub(crate) struct Sites {
    land: Land,
    /// How far warps can move the land.
    margin: f64,
    /// The metres between the samples of every bake.
    pub spacing: f64,
    resolution: u32,
}

/// The place of one bake.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// Names it among the sites of its world.
    pub cell: [i64; 2],
    pub lattice: Lattice,
    pub disc: Option<Disc>,
}

impl Sites {
    pub fn new(land: Land, margin: f64, resolution: u32) -> Self {
        let (width, cells) = match land {
            Land::Area { extent: [across, down], .. } => {
                (libm::fmax(across, down), f64::from(resolution) - 1.0)
            }
            Land::Discs { radius, .. } => {
                (2.0 * radius, f64::from(resolution) - 1.0 - 2.0 * PADDING)
            }
        };
        // Further than this, an island would be lost in its own margin.
        let margin = libm::fmin(margin, width / 4.0);
        Self { land, margin, spacing: libm::fmax((width + 2.0 * margin) / cells, 1e-2), resolution }
    }

    /// No bake covers more square metres than this.
    pub fn area(&self) -> f64 {
        let side = self.spacing * f64::from(self.resolution);
        side * side
    }

    /// The sites that reach into an area, unless there are absurdly many.
    pub fn within(&self, area: [[i64; 2]; 2]) -> Option<Vec<Site>> {
        let mut sites = Vec::new();
        self.each(area, 1 << 16, |site| sites.push(site)).then_some(sites)
    }

    /// Visits the sites that reach into an area, unless it spans more than `most` cells.
    pub fn each(&self, area: [[i64; 2]; 2], most: i64, mut visit: impl FnMut(Site)) -> bool {
        let [[west, north], [east, south]] = self.cells(area);
        if (east - west + 1).saturating_mul(south - north + 1) > most {
            return false;
        }
        let cells = (north..=south).flat_map(|row| (west..=east).map(move |column| [column, row]));
        cells
            .filter_map(|cell| self.site(cell))
            .filter(|site| site.reaches(area))
            .for_each(&mut visit);
        true
    }

    /// The first and the last cell whose site could reach into an area.
    pub fn cells(&self, [from, to]: [[i64; 2]; 2]) -> [[i64; 2]; 2] {
        let Land::Discs { discs, .. } = &self.land else { return [[0; 2]; 2] };
        let reach = ticks(self.spacing * f64::from(self.resolution) / 2.0);
        [discs.disc_cell(from.map(|at| at - reach)), discs.disc_cell(to.map(|at| at + reach))]
    }

    pub fn site(&self, cell: [i64; 2]) -> Option<Site> {
        let (middle, extent, disc) = match &self.land {
            Land::Area { center, extent } => (center.map(ticks), *extent, None),
            Land::Discs { discs, .. } => {
                let disc = discs.disc(cell)?;
                (disc.middle, [2.0 * (disc.radius + PADDING * self.spacing); 2], Some(disc))
            }
        };
        let samples = |side: f64| ((side + 2.0 * self.margin) / self.spacing + 1.5) as usize;
        let size = extent.map(|side| samples(side).clamp(NARROWEST, self.resolution as usize));
        let origin =
            [0, 1].map(|axis| middle[axis] - ticks((size[axis] - 1) as f64 * self.spacing / 2.0));
        Some(Site { cell, lattice: Lattice { origin, spacing: self.spacing, size }, disc })
    }

    /// For each sample of a site, whether it is left alone. Where discs overlap, the one in which
    /// a sample lies deepest has it. So no two bakes change the same place.
    pub fn foreign(&self, site: &Site) -> Vec<bool> {
        let [width, height] = site.lattice.size;
        let mut rivals = Vec::new();
        self.each(site.area(), i64::MAX, |other| {
            rivals.extend(other.disc.filter(|_| other.cell != site.cell))
        });
        let depth = |disc: &Disc, at: [usize; 2]| {
            let [x, z] = [0, 1].map(|axis| {
                metres(site.lattice.origin[axis] - disc.middle[axis])
                    + at[axis] as f64 * self.spacing
            });
            1.0 - (x * x + z * z).sqrt() / disc.radius
        };
        let is_foreign = |at: [usize; 2]| {
            let is_border = at[0] == 0 || at[1] == 0 || at[0] == width - 1 || at[1] == height - 1;
            let is_lost =
                |own: &Disc| rivals.iter().any(|rival| depth(rival, at) >= depth(own, at));
            is_border
                || !site.may_change(at.map(|index| index as i32))
                || site.disc.as_ref().is_some_and(is_lost)
        };
        (0..height)
            .flat_map(|row| (0..width).map(move |column| [column, row]))
            .map(is_foreign)
            .collect()
    }
}

impl Site {
    fn area(&self) -> [[i64; 2]; 2] {
        let Lattice { origin, spacing, size } = self.lattice;
        [origin, [0, 1].map(|axis| origin[axis] + ticks((size[axis] - 1) as f64 * spacing))]
    }

    fn reaches(&self, [from, to]: [[i64; 2]; 2]) -> bool {
        let [first, last] = self.area();
        (0..2).all(|axis| first[axis] <= to[axis] && last[axis] >= from[axis])
    }

    /// Whether the bake could change a cell, which then has 4 × 4 samples around it.
    #[inline(always)]
    pub fn may_change(&self, [column, row]: [i32; 2]) -> bool {
        let [width, height] = self.lattice.size.map(|side| side as i32);
        let (x, z) = (2 * column + 1 - width, 2 * row + 1 - height);
        let is_inside = column >= 1 && row >= 1 && column < width - 2 && row < height - 2;
        is_inside && (self.disc.is_none() || x * x + z * z < width * width)
    }
}
