//! Generated from crates/flat by its tests. Change that crate, not this file.

#![allow(clippy::needless_borrow, clippy::too_many_arguments)]

use crate::error::Result;
use crate::handles::*;
use crate::records::{IntoPython, NamedTuple, each};
use crate::threads::interruptible;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

impl IntoPython for landform_flat::water::Mouth {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        self.word().into_python(py)
    }
}

impl IntoPython for landform_flat::places::Target {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        self.word().into_python(py)
    }
}

impl IntoPython for landform_flat::paths::BarrierKind {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        self.word().into_python(py)
    }
}

impl IntoPython for landform_flat::edits::EditKind {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        self.word().into_python(py)
    }
}

static FINGERPRINTS: NamedTuple = NamedTuple::new("Fingerprints");

impl IntoPython for landform_flat::world::Fingerprints {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        FINGERPRINTS.make(py, [self.ground.into_python(py)?, self.water.into_python(py)?, self.scatter.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::world::Fingerprints> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static TILEUSAGE: NamedTuple = NamedTuple::new("TileUsage");

impl IntoPython for landform_flat::world::TileUsage {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        TILEUSAGE.make(py, [self.mib.into_python(py)?, self.made.into_python(py)?, self.remade.into_python(py)?, self.loaded.into_python(py)?, self.warning.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::world::TileUsage> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static HIT: NamedTuple = NamedTuple::new("Hit");

impl IntoPython for landform_flat::sampling::Hit {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        HIT.make(py, [self.distance.into_python(py)?, self.position.into_python(py)?, self.normal.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::sampling::Hit> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static RIVER: NamedTuple = NamedTuple::new("River");

impl IntoPython for landform_flat::water::River {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        RIVER.make(py, [self.id.into_python(py)?, self.points.into_python(py)?, self.widths.into_python(py)?, self.discharges.into_python(py)?, self.depths.into_python(py)?, self.speeds.into_python(py)?, self.mouth.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::water::River> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static LAKE: NamedTuple = NamedTuple::new("Lake");

impl IntoPython for landform_flat::water::Lake {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        LAKE.make(py, [self.level.into_python(py)?, self.area.into_python(py)?, self.deepest.into_python(py)?, self.outlet.into_python(py)?, self.corners.into_python(py)?, self.is_terminal.into_python(py)?, self.outline.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::water::Lake> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static SITE: NamedTuple = NamedTuple::new("Site");

impl IntoPython for landform_flat::places::Site {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        SITE.make(py, [self.id.into_python(py)?, self.kind.into_python(py)?, self.position.into_python(py)?, self.radius.into_python(py)?, self.heading.into_python(py)?, self.score.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::places::Site> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static CROSSING: NamedTuple = NamedTuple::new("Crossing");

impl IntoPython for landform_flat::places::Crossing {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        CROSSING.make(py, [self.start.into_python(py)?, self.end.into_python(py)?, self.water.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::places::Crossing> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static ROAD: NamedTuple = NamedTuple::new("Road");

impl IntoPython for landform_flat::places::Road {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        ROAD.make(py, [self.points.into_python(py)?, self.width.into_python(py)?, self.crossings.into_python(py)?, self.network.into_python(py)?, self.from_site.into_python(py)?, self.to_site.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::places::Road> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static NOPATH: NamedTuple = NamedTuple::new("NoPath");

impl IntoPython for landform_flat::paths::NoPath {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        NOPATH.make(py, [self.barrier.into_python(py)?, self.at.into_python(py)?, self.needs_detour.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::paths::NoPath> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static EDITKEY: NamedTuple = NamedTuple::new("EditKey");

impl IntoPython for landform_flat::edits::EditKey {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        EDITKEY.make(py, [self.layer.into_python(py)?, self.time.into_python(py)?, self.author.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::edits::EditKey> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

static EDITINFO: NamedTuple = NamedTuple::new("EditInfo");

impl IntoPython for landform_flat::edits::EditInfo {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        EDITINFO.make(py, [self.key.into_python(py)?, self.kind.into_python(py)?, self.corners.into_python(py)?, self.amount.into_python(py)?, self.name.into_python(py)?, self.blend.into_python(py)?, self.moves_water.into_python(py)?])
    }
}

impl IntoPython for Vec<landform_flat::edits::EditInfo> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        each(py, self)?.into_py_any(py)
    }
}

pub static NAMED_TUPLES: &[&NamedTuple] = &[&FINGERPRINTS, &TILEUSAGE, &HIT, &RIVER, &LAKE, &SITE, &CROSSING, &ROAD, &NOPATH, &EDITKEY, &EDITINFO];

#[pymethods]
impl World {
    /// The same recipe with another seed.
    #[pyo3(signature = (seed))]
    fn with_seed(
        &self,
        py: Python,
        seed: u64,
    ) -> Result<Self> {
        let world = self.get(py)?;
        Ok(self.derived(py.detach(|| landform_flat::world::with_seed(&world, seed))?))
    }

    /// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and
    /// other processes then need not simulate that land again.
    #[pyo3(signature = (folder, mib = 4096))]
    fn with_cache(
        &self,
        py: Python,
        folder: std::path::PathBuf,
        mib: u32,
    ) -> Result<Self> {
        let world = self.get(py)?;
        Ok(self.derived(py.detach(|| landform_flat::world::with_cache(&world, &folder, mib))?))
    }

    /// The same world with another budget of memory for its simulated tiles, which by default is 512 MiB. It
    /// starts with no tiles.
    #[pyo3(signature = (mib))]
    fn with_memory(
        &self,
        py: Python,
        mib: u32,
    ) -> Result<Self> {
        let world = self.get(py)?;
        Ok(self.derived(py.detach(|| landform_flat::world::with_memory(&world, mib))?))
    }

    /// A quick approximation for far views, whose simulations stop at cells of about this size.
    #[pyo3(signature = (cell))]
    fn coarse(
        &self,
        py: Python,
        cell: f64,
    ) -> Result<Self> {
        let world = self.get(py)?;
        Ok(self.derived(py.detach(|| landform_flat::world::coarse(&world, cell))?))
    }

    /// The world with these edits in place of any that it had. The two share what was simulated.
    #[pyo3(signature = (edits))]
    fn with_edits(
        &self,
        py: Python,
        edits: &Edits,
    ) -> Result<Self> {
        let world = self.get(py)?;
        let edits = edits.get(py)?;
        Ok(self.derived(py.detach(|| landform_flat::world::with_edits(&world, &edits))?))
    }

    /// A hash of everything that determines the world. It is the same on every platform.
    #[getter]
    fn fingerprint(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::fingerprint(&world))?.into_python(py)?)
    }

    /// Separate hashes of the ground, the water and each kind of scatter. A new colour changes none of them.
    #[getter]
    fn fingerprints(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::fingerprints(&world))?.into_python(py)?)
    }

    /// A lower and an upper bound on the world's heights.
    #[getter]
    fn bounds(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::bounds(&world))?.into_python(py)?)
    }

    /// The middle of the recipe's `map`.
    #[getter]
    fn center(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::center(&world))?.into_python(py)?)
    }

    /// The width of the recipe's `map`.
    #[getter]
    fn extent(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::extent(&world))?.into_python(py)?)
    }

    /// The names of the world's bands, in the order of their indices.
    #[getter]
    fn bands(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::bands(&world))?.into_python(py)?)
    }

    /// The colours of the world's bands, as "#rrggbb" or "#rrggbbaa".
    #[getter]
    fn band_colors(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::band_colors(&world))?.into_python(py)?)
    }

    /// The names of the world's kinds of scatter, in the order of their indices.
    #[getter]
    fn kinds(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::kinds(&world))?.into_python(py)?)
    }

    /// The names of the world's fields.
    #[getter]
    fn fields(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::fields(&world))?.into_python(py)?)
    }

    /// The names of the world's kinds of site, in the order of their indices.
    #[getter]
    fn site_kinds(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::site_kinds(&world))?.into_python(py)?)
    }

    /// Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.
    #[getter]
    fn warnings(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::warnings(&world))?.into_python(py)?)
    }

    /// A message for each band or kind of scatter that saved edits name, but this world lacks.
    #[getter]
    fn skipped_edits(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::skipped_edits(&world))?.into_python(py)?)
    }

    /// The memory and the work of the simulated tiles so far.
    #[getter]
    fn tile_usage(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::world::tile_usage(&world))?.into_python(py)?)
    }

    /// The height at a place. It is NaN more than 1e10 m from the origin.
    #[pyo3(signature = (x, z))]
    fn height_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::height_at(&world, x, z))?.into_python(py)?)
    }

    /// The height at a place, unless that would wait for land to be simulated.
    #[pyo3(signature = (x, z))]
    fn try_height_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::try_height_at(&world, x, z))?.into_python(py)?)
    }

    /// The ground's unit normal at a place.
    #[pyo3(signature = (x, z))]
    fn normal_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::normal_at(&world, x, z))?.into_python(py)?)
    }

    /// The slope at a place, in degrees.
    #[pyo3(signature = (x, z))]
    fn slope_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::slope_at(&world, x, z))?.into_python(py)?)
    }

    /// The level of the sea, the lake or the river at a place, unless it is dry.
    #[pyo3(signature = (x, z))]
    fn water_level_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::water_level_at(&world, x, z))?.into_python(py)?)
    }

    /// The name of the band with the greatest weight at a place within the world.
    #[pyo3(signature = (x, z))]
    fn band_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::band_at(&world, x, z))?.into_python(py)?)
    }

    /// Whether an edit has cut a hole at a place.
    #[pyo3(signature = (x, z))]
    fn is_hole_at(
        &self,
        py: Python,
        x: f64,
        z: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::is_hole_at(&world, x, z))?.into_python(py)?)
    }

    /// Where a ray first meets the ground. Water does not stop it.
    #[pyo3(signature = (origin, direction, max_distance = f64::INFINITY))]
    fn raycast(
        &self,
        py: Python,
        origin: landform_flat::Vector,
        direction: landform_flat::Vector,
        max_distance: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::sampling::raycast(&world, origin, direction, max_distance))?.into_python(py)?)
    }

    /// The instances from a north-west corner up to, but not on, a south-east one.
    #[pyo3(signature = (start, end))]
    fn scatter(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(interruptible(py, |proceed| landform_flat::sampling::scatter(&world, start, end, proceed))?.into_python(py)?)
    }

    /// The instances of one kind, from a north-west corner up to, but not on, a south-east one.
    #[pyo3(signature = (kind, start, end))]
    fn scatter_of(
        &self,
        py: Python,
        kind: &str,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(interruptible(py, |proceed| landform_flat::sampling::scatter_of(&world, kind, start, end, proceed))?.into_python(py)?)
    }

    /// The pieces of the rivers that lie within an area.
    #[pyo3(signature = (start, end))]
    fn rivers(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(interruptible(py, |proceed| landform_flat::water::rivers(&world, start, end, proceed))?.into_python(py)?)
    }

    /// The lakes that reach into an area, each of them whole.
    #[pyo3(signature = (start, end))]
    fn lakes(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(interruptible(py, |proceed| landform_flat::water::lakes(&world, start, end, proceed))?.into_python(py)?)
    }

    /// The recipe's sites from a north-west corner up to, but not on, a south-east one. A coarse world lists them
    /// as they are planned, which is far quicker.
    #[pyo3(signature = (start, end))]
    fn sites(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::places::sites(&world, start, end))?.into_python(py)?)
    }

    /// The site that is nearest to a place and within some metres of it, of any kind or of the one that is named.
    #[pyo3(signature = (x, z, within, kind = None))]
    fn nearest_site(
        &self,
        py: Python,
        x: f64,
        z: f64,
        within: f64,
        kind: Option<&str>,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::places::nearest_site(&world, x, z, within, kind))?.into_python(py)?)
    }

    /// The nearest point of a river, a lake, a road, the coast or a peak, within some metres of a place.
    #[pyo3(signature = (target, x, z, within))]
    fn nearest(
        &self,
        py: Python,
        target: &str,
        x: f64,
        z: f64,
        within: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::places::nearest(&world, landform_flat::places::Target::from_word(target)?, x, z, within))?.into_python(py)?)
    }

    /// A flat, dry place near another: somewhere to spawn a player or to build.
    /// - `radius`: The radius of the ground that must be flat and dry.
    /// - `max_slope`: The steepest slope, in degrees.
    /// - `above`: The least height.
    /// - `within`: How far to search.
    /// - `band`: The name of the band that the place must lie on.
    /// - `water_within`: The greatest distance to a river, a lake or the sea.
    #[pyo3(signature = (x, z, *, radius = 2.0, max_slope = 10.0, above = 0.5, within = 2000.0, band = None, water_within = None))]
    fn find_site(
        &self,
        py: Python,
        x: f64,
        z: f64,
        radius: f64,
        max_slope: f64,
        above: f64,
        within: f64,
        band: Option<String>,
        water_within: Option<f64>,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::places::find_site(&world, x, z, landform_flat::places::SiteOptions { radius, max_slope, above, within, band, water_within }))?.into_python(py)?)
    }

    /// The roads that pass through an area. Those of the networks are cut up to a kilometre outside it.
    #[pyo3(signature = (start, end))]
    fn roads(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::places::roads(&world, start, end))?.into_python(py)?)
    }

    /// Plans a road through some points, as the step `Road` would. The ground stays as it is until an edit lays
    /// a path there.
    /// - `width`: The road's width.
    /// - `steepest`: The steepest slope, in degrees.
    /// - `cut`: The depth of cut or embankment beyond which the road looks for another route.
    /// - `bridge`: The longest bridge over the sea or a lake.
    /// - `radius`: The least radius of a bend.
    /// - `traverse`: The extra length of road that is worth building to save one hairpin.
    #[pyo3(signature = (points, *, width = 6.0, steepest = 8.0, cut = 8.0, bridge = None, radius = None, traverse = None))]
    fn plan_road(
        &self,
        py: Python,
        points: Vec<landform_flat::Point>,
        width: f64,
        steepest: f64,
        cut: f64,
        bridge: Option<f64>,
        radius: Option<f64>,
        traverse: Option<f64>,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::places::plan_road(&world, &points, landform_flat::places::RoadOptions { width, steepest, cut, bridge, radius, traverse }))?.into_python(py)?)
    }

    /// A cheap path between two places, as points on the ground or on bridges, if there is one.
    /// - `spacing`: The spacing of the search's grid. Narrower gaps can be missed.
    /// - `max_slope`: The steepest ground that can be crossed, in degrees.
    /// - `max_step`: The highest ledge or wall that can be climbed, on top of that slope.
    /// - `max_depth`: The deepest water that can be crossed.
    /// - `climb_cost`: The extra cost of each metre up or down.
    /// - `water_cost`: The extra cost of each metre through water.
    /// - `road_cost`: The cost of a metre on a road or its bridge, from 0.1 to 1.
    /// - `cost_field`: A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed.
    /// - `detour`: How far the path can stray from the rectangle around its ends.
    #[pyo3(signature = (start, end, *, spacing = 4.0, max_slope = 35.0, max_step = 0.6, max_depth = 0.5, climb_cost = 4.0, water_cost = 4.0, road_cost = 0.6, cost_field = None, detour = 500.0))]
    fn find_path(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
        spacing: f64,
        max_slope: f64,
        max_step: f64,
        max_depth: f64,
        climb_cost: f64,
        water_cost: f64,
        road_cost: f64,
        cost_field: Option<String>,
        detour: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(interruptible(py, |proceed| landform_flat::paths::find_path(&world, start, end, landform_flat::paths::Walker { spacing, max_slope, max_step, max_depth, climb_cost, water_cost, road_cost, cost_field, detour }, proceed))?.into_python(py)?)
    }

    /// Starts a search for a path, which a game advances in each frame, and which says why it failed.
    /// - `spacing`: The spacing of the search's grid. Narrower gaps can be missed.
    /// - `max_slope`: The steepest ground that can be crossed, in degrees.
    /// - `max_step`: The highest ledge or wall that can be climbed, on top of that slope.
    /// - `max_depth`: The deepest water that can be crossed.
    /// - `climb_cost`: The extra cost of each metre up or down.
    /// - `water_cost`: The extra cost of each metre through water.
    /// - `road_cost`: The cost of a metre on a road or its bridge, from 0.1 to 1.
    /// - `cost_field`: A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed.
    /// - `detour`: How far the path can stray from the rectangle around its ends.
    #[pyo3(signature = (start, end, *, spacing = 4.0, max_slope = 35.0, max_step = 0.6, max_depth = 0.5, climb_cost = 4.0, water_cost = 4.0, road_cost = 0.6, cost_field = None, detour = 500.0))]
    fn start_path(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
        spacing: f64,
        max_slope: f64,
        max_step: f64,
        max_depth: f64,
        climb_cost: f64,
        water_cost: f64,
        road_cost: f64,
        cost_field: Option<String>,
        detour: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::paths::start_path(&world, start, end, landform_flat::paths::Walker { spacing, max_slope, max_step, max_depth, climb_cost, water_cost, road_cost, cost_field, detour }))?.into_python(py)?)
    }

    /// This world's edits, with those that shape an area of up to 512 m merged into one for each layer. The ground
    /// moves by at most `max_error`.
    #[pyo3(signature = (start, end, max_error))]
    fn merge_edits(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
        max_error: f64,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::merge_edits(&world, start, end, max_error))?.into_python(py)?)
    }

    /// Simulates an area ahead of time, on all cores, so that no query there waits.
    #[pyo3(signature = (start, end))]
    fn prepare(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<()> {
        let world = self.get(py)?;
        interruptible(py, |proceed| landform_flat::jobs::prepare(&world, start, end, proceed))?;
        Ok(())
    }

    /// Whether an area can be read with no wait for a simulation.
    #[pyo3(signature = (start, end))]
    fn is_ready(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::jobs::is_ready(&world, start, end))?.into_python(py)?)
    }

    /// The work that an area still needs, for you to run on your own threads or a little in each frame.
    #[pyo3(signature = (start, end))]
    fn jobs(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let world = self.get(py)?;
        Ok(py.detach(|| landform_flat::jobs::jobs(&world, start, end))?.into_python(py)?)
    }
}

