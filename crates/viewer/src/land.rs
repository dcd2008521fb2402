//! The world as it can be drawn right now, while its bakes are made in the background.

use crate::job::Job;
use landform::recipe::Action;
use landform::{Grid, ShaderData, World};

/// No further bakes are added once the data holds this many values.
const MOST_VALUES: usize = 48 << 20;

pub(crate) struct Land {
    pub world: World,
    /// The world with the bakes of `data` alone. Reading it never waits.
    pub preview: World,
    pub data: ShaderData,
    /// Counts up when the recipe changes, and `revision` also when the bakes do.
    pub edition: u64,
    pub revision: u64,
    /// The middle of the area that is baked or being baked.
    centre: Option<[f64; 2]>,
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
            centre: None,
            job: None,
        }
    }

    pub fn set(&mut self, world: &World) {
        *self = Self { edition: self.edition + 1, revision: self.revision + 1, ..Self::new(world) };
    }

    /// Keeps the islands around a place baked, the nearest first.
    pub fn bake_around(&mut self, focus: [f64; 2]) {
        let recipe = self.world.recipe();
        let extent = recipe.map.extent;
        let is_eroded =
            recipe.height.iter().any(|step| matches!(step.action, Action::Erode(_)) && !step.muted);
        let is_near =
            |centre: [f64; 2]| (0..2).all(|axis| (centre[axis] - focus[axis]).abs() < extent / 2.0);
        if !is_eroded || self.centre.is_some_and(is_near) {
            return;
        }
        // Once something is baked, smaller steps would take islands away for a moment.
        let (world, is_first) = (self.world.clone(), self.centre.replace(focus).is_none());
        self.job = Some(Job::start(move |worker| {
            let (reaches, mut latest) = ([0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 1.5], None);
            for (done, reach) in (0..).zip(reaches) {
                let corner = |sign: f64| {
                    focus.map(|at| (at + sign * reach * extent).clamp(-Grid::REACH, Grid::REACH))
                };
                let report = |share| {
                    worker.report(if done == 0 {
                        share
                    } else {
                        (done as f32 + share) / reaches.len() as f32
                    })
                };
                let baked = world.prepare(corner(-1.0), corner(1.0), report);
                let Ok(data) = baked.and_then(|()| world.shader_data(corner(-1.0), corner(1.0)))
                else {
                    break;
                };
                let is_full = data.count() > MOST_VALUES / 2;
                if is_first {
                    worker.send(data)
                } else {
                    latest = Some(data)
                }
                if is_full {
                    break;
                }
            }
            latest.into_iter().for_each(|data| worker.send(data));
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
