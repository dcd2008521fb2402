//! The landforms across a border, and how they add up to the ground. The numbers are distances from the
//! border and heights on Earth, all tuned by eye against maps.

use super::Noises;
use super::cells::{Bordered, Boundary, Place, Point, roll};
use super::volcanoes::Cone;
use crate::shapes::{bump, peak, table};
use landform_core::stencil::scalar::{max, min, ramp};
use landform_noise::{Noise, Settings};

/// The height over the distance inside a coast: the abyss, the slope, the shelf and the plain.
const MARGIN: [[f32; 2]; 9] = [
    [-0.3, -4600.0],
    [-0.12, -4300.0],
    [-0.055, -3500.0],
    [-0.02, -500.0],
    [-0.005, -130.0],
    [0.035, -10.0],
    [0.09, 110.0],
    [0.25, 260.0],
    [0.6, 420.0],
];
/// How far an island arc rises from the abyss, over its strength.
const ARC: [[f32; 2]; 7] = [
    [0.0, 0.0],
    [0.35, 1300.0],
    [0.7, 3700.0],
    [0.85, 4450.0],
    [1.0, 5100.0],
    [1.3, 6500.0],
    [2.0, 7500.0],
];
/// The folds across a range in a cell: the ranges with basins between them, and the creases on those.
const FOLDS: [f32; 2] = [7.0, 19.0];
/// Folds are this many times as long as they are wide.
const ELONGATION: f32 = 3.6;

/// The noise of folded rock.
pub(super) struct Folds(Noise<2>);

impl Folds {
    pub fn new(seed: u64) -> Self {
        Self(Settings::new(seed).size(1.0).octaves(1).build().expect("the settings are valid"))
    }

    /// The large and the small folds, as the distances from their crests. Each border has folds of its own,
    /// which run along it. Folds that followed the soft distance would curl around corners like fingerprints.
    fn at(&self, cell: &Bordered, place: &Place, noise: &Noises) -> [f32; 2] {
        let mut sums = [0.0; 2];
        let mut total = 1e-9;
        for (border, &[inside, along, weight]) in cell.borders.iter().zip(&place.borders) {
            let weight =
                max(weight * (border.boundary.subduction + border.boundary.collision) - 0.02, 0.0);
            if weight > 0.0 {
                let across = inside
                    + 0.009 * noise.rough
                    + 0.012 * noise.broad
                    + 40.0 * roll(border.hash, 1);
                for (sum, frequency) in sums.iter_mut().zip(FOLDS) {
                    let fold = self
                        .0
                        .get([across * frequency, along * frequency / ELONGATION].map(f64::from));
                    *sum += weight * weight * (fold * fold + 0.002).sqrt();
                }
                total += weight * weight;
            }
        }
        // With no border to follow, there is no crest.
        sums.map(|sum| (sum + 0.4e-4) / (total + 1e-4))
    }
}

/// What the cells around a node have added to it.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    /// The distance inside the nearest continent.
    crust: f32,
    /// The metres of young mountains and rifts, and of the folds among them.
    uplift: f32,
    folds: f32,
    /// From 0 to 1: the land in and around a young range.
    belt: f32,
    /// The metres of ridges and trenches on the sea's floor.
    sea_floor: f32,
    /// The strength of an island arc, which breaks the surface from about 0.9.
    arc: f32,
    /// The metres of volcanoes.
    cones: f32,
}

impl Parts {
    pub const OCEAN: Self = Self {
        crust: -0.3,
        uplift: 0.0,
        folds: 0.0,
        belt: 0.0,
        sea_floor: 0.0,
        arc: 0.0,
        cones: 0.0,
    };

    pub fn add(&mut self, cell: &Bordered, place: &Place, noise: &Noises, folds: &Folds) {
        let Boundary { subduction, spreading, .. } = place.boundary;
        let festoon = 0.07 * ((noise.festoon * noise.festoon + 0.01).sqrt() - 0.4);
        let inside = place.inside + 0.015 + min(festoon, 0.045);
        self.sea_floor += 900.0 * spreading * peak(inside + 0.015 * noise.rough, 0.3);
        self.sea_floor -= 3200.0 * subduction * peak((inside * inside + 2e-5).sqrt(), 0.045);
        if cell.own.is_land {
            self.add_coast(place, inside, noise);
            self.add_range(place, inside, noise, || folds.at(cell, place, noise));
            self.add_rift(place, inside, noise);
        } else if subduction > 0.0 && (-0.1..0.4).contains(&inside) {
            let [large, small] = folds.at(cell, place, noise);
            // Old arcs are wide, like Japan.
            let old = ramp([-0.2, 0.6], noise.wide);
            let height =
                1.0 + 0.2 * old - 0.25 * large - 0.1 * small + 0.2 * noise.fine + 0.1 * noise.tall;
            let arc = height * bump(inside - 0.12 - 0.015 * noise.rough, 0.085 + 0.06 * old);
            self.arc += ramp([0.0, 0.7], subduction)
                * (arc + 0.3 * bump(inside - 0.3, 0.05) * (1.0 + noise.rough));
        }
    }

    fn add_coast(&mut self, place: &Place, inside: f32, noise: &Noises) {
        let Boundary { subduction, retreat, .. } = place.boundary;
        let gulfs = inside - retreat + 0.125 * noise.broad * (1.0 - 0.6 * subduction);
        let bays = 0.04 * noise.fine * (1.0 - 0.3 * subduction) * ramp([-0.15, 0.02], gulfs);
        self.crust = max(self.crust, min(gulfs + bays, 3.0 * (inside + 0.4) - 0.3));
    }

