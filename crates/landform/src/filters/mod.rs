//! Stencils that process the land like image filters.

mod banks;
mod blur;
mod shore;

pub(crate) use banks::Banks;
pub(crate) use blur::Blur;
pub(crate) use shore::Shore;
