//! Small procedural models for the recipe's scatter.

use landform::recipe::{Color, Scatter, Shape};
use std::f32::consts::TAU;

const BARK: Color = Color::rgb(0x5a4634);
const PALE_BARK: Color = Color::rgb(0xf0ece2);
const GREY_BARK: Color = Color::rgb(0x8a8170);

/// A tree or a rock, in metres, with its foot at the origin and y up. It reaches a little into the
/// ground, so that it also stands on a slope.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The vertices.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals.
    pub normals: Vec<[f32; 3]>,
    /// Red, green, blue and alpha in linear light.
    pub colors: Vec<[f32; 4]>,
    /// Three vertices for each triangle, counter-clockwise seen from outside.
    pub indices: Vec<u32>,
}

impl Model {
    /// The model of a kind of scatter. Each variant has a slightly different one.
    pub fn new(scatter: &Scatter, variant: u32) -> Self {
        Builder::build(scatter, variant, true)
    }

    /// A model with the outline of [`Self::new`] in a dozen triangles or so, for the distance.
    pub fn coarse(scatter: &Scatter, variant: u32) -> Self {
        Builder::build(scatter, variant, false)
    }
}

/// The shape that a kind of scatter states, or else the one that its name suggests.
pub fn shape_of(scatter: &Scatter) -> Shape {
    const HINTS: [(&[&str], Shape); 10] = [
        (&["pine", "fir", "spruce", "conifer", "cedar", "larch"], Shape::Conifer),
        (&["rock", "stone", "boulder"], Shape::Rock),
        (&["palm"], Shape::Palm),
        (&["bush", "shrub", "scrub"], Shape::Bush),
        (&["birch", "aspen", "poplar"], Shape::Birch),
        (&["acacia"], Shape::Acacia),
        (&["kapok", "jungle"], Shape::Kapok),
        (&["reed", "cattail", "papyrus"], Shape::Reed),
        (&["grass", "tuft"], Shape::Grass),
        (&["cact"], Shape::Cactus),
    ];
    let name = scatter.name.to_lowercase();
    let guess = HINTS.iter().find(|(words, _)| words.iter().any(|word| name.contains(word)));
    scatter.shape.or(guess.map(|hint| hint.1)).unwrap_or(Shape::Broadleaf)
}

/// A circle of vertices: its centre, its radius and its brightness.
type Ring = ([f32; 3], f32, f32);

struct Builder {
    model: Model,
    state: u32,
}

impl Builder {
    fn build(scatter: &Scatter, variant: u32, fine: bool) -> Model {
        let mut this =
            Self { model: Model::default(), state: variant.wrapping_mul(0x9e37_79b9) ^ 0x51ed };
        let color = |usual| scatter.color.unwrap_or(Color::rgb(usual));
        let tall = 1.0 + 0.15 * this.random();
        match shape_of(scatter) {
            Shape::Conifer => this.conifer(color(0x2f5531), 16.0 * tall, fine),
            Shape::Palm => this.palm(color(0x4c8234), 10.0 * tall, fine),
            Shape::Cactus => this.cactus(color(0x5b7d4a), 5.0 * tall, fine),
            Shape::Bush => this.crown(
                color(0x5d7535),
                [0.0, 0.7, 0.0],
                [1.7, 1.3 * tall],
                if fine { 4 } else { 0 },
            ),
            Shape::Rock => {
                this.ball(color(0x85807a), [0.0, 0.3, 0.0], [1.6, 1.2 * tall], 0.3, fine)
            }
            Shape::Birch => {
                this.trunk(PALE_BARK, 8.0 * tall, 0.22, fine);
                this.crown(
                    color(0x6f8f3c),
                    [0.0, 8.4 * tall, 0.0],
                    [2.6, 4.8 * tall],
                    if fine { 10 } else { 0 },
                );
            }
            Shape::Acacia => {
                this.trunk(BARK, 5.8 * tall, 0.3, fine);
                this.crown(
                    color(0x667a38),
                    [0.0, 6.0 * tall, 0.0],
                    [5.2, 1.2],
                    if fine { 10 } else { 0 },
                );
            }
            Shape::Kapok => {
                this.trunk(GREY_BARK, 19.0 * tall, 0.9, fine);
                this.crown(
                    color(0x35662b),
                    [0.0, 20.0 * tall, 0.0],
                    [8.5, 5.0],
                    if fine { 14 } else { 0 },
                );
            }
            Shape::Reed => {
                this.blades(color(0x7f8d48), [1.9, 2.2 * tall], if fine { 60 } else { 6 })
            }
            Shape::Grass => {
                this.blades(color(0x6f8c3e), [0.25, 0.6 * tall], if fine { 14 } else { 3 })
            }
            _ => {
                this.trunk(BARK, 6.0 * tall, 0.55, fine);
                this.crown(
                    color(0x46692f),
                    [0.0, 6.8 * tall, 0.0],
                    [5.0, 5.2 * tall],
                    if fine { 14 } else { 0 },
                );
            }
        }
        this.finish()
    }

