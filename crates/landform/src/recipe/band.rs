//! Bands: the kinds of ground that a recipe distinguishes, such as sand or forest.

use super::{Action, Color, Material, Recipe, Step};
use crate::build::Role;
use crate::schema::{AMOUNT, HEIGHT, Kind, Limits, STEEPNESS, WIDTH, record};

record! {
    /// A kind of ground, such as sand or forest. It matches where all of its limits hold.
    pub struct Band {
        /// The name that scatter, exports and games refer to.
        name: String [Kind::Text],
        /// The band's colour.
        color: Color [Kind::Color],
    }
    optional {
        /// Only at this height or higher.
        above: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// Only lower than this.
        below: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// The width of the fade at `above` and `below`. 0 is a hard edge.
        blend: f64 [Kind::Number(Limits::new(0.0, HEIGHT.most, "m"))] = 0.0,
        /// Only at this slope or steeper.
        steeper_than: Option<f64> [Kind::Optional(&Kind::Number(STEEPNESS))] = None,
        /// Only flatter than this.
        flatter_than: Option<f64> [Kind::Optional(&Kind::Number(STEEPNESS))] = None,
        /// The width of the fade at `steeper_than` and `flatter_than`.
        slope_blend: f64 [Kind::Number(STEEPNESS)] = 0.0,
        /// Limits on fields, such as moisture and temperature.
        when: Vec<Condition> [Kind::List(&Kind::Record(&Condition::DESCRIPTION))] = Vec::new(),
        /// Whether the band shows water, which an engine's ground textures leave out. By default,
        /// true if its limits hold only under water.
        water: Option<bool> [Kind::Optional(&Kind::Flag)] = None,
        /// The material that the viewer shows close up. By default it is guessed from the name and
        /// the colour.
        material: Option<Material> [Kind::Optional(&Material::KIND)] = None,
    }
}

record! {
    /// The limits of a band or a kind of scatter on one field.
    pub struct Condition {
        /// The field's name.
        field: String [Kind::Field],
    }
    optional {
        /// Only where the field is at least this.
        above: Option<f64> [Kind::Optional(&Kind::Number(AMOUNT))] = None,
        /// Only where the field is less than this.
        below: Option<f64> [Kind::Optional(&Kind::Number(AMOUNT))] = None,
        /// The width of the fade at each limit. 0 is a hard edge.
        blend: f64 [Kind::Number(WIDTH)] = 0.0,
    }
}

impl Band {
    /// The indices of the bands that are not water, or of all bands if every one is.
    pub(crate) fn ground(bands: &[Self], recipe: &Recipe) -> Vec<usize> {
        let is_wet = |when: &Condition| {
            ["water", "sea", "lake", "river"].contains(&when.field.as_str())
                && !recipe.fields.contains_key(&when.field)
                && when.above.is_some_and(|depth| depth > 0.0)
        };
        let is_water = |index: usize| {
            let Self { below, when, water, .. } = &bands[index];
            let is_sunk = recipe.sea && below.is_some_and(|below| below <= 0.0);
            // The last band's limits do not count.
            water.unwrap_or(index + 1 < bands.len() && (is_sunk || when.iter().any(is_wet)))
        };
        let ground: Vec<_> = (0..bands.len()).filter(|&index| !is_water(index)).collect();
        if ground.is_empty() { (0..bands.len()).collect() } else { ground }
    }

    /// The bands of a recipe that states none, and has no climate.
    pub(super) fn defaults(recipe: &Recipe) -> Vec<Self> {
        let water = Self::new("water", Color::rgb(0x2088d8));
        let makes_water =
            |step: &Step| matches!(step.behaviour().role(), Some(Role::Erosion | Role::Water));
        let water = match !recipe.sea || recipe.height.iter().any(makes_water) {
            true => water.when([Condition::new("water").above(1e-6)]),
            false => water.below(0.0),
        };
        let has_ice =
            |step: &Step| matches!(&step.action, Action::Erode(erode) if erode.glaciers > 0.0);
        let ice = Self::new("ice", Color::rgb(0xcfe4f0)).when([Condition::new("ice").above(1.0)]);
        let ice = (recipe.version >= 3 && recipe.height.iter().any(has_ice)).then_some(ice);
        [water].into_iter().chain(ice).chain([Self::new("land", Color::rgb(0x6aa84f))]).collect()
    }
}