#[pymethods]
impl Region {
    /// A circle.
    #[staticmethod]
    #[pyo3(signature = (center, radius))]
    fn circle(
        py: Python,
        center: landform_flat::Point,
        radius: f64,
    ) -> Result<Py<PyAny>> {
        Ok(py.detach(|| landform_flat::edits::circle(center, radius))?.into_python(py)?)
    }

    /// A rectangle of a width and a depth, turned clockwise by some degrees.
    #[staticmethod]
    #[pyo3(signature = (center, extent, angle = 0.0))]
    fn rectangle(
        py: Python,
        center: landform_flat::Point,
        extent: landform_flat::Extent,
        angle: f64,
    ) -> Result<Py<PyAny>> {
        Ok(py.detach(|| landform_flat::edits::rectangle(center, extent, angle))?.into_python(py)?)
    }

    /// A polygon of three or more points.
    #[staticmethod]
    #[pyo3(signature = (points))]
    fn polygon(
        py: Python,
        points: Vec<landform_flat::Point>,
    ) -> Result<Py<PyAny>> {
        Ok(py.detach(|| landform_flat::edits::polygon(&points))?.into_python(py)?)
    }

    /// A strip along some points, with round ends.
    #[staticmethod]
    #[pyo3(signature = (points, width))]
    fn line(
        py: Python,
        points: Vec<landform_flat::Point>,
        width: f64,
    ) -> Result<Py<PyAny>> {
        Ok(py.detach(|| landform_flat::edits::line(&points, width))?.into_python(py)?)
    }
}

