//! Drawing the recipe's scatter.

mod cards;
mod foliage;
mod grove;
mod lush;

pub(super) use grove::ShadowCaster;

use super::camera::Lens;
use super::settings::Detail;
use super::shaders::{pass, source};
use crate::gl::{Pass, with_coverage};
use crate::job::Job;
use crate::land::Land;
use crate::{Result, background};
use foliage::TreeMesh;
use grove::{Batch, Cells, Grove, ModelKey, Request, SLACK};
use landform::recipe::Scatter;
use landform_export::Model;
use lush::Lush;
use std::collections::HashMap;
use three_d::core::*;

/// Trees have shadows of their own within this share of the fine trees' range.
const SHADOWED: f32 = 0.75;

/// A model on the GPU.
struct GpuModel {
    /// The attributes of its vertices, with their names.
    attributes: [(&'static str, VertexBuffer<Vec3>); 4],
    indices: ElementBuffer<u32>,
    size: Vec3,
    /// The impostors that are drawn instead of the model at a distance.
    pictures: Option<Texture2D>,
}

impl GpuModel {
    fn new(context: &Context, body: &TreeMesh) -> Self {
        let attributes = [
            ("vertex", &body.positions),
            ("normal", &body.normals),
            ("albedo", &body.colors),
            ("card", &body.cards),
        ];
        Self {
            attributes: attributes
                .map(|(name, values)| (name, VertexBuffer::new_with_data(context, values))),
            indices: ElementBuffer::new_with_data(context, &body.indices),
            size: body.size(),
            pictures: None,
        }
    }

    fn draw(
        &self,
        pass: &Pass,
        [places, looks]: [&InstanceBuffer<[f32; 4]>; 2],
        cull: Cull,
        viewport: Viewport,
    ) {
        for (name, buffer) in &self.attributes {
            pass.vertices(name, buffer);
        }
        pass.program.use_instance_attribute("place", places);
        pass.program.use_instance_attribute("look", looks);
        let states = RenderStates { cull, ..Default::default() };
        pass.program.draw_elements_instanced(
            states,
            viewport,
            &self.indices,
            places.instance_count(),
        );
    }
}

/// Trees that are drawn together.
struct Stand {
    model: ModelKey,
    places: InstanceBuffer<[f32; 4]>,
    looks: InstanceBuffer<[f32; 4]>,
    corners: [[f64; 3]; 2],
}

impl Stand {
    fn new(context: &Context, model: ModelKey, batch: &Batch, anchor: [f64; 3]) -> Self {
        let corner = |pick: fn(f32, f32) -> f32, reach: f32| {
            [0, 1, 2].map(|axis| {
                let ends = batch.places.iter().map(|at| at[axis] + reach * at[3]);
                anchor[axis] + f64::from(ends.reduce(pick).unwrap_or(0.0))
            })
        };
        Self {
            model,
            corners: [corner(f32::min, -8.0), corner(f32::max, 25.0)],
            places: InstanceBuffer::new_with_data(context, &batch.places),
            looks: InstanceBuffer::new_with_data(context, &batch.looks),
        }
    }
}

enum Style {
    Plain(Box<Pass>),
    Lush(Box<Lush>),
}

pub(super) struct Trees {
    context: Context,
    detail: Detail,
    style: Style,
    revision: u64,
    cells: Cells,
    job: Option<Job<Grove>>,
    /// The eye of the latest request, and of the stands.
    asked: Option<Vector3<f64>>,
    anchor: [f64; 3],
    /// The metres within which trees have their fine model.
    fine_until: f32,
    /// The models on the GPU, and the kinds of scatter that they were made for.
    forms: HashMap<ModelKey, GpuModel>,
    kinds: Vec<Scatter>,
    stands: Vec<Stand>,
    /// The sun and the edition that the shadows were cast for.
    cast_for: Option<(Vec3, u64)>,
    /// A counter that increases whenever `shades` changes.
    pub edition: u64,
    pub shades: Vec<ShadowCaster>,
}

impl Trees {
    pub fn new(context: &Context, detail: &Detail) -> Result<Self> {
        let plain = [source!("stand.glsl", "tree.vert"), source!("tree.frag")];
        Ok(Self {
            context: context.clone(),
            detail: *detail,
            style: match detail.rich {
                true => Style::Lush(Box::new(Lush::new(context)?)),
                false => Style::Plain(Box::new(pass(context, &[], plain)?)),
            },
            revision: 0,
            cells: Cells::default(),
            job: None,
            asked: None,
            anchor: [0.0; 3],
            fine_until: 0.0,
            forms: HashMap::new(),
            kinds: Vec::new(),
            stands: Vec::new(),
            cast_for: None,
            edition: 0,
            shades: Vec::new(),
        })
    }

    /// Drops the trees of an earlier land.
    pub fn follow(&mut self, land: &Land) {
        if std::mem::replace(&mut self.revision, land.revision) == land.revision {
            return;
        }
        (self.cells, self.job, self.asked, self.stands, self.shades) = Default::default();
        self.edition += 1;
        self.fine_until = (self.detail.fine_trees * Request::unit(&land.world)) as f32;
        if self.kinds != land.world.scatter_kinds() {
            self.kinds = land.world.scatter_kinds().to_vec();
            self.forms.clear();
        }
    }

    /// Asks for the trees around the eye, if it has moved far enough.
    pub fn request(&mut self, land: &Land, lens: &Lens) {
        let height = land.surface_at(lens.eye.x, lens.eye.z);
        // A map shows the trees that one would see from a height that takes in as much.
        let eye =
            if lens.is_map { vec3(lens.eye.x, height + lens.range, lens.eye.z) } else { lens.eye };
        let slack = (f64::from(self.fine_until) * SLACK).max((eye.y - height) / 6.0);
        let is_fresh = self.asked.is_some_and(|asked| asked.distance(eye) < slack);
        if self.kinds.is_empty() || self.job.is_some() || is_fresh {
            return;
        }
        let size = |scatter| {
            let size = TreeMesh::from(Model::coarse(scatter, 0)).size();
            [size.x, size.y + size.z]
        };
        let request = Request {
            world: land.preview.clone(),
            cells: self.cells.clone(),
            eye: eye.into(),
            fine: self.detail.fine_trees,
            all: self.detail.all_trees,
            has_both: self.detail.rich,
            sizes: self.kinds.iter().map(size).collect(),
        };
        self.asked = Some(eye);
        self.job = Some(background::repeat(request.gather()));
    }

    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    /// Takes in the trees if they are ready, or with `wait` when they are.
    pub fn receive(&mut self, materials: Option<&Texture2DArray>, wait: bool) {
        let Some(job) = &mut self.job else { return };
        let grove = std::iter::from_fn(|| if wait { job.wait() } else { job.poll() }).last();
        self.job.take_if(|job| job.is_done());
        let Some(Grove { eye, batches, shades }) = grove else { return };
        self.stands.clear();
        for ((model, _), batch) in batches {
            if !self.forms.contains_key(&model) {
                self.forms.insert(model, self.form(model, materials));
            }
            self.stands.push(Stand::new(&self.context, model, &batch, eye));
        }
        // The near ones first, since they hide the most.
        self.stands.sort_by_key(|stand| !stand.model.2);
        self.anchor = eye;
        self.shades = shades;
        self.edition += 1;
    }

    fn form(
        &self,
        (kind, variant, is_fine): ModelKey,
        materials: Option<&Texture2DArray>,
    ) -> GpuModel {
        let scatter = &self.kinds[kind];
        let (Style::Lush(lush), Some(materials)) = (&self.style, materials) else {
            let model = if is_fine { Model::new } else { Model::coarse };
            return GpuModel::new(&self.context, &model(scatter, variant).into());
        };
        let form = GpuModel::new(&self.context, &TreeMesh::new(scatter, variant));
        GpuModel { pictures: (!is_fine).then(|| lush.render_impostors(&form, materials)), ..form }
    }

    pub fn cast_shadows(&mut self, sun: Vec3, materials: Option<&Texture2DArray>) {
        if let (Style::Lush(lush), Some(materials)) = (&mut self.style, materials)
            && self.cast_for.replace((sun, self.edition)) != self.cast_for
        {
            let fine = self.stands.iter().filter(|stand| stand.model.2);
            lush.cast(
                sun,
                SHADOWED * self.fine_until,
                materials,
                fine.map(|stand| (stand, &self.forms[&stand.model])),
            );
        }
    }

    /// Sets what `near.glsl` knows of shadows.
    pub fn bind_shadows(&self, pass: &Pass, lens: &Lens) {
        let Style::Lush(lush) = &self.style else { return };
        let middle = lens.local(self.anchor);
        let reach = if lens.is_map { 0.0 } else { SHADOWED * self.fine_until };
        pass.depths("shadows", &lush.shadows).set("shadowed", middle.extend(reach));
        pass.set("toShadows", lush.to_shadows * Mat4::from_translation(-middle));
    }

    /// Draws the trees. `light` sets what a lit pass needs.
    pub fn draw(&self, lens: &Lens, light: &dyn Fn(&Pass)) {
        let least_cover = if self.detail.samples > 0 { 0.05f32 } else { 0.5 };
        let prepare = |pass: &Pass| {
            light(pass);
            pass.set("anchor", lens.local(self.anchor))
                .set("fineUntil", self.fine_until)
                .set("leastCover", least_cover);
        };
        let seen = self.stands.iter().filter(|stand| lens.sees(stand.corners));
        let seen = seen.map(|stand| (stand, &self.forms[&stand.model]));
        let lush = match &self.style {
            Style::Lush(lush) => lush,
            Style::Plain(pass) => {
                prepare(pass);
                return seen.for_each(|(stand, form)| {
                    form.draw(pass, [&stand.places, &stand.looks], Cull::Back, lens.viewport())
                });
            }
        };
        // Programs share the texture units, so each binds its own just before it draws.
        with_coverage(&self.context, || {
            prepare(&lush.fine);
            lush.bind_cards(&lush.fine);
            for (stand, form) in seen.clone().filter(|(stand, _)| stand.model.2 && !lens.is_map) {
                form.draw(&lush.fine, [&stand.places, &stand.looks], Cull::None, lens.viewport());
            }
            prepare(&lush.far);
            for (stand, form) in seen {
                form.pictures.iter().for_each(|pictures| {
                    lush.draw_pictures(stand, form, pictures, lens.viewport())
                });
            }
        });
    }
}
