//! What the engine borrows from JavaScript.

use crate::allocator;
use js_sys::{JsString, Object, Reflect};
use std::sync::OnceLock;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The object `host` of pkg-template/bridge.ts.
    pub type Host;

    #[wasm_bindgen(method, js_name = fromUtf16)]
    pub fn from_utf16(this: &Host, units: &[u16]) -> JsString;

    #[wasm_bindgen(method, js_name = notePanic)]
    fn note_panic(this: &Host, message: &str);
}

static HOST: OnceLock<Host> = OnceLock::new();

/// Must come before any other call.
#[wasm_bindgen]
pub fn connect(host: Host) {
    HOST.get_or_init(|| host);
    std::panic::set_hook(Box::new(|panic| self::host().note_panic(&panic.to_string())));
    allocator::keep_spare();
}

pub fn host() -> &'static Host {
    HOST.get().expect("the package has connected")
}

/// An object with these properties.
#[inline(never)]
pub fn record(properties: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new().into();
    for (name, value) in properties {
        // A new, plain object takes any property.
        let _ = Reflect::set(&object, &(*name).into(), value);
    }
    object
}

#[cfg(feature = "whole")]
pub use subword::pattern::default_engine as regex_engine;
