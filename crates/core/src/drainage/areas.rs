//! Keeps the drainage areas and the ids of rivers consistent from one level to the next.

use super::{NO_RECEIVER, Network, Reach};
use crate::stencil::scalar::{max, min};

/// Steps over which a river's drainage area is reconciled with that of its donors on this level.
pub const RECOUNT_STEPS: usize = 6;
/// Factor by which a river's drainage area may exceed the sum of its donors'.
const MAX_GROWTH: f32 = 1.3;

/// Stream capture: where a river has touched a smaller one that lay lower, passes its drainage area
/// down that one for `steps` steps.
pub fn pass_on_captures<L: Copy, H: Copy>(rivers: &mut Network<L, H>, steps: usize) {
    let captures = rivers.edges().filter(|&(index, next)| {
        rivers.reaches[index].drainage_area > rivers.reaches[next].drainage_area
    });
    let captures: Vec<_> =
        captures.map(|(index, _)| (index, rivers.reaches[index].drainage_area)).collect();
    for (mut index, drainage_area) in captures {
        for _ in 0..steps {
            let Some(next) = rivers.receiver(index) else { break };
            index = next;
            rivers.reaches[index].drainage_area =
                max(rivers.reaches[index].drainage_area, drainage_area);
        }
    }
}

/// Follows each new stream to its end, to find its river's id and its distance to the mouth.
/// `id_at` gives the id of a river that ends at a node.
pub fn join<L: Copy, H: Copy>(
    rivers: &mut Network<L, H>,
    hops: usize,
    cell: f32,
    id_at: impl Fn(usize) -> u64,
) {
    let main_donors = rivers.main_donors();
    let joined = |start: usize| {
        let mut reach = rivers.reaches[start];
        // The stream's own last reach, before it joins a larger one.
        let mut last = start;
        let mut at = start;
        for _ in 0..hops {
            let step = rivers.reaches[at].step();
            reach.distance_to_mouth += cell * (step[0] * step[0] + step[1] * step[1]).sqrt();
            let Some(next) = rivers.receiver(at) else { break };
            last = if last == at && main_donors[next] == at { next } else { last };
            at = next;
            // Area is accumulated over few steps only, and a long stream must not seem to shrink.
            reach.drainage_area = min(reach.drainage_area, rivers.reaches[at].drainage_area);
            if rivers.reaches[at].is_inherited {
                break;
            }
        }
        let end = &rivers.reaches[at];
        reach.distance_to_mouth += if end.is_inherited { end.distance_to_mouth } else { 0.0 };
        let last = &rivers.reaches[last];
        let own_id = || id_at(last.node as usize);
        Reach { river_id: if last.is_inherited { last.river_id } else { own_id() }, ..reach }
    };
    let all = rivers.reaches.iter().enumerate();
    rivers.reaches =
        all.map(|(index, reach)| if reach.is_inherited { *reach } else { joined(index) }).collect();
}

/// Corrects drainage areas, since divides move from level to level. A river gets no more area than
/// its donors on this level allow, and no less than its largest donor has.
pub fn recount<L: Copy, H: Copy>(rivers: &mut Network<L, H>, local: &[f32]) {
    let edges: Vec<_> =
        rivers.edges().filter(|&(index, _)| rivers.reaches[index].is_inherited).collect();
    let mut areas: Vec<_> = rivers.reaches.iter().map(|reach| reach.drainage_area).collect();
    let mut inflow = vec![[0.0; 2]; areas.len()];
    for _ in 0..RECOUNT_STEPS {
        for &(index, next) in &edges {
            let [sum, most] = inflow[next];
            inflow[next] = [sum + areas[index], max(most, areas[index])];
        }
        for ((drainage_area, inflow), reach) in
            areas.iter_mut().zip(&mut inflow).zip(&rivers.reaches)
        {
            let [sum, most] = std::mem::take(inflow);
            *drainage_area =
                max(min(reach.drainage_area, MAX_GROWTH * sum + local[reach.node as usize]), most);
        }
    }
    let is_free = |reach: &Reach<L, H>| reach.is_inherited || reach.direction == NO_RECEIVER;
    rivers
        .reaches
        .iter_mut()
        .zip(areas)
        .filter(|(reach, _)| is_free(reach))
        .for_each(|(reach, drainage_area)| reach.drainage_area = drainage_area);
}
