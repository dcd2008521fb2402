//! Collects the inherited and the drawn rivers of a window into one network.

use super::drawn;
use super::stored::{Network, Reach};
use landform_core::drainage::NO_RECEIVER;
use landform_core::stencil::Window;

/// The reaches drawn so far, with at most one on each node.
pub(super) struct Canvas {
    pub window: Window,
    /// For each node, one more than the index of its reach, or 0.
    slots: Vec<u32>,
    reaches: Vec<Reach>,
}

impl Canvas {
    pub fn new(window: Window) -> Self {
        Self { window, slots: vec![0; window.count()], reaches: vec![] }
    }

    /// The reach on a node.
    pub fn get(&self, node: usize) -> Option<&Reach> {
        self.slots[node].checked_sub(1).map(|index| &self.reaches[index as usize])
    }

    /// Adds a reach. Where rivers touch, the lower one decides the flow direction, so that no path
    /// rises or forms a cycle. Drawn rivers are added last, and replace the others.
    #[inline]
    pub fn put(&mut self, new: Reach) {
        let slot = &mut self.slots[new.node as usize];
        let Some(old) = slot.checked_sub(1).map(|index| &mut self.reaches[index as usize]) else {
            self.reaches.push(new);
            *slot = self.reaches.len() as u32;
            return;
        };
        if drawn::is_drawn(&new) && !drawn::is_drawn(old) {
            *old = new;
            return;
        }
        let lower = if new.water_level < old.water_level { new } else { *old };
        let larger = if new.drainage_area > old.drainage_area { new } else { *old };
        let Reach { offset, river_id, history, .. } =
            if drawn::is_drawn(&new) { lower } else { larger };
        *old = Reach { drainage_area: larger.drainage_area, offset, river_id, history, ..lower };
    }

    /// If a lower river crosses the diagonal step from `reach` to `next`, the side on which that flows on.
    fn crossed(&self, reach: &Reach, next: &Reach) -> Option<u8> {
        let at = |side: u8| self.get(self.window.beside(reach.node as usize, side.into()));
        let own = Some(reach.direction).filter(|own| own % 2 == 1)?;
        let [left, right] = [own - 1, (own + 1) % 8];
        let ways = [(left, (own + 2) % 8, right), (right, (own + 6) % 8, left)];
        ways.into_iter().find_map(|(from, across, to)| {
            (at(from)?.direction == across && at(to)?.water_level < next.water_level).then_some(to)
        })
    }

    /// The network, in which every river falls, and ends at one of the `outlets` or in a sink.
    pub fn into_network(mut self, outlets: &[f32]) -> Network {
        let window = self.window;
        let mut turns = Vec::new();
        let mut ended = Vec::new();
        for (index, reach) in self.reaches.iter().enumerate() {
            let node = reach.node as usize;
            if reach.direction == NO_RECEIVER || !window.is_inside(node, 1) {
                continue;
            }
            let target = window.beside(node, reach.direction.into());
            match (self.get(target), outlets[target] > 0.0) {
                // A river that would cross another's mouth on a levee ends there too.
                (Some(next), true) if next.water_level > reach.water_level => ended.push(target),
                (Some(next), false) if !drawn::is_drawn(reach) => {
                    turns.extend(self.crossed(reach, next).map(|side| (index, side)));
                }
                // Rounding can move the end of a line off the node that it aims for.
                (None, false) if !drawn::is_drawn(reach) => {
                    let level = |side: u8| {
                        Some((self.get(window.beside(node, side.into()))?.water_level, side))
                    };
                    let lower =
                        (0..8).filter_map(level).filter(|&(level, _)| level < reach.water_level);
                    turns.push((
                        index,
                        lower
                            .max_by(|a, b| a.0.total_cmp(&b.0))
                            .map_or(NO_RECEIVER, |(_, side)| side),
                    ));
                }
                _ => {}
            }
        }
        turns.into_iter().for_each(|(index, direction)| self.reaches[index].direction = direction);
        ended.into_iter().for_each(|node| self.slots[node] = 0);
        let slots = self.slots.iter().filter(|&&slot| slot != 0);
        Network::new(window, slots.map(|&slot| self.reaches[slot as usize - 1]).collect())
    }
}
