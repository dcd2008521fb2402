//! The surface of the lakes and rivers on a chunk.

use crate::mesh::water::{WaterSurface, is_inland_water};
use crate::world::World;
use landform_core::base::Result;

/// Directions are looked up in squares that reach this many metres from a vertex.
const LOOKUP_REACH: f64 = 128.0;

/// Lakes and rivers as triangles, which reach a little way under their banks. The sea is not in it:
/// that is [a plane](Self::needs_sea_plane) at height 0. A stream that is narrower than the spacing shows only in parts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaterMesh {
    /// Vertex positions, in the same frame as the ground's [`Mesh`](crate::Mesh).
    pub positions: Vec<[f32; 3]>,
    /// The unit direction in which the water runs, as (x, z). It is zero on still water.
    pub flows: Vec<[f32; 2]>,
    /// The metres of water under each vertex, which is 0 on the bank.
    pub depths: Vec<f32>,
    /// The mean speed of the water in m/s, which is 0 on still water. A vertex on a bank has that of
    /// the water beside it.
    pub speeds: Vec<f32>,
    /// Three vertices for each triangle, in the same winding as the ground's.
    pub indices: Vec<u32>,
    /// Whether the chunk has sea that is not in the mesh. Where edits have left ground below 0 that the sea
    /// does not cover, a plane would flood it, so there the mesh has the sea too.
    pub needs_sea_plane: bool,
}

/// A chunk's water channels, with a border of one sample.
#[derive(Clone, Copy)]
pub(super) struct WaterPlanes<'a> {
    pub levels: &'a [f32],
    pub depths: &'a [f32],
    pub speeds: &'a [f32],
    /// Samples along a side, without the border.
    pub size: usize,
    pub has_sea: bool,
}

impl WaterMesh {
    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.flows.clear();
        self.depths.clear();
        self.speeds.clear();
        self.indices.clear();
        self.needs_sea_plane = false;
    }

    /// Fills an empty mesh. `recent` is scratch memory.
    pub(super) fn build(
        &mut self,
        planes: WaterPlanes<'_>,
        spacing: f64,
        recent: &mut Vec<(usize, u32)>,
    ) {
        let WaterPlanes { levels, depths, speeds, size, has_sea } = planes;
        let has_plane = has_sea && levels.iter().all(|&level| level >= 0.0);
        self.needs_sea_plane =
            has_plane && levels.iter().zip(depths).any(|(&level, &depth)| depth > level);
        let is_inland = |sample: usize| is_inland_water(levels[sample], depths[sample], has_plane);
        let surface = WaterSurface { size: [size; 2], levels, is_inland };
        surface.corners(recent).for_each(|corner| {
            if corner.is_new {
                self.positions.push(surface.position(corner.sample, spacing));
                self.flows.push(surface.flow(corner.sample));
                self.depths.push(depths[corner.sample]);
                self.speeds.push(match is_inland(corner.sample) {
                    true => speeds[corner.sample],
                    false => surface.greatest_around(corner.sample, speeds),
                });
            }
            self.indices.push(corner.vertex);
        });
    }

    /// Gives running water whose surface shows no fall the direction of its river's course.
    /// `origin` is the chunk's.
    pub(super) fn direct_level_rivers(&mut self, world: &World, origin: [f64; 2]) -> Result<()> {
        let place = |[x, _, z]: [f32; 3]| [origin[0] + f64::from(x), origin[1] + f64::from(z)];
        let is_aimless =
            |&vertex: &usize| self.speeds[vertex] > 0.0 && self.flows[vertex] == [0.0; 2];
        let mut aimless: Vec<_> = (0..self.speeds.len()).filter(is_aimless).collect();
        while let Some(&first) = aimless.first() {
            let middle = place(self.positions[first]);
            let is_near = |vertex: &mut usize| {
                let at = place(self.positions[*vertex]);
                (0..2).all(|axis| (at[axis] - middle[axis]).abs() <= LOOKUP_REACH)
            };
            let near: Vec<_> = aimless.extract_if(.., is_near).collect();
            let places: Vec<_> = near.iter().map(|&vertex| place(self.positions[vertex])).collect();
            for (vertex, direction) in near.into_iter().zip(world.river_directions(&places)?) {
                self.flows[vertex] = direction;
            }
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.positions)
            + size_of_val(&*self.flows)
            + size_of_val(&*self.depths)
            + size_of_val(&*self.speeds)
            + size_of_val(&*self.indices)
    }
}
