//! A grid's samples, and the mesh over them. Its vertices are computed as they are written.

use crate::base::{Proceed, check_cancelled};
use crate::evaluate::{Row, Rows};
use crate::plan::{Format, Output, slot};
use landform::internal::{Holes, adaptive_topology, cell_triangles, normal};
use landform::{Grid, Mesh, World};
use std::collections::BTreeMap;
use std::io;

/// The most bytes that a mesh takes for each sample, and an adaptive one for each vertex besides.
pub(crate) const SAMPLE_BYTES: usize = 16;
const VERTEX_BYTES: usize = 220;

/// Whether the system would give this much memory now.
pub(crate) fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_there = probe.try_reserve_exact(bytes).is_ok();
    // Without this, the compiler would leave the allocation out.
    std::hint::black_box(&probe);
    is_there
}

/// The water over a grid, with a border of one sample.
#[derive(Default)]
pub(super) struct Water {
    pub levels: Vec<f32>,
    pub is_wet: Vec<bool>,
}

impl Water {
    /// Appends the row that lies `offset` rows south of `row`.
    fn add_row(&mut self, row: Row<'_>, offset: isize) {
        let levels = row.bordered(slot::WATER_LEVEL, offset);
        let depths = row.bordered(slot::WATER_DEPTH, offset);
        self.levels.extend(levels);
        self.is_wet.extend(depths.iter().map(|&depth| depth > 0.0));
    }
}

/// All samples of a mesh file. The parts that its format does not need are empty.
pub(super) struct Surface<'a> {
    grid: Grid,
    pub heights: Vec<f32>,
    pub colors: Vec<[u8; 3]>,
    pub water: Water,
    /// The gradients of the outer samples, which depend on heights beyond the grid.
    rim: BTreeMap<usize, [f32; 2]>,
    /// The adaptive mesh. Without one, each sample is a vertex.
    adaptive: Option<Mesh>,
    /// The cells that are holes, with a border. Empty if none is.
    holes: Vec<bool>,
    proceed: Proceed<'a>,
}

impl<'a> Surface<'a> {
    pub fn read(
        world: &World,
        output: &Output,
        rows: &mut Rows,
        proceed: Proceed<'a>,
    ) -> io::Result<Self> {
        let grid = output.grid;
        let [width, height] = grid.size();
        let has_colors = output.format != Format::Stl;
        let has_water = output.format == Format::Glb;
        let mut this = Self {
            grid,
            heights: vec![],
            colors: vec![],
            water: Water::default(),
            rim: BTreeMap::new(),
            adaptive: None,
            // A printer needs a closed block.
            holes: if output.format == Format::Stl {
                vec![]
            } else {
                world.holes(&grid.bordered())
            },
            proceed,
        };
        this.heights.try_reserve_exact(grid.count())?;
        this.colors.try_reserve_exact(if has_colors { grid.count() } else { 0 })?;
        if has_water {
            this.water.levels.try_reserve_exact(grid.bordered().count())?;
            this.water.is_wet.try_reserve_exact(grid.bordered().count())?;
        }
        for index in 0..height {
            let row = rows.take()?;
            this.heights.extend(row.channel(slot::HEIGHT));
            if has_colors {
                let step = if index == 0 || index + 1 == height { 1 } else { width - 1 };
                this.rim.extend((index * width..).zip(row.gradients()).step_by(step));
                this.colors.extend(
                    row.colors(slot::COLOR).map(|[red, green, blue, _]| [red, green, blue]),
                );
            }
            if has_water {
                let above = (index == 0).then_some(-1);
                let below = (index + 1 == height).then_some(1);
                for offset in above.into_iter().chain([0]).chain(below) {
                    this.water.add_row(row, offset);
                }
            }
        }
        this.adaptive =
            output.export.max_error.map(|max_error| this.simplify(max_error)).transpose()?;
        Ok(this)
    }

