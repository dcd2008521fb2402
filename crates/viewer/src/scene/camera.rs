//! Where the world is seen from. Everything is drawn relative to the eye, so that `f32` holds.

use crate::sketch::is_sketch;
use landform::recipe::Action;
use landform::{Grid, World};
use three_d::*;

/// How the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Around a point on the ground.
    Orbit,
    /// Freely.
    Fly,
    /// On the ground.
    Walk,
    /// Straight down, with north up and no perspective.
    Map,
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// How the camera moves.
    pub mode: Mode,
    /// The (x, y, z) of the target in `Orbit` and `Map`, or else of the eye.
    pub at: [f64; 3],
    /// The direction that it looks in, in degrees: 0 is north and 90 east.
    pub heading: f64,
    /// Degrees below the horizon.
    pub pitch: f64,
    /// Metres from the eye to the target, or in `Map` from the top of the picture to its bottom.
    pub distance: f64,
    /// Degrees from the top of the picture to its bottom.
    pub field_of_view: f64,
}

impl Camera {
    /// How far above the ground a walker's eyes are.
    pub const EYE_HEIGHT: f64 = 1.8;

    /// A camera that takes in the world's map: from the south-east, or for a texture from above.
    pub fn overview(world: &World) -> Self {
        let map = &world.recipe().map;
        let (mode, distance) =
            if map.flat { (Mode::Map, map.extent) } else { (Mode::Orbit, 0.86 * map.extent) };
        let at = [map.center[0], Self::level(world), map.center[1]];
        Self { mode, at, heading: 340.0, pitch: 16.0, distance, field_of_view: 42.0 }
    }

    /// The height of a distant orbit's target. A target at sea level would lie far below a
    /// highland.
    pub(crate) fn level(world: &World) -> f64 {
        let [low, high] = world.bounds().map(f64::from);
        if low > 0.0 { low.midpoint(high) } else { 0.0 }
    }

    /// The overview for a picture that is `aspect` times as wide as high. Where the land starts from
    /// an imported map, all of that is in view.
    pub(crate) fn framing(world: &World, aspect: f64) -> Self {
        /// A picture that is narrower than this would cut off the sides of the usual overview.
        const ROOMY: f64 = 1.0;
        /// The share of the picture that a map may fill.
        const MARGIN: f64 = 0.96;
        let usual = Self::overview(world);
        let recipe = world.recipe();
        let first = recipe.height.iter().find(|step| !step.muted).map(|step| &step.action);
        let is_import = matches!(first, Some(Action::Heightmap(step)) if !is_sketch(step));
        if usual.mode == Mode::Map || !is_import {
            let narrowness = (ROOMY / aspect).max(1.0);
            let pitch = (usual.pitch * narrowness * narrowness).min(36.0);
            return Self {
                distance: usual.distance * narrowness * narrowness.sqrt(),
                pitch,
                ..usual
            };
        }
        let mut camera =
            Self { heading: 0.0, pitch: if aspect < ROOMY { 60.0 } else { 42.0 }, ..usual };
        let half = recipe.map.extent / 2.0;
        let land = world.preview(&world.unbaked_shader_data());
        let corners = [[-half, -half], [half, -half], [-half, half], [half, half]].map(|[x, z]| {
            let [x, z] = [usual.at[0] + x, usual.at[2] + z];
            [x, land.height_at(x, z).into(), z]
        });
        let size = [(1000.0 * aspect).max(1.0) as u32, 1000];
        for _ in 0..100 {
            let lens = Lens::new(&camera, size, world, |_, _| world.bounds()[0].into());
            let is_inside = |at: [f64; 2]| at[0].abs().max(at[1].abs()) <= MARGIN;
            if corners.iter().all(|&corner| lens.project(corner).is_some_and(is_inside)) {
                break;
            }
            camera.distance *= 1.03;
        }
        camera
    }

    pub(crate) fn forward(&self) -> Vector3<f64> {
        if self.mode == Mode::Map {
            return -Vector3::unit_y();
        }
        let (east, north) = self.heading.to_radians().sin_cos();
        let (down, level) = self.pitch.to_radians().sin_cos();
        vec3(east * level, -down, -north * level)
    }

    pub(crate) fn right(&self) -> Vector3<f64> {
        let (sin, cos) =
            if self.mode == Mode::Map { (0.0, 1.0) } else { self.heading.to_radians().sin_cos() };
        vec3(cos, 0.0, sin)
    }

    pub(crate) fn eye(&self) -> Vector3<f64> {
        Vector3::from(self.at)
            - self.forward() * if self.mode == Mode::Orbit { self.distance } else { 0.0 }
    }
}

/// The view and projection of one frame, computed from a [`Camera`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    pub eye: Vector3<f64>,
    /// The forward direction, and the vectors from the picture's middle to its right edge and its
    /// top edge.
    pub axes: [Vector3<f64>; 3],
    pub is_map: bool,
    pub size: [u32; 2],
    /// Nothing is drawn beyond this.
    pub far: f64,
    /// The point on the map that gets the most detail, and its distance from the eye.
    pub focus: [f64; 2],
    pub range: f64,
    pub matrix: Mat4,
}

