//! How a refusal reaches JavaScript.

use js_sys::Array;
use wasm_bindgen::JsValue;

/// The result of a binding.
pub type Outcome<T> = Result<T, Failure>;

/// Thrown as `[code, reason, file, option]`, which the package turns into a `TokenizerError`.
pub enum Failure {
    Refused(subword::Error),
    /// An option's getter freed the tokenizer, after the package had taken its handle.
    Freed,
}

impl From<subword::Error> for Failure {
    fn from(error: subword::Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Failure> for JsValue {
    #[inline(never)]
    fn from(failure: Failure) -> Self {
        let fields = match &failure {
            Failure::Refused(error) => {
                [Some(error.kind().code()), Some(error.message()), error.file(), error.option()]
            }
            Failure::Freed => [Some("FREED"), Some("this tokenizer has been freed"), None, None],
        };
        let thrown = Array::new();
        for field in fields {
            thrown.push(&field.into());
        }
        thrown.into()
    }
}