    fn add_range(
        &mut self,
        place: &Place,
        inside: f32,
        noise: &Noises,
        folds: impl FnOnce() -> [f32; 2],
    ) {
        let Boundary { subduction, collision, .. } = place.boundary;
        let force = (0.8 * subduction + collision) * (0.85 + 0.3 * noise.tall).clamp(0.3, 1.15);
        let from_crest =
            inside - 0.13 * subduction / (subduction + collision + 1e-3) + 0.018 * noise.rough;
        let plateau_width = 0.05 + (0.15 + 0.1 * collision) * ramp([-0.45, 0.7], noise.wide);
        let behind = from_crest - plateau_width + 0.025 * noise.broad;
        self.belt += force * ramp([-0.26, -0.1], from_crest) * ramp([0.34, 0.15], behind);
        let skirt = ramp([-0.21, -0.05], from_crest) * ramp([0.33, 0.06], behind);
        if force * skirt == 0.0 {
            return;
        }
        let plateau = ramp([-0.075, 0.015], from_crest) * ramp([0.08, -0.03], behind);
        let rims = min(bump(from_crest, 0.06) + 0.6 * bump(behind, 0.05), 1.2);
        let [large, small] = folds();
        let ranges = max(1.0 - 2.3 * large, 0.0) * ramp([-0.9, 0.4], noise.rough);
        let creases = max(1.0 - 2.2 * small, -0.3) * ramp([-0.9, 0.5], 1.5 * rims - noise.rough);
        let level = 1.0 - 0.6 * plateau * (1.0 - min(rims, 1.0));
        let folded = force
            * skirt
            * (ranges * (1900.0 + 500.0 * rims) + creases * (750.0 + 750.0 * rims) * level);
        let massifs = rims * (1500.0 + 750.0 * noise.rough + 350.0 * noise.fine);
        let coast_range = subduction
            * skirt
            * bump(inside - 0.062, 0.028)
            * 800.0
            * max(1.1 + noise.rough - small, 0.0);
        self.folds += folded;
        self.uplift += folded
            + force * (plateau * (600.0 + 7000.0 * plateau_width) + massifs + 200.0 * skirt)
            + coast_range;
    }

    fn add_rift(&mut self, place: &Place, inside: f32, noise: &Noises) {
        let from_axis = (inside + 0.014 * noise.rough).abs();
        let shoulders = peak(from_axis, 0.24) * (2000.0 + 700.0 * noise.tall + 300.0 * noise.fine);
        let graben = ramp([0.04, 0.02], from_axis) * (1800.0 + 550.0 * noise.tall);
        self.uplift += place.boundary.rift * (shoulders - graben);
    }

    /// Adds the volcanoes of a cell, at a point that is given from its site.
    pub fn add_cones(&mut self, cones: &[Cone], at: Point, noise: &Noises) {
        for Cone { centre, radius, height } in cones {
            let [east, south] = [at[0] - centre[0], at[1] - centre[1]];
            let square = east * east + south * south;
            if square < radius * radius {
                self.cones += height * peak(square.sqrt(), *radius) * (1.0 + 0.06 * noise.fine);
            }
        }
    }

    /// The height in metres, and from 0 to 1 the ruggedness and the hardness.
    pub fn ground(&self, noise: &Noises, age: f32) -> [f32; 3] {
        let Noises { fine, rough, swell, .. } = *noise;
        let suture = noise.suture + 0.025 * rough;
        let old_range =
            bump(suture, 0.24) * ramp([-0.3, 0.35], noise.ancient) * ramp([0.6, 0.0], self.belt);
        let beds = 7.0 * suture + 0.8 * noise.tall + 0.3 * fine;
        let ridges = 4.0 * (beds - libm::floorf(beds) - 0.5).abs() - 1.0;
        let upland = ramp([0.1, 0.9], swell + 0.5 * rough);
        let plain = 150.0 * swell
            + 50.0 * fine
            + 60.0 * rough
            + 480.0 * upland * (1.0 + 0.5 * fine)
            + 200.0 * min(self.belt, 1.0);
        let old_land = plain + old_range * (850.0 + 280.0 * ridges + 380.0 * rough);

        let worn = (1.0 - 0.75 * age) * ramp([-0.04, 0.03], self.crust);
        let young =
            worn * self.uplift / (1.0 + (self.uplift / 10_000.0) * (self.uplift / 10_000.0)).sqrt();
        let floor = table(&MARGIN, self.crust)
            + ramp([0.0, -0.07], self.crust) * (self.sea_floor + 170.0 * rough + 80.0 * fine);
        let depth = (-floor / 4500.0).clamp(0.0, 1.0);
        let inland = ramp([-0.03, 0.07], self.crust);
        let height = floor
            + inland * old_land
            + young
            + depth * table(&ARC, self.arc)
            + self.cones * (0.4 + 0.6 * depth);

        let mountains = worn * (0.5 * max(self.folds, 0.0) + 0.12 * max(self.uplift, 0.0)) / 1100.0;
        let hills = inland * (0.35 * old_range + 0.12 * upland) + 0.5 * ramp([0.7, 1.2], self.arc);
        let ruggedness = min(0.06 + mountains + hills, 1.0);
        let hardness = 0.3
            + worn * (self.folds / 4000.0 + 0.42 * ramp([100.0, 1800.0], self.uplift))
            + 0.25 * old_range * (1.0 + ridges)
            + 0.15 * upland
            + self.cones / 4000.0;
        [height, ruggedness, hardness.clamp(0.0, 1.0)]
    }
}
