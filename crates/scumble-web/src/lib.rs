//! What `<scumble-viewer>` is built on. Its TypeScript, in `web/`, has the input, the fetching and the public API.
//!
//! Each element has an instance of this module to itself, and so gives all of its memory back. Nodes cross as their numbers in
//! depth-first order, and all that has a structure as JSON.

#![cfg(target_family = "wasm")]

mod cameras;
mod canvas;
mod model;
mod nodes;
mod picks;
mod shelf;

use wasm_bindgen::prelude::*;

type Result<T = ()> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}
