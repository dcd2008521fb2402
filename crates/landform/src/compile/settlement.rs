//! Setting up a recipe's sites and networks, and adding their pads and roads to the height.

use super::ground;
use crate::build::{BuiltIn, Context, Earthworks, Entry, FigureSample, Lower, Role, WaterBody};
use crate::recipe::{Band, Network, Recipe, SiteKind};
use crate::schema::hash_text;
use crate::settlement::{
    Landmark, Lattice, NetworkSpec, Networks, PAD_CUT_SLOPE, PAD_RIM, RoadLands, SiteLands,
    SiteSpec, Sites,
};
use crate::shapes::{MIN_GROUND_CELL, RoadSpec, TiledFigures};
use crate::steps::ground_channels;
use landform_core::base::Fingerprint;
use landform_core::lowering::{Filled, Lowered};
use landform_core::program::{Bounds, Builder, Id, Math};
use landform_noise::engine::derive_seed;
use std::sync::Arc;

/// The finest cell of a world with no erosion.
const CELL_WITHOUT_EROSION: f64 = 8.0;
/// A survey reads land whose cell is this many of its steps. That has a quarter of the nodes to erode.
const SURVEY_CELL: f64 = 2.0;
/// The default greatest slope under a pad, in degrees.
const FLATTER_THAN: f64 = 12.0;
/// The gradient of a pad's embankments.
const PAD_FILL_SLOPE: f64 = 0.45;
/// The share of the nearness of water that the ground a few cells from it has.
const NEAR_WATER: f64 = 0.12;

/// A world's sites and their roads.
#[derive(Debug)]
pub(crate) struct Settlement {
    pub sites: Sites,
    pub networks: Option<Networks>,
    /// The pads and the roads on the ground. A coarse world has none.
    pub works: Option<Works>,
}

/// The last step of the height of a recipe with sites.
#[derive(Clone, Debug)]
pub(crate) struct Works {
    pub pads: Arc<TiledFigures<Sites>>,
    pub roads: Option<Arc<TiledFigures<Networks>>>,
    pad_reach: f64,
}

impl Settlement {
    /// `None` if the recipe has no sites. `cx` has the land without them.
    pub(super) fn new(
        cx: &mut Context<'_>,
        recipe: &Recipe,
        bands: &[Band],
    ) -> Lowered<Option<Self>> {
        if recipe.sites.is_empty() {
            return Ok(None);
        }
        let kinds = recipe.sites.iter().map(|kind| {
            let spec = site_spec(recipe, kind);
            let land = |cell: f64| cx.apart_at(Some(cell), |cx| site_channels(cx, kind, bands));
            let surveys = spec
                .steps()
                .into_iter()
                .map(|step| Ok(land(SURVEY_CELL * step)?.0))
                .collect::<Lowered<_>>()?;
            let (exact, fingerprint) = land(MIN_GROUND_CELL)?;
            Ok((spec, SiteLands { surveys, exact, fingerprint }))
        });
        let store = &cx.assets.store;
        let sites = Sites::new(kinds.collect::<Lowered<_>>()?, store);
        let networks =
            (!recipe.networks.is_empty()).then(|| networks(cx, recipe, &sites)).transpose()?;
        let (_, finest) = cx.separately(None, |cx| {
            cx.height().map(|_| cx.erosion().map(|erosion| erosion.cell()))
        })?;
        let cell = libm::fmax(finest.unwrap_or(0.0), CELL_WITHOUT_EROSION);
        let works = cx.globals.coarse.is_none_or(|coarse| coarse < 1.5 * cell).then(|| Works {
            pads: TiledFigures::new(
                Fingerprint::identity("pads", &sites.identity()),
                cell,
                sites.clone(),
                store,
            ),
            roads: networks.clone().map(|own| {
                TiledFigures::new(Fingerprint::identity("roads", &own.identity()), cell, own, store)
            }),
            pad_reach: sites.reach(),
        });
        Ok(Some(Self { sites, networks, works }))
    }
}

fn kind_index(recipe: &Recipe, name: &str) -> Option<usize> {
    recipe.sites.iter().position(|kind| kind.name == name)
}