    fn simplify(&self, max_error: f64) -> io::Result<Mesh> {
        /// Up to this count, each vertex can take a scan of the whole grid, so each reports progress.
        const SLOW_VERTICES: usize = 256;
        let mut is_full = false;
        let proceed = |vertices: usize| {
            // The mesh's lists double in length at about these counts.
            is_full =
                vertices.is_power_of_two() && !has_room(vertices.saturating_mul(2 * VERTEX_BYTES));
            !is_full
                && (vertices > SLOW_VERTICES && !vertices.is_multiple_of(SLOW_VERTICES)
                    || (self.proceed)(1.0))
        };
        let mesh = adaptive_topology(&self.grid, &self.heights, max_error, self.holes(), proceed);
        let full = "its vertices do not fit in memory; use a greater `max_error`, or `tile`";
        mesh.map_err(|error| if is_full { io::Error::other(full) } else { io::Error::other(error) })
    }

    /// Calls `write` with each index below `count`, unless the export is cancelled.
    pub fn each(
        &self,
        count: usize,
        mut write: impl FnMut(usize) -> io::Result<()>,
    ) -> io::Result<()> {
        const AT_ONCE: usize = 1 << 14;
        for start in (0..count).step_by(AT_ONCE) {
            check_cancelled(self.proceed)?;
            (start..count.min(start + AT_ONCE)).try_for_each(&mut write)?;
        }
        Ok(())
    }

    pub fn is_adaptive(&self) -> bool {
        self.adaptive.is_some()
    }

    pub fn vertices(&self) -> usize {
        self.adaptive.as_ref().map_or(self.heights.len(), |mesh| mesh.samples.len())
    }

    pub fn triangles(&self) -> usize {
        let [width, height] = self.grid.size();
        self.adaptive.as_ref().map_or(2 * (width - 1) * (height - 1), |mesh| mesh.indices.len() / 3)
    }

    fn holes(&self) -> Option<Holes<'_>> {
        (!self.holes.is_empty()).then(|| Holes { bordered: &self.holes, size: self.grid.size() })
    }

    /// As [`Self::triangle`], unless that lies in a hole.
    #[inline]
    pub fn solid_triangle(&self, index: usize) -> Option<[u32; 3]> {
        let vertices = self.triangle(index);
        let samples = || vertices.map(|vertex| self.sample(vertex as usize));
        self.holes().is_none_or(|holes| !holes.has(samples())).then_some(vertices)
    }

    /// A triangle's vertices. Cells are split as [`Mesh::from_heights`] splits them.
    #[inline]
    pub fn triangle(&self, index: usize) -> [u32; 3] {
        if let Some(mesh) = &self.adaptive {
            return mesh.indices.as_chunks().0[index];
        }
        let width = self.grid.size()[0];
        let cell = index as u32 / 2;
        let nw = cell + cell / (width as u32 - 1);
        let [first, second] = cell_triangles(nw as usize, width);
        if index.is_multiple_of(2) { first } else { second }.map(|sample| sample as u32)
    }

    /// The sample that a vertex stands on.
    pub fn sample(&self, vertex: usize) -> usize {
        self.adaptive.as_ref().map_or(vertex, |mesh| mesh.samples[vertex] as usize)
    }

    /// A vertex's column and row.
    pub fn place(&self, vertex: usize) -> [usize; 2] {
        let [sample, width] = [self.sample(vertex), self.grid.size()[0]].map(|count| count as u32);
        [sample % width, sample / width].map(|index| index as usize)
    }

    /// A vertex's position, relative to the first sample.
    pub fn position(&self, vertex: usize) -> [f32; 3] {
        let [x, z] = self.place(vertex).map(|index| (index as f64 * self.grid.spacing()) as f32);
        [x, self.heights[self.sample(vertex)], z]
    }

    pub fn uv(&self, vertex: usize) -> [f32; 2] {
        let place = self.place(vertex);
        [0, 1].map(|axis| place[axis] as f32 / (self.grid.size()[axis] - 1) as f32)
    }

    pub fn normal(&self, vertex: usize) -> [f32; 3] {
        let sample = self.sample(vertex);
        let place = self.place(vertex);
        let size = self.grid.size();
        let gradient = match (0..2).all(|axis| place[axis] > 0 && place[axis] + 1 < size[axis]) {
            true => [1, size[0]]
                .map(|step| (self.heights[sample + step] - self.heights[sample - step]) / 2.0),
            false => self.rim[&sample],
        };
        let per_metre = (1.0 / self.grid.spacing()) as f32;
        normal(gradient.map(|part| part * per_metre))
    }
}
