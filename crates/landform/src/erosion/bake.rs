//! Making one bake, from the steps above `Erode` to land that drains.

use super::lakes::{self, Pool};
use super::level::Level;
use super::network::Network;
use super::packed::{Bake, Packer};
use super::plane::Plane;
use super::priority_flood::flood;
use super::routing::Drainage;
use super::steady_state::{SILT_SLOPE, Solver};
use super::{Bakes, MODEL_PEAK, MODEL_WIDTH, Progress, Site, max, min, ramp};
use crate::Grid;
use crate::program::metres;
use landform_noise::engine::derive_seed;

/// The share of a bake's time that the solver takes.
const SOLVING: f32 = 0.8;
/// Hillsides tend to no more than this model slope, beyond which low land would turn to spikes.
const STEEPEST_TALUS: f64 = 1.3;

/// The eroded land, in model metres.
pub(super) struct Terrain {
    pub level: Level,
    pub ground: Plane,
    /// The level of the lake that covers each cell, or 0.
    pub lakes: Plane,
    pub pools: Vec<Pool>,
    /// How many cells each is from one that is left alone.
    pub inside: Plane,
    pub scale: Scale,
}

/// From model metres to real ones.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The real height of model height 0.
    pub base: f32,
    pub up: f32,
    pub across: f64,
}

impl Scale {
    pub fn height(self, model: f32) -> f32 {
        self.base + model * self.up
    }
}

/// `None` if it was cancelled.
pub(super) fn bake(bakes: &Bakes, site: &Site, progress: Progress<'_>) -> Option<Bake> {
    let Some((level, inside, scale)) = survey(bakes, site) else { return Some(Bake::empty()) };
    let (settings, seed) =
        (&bakes.settings, derive_seed(bakes.seed, site.disc.map_or(0, |disc| disc.hash.into())));
    let talus = libm::tan(settings.steepest.to_radians()) * scale.across / f64::from(scale.up);
    let solver = Solver {
        seed,
        talus: talus.clamp(0.05, STEEPEST_TALUS) as f32,
        valleys: settings.valleys as f32,
    };
    let mut ground = solver.solve(&level, &|share| progress(share * SOLVING))?;
    soften_lowlands(&level, &mut ground, derive_seed(seed, 10));
    blend(&level, &mut ground, &inside, settings.amount as f32);

    let (mut lakes, mut pools) = (Plane::filled(level.size(), 0.0), Vec::new());
    if settings.lakes > 0.0 {
        lakes::hollow_out(&level, &mut ground, settings.lakes as f32, derive_seed(seed, 11) as u32);
        pools = lakes::find(&level, &mut ground);
        pools.iter().for_each(|pool| pool.cells.iter().for_each(|&cell| lakes[cell] = pool.level));
    }
    let mut surface = ground.clone();
    flood(&level, &mut surface, |cell| {
        if lakes[cell] > 0.0 { max(1e-3 / level.spacing, 1e-5) } else { SILT_SLOPE }
    });
    let drainage = Drainage::new(&level, &surface, derive_seed(seed, 12) as u32, true);
    level.land().filter(|&cell| lakes[cell] == 0.0).for_each(|cell| ground[cell] = surface[cell]);
    drop(surface);
    progress(0.9).then_some(())?;

    let terrain = Terrain { level, ground, lakes, pools, inside, scale };
    let network = Network::new(&terrain, &drainage, settings.rivers as f32, derive_seed(seed, 13));
    Some(Packer { bakes, site, terrain: &terrain, drainage: &drainage, network: &network }.pack())
}

/// Samples the input, and brings it to the model's size. `None` if there is nothing to erode.
fn survey(bakes: &Bakes, site: &Site) -> Option<(Level, Plane, Scale)> {
    let size = site.lattice.size;
    let grid = Grid::new(site.lattice.origin.map(metres), site.lattice.spacing, size).ok()?;
    let mut planes = vec![Plane::filled(size, 0.0); bakes.input.bounds().len()];
    bakes
        .input
        .fill(&grid, &mut planes.iter_mut().map(|plane| &mut plane[..]).collect::<Vec<_>>())
        .ok()?;
    let (mut input, hardness) = (planes.remove(0), planes.pop());

    let foreign = bakes.sites.foreign(site);
    let inside = Plane::distances(size, |cell| foreign[cell]);
    let rim = input.iter().zip(inside.iter()).filter(|(_, inside)| (0.5..1.5).contains(*inside));
    let base = max(rim.fold(f32::MAX, |lowest, (&height, _)| min(lowest, height)), 0.0);
    let (relief, spacing) = (
        input.highest(|cell| !foreign[cell]) - base,
        MODEL_WIDTH / bakes.settings.resolution as f32,
    );
    if relief <= max(1e-3, base * 1e-4) {
        return None;
    }
    let share = size[0].max(size[1]) as f32 / bakes.settings.resolution as f32;
    let scale = Scale {
        base,
        up: relief / (MODEL_PEAK * share),
        across: site.lattice.spacing / f64::from(spacing),
    };
    input.iter_mut().for_each(|height| *height = ((*height - base) / scale.up).clamp(-1e6, 1e6));
    let level = Level::new(spacing, input, hardness, foreign);
    (!level.shores.is_empty()).then_some((level, inside, scale))
}

/// Soil creeps and gathers on low ground, which rounds it.
fn soften_lowlands(level: &Level, ground: &mut Plane, seed: u64) {
    let passes = ((21.0 / level.spacing) * (21.0 / level.spacing) * 2.0 + 0.7) as usize;
    let (soft, variety) = (
        ground.map(|_, height| max(height, 0.0)).blurred(passes.min(24)),
        level.noise(seed, 900.0),
    );
    let peak = ground.highest(|cell| !level.outlet[cell]);
    for cell in level.land() {
        // The first metres stay as they are, and with them the coast.
        let share = 0.7
            * ramp(0.6, 0.05, ground[cell] / peak + 0.25 * variety[cell])
            * ramp(0.0, 3.0, ground[cell]);
        let change = soft[cell] - ground[cell];
        ground[cell] += share * if change > 0.0 { change } else { change / 2.0 };
    }
}

/// Gives the peak its height back, and returns to the input by `amount` and at a border on land.
fn blend(level: &Level, ground: &mut Plane, inside: &Plane, amount: f32) {
    let [wanted, got] =
        [&level.input, ground].map(|plane| plane.highest(|cell| !level.outlet[cell]));
    let ratio = wanted / got;
    // The peaks are stretched most. Shrinking them as unevenly could turn them over.
    let even = min(ratio / 0.7, 1.0);
    let from_land =
        Plane::distances(level.size(), |cell| inside[cell] < 0.5 && level.input[cell] > 0.0);
    let fade = max(0.06 * level.size()[0].min(level.size()[1]) as f32, 5.0);
    for cell in level.land() {
        let restored = ground[cell] * (even + (ratio - even) * ground[cell] / got);
        let share = amount * ramp(2.0, 2.0 + fade, from_land[cell]);
        ground[cell] = level.input[cell] + share * (restored - level.input[cell]);
    }
}
