//! Making chunks.

use super::planes::{self, Planes};
use super::{Chunk, ChunkId, ChunkOptions, Normals};
use crate::color::Color;
use crate::mesh::Mesh;
use crate::mesh::grid::rim_sample;
use crate::mesh::holes::Holes;
use crate::scatter::Instance;
use crate::world::World;
use landform_core::base::GridExt;
use landform_core::base::{Corners, Error, Grid, Result, locate, metres, require, ticks};
use landform_core::program::Sampler;
use landform_core::program::SamplerExt;
use landform_core::tiles::JobsExt;
use landform_core::tiles::{Address, Jobs, Tiles};
use std::cell::Cell;
use std::sync::{Arc, OnceLock};

const MAX_CELLS: u32 = 4096;
/// Two levels of erosion differ by less than this many cells of the coarser one.
const COARSE_SKIRT: f64 = 3.0;

/// Makes the chunks of one world. Any number of threads can share one.
#[derive(Clone, Debug)]
pub struct Chunker {
    options: ChunkOptions,
    /// The world itself, and then its ever coarser forms if they were asked for, each with the
    /// chunk spacing from which it is used. A coarse form is made when it is first needed.
    sources: Arc<[(f64, OnceLock<Source>)]>,
}

/// A world at one resolution of its simulations, with a sampler of the chunks' channels.
#[derive(Debug)]
struct Source {
    world: World,
    sampler: Sampler,
}

impl Source {
    fn new(world: World, options: &ChunkOptions) -> Result<Self> {
        Ok(Self { sampler: world.sampler(&planes::channels(options, world.bands().len()))?, world })
    }
}

/// Memory that each thread keeps, so that filling a used chunk allocates nothing.
#[derive(Default)]
struct Scratch {
    planes: Vec<f32>,
    midpoints: Vec<[f64; 2]>,
    water_vertices: Vec<(usize, u32)>,
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

impl Chunker {
    /// Prepares to make chunks that hold what `options` ask for.
    ///
    /// # Errors
    /// If an option is out of range, or names no field.
    pub fn new(world: &World, options: ChunkOptions) -> Result<Self> {
        let cells = options.cells;
        require!(
            (2..=MAX_CELLS).contains(&cells) && cells.is_multiple_of(2),
            "`cells` must be even, from 2 to {MAX_CELLS}, not {cells}"
        );
        Mesh::check_error(options.max_error)?;
        require!(
            !options.tangents || options.mesh && options.normals != Normals::None,
            "`tangents` need a mesh with normals; start from `ChunkOptions::drawable()`"
        );
        let own = (0.0, Source::new(world.clone(), &options)?.into());
        let cells = if options.coarse { world.coarse_cells() } else { vec![] };
        let coarser = cells.into_iter().skip(1).map(|cell| (cell, OnceLock::new()));
        let sources = std::iter::once(own).chain(coarser).collect();
        let chunker = Self { options, sources };
        chunker.grid(ChunkId::default())?;
        Ok(chunker)
    }

    /// The world that the chunks show.
    pub fn world(&self) -> &World {
        &self.exact().world
    }

    fn exact(&self) -> &Source {
        self.sources[0].1.get().expect("the world itself is there from the start")
    }

    fn slot(&self, level: u8) -> &(f64, OnceLock<Source>) {
        &self.sources[self.sources.partition_point(|(cell, _)| *cell <= self.spacing(level)) - 1]
    }

    fn source(&self, level: u8) -> &Source {
        let (cell, source) = self.slot(level);
        source.get_or_init(|| {
            let coarse =
                self.world().coarse(*cell).and_then(|world| Source::new(world, &self.options));
            coarse.expect("a coarse world has the fields of the exact one")
        })
    }

    /// The height at (x, z) in the finest source whose tiles there are already made.
    pub(crate) fn ready_height(&self, x: f64, z: f64) -> Option<f32> {
        let mut worlds = self.sources.iter().filter_map(|(_, source)| Some(&source.get()?.world));
        worlds
            .find(|world| world.heights().is_ready_at(&[[x, z]]))
            .map(|world| world.height_at(x, z))
    }

    /// How far around a chunk its scatter is worked out, in metres.
    fn scatter_reach(&self) -> f64 {
        let has_scatter = self.options.scatter_levels > 0;
        if has_scatter { crate::scatter::reach(self.world().scatter_kinds()) } else { 0.0 }
    }

    /// Rectangles outside which another chunker's samples and instances are the same as this one's.
    pub(crate) fn differences(&self, other: &Self) -> Vec<[[f64; 2]; 2]> {
        let Some(areas) = self.world().differences(other.world()) else {
            return vec![[[f64::MIN; 2], [f64::MAX; 2]]];
        };
        let [own, theirs] = [self, other].map(|chunker| chunker.exact().sampler.idle_reach());
        let margin = metres(own.max(theirs)) + self.scatter_reach();
        let grown = |[from, to]: Corners| {
            [from.map(|at| metres(at) - margin), to.map(|at| metres(at) + margin)]
        };
        areas.into_iter().map(grown).collect()
    }

    /// The options that the chunker was made with.
    pub fn options(&self) -> &ChunkOptions {
        &self.options
    }

