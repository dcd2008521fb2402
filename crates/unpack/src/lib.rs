//! A small module that decompresses the viewer's large one. Browsers cannot read xz, but it is a third
//! smaller than gzip, and many plain hosts would not compress WebAssembly at all.

use lzma_rust2::{Action, Status, XzStream};
use wasm_bindgen::prelude::*;

/// Decompresses one xz file, part by part.
#[wasm_bindgen]
pub struct Unpacker(XzStream);

#[wasm_bindgen]
impl Unpacker {
    /// One at the start of its file.
    pub fn start() -> Self {
        Self(XzStream::new(false))
    }

    /// The bytes that the next part of the file completes.
    pub fn push(&mut self, mut part: &[u8]) -> Result<Vec<u8>, JsError> {
        let mut bytes = Vec::new();
        let mut buffer = vec![0; 1 << 16];
        loop {
            let step = self.0.process(part, &mut buffer, Action::Run)?;
            part = &part[step.bytes_consumed..];
            bytes.extend_from_slice(&buffer[..step.bytes_produced]);
            if step.status == Status::StreamEnd || step.bytes_consumed + step.bytes_produced == 0 {
                return Ok(bytes);
            }
        }
    }
}