#[pymethods]
impl Edits {
    /// An empty list, or the edits that were saved as bytes in any language.
    #[new]
    #[pyo3(signature = (saved = None))]
    fn new(
        py: Python,
        saved: Option<&[u8]>,
    ) -> Result<Self> {
        Ok(py.detach(|| landform_flat::edits::new(saved))?.into())
    }

    /// The edits as bytes, for a file or the network.
    #[pyo3(signature = ())]
    fn to_bytes(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let edits = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::to_bytes(&edits))?.into_python(py)?)
    }

    /// Removes the last edit, if there is one.
    #[pyo3(signature = ())]
    fn pop(
        &self,
        py: Python,
    ) -> Result<()> {
        let edits = self.get(py)?;
        py.detach(|| landform_flat::edits::pop(&edits))?;
        Ok(())
    }

    /// Levels a region at a height.
    #[pyo3(signature = (region, height, blend = 0.0))]
    fn flatten(
        &self,
        py: Python,
        region: &Region,
        height: f64,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::flatten(&edits, &region, height, blend))?;
        Ok(())
    }

    /// Raises a region.
    #[pyo3(signature = (region, by, blend = 0.0))]
    fn raise_(
        &self,
        py: Python,
        region: &Region,
        by: f64,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::raise(&edits, &region, by, blend))?;
        Ok(())
    }

    /// Lowers a region.
    #[pyo3(signature = (region, depth, blend = 0.0))]
    fn dig(
        &self,
        py: Python,
        region: &Region,
        depth: f64,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::dig(&edits, &region, depth, blend))?;
        Ok(())
    }

    /// Evens out a region as it is in a world, over a radius.
    #[pyo3(signature = (world, region, radius, blend = 0.0))]
    fn smooth(
        &self,
        py: Python,
        world: &World,
        region: &Region,
        radius: f64,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let world = world.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::smooth(&edits, &world, &region, radius, blend))?;
        Ok(())
    }

    /// Lays a path through some points, which is level across.
    #[pyo3(signature = (points, width, blend = 0.0))]
    fn path(
        &self,
        py: Python,
        points: Vec<landform_flat::Vector>,
        width: f64,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        py.detach(|| landform_flat::edits::path(&edits, &points, width, blend))?;
        Ok(())
    }

    /// Paints a region with the band of this name.
    #[pyo3(signature = (region, band, blend = 0.0))]
    fn paint(
        &self,
        py: Python,
        region: &Region,
        band: &str,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::paint(&edits, &region, band, blend))?;
        Ok(())
    }

    /// Takes all scatter from a region, or only the kind that is named.
    #[pyo3(signature = (region, kind = None, blend = 0.0))]
    fn clear(
        &self,
        py: Python,
        region: &Region,
        kind: Option<&str>,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::clear(&edits, &region, kind, blend))?;
        Ok(())
    }

    /// Takes away the instance with this id, which stands at this position.
    #[pyo3(signature = (id, position))]
    fn remove(
        &self,
        py: Python,
        id: u64,
        position: landform_flat::Vector,
    ) -> Result<()> {
        let edits = self.get(py)?;
        py.detach(|| landform_flat::edits::remove(&edits, id, position))?;
        Ok(())
    }

    /// Cuts a region out of the ground's surface, for a cave or a cellar of the game's own.
    #[pyo3(signature = (region))]
    fn hole(
        &self,
        py: Python,
        region: &Region,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::hole(&edits, &region))?;
        Ok(())
    }

    /// Fills a region with water up to a level. Where the ground around it is lower, a bank holds the water.
    #[pyo3(signature = (region, level, blend = 0.0))]
    fn pour(
        &self,
        py: Python,
        region: &Region,
        level: f64,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::pour(&edits, &region, level, blend))?;
        Ok(())
    }

    /// Keeps all water out of a region, but for what is poured later.
    #[pyo3(signature = (region, blend = 0.0))]
    fn drain(
        &self,
        py: Python,
        region: &Region,
        blend: f64,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let region = region.get(py)?;
        py.detach(|| landform_flat::edits::drain(&edits, &region, blend))?;
        Ok(())
    }

    /// Sets whether water answers the last edit, as it does by default.
    #[pyo3(signature = (moves_water))]
    fn set_moves_water(
        &self,
        py: Python,
        moves_water: bool,
    ) -> Result<()> {
        let edits = self.get(py)?;
        py.detach(|| landform_flat::edits::set_moves_water(&edits, moves_water))?;
        Ok(())
    }

    /// Adds the edits of another list after these, as for those that a player has sent.
    #[pyo3(signature = (other))]
    fn append(
        &self,
        py: Python,
        other: &Edits,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let other = other.get(py)?;
        py.detach(|| landform_flat::edits::append(&edits, &other))?;
        Ok(())
    }

    /// Adds the only edit of another list under a key, in place of any that had this key.
    #[pyo3(signature = (key, other))]
    fn insert(
        &self,
        py: Python,
        key: (u32, u64, u32),
        other: &Edits,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let other = other.get(py)?;
        py.detach(|| landform_flat::edits::insert(&edits, landform_flat::edits::EditKey { layer: key.0, time: key.1, author: key.2 }, &other))?;
        Ok(())
    }

    /// Adds the edits of another list under their own keys. Lists can arrive in any order, and give the same world.
    #[pyo3(signature = (other))]
    fn insert_all(
        &self,
        py: Python,
        other: &Edits,
    ) -> Result<()> {
        let edits = self.get(py)?;
        let other = other.get(py)?;
        py.detach(|| landform_flat::edits::insert_all(&edits, &other))?;
        Ok(())
    }

    /// Removes the edit with a key, and says whether there was one.
    #[pyo3(signature = (key))]
    fn remove_key(
        &self,
        py: Python,
        key: (u32, u64, u32),
    ) -> Result<Py<PyAny>> {
        let edits = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::remove_key(&edits, landform_flat::edits::EditKey { layer: key.0, time: key.1, author: key.2 }))?.into_python(py)?)
    }

    /// Removes every edit of a layer.
    #[pyo3(signature = (layer))]
    fn remove_layer(
        &self,
        py: Python,
        layer: u32,
    ) -> Result<()> {
        let edits = self.get(py)?;
        py.detach(|| landform_flat::edits::remove_layer(&edits, layer))?;
        Ok(())
    }

    /// The edits that overlap an area, with their keys. With 600 m more on each side, they are all that decide
    /// the world in it.
    #[pyo3(signature = (start, end))]
    fn within(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let edits = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::within(&edits, start, end))?.into_python(py)?)
    }

    /// A hash of the keys and the edits that overlap an area, for a server and a client to compare.
    #[pyo3(signature = (start, end))]
    fn fingerprint_within(
        &self,
        py: Python,
        start: landform_flat::Point,
        end: landform_flat::Point,
    ) -> Result<Py<PyAny>> {
        let edits = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::fingerprint_within(&edits, start, end))?.into_python(py)?)
    }

    /// A description of each edit, in the order in which they apply.
    #[pyo3(signature = ())]
    fn describe(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let edits = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::describe(&edits))?.into_python(py)?)
    }

    /// The same edits with no record of the ground that they were saved for, so that any world takes them.
    #[pyo3(signature = ())]
    fn forced(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let edits = self.get(py)?;
        Ok(py.detach(|| landform_flat::edits::forced(&edits))?.into_python(py)?)
    }
}