    /// The next random number, from -1 to 1.
    fn random(&mut self) -> f32 {
        self.state = self.state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        ((self.state ^ self.state >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / (1 << 23) as f32
            - 1.0
    }

    fn vertex(&mut self, position: [f32; 3], color: Color, light: f32) -> u32 {
        let [red, green, blue, _] = color.to_linear().map(|level| (level * light).min(1.0));
        self.model.positions.push(position);
        self.model.colors.push([red, green, blue, 1.0]);
        self.model.positions.len() as u32 - 1
    }

    /// Joins rings from the bottom up. A ring of radius 0 is a point.
    fn lathe(&mut self, color: Color, rings: &[Ring], sides: u32, ragged: f32) {
        let turn = self.random() * TAU;
        let mut below = Vec::new();
        for &([x, y, z], radius, light) in rings {
            let mut corner = |side: u32| {
                let (sin, cos) = libm::sincosf(turn + TAU * side as f32 / sides as f32);
                let jut = ragged * self.random();
                let droop = ragged * self.random();
                let shade = self.random();
                let out = radius * (1.0 + jut);
                self.vertex(
                    [x + out * sin, y + 0.6 * radius * droop, z + out * cos],
                    color,
                    light * (1.0 + ragged * shade),
                )
            };
            let ring: Vec<_> = if radius > 0.0 {
                (0..sides).map(corner).collect()
            } else {
                vec![corner(0); sides as usize]
            };
            for side in 0..below.len() {
                let next = (side + 1) % below.len();
                let pair =
                    [[below[side], below[next], ring[side]], [ring[side], below[next], ring[next]]];
                self.model
                    .indices
                    .extend(pair.into_iter().filter(|[a, b, c]| a != b && a != c).flatten());
            }
            below = ring;
        }
    }

    fn ball(
        &mut self,
        color: Color,
        [x, y, z]: [f32; 3],
        [radius, half]: [f32; 2],
        ragged: f32,
        fine: bool,
    ) {
        let profile: &[_] = match fine {
            true => &[(-0.9, 0.0), (-0.55, 0.8), (0.1, 1.0), (0.7, 0.68), (1.0, 0.0)],
            false => &[(-0.9, 0.0), (-0.4, 1.0), (0.55, 0.85), (1.0, 0.0)],
        };
        let ring = |&(up, out): &(f32, f32)| ([x, y + up * half, z], out * radius, 0.8 + 0.35 * up);
        self.lathe(
            color,
            &profile.iter().map(ring).collect::<Vec<_>>(),
            if fine { 6 } else { 4 },
            ragged,
        );
    }

    fn trunk(&mut self, color: Color, height: f32, radius: f32, fine: bool) {
        let rings = [([0.0, -1.5, 0.0], radius, 0.7), ([0.0, height, 0.0], radius / 2.2, 0.6)];
        self.lathe(color, &rings, if fine { 6 } else { 3 }, 0.0);
    }

    /// Adds spikes that lean out from a round patch. The fewer they are, the wider is each.
    fn blades(&mut self, color: Color, [radius, height]: [f32; 2], count: u32) {
        for blade in 0..count {
            let out = radius * ((blade as f32 + 0.5) / count as f32).sqrt();
            let (sin, cos) = libm::sincosf(2.4 * blade as f32);
            let tip = height * (0.8 + 0.2 * self.random());
            let lean = out + 0.15 * tip * (1.0 + self.random());
            let width = 0.7 * height / libm::powf(count as f32, 0.75);
            let rings = [
                ([out * sin, -0.1 * height, out * cos], width, 0.6),
                ([lean * sin, tip, lean * cos], 0.0, 1.25),
            ];
            self.lathe(color, &rings, 3, 0.0);
        }
    }

    /// Adds clumps of leaves around a core.
    fn crown(&mut self, color: Color, [x, y, z]: [f32; 3], [radius, half]: [f32; 2], clumps: u32) {
        let core = if clumps > 0 { 0.7 } else { 1.0 };
        self.ball(color, [x, y, z], [radius * core, half * core], 0.15, clumps > 0);
        for clump in 0..clumps {
            let up = 1.7 * clump as f32 / clumps as f32 - 0.72;
            // The golden angle spreads the clumps evenly.
            let (sin, cos) = libm::sincosf(2.4 * clump as f32);
            let out = 0.64 * radius * (1.0 - up * up).sqrt();
            let size = 0.4 + 0.1 * self.random();
            self.ball(
                color,
                [x + out * sin, y + 0.7 * half * up, z + out * cos],
                [radius * size, 0.8 * half * size],
                0.25,
                true,
            );
        }
    }

    fn conifer(&mut self, color: Color, height: f32, fine: bool) {
        if !fine {
            let rings = [
                ([0.0, -0.5, 0.0], 0.0, 0.3),
                ([0.0, 0.16 * height, 0.0], 3.3, 0.65),
                ([0.0, height, 0.0], 0.0, 1.1),
            ];
            return self.lathe(color, &rings, 5, 0.1);
        }
        const TIERS: u32 = 7;
        self.lathe(
            BARK,
            &[([0.0, -1.5, 0.0], 0.45, 0.7), ([0.0, 0.4 * height, 0.0], 0.2, 0.4)],
            5,
            0.0,
        );
        for tier in 0..TIERS {
            let up = tier as f32 / TIERS as f32;
            let hem = height * (0.15 + 0.78 * up);
            let radius = 3.6 * (1.0 - 0.92 * up);
            let rings = [
                ([0.0, hem + 0.8, 0.0], 0.0, 0.25),
                ([0.0, hem, 0.0], radius, 0.9 + 0.3 * up),
                ([0.0, hem + height * (0.3 - 0.12 * up), 0.0], 0.0, 0.45 + 0.6 * up),
            ];
            self.lathe(color, &rings, 11, 0.28);
        }
    }

    fn palm(&mut self, color: Color, height: f32, fine: bool) {
        let lean = 1.6 + self.random();
        let parts = if fine { 4 } else { 1 };
        let fronds = if fine { 11 } else { 5 };
        let ring = |part| {
            let up = part as f32 / parts as f32;
            ([lean * up * up, (height + 1.0) * up - 1.0, 0.0], 0.34 - 0.14 * up, 1.5)
        };
        self.lathe(BARK, &(0..=parts).map(ring).collect::<Vec<_>>(), if fine { 5 } else { 3 }, 0.0);
        for frond in 0..fronds {
            let (sin, cos) = libm::sincosf(TAU * frond as f32 / fronds as f32);
            let lift = 1.0 + 0.9 * self.random();
            let wide = if fine { 0.7 } else { 1.2 };
            let outline = [
                (0.0, 0.0, 0.0),
                (2.3, lift - 0.4, -wide),
                (2.3, lift, 0.0),
                (2.3, lift - 0.4, wide),
                (4.6, lift - 1.8, 0.0),
            ];
            for (light, faces) in [
                (1.1, [0, 2, 1, 0, 3, 2, 1, 2, 4, 2, 3, 4]),
                (0.7, [0, 1, 2, 0, 2, 3, 1, 4, 2, 2, 4, 3]),
            ] {
                let corners = outline.map(|(out, up, side)| {
                    self.vertex(
                        [lean + out * cos - side * sin, height + up, out * sin + side * cos],
                        color,
                        light,
                    )
                });
                self.model.indices.extend(faces.map(|corner| corners[corner]));
            }
        }
    }

    fn cactus(&mut self, color: Color, height: f32, fine: bool) {
        let sides = if fine { 7 } else { 3 };
        let column = |x: f32, top: f32, radius: f32| {
            [([x, top - radius, 0.0], radius, 1.0), ([x, top, 0.0], 0.0, 1.2)]
        };
        self.lathe(
            color,
            &[&[([0.0, -0.8, 0.0], 0.4, 0.7)], &column(0.0, height, 0.42)[..]].concat(),
            sides,
            0.0,
        );
        for side in [-1.0, 1.0] {
            let start = height * (0.35 + 0.12 * self.random());
            let elbow = [([0.0, start, 0.0], 0.25, 0.7), ([side, start + 0.6, 0.0], 0.3, 0.85)];
            self.lathe(
                color,
                &[elbow, column(side, start + 0.42 * height, 0.28)].concat(),
                sides,
                0.0,
            );
        }
    }

    fn finish(mut self) -> Model {
        let Model { positions, normals, indices, .. } = &mut self.model;
        // Leaning up keeps every sum away from zero, and lights a crown as its leaves would be.
        normals.resize(positions.len(), [0.0, 0.3, 0.0]);
        for triangle in indices.as_chunks::<3>().0 {
            let face = face_normal(triangle.map(|vertex| positions[vertex as usize]));
            for &vertex in triangle {
                normals[vertex as usize] =
                    [0, 1, 2].map(|axis| normals[vertex as usize][axis] + face[axis]);
            }
        }
        normals.iter_mut().for_each(|normal| *normal = unit(normal.map(f64::from)));
        self.model
    }
}

fn unit(vector: [f64; 3]) -> [f32; 3] {
    let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
    if length > 0.0 { vector.map(|part| (part / length) as f32) } else { [0.0, 1.0, 0.0] }
}

/// The unit normal of a triangle that runs counter-clockwise.
pub(crate) fn face_normal([a, b, c]: [[f32; 3]; 3]) -> [f32; 3] {
    let [u, v] = [b, c].map(|end| [0, 1, 2].map(|axis| f64::from(end[axis]) - f64::from(a[axis])));
    unit([u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]])
}
