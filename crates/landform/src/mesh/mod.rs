//! Heights as triangles.

mod delaunay;
mod greedy;
pub(crate) mod grid;
pub(crate) mod holes;
mod scan;
pub(crate) mod water;

use grid::{barycentric_areas, cell_triangles, rim_sample};
use holes::Holes;
use landform_core::base::{Error, Grid, Result, check_length, require};

/// Triangles as plain arrays, which Bevy, Godot, wgpu and `three-d` take as they are.
///
/// y is up, and triangles run counter-clockwise seen from above. Godot wants them the other way,
/// which [`ChunkOptions::clockwise`](crate::ChunkOptions::clockwise) gives.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Metres east of the first sample, above the sea, and south of the first sample.
    pub positions: Vec<[f32; 3]>,
    /// Unit normals, if they were asked for.
    pub normals: Vec<[f32; 3]>,
    /// From (0, 0) at the north-west corner to (1, 1) at the south-east one.
    pub uvs: Vec<[f32; 2]>,
    /// Red, green, blue and alpha in linear light, if they were asked for.
    pub colors: Vec<[f32; 4]>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
    /// How many of the indices make up the surface, which is all that a collider needs. The rest
    /// are skirts.
    pub surface_indices: usize,
    /// The sample that each vertex stands on, for adding attributes of your own.
    pub samples: Vec<u32>,
    /// Unit vectors along u, and then 1 for their handedness as in glTF, if they were asked for.
    pub tangents: Vec<[f32; 4]>,
}

impl Mesh {
    /// The positions, UVs and triangles over a grid's heights.
    ///
    /// With `max_error`, samples are left out as long as the surface stays within that many metres
    /// of each. Meshes that share an edge keep the same samples along it, so they still meet.
    ///
    /// # Errors
    /// If the grid is a single row or column or has 2²⁹ samples, if `heights` does not hold one
    /// finite value for each, or if `max_error` is negative.
    pub fn from_heights(grid: &Grid, heights: &[f32], max_error: Option<f64>) -> Result<Self> {
        Self::check(grid, heights, max_error)?;
        let mut mesh = Self::default();
        mesh.build(grid.size(), grid.spacing(), heights, max_error, None, None);
        Ok(mesh)
    }

    fn check(grid: &Grid, heights: &[f32], max_error: Option<f64>) -> Result<()> {
        let [width, height] = grid.size();
        require!(
            width > 1 && height > 1,
            "a mesh needs at least 2×2 samples, not {width}×{height}"
        );
        require!(
            grid.count() < 1 << 29,
            "{width}×{height} samples are too many for one mesh; use tiles"
        );
        check_length(grid.count(), heights.len())?;
        require!(heights.iter().all(|height| height.is_finite()), "a mesh needs finite heights");
        Self::check_error(max_error)
    }

    pub(crate) fn check_error(max_error: Option<f64>) -> Result<()> {
        let error = max_error.unwrap_or(0.0);
        require!((0.0..=1e9).contains(&error), "`max_error` must be from 0 to 1e9 m, not {error}");
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.positions.clear();
        self.normals.clear();
        self.uvs.clear();
        self.colors.clear();
        self.indices.clear();
        self.samples.clear();
        self.tangents.clear();
        self.surface_indices = 0;
    }