#[pymethods]
impl Chunker {
    /// Prepares to make chunks.
    /// - `cells`: The cells along a side: an even number, up to 4096.
    /// - `spacing`: The metres between samples at level 0. Each level doubles them.
    /// - `mesh`: Whether chunks have a mesh.
    /// - `normals`: Whether the mesh has normals.
    /// - `colors`: Whether the mesh has colours.
    /// - `skirts`: Whether the mesh has skirts, which close the gaps between levels.
    /// - `tangents`: Whether the mesh has tangents, for normal maps.
    /// - `clockwise`: Whether triangles run clockwise from above, as Godot wants them.
    /// - `bands`: Whether chunks have the heaviest band at each sample.
    /// - `splats`: Whether chunks have the bands' weights as RGBA8 textures.
    /// - `fields`: The names of the fields that chunks have at each sample.
    /// - `water`: Whether chunks have a mesh of their lakes and rivers.
    /// - `parent_heights`: Whether chunks have the coarser level's surface, to morph from.
    /// - `coarse`: Whether far levels are read from a quick approximation of the world.
    /// - `max_error`: Leaves samples out of the mesh while it stays within this many metres of each.
    /// - `scatter_levels`: This many of the finest levels have their instances.
    #[new]
    #[pyo3(signature = (world, *, cells = 64, spacing = 1.0, mesh = true, normals = true, colors = true, skirts = true, tangents = false, clockwise = false, bands = false, splats = false, fields = Vec::new(), water = false, parent_heights = false, coarse = false, max_error = None, scatter_levels = 0))]
    fn new_chunker(
        py: Python,
        world: &World,
        cells: u32,
        spacing: f64,
        mesh: bool,
        normals: bool,
        colors: bool,
        skirts: bool,
        tangents: bool,
        clockwise: bool,
        bands: bool,
        splats: bool,
        fields: Vec<String>,
        water: bool,
        parent_heights: bool,
        coarse: bool,
        max_error: Option<f64>,
        scatter_levels: u32,
    ) -> Result<Self> {
        let world = world.get(py)?;
        Ok(py.detach(|| landform_flat::chunks::new_chunker(&world, landform_flat::chunks::ChunkOptions { cells, spacing, mesh, normals, colors, skirts, tangents, clockwise, bands, splats, fields, water, parent_heights, coarse, max_error, scatter_levels }))?.into())
    }
}

