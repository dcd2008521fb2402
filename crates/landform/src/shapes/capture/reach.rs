//! Marking one earlier river, so that it nowhere climbs.

use super::{CaptureSpec, Loss, MAX_RISE, MIN_STEP, Marks, Trial, taper};
use crate::shapes::{Point, contains, corners, distance, left_normal, length, plus};
use std::ops::Range;

/// A mark along a river is this many times as wide as the river.
const MARK_WIDTH: f64 = 1.5;
/// A river is raised by at most this share of the widest bank, to back it up.
const MAX_BACKWATER: f64 = 0.15;
/// The mean gradient of the land beside a river that is backed up.
const BACKWATER_GRADIENT: f64 = 0.25;
/// Water between two dry runs is drained too, unless it is this many widths and metres long.
const MIN_REACH_WIDTHS: f64 = 10.0;
const MIN_REACH: f64 = 40.0;

/// An earlier river near the step, as closely spaced points.
pub(super) struct Reach {
    pub places: Vec<Point>,
    pub widths: Vec<f32>,
    pub trials: Vec<Trial>,
    /// The river's greatest depth.
    pub depth: f64,
    /// Whether the points begin at the river's source.
    pub has_source: bool,
    /// Whether the points go on to the river's mouth.
    pub is_whole: bool,
}

impl Reach {
    /// The runs of points that lie outside the step's water.
    fn stretches(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let runs = self.trials.chunk_by(|a, b| a.is_under() == b.is_under()).filter_map(|run| {
            start += run.len();
            (!run[0].is_under()).then_some(start - run.len()..start)
        });
        runs.collect()
    }

    /// The runs of points in a stretch where the step makes the river climb. Each starts at the
    /// last point before the climb, and ends at its crest.
    fn climbs(&self, stretch: &Range<usize>, levels: &[f32]) -> Vec<Range<usize>> {
        let mut climbs = Vec::<Range<usize>>::new();
        let mut lowest = stretch.start.saturating_sub(1);
        for index in stretch.clone() {
            // The river's own flaws are not the step's.
            let own = libm::fmaxf(self.trials[index].before - self.trials[lowest].before, 0.0);
            let rise = levels[index] - levels[lowest] - own;
            match climbs.last_mut() {
                Some(climb) if climb.end == index && rise > 0.0 => climb.end += 1,
                _ if rise > MAX_RISE => climbs.push(lowest..index + 1),
                _ if rise > 0.0 => continue,
                _ => {}
            }
            lowest = index;
        }
        climbs
    }

    /// Whether the step takes all the water that would flow into a stretch.
    fn is_taken(&self, stretch: &Range<usize>, levels: &[f32], spec: &CaptureSpec) -> bool {
        let Some(exit) = stretch.start.checked_sub(1) else { return false };
        let contact =
            self.trials[..=exit].iter().rev().take_while(|trial| trial.is_under()).count();
        let is_at_end = (exit + 1 - contact..=exit).any(|index| {
            let reach = f64::from(self.widths[index] - self.trials[index].distance) + spec.strip;
            spec.ends.iter().any(|&end| distance(end, self.places[index]) < 2.0 * reach)
        });
        let climbs_out = self
            .climbs(stretch, levels)
            .first()
            .is_some_and(|climb| self.trials[climb.start].distance < 2.0 * spec.strip as f32);
        climbs_out || spec.takes_rivers && !is_at_end
    }

    /// Adds the marks that back the river up, where it would climb to the step's lake.
    pub fn back_up(&self, levels: &[f32], spec: &CaptureSpec, marks: &mut Marks) {
        for stretch in self.stretches().iter().filter(|own| !self.is_taken(own, levels, spec)) {
            let climbs = self.climbs(stretch, levels);
            let backwater =
                climbs.iter().find_map(|climb| self.backwater(stretch, climb, levels, spec));
            marks.backed_up.extend(backwater.map(|(points, blend)| (self.outline(points), blend)));
        }
    }

    /// Adds the marks that keep the river from climbing, where there is room for them.
    pub fn keep(&self, levels: &[f32], spec: &CaptureSpec, marks: &mut Marks) {
        for stretch in self.stretches().iter().filter(|own| !self.is_taken(own, levels, spec)) {
            let change = |index: usize| levels[index] - self.trials[index].before;
            let mut done = stretch.end;
            for climb in self.climbs(stretch, levels).into_iter().rev() {
                if climb.end > done {
                    continue;
                }
                // All of a dip before the climb is kept, and all of a hump after it.
                let dip = (stretch.start..=climb.start).rev().take_while(|&at| change(at) < 0.0);
                let hump = (climb.end..stretch.end).take_while(|&at| change(at) > 0.0);
                let points = climb.start + 1 - dip.count().max(1)..climb.end + hump.count();
                // A river that flows on into the step's water can fall to it where there is no room.
                let has_room =
                    |trial: &Trial| stretch.end < levels.len() || trial.shortfall() < MAX_RISE;
                let can_move = |at: usize| change(at).abs() * self.trials[at].keepable > MAX_RISE;
                if self.trials[points.clone()].iter().all(has_room) && points.clone().any(can_move)
                {
                    done = points.start;
                    marks.kept.push(self.outline(points));
                }
            }
        }
    }

