//! Drawing the tiles.

use super::camera::Lens;
use super::quadtree::Leaf;
use super::shaders::{pass, source};
use super::tiles::Tiles;
use super::{Palette, View};
use crate::Result;
use crate::gl::{Pass, drain, is_software};
use landform::{Channel, Grid, World};
use three_d::core::*;

/// The most bands that the view of bands tells apart.
const PALETTE: usize = 64;

pub(super) struct Terrain {
    /// The context of a software renderer, which is drained every few tiles. It would otherwise
    /// hold all of a rich picture's triangles at once.
    to_drain: Option<Context>,
    lit: Pass,
    plain: Pass,
    cells: usize,
    /// For each vertex, its column, its row, and 1 at the foot of the skirt.
    vertices: VertexBuffer<Vec3>,
    indices: ElementBuffer<u32>,
}

impl Terrain {
    pub fn new(context: &Context, cells: usize, rich: bool) -> Result<Self> {
        // The outermost ring of vertices is folded down, which hides any gap between levels.
        let side = cells as i32 + 3;
        let last = cells as i32;
        let vertex = |index: i32| {
            let at = [index % side - 1, index / side - 1];
            let [x, z] = at.map(|place| place.clamp(0, last));
            vec3(x as f32, z as f32, f32::from(at != [x, z]))
        };
        let cell = |index: i32| {
            let first = index / (side - 1) * side + index % (side - 1);
            let triangles = landform::internal::cell_triangles(first as usize, side as usize);
            triangles.into_iter().flatten().map(|vertex| vertex as u32)
        };
        let pass = |fragment| pass(context, &[], [source!("terrain.vert"), fragment]);
        let lit = if rich {
            source!("near.glsl", "tile.glsl", "ground.frag")
        } else {
            source!("terrain.frag")
        };
        Ok(Self {
            to_drain: (rich && is_software(context)).then(|| context.clone()),
            lit: pass(lit)?,
            plain: pass(source!("values.frag"))?,
            cells,
            vertices: VertexBuffer::new_with_data(
                context,
                &(0..side * side).map(vertex).collect::<Vec<_>>(),
            ),
            indices: ElementBuffer::new_with_data(
                context,
                &(0..(side - 1) * (side - 1)).flat_map(cell).collect::<Vec<_>>(),
            ),
        })
    }

    /// The pass that draws a view, with all that is particular to that view set.
    pub fn pass(&self, view: &View, world: &World, lens: &Lens, [low, high]: [f32; 2]) -> &Pass {
        let style = match view {
            View::Shaded => {
                return self.lit.set("wooded", f32::from(!world.scatter_kinds().is_empty()));
            }
            View::Color => 0,
            View::Bands => 1,
            View::Contours => 2,
            View::Wireframe => 3,
            View::Discharge => 4,
            _ => match view.palette() {
                Some(Palette::Warmth) => 5,
                Some(Palette::Rain) => 6,
                None => 7,
            },
        };
        let colors = world
            .bands()
            .iter()
            .cycle()
            .take(PALETTE)
            .map(|band| Vec4::from(band.color.0.map(f32::from)) / 255.0);
        self.plain.program.use_uniform_array("palette", &colors.collect::<Vec<_>>());
        let map = &world.recipe().map;
        let half = if map.flat && !map.wrap { map.extent / 2.0 } else { 4.0 * Grid::REACH };
        let [from, to] =
            [-half, half].map(|by| lens.local([map.center[0] + by, 0.0, map.center[1] + by]));
        let interval = 10f32.powf(((high - low).max(1e-6) / 30.0).log10().round());
        self.plain.set("style", style).set("range", vec2(low, high)).set("interval", interval);
        self.plain.set("area", vec4(from.x, from.z, to.x, to.z))
    }

    pub fn draw(&self, pass: &Pass, lens: &Lens, leaves: &[Leaf], tiles: &Tiles) {
        pass.set("cells", self.cells as f32);
        const DRAINED: usize = 8;
        for (index, leaf) in leaves.iter().enumerate() {
            let Some(tile) = tiles.get(leaf.key) else { continue };
            let extent = leaf.key.extent();
            // Where its parent takes over, a tile has turned into that parent.
            let morph = [(leaf.widths + 1.45).min(1.7 * leaf.widths), 1.98 * leaf.widths]
                .map(|widths| (widths * extent) as f32);
            tile.bind(pass, leaf.key, lens);
            pass.set("morph", if lens.is_map { vec2(1e30, 2e30) } else { morph.into() })
                .set("skirt", (0.02 * extent + 0.3 * (leaf.heights[1] - leaf.heights[0])) as f32);
            pass.program.use_vertex_attribute("place", &self.vertices);
            pass.program.draw_elements(
                RenderStates { cull: Cull::Back, ..Default::default() },
                lens.viewport(),
                &self.indices,
            );
            self.to_drain.iter().filter(|_| index % DRAINED == 0).for_each(drain);
        }
    }
}

/// The least and the greatest value that a view shows around a place.
pub(super) fn value_range(view: &View, world: &World, [x, z]: [f64; 2]) -> [f32; 2] {
    const SIDE: usize = 96;
    let extent = world.recipe().map.extent;
    let (world, channel) = view.channel(world);
    if channel == Channel::Slope {
        return [0.0, 60.0];
    }
    let mut values = vec![0.0; SIDE * SIDE];
    let grid = Grid::new([x - extent / 2.0, z - extent / 2.0], extent / SIDE as f64, [SIDE; 2]);
    let _ = grid.and_then(|grid| world.sampler(&[channel])?.fill(&grid, &mut [&mut values]));
    [f32::min, f32::max].map(|pick| values.iter().copied().fold(values[0], pick))
}