#[pymethods]
impl Streamer {
    /// A streamer of the chunks that a chunker makes.
    /// - `view_distance`: Everything within this many metres of a camera is covered.
    /// - `detail`: A chunk is split when a camera is nearer than this many of its widths. From 1.5 to 16.
    /// - `memory_mib`: If the view needs more MiB, its finest levels are left out.
    /// - `max_added`: If this is above 0, one update adds at most this many chunks.
    /// - `own_jobs`: Whether the streamer makes nothing itself, and you run the jobs that it hands out.
    #[new]
    #[pyo3(signature = (chunker, *, view_distance = 4000.0, detail = 2.0, memory_mib = 512, max_added = 0, own_jobs = false))]
    fn new_streamer(
        py: Python,
        chunker: &Chunker,
        view_distance: f64,
        detail: f64,
        memory_mib: u32,
        max_added: u32,
        own_jobs: bool,
    ) -> Result<Self> {
        let chunker = chunker.get(py)?;
        Ok(py.detach(|| landform_flat::chunks::new_streamer(&chunker, landform_flat::chunks::StreamOptions { view_distance, detail, memory_mib, max_added, own_jobs }))?.into())
    }

    /// Switches to a changed world. Only the chunks that differ are replaced.
    #[pyo3(signature = (world))]
    fn set_world(
        &self,
        py: Python,
        world: &World,
    ) -> Result<()> {
        let streamer = self.get(py)?;
        let world = world.get(py)?;
        py.detach(|| landform_flat::chunks::set_world(&streamer, &world))?;
        Ok(())
    }