    pub(crate) fn spacing(&self, level: u8) -> f64 {
        libm::scalbn(self.options.spacing, level.into())
    }

    /// The length of a chunk's side at a level, in metres.
    pub fn extent(&self, level: u8) -> f64 {
        self.spacing(level) * f64::from(self.options.cells)
    }

    /// A chunk's samples.
    ///
    /// # Errors
    /// If the chunk reaches outside the world.
    pub fn grid(&self, id: ChunkId) -> Result<Grid> {
        let cells = self.options.cells;
        let first = [id.x, id.z].map(|index| index.saturating_mul(cells.into()));
        Grid::new([0.0; 2], self.spacing(id.level), [1; 2])?.window(first, [cells as usize + 1; 2])
    }

    /// The chunk of a level that holds (x, z), and the column and row of the cell within it.
    ///
    /// # Errors
    /// If the position is outside the world.
    pub fn locate(&self, x: f64, z: f64, level: u8) -> Result<(ChunkId, [usize; 2])> {
        let at = locate(x, z).ok_or_else(|| {
            Error::Argument(format!("({x}, {z}) is outside the world, which ends at 1e10 m"))
        })?;
        let spacing = self.spacing(level);
        let cells = i64::from(self.options.cells);
        require!(spacing <= Grid::REACH, "the chunks of level {level} are larger than the world");
        // The last sample at or before the position, after both are rounded to ticks.
        let [column, row] = [(x, at[0]), (z, at[1])].map(|(metres, at)| {
            let nearest = (metres / spacing).round();
            nearest as i64 - i64::from(ticks(nearest * spacing) > at)
        });
        let id = ChunkId::new(column.div_euclid(cells), row.div_euclid(cells), level);
        Ok((id, [column, row].map(|index| index.rem_euclid(cells) as usize)))
    }

    /// The tiles that a chunk reads, which are kept for as long as the jobs are.
    pub(crate) fn tiles(&self, id: ChunkId) -> Jobs {
        Jobs::holding(self.wanted_tiles(id))
    }

    /// The tiles that a chunk reads.
    pub(crate) fn wanted_tiles(&self, id: ChunkId) -> Vec<(Tiles, Vec<Address>)> {
        let Ok(grid) = self.grid(id) else { return Vec::new() };
        let Source { world, sampler } = self.source(id.level);
        let mut wanted = world.tiles_for(sampler, &self.read_grid(&grid), self.scatter_reach());
        if self.options.parent_heights {
            let parent = &self.source(id.parent().level).world;
            wanted.extend(parent.tiles_for(parent.heights(), &grid, 0.0));
        }
        wanted
    }

    /// The samples that are read for a chunk. Smooth normals and water need one more on each side.
    fn read_grid(&self, grid: &Grid) -> Grid {
        let is_bordered = self.options.normals == Normals::Smooth || self.options.water;
        if is_bordered { grid.bordered() } else { *grid }
    }

    /// Makes a chunk.
    ///
    /// # Errors
    /// As for [`Self::fill`].
    pub fn chunk(&self, id: ChunkId) -> Result<Chunk> {
        let mut chunk = Chunk::default();
        self.fill(id, &mut chunk).map(|()| chunk)
    }

