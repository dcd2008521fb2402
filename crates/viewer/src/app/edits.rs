//! Locating, inserting and moving a recipe's steps, so that each keeps its seed.

use crate::View;
use crate::sketch::is_sketch;
use crate::values::{items, param, pin_seeds};
use landform::internal::{erosion_takes_drawn_water, pair_up};
use landform::recipe::{Action, Erode, Noise, Step};
use landform::schema::{Description, Kind, Value, parse_seed};
use landform::{Grid, Recipe, World};

/// A field's name, or `None` for the height.
pub(super) type Stack = Option<String>;

/// The location of a step: its stack, and its index there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepLocation {
    pub stack: Stack,
    pub index: usize,
}

pub(super) fn steps<'a>(recipe: &'a Recipe, stack: &Stack) -> Option<&'a Vec<Step>> {
    stack.as_ref().map_or(Some(&recipe.height), |name| recipe.fields.get(name))
}

pub(super) fn steps_mut<'a>(recipe: &'a mut Recipe, stack: &Stack) -> Option<&'a mut Vec<Step>> {
    stack.as_ref().map_or(Some(&mut recipe.height), |name| recipe.fields.get_mut(name))
}

impl StepLocation {
    pub fn step<'a>(&self, recipe: &'a Recipe) -> Option<&'a Step> {
        steps(recipe, &self.stack)?.get(self.index)
    }

    pub fn step_mut<'a>(&self, recipe: &'a mut Recipe) -> Option<&'a mut Step> {
        steps_mut(recipe, &self.stack)?.get_mut(self.index)
    }

    /// Where the same step stands after a draft has changed, if it is still there.
    pub fn follow(&self, old: &Value, new: &Value) -> Option<Self> {
        let [mut old, mut new] = [old.clone(), new.clone()];
        let [mut old, mut new] = [stacks(&mut old), stacks(&mut new)];
        let is_new = |stack: &Stack| old.iter().all(|(own, _)| own != stack);
        // A field that has gone while another has come has been renamed.
        let same = new.iter().position(|(stack, _)| *stack == self.stack);
        let target = same.or_else(|| new.iter().position(|(stack, _)| is_new(stack)))?;
        let (stack, after) = &mut new[target];
        let (_, before) = old.iter_mut().find(|(stack, _)| *stack == self.stack)?;
        let sources = pair_up(items(before), items(after));
        let index = sources.iter().position(|source| *source == Some(self.index))?;
        Some(Self { stack: stack.clone(), index })
    }

    /// A world and a channel that give the stack's value just before this step, or `None` for a
    /// first step.
    pub fn before(&self, world: &World) -> Option<(World, landform::Channel)> {
        Some(View::Step(self.stack.clone(), self.index.checked_sub(1)?).channel(world))
    }
}

/// Each step of the height and of the fields.
pub(super) fn all_steps(recipe: &Recipe) -> impl Iterator<Item = (StepLocation, &Step)> {
    let fields = recipe.fields.iter().map(|(name, steps)| (Some(name.clone()), steps));
    [(None, &recipe.height)].into_iter().chain(fields).flat_map(|(stack, steps)| {
        steps
            .iter()
            .enumerate()
            .map(move |(index, step)| (StepLocation { stack: stack.clone(), index }, step))
    })
}

pub(super) fn insert(recipe: &mut Recipe, place: &StepLocation, step: Step) {
    if let Some(steps) = steps_mut(recipe, &place.stack) {
        steps.insert(place.index.min(steps.len()), step);
    }
}

/// Parses a step that the viewer itself has generated.
pub(super) fn parse_step(text: &str) -> Step {
    let read = Recipe::from_ron(&format!("World(version: 3, height: [{text}])"));
    // Only a map of absurd size gives numbers past a step's limits.
    read.ok().and_then(|mut recipe| recipe.height.pop()).unwrap_or_else(|| Noise::new(1.0).into())
}

