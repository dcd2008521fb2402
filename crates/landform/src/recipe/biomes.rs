//! The default bands and scatter of a world with a `Climate`: Whittaker's biomes, in the colours of a satellite's
//! picture, and their plants. The limits are tuned by eye.

use super::{Action, Band, Climate, Color, Condition, Material, Recipe, Scatter};
use landform_geography::plates::Plates;

impl Recipe {
    /// The `size` of the first `Plates` of the height.
    pub(crate) fn plates(&self) -> Option<f64> {
        self.height.iter().filter(|step| !step.muted).find_map(|step| step.behaviour().plates())
    }
}

pub(super) fn climate(recipe: &Recipe) -> Option<&Climate> {
    recipe.height.iter().find_map(|step| match &step.action {
        Action::Climate(climate) if !step.muted => Some(climate),
        _ => None,
    })
}

fn above(field: &str, edge: f64, blend: f64) -> Condition {
    Condition::new(field).above(edge).blend(blend)
}

fn below(field: &str, edge: f64, blend: f64) -> Condition {
    Condition::new(field).below(edge).blend(blend)
}

fn band<const N: usize>(name: &str, color: u32, material: Material, when: [Condition; N]) -> Band {
    Band::new(name, Color::rgb(color)).material(material).when(when)
}

/// The first band that matches wins, so each biome states only the limits that those before it leave open.
pub(super) fn bands(recipe: &Recipe) -> Vec<Band> {
    use Material::{Grass, Rock, Sand, Scree, Snow, Soil};
    let deep = recipe.plates().map_or(40.0, |size| 900.0 * Plates::height_scale(size));
    let wet = |field: &str| [Condition::new(field).above(1e-6)];
    let bands = [
        band("ocean", 0x16386a, Sand, [above("sea", 3.0 * deep, 4.0 * deep)]),
        band("sea", 0x1f5286, Sand, [above("sea", 0.22 * deep, 0.4 * deep)]),
        band("shelf", 0x3688a6, Sand, wet("sea")),
        band("salt lake", 0x9cc4bc, Sand, [above("lake", 1e-6, 0.0), above("salt", 0.5, 0.6)]),
        band("lake", 0x2a6486, Scree, wet("lake")),
        band("river", 0x2f6c84, Scree, wet("river")),
        band("snow", 0xf2f5f9, Snow, [above("snow", 0.5, 0.7)]),
        band("glacier", 0xcfe4f0, Snow, [above("ice", 1.0, 2.0)]),
        band("rock", 0x857969, Rock, [above("rock", 0.6, 0.7)]),
        band(
            "beach",
            0xd6c79c,
            Sand,
            [above("height", -1.5, 0.8).below(0.9), above("slope", 0.5, 0.6)],
        ),
        band("barren", 0x837b6e, Scree, [below("summer", 3.5, 5.0)]),
        band("tundra", 0x7f7f58, Grass, [below("summer", 9.5, 4.0)]),
        band("salt pan", 0xeee9dc, Sand, [above("salt", 0.3, 0.4)]),
        band(
            "desert",
            0xdfc08c,
            Sand,
            [below("moisture", 0.11, 0.14), above("temperature", 13.0, 12.0)],
        ),
        band("semidesert", 0xbfa072, Soil, [below("moisture", 0.24, 0.18)]),
        band("marsh", 0x5d7448, Grass, [above("marsh", 0.5, 0.4)]),
        band(
            "steppe",
            0xa09c5e,
            Grass,
            [below("moisture", 0.5, 0.3), below("temperature", 13.0, 7.0)],
        ),
        band(
            "shrubland",
            0x9a9258,
            Grass,
            [below("moisture", 0.48, 0.3), below("temperature", 21.0, 5.0)],
        ),
        band(
            "savanna",
            0x9b9a4c,
            Grass,
            [below("moisture", 0.6, 0.4), above("temperature", 19.0, 5.0)],
        ),
        band("grassland", 0x6d8541, Grass, [below("moisture", 0.85, 0.3)]),
        band("taiga", 0x30492f, Soil, [below("temperature", 4.0, 5.0)]),
        band(
            "rainforest",
            0x235424,
            Soil,
            [above("temperature", 20.0, 6.0), above("moisture", 1.15, 0.4)],
        ),
        band("forest", 0x3b602c, Soil, []),
    ];
    let is_coastal = |band: &Band| ["ocean", "sea", "shelf", "beach"].contains(&&*band.name);
    bands.into_iter().filter(|band| recipe.sea || !is_coastal(band)).collect()
}

/// The plants of the biomes, and boulders.
pub(super) fn plants() -> Vec<Scatter> {
    /// The size of woods and their clearings, which all trees share.
    const WOODS: f64 = 420.0;
    let plant = |name: &str, spacing: f64, when: &[Condition]| {
        let soil = [below("rock", 0.5, 0.5), below("ice", 0.1, 0.0), below("salt", 0.2, 0.0)];
        Scatter::new(name, spacing).when([when, &soil].concat()).variants(3u32).flatter_than(45.0)
    };
    let tree =
        |name: &str, spacing: f64, when: &[Condition]| plant(name, spacing, when).clumps(WOODS);
    let between =
        |field: &str, [least, most]: [f64; 2], blend: f64| above(field, least, blend).below(most);
    vec![
        tree(
            "spruce",
            7.0,
            &[
                above("summer", 10.0, 5.0),
                below("temperature", 7.0, 8.0),
                above("moisture", 0.8, 0.5),
            ],
        )
        .scale([0.7, 1.35]),
        tree("oak", 9.0, &[between("temperature", [6.0, 21.0], 6.0), above("moisture", 0.8, 0.5)])
            .scale([0.85, 1.4])
            .clear_of(["spruce"]),
        tree(
            "birch",
            11.0,
            &[
                above("summer", 8.5, 5.0),
                below("temperature", 9.0, 8.0),
                above("moisture", 0.65, 0.5),
            ],
        )
        .chance(0.4)
        .clear_of(["spruce", "oak"]),
        tree("kapok", 11.0, &[above("temperature", 20.0, 6.0), above("moisture", 1.0, 0.5)])
            .scale([0.6, 1.3]),
        tree("palm", 9.0, &[above("temperature", 19.0, 6.0), above("moisture", 0.72, 0.4)])
            .chance(0.5)
            .scale([0.7, 1.4]),
        plant(
            "acacia",
            24.0,
            &[above("temperature", 17.0, 6.0), between("moisture", [0.3, 0.9], 0.3)],
        )
        .clumps(260.0)
        .chance(0.6),
        plant(
            "cactus",
            18.0,
            &[above("temperature", 14.0, 6.0), between("moisture", [0.07, 0.28], 0.12)],
        )
        .clumps(150.0)
        .chance(0.5),
        plant("shrub", 8.0, &[above("summer", 6.0, 5.0), between("moisture", [0.17, 0.75], 0.3)])
            .clumps(70.0)
            .chance(0.4)
            .scale([0.4, 1.2])
            .levels(2u32),
        plant(
            "reed",
            4.0,
            &[
                above("wetness", 0.85, 0.25),
                above("summer", 10.0, 4.0),
                above("moisture", 0.7, 0.3),
            ],
        )
        .clumps(30.0)
        .flatter_than(6.0)
        .levels(1u32),
        Scatter::new("boulder", 22.0)
            .when([above("scree", 0.35, 0.6), below("snow", 0.3, 0.0)])
            .clumps(90.0)
            .chance(0.5)
            .scale([0.4, 1.6])
            .variants(3u32),
    ]
}
