//! The surface of the roads near the eye, and their bridges.

use super::camera::Lens;
use super::shaders::{pass, source};
use crate::Result;
use crate::gl::Pass;
use crate::land::Land;
use landform::RoadCourse;
use landform::recipe::Color;
use landform_export::internal::{Beam, bridge_beams, distinct_roads};
use three_d::core::*;

/// Further away than these many metres, a road is its band alone.
const REACH: f64 = 500.0;
/// The meshes are built anew when the eye has moved this far.
const SLACK: f64 = 200.0;
/// The ribbon reaches this far past the road's edge, to fade out there.
const MARGIN: f64 = 1.0;

type Position = Vector3<f64>;

/// Triangles, relative to an anchor: positions, normals, and what `road.vert` calls the course.
struct Triangles {
    anchor: Position,
    planes: [Vec<Vec3>; 3],
}

impl Triangles {
    fn quad(&mut self, corners: [(Position, [f64; 3]); 4]) {
        let normal = (corners[2].0 - corners[0].0).cross(corners[3].0 - corners[1].0).normalize();
        for (place, course) in [0, 1, 2, 0, 2, 3].map(|corner| corners[corner]) {
            for (plane, value) in
                self.planes.iter_mut().zip([place - self.anchor, normal, course.into()])
            {
                plane.push(value.map(|part| part as f32));
            }
        }
    }

    fn ribbon(&mut self, road: &RoadCourse) {
        let half = f64::from(road.width) / 2.0;
        let point = |index: usize| Position::from(road.points[index.min(road.points.len() - 1)]);
        let edge = |index: usize, side: f64, along: f64| {
            let right = (point(index + 1) - point(index.saturating_sub(1)))
                .cross(Position::unit_y())
                .normalize();
            let across = side * (half + MARGIN);
            (point(index) + right * across + vec3(0.0, 0.02, 0.0), [across, along, half])
        };
        let decks: Vec<_> = road.crossings.iter().map(|crossing| road.deck(crossing)).collect();
        let mut along = 0.0;
        for index in 1..road.points.len() {
            let before = along;
            along += point(index).distance(point(index - 1));
            let is_bridged = decks.iter().any(|deck| {
                deck.contains(&road.points[index - 1]) && deck.contains(&road.points[index])
            });
            if point(index).distance(self.anchor) < REACH + SLACK && !is_bridged {
                self.quad([
                    edge(index - 1, -1.0, before),
                    edge(index - 1, 1.0, before),
                    edge(index, 1.0, along),
                    edge(index, -1.0, along),
                ]);
            }
        }
    }

    fn beam(&mut self, beam: &Beam) {
        let [from, right] = [beam.ends[0], beam.right].map(Position::from);
        let ahead = (Position::from(beam.ends[1]) - from).normalize();
        for face in beam.faces() {
            self.quad(face.map(Position::from).map(|corner| {
                (corner, [(corner - from).dot(right.normalize()), (corner - from).dot(ahead), 0.0])
            }));
        }
    }
}

pub(super) struct Roads {
    context: Context,
    pub pass: Pass,
    /// The land's revision and the anchor that the meshes were built for.
    built: Option<(u64, Position)>,
    buffers: Option<[VertexBuffer<Vec3>; 3]>,
}

impl Roads {
    pub fn new(context: &Context) -> Result<Self> {
        let pass = pass(context, &[], [source!("road.vert"), source!("near.glsl", "road.frag")])?;
        Ok(Self { context: context.clone(), pass, built: None, buffers: None })
    }

    pub fn follow(&mut self, land: &Land, lens: &Lens) {
        if self.built.is_some_and(|(revision, anchor)| {
            revision == land.revision && anchor.distance(lens.eye) < SLACK
        }) {
            return;
        }
        self.built = Some((land.revision, lens.eye));
        let [from, to] =
            [-1.0, 1.0].map(|side| [lens.eye.x, lens.eye.z].map(|at| at + side * (REACH + SLACK)));
        let roads = distinct_roads(land.preview.roads(from, to).unwrap_or_default());
        let mut triangles = Triangles { anchor: lens.eye, planes: Default::default() };
        // What fades is drawn last.
        roads.iter().flat_map(bridge_beams).for_each(|beam| triangles.beam(&beam));
        roads.iter().for_each(|road| triangles.ribbon(road));
        let has_any = !triangles.planes[0].is_empty();
        self.buffers = has_any.then(|| {
            triangles.planes.map(|plane| VertexBuffer::new_with_data(&self.context, &plane))
        });
    }

    pub fn draw(&self, land: &Land, lens: &Lens) {
        let Some(((_, anchor), [vertices, normals, courses])) =
            self.built.zip(self.buffers.as_ref())
        else {
            return;
        };
        let band =
            land.world.bands().iter().find(|band| {
                band.when.iter().any(|own| own.field == "road" && own.above.is_some())
            });
        let gravel =
            Vec4::from(band.map_or(Color::rgb(0xb9a582), |band| band.color).to_linear()).truncate();
        self.pass
            .set("anchor", lens.local(anchor.into()))
            .set("gravel", gravel)
            .set("reach", REACH as f32);
        self.pass
            .vertices("vertex", vertices)
            .vertices("normal", normals)
            .vertices("course", courses);
        let states = RenderStates { blend: Blend::TRANSPARENCY, ..Default::default() };
        self.pass.program.draw_arrays(states, lens.viewport(), vertices.vertex_count());
    }
}