pub(super) fn kind_of(step: &Step) -> &'static Description {
    match param(&mut Recipe::new([step.clone()]).to_value(), "height").map(items) {
        Some([Value::Record(kind, _)]) => kind,
        _ => unreachable!("a step is a record"),
    }
}

/// The word in a recipe's text that stands for a seed, if there is one.
pub(super) fn seed_word(seed: u64, text: &str) -> Option<&str> {
    // A word's seed is a hash, which is all but never this small.
    (seed > u32::MAX.into()).then_some(())?;
    crate::files::quoted(text).find(|word| parse_seed(word) == seed)
}

/// Writes a seed that was typed as a word as that word, and not as the number that it stands for.
pub(super) fn spell_seed(text: String, typed: &str) -> String {
    let word = typed.trim();
    if word.is_empty() || word.parse::<i128>().is_ok() {
        return text;
    }
    let spelt = text.replace(&parse_seed(word).to_string(), &format!("{word:?}"));
    let is_same = || Recipe::from_ron(&spelt).ok() == Recipe::from_ron(&text).ok();
    if spelt != text && is_same() { spelt } else { text }
}

/// The minimum and maximum that the steps before `place` give in a square, before erosion.
pub(super) fn values_before(
    world: &World,
    place: &StepLocation,
    center: [f64; 2],
    width: f64,
) -> [f64; 2] {
    const SIDE: usize = 40;
    let mut values = vec![0.0; SIDE * SIDE];
    if let Some((world, channel)) = place.before(world) {
        let grid = Grid::new(center.map(|at| at - width / 2.0), width / SIDE as f64, [SIDE; 2]);
        let shape = world.preview(&world.unbaked_shader_data());
        // Outside the world they stay 0.
        let _ = grid.and_then(|grid| shape.sampler(&[channel])?.fill(&grid, &mut [&mut values]));
    }
    [f32::min, f32::max].map(|pick| values.iter().copied().fold(values[0], pick).into())
}

fn stacks(recipe: &mut Value) -> Vec<(Stack, &mut Value)> {
    let Value::Record(description, values) = recipe else { return vec![] };
    let mut found = Vec::new();
    for (param, value) in description.params().zip(values) {
        match (param.name, value) {
            ("height", steps) => found.push((None, steps)),
            ("fields", Value::Named(fields)) => {
                found.extend(fields.iter_mut().map(|(name, steps)| (Some(name.clone()), steps)))
            }
            _ => {}
        }
    }
    found
}

/// Leaves out each seed that a step would have anyway, unless it is one of those that were `stated`.
fn unpin_seeds(recipe: &mut Value, stated: &[u64]) {
    let mut bare = recipe.clone();
    for step in stacks(&mut bare).into_iter().flat_map(|(_, steps)| items(steps)) {
        param(step, "seed").into_iter().for_each(|own| *own = Value::None);
    }
    let Some(bare) = Recipe::from_value(bare) else { return };
    for (stack, steps) in stacks(recipe) {
        for (step, seed) in items(steps).iter_mut().zip(bare.step_seeds(stack.as_deref())) {
            param(step, "seed")
                .into_iter()
                .filter(|own| **own == Value::Whole(seed) && !stated.contains(&seed))
                .for_each(|own| *own = Value::None);
        }
    }
}

/// Whether anything in a recipe reads a field.
pub(super) fn is_read(recipe: &Recipe, field: &str) -> bool {
    let mut is_read = false;
    each_name(&mut recipe.to_value(), &Kind::Step, &mut |kind, name| {
        is_read |= matches!(kind, Kind::Field) && name == field
    });
    is_read
}

