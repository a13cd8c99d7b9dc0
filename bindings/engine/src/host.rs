//! What the engine borrows from JavaScript.

use crate::allocator;
use js_sys::{JsString, Object, Reflect};
use once_cell::race::OnceBox;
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

static HOST: OnceBox<Host> = OnceBox::new();

/// Must come before any other call.
#[wasm_bindgen]
pub fn connect(host: Host) {
    HOST.get_or_init(|| host.into());
    #[cfg(feature = "whole")]
    std::panic::set_hook(Box::new(|panic| self::host().note_panic(&panic.to_string())));
    allocator::keep_spare();
}

/// The lite engine does not say why it panicked, as the messages and their places would be a tenth
/// of its size. The whole one gives the same answers, and so serves to find out.
#[cfg(not(feature = "whole"))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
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
