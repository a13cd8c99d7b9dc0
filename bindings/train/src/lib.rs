//! The trainer's WebAssembly interface. Its result crosses to the engine's module as saved bytes.

mod options;

use subword::{
    Error, format,
    train::{self, Phase, Step},
};
use wasm_bindgen::prelude::*;

/// One run of training: `feed` it the corpus, then `step` until it gives the result.
#[wasm_bindgen]
pub struct Run {
    reading: Option<train::Trainer>,
    learning: Option<train::Training>,
}

#[wasm_bindgen]
impl Run {
    /// Takes the options of `train`, whose types JavaScript has checked.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue) -> Result<Run, Refusal> {
        console_error_panic_hook::set_once();
        Ok(Self { reading: Some(train::Trainer::new(options::read(options))?), learning: None })
    }

    /// Takes texts in UTF-8, each followed by the byte 0xFF, which UTF-8 never holds.
    pub fn feed(&mut self, texts: &[u8]) -> Result<(), Refusal> {
        let Some(trainer) = &mut self.reading else { return Ok(()) };
        let mut start = 0;
        for end in memchr::memchr_iter(0xFF, texts) {
            let text = simdutf8::basic::from_utf8(&texts[start..end]);
            trainer.feed(text.expect("TextEncoder writes only UTF-8"))?;
            start = end + 1;
        }
        Ok(())
    }

    /// Works for a few milliseconds. The last step gives the saved tokenizer.
    pub fn step(&mut self) -> Result<Option<Vec<u8>>, Refusal> {
        if let Some(trainer) = self.reading.take() {
            self.learning = Some(trainer.start()?);
        } else if let Some(training) = self.learning.take() {
            match training.step()? {
                Step::Paused(rest) => self.learning = Some(rest),
                Step::Done(spec) => return Ok(Some(format::to_bytes(&spec)?)),
            }
        }
        Ok(None)
    }

    /// What the last step was doing.
    pub fn phase(&self) -> String {
        let name = match self.progress().phase {
            Phase::Preparing => "preparing",
            Phase::Merging => "merging",
            Phase::Seeding => "seeding",
            Phase::Pruning => "pruning",
        };
        name.into()
    }

    /// How much of that is done.
    pub fn fraction(&self) -> f32 {
        self.progress().fraction
    }

    fn progress(&self) -> train::Progress {
        self.learning.as_ref().map(train::Training::progress).unwrap_or_default()
    }
}

/// An error, which JavaScript catches as `[code, message]`.
pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(error): Refusal) -> Self {
        js_sys::Array::of2(&error.kind().code().into(), &error.message().into()).into()
    }
}
