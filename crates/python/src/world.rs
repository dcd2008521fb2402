//! Making worlds, and reading them.

use crate::edits::{Edits, raster};
use crate::error::Result;
use crate::records::{Array, Hit, Instances, River};
use crate::threads::{PerProcess, Wanted, interruptible, pool};
use landform::internal::WorldExt;
use landform::recipe::Export;
use landform::{Grid, Loader, Recipe, Sampler};
use landform_export::{Exporter, usual_exports};
use numpy::{AllowTypeChange, PyArray1, PyArray2, PyArrayLike2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// An interrupt is noticed after at most this many samples.
const BATCH: usize = 1 << 22;

/// The names of the presets.
#[pyfunction]
pub fn presets() -> Vec<&'static str> {
    landform::World::PRESETS.iter().map(|(name, _)| *name).collect()
}

/// A recipe that is ready to be sampled. It never changes, and any threads can share it.
#[pyclass(module = "landform", frozen)]
pub struct World {
    inner: PerProcess<landform::World>,
    /// The folder that the recipe's files are relative to.
    folder: PathBuf,
    /// The folder outside which the recipe cannot read.
    root: PathBuf,
    /// The rasters that stand in for files.
    rasters: BTreeMap<String, landform::Raster>,
}

/// The text, the folder, the rasters, the seed, the coarse cell, the edits and the root.
type State = (String, PathBuf, BTreeMap<String, Array>, u64, Option<f64>, Vec<u8>, PathBuf);

fn varied(
    world: &landform::World,
    seed: u64,
    cell: Option<f64>,
    edits: &landform::Edits,
) -> landform::Result<landform::World> {
    let world = if seed == world.recipe().seed { world.clone() } else { world.with_seed(seed) };
    cell.map_or(Ok(world.clone()), |cell| world.coarse(cell))?.with_edits(edits)
}

impl World {
    fn build(
        py: Python,
        folder: PathBuf,
        confine_to: Option<PathBuf>,
        rasters: BTreeMap<String, landform::Raster>,
        read: impl FnOnce(Loader) -> landform::Result<landform::World> + Send,
    ) -> Result<Self> {
        // A pickle can be opened in another working directory.
        let absolute = |path: &PathBuf| std::path::absolute(path.join(".")).map_err(PyErr::from);
        let root = absolute(confine_to.as_ref().unwrap_or(&folder))?;
        let folder = absolute(&folder)?;
        let loader = Loader::new().folder(&folder).confine_to(&root).thread_pool(pool(py)?);
        let loader = rasters
            .iter()
            .fold(loader, |loader, (name, raster)| loader.raster(name, raster.clone()));
        Ok(Self { inner: PerProcess::holding(py.detach(|| read(loader))?), folder, root, rasters })
    }

    pub fn get(&self, py: Python) -> Result<landform::World> {
        self.inner.get(py, |parent| moved(py, parent.expect("it starts with a world")))
    }

    fn derive(
        &self,
        py: Python,
        change: impl FnOnce(&landform::World) -> landform::Result<landform::World> + Send,
    ) -> Result<Self> {
        let world = self.get(py)?;
        let inner = PerProcess::holding(py.detach(|| change(&world))?);
        Ok(Self {
            inner,
            folder: self.folder.clone(),
            root: self.root.clone(),
            rasters: self.rasters.clone(),
        })
    }

    fn sampler(&self, py: Python, channel: &str) -> Result<Sampler> {
        let world = self.get(py)?;
        Ok(world.sampler(&[world.channel(channel)?])?)
    }
}

/// The same world on this process's threads.
pub fn moved(py: Python, old: &landform::World) -> Result<landform::World> {
    let world = old.loader().thread_pool(pool(py)?).ron(old.text())?;
    Ok(varied(&world, old.recipe().seed, old.coarse_cell(), old.edits())?)
}

