//! The ground as a search sees it: a lattice that is read in pages, as far as the search gets.

use crate::shapes::Point;
use crate::shapes::course::{Ground, Spot};
use std::collections::BTreeMap;

/// The cells along a page's side.
const PAGE: usize = 32;

pub(super) struct Relief<'a> {
    ground: &'a Ground,
    cell: f64,
    pages: Vec<Vec<Spot>>,
    places: BTreeMap<[i64; 2], usize>,
    latest: Option<([i64; 2], usize)>,
}

/// What lies in one cell.
pub(super) struct Footing {
    pub height: f64,
    pub slope: f64,
    /// Whether any of its corners has that.
    pub has_river: bool,
    pub has_lake: bool,
    pub has_road: bool,
}

impl<'a> Relief<'a> {
    pub fn new(ground: &'a Ground, cell: f64) -> Self {
        Self { ground, cell, pages: vec![], places: BTreeMap::new(), latest: None }
    }

    pub fn at(&mut self, at: Point) -> Footing {
        let nodes = at.map(|part| (part / self.cell).floor());
        let [x, z] = [0, 1].map(|axis| at[axis] / self.cell - nodes[axis]);
        let page = self.page(nodes.map(|node| (node as i64).div_euclid(PAGE as i64)));
        let [column, row] = nodes.map(|node| (node as i64).rem_euclid(PAGE as i64) as usize);
        let spots =
            [0, 1, PAGE + 1, PAGE + 2].map(|by| self.pages[page][row * (PAGE + 1) + column + by]);
        let [nw, ne, sw, se] = spots.map(|spot| f64::from(spot.surface));
        let [north, south] = [nw + (ne - nw) * x, sw + (se - sw) * x];
        let rises = [ne + se - nw - sw, sw + se - nw - ne];
        Footing {
            height: north + (south - north) * z,
            slope: (rises[0] * rises[0] + rises[1] * rises[1]).sqrt() / (2.0 * self.cell),
            has_river: spots.iter().any(|spot| spot.flowing > 0.0),
            has_lake: spots.iter().any(|spot| spot.standing > 0.0),
            has_road: spots.iter().any(|spot| spot.road > 0.0),
        }
    }

    fn page(&mut self, index: [i64; 2]) -> usize {
        if let Some((_, place)) = self.latest.filter(|(latest, _)| *latest == index) {
            return place;
        }
        let place = *self.places.entry(index).or_insert_with(|| {
            let corner = index.map(|index| (index * PAGE as i64) as f64 * self.cell);
            self.pages.push(self.ground.on_grid(corner, self.cell, [PAGE + 1; 2]));
            self.pages.len() - 1
        });
        self.latest = Some((index, place));
        place
    }
}
