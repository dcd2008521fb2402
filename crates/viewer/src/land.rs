//! The world as it can be drawn right now, while its bakes are made in the background.

use crate::job::Job;
use crate::rings::Rings;
use landform::recipe::{Action, Step};
use landform::{Error, Grid, Problem, ShaderData, World};

pub(crate) struct Land {
    pub world: World,
    /// The world with the bakes of `data` alone. Reading it never waits.
    pub preview: World,
    pub data: ShaderData,
    /// Counts up when the recipe changes, and `revision` also when the bakes do.
    pub edition: u64,
    pub revision: u64,
    /// The roads that cannot be built, as far as that is known yet.
    pub mistakes: Vec<Problem>,
    /// What is baked or being baked.
    baked: Option<Rings>,
    job: Option<Job<ShaderData>>,
}

impl Land {
    pub fn new(world: &World) -> Self {
        let data = world.unbaked_shader_data();
        let preview = world.preview(&data);
        Self {
            world: world.clone(),
            preview,
            data,
            edition: 1,
            revision: 1,
            mistakes: vec![],
            baked: None,
            job: None,
        }
    }

    pub fn set(&mut self, world: &World) {
        *self = Self { edition: self.edition + 1, revision: self.revision + 1, ..Self::new(world) };
    }

    /// Keeps the land around a place eroded, for a camera that is about `range` metres from it.
    pub fn bake_around(&mut self, focus: [f64; 2], range: f64) {
        let recipe = self.world.recipe();
        let is_baked = |step: &Step| {
            !step.muted
                && matches!(step.action, Action::Erode(_) | Action::Road(_) | Action::RiverStep(_))
        };
        let has_tiles = recipe.height.iter().any(is_baked) || !self.world.coarse_cells().is_empty();
        if !has_tiles
            || self.baked.as_ref().is_some_and(|baked| baked.serves(&self.world, focus, range))
        {
            return;
        }
        let rings = Rings::new(&self.world, focus, range);
        // Once something is baked, smaller steps would take land away for a moment.
        let is_first = self.baked.replace(rings.clone()).is_none();
        let world = self.world.clone();
        self.job = Some(Job::start(move |worker| {
            let show = |data: &ShaderData| {
                if is_first {
                    worker.send(data.clone());
                }
            };
            worker.send(rings.bake(&world, &|share| worker.report(share), show));
        }));
    }

    /// Takes in the bakes that are finished, or with `wait` all of them.
    pub fn receive(&mut self, wait: bool) {
        let Some(job) = &mut self.job else { return };
        let latest = std::iter::from_fn(|| if wait { job.wait() } else { job.poll() }).last();
        self.job.take_if(|job| job.is_done());
        if let Some(data) = latest.filter(|data| *data != self.data) {
            (self.preview, self.data) = (self.world.preview(&data), data);
            self.revision += 1;
            if let Err(Error::Recipe(mistakes)) =
                self.preview.roads([-Grid::REACH; 2], [Grid::REACH; 2])
            {
                self.mistakes = mistakes;
            }
        }
    }

    /// The share that is done, while it bakes.
    pub fn baking(&self) -> Option<f32> {
        self.job.as_ref().map(Job::share)
    }

    /// The ground, or the water over it. It is 0 outside the world.
    pub fn surface_at(&self, x: f64, z: f64) -> f64 {
        let height =
            self.preview.water_level_at(x, z).unwrap_or_else(|| self.preview.height_at(x, z));
        if height.is_finite() { height.into() } else { 0.0 }
    }
}
