//! Choosing the simulated tiles that the picture needs. They form rings: nested squares around the
//! focus, each wider than the last and, where the world allows, coarser.

use landform::internal::WorldExt;
use landform::{Grid, Problem, ShaderData, World};
use std::collections::BTreeSet;

/// No ring is widened, and no further one of islands is added, once the data holds this many values.
const MAX_VALUES: usize = 40 << 20;
/// The half-width of each ring, in map extents, for a world with no coarse levels, such as one of
/// eroded islands.
const ISLANDS: [f64; 7] = [0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5];
/// A level is simulated while the camera is nearer than this many of its cells.
const SHARPNESS: f64 = 1400.0;
/// The half-width, in cells, of the finest ring and of each other one.
const CELLS: [f64; 2] = [500.0, 300.0];
/// The share of their width that rings have at first. Where all is land, there is no room for more.
const NARROW: f64 = 0.62;
/// Levels are added until one reaches this many extents of the map, or ranges of the camera.
const HORIZON: f64 = 5.0;
const MAX_LEVELS: usize = 7;
/// The samples along each side of an audit.
const AUDIT_SIZE: usize = 641;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Rings {
    centre: [f64; 2],
    /// Each ring's cell size, if the world has coarse levels, and its half-width. Rings are
    /// simulated in this order.
    rings: Vec<(Option<f64>, f64)>,
}

impl Rings {
    pub fn new(world: &World, centre: [f64; 2], range: f64) -> Self {
        let extent = world.recipe().map.extent;
        let mut cells = world.coarse_cells();
        // Beyond the erosion's top level, a wider ring would cost as much as its area.
        let top = world.erosion_cells().last().map_or(f64::MAX, |top| 1.5 * top);
        cells.retain(|&cell| cell < top);
        let Some(coarsest) = cells.len().checked_sub(1) else {
            return Self { centre, rings: ISLANDS.map(|reach| (None, reach * extent)).into() };
        };
        let finest = cells.partition_point(|cell| cell * SHARPNESS < range).min(coarsest);
        let mut rings = Vec::new();
        for (index, &cell) in cells[finest..].iter().take(MAX_LEVELS).enumerate() {
            let reach = cell * CELLS[index.min(1)];
            rings.insert(0, (Some(cell), reach));
            if reach >= HORIZON * extent.max(range) {
                break;
            }
        }
        // Islands and roads have no coarse form, and must not end where a fine filter's rings do.
        let widest = ISLANDS[ISLANDS.len() - 1] * extent;
        if rings[0].1 < widest {
            rings.insert(0, (Some(cells[coarsest]), widest));
        }
        Self { centre, rings }
    }

    /// Whether these rings are still good enough for a camera that has moved.
    pub fn serves(&self, world: &World, focus: [f64; 2], range: f64) -> bool {
        let (slack, is_sharp) = match self.rings.last() {
            Some(&(Some(cell), reach)) => {
                let wanted = Self::new(world, focus, range).rings.last().and_then(|ring| ring.0);
                (reach / 3.0, wanted.is_some_and(|wanted| (cell..3.0 * cell).contains(&wanted)))
            }
            _ => (world.recipe().map.extent / 2.0, true),
        };
        is_sharp && (0..2).all(|axis| (self.centre[axis] - focus[axis]).abs() < slack)
    }

    fn square(&self, reach: f64) -> [[f64; 2]; 2] {
        [-reach, reach].map(|by| self.centre.map(|at| (at + by).clamp(-Grid::REACH, Grid::REACH)))
    }

    /// The corners of the widest ring.
    pub fn corners(&self) -> [[f64; 2]; 2] {
        self.square(self.rings.iter().map(|ring| ring.1).fold(0.0, f64::max))
    }

    /// Audits the finest ring, whose tiles the picture has needed already, or at most a map's width.
    /// Returns the worst place for each rule and step, and each place where water is lost.
    pub fn audit(
        &self,
        world: &World,
        progress: &(impl Fn(f32) -> bool + Sync),
    ) -> landform::Result<Vec<Problem>> {
        let (cell, reach) = self.rings[self.rings.len() - 1];
        let reach = reach.min(world.recipe().map.extent / 2.0);
        let [from, to] = self.square(reach);
        let grid = Grid::new(from, 2.0 * reach / (AUDIT_SIZE - 1) as f64, [AUDIT_SIZE; 2])?;
        let world = cell.map_or(Ok(world.clone()), |cell| world.coarse(cell))?;
        let mut faults = world.audit(&grid, progress)?.faults;
        let mut seen = BTreeSet::new();
        faults.retain(|fault| seen.insert((fault.kind.rule(), fault.step)));
        let faults = faults.into_iter().map(|fault| fault.problem);
        Ok(faults.chain(world.water_warnings(from, to)?).collect())
    }