fn fill(
    sampler: &Sampler,
    grid: &Grid,
    values: &mut [f32],
    wanted: &Wanted,
) -> landform::Result<()> {
    let [width, _] = grid.size();
    let rows = BATCH.div_ceil(width);
    values.chunks_mut(rows * width).enumerate().try_for_each(|(index, part)| {
        let window = grid.window([0, (index * rows) as i64], [width, part.len() / width])?;
        sampler.par_fill_with(&window, &mut [part], |_| wanted.is_still())
    })
}

#[pymethods]
impl World {
    /// The world of a recipe's text. Its files are in `folder`, and `rasters` gives heights in
    /// metres that stand in for the files of those names. It can read only the files within
    /// `folder`, or within the wider folder `confine_to`.
    #[staticmethod]
    #[pyo3(signature = (text, *, folder = None, rasters = None, confine_to = None))]
    fn from_ron(
        py: Python,
        text: &str,
        folder: Option<PathBuf>,
        rasters: Option<BTreeMap<String, PyArrayLike2<f32, AllowTypeChange>>>,
        confine_to: Option<PathBuf>,
    ) -> Result<Self> {
        let given =
            rasters.into_iter().flatten().map(|(name, heights)| Ok((name, raster(&heights)?)));
        Self::build(
            py,
            folder.unwrap_or_default(),
            confine_to,
            given.collect::<Result<_>>()?,
            |loader| loader.ron(text),
        )
    }

    /// The world of a recipe file. It can read only the files within its own folder, or within
    /// the wider folder `confine_to`.
    #[staticmethod]
    #[pyo3(signature = (path, *, confine_to = None))]
    fn load(py: Python, path: PathBuf, confine_to: Option<PathBuf>) -> Result<Self> {
        let path = std::path::absolute(path).map_err(PyErr::from)?;
        Self::build(
            py,
            path.parent().unwrap_or(&path).into(),
            confine_to,
            BTreeMap::new(),
            |loader| loader.file(&path),
        )
    }

    /// The world of one of the `presets()`.
    #[staticmethod]
    fn preset(py: Python, name: &str) -> Result<Self> {
        Self::build(py, PathBuf::new(), None, BTreeMap::new(), |loader| loader.preset(name))
    }

    /// The same recipe with another seed.
    fn with_seed(&self, py: Python, seed: u64) -> Result<Self> {
        self.derive(py, |world| Ok(world.with_seed(seed)))
    }

    /// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and
    /// other processes then need not simulate that land again. A pickled world has no cache.
    #[pyo3(signature = (folder, mib = 4096))]
    fn with_cache(&self, py: Python, folder: PathBuf, mib: u32) -> Result<Self> {
        self.derive(py, |world| world.with_cache(&folder, mib))
    }

    /// A quick approximation for far views, whose simulations stop at cells of about this size.
    fn coarse(&self, py: Python, cell: f64) -> Result<Self> {
        self.derive(py, |world| world.coarse(cell))
    }

    /// The world with these edits in place of any that it had. The two share what was simulated.
    fn with_edits(&self, py: Python, edits: &Edits) -> Result<Self> {
        let edits = edits.lock().clone();
        self.derive(py, |world| world.with_edits(&edits))
    }

    /// A hash of everything that determines the world. It is the same on every platform.
    #[getter]
    fn fingerprint(&self, py: Python) -> Result<u64> {
        Ok(self.get(py)?.fingerprint())
    }

    /// A lower and an upper bound on the world's heights.
    #[getter]
    fn bounds(&self, py: Python) -> Result<(f32, f32)> {
        Ok(self.get(py)?.bounds().into())
    }

    /// The middle of the recipe's `map`, as (x, z).
    #[getter]
    fn center(&self, py: Python) -> Result<(f64, f64)> {
        Ok(self.get(py)?.recipe().map.center.into())
    }

    /// The width of the recipe's `map`.
    #[getter]
    fn extent(&self, py: Python) -> Result<f64> {
        Ok(self.get(py)?.recipe().map.extent)
    }

    /// The names of the world's bands, in the order of their indices.
    #[getter]
    fn bands(&self, py: Python) -> Result<Vec<String>> {
        Ok(self.get(py)?.bands().iter().map(|band| band.name.clone()).collect())
    }