    /// The points to back up so that a climb to a lake's level is level, and the width of their
    /// banks. `None` if the river is too low for that, or too low already where it is first followed.
    fn backwater(
        &self,
        stretch: &Range<usize>,
        climb: &Range<usize>,
        levels: &[f32],
        spec: &CaptureSpec,
    ) -> Option<(Range<usize>, f64)> {
        let level = self.trials[climb.start].level;
        // The stretch ends in the lake, or in a river that is backed up.
        let is_inflow = stretch.end < levels.len() || levels[stretch.end - 1] > level - MAX_RISE;
        (spec.is_lake && is_inflow && levels[climb.start] < level - MAX_RISE).then_some(())?;
        let high = (stretch.start..climb.start).rfind(|&at| self.trials[at].before >= level);
        let first = high.or((stretch.start > 0 || self.has_source).then_some(stretch.start))?;
        let points = first..levels.len().min(stretch.end + 1);
        let lift = self.trials[first..stretch.end].iter().map(|trial| level - trial.after);
        let lift = f64::from(lift.fold(0.0, libm::fmaxf));
        // Beside water that is kept, the earthworks do none of the lifting.
        let whole_lift = f64::from(level - self.trials[stretch.end - 1].before);
        let blend = libm::fmax(libm::fmax(lift / BACKWATER_GRADIENT, whole_lift), spec.strip);
        let reach = corners(self.outline(points.clone()), blend);
        (lift <= MAX_BACKWATER * spec.bank_reach && contains(spec.area, reach))
            .then_some((points, blend))
    }

    /// Drains the stretches that the step takes, and all that still climb.
    pub fn drain(&self, levels: &[f32], spec: &CaptureSpec, marks: &mut Marks) {
        let count = self.places.len();
        for stretch in self.stretches() {
            let mut dry = self.climbs(&stretch, levels);
            let is_inflow = stretch.end < count;
            let is_lost = |climb: &Range<usize>| {
                let is_lifted = levels[climb.end - 1] > self.trials[climb.end - 1].before;
                let loss = if is_lifted { Loss::DammedRiver } else { Loss::SeveredRiver };
                (loss, self.places[climb.start])
            };
            if self.is_taken(&stretch, levels, spec) {
                // A simulated river begins anew beyond the earthworks, where tributaries feed it.
                let is_near = |&index: &usize| {
                    self.trials[index].is_moved()
                        || f64::from(self.trials[index].distance) < spec.bank_reach
                };
                let near = stretch.start + stretch.clone().take_while(is_near).count();
                let end = if self.is_whole || is_inflow { stretch.end } else { near };
                dry.retain(|climb| climb.end > end);
                dry.push(stretch.start..end.max(stretch.start + 1));
            } else {
                marks.losses.extend(dry.first().map(is_lost));
            }
            let outlines = self.without_scraps(dry).into_iter().map(|points| self.outline(points));
            let fits = |outline: &Vec<Point>| {
                contains(spec.area, corners(outline.iter().copied(), taper(self.depth)))
            };
            marks.drained.extend(outlines.filter(fits).map(|outline| (outline, taper(self.depth))));
        }
    }

    /// Some dry runs, joined wherever the water between two is too short to be a river.
    fn without_scraps(&self, mut dry: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let is_scrap = |wet: Range<usize>| {
            let width = f64::from(self.widths[wet.start]);
            length(&self.places[wet]) < libm::fmax(MIN_REACH_WIDTHS * width, MIN_REACH)
        };
        dry.sort_by_key(|run| run.start);
        let mut joined = Vec::<Range<usize>>::new();
        for run in dry {
            match joined.last_mut() {
                Some(last) if last.end >= run.start || is_scrap(last.end..run.start) => {
                    last.end = last.end.max(run.end);
                }
                _ => joined.push(run),
            }
        }
        joined
    }

    /// A polygon around the water of some points.
    fn outline(&self, points: Range<usize>) -> Vec<Point> {
        // Points closer than half a width would fold the outline at every bend.
        let mut corners = vec![points.start];
        for index in points.clone() {
            let gap = distance(self.places[index], self.places[corners[corners.len() - 1]]);
            if gap > f64::from(self.widths[index]) / 2.0 || index + 1 == points.end {
                corners.push(index);
            }
        }
        let beside = |index: usize, side: f64| {
            let half_width = MARK_WIDTH * f64::from(self.widths[index]) / 2.0 + MIN_STEP;
            plus(self.places[index], left_normal(&self.places, index), side * half_width)
        };
        let left = corners.iter().map(|&index| beside(index, 1.0));
        left.chain(corners.iter().rev().map(|&index| beside(index, -1.0))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_piece_of_river_between_two_dry_runs_is_drained_and_a_long_one_stays() {
        let places: Vec<_> = (0..300).map(|metre| [f64::from(metre), 0.0]).collect();
        let reach = |width: f32| Reach {
            widths: vec![width; places.len()],
            places: places.clone(),
            trials: vec![],
            depth: 1.0,
            has_source: true,
            is_whole: true,
        };
        let dry = vec![120..130, 10..20, 35..50, 45..48];
        assert_eq!(reach(2.0).without_scraps(dry.clone()), [10..50, 120..130]);
        assert_eq!(reach(20.0).without_scraps(dry), vec![10..130; 1]);
    }
}