    /// Simulates some areas before any more chunks, and keeps them in memory, so that no query there waits. They
    /// replace those of an earlier call.
    #[pyo3(signature = (areas))]
    fn keep_ready(
        &self,
        py: Python,
        areas: Vec<landform_flat::Area>,
    ) -> Result<()> {
        let streamer = self.get(py)?;
        py.detach(|| landform_flat::chunks::keep_ready(&streamer, &areas))?;
        Ok(())
    }

    /// Whether the last update gave the last chunk for its cameras.
    #[getter]
    fn is_settled(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let streamer = self.get(py)?;
        Ok(py.detach(|| landform_flat::chunks::is_settled(&streamer))?.into_python(py)?)
    }

    /// A job for your own threads, if there is one now. Ask again whenever one ends, and in the next frame.
    #[pyo3(signature = ())]
    fn next_job(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let streamer = self.get(py)?;
        Ok(py.detach(|| landform_flat::chunks::next_job(&streamer))?.into_python(py)?)
    }
}

#[pymethods]
impl PathSearch {
    /// Visits up to this many nodes, and says whether the search has ended. On land that is ready, each takes
    /// about a microsecond.
    #[pyo3(signature = (nodes))]
    fn advance(
        &self,
        py: Python,
        nodes: usize,
    ) -> Result<Py<PyAny>> {
        let search = self.get(py)?;
        Ok(py.detach(|| landform_flat::paths::advance(&search, nodes))?.into_python(py)?)
    }

