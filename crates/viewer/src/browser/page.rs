//! What the page's own script does for the viewer. `crates/web/site/page.js` is the other side.

use js_sys::{Array, Uint8Array};
use std::collections::BTreeMap;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

/// Files by their names.
pub(super) type Files = BTreeMap<String, Arc<[u8]>>;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    /// Asks the user for files, which come from [`take`].
    pub(super) fn pick();
    /// The next of ["files" | "work", files], ["link", text] and ["notice", text].
    pub(super) fn take() -> Option<Array>;
    pub(super) fn download(name: &str, bytes: Vec<u8>);
    /// Keeps files over a reload, after which they come as "work".
    pub(super) fn remember(files: Array);
    /// The address of the page with a payload.
    pub(super) fn link(payload: &str) -> String;
    /// Has a worker call `work`, and `hear` each message of that. The result cancels it.
    pub(super) fn order(lane: &str, order: &str, files: Array, hear: &JsValue) -> js_sys::Function;
    #[wasm_bindgen(js_name = setTitle)]
    pub(super) fn set_title(title: &str);
}

pub(super) fn to_js(files: &Files) -> Array {
    let entry = |(name, bytes): (&String, &Arc<[u8]>)| {
        Array::of2(&name.into(), &Uint8Array::from(&**bytes))
    };
    files.iter().map(entry).collect()
}

pub(super) fn from_js(files: &JsValue) -> Files {
    let entry = |entry: JsValue| {
        let entry = Array::from(&entry);
        (
            entry.get(0).as_string().unwrap_or_default(),
            Uint8Array::new(&entry.get(1)).to_vec().into(),
        )
    };
    Array::from(files).into_iter().map(entry).collect()
}
