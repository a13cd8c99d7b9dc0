//! The trainer's WebAssembly interface. Its result crosses to the engine's module as saved bytes.

mod options;

use subword::{
    Error, Spec, format,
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
    /// Takes the options of `train`, whose types JavaScript has checked, and the saved bytes of the
    /// tokenizer that `like` or `extend` gives.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &JsValue, base: Option<Vec<u8>>) -> Result<Run, Refusal> {
        console_error_panic_hook::set_once();
        let options = options::Given(options);
        let trainer = match base.as_deref().map(open).transpose()? {
            None => train::Trainer::new(options.fresh()),
            Some(base) if options.has("like") => train::Trainer::like(base, options.adapted()),
            Some(base) => train::Trainer::extend(base, options.adapted()),
        };
        Ok(Self { reading: Some(trainer?), learning: None })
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

/// For each id that `extended` has gained: the id, the number of its ids in `base`, and those.
#[wasm_bindgen(js_name = originalIds)]
pub fn original_ids(base: &[u8], extended: &[u8]) -> Result<Vec<u32>, Refusal> {
    let origins = train::original_ids(&open(base)?, &open(extended)?)?;
    let fields = |(id, ids): (u32, Vec<u32>)| [id, ids.len() as u32].into_iter().chain(ids);
    Ok(origins.into_iter().flat_map(fields).collect())
}

fn open(saved: &[u8]) -> subword::Result<Spec> {
    format::read(saved, &Default::default())
}

/// An error, which JavaScript catches as `[code, reason, file, option]`.
pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(error): Refusal) -> Self {
        let fields =
            [Some(error.kind().code()), Some(error.message()), error.file(), error.option()];
        js_sys::Array::from_iter(fields.map(JsValue::from)).into()
    }
}
