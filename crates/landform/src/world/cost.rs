//! Where a recipe's time goes.

use super::World;

/// The part that one step has in the time that a world takes to read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Such as `Noise`, or `bands` for those.
    pub name: &'static str,
    /// Such as `/height/2`, as [`World::problem`] takes it.
    pub path: String,
    /// From 0 to 1.
    pub share: f32,
}

impl World {
    /// How the time for a grid's heights and bands divides among the steps, the greatest part first.
    ///
    /// It is an estimate from what each step does, and how often others read it. It leaves out making
    /// tiles, and what is saved where a mask or the sea hides a step.
    pub fn costs(&self) -> Vec<Cost> {
        let compiled = &self.0.compiled;
        let costs = compiled.program.costs(&[compiled.height, compiled.ground.band]);
        let total: f32 = costs.values().sum();
        let recipe = self.recipe();
        let fields: Vec<_> = recipe.fields.iter().collect();
        let describe = |(origin, cost): (Option<[usize; 2]>, f32)| {
            let (step, path) = match origin {
                None => (None, "/bands".to_owned()),
                Some([0, index]) => (Some(&recipe.height[index]), format!("/height/{index}")),
                Some([stack, index]) => {
                    let (name, steps) = fields[stack - 1];
                    (Some(&steps[index]), format!("/fields/{name}/{index}"))
                }
            };
            Cost {
                name: step.map_or("bands", |step| step.parts().0.name),
                path,
                share: cost / total,
            }
        };
        let mut costs: Vec<_> = costs.into_iter().map(describe).collect();
        costs.sort_by(|a, b| b.share.total_cmp(&a.share));
        costs
    }
}
