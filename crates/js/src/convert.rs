//! Values on their way between JavaScript and Rust, and the types of the plain ones.

use js_sys::{Array, Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

pub struct Failure(JsValue);

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn argument(message: &str) -> Self {
        Self(js_sys::TypeError::new(message).into())
    }
}

impl From<landform::Error> for Failure {
    fn from(error: landform::Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        if let landform::Error::Recipe(problems) = error
            && let Some(first) = problems.first()
        {
            thrown.set_name("RecipeError");
            Object::assign(
                &thrown,
                &object([("line", first.line.into()), ("column", first.column.into())]).into(),
            );
        }
        Self(thrown.into())
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

pub fn object<const N: usize>(entries: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in entries {
        // Setting a property of a new object cannot fail.
        let _ = Reflect::set(&object, &name.into(), &value);
    }
    object.into()
}

pub fn list<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(Into::into).collect::<Array>().into()
}

/// A typed array of its own, which can be transferred.
pub fn typed<T: Clone>(values: &[T]) -> JsValue
where
    JsValue: From<Vec<T>>,
{
    values.to_vec().into()
}

/// Reads a plain argument. One that was left out is an empty object.
pub fn read<T: DeserializeOwned>(value: &JsValue, name: &str) -> Result<T> {
    let text = js_sys::JSON::stringify(value).map_err(Failure)?.as_string().unwrap_or("{}".into());
    let json: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    T::deserialize(json).map_err(|error| Failure::argument(&format!("`{name}`: {error}")))
}

/// As [`read`], for an argument that can hold a `bigint`.
pub fn read_exactly<T: DeserializeOwned>(value: &JsValue, name: &str) -> Result<T> {
    serde_wasm_bindgen::from_value(value.clone())
        .map_err(|error| Failure::argument(&format!("`{name}`: {error}")))
}

/// A result as plain objects and arrays, in which each 64-bit number is a `bigint`.
pub fn plain<T: Serialize>(value: &T) -> Result<JsValue> {
    let serializer = Serializer::new().serialize_large_number_types_as_bigints(true);
    value.serialize(&serializer).map_err(|error| Failure(error.into()))
}