fn site_spec(recipe: &Recipe, kind: &SiteKind) -> SiteSpec {
    let is_high = matches!(kind.landmark, Some(Landmark::Peak | Landmark::Pass));
    SiteSpec {
        seed: derive_seed(recipe.seed, kind.seed.unwrap_or_else(|| hash_text(&kind.name))),
        spacing: kind.spacing,
        radius: kind.pad_radius(),
        landmark: kind.landmark,
        max_slope: libm::tan(
            kind.flatter_than.unwrap_or(if is_high { 90.0 } else { FLATTER_THAN }).to_radians(),
        ),
        near_waters: SiteKind::WATERS.map(|water| kind.near.iter().any(|name| name == water)),
        near_kinds: kind.near.iter().filter_map(|name| kind_index(recipe, name)).collect(),
        within: kind.within.unwrap_or(kind.spacing / 10.0),
        chance: kind.chance,
        stated: kind.at.clone(),
    }
}

/// 1 on a river, and fading to 0 within a cell of a simulated one.
fn river_bank(cx: &mut Context<'_>) -> Lowered<Id> {
    let [depth, beside] =
        [cx.built_in(BuiltIn::Depth(WaterBody::River))?, cx.filled(Filled::Riverside)?];
    let whole = cx.constant(1.0);
    Ok(cx.math(Math::Pick, &[whole, beside, depth], &[]))
}

fn still_depths(cx: &mut Context<'_>) -> Lowered<[Id; 2]> {
    Ok([
        cx.built_in(BuiltIn::Depth(WaterBody::Sea))?,
        cx.built_in(BuiltIn::Depth(WaterBody::Lake))?,
    ])
}

/// The channels of [`SiteLands`].
fn site_channels(cx: &mut Context<'_>, kind: &SiteKind, bands: &[Band]) -> Lowered<Vec<Id>> {
    let height = cx.height()?;
    let whole = cx.constant(1.0);
    let mut suitability = ground::within(cx, whole, &kind.when)?;
    suitability = ground::limit(cx, suitability, height, [kind.above, kind.below], 0.0);
    for field in [Filled::Ice, Filled::Road] {
        let field = cx.filled(field)?;
        suitability = cx.math(Math::Pick, &[Builder::ZERO, suitability, field], &[]);
    }
    if !kind.on.is_empty() {
        let band = ground::band(cx, bands)?;
        let on = ground::is_on(cx, band, bands, &kind.on);
        suitability = cx.times(suitability, on);
    }
    let [sea, lake] = still_depths(cx)?;
    Ok(vec![height, suitability, sea, lake, river_bank(cx)?, cx.filled(Filled::Discharge)?])
}

fn networks(cx: &Context<'_>, recipe: &Recipe, sites: &Sites) -> Lowered<Networks> {
    let spec = |network: &Network| {
        let mut kinds = Vec::new();
        for kind in std::iter::once(&network.between)
            .chain(&network.and)
            .filter_map(|name| kind_index(recipe, name))
        {
            kinds.extend((!kinds.contains(&kind)).then_some(kind));
        }
        NetworkSpec { kinds, width: network.width, grade: libm::tan(network.steepest.to_radians()) }
    };
    let specs: Vec<_> = recipe.networks.iter().map(spec).collect();
    let lattice = Lattice::new(
        &specs.iter().map(|spec| recipe.sites[spec.kinds[0]].spacing).collect::<Vec<_>>(),
    );
    let route = |cx: &mut Context<'_>| {
        let [sea, lake] = still_depths(cx)?;
        Ok(vec![
            cx.built_in(BuiltIn::WaterLevel)?,
            cx.add(sea, lake),
            cx.filled(Filled::Discharge)?,
        ])
    };
    let routes = lattice
        .cells()
        .into_iter()
        .map(|cell| Ok(cx.apart_at(Some(cell), route)?.0))
        .collect::<Lowered<_>>()?;
    let (shores, _) = cx.apart_at(Some(lattice.cells()[0] / 2.0), |cx| {
        let [sea, lake] = still_depths(cx)?;
        Ok(vec![cx.add(sea, lake)])
    })?;
    let (ground, _) = cx.apart_at(Some(MIN_GROUND_CELL), ground_channels)?;
    let (exact, fingerprint) = cx.apart_at(Some(MIN_GROUND_CELL), |cx| {
        let [sea, lake] = still_depths(cx)?;
        let [bank, shelter] = [river_bank(cx)?, cx.filled(Filled::Shelter)?];
        let still = cx.add(sea, lake);
        let whole = cx.constant(1.0);
        let near = cx.math(Math::Pick, &[whole, bank, still], &[]);
        let near = cx.math(Math::AddScaled, &[near, shelter], &[NEAR_WATER]);
        Ok(vec![
            cx.built_in(BuiltIn::WaterLevel)?,
            cx.built_in(BuiltIn::Water)?,
            still,
            near,
            cx.filled(Filled::Road)?,
        ])
    })?;
    Ok(Networks::new(
        specs,
        sites,
        lattice,
        RoadLands { routes, shores, ground, exact, has_sea: recipe.sea, fingerprint },
        &cx.assets.store,
    ))
}

