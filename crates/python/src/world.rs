//! Making worlds, and reading them.

use crate::edits::raster;
use crate::error::Result;
use crate::records::Array;
use crate::threads::{PerProcess, interruptible, pool};
use landform::recipe::Export;
use landform::{Grid, Loader, Recipe};
use landform_export::{Exporter, usual_exports};
use landform_flat::{Point, Proceed, sampling};
use numpy::{AllowTypeChange, PyArrayDyn, PyArrayLike2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The names of the presets.
#[pyfunction]
pub fn presets() -> Result<Vec<String>> {
    Ok(landform_flat::world::presets()?)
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

    /// A world that was made from this one.
    pub fn derived(&self, world: landform::World) -> Self {
        Self {
            inner: PerProcess::holding(world),
            folder: self.folder.clone(),
            root: self.root.clone(),
            rasters: self.rasters.clone(),
        }
    }
}

/// The same world on this process's threads.
pub fn moved(py: Python, old: &landform::World) -> Result<landform::World> {
    let world = old.loader().thread_pool(pool(py)?).ron(old.text())?;
    Ok(varied(&world, old.recipe().seed, old.coarse_cell(), old.edits())?)
}

/// A new array of a shape, which `fill` fills with no GIL.
fn filled<'py>(
    py: Python<'py>,
    shape: Vec<usize>,
    fill: impl FnOnce(&mut [f32], Proceed) -> landform::Result<()> + Send,
) -> Result<Bound<'py, PyAny>> {
    // NumPy raises `MemoryError` where Rust would abort.
    let empty = py.import("numpy")?.call_method1("empty", (shape, "float32"))?;
    let array = empty.cast_into::<PyArrayDyn<f32>>().map_err(PyErr::from)?;
    let mut borrowed = array.readwrite();
    let values = borrowed.as_slice_mut().map_err(PyErr::from)?;
    interruptible(py, |proceed| fill(values, proceed))?;
    Ok(array.into_any())
}

fn names(channels: &[String]) -> Vec<&str> {
    channels.iter().map(String::as_str).collect()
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

    /// The heights of a grid with `size` (columns, rows), as an array of shape (rows, columns).
    #[pyo3(signature = (origin, spacing, size))]
    fn heights<'py>(
        &self,
        py: Python<'py>,
        origin: [f64; 2],
        spacing: f64,
        size: [usize; 2],
    ) -> Result<Bound<'py, PyAny>> {
        self.grid(py, "height".into(), origin, spacing, size)
    }

    /// As `heights`, for any channel: one of the `fields`; "band", "red", "green", "blue", "alpha",
    /// "rise_east" or "rise_south"; or "weight:" and the name of a band.
    fn grid<'py>(
        &self,
        py: Python<'py>,
        channel: String,
        origin: [f64; 2],
        spacing: f64,
        size: [usize; 2],
    ) -> Result<Bound<'py, PyAny>> {
        Ok(self.grids(py, vec![channel], origin, spacing, size)?.get_item(0)?)
    }

    /// As `grid`, for several channels, as an array of shape (channels, rows, columns). What they
    /// have in common is computed once.
    fn grids<'py>(
        &self,
        py: Python<'py>,
        channels: Vec<String>,
        origin: [f64; 2],
        spacing: f64,
        size: [usize; 2],
    ) -> Result<Bound<'py, PyAny>> {
        let (world, grid) = (self.get(py)?, Grid::new(origin, spacing, size)?);
        filled(py, vec![channels.len(), size[1], size[0]], |values, proceed| {
            sampling::fill_grids(&world, &names(&channels), &grid, values, proceed)
        })
    }

    /// A channel at each row of (x, z).
    fn points<'py>(
        &self,
        py: Python<'py>,
        channel: String,
        points: PyArrayLike2<f64, AllowTypeChange>,
    ) -> Result<Bound<'py, PyAny>> {
        Ok(self.samples(py, vec![channel], points)?.get_item(0)?)
    }

    /// As `points`, for several channels, as an array of shape (channels, points).
    fn samples<'py>(
        &self,
        py: Python<'py>,
        channels: Vec<String>,
        points: PyArrayLike2<f64, AllowTypeChange>,
    ) -> Result<Bound<'py, PyAny>> {
        let world = self.get(py)?;
        let points = points.as_array();
        if points.ncols() != 2 {
            return Err(PyValueError::new_err(format!(
                "`points` must have rows of (x, z), not the shape {:?}",
                points.dim()
            ))
            .into());
        }
        let points: Vec<Point> = points.rows().into_iter().map(|row| [row[0], row[1]]).collect();
        filled(py, vec![channels.len(), points.len()], |values, proceed| {
            sampling::fill_samples(&world, &names(&channels), &points, values, proceed)
        })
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
        let report = interruptible(py, |proceed| {
            let exporter = Exporter::new(&world, folder).force(force).replace_named(are_named);
            exporter.progress(|_| proceed()).run(&exports)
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
        let world = plain.get(py)?;
        let world =
            py.detach(|| varied(&world, seed, cell, &landform::Edits::from_bytes(edits)?))?;
        Ok(plain.derived(world))
    }
}
