//! Models of the scatter for a close look: limbs, and cards of foliage. Their numbers are tuned by eye.
//!
//! A card's normals point out of the crown, so that the crown is lit as one body.

use super::cards::{Card, Rng};
use landform::recipe::{Color, Scatter, Shape};
use landform_export::Model;
use landform_export::internal::shape_of;
use std::f32::consts::TAU;
use three_d::*;

const BARK: Color = Color::rgb(0x61503f);
/// Turning by this each time spreads things evenly.
const GOLDEN_ANGLE: f32 = 2.4;
const UP: Vec3 = vec3(0.0, 1.0, 0.0);

/// The form of a broadleaved tree. Heights are shares of the tree's.
struct Habit {
    bark: Color,
    /// The trunk's radius at its foot, and its height.
    trunk: [f32; 2],
    /// The height of the lowest fork and of the highest, as shares of the trunk.
    forks: [f32; 2],
    /// The height of the crown's middle, and of its top above that.
    crown: [f32; 2],
    /// The radius of the crown, and of each clump of leaves, in metres.
    radii: [f32; 2],
    /// The height of a clump as a share of its width.
    flatness: f32,
    limbs: u32,
}

const OAK: Habit = Habit {
    bark: BARK,
    trunk: [0.55, 0.75],
    forks: [0.34, 0.88],
    crown: [0.55, 0.33],
    radii: [3.9, 1.9],
    flatness: 0.7,
    limbs: 17,
};
const BIRCH: Habit = Habit {
    bark: Color::rgb(0xdedacf),
    trunk: [0.22, 0.95],
    forks: [0.35, 0.92],
    crown: [0.58, 0.38],
    radii: [1.8, 1.15],
    flatness: 1.1,
    limbs: 17,
};
const ACACIA: Habit = Habit {
    bark: BARK,
    trunk: [0.3, 0.6],
    forks: [0.6, 0.95],
    crown: [0.82, 0.1],
    radii: [4.0, 1.4],
    flatness: 0.2,
    limbs: 19,
};
const KAPOK: Habit = Habit {
    bark: Color::rgb(0x847a68),
    trunk: [1.0, 0.8],
    forks: [0.62, 0.95],
    crown: [0.76, 0.17],
    radii: [6.3, 3.0],
    flatness: 0.5,
    limbs: 17,
};

#[derive(Default)]
pub(super) struct TreeMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub colors: Vec<Vec3>,
    /// For each vertex, its texture coordinates and the index of its card.
    pub cards: Vec<Vec3>,
    pub indices: Vec<u32>,
}

impl From<Model> for TreeMesh {
    fn from(model: Model) -> Self {
        let card =
            |[x, y, z]: &[f32; 3]| vec3(x.hypot(*z) + x + z, 0.1 * y, Card::Bark as i8 as f32);
        Self {
            cards: model.positions.iter().map(card).collect(),
            positions: model.positions.into_iter().map(Vec3::from).collect(),
            normals: model.normals.into_iter().map(Vec3::from).collect(),
            colors: model.colors.into_iter().map(|color| Vec4::from(color).truncate()).collect(),
            indices: model.indices,
        }
    }
}

fn linear(color: Color) -> Vec3 {
    Vec4::from(color.to_linear()).truncate()
}

fn outwards(angle: f32) -> Vec3 {
    vec3(angle.cos(), 0.0, angle.sin())
}

impl TreeMesh {
    pub fn new(scatter: &Scatter, variant: u32) -> Self {
        let mut builder = MeshBuilder {
            body: Self::default(),
            bark: BARK,
            rng: Rng(variant.wrapping_mul(0x9e37_79b9) ^ 0x51ed),
        };
        let color = |usual| linear(scatter.color.unwrap_or(Color::rgb(usual)));
        let tall = 1.0 + 0.15 * builder.rng.random();
        match shape_of(scatter) {
            Shape::Conifer => builder.conifer(color(0x375533), 17.0 * tall),
            Shape::Palm => builder.palm(color(0x558a36), 10.0 * tall),
            Shape::Bush => builder.clump(
                color(0x5d7535),
                vec3(0.0, 0.6, 0.0),
                vec3(0.0, -0.4, 0.0),
                [1.3 * tall, OAK.flatness],
                90,
            ),
            Shape::Rock => builder.boulder(color(0x7d7872), tall),
            Shape::Cactus | Shape::Reed | Shape::Grass => {
                return Model::new(scatter, variant).into();
            }
            Shape::Birch => builder.broadleaf(color(0x739440), 14.0 * tall, &BIRCH),
            Shape::Acacia => builder.broadleaf(color(0x6b8039), 7.5 * tall, &ACACIA),
            Shape::Kapok => builder.broadleaf(color(0x3d712d), 25.0 * tall, &KAPOK),
            _ => builder.broadleaf(color(0x527532), 12.5 * tall, &OAK),
        }
        builder.body
    }

