//! What the engine borrows from JavaScript.

use crate::{allocator, utf16};
use js_sys::{Function, JsString, Object, Reflect, Uint32Array};
use std::{ops::Range, sync::OnceLock};
use subword::{Error, ErrorKind, Result, pattern::Regex, reserve::filled};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The object `host` of pkg-template/bridge.ts.
    pub type Host;

    #[wasm_bindgen(method, catch, js_name = compileRegex)]
    fn compile_regex(this: &Host, pattern: &str) -> std::result::Result<Function, JsValue>;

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

/// A function from a string to the starts and ends of its matches, in UTF-16 units.
struct HostRegex(Function);

/// The core's `RegexEngine`, on the host's `RegExp`.
pub fn regex_engine(pattern: &str) -> Result<Box<dyn Regex>> {
    let find_all = host().compile_regex(pattern).map_err(|e| refusal(ErrorKind::Unsupported, e))?;
    Ok(Box::new(HostRegex(find_all)))
}

impl Regex for HostRegex {
    fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()> {
        let matches = self.0.call1(&JsValue::UNDEFINED, &text.into());
        let matches = matches.map_err(|thrown| refusal(ErrorKind::LimitExceeded, thrown))?;
        let matches = matches.unchecked_into::<Uint32Array>();
        let mut offsets = filled(0, matches.length() as usize)?;
        matches.copy_to(&mut offsets);
        utf16::to_bytes(text, &mut offsets);
        for &[start, end] in offsets.as_chunks().0 {
            found(start as usize..end as usize);
        }
        Ok(())
    }
}

fn refusal(kind: ErrorKind, thrown: JsValue) -> Error {
    let message = String::from(thrown.unchecked_into::<js_sys::Error>().message());
    Error::new(kind, format_args!("{message}"))
}