    /// The path, once the search has found one.
    #[getter]
    fn path(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let search = self.get(py)?;
        Ok(py.detach(|| landform_flat::paths::path(&search))?.into_python(py)?)
    }

    /// Why there is no path, once the search has failed.
    #[getter]
    fn failure(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let search = self.get(py)?;
        Ok(py.detach(|| landform_flat::paths::failure(&search))?.into_python(py)?)
    }
}

#[pymethods]
impl Jobs {
    /// A job that can run now. There is none while all that are left need one that is running, so ask again
    /// whenever one ends.
    #[pyo3(signature = ())]
    fn next_job(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let jobs = self.get(py)?;
        Ok(py.detach(|| landform_flat::jobs::next_job(&jobs))?.into_python(py)?)
    }

    /// Whether every job has run.
    #[getter]
    fn is_done(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let jobs = self.get(py)?;
        Ok(py.detach(|| landform_flat::jobs::is_done(&jobs))?.into_python(py)?)
    }

    /// The fraction that is done, from 0 to 1.
    #[getter]
    fn progress(
        &self,
        py: Python,
    ) -> Result<Py<PyAny>> {
        let jobs = self.get(py)?;
        Ok(py.detach(|| landform_flat::jobs::progress(&jobs))?.into_python(py)?)
    }

    /// Hands out no more jobs, and stops those that are running. What is finished stays.
    #[pyo3(signature = ())]
    fn cancel(
        &self,
        py: Python,
    ) -> Result<()> {
        let jobs = self.get(py)?;
        py.detach(|| landform_flat::jobs::cancel(&jobs))?;
        Ok(())
    }
}

#[pymethods]
impl Job {
    /// Runs the job on this thread. A job that has run, or was cancelled, does nothing.
    #[pyo3(signature = ())]
    fn run(
        &self,
        py: Python,
    ) -> Result<()> {
        let job = self.get(py)?;
        py.detach(|| landform_flat::jobs::run(&job))?;
        Ok(())
    }
}
