//! Drawing the recipe's scatter.

use super::camera::Lens;
use super::grove::{Batch, Cells, Grove, ModelKey, Request, Shade};
use super::settings::Detail;
use super::shader;
use crate::Result;
use crate::gl::Pass;
use crate::job::Job;
use crate::land::Land;
use landform_export::Model;
use std::collections::HashMap;
use three_d::core::*;

struct Shape {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    colors: VertexBuffer<[f32; 4]>,
    indices: ElementBuffer<u32>,
}

struct Stand {
    model: ModelKey,
    places: InstanceBuffer<[f32; 4]>,
    looks: InstanceBuffer<[f32; 4]>,
    corners: [[f64; 3]; 2],
}

pub(super) struct Trees {
    context: Context,
    pub pass: Pass,
    revision: u64,
    cells: Cells,
    job: Option<Job<Grove>>,
    /// The eye of the latest request, and of the stands.
    asked: Option<Vector3<f64>>,
    anchor: [f64; 3],
    shapes: HashMap<ModelKey, Shape>,
    stands: Vec<Stand>,
    /// Counts up when the shades change.
    pub edition: u64,
    pub shades: Vec<Shade>,
}

impl Trees {
    pub fn new(context: &Context, rich: bool) -> Result<Self> {
        Ok(Self {
            context: context.clone(),
            pass: Pass::new(
                context,
                &shader(rich, include_str!("shaders/tree.vert")),
                include_str!("shaders/tree.frag"),
            )?,
            revision: 0,
            cells: Cells::default(),
            job: None,
            asked: None,
            anchor: [0.0; 3],
            shapes: HashMap::new(),
            stands: Vec::new(),
            edition: 0,
            shades: Vec::new(),
        })
    }

    /// Drops the trees of an earlier land.
    pub fn follow(&mut self, land: &Land) {
        if std::mem::replace(&mut self.revision, land.revision) != land.revision {
            (self.cells, self.job, self.asked, self.shapes, self.stands, self.shades) =
                Default::default();
            self.edition += 1;
        }
    }

    /// Asks for the trees around the eye, if it has moved far enough.
    pub fn request(&mut self, land: &Land, lens: &Lens, detail: &Detail) {
        let (world, unit) = (land.preview.clone(), Request::unit(&land.world));
        let height = land.surface_at(lens.eye.x, lens.eye.z);
        // A map shows the trees that one would see from a height that takes in as much.
        let eye =
            if lens.is_map { vec3(lens.eye.x, height + lens.range, lens.eye.z) } else { lens.eye };
        let slack = (detail.fine_trees * unit / 3.0).max((eye.y - height) / 6.0);
        if world.recipe().scatter.is_empty()
            || self.job.is_some()
            || self.asked.is_some_and(|asked| asked.distance(eye) < slack)
        {
            return;
        }
        let size = |scatter| {
            let extreme = |axis: usize| {
                Model::coarse(scatter, 0)
                    .positions
                    .iter()
                    .fold(0.0, |most, at| at[axis].abs().max(most))
            };
            [extreme(0).max(extreme(2)), extreme(1)]
        };
        let (sizes, cells) =
            (world.recipe().scatter.iter().map(size).collect(), self.cells.clone());
        let request = Request {
            world,
            cells,
            eye: eye.into(),
            fine: detail.fine_trees,
            all: detail.all_trees,
            sizes,
        };
        self.asked = Some(eye);
        self.job = Some(Job::start(move |worker| {
            request.gather(worker).into_iter().for_each(|grove| worker.send(grove))
        }));
    }

    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::share)
    }

    /// Takes in the trees if they are ready, or with `wait` when they are.
    pub fn receive(&mut self, land: &Land, wait: bool) {
        let grove = self.job.as_mut().and_then(|job| if wait { job.wait() } else { job.poll() });
        self.job.take_if(|job| job.is_done() || grove.is_some());
        let Some(Grove { eye, batches, shades }) = grove else { return };
        let context = &self.context;
        let stand = |((model, _), Batch { places, looks }): ((ModelKey, i32), Batch)| {
            self.shapes.entry(model).or_insert_with(|| {
                let (scatter, (_, variant, is_fine)) =
                    (&land.world.recipe().scatter[model.0], model);
                let made = if is_fine {
                    Model::new(scatter, variant)
                } else {
                    Model::coarse(scatter, variant)
                };
                Shape {
                    positions: VertexBuffer::new_with_data(context, &made.positions),
                    normals: VertexBuffer::new_with_data(context, &made.normals),
                    colors: VertexBuffer::new_with_data(context, &made.colors),
                    indices: ElementBuffer::new_with_data(context, &made.indices),
                }
            });
            let corner = |pick: fn(f32, f32) -> f32, reach: f32| {
                [0, 1, 2].map(|axis| {
                    eye[axis]
                        + f64::from(
                            places
                                .iter()
                                .map(|at| at[axis] + reach * at[3])
                                .reduce(pick)
                                .unwrap_or(0.0),
                        )
                })
            };
            let corners = [corner(f32::min, -8.0), corner(f32::max, 25.0)];
            Stand {
                model,
                corners,
                places: InstanceBuffer::new_with_data(context, &places),
                looks: InstanceBuffer::new_with_data(context, &looks),
            }
        };
        self.stands = batches.into_iter().map(stand).collect();
        // The near ones first, since they hide the most.
        self.stands.sort_by_key(|stand| !stand.model.2);
        (self.anchor, self.shades, self.edition) = (eye, shades, self.edition + 1);
    }

    pub fn draw(&self, lens: &Lens) {
        let (program, viewport) =
            (&self.pass.program, Viewport::new_at_origo(lens.size[0], lens.size[1]));
        self.pass.set("anchor", lens.local(self.anchor));
        for stand in self.stands.iter().filter(|stand| lens.sees(stand.corners)) {
            let shape = &self.shapes[&stand.model];
            program.use_vertex_attribute("vertex", &shape.positions);
            program.use_vertex_attribute("normal", &shape.normals);
            program.use_vertex_attribute("albedo", &shape.colors);
            program.use_instance_attribute("place", &stand.places);
            program.use_instance_attribute("look", &stand.looks);
            let states = RenderStates { cull: Cull::Back, ..Default::default() };
            program.draw_elements_instanced(
                states,
                viewport,
                &shape.indices,
                stand.places.instance_count(),
            );
        }
    }
}