    /// The names of the world's kinds of scatter, in the order of their indices.
    #[getter]
    fn kinds(&self, py: Python) -> Result<Vec<String>> {
        Ok(self.get(py)?.scatter_kinds().iter().map(|kind| kind.name.clone()).collect())
    }

    /// The names of the world's fields.
    #[getter]
    fn fields(&self, py: Python) -> Result<Vec<String>> {
        Ok(self.get(py)?.fields().map(Into::into).collect())
    }

    /// Warnings about parts of the recipe that are allowed but probably not meant.
    #[getter]
    fn warnings(&self, py: Python) -> Result<Vec<String>> {
        Ok(self.get(py)?.warnings().iter().map(ToString::to_string).collect())
    }

    /// The height at a place. It is NaN more than 1e10 m from the origin.
    fn height_at(&self, py: Python, x: f64, z: f64) -> Result<f32> {
        let world = self.get(py)?;
        Ok(py.detach(|| world.height_at(x, z)))
    }

    /// The ground's unit normal at a place.
    fn normal_at(&self, py: Python, x: f64, z: f64) -> Result<(f32, f32, f32)> {
        let world = self.get(py)?;
        Ok(py.detach(|| world.normal_at(x, z)).into())
    }

    /// The heights of a grid with `size` (columns, rows), as an array of shape (rows, columns).
    #[pyo3(signature = (origin, spacing, size))]
    fn heights<'py>(
        &self,
        py: Python<'py>,
        origin: [f64; 2],
        spacing: f64,
        size: [usize; 2],
    ) -> Result<Bound<'py, PyArray2<f32>>> {
        self.grid(py, "height", origin, spacing, size)
    }

    /// As `heights`, for any channel: one of the `fields`; "band", "red", "green", "blue", "alpha",
    /// "rise_east" or "rise_south"; or "weight:" and the name of a band.
    fn grid<'py>(
        &self,
        py: Python<'py>,
        channel: &str,
        origin: [f64; 2],
        spacing: f64,
        size: [usize; 2],
    ) -> Result<Bound<'py, PyArray2<f32>>> {
        let sampler = self.sampler(py, channel)?;
        let grid = Grid::new(origin, spacing, size)?;
        // NumPy raises `MemoryError` where Rust would abort.
        let empty = py.import("numpy")?.call_method1("empty", ((size[1], size[0]), "float32"))?;
        let array = empty.cast_into::<PyArray2<f32>>().map_err(PyErr::from)?;
        let mut borrowed = array.readwrite();
        let values = borrowed.as_slice_mut().map_err(PyErr::from)?;
        interruptible(py, |wanted| fill(&sampler, &grid, values, wanted))?;
        Ok(array)
    }

    /// A channel at each row of (x, z).
    fn points<'py>(
        &self,
        py: Python<'py>,
        channel: &str,
        points: PyArrayLike2<f64, AllowTypeChange>,
    ) -> Result<Bound<'py, PyArray1<f32>>> {
        const AT_ONCE: usize = 1 << 12;
        let sampler = self.sampler(py, channel)?;
        let points = points.as_array();
        if points.ncols() != 2 {
            return Err(PyValueError::new_err(format!(
                "`points` must have rows of (x, z), not the shape {:?}",
                points.dim()
            ))
            .into());
        }
        let points: Vec<_> = points.rows().into_iter().map(|row| [row[0], row[1]]).collect();
        let mut values = vec![0.0; points.len()];
        interruptible(py, |wanted| {
            let mut parts = points
                .chunks(AT_ONCE)
                .zip(values.chunks_mut(AT_ONCE))
                .take_while(|_| wanted.is_still());
            parts.try_for_each(|(points, values)| sampler.fill_points(points, &mut [values]))
        })?;
        Ok(PyArray1::from_vec(py, values))
    }

    /// Where a ray first meets the ground. Water does not stop it.
    #[pyo3(signature = (origin, direction, max_distance = f64::INFINITY))]
    fn raycast(
        &self,
        py: Python,
        origin: [f64; 3],
        direction: [f64; 3],
        max_distance: f64,
    ) -> Result<Option<Hit>> {
        let world = self.get(py)?;
        Ok(py.detach(|| world.raycast(origin, direction, max_distance))?.map(Hit::from))
    }

    /// The instances from the north-west corner `start` up to, but not on, the south-east one.
    fn scatter(&self, py: Python, start: [f64; 2], end: [f64; 2]) -> Result<Instances> {
        let world = self.get(py)?;
        let all = interruptible(py, |wanted| {
            world.prepare(start, end, |_| wanted.is_still())?;
            world.scatter(start, end)
        })?;
        Ok(Instances::new(py, &all)?)
    }

    /// The pieces of the rivers that lie within an area.
    fn rivers(&self, py: Python, start: [f64; 2], end: [f64; 2]) -> Result<Vec<River>> {
        let world = self.get(py)?;
        let waters =
            interruptible(py, |wanted| world.waters_within(start, end, |_| wanted.is_still()))?;
        Ok(waters.rivers.iter().map(|river| River::new(py, river)).collect::<PyResult<_>>()?)
    }

    /// Writes files into a folder, and gives their paths. Each export is a file's name, or is written
    /// as in a recipe's `exports`. With none, they are the recipe's own.
    ///
    /// A file that you name is replaced. Any other is replaced only if Landform wrote it and it has
    /// not changed since, or with `force`; otherwise this raises `FileExistsError`.
    #[pyo3(signature = (folder, *exports, force = false))]
    fn export(
        &self,
        py: Python,
        folder: PathBuf,
        exports: Vec<String>,
        force: bool,
    ) -> Result<Vec<PathBuf>> {
        let world = self.get(py)?;
        let are_named = !exports.is_empty();
        let read = |text: &String| match text.trim_start().starts_with('(') {
            true => Recipe::from_ron(&format!("World(height: [], exports: [{text}\n])"))
                .map(|recipe| recipe.exports),
            false => Ok(vec![Export::new(text.as_str())]),
        };
        let exports = match exports.is_empty() {
            true => usual_exports(&world),
            false => exports.iter().map(read).collect::<landform::Result<Vec<_>>>()?.concat(),
        };
        let report = interruptible(py, |wanted| {
            let exporter = Exporter::new(&world, folder).force(force).replace_named(are_named);
            exporter.progress(|_| wanted.is_still()).run(&exports)
        })?;
        for warning in report.warnings {
            py.import("warnings")?.call_method1("warn", (warning,))?;
        }
        Ok(report.written)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Bound<'py, PyAny>, State)> {
        let py = this.py();
        let Self { folder, root, rasters, .. } = this.get();
        let world = this.get().get(py)?;
        let heights = |(name, raster): (&String, &landform::Raster)| {
            Ok((
                name.clone(),
                crate::records::array(py, raster.values().to_vec(), &[0, raster.size()[0]])?,
            ))
        };
        let rasters = rasters.iter().map(heights).collect::<PyResult<_>>()?;
        let state = (
            world.text().into(),
            folder.clone(),
            rasters,
            world.recipe().seed,
            world.coarse_cell(),
            world.edits().to_bytes(),
            root.clone(),
        );
        Ok((this.get_type().getattr("_restore")?, state))
    }

    #[staticmethod]
    #[pyo3(signature = (text, folder, rasters, seed, cell, edits, root = None))]
    #[allow(clippy::too_many_arguments, reason = "they are the pickled state")]
    fn _restore(
        py: Python,
        text: &str,
        folder: PathBuf,
        rasters: BTreeMap<String, PyArrayLike2<f32, AllowTypeChange>>,
        seed: u64,
        cell: Option<f64>,
        edits: &[u8],
        root: Option<PathBuf>,
    ) -> Result<Self> {
        let plain = Self::from_ron(py, text, Some(folder), Some(rasters), root)?;
        plain.derive(py, |world| varied(world, seed, cell, &landform::Edits::from_bytes(edits)?))
    }
}
