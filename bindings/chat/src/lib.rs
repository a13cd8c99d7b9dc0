//! Chat templates' WebAssembly interface. It has no tokenizer, and borrows the engine's by callback.

mod encoder;

use encoder::{Borrowed, Encoder};
use subword::{
    Error,
    chat::{AllowedMarkers, Chat, ChatTemplate, Ending},
    spec::AddedToken,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// One call's conversation and options, which JavaScript has checked.
    pub type Request;

    #[wasm_bindgen(method, getter)]
    fn messages(this: &Request) -> String;
    #[wasm_bindgen(method, getter)]
    fn tools(this: &Request) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn documents(this: &Request) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn variables(this: &Request) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = addGenerationPrompt)]
    fn add_generation_prompt(this: &Request) -> bool;
    #[wasm_bindgen(method, getter, js_name = continueFinalMessage)]
    fn continue_final_message(this: &Request) -> bool;
    /// Undefined allows every marker.
    #[wasm_bindgen(method, getter, js_name = allowedIds)]
    fn allowed_ids(this: &Request) -> Option<Vec<u32>>;
    #[wasm_bindgen(method, getter, js_name = optionalMedia)]
    fn optional_media(this: &Request) -> bool;
    #[wasm_bindgen(method, getter, js_name = mustBeWhole)]
    fn must_be_whole(this: &Request) -> bool;
    #[wasm_bindgen(method, getter)]
    fn places(this: &Request) -> Vec<u32>;
    #[wasm_bindgen(method, getter)]
    fn now(this: &Request) -> f64;
}

impl Request {
    fn with_chat<T>(&self, body: impl FnOnce(&Chat) -> T) -> T {
        let (messages, allowed) = (self.messages(), self.allowed_ids());
        let (tools, documents, variables) = (self.tools(), self.documents(), self.variables());
        let places = self.places();
        let mut chat = Chat::new(&messages);
        chat.tools = tools.as_deref();
        chat.documents = documents.as_deref();
        chat.variables = variables.as_deref();
        chat.ending = match (self.add_generation_prompt(), self.continue_final_message()) {
            (true, _) => Ending::GenerationPrompt,
            (_, true) => Ending::ContinueFinalMessage,
            _ => Ending::Closed,
        };
        chat.allowed_markers = allowed.as_deref().map_or(AllowedMarkers::All, AllowedMarkers::Only);
        chat.optional_media = self.optional_media();
        chat.must_be_whole = self.must_be_whole();
        chat.places = &places;
        chat.now = Some(self.now() as i64);
        body(&chat)
    }
}

/// A template, compiled for one vocabulary.
#[wasm_bindgen]
pub struct Template(ChatTemplate);

#[wasm_bindgen]
impl Template {
    /// `spellings`, `ids` and `special` are columns of the added tokens. `named` has each named
    /// token's name and then its spelling.
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: &str,
        spellings: Vec<String>,
        ids: &[u32],
        special: &[u8],
        named: Vec<String>,
    ) -> Result<Template, JsValue> {
        let token = |((content, &id), &special): ((String, &u32), &u8)| AddedToken {
            id,
            content,
            special: special != 0,
            ..AddedToken::default()
        };
        let added: Vec<_> = spellings.into_iter().zip(ids).zip(special).map(token).collect();
        let named = named.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect();
        ChatTemplate::with_tokens(source, &added, named).map(Self).map_err(refusal)
    }

    /// The prompt's text.
    pub fn render(&self, request: &Request) -> Result<String, JsValue> {
        request.with_chat(|chat| self.0.render(chat)).map_err(refusal)
    }

    /// The prompt's ids.
    pub fn encode(&self, request: &Request, encoder: &Encoder) -> Result<Vec<u32>, JsValue> {
        let encoder = Borrowed::new(encoder);
        let ids = request.with_chat(|chat| self.0.encode(&encoder, chat));
        ids.map_err(|error| encoder.into_thrown().unwrap_or_else(|| refusal(error)))
    }

    /// Three columns back to back: the ids, their messages, and the assistant's mask.
    #[wasm_bindgen(js_name = encodePlus)]
    pub fn encode_plus(&self, request: &Request, encoder: &Encoder) -> Result<Vec<u32>, JsValue> {
        let encoder = Borrowed::new(encoder);
        let encoded = request.with_chat(|chat| self.0.encode_plus(&encoder, chat));
        let encoded =
            encoded.map_err(|error| encoder.into_thrown().unwrap_or_else(|| refusal(error)))?;
        let mut columns = encoded.ids;
        columns.extend(encoded.message_ids.iter().map(|id| id.cast_unsigned()));
        columns.extend(encoded.assistant_mask.iter().copied().map(u32::from));
        Ok(columns)
    }
}

/// An error, which JavaScript catches as `[code, reason, file, option]`.
fn refusal(error: Error) -> JsValue {
    let fields = [Some(error.kind().code()), Some(error.message()), error.file(), error.option()];
    Vec::from(fields.map(JsValue::from)).into()
}