/// Visits every name of a field or a band.
pub(super) fn each_name(
    value: &mut Value,
    kind: &Kind,
    visit: &mut impl FnMut(&Kind, &mut String),
) {
    match (value, kind) {
        (value, Kind::Optional(kind)) => each_name(value, kind, visit),
        (Value::Text(name), Kind::Field | Kind::Band) => visit(kind, name),
        (Value::List(items), Kind::List(kind)) => {
            items.iter_mut().for_each(|item| each_name(item, kind, visit))
        }
        (Value::Named(entries), Kind::Named(kind)) => {
            entries.iter_mut().for_each(|(_, item)| each_name(item, kind, visit))
        }
        (Value::Record(description, values), _) => {
            description
                .params()
                .zip(values)
                .for_each(|(param, value)| each_name(value, &param.kind, visit));
        }
        _ => {}
    }
}

/// Applies a change that may add, remove or move steps, and pins seeds where needed so that each
/// step keeps its pattern.
pub(super) fn preserving_seeds(draft: &mut Value, change: impl FnOnce(&mut Recipe)) {
    let Some(recipe) = Recipe::from_value(draft.clone()) else { return };
    let own_seed = |step: &mut Value| match param(step, "seed") {
        Some(&mut Value::Whole(seed)) => Some(seed),
        _ => None,
    };
    // Seeds that the viewer pinned are large hashes, and may be dropped again. A user's own are
    // small.
    let steps = stacks(draft).into_iter().flat_map(|(_, steps)| items(steps));
    let stated: Vec<_> =
        steps.filter_map(own_seed).filter(|&seed| seed <= u32::MAX.into()).collect();
    let mut pinned = draft.clone();
    for (stack, steps) in stacks(&mut pinned) {
        pin_seeds(steps, &recipe.step_seeds(stack.as_deref()));
    }
    let Some(mut changed) = Recipe::from_value(pinned) else { return };
    change(&mut changed);
    *draft = changed.to_value();
    unpin_seeds(draft, &stated);
}

/// A name for a new field, such as `pad2`.
pub(super) fn unused_name(recipe: &Recipe, stem: &str) -> String {
    let mut names = (1..).map(|number| format!("{stem}{number}"));
    names.find(|name| !recipe.fields.contains_key(name)).unwrap_or_default()
}

/// Steps that work on finished land, so other steps go above them.
pub(super) const FINISHING: [&str; 7] =
    ["Climate", "Erode", "Like", "Weather", "Lake", "River", "Road"];
/// The same steps in their order for an `Erode` that takes drawn water into its network.
const WATER_FIRST: [&str; 7] = ["Lake", "River", "Climate", "Erode", "Like", "Weather", "Road"];

/// The index at which a new step of a kind goes in a stack. Steps that shape the land also go above
/// the pads, so that those stay level.
pub(super) fn slot(recipe: &Recipe, stack: &Stack, name: &str) -> usize {
    let Some(steps) = steps(recipe, stack) else { return 0 };
    let order = if erosion_takes_drawn_water(recipe) { WATER_FIRST } else { FINISHING };
    let rank = |name: &str| order.iter().position(|own| *own == name);
    let later = steps.iter().position(|step| rank(kind_of(step).name) > rank(name));
    let end = later.unwrap_or(steps.len());
    let is_pad = |step: &&Step| matches!(step.action, Action::Flatten(_)) && step.mask.is_some();
    let goes_above_pads = rank(name).is_none() && name != "Flatten";
    end - steps[..end].iter().rev().take_while(|step| goes_above_pads && is_pad(step)).count()
}

pub(super) fn new_place(world: &World, stack: Stack, name: &str) -> StepLocation {
    StepLocation { index: slot(world.recipe(), &stack, name), stack }
}

/// Moves a recipe to the newest version. Its sketches are marked, so that `Erode` ignores their size.
pub(super) fn move_to_newest_version(recipe: &mut Recipe) {
    recipe.version = Recipe::VERSION;
    for step in recipe.fields.values_mut().flatten().chain(&mut recipe.height) {
        match &mut step.action {
            Action::Heightmap(step) => step.sketch |= is_sketch(step),
            // Only version 1 has a use for this.
            Action::Erode(step) => step.resolution = Erode::new().resolution,
            _ => {}
        }
    }
}
