//! How a refusal reaches JavaScript.

use js_sys::Array;
use wasm_bindgen::JsValue;

/// The result of a binding.
pub type Outcome<T> = Result<T, Failure>;

/// Thrown as `[code, reason, file, option]`, which the package turns into a `TokenizerError`.
pub struct Failure(subword::Error);

impl From<subword::Error> for Failure {
    fn from(error: subword::Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        let fields =
            [Some(error.kind().code()), Some(error.message()), error.file(), error.option()];
        Array::from_iter(fields.map(JsValue::from)).into()
    }
}
