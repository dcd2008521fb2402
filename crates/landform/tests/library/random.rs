//! Random recipes, made from the descriptions, and damaged ones.

use crate::conformance::check_paths;
use crate::{HILLS, cases, square};
use landform::recipe::Step;
use landform::schema::{Description, Kind, Limits, Value};
use landform::{Recipe, World};
use landform_noise::engine::derive_seed;
use proptest::prelude::*;

const FIELDS: [&str; 2] = ["a \"b\" \\ */", "ç\n"];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = derive_seed(self.0, 1);
        (self.0 >> 33) as usize % count
    }

    /// Mostly of a usual size, and now and then at a limit.
    fn number(&mut self, Limits { least, most, unit, .. }: Limits) -> f64 {
        let usual = (self.below(2000) as f64 - if least < 0.0 { 700.0 } else { 0.0 })
            / if unit == "m" { 2.0 } else { 700.0 };
        [least, most, 0.0].get(self.below(40)).unwrap_or(&usual).clamp(least, most)
    }

    /// Its steps can read this many of the fields.
    fn value(&mut self, kind: &Kind, fields: usize) -> Value {
        match kind {
            Kind::Number(limits) => Value::Number(self.number(*limits)),
            Kind::Whole(limits) => Value::Whole(limits.least as u64 + self.below(4) as u64),
            Kind::Pair(limits) | Kind::PerAxis(limits) => Value::Tuple(vec![
                Value::Number(self.number(*limits)),
                Value::Number(self.number(*limits)),
            ]),
            Kind::Seed => Value::Whole(derive_seed(self.0, 2)),
            Kind::Flag => Value::Flag(self.below(2) == 0),
            Kind::Field => Value::Text(FIELDS[self.below(fields.max(1))].into()),
            Kind::Choice(words) => Value::Word(words[self.below(words.len())]),
            Kind::Optional(Kind::Field) if fields == 0 => Value::None,
            Kind::Optional(kind) => self.value(kind, fields),
            Kind::List(kind) => {
                let mut items: Vec<_> =
                    (0..2 + self.below(2)).map(|_| self.value(kind, fields)).collect();
                items.extend(items.last().filter(|_| self.below(4) == 0).cloned());
                Value::List(items)
            }
            Kind::Record(description) => self.record(description, fields),
            _ => Value::Text("text".into()),
        }
    }

    fn record(&mut self, description: &'static Description, fields: usize) -> Value {
        let value = |param: &landform::schema::Param| match param.default() {
            Some(default) if param.name != "resolution" && self.below(4) > 0 => default,
            _ => self.value(&param.kind, fields),
        };
        Value::Record(description, description.params().map(value).collect())
    }

    /// Tries steps one by one, and keeps those that the library accepts.
    fn recipe(&mut self) -> Recipe {
        let mut recipe =
            Recipe::new(Vec::<Step>::new()).version(1u32).seed(self.0).sea(self.below(4) > 0);
        for (fields, attempts) in [(0, 4), (1, 4), (2, 12)] {
            FIELDS
                .get(fields)
                .into_iter()
                .for_each(|name| drop(recipe.fields.insert((*name).into(), vec![])));
            for _ in 0..attempts {
                let description = Step::DESCRIPTIONS[self.below(Step::DESCRIPTIONS.len())];
                let Ok(alone) = Recipe::from_ron(&format!(
                    "World(height: [{}])",
                    self.record(description, fields)
                )) else {
                    panic!()
                };
                let mut longer = recipe.clone();
                FIELDS
                    .get(fields)
                    .map_or(&mut longer.height, |name| longer.fields.get_mut(*name).unwrap())
                    .extend(alone.height);
                recipe = if World::new(&longer).is_ok() { longer } else { recipe };
            }
        }
        recipe
    }
}

#[test]
fn random_recipes_have_every_step_that_needs_no_file() {
    let texts: String = (0..150).map(|seed| Dice(seed).recipe().to_ron()).collect();
    for step in Step::DESCRIPTIONS.iter().filter(|step| !["Heightmap", "Like"].contains(&step.name))
    {
        assert!(texts.contains(&format!("{}(", step.name)), "{}", step.name);
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn a_random_recipe_obeys_the_law_and_survives_saving(seed: u64, corner in prop::sample::select(vec![-300.0, 1e9])) {
        let (recipe, other) = (Dice(seed).recipe(), Dice(!seed).recipe());
        let world = World::new(&recipe).unwrap();
        // Samples that each lay on a tile of their own would take long.
        let spacing = world.coarse_cells().first().map_or(31.3, |cell| libm::fmin(31.3, 9.1 * cell));
        check_paths(world.text(), &world, &square([corner; 2], spacing, 19));
        prop_assert!(world.slope_at(corner, corner).is_finite() && world.normal_at(corner, corner)[1].is_finite());
        let mut opened = recipe.clone();
        // `Plates` give the map its default extent.
        if world.text().contains("Plates(") {
            opened.map.extent = world.recipe().map.extent;
        }
        prop_assert_eq!(world.recipe(), &opened);
        prop_assert_eq!(&Recipe::from_ron(&recipe.rewrite(&other.to_ron().replace('\n', " // note\n")).unwrap()).unwrap(), &recipe);

        let by_ron = ron::to_string(&recipe).unwrap();
        prop_assert_eq!(&Recipe::from_ron(&by_ron).unwrap(), &recipe);
        prop_assert_eq!(&ron::from_str::<Recipe>(&by_ron).unwrap(), &recipe);
        prop_assert_eq!(&serde_json::from_str::<Recipe>(&serde_json::to_string(&recipe).unwrap()).unwrap(), &recipe);
    }
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn a_damaged_recipe_is_read_or_refused_with_a_place(cuts in prop::collection::vec((0..HILLS.len(), 0..9usize, r##"[()\[\]{},:"/*#\\é“\r\n0-9e.r-]{0,3}"##), 1..4)) {
        let mut text: Vec<_> = HILLS.chars().collect();
        for (at, length, new) in cuts {
            text.splice(at.min(text.len())..(at + length).min(text.len()), new.chars());
        }
        let text = String::from_iter(text);
        match World::from_ron(&text) {
            Ok(world) => {
                prop_assert!(world.height_at(1.0, 2.0).is_finite());
                let clean = Recipe::from_ron(HILLS).unwrap();
                prop_assert_eq!(Recipe::from_ron(&clean.rewrite(&text).unwrap()).unwrap(), clean);
            }
            Err(error) => prop_assert!(error.to_string().starts_with("recipe:")),
        }
    }
}