impl Lens {
    /// Computes a frame's view. `surface` gives the height of ground or water, which the eye stays
    /// above.
    pub fn new(
        camera: &Camera,
        size: [u32; 2],
        world: &World,
        surface: impl Fn(f64, f64) -> f64,
    ) -> Self {
        let is_map = camera.mode == Mode::Map;
        let extent = world.recipe().map.extent;
        let aspect = f64::from(size[0]) / f64::from(size[1]);
        let mut eye = camera.eye();
        let forward = camera.forward();
        let [low, high] = world.bounds().map(f64::from);
        [eye.x, eye.z] = [eye.x, eye.z].map(|at| at.clamp(-Grid::REACH, Grid::REACH));
        let ground = surface(eye.x, eye.z);
        eye.y = if is_map {
            high.max(0.0) + camera.distance
        } else {
            eye.y.max(ground + (extent / 4000.0).min(1.0))
        };
        let altitude = eye.y - ground;
        let up = camera.right().cross(forward);
        let half = if is_map {
            camera.distance / 2.0
        } else {
            (camera.field_of_view.to_radians() / 2.0).tan()
        };
        let (focus, range) = match camera.mode {
            Mode::Orbit | Mode::Map => ([camera.at[0], camera.at[2]], camera.distance),
            _ => ([eye.x, eye.z], 3.0 * altitude),
        };
        let far = if is_map {
            half * aspect.max(1.0)
        } else {
            (7.0 * extent).max(6.0 * range).min(Grid::REACH / 4.0)
        };
        let projection = match is_map {
            true => ortho(
                -half * aspect,
                half * aspect,
                -half,
                half,
                0.0,
                2.0 * (eye.y - low) + camera.distance,
            ),
            // Cliffs and trees can be nearer than the ground below.
            false => perspective(
                Deg(camera.field_of_view),
                aspect,
                (0.1 * altitude).min(0.02 * range + 0.5),
                1.5 * far + eye.y - low,
            ),
        };
        let matrix = projection * Matrix4::look_to_rh(Point3::origin(), forward, up);
        let axes = [forward, camera.right() * half * aspect, up * half];
        Self {
            eye,
            axes,
            is_map,
            size,
            far,
            focus,
            range,
            matrix: matrix.cast().unwrap_or(Mat4::identity()),
        }
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::new_at_origo(self.size[0], self.size[1])
    }

    /// The size of a pixel: in metres on a map, and else in metres for each metre away.
    pub fn pixel(&self) -> f64 {
        2.0 * self.axes[2].magnitude() / f64::from(self.size[1])
    }

    /// The start and the direction of the ray through a place on the screen, from -1 to 1.
    pub fn ray(&self, [x, y]: [f64; 2]) -> [Vector3<f64>; 2] {
        let aside = self.axes[1] * x + self.axes[2] * y;
        if self.is_map {
            [self.eye + aside, self.axes[0]]
        } else {
            [self.eye, (self.axes[0] + aside).normalize()]
        }
    }

    /// Where a place lies on the screen, from -1 to 1. `None` if it is behind the eye.
    pub fn project(&self, place: [f64; 3]) -> Option<[f64; 2]> {
        let offset = Vector3::from(place) - self.eye;
        let ahead = if self.is_map { 1.0 } else { offset.dot(self.axes[0]) };
        let along = |axis: Vector3<f64>| offset.dot(axis) / axis.magnitude2() / ahead;
        (ahead > 0.0).then(|| [along(self.axes[1]), along(self.axes[2])])
    }

    /// A place in the world, relative to the eye.
    pub fn local(&self, [x, y, z]: [f64; 3]) -> Vec3 {
        vec3((x - self.eye.x) as f32, (y - self.eye.y) as f32, (z - self.eye.z) as f32)
    }

    /// How far the nearest point of a box is.
    pub fn distance_to(&self, [from, to]: [[f64; 3]; 2]) -> f64 {
        Vector3::from(
            [0, 1, 2].map(|axis| self.eye[axis] - self.eye[axis].clamp(from[axis], to[axis])),
        )
        .magnitude()
    }

    /// Whether some of a box could be in the picture.
    pub fn sees(&self, corners: [[f64; 3]; 2]) -> bool {
        let corners: [_; 8] = std::array::from_fn(|bits| {
            self.matrix
                * self.local([0, 1, 2].map(|axis| corners[bits >> axis & 1][axis])).extend(1.0)
        });
        let is_beyond =
            |axis: usize, sign: f32| corners.iter().all(|clip| sign * clip[axis] > clip.w);
        !(0..2).any(|axis| is_beyond(axis, 1.0) || is_beyond(axis, -1.0))
            && !corners.iter().all(|clip| clip.w < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use landform::{Loader, Raster};

    #[test]
    fn a_small_map_of_high_land_is_framed_whole_and_large_on_any_screen() {
        let raster = Raster::new([2, 2], vec![2500.0, 2600.0, 2700.0, 2800.0]).unwrap();
        let text = r#"World(version: 3, map: (extent: 900), height: [Heightmap(file: "a", spacing: 900)])"#;
        let world = Loader::new().raster("a", raster).ron(text).unwrap();
        for size in [[940, 720], [390, 650], [1900, 500]] {
            let camera = Camera::framing(&world, f64::from(size[0]) / f64::from(size[1]));
            let lens = Lens::new(&camera, size, &world, |x, z| world.height_at(x, z).into());
            let corners = [[-450.0, -450.0], [450.0, -450.0], [-450.0, 450.0], [450.0, 450.0]];
            let shown =
                corners.map(|[x, z]| lens.project([x, world.height_at(x, z).into(), z]).unwrap());
            let furthest = shown.as_flattened().iter().fold(0.0, |most, at| at.abs().max(most));
            assert!((0.85..1.0).contains(&furthest), "{size:?}: {shown:?}");
        }
    }
}
