//! Encoding: from rows of samples, or from queries of an area, to the bytes of each format.

mod atlas;
mod coordinates;
mod dispatch;
mod geojson;
mod geotiff;
mod glb;
mod gltf;
mod ground;
mod images;
mod ink;
mod job;
mod marker;
mod obj_stl;
mod overlay;
mod pixels;
mod raw;
mod scatter;
mod splines;
mod surface;
mod tiled;

pub(crate) use dispatch::{encode_area, encode_samples};
pub(crate) use job::EncodeJob;
pub use marker::marker_color;
pub(crate) use surface::{SAMPLE_BYTES, has_room};