    /// The squares to simulate in order, and how many of them the picture cannot do without. Every level comes
    /// first in a narrow ring, and then the finest are widened first.
    fn passes(&self) -> (Vec<(Option<f64>, f64)>, usize) {
        let Some(&(Some(_), _)) = self.rings.first() else { return (self.rings.clone(), 1) };
        let narrow = self.rings.iter().map(|&(cell, reach)| (cell, NARROW * reach));
        (narrow.chain(self.rings.iter().rev().copied()).collect(), self.rings.len())
    }

    /// Simulates the rings until one fails or is cancelled, and calls `show` with the tiles so far
    /// after each.
    pub fn simulate(
        &self,
        world: &World,
        progress: &(impl Fn(f32) -> bool + Sync),
        show: impl Fn(&ShaderData),
    ) {
        let mut passes = Passes::new(self, world);
        while let Some(pass) = passes.next() {
            let [from, to] = pass.corners;
            let prepared = pass.world.prepare(from, to, |share| progress(pass.progress(share)));
            let Some(data) = prepared.ok().and_then(|()| passes.finish(&pass)) else { break };
            show(data);
        }
    }
}

/// The simulation of some rings, one square after another.
pub(crate) struct Passes {
    rings: Rings,
    world: World,
    done: usize,
    data: ShaderData,
}

/// One square of a world, whose tiles are to be made.
pub(crate) struct Pass {
    pub world: World,
    pub corners: [[f64; 2]; 2],
    /// How many passes come before it, and among how many it counts.
    place: [usize; 2],
}

impl Pass {
    /// The progress of all passes, when a share of this one is done.
    pub fn progress(&self, share: f32) -> f32 {
        (self.place[0] as f32 + share) / self.place[1] as f32
    }
}

impl Passes {
    pub fn new(rings: &Rings, world: &World) -> Self {
        Self {
            rings: rings.clone(),
            world: world.clone(),
            done: 0,
            data: world.unbaked_shader_data(),
        }
    }

    /// The first pass that is not finished, unless the picture has enough.
    pub fn next(&self) -> Option<Pass> {
        let (passes, needed) = self.rings.passes();
        let &(cell, reach) = passes.get(self.done)?;
        let room = if cell.is_some() { MAX_VALUES } else { MAX_VALUES / 2 };
        (self.done < needed || self.data.count() <= room).then_some(())?;
        // The first island is most of what a user waits for.
        let count = if cell.is_none() && self.done == 0 { 1 } else { passes.len() };
        let world = cell.map_or(Ok(self.world.clone()), |cell| self.world.coarse(cell)).ok()?;
        Some(Pass { world, corners: self.rings.square(reach), place: [self.done, count] })
    }

    /// Adds the tiles of a pass, and returns all so far. `None` if they are too many.
    pub fn finish(&mut self, pass: &Pass) -> Option<&ShaderData> {
        let ring = pass.world.shader_data(pass.corners[0], pass.corners[1]).ok()?;
        self.data = std::mem::take(&mut self.data).with(&ring);
        self.done += 1;
        Some(&self.data)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ground_underfoot_is_exact_on_endless_land() {
        let text = "World(version: 3, map: (extent: 60000), height: [Noise(size: 9000, range: (50, 900)), Erode()])";
        let world = World::from_ron(text).unwrap();
        let shown = std::cell::RefCell::new(ShaderData::default());
        Rings::new(&world, [300.0; 2], 10.0)
            .simulate(&world, &|_| true, |data| drop(shown.replace(data.clone())));
        let data = shown.into_inner();
        assert_eq!(world.preview(&data).height_at(300.0, 300.0), world.height_at(300.0, 300.0));
        assert!(data.count() < 2 * MAX_VALUES, "{}", data.count());
    }
}