    /// Makes a chunk in the memory of another, on this thread.
    ///
    /// # Errors
    /// If the chunk reaches outside the world, or is too large for the scatter that was asked for.
    pub fn fill(&self, id: ChunkId, chunk: &mut Chunk) -> Result<()> {
        let grid = self.grid(id)?;
        let size = grid.size()[0];
        chunk.instances.clear();
        if id.level < self.options.scatter_levels {
            let world = &self.source(id.level).world;
            let is_wanted = |kind: usize| world.scatter_kinds()[kind].is_on_level(id.level);
            world.scatter_into(is_wanted, grid.corners(), &mut chunk.instances)?;
        }
        chunk.id = id;
        chunk.origin = grid.origin();
        chunk.spacing = grid.spacing();
        chunk.size = size;
        let mut scratch = SCRATCH.take();
        let read = self.read_grid(&grid);
        self.source(id.level).sampler.fill_planes(&read, &mut scratch.planes);
        let planes = Planes { values: &scratch.planes, size, stride: read.size()[0] };
        planes.unpack(&self.options, self.world().bands().len(), chunk);
        chunk.water.clear();
        if self.options.water {
            let water = planes.water(self.world().recipe().sea);
            chunk.water.build(water, grid.spacing(), &mut scratch.water_vertices);
            chunk.water.direct_level_rivers(&self.source(id.level).world, grid.origin())?;
        }
        chunk.parent_heights.clear();
        if self.options.parent_heights {
            self.parent_heights(&grid, chunk, &mut scratch.planes);
        }
        let bordered = &self.world().holes(&grid.bordered());
        let holes = (!bordered.is_empty()).then_some(Holes { bordered, size: grid.size() });
        chunk.holes.clear();
        let own = holes.filter(|holes| holes.cells().any(|is_hole| is_hole));
        chunk.holes.extend(own.into_iter().flat_map(Holes::cells));
        chunk.mesh.clear();
        if self.options.mesh {
            self.mesh(&grid, holes, chunk, &mut scratch);
        }
        if self.options.clockwise {
            for indices in [&mut chunk.mesh.indices, &mut chunk.water.indices] {
                indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
        }
        SCRATCH.set(scratch);
        Ok(())
    }

    /// Interpolates the parent's mesh, which has every second sample and splits its cells from
    /// north-east to south-west.
    fn parent_heights(&self, grid: &Grid, chunk: &mut Chunk, planes: &mut Vec<f32>) {
        let Chunk { id, size, heights, parent_heights, .. } = chunk;
        let [own, parent] = [id.level, id.parent().level].map(|level| self.source(level));
        let samples = if std::ptr::eq(own, parent) {
            heights
        } else {
            parent.world.heights().fill_planes(grid, planes);
            planes
        };
        parent_heights.extend((0..*size * *size).map(|at| {
            let [east, south] = [at % *size % 2, at / *size % 2 * *size];
            samples[at + east - south].midpoint(samples[at - east + south])
        }));
    }

    fn mesh(
        &self,
        grid: &Grid,
        holes: Option<Holes<'_>>,
        chunk: &mut Chunk,
        scratch: &mut Scratch,
    ) {
        let max_error =
            self.options.max_error.map(|error| libm::scalbn(error, chunk.id.level.into()));
        let skirt = self.options.skirts.then(|| {
            self.skirt_depth(grid, chunk, scratch) + 3.0 * max_error.unwrap_or(0.0) as f32
        });
        let Chunk { mesh, heights, normals, colors, .. } = chunk;
        mesh.build(grid.size(), grid.spacing(), heights, max_error, skirt, holes);
        if !normals.is_empty() {
            mesh.normals.extend(mesh.samples.iter().map(|&sample| normals[sample as usize]));
        }
        if self.options.tangents {
            mesh.tangents.extend(mesh.normals.iter().map(|&[x, y, _]| {
                let length = (x * x + y * y).sqrt();
                [y / length, 0.0 - x / length, 0.0, 1.0]
            }));
        }
        if !colors.is_empty() {
            let linear = Color::linear_levels();
            mesh.colors.extend(
                mesh.samples.iter().map(|&sample| Color(colors[sample as usize]).linear_by(linear)),
            );
        }
    }

    /// The most by which the rim of a neighbour one level away can lie below this chunk's, and a
    /// little more to cover the pixels that rounding opens.
    fn skirt_depth(
        &self,
        grid: &Grid,
        chunk: &Chunk,
        Scratch { planes, midpoints, .. }: &mut Scratch,
    ) -> f32 {
        let size = chunk.size;
        let count = 4 * (chunk.size - 1);
        let place = |index: usize| rim_sample([size; 2], index % count);
        let height = |index: usize| chunk.heights[place(index)[1] * size + place(index)[0]];
        let coarser = (1..count)
            .step_by(2)
            .map(|odd| height(odd) - (height(odd - 1) + height(odd + 1)) / 2.0);
        midpoints.clear();
        if chunk.id.level > 0 {
            let middle = |index: usize| grid.between(place(index), place(index + 1));
            midpoints.extend((0..count).map(middle));
        }
        planes.resize(planes.len().max(count), 0.0);
        let finer = &mut planes[..midpoints.len()];
        self.source(chunk.id.level)
            .world
            .heights()
            .fill_points(midpoints, &mut [finer])
            .expect("there is one height for each point");
        let finer = finer
            .iter()
            .enumerate()
            .map(|(index, middle)| (height(index) + height(index + 1)) / 2.0 - middle);
        let erosion_gap = COARSE_SKIRT * self.slot(chunk.id.parent().level).0;
        coarser.chain(finer).fold(0.0, libm::fmaxf) + (grid.spacing() / 4.0 + erosion_gap) as f32
    }

    /// An upper bound on [`Chunk::bytes`] at a level.
    pub(crate) fn max_bytes(&self, level: u8) -> usize {
        let options = &self.options;
        let cells = self.options.cells as usize;
        let only = |wanted: bool, bytes: usize| if wanted { bytes } else { 0 };
        let normals = only(options.normals != Normals::None, 12);
        let sample = 5
            + normals
            + only(options.bands, 2)
            + only(options.colors, 4)
            + only(options.weights, 4 * self.world().bands().len())
            + only(options.parent_heights, 4)
            + only(options.splats, self.world().bands().len().next_multiple_of(4))
            + only(options.heaviest, size_of::<super::Heaviest>())
            + 4 * options.fields.len()
            + only(options.water, 56);
        let samples = (cells + 1) * (cells + 1);
        let rim = only(options.skirts, 4 * cells);
        let mesh = (samples + rim)
            * (24 + normals + only(options.colors, 16) + only(options.tangents, 16))
            + (cells * cells + rim) * 24;
        let instances =
            crate::scatter::max_instances(self.world().scatter_kinds(), level, self.extent(level));
        let instances =
            only(level < options.scatter_levels, instances.saturating_mul(size_of::<Instance>()));
        (samples * sample + only(options.mesh, mesh)).saturating_add(instances)
    }
}
