//! Measuring how sampling time divides among a recipe's steps.

use super::{Channel, World};
use landform_core::program::time_steps;

/// One step's share of the time that sampling a world takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The kind of step, such as `Noise`, or else `bands`, or `sites` for their pads and roads.
    pub name: &'static str,
    /// The step's path in the recipe, such as `/height/2`, as [`World::problem`] takes it.
    pub path: String,
    /// The fraction of the total time, from 0 to 1.
    pub share: f32,
}

impl World {
    /// Each step's share of the time for the heights and bands of the recipe's map, the largest first.
    ///
    /// It is measured on this thread, on up to 513² samples, once their tiles are made. WebAssembly has no
    /// clock, so there the list is empty.
    pub fn costs(&self) -> Vec<Cost> {
        const MAX_SIZE: u32 = 513;
        const TURNS: usize = 3;
        let map = &self.recipe().map;
        let grid = map.clone().size(map.size.min(MAX_SIZE)).grid();
        let sampler = self.sampler(&[Channel::Height, Channel::Band]);
        let (Ok(grid), Ok(sampler), false) = (grid, sampler, cfg!(target_family = "wasm")) else {
            return Vec::new();
        };
        let [mut heights, mut bands] = [(); 2].map(|()| vec![0.0; grid.count()]);
        _ = sampler.par_fill(&grid, &mut [&mut heights, &mut bands]);
        let mut measure =
            || time_steps(|| _ = sampler.fill(&grid, &mut [&mut heights, &mut bands]));
        let mut times = measure();
        // The least time is the one that other programs have disturbed least.
        for (origin, time) in (1..TURNS).flat_map(|_| measure()) {
            times.entry(origin).and_modify(|least| *least = time.min(*least));
        }
        let costs = times.iter().map(|(&origin, time)| (origin, time.as_secs_f32()));
        let total = libm::fmaxf(costs.clone().map(|(_, cost)| cost).sum(), f32::MIN_POSITIVE);
        let recipe = self.recipe();
        let fields: Vec<_> = recipe.fields.iter().collect();
        let describe = |(origin, cost): (Option<[usize; 2]>, f32)| {
            let (name, path) = match origin {
                None => ("bands", "/bands".to_owned()),
                Some([0, index]) if index == recipe.height.len() => ("sites", "/sites".to_owned()),
                Some([0, index]) => {
                    (recipe.height[index].parts().0.name, format!("/height/{index}"))
                }
                Some([stack, index]) => {
                    let (name, steps) = fields[stack - 1];
                    (steps[index].parts().0.name, format!("/fields/{name}/{index}"))
                }
            };
            Cost { name, path, share: cost / total }
        };
        let mut costs: Vec<_> = costs.map(describe).collect();
        costs.sort_by(|a, b| b.share.total_cmp(&a.share));
        costs
    }
}
