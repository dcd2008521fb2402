//! The world as it can be drawn right now, while its tiles are simulated in the background.

use crate::background;
use crate::job::Job;
use crate::rings::Rings;
use crate::task::{Reply, Task};
use landform::internal::ShaderDataExt;
use landform::internal::WorldExt;
use landform::recipe::{Action, Step};
use landform::{ShaderData, World};

/// A world, with the simulated tiles that are ready and the job that makes more.
pub(crate) struct Land {
    pub world: World,
    /// The world with only the simulated tiles in `data`. Sampling it never waits for a simulation.
    pub preview: World,
    pub data: ShaderData,
    /// `edition` increases when the recipe changes, and `revision` also when the simulated tiles
    /// do.
    pub edition: u64,
    pub revision: u64,
    /// The line and the message of each road that cannot be built, as far as that is known yet.
    pub mistakes: Vec<(usize, String)>,
    /// The line and the message of each place near the focus where a rule of water fails.
    pub faults: Vec<(usize, String)>,
    /// The rings that have been audited, or are being audited.
    audited: Option<Rings>,
    audit: Option<Job<Reply>>,
    /// The rings that have been simulated, or are being simulated.
    requested: Option<Rings>,
    job: Option<Job<Reply>>,
    /// The tiles that the job has made so far.
    fresh: Option<ShaderData>,
    /// Whether the job's tiles are shown ring by ring. Otherwise they replace the old ones at the
    /// end.
    is_gradual: bool,
}

impl Land {
    pub fn new(world: &World) -> Self {
        Self::showing(world, world.unbaked_shader_data())
    }

    fn showing(world: &World, data: ShaderData) -> Self {
        Self {
            world: world.clone(),
            preview: world.preview(&data),
            data,
            edition: 1,
            revision: 1,
            mistakes: vec![],
            faults: vec![],
            audited: None,
            audit: None,
            requested: None,
            job: None,
            fresh: None,
            is_gradual: true,
        }
    }

    /// Switches to a changed world, and keeps the simulated tiles that are still valid.
    pub fn set(&mut self, world: &World) {
        let land = Self::showing(world, world.shader_data_of(self.data.tiles()));
        *self = Self { edition: self.edition + 1, revision: self.revision + 1, ..land };
    }

    /// Keeps the land around a place eroded, for a camera that is about `range` metres from it.
    pub fn simulate_around(&mut self, focus: [f64; 2], range: f64) {
        let recipe = self.world.recipe();
        let is_simulated = |step: &Step| {
            !step.muted
                && matches!(step.action, Action::Erode(_) | Action::Road(_) | Action::RiverStep(_))
        };
        let has_tiles = recipe.height.iter().any(is_simulated)
            || !self.world.edits().is_empty()
            || !self.world.coarse_cells().is_empty();
        if !has_tiles
            || self
                .requested
                .as_ref()
                .is_some_and(|requested| requested.serves(&self.world, focus, range))
        {
            return;
        }
        let rings = Rings::new(&self.world, focus, range);
        self.is_gradual = self.requested.replace(rings.clone()).is_none();
        self.job = Some(background::start(&self.world, Task::Simulate(rings)));
        self.fresh = None;
        // An audit must not hold the picture up. It starts again when the tiles are there.
        self.audited.take_if(|_| self.audit.take().is_some());
    }

    /// Keeps the water around a place audited, in the background and once no simulation runs.
    pub fn audit_around(&mut self, focus: [f64; 2], range: f64) {
        if let Some(audit) = &mut self.audit {
            while let Some(Reply::Mistakes(faults)) = audit.poll() {
                self.faults = faults;
            }
        }
        self.audit.take_if(|audit| audit.is_done());
        let is_current = |rings: &Rings| rings.serves(&self.world, focus, range);
        if self.job.is_none()
            && !self.audited.as_ref().is_some_and(is_current)
            && self.world.can_break_rules_of_water()
        {
            let rings =
                self.requested.clone().unwrap_or_else(|| Rings::new(&self.world, focus, range));
            self.audit = Some(background::start(&self.world, Task::Audit(rings.clone())));
            self.audited = Some(rings);
        }
    }

    pub fn is_auditing(&self) -> bool {
        self.audit.is_some()
    }

    /// Takes in the tiles that are finished, or with `wait` all of them.
    pub fn receive(&mut self, wait: bool) {
        let Some(job) = &mut self.job else { return };
        let mut is_new = false;
        while let Some(reply) = if wait { job.wait() } else { job.poll() } {
            match reply {
                Reply::Tiles(data) => (self.fresh, is_new) = (Some(data), true),
                Reply::Mistakes(mistakes) => self.mistakes = mistakes,
                Reply::Picture(_) => {}
            }
        }
        let shown = match &self.fresh {
            _ if job.is_done() => self.job.take().and(self.fresh.take()),
            Some(fresh) if is_new && self.is_gradual => Some(self.data.clone().with(fresh)),
            _ => None,
        };
        let Some(data) = shown else { return };
        if data != self.data {
            self.preview = self.world.preview(&data);
            self.data = data;
            self.revision += 1;
        }
    }

    /// Progress from 0 to 1, while a simulation runs.
    pub fn simulation_progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    /// The height of the ground, or of the water over it. It is 0 outside the world.
    pub fn surface_at(&self, x: f64, z: f64) -> f64 {
        surface_of(&self.preview, x, z)
    }
}

pub(crate) fn surface_of(world: &World, x: f64, z: f64) -> f64 {
    let height = world.water_level_at(x, z).unwrap_or_else(|| world.height_at(x, z));
    if height.is_finite() { height.into() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_road_that_cannot_be_built_is_reported_with_its_line() {
        let text = "World(version: 3, height: [Constant(value: 20), Lake(radius: 200, level: 19),
            Road(points: [(600, 0), (0, 0)])])";
        let mut land = Land::new(&World::from_ron(text).unwrap());
        land.simulate_around([0.0; 2], 3000.0);
        land.receive(true);
        assert!(matches!(&land.mistakes[..], [(2, why)] if why.contains("cannot be built")));
    }

    #[test]
    fn a_wall_of_water_is_reported_with_its_line_and_place() {
        let text = "World(version: 3, map: (extent: 600), height: [Constant(value: 20),
            Lake(radius: 100, level: 19, ragged: 0)])";
        let mut edits = landform::Edits::new();
        edits.push(
            landform::Edit::flatten(landform::Region::circle([100.0, 0.0], 30.0), 5.0)
                .moves_water(false),
        );
        let mut land = Land::new(&World::from_ron(text).unwrap().with_edits(&edits).unwrap());
        land.audit_around([0.0; 2], 1000.0);
        while land.is_auditing() {
            std::thread::sleep(std::time::Duration::from_millis(10));
            land.audit_around([0.0; 2], 1000.0);
        }
        assert!(
            matches!(&land.faults[..], [(1, why)] if why.contains("wall of water 14.0 m high at"))
        );
    }
}