impl Works {
    /// The entry that follows the `count` steps of the height.
    pub(super) fn entry(&self, count: usize) -> Entry<'_> {
        Entry {
            index: count,
            step: self,
            mask: None,
            is_muted: false,
            seed: 0,
            reads: vec![],
            last_filler: None,
            figure: None,
        }
    }

    /// Samples the pads, and any roads.
    fn read(&self, cx: &mut Context<'_>) -> Lowered<(FigureSample, Option<FigureSample>)> {
        let surface = cx.before_step(|cx| cx.built_in(BuiltIn::WaterLevel))?;
        let Bounds { least, most } = cx.bounds(surface);
        let levels = Bounds::around([least, most + RoadSpec::CLEARANCE]);
        // Figures overlap at joints, and their masks add up.
        let sums = Bounds::around([0.0, 64.0]);
        let mut pads = cx.draw(self.pads.clone(), sums, levels);
        let mut roads = self.roads.clone().map(|roads| cx.draw_second(roads, sums, levels));
        for figures in roads.iter_mut().chain([&mut pads]) {
            figures.sum = cx.clamp(figures.sum, Bounds::UNIT);
        }
        Ok((pads, roads))
    }
}

impl Lower for Works {
    fn role(&self) -> Option<Role> {
        Some(Role::Road)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let (pads, roads) = self.read(cx)?;
        let drawn = cx.before_step(|cx| cx.filled(Filled::Road))?;
        let [cut_slope, fill_slope] = [PAD_CUT_SLOPE, PAD_FILL_SLOPE];
        let padded = cx.earthworks(
            input,
            &pads,
            Earthworks { verge: PAD_RIM, reach: self.pad_reach, cut_slope, fill_slope },
            drawn,
        );
        let Some(roads) = roads else { return Ok(padded) };
        let spared = cx.max_field(drawn, pads.sum);
        Ok(cx.earthworks(padded, &roads, Earthworks::of_road(Networks::REACH), spared))
    }

    fn touches(&self, cx: &mut Context<'_>) -> Lowered<Option<Id>> {
        let (pads, roads) = self.read(cx)?;
        let near = cx.affine(pads.distance, -1.0, self.pad_reach);
        let Some(roads) = roads else { return Ok(Some(near)) };
        let beside = cx.affine(roads.distance, -1.0, Networks::REACH);
        Ok(Some(cx.math(Math::Max, &[near, beside], &[])))
    }

    fn fill(&self, cx: &mut Context<'_>, _: Id, field: Filled, before: Id) -> Lowered<Id> {
        Ok(match (field, self.read(cx)?) {
            (Filled::Site, (pads, _)) => pads.sum,
            (Filled::Road, (_, Some(roads))) => {
                let own = cx.on_dry_land(roads.sum)?;
                cx.max_field(before, own)
            }
            (Filled::Rock | Filled::Scree, (pads, _)) => {
                cx.math(Math::Fade, &[before, pads.sum], &[0.0])
            }
            _ => before,
        })
    }
}
