//! The lines of shaded maps and atlases, which show what is narrower than a pixel.

use super::atlas::Atlas;
use super::ink::{Ink, pixel_of};
use crate::plan::{Layer, Output};
use landform::internal::WorldExt;
use landform::recipe::{Action, Step};
use landform::{Grid, RiverPoint, World};

/// How many rows are drawn at once.
const STRIP_ROWS: usize = 128;
/// A river begins to show, and is drawn in full, at these widths in pixels.
const VISIBLE: [f64; 2] = [0.012, 0.12];
/// Up to this many erosion cells to a pixel, the map has made all the tiles of its rivers anyway.
/// Beyond that, the lines come from a coarse world.
const MAX_EXACT_CELLS: f64 = 32.0;
const WATER: [u8; 3] = [44, 106, 156];

pub(crate) struct Overlay {
    world: World,
    grid: Grid,
    has_rivers: bool,
    atlas: Option<Atlas>,
    strip: Ink,
}

impl Overlay {
    /// Returns `None` for a picture that has no lines.
    pub fn new(world: &World, output: &Output) -> Option<Self> {
        let grid = output.grid;
        let makes_rivers =
            |step: &Step| matches!(step.action, Action::Erode(_) | Action::RiverStep(_));
        let has_rivers = world.recipe().height.iter().any(|step| !step.muted && makes_rivers(step));
        let atlas = (output.layer == Layer::Atlas).then(|| Atlas::new(output));
        (atlas.is_some() || has_rivers && output.layer == Layer::Shaded).then_some(())?;
        let finest = world.erosion_cells().first().copied();
        let is_sparse = finest.is_some_and(|cell| grid.spacing() > MAX_EXACT_CELLS * cell);
        let world =
            if is_sparse { world.coarse(grid.spacing() / 2.0).ok()? } else { world.clone() };
        Some(Self { world, grid, has_rivers, atlas, strip: Ink::default() })
    }

    /// Draws over a row of red, green and blue bytes. The rows must come in order.
    pub fn print(&mut self, row: usize, bytes: &mut [u8]) -> landform::Result<()> {
        if row.is_multiple_of(STRIP_ROWS) {
            self.draw_strip(row)?;
        }
        self.strip.print(row, bytes);
        Ok(())
    }

    fn draw_strip(&mut self, row: usize) -> landform::Result<()> {
        let [width, height] = self.grid.size();
        let size = [width, STRIP_ROWS.min(height - row)];
        self.strip = Ink::blank(row, size);
        let margin = self.grid.spacing() * self.atlas.as_ref().map_or(1.0, Atlas::margin);
        let [from, to] = self.grid.window([0, row as i64], size)?.corners();
        let [from, to] = [(from, -margin), (to, margin)]
            .map(|(corner, by)| corner.map(|at| (at + by).clamp(-Grid::REACH, Grid::REACH)));
        if self.has_rivers {
            for river in self.world.rivers_within(from, to, |_| true)? {
                river.points.windows(2).for_each(|pair| self.draw_river(&pair[0], &pair[1]));
            }
            self.strip.color(if self.atlas.is_some() { Atlas::RIVER } else { WATER });
        }
        self.atlas
            .as_ref()
            .map_or(Ok(()), |atlas| atlas.draw(&self.world, [from, to], &mut self.strip))
    }

    fn draw_river(&mut self, from: &RiverPoint, to: &RiverPoint) {
        let pixels = f64::from(from.width) / self.grid.spacing();
        let strength = ((pixels - VISIBLE[0]) / (VISIBLE[1] - VISIBLE[0])).clamp(0.0, 1.0).sqrt();
        let reach = self.atlas.as_ref().map_or(1.0, |atlas| atlas.river_reach(pixels));
        // A wide river draws itself.
        let strength = strength * (2.0 * reach + 1.0 - pixels).clamp(0.0, 1.0);
        let ends = [from, to].map(|point| pixel_of(&self.grid, point.position));
        self.strip.cover(ends, reach, |distance| strength * (1.5 * (reach - distance)).min(1.0));
    }
}
