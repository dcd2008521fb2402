//! The classes whose objects hold something of the library. Each has `get`, which gives that.

use crate::error::Result;
use crate::records::IntoPython;
use crate::threads::{OneProcess, PerProcess};
pub use crate::world::World;
use crate::world::moved;
use landform_flat as flat;
use pyo3::prelude::*;

/// Declares a class that holds its value as it is, or in a `OneProcess`.
macro_rules! handle {
    ($(#[$doc:meta])+ $name:ident($inner:ty)) => {
        handle!($(#[$doc])+ $name, $inner, $inner, |inner| inner, |held| Ok(held));
    };
    ($(#[$doc:meta])+ $name:ident($inner:ty) in one process) => {
        handle!($(#[$doc])+ $name, $inner, OneProcess<$inner>, OneProcess::new, OneProcess::get);
    };
    ($(#[$doc:meta])+ $name:ident, $inner:ty, $held:ty, $hold:expr, $get:expr) => {
        $(#[$doc])+
        #[pyclass(module = "landform", frozen)]
        pub struct $name($held);

        impl $name {
            pub fn get(&self, _: Python) -> Result<&$inner> {
                let get: fn(&$held) -> Result<&$inner> = $get;
                get(&self.0)
            }
        }

        impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                let hold: fn($inner) -> $held = $hold;
                Self(hold(inner))
            }
        }

        impl IntoPython for $inner {
            fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
                Ok(Py::new(py, $name::from(self))?.into_any())
            }
        }
    };
}

handle! {
    /// The ground that an edit acts on in full. Places are (x, z).
    Region(landform::Region)
}
handle! {
    /// Changes to a world, in the order in which they apply. Each eases out over `blend` metres.
    Edits(flat::edits::Edits)
}
handle! {
    /// Hands out chunks around cameras, the nearest first. It makes them in the background.
    Streamer(flat::chunks::Streamer) in one process
}
handle! {
    /// A search for a path that can be advanced a little at a time.
    PathSearch(flat::paths::PathSearch) in one process
}
handle! {
    /// The work that an area still needs.
    Jobs(landform::Jobs) in one process
}
handle! {
    /// The making of one tile or one chunk. If it is dropped before it has run, it is handed out again.
    Job(flat::jobs::Job) in one process
}

/// Makes the chunks of one world. Each level doubles their spacing.
#[pyclass(module = "landform", frozen)]
pub struct Chunker(PerProcess<landform::Chunker>);

impl Chunker {
    pub fn get(&self, py: Python) -> Result<landform::Chunker> {
        self.0.get(py, |parent| {
            let old = parent.expect("it starts with a chunker");
            Ok(landform::Chunker::new(&moved(py, old.world())?, old.options().clone())?)
        })
    }
}

impl From<landform::Chunker> for Chunker {
    fn from(chunker: landform::Chunker) -> Self {
        Self(PerProcess::holding(chunker))
    }
}