    /// Replaces the mesh with one that has no normals and no colours yet.
    pub(crate) fn build(
        &mut self,
        size: [usize; 2],
        spacing: f64,
        heights: &[f32],
        max_error: Option<f64>,
        skirt: Option<f32>,
        holes: Option<Holes<'_>>,
    ) {
        self.clear();
        let [width, height] = size;
        let last = size.map(|count| (count - 1) as f32);
        let along = |index: u32| (f64::from(index) * spacing) as f32;
        let Some(max_error) = max_error else {
            let rim_count = 2 * (width + height - 2);
            self.reserve(
                width * height,
                (width - 1) * (height - 1),
                skirt.map_or(0, |_| rim_count),
            );
            for (row, heights) in (0..).zip(heights.chunks_exact(width)) {
                let z = along(row);
                let v = row as f32 / last[1];
                self.positions.extend(
                    (0..width as u32).zip(heights).map(|(column, &y)| [along(column), y, z]),
                );
                self.uvs.extend((0..width as u32).map(|column| [column as f32 / last[0], v]));
            }
            self.samples.extend(0..heights.len() as u32);
            self.join_cells(size);
            let rim = (0..rim_count)
                .map(|index| rim_sample(size, index))
                .map(|[column, row]| (row * width + column) as u32);
            return self.finish(rim, skirt, holes);
        };
        let spiked = holes.map(|holes| holes.spiked(heights, max_error));
        greedy::triangulate(
            size,
            spiked.as_deref().unwrap_or(heights),
            max_error,
            |_| true,
            |points, triangles, rim| {
                for &[column, row] in points {
                    let sample = row * width as u32 + column;
                    self.positions.push([along(column), heights[sample as usize], along(row)]);
                    self.uvs.push([column as f32 / last[0], row as f32 / last[1]]);
                    self.samples.push(sample);
                }
                self.indices.extend_from_slice(triangles);
                self.finish(rim.iter().copied(), skirt, holes);
            },
        );
    }

    fn reserve(&mut self, samples: usize, cells: usize, rim: usize) {
        self.positions.reserve_exact(samples + rim);
        self.uvs.reserve_exact(samples + rim);
        self.samples.reserve_exact(samples + rim);
        self.indices.reserve_exact(6 * (cells + rim));
    }

    /// Adds two triangles for each cell. Each later row is a copy of the first, with an offset.
    fn join_cells(&mut self, [width, height]: [usize; 2]) {
        let row_length = 6 * (width - 1);
        let down = width as u32;
        self.indices.extend(
            (0..width - 1)
                .flat_map(|nw| cell_triangles(nw, width))
                .flatten()
                .map(|index| index as u32),
        );
        for row in 1..height - 1 {
            self.indices.extend_from_within(..row_length);
            self.indices[row * row_length..]
                .iter_mut()
                .for_each(|index| *index += row as u32 * down);
        }
    }

    /// Ends the surface, and adds any skirt.
    fn finish(
        &mut self,
        rim: impl ExactSizeIterator<Item = u32> + Clone,
        skirt: Option<f32>,
        holes: Option<Holes<'_>>,
    ) {
        holes.inspect(|&holes| self.cut(holes));
        self.surface_indices = self.indices.len();
        if let Some(depth) = skirt {
            self.hang_skirt(rim, depth);
            holes.inspect(|&holes| self.cut(holes));
        }
    }

    /// Removes the triangles that lie in holes.
    fn cut(&mut self, holes: Holes<'_>) {
        let is_kept = |triangle: &&[u32; 3]| {
            !holes.has(triangle.map(|vertex| self.samples[vertex as usize] as usize))
        };
        self.indices =
            self.indices.as_chunks().0.iter().filter(is_kept).flatten().copied().collect();
    }

    /// Hangs a wall from the vertices of `rim`, which run clockwise.
    fn hang_skirt(&mut self, rim: impl ExactSizeIterator<Item = u32> + Clone, depth: f32) {
        let first = self.positions.len() as u32;
        let count = rim.len() as u32;
        for (index, (top, next_top)) in (0..).zip(rim.clone().zip(rim.cycle().skip(1))) {
            let [x, y, z] = self.positions[top as usize];
            self.positions.push([x, y - depth, z]);
            self.uvs.push(self.uvs[top as usize]);
            self.samples.push(self.samples[top as usize]);
            let foot = first + index;
            let next_foot = first + (index + 1) % count;
            self.indices.extend([top, next_top, foot, foot, next_top, next_foot]);
        }
    }

