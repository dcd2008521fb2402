//! Plain values, and the memory that records point into.

use std::any::Any;
use std::ffi::c_char;

/// A place on the map.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LandformPoint {
    /// Metres east.
    pub x: f64,
    /// Metres south.
    pub z: f64,
}

/// A place or a direction in space.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LandformVector {
    /// Metres east.
    pub x: f64,
    /// Metres up.
    pub y: f64,
    /// Metres south.
    pub z: f64,
}

/// A rectangle.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LandformArea {
    /// The north-west corner.
    pub from: LandformPoint,
    /// The south-east corner.
    pub to: LandformPoint,
}

impl From<LandformPoint> for [f64; 2] {
    fn from(LandformPoint { x, z }: LandformPoint) -> Self {
        [x, z]
    }
}

impl From<LandformVector> for [f64; 3] {
    fn from(LandformVector { x, y, z }: LandformVector) -> Self {
        [x, y, z]
    }
}

impl From<LandformArea> for [[f64; 2]; 2] {
    fn from(LandformArea { from, to }: LandformArea) -> Self {
        [from.into(), to.into()]
    }
}

impl From<[f64; 2]> for LandformPoint {
    fn from([x, z]: [f64; 2]) -> Self {
        Self { x, z }
    }
}

impl From<[f64; 3]> for LandformVector {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<[[f64; 2]; 2]> for LandformArea {
    fn from([from, to]: [[f64; 2]; 2]) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}

/// The lists and the text that one record points to.
#[derive(Default)]
pub struct LandformMemory(Vec<Box<dyn Any + Send>>);

impl LandformMemory {
    pub(crate) fn list<T: Into<U>, U: Send + 'static>(&mut self, items: Vec<T>) -> *const U {
        let items: Vec<U> = converted(items);
        let first = items.as_ptr();
        self.0.push(Box::new(items));
        first
    }

    pub(crate) fn text(&mut self, text: Option<String>) -> *const c_char {
        text.map_or(std::ptr::null(), |text| self.list::<u8, u8>(terminated([text])).cast())
    }
}

/// Frees the `memory` of a record, whose pointers are then no longer valid.
#[unsafe(no_mangle)]
pub extern "C" fn landform_memory_free(memory: Option<Box<LandformMemory>>) {
    drop(memory);
}

pub(crate) fn converted<T: Into<U>, U>(items: impl IntoIterator<Item = T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}

/// The bytes of some texts, with a NUL after each and none within.
pub(crate) fn terminated(texts: impl IntoIterator<Item = String>) -> Vec<u8> {
    let bytes = |text: String| text.into_bytes().into_iter().filter(|&byte| byte != 0).chain([0]);
    texts.into_iter().flat_map(bytes).collect()
}
