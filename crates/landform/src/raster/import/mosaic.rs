//! Joining tiles by their own coordinates.

use super::Request;
use crate::raster::earth::{Place, around};
use crate::raster::{Decoding, Raster, Sheet, count, filled};

/// In cells. Coordinates are printed with few digits, and tiles this near to one grid lie on it.
const SLACK: f64 = 0.02;

#[derive(Default)]
pub(super) struct Tiles {
    sheets: Vec<Sheet>,
    /// Those of all their cells.
    bounds: [[f64; 2]; 2],
    /// The finest of any tile, with the coordinate of one of that tile's samples, east and north.
    finest: [(f64, f64); 2],
    samples: usize,
}

impl Tiles {
    /// Refuses a tile that does not fit the others, or that makes the whole too large.
    pub fn add(&mut self, sheet: Sheet) -> Decoding<()> {
        if let Some(first) = self.sheets.first() {
            let (Some(known), Some(place)) = (&first.place, &sheet.place) else {
                return Err("tiles are joined by their coordinates, and these have none; name one file, or give each a step with its own `center`".into());
            };
            if !known.system.agrees_with(&place.system)
                || !known.is_upright()
                || !place.is_upright()
            {
                return Err("it is turned, or in another coordinate system than the first tile; join them with `gdalwarp`".into());
            }
            if first.unit.highest_code(false) != sheet.unit.highest_code(false) {
                return Err("it holds another kind of samples than the first tile; make the pattern leave it out".into());
            }
        }
        if let Some(place) = &sheet.place {
            let is_first = self.sheets.is_empty();
            let [from, to] = place.bounds(sheet.size);
            self.bounds = if is_first {
                [from, to]
            } else {
                around([from, to, self.bounds[0], self.bounds[1]])
            };
            for (axis, finest) in self.finest.iter_mut().enumerate() {
                let step = place.steps[axis][axis].abs();
                if is_first || step < finest.0 * (1.0 - 1e-6) {
                    *finest = (step, place.first[axis]);
                }
            }
            if !is_first {
                count(self.grid().1)
                    .map_err(|why| format!("together with the tiles before it, {why}"))?;
            }
        }
        self.samples += sheet.values.len();
        if self.samples > 2 * Raster::MOST_SAMPLES {
            return Err("the tiles overlap many times over; make the pattern match fewer".into());
        }
        self.sheets.push(sheet);
        Ok(())
    }

    /// The coordinates of the north-western sample of the whole, and its size.
    fn grid(&self) -> ([f64; 2], [usize; 2]) {
        let [east, north] = [0, 1].map(|axis| {
            let (step, through) = self.finest[axis];
            let [from, to] = self.bounds.map(|corner| (corner[axis] - through) / step);
            let [from, to] = [(from + SLACK).ceil(), (to - SLACK).floor()];
            (through + step * [from, to][axis], (to - from + 1.0) as usize)
        });
        ([east.0, north.0], [east.1, north.1])
    }

    /// Where tiles overlap, the first by name that has a sample gives it. `None` if there are none.
    pub fn join(mut self, request: &Request, caveats: &mut Vec<String>) -> Decoding<Option<Sheet>> {
        /// The share of the whole that can lie between tiles which do not quite meet.
        const SEAMS: f64 = 0.01;
        let Some(Sheet { place: Some(known), unit, .. }) =
            self.sheets.first().filter(|_| self.sheets.len() > 1)
        else {
            return Ok(self.sheets.pop());
        };
        let (first, size) = self.grid();
        let place =
            Place::upright((*known.system).clone(), first, self.finest.map(|(step, _)| step));
        let mut whole = Sheet::new(size, filled(count(size)?, f32::NAN)?, *unit);
        let covered: usize =
            self.sheets.into_iter().map(|tile| paste(&tile, &place, &mut whole)).sum();
        let empty = 1.0 - covered as f64 / whole.values.len() as f64;
        if empty > SEAMS && request.missing.is_none() {
            caveats.push(format!("no tile covers {:.0}% of the rectangle around these, which is filled from its rim; add the others, or a height such as `missing: 0`", 100.0 * empty));
        }
        let scale = place.system.metres_per_unit(place.middle(size)[1]);
        whole.pitch = scale.and_then(|scale| place.pitch(scale));
        whole.place = Some(place);
        Ok(Some(whole))
    }
}

/// Fills what is missing under a tile, and says how many samples it covers. A tile that is coarser
/// than the whole, or lies between its samples, is interpolated.
fn paste(tile: &Sheet, grid: &Place, whole: &mut Sheet) -> usize {
    let place = tile.place.as_ref().expect("each of several tiles has a place");
    let start = grid.index(place.first);
    let [columns, rows] = [0, 1].map(|axis| {
        let ratio = place.steps[axis][axis] / grid.steps[axis][axis];
        let last = (tile.size[axis] - 1) as f64;
        let [from, to] = [-0.5 - SLACK, last + 0.5 + SLACK].map(|edge| start[axis] + edge * ratio);
        let tap = |index: usize| {
            let at = ((index as f64 - start[axis]) / ratio).clamp(0.0, last);
            let at = if (at - at.round()).abs() < SLACK { at.round() } else { at };
            (index, [at.floor() as usize, at.ceil() as usize], at.fract() as f32)
        };
        (from.ceil() as usize..((to + 1.0) as usize).min(whole.size[axis]))
            .map(tap)
            .collect::<Vec<_>>()
    });
    let between = |[from, to]: [f32; 2], share: f32| from + (to - from) * share;
    for &(row, lines, south) in &rows {
        let lines = lines.map(|line| &tile.values[line * tile.size[0]..]);
        for &(column, taps, east) in &columns {
            let value = &mut whole.values[row * whole.size[0] + column];
            if !crate::raster::gaps::is_there(*value) {
                *value = between(lines.map(|line| between(taps.map(|tap| line[tap]), east)), south);
            }
        }
    }
    columns.len() * rows.len()
}