    /// Half the mesh's width, half its height, and the height of its middle.
    pub fn size(&self) -> Vec3 {
        let radius = self.positions.iter().fold(0.0, |most, at| at.x.hypot(at.z).max(most));
        let [low, high] =
            [f32::min, f32::max].map(|pick| self.positions.iter().map(|at| at.y).fold(0.0, pick));
        vec3(radius, (high - low) / 2.0, low.midpoint(high))
    }
}

struct MeshBuilder {
    body: TreeMesh,
    bark: Color,
    rng: Rng,
}

struct Vertex {
    position: Vec3,
    normal: Vec3,
    color: Vec3,
    spot: Vec2,
}

impl MeshBuilder {
    fn anywhere(&mut self) -> Vec3 {
        let up = self.rng.random();
        outwards(TAU * self.rng.random()) * (1.0 - up * up).sqrt() + UP * up
    }

    /// A grid of vertices, by their column and row.
    fn sheet(
        &mut self,
        card: Card,
        [columns, rows]: [u32; 2],
        vertex: impl Fn(u32, u32) -> Vertex,
    ) {
        let body = &mut self.body;
        let first = body.positions.len() as u32;
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)))
        {
            let Vertex { position, normal, color, spot } = vertex(column, row);
            body.positions.push(position);
            body.normals.push(normal.normalize());
            body.colors.push(color);
            body.cards.push(spot.extend(card as i8 as f32));
            if column > 0 && row > 0 {
                let own = first + row * columns + column;
                body.indices.extend([
                    own,
                    own - 1,
                    own - columns,
                    own - columns,
                    own - 1,
                    own - columns - 1,
                ]);
            }
        }
    }

    /// Wood along a curve, which narrows from one radius to another.
    fn limb(&mut self, curve: impl Fn(f32) -> Vec3, radii: [f32; 2], [sides, parts]: [u32; 2]) {
        let length = curve(0.0).distance(curve(1.0));
        let color = linear(self.bark);
        self.sheet(Card::Bark, [sides + 1, parts + 1], |side, part| {
            let along = part as f32 / parts as f32;
            let ahead = (curve(along + 0.01) - curve(along)).normalize();
            let right = ahead.cross(vec3(0.31, 0.0, 0.95)).normalize();
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            let normal = right * cos + ahead.cross(right) * sin;
            let position = curve(along)
                + normal * (radii[1] + (radii[0] - radii[1]) * (1.0 - along).powf(1.4));
            Vertex {
                position,
                normal,
                color,
                spot: vec2(side as f32 / sides as f32, length * along / 1.5),
            }
        });
    }

    /// A card that arches from its stem, and whose edges hang by a share of its width.
    fn bough(
        &mut self,
        card: Card,
        color: Vec3,
        curve: impl Fn(f32) -> Vec3,
        right: Vec3,
        hang: f32,
        parts: u32,
    ) {
        let out = (curve(1.0) - curve(0.0)).normalize();
        self.sheet(card, [3, parts + 1], |column, row| {
            let side = column as f32 - 1.0;
            let along = row as f32 / parts as f32;
            Vertex {
                position: curve(along) + right * side - UP * hang * right.magnitude() * side.abs(),
                normal: out * 0.8 + UP * 0.7 + right.normalize() * side * 0.35,
                color: color * (0.4 + 0.75 * along),
                spot: vec2(0.5 + 0.5 * side, along),
            }
        });
    }

    fn conifer(&mut self, color: Vec3, height: f32) {
        const BOUGHS: u32 = 170;
        self.limb(|along| UP * ((height + 1.0) * along - 1.5), [0.36, 0.01], [7, 4]);
        let lowest = 0.23 + 0.05 * self.rng.random();
        for bough in 0..BOUGHS {
            let up = (bough as f32 / BOUGHS as f32).powf(0.9);
            let stem = UP * height * (lowest + (0.96 - lowest) * up);
            let out = outwards(GOLDEN_ANGLE * bough as f32 + 0.4 * self.rng.random());
            let length = (0.5 + 3.7 * (1.0 - up).powf(0.9)) * (1.0 + 0.25 * self.rng.random());
            let lift = -0.6 + 1.1 * up * up + 0.15 * self.rng.random();
            let curve = |along: f32| stem + (out + UP * (lift + 0.25 * along)) * length * along;
            let right = (out.cross(UP) + UP * 0.3 * self.rng.random()) * (0.2 + 0.36 * length);
            let color = color * (0.9 + 0.3 * up + 0.2 * self.rng.random());
            self.bough(Card::Needles, color, curve, right, 0.65, 2);
        }
        for turn in [0.0, TAU / 4.0] {
            self.bough(
                Card::Needles,
                color,
                |along| UP * (height * 0.93 + 1.8 * along),
                outwards(turn) * 0.45,
                0.0,
                1,
            );
        }
    }

    /// Twigs all over a ball, which is part of a crown with some middle.
    fn clump(
        &mut self,
        color: Vec3,
        center: Vec3,
        crown: Vec3,
        [radius, flatness]: [f32; 2],
        twigs: u32,
    ) {
        for _ in 0..twigs {
            let out = self.anywhere();
            let stem = center
                + vec3(out.x, flatness * out.y, out.z) * radius * (0.45 + 0.25 * self.rng.random());
            let length = 0.5 + 0.55 * radius;
            // The twigs of a flat clump lie flat too.
            let level = (OAK.flatness - flatness).max(0.0) * 1.6;
            let ahead = out + self.anywhere() * 0.8;
            let ahead = (ahead - UP * ahead.y * level).normalize() * length;
            let right = ahead.cross(self.anywhere() + UP * 3.0 * level).normalize() * length / 2.0;
            let color = color * (1.0 + 0.2 * self.rng.random());
            self.sheet(Card::Leaves, [2, 2], |column, row| {
                let position =
                    stem + ahead * (row as f32 - 0.2) + right * (2.0 * column as f32 - 1.0);
                let normal =
                    ((position - crown).normalize() + (position - center).normalize() + UP * 0.5)
                        .normalize();
                let color = color * (0.6 + 0.25 * row as f32 + 0.25 * normal.y);
                Vertex { position, normal, color, spot: vec2(column as f32, row as f32) }
            });
        }
    }

    fn broadleaf(&mut self, color: Vec3, height: f32, habit: &Habit) {
        let Habit {
            bark,
            trunk: [girth, length],
            forks,
            crown: [middle, top],
            radii: [spread, clump],
            flatness,
            limbs,
        } = *habit;
        self.bark = bark;
        let lean = self.anywhere() * 0.7;
        let trunk = move |along: f32| {
            UP * (height * length * along - 1.2) + lean * (along * 5.0).sin() * along
        };
        self.limb(trunk, [girth, 0.13 * girth], [8, 6]);
        let crown = UP * height * middle;
        for limb in 0..limbs {
            let share = limb as f32 / (limbs - 1) as f32;
            let up = 1.5 * share - 0.5;
            let out = outwards(GOLDEN_ANGLE * limb as f32) * (1.0 - up * up).max(0.0).sqrt();
            let end = crown
                + out * spread * (1.0 + 0.23 * self.rng.random())
                + UP * up * height * top * (1.0 + 0.15 * self.rng.random());
            let fork = trunk(forks[0] + (forks[1] - forks[0]) * share);
            let sag = |along: f32| out * along * (1.0 - along) * 0.38 * spread;
            self.limb(|along| fork.lerp(end, along) + sag(along), [0.27 * girth, 0.03], [4, 3]);
            let radius = clump * (1.0 + 0.2 * self.rng.random());
            let color = color * (1.0 + 0.15 * self.rng.random());
            self.clump(color, end, crown, [radius, flatness], 30);
        }
    }

    fn palm(&mut self, color: Vec3, height: f32) {
        const FRONDS: u32 = 24;
        let lean = 1.6 + self.rng.random();
        let trunk = move |along: f32| vec3(lean * along * along, (height + 1.0) * along - 1.0, 0.0);
        self.limb(trunk, [0.3, 0.16], [7, 6]);
        for frond in 0..FRONDS {
            let out = outwards(GOLDEN_ANGLE * frond as f32);
            let (sin, cos) = (1.3 - 1.6 * frond as f32 / FRONDS as f32).sin_cos();
            let curve = |along: f32| {
                trunk(1.0) + (out * (cos + 0.25 * along) + UP * (sin - 0.55 * along)) * 4.0 * along
            };
            self.bough(Card::Frond, color * 1.2, curve, out.cross(UP) * 0.85, 0.5, 5);
        }
    }

    /// A ball with slices cut off.
    fn boulder(&mut self, color: Vec3, tall: f32) {
        const GRID: [u32; 2] = [21, 13];
        let cuts: Vec<_> =
            (0..22).map(|_| (self.anywhere(), 0.72 + 0.15 * self.rng.random())).collect();
        self.sheet(Card::Stone, GRID, |column, row| {
            let (sin, cos) = (TAU / 2.0 * row as f32 / (GRID[1] - 1) as f32).sin_cos();
            let out = outwards(TAU * column as f32 / (GRID[0] - 1) as f32) * sin - UP * cos;
            let nearer =
                |best: (f32, Vec3), &(face, offset): &(Vec3, f32)| match offset / out.dot(face) {
                    reach if reach > 0.0 && reach < best.0 => (reach, face),
                    _ => best,
                };
            let (reach, normal) = cuts.iter().fold((1.0, out), nearer);
            let position = vec3(1.9 * out.x, 1.5 * tall * out.y, 1.5 * out.z) * reach + UP * 0.25;
            Vertex { position, normal, color: color * (0.8 + 0.25 * out.y), spot: Vec2::zero() }
        });
    }
}
