//! Estimates of how sampling time divides among a recipe's steps.

use super::World;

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
    /// Each step's share of the time for a grid's heights and bands, the largest first.
    ///
    /// This is an estimate from what each step does and how often other steps read it. It ignores
    /// the time to make tiles, and the time saved where a mask or the sea hides a step.
    pub fn costs(&self) -> Vec<Cost> {
        let compiled = &self.0.compiled;
        let costs = compiled.program.costs(&[compiled.height, compiled.ground.band]);
        let total: f32 = costs.values().sum();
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
        let mut costs: Vec<_> = costs.into_iter().map(describe).collect();
        costs.sort_by(|a, b| b.share.total_cmp(&a.share));
        costs
    }
}
