//! The results of queries, as Python's values.

use landform_flat::sampling::Instance;
use landform_flat::{Area, Point, SECTIONS, Vector};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyTuple};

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

/// A result of the flat layer.
pub trait IntoPython {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>>;
}

/// Implements [`IntoPython`] for some types, with one function.
macro_rules! into_python {
    ($($type:ty),+ => $convert:expr) => {$(
        impl IntoPython for $type {
            fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
                let convert: fn(Self, Python) -> PyResult<Py<PyAny>> = $convert;
                convert(self, py)
            }
        }
    )+};
}

into_python!(bool, f32, f64, u32, u64, &str, String, Vec<u8> => |value, py| value.into_py_any(py));
into_python!([f32; 2], Point, Vector, Area => |values, py| PyTuple::new(py, each(py, values)?)?.into_py_any(py));
into_python!(Vec<f32> => |values, py| Ok(column(py, values)));
into_python!(Vec<Point>, Vec<Vector> => |values, py| rows(py, values));
into_python!(Vec<Instance> => |all, py| Instances::new(py, &all)?.into_py_any(py));
into_python!(Vec<u64>, Vec<String> => |values, py| values.into_py_any(py));

impl<T: IntoPython> IntoPython for Option<T> {
    fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        self.map_or(Ok(py.None()), |value| value.into_python(py))
    }
}

pub fn each<T: IntoPython>(
    py: Python,
    values: impl IntoIterator<Item = T>,
) -> PyResult<Vec<Py<PyAny>>> {
    values.into_iter().map(|value| value.into_python(py)).collect()
}

/// The class of one of the flat layer's records.
pub struct NamedTuple {
    name: &'static str,
    class: PyOnceLock<Py<PyAny>>,
}

impl NamedTuple {
    pub const fn new(name: &'static str) -> Self {
        Self { name, class: PyOnceLock::new() }
    }

    fn class(&self, py: Python) -> PyResult<&Py<PyAny>> {
        self.class.get_or_try_init(py, || {
            let mut records = SECTIONS.iter().flat_map(|section| section.records);
            let record =
                records.find(|own| own.name == self.name).expect("it was generated from one");
            let names: Vec<_> = record.fields.iter().map(|field| field.name).collect();
            let keywords = [("module", "landform")].into_py_dict(py)?;
            let class = py.import("collections")?.call_method(
                "namedtuple",
                (self.name, names),
                Some(&keywords),
            )?;
            class.setattr("__doc__", record.doc.concat().trim())?;
            for field in record.fields {
                class.getattr(field.name)?.setattr("__doc__", field.doc.trim())?;
            }
            Ok(class.unbind())
        })
    }

    pub fn add_to(&self, module: &Bound<PyModule>) -> PyResult<()> {
        module.add(self.name, self.class(module.py())?)
    }

    pub fn make<const N: usize>(&self, py: Python, fields: [Py<PyAny>; N]) -> PyResult<Py<PyAny>> {
        self.class(py)?.call1(py, PyTuple::new(py, fields)?)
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
    pub fn new(py: Python, all: &[Instance]) -> PyResult<Self> {
        Ok(Self {
            ids: column(py, all.iter().map(|one| one.id)),
            kinds: column(py, all.iter().map(|one| one.kind)),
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
