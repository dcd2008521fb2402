//! The records that queries return.

use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;

pub type Array = Py<PyAny>;

/// An array of a shape, or one with no items if there are no values.
pub fn array<T: Element>(py: Python, values: Vec<T>, shape: &[usize]) -> PyResult<Array> {
    let mut shape = shape.to_vec();
    shape[0] = values.len() / shape[1..].iter().product::<usize>();
    Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any().unbind())
}

/// One row for each item.
pub fn rows<T: Element + Copy, const N: usize>(py: Python, items: Vec<[T; N]>) -> PyResult<Array> {
    array(py, items.into_flattened(), &[0, N])
}

pub fn column<T: Element>(py: Python, values: impl IntoIterator<Item = T>) -> Array {
    PyArray1::from_iter(py, values).into_any().unbind()
}

/// Where a ray meets the ground.
#[pyclass(module = "landform", frozen, get_all)]
pub struct Hit {
    /// Metres along the ray.
    distance: f64,
    /// (x, y, z).
    position: (f64, f64, f64),
    /// The ground's unit normal.
    normal: (f32, f32, f32),
}

impl From<landform::Hit> for Hit {
    fn from(hit: landform::Hit) -> Self {
        Self { distance: hit.distance, position: hit.position.into(), normal: hit.normal.into() }
    }
}

/// Trees, rocks and other scatter. Each array has one row for each.
#[pyclass(module = "landform", frozen, get_all)]
pub struct Instances {
    /// An id that is the same in every query and on every machine.
    ids: Array,
    /// Indices into `World.kinds`.
    kinds: Array,
    /// The positions of the instances' feet, as (x, y, z).
    positions: Array,
    /// The instances' scales, around 1.
    scales: Array,
    /// Rotation in degrees about the y axis.
    rotations: Array,
    /// The index of each instance's variant within its kind.
    variants: Array,
}

impl Instances {
    pub fn new(py: Python, all: &[landform::Instance]) -> PyResult<Self> {
        Ok(Self {
            ids: column(py, all.iter().map(|one| one.id)),
            kinds: column(py, all.iter().map(|one| one.kind as u32)),
            positions: rows(py, all.iter().map(|one| one.position).collect())?,
            scales: column(py, all.iter().map(|one| one.scale)),
            rotations: column(py, all.iter().map(|one| one.rotation)),
            variants: column(py, all.iter().map(|one| one.variant)),
        })
    }
}

#[pymethods]
impl Instances {
    fn __len__(&self, py: Python) -> PyResult<usize> {
        self.ids.bind(py).len()
    }
}

/// One piece of a river, from its source down.
#[pyclass(module = "landform", frozen, get_all)]
pub struct River {
    /// The id of the river, which its pieces share. It is the same in every query, anywhere.
    id: u64,
    /// The centre line as rows of (x, y, z), where y is the water's level.
    points: Array,
    /// The width from bank to bank, at each point.
    widths: Array,
    /// The discharge in m³/s, at each point.
    discharges: Array,
    /// The depth in the middle, at each point.
    depths: Array,
    /// The mean speed in m/s, at each point.
    speeds: Array,
    /// Where the piece ends: "sea", "lake", "river", "border" or "beyond" the area.
    mouth: String,
}

impl River {
    pub fn new(py: Python, river: &landform::River) -> PyResult<Self> {
        Ok(Self {
            id: river.id,
            points: rows(py, river.points.iter().map(|point| point.position).collect())?,
            widths: column(py, river.points.iter().map(|point| point.width)),
            discharges: column(py, river.points.iter().map(|point| point.discharge)),
            depths: column(py, river.points.iter().map(|point| point.depth)),
            speeds: column(py, river.points.iter().map(|point| point.speed)),
            mouth: format!("{:?}", river.mouth).to_lowercase(),
        })
    }
}
