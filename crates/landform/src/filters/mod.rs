//! Stencils that read the land as an image filter would.

mod blur;
mod shore;

pub(crate) use blur::Blur;
pub(crate) use shore::Shore;