    /// The surface's height at (x, z), given in cells, over a square of `heights`.
    pub(crate) fn height_at(&self, heights: &[f32], size: usize, [x, z]: [f64; 2]) -> Option<f32> {
        let on = |corners: [usize; 3]| {
            let weights =
                barycentric_areas(corners.map(|sample| [sample % size, sample / size]), [x, z]);
            let weighted = corners
                .iter()
                .zip(weights)
                .map(|(&sample, weight)| Some(f64::from(*heights.get(sample)?) * weight));
            let winding = weights.iter().sum::<f64>().signum();
            weights.iter().all(|&weight| weight * winding >= -1e-9).then(|| {
                Some((weighted.sum::<Option<f64>>()? / weights.iter().sum::<f64>()) as f32)
            })?
        };
        if let Some(mut triangles) = self.adaptive_triangles() {
            return triangles.find_map(on);
        }
        let nw = (z as usize).min(size.checked_sub(2)?) * size + (x as usize).min(size - 2);
        cell_triangles(nw, size).into_iter().find_map(on)
    }

    /// The samples at the corners of each triangle of the surface. `None` unless the mesh is adaptive.
    pub(crate) fn adaptive_triangles(&self) -> Option<impl Iterator<Item = [usize; 3]>> {
        // The full mesh has its vertices in the order of the samples. An adaptive one starts with
        // its corners.
        self.samples.get(1).filter(|&&sample| sample != 1)?;
        let sample = |vertex: u32| self.samples.get(vertex as usize).map_or(0, |&own| own as usize);
        let triangles = self.indices.get(..self.surface_indices).unwrap_or_default().as_chunks().0;
        Some(triangles.iter().map(move |triangle: &[u32; 3]| triangle.map(sample)))
    }

    pub(crate) fn bytes(&self) -> usize {
        let vertices =
            size_of_val(&*self.positions) + size_of_val(&*self.normals) + size_of_val(&*self.uvs);
        vertices
            + size_of_val(&*self.colors)
            + size_of_val(&*self.indices)
            + size_of_val(&*self.samples)
            + size_of_val(&*self.tangents)
    }
}

#[cfg(feature = "mint")]
impl Mesh {
    /// The positions, for any maths library that knows `mint`.
    pub fn mint_positions(&self) -> impl ExactSizeIterator<Item = mint::Point3<f32>> {
        self.positions.iter().map(|&position| position.into())
    }

    /// The normals, as `mint` vectors.
    pub fn mint_normals(&self) -> impl ExactSizeIterator<Item = mint::Vector3<f32>> {
        self.normals.iter().map(|&normal| normal.into())
    }

    /// The UVs, as `mint` points.
    pub fn mint_uvs(&self) -> impl ExactSizeIterator<Item = mint::Point2<f32>> {
        self.uvs.iter().map(|&uv| uv.into())
    }
}

/// An adaptive mesh with only its `samples` and `indices`, for callers that compute the vertices and cut
/// the `holes` themselves. `proceed` receives the count of vertices so far, and cancels by returning `false`.
///
/// # Errors
/// As for [`Mesh::from_heights`], and if it is cancelled.
pub fn adaptive_topology(
    grid: &Grid,
    heights: &[f32],
    max_error: f64,
    holes: Option<Holes<'_>>,
    proceed: impl FnMut(usize) -> bool,
) -> Result<Mesh> {
    Mesh::check(grid, heights, Some(max_error))?;
    let spiked = holes.map(|holes| holes.spiked(heights, max_error));
    let heights = spiked.as_deref().unwrap_or(heights);
    let mut mesh = None;
    greedy::triangulate(grid.size(), heights, max_error, proceed, |points, triangles, _| {
        let samples = points.iter().map(|&[column, row]| row * grid.size()[0] as u32 + column);
        mesh = Some(Mesh {
            samples: samples.collect(),
            indices: triangles.to_vec(),
            ..Mesh::default()
        });
    });
    mesh.ok_or(Error::Cancelled)
}
