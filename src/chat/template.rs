//! A chat template, compiled for one vocabulary.

use super::{
    adapt::{Adapter, Attempt},
    encode::{Guard, PromptEncoder},
    jinja::{Program, is_space},
    labels::{self, EncodedChat},
    losses::refuse_losses,
    markers::{Markers, Spelling},
    message::Message,
    render::{Renderer, refusal},
    request::{AllowedMarkers, Chat, Ending},
    text::Text,
    turns::{self, Turns},
};
use crate::{Result, Spec, Tokens, error::bail, spec::AddedToken};
use alloc::{string::String, vec::Vec};

/// Marks where a continued message ends. The space shows whether the template trims the message.
const CONTINUATION: &str = "CONTINUE_FINAL_MESSAGE_TAG ";

/// A Jinja chat template. Threads may share one.
pub struct ChatTemplate {
    program: Program,
    markers: Markers,
    named_tokens: Vec<(String, String)>,
}

impl ChatTemplate {
    /// The model's own template of this `name`. A lone one is named `default`.
    pub fn named(spec: &Spec, name: &str) -> Result<Self> {
        match spec.settings.chat_templates.iter().find(|(own, _)| own == name) {
            Some((_, source)) => Self::new(spec, source),
            None => bail!(ChatTemplate, "this tokenizer has no chat template named {name:?}"),
        }
    }

    /// Compiles `source` for the tokens of `spec`.
    pub fn new(spec: &Spec, source: &str) -> Result<Self> {
        let roles = &spec.settings.roles;
        let by_role = [
            ("bos_token", &roles.bos),
            ("eos_token", &roles.eos),
            ("unk_token", &roles.unk),
            ("pad_token", &roles.pad),
            ("cls_token", &roles.cls),
            ("sep_token", &roles.sep),
            ("mask_token", &roles.mask),
        ];
        let by_role = by_role.into_iter().filter_map(|(name, it)| Some((name.into(), it.clone()?)));
        let named_tokens = by_role.chain(spec.settings.named_tokens.iter().cloned()).collect();
        Self::with_tokens(source, &spec.added_tokens, named_tokens)
    }

    /// Compiles `source` for a vocabulary with these `added` tokens. The template sees each of the
    /// `named_tokens`, such as `("bos_token", "<s>")`, as a variable.
    pub fn with_tokens(
        source: &str,
        added: &[AddedToken],
        named_tokens: Vec<(String, String)>,
    ) -> Result<Self> {
        let mut program =
            Program::new(source).map_err(|cause| refusal("cannot be parsed", &cause))?;
        let mut written = core::mem::take(&mut program.written);
        written.extend(named_tokens.iter().flat_map(|(_, spelling)| [spelling, "\0"]));
        Ok(Self { markers: Markers::new(added, &written), program, named_tokens })
    }

    /// The prompt. In a string the template's markers and those that a message spells look alike,
    /// so for ids use [`encode`](Self::encode).
    pub fn render(&self, chat: &Chat) -> Result<String> {
        let renderer = Renderer::new(&self.program, &self.named_tokens, chat)?;
        Ok(prompt(&renderer, chat)?.text.string)
    }

    /// The prompt's ids, in which only the template can write a marker.
    pub fn encode(&self, tokenizer: &dyn PromptEncoder, chat: &Chat) -> Result<Vec<u32>> {
        let renderer = Renderer::new(&self.program, &self.named_tokens, chat)?;
        let Attempt { text, .. } = prompt(&renderer, chat)?;
        Ok(self.tokenize(tokenizer, chat, &text, &self.markers.find(&text), false)?.ids)
    }

    /// The same ids, with the message that each comes from and a mask of the assistant's.
    pub fn encode_plus(&self, tokenizer: &dyn PromptEncoder, chat: &Chat) -> Result<EncodedChat> {
        let renderer = Renderer::new(&self.program, &self.named_tokens, chat)?;
        let Attempt { mut messages, text, .. } = prompt(&renderer, chat)?;
        let spellings = self.markers.find(&text);
        let tokens = self.tokenize(tokenizer, chat, &text, &spellings, true)?;
        messages.iter_mut().for_each(|message| message.suffix = "");
        let written = match self.program.has_generation_blocks {
            true => turns::generated(&text),
            false => Turns::new(&renderer, &messages, &text, &spellings).of_assistant()?,
        };
        labels::label(tokens, &text, &written)
    }

    fn tokenize(
        &self,
        encoder: &dyn PromptEncoder,
        chat: &Chat,
        text: &Text,
        spellings: &[Spelling],
        offsets: bool,
    ) -> Result<Tokens> {
        let allowed = match chat.allowed_markers {
            AllowedMarkers::All => return encoder.encode_prompt(&text.string, &[], offsets),
            AllowedMarkers::Only(ids) => ids,
            AllowedMarkers::None => &[],
        };
        let mut spellings = spellings.to_vec();
        spellings.iter_mut().for_each(|it| it.is_authored |= allowed.contains(&it.id));
        let unknown = self.named_tokens.iter().find(|(name, _)| name == "unk_token");
        let unknown_id = unknown.and_then(|(_, spelling)| self.markers.id_of(spelling));
        Guard { encoder, markers: &self.markers, unknown_id, offsets }
            .encode(&text.string, &spellings)
    }
}

fn prompt<'a>(renderer: &'a Renderer<'a>, chat: &Chat) -> Result<Attempt<'a>> {
    let mut messages: Vec<_> =
        renderer.messages.iter().zip(0..).map(|(it, i)| Message::new(it, i)).collect();
    messages.iter_mut().zip(chat.places).for_each(|(message, &place)| message.place = place);
    let continues = chat.ending == Ending::ContinueFinalMessage;
    if let Some(last) = messages.last_mut().filter(|_| continues) {
        if last.last_text().is_none() {
            bail!(
                InvalidArgument,
                option = "continue_final_message",
                "the last message has no text to go on with"
            );
        }
        last.suffix = CONTINUATION;
    }
    let adapter = Adapter { renderer, generation_prompt: chat.ending == Ending::GenerationPrompt };
    let mut attempt = match adapter.adapt(&messages) {
        Err(error) if chat.optional_media && error.kind() == crate::ErrorKind::ChatTemplate => {
            messages.iter_mut().for_each(|message| message.hidden_media = Some("*"));
            adapter.adapt(&messages)
        }
        result => result,
    }?;
    if chat.must_be_whole {
        refuse_losses(renderer, &attempt)?;
    }
    if continues {
        let all = &attempt.text.string;
        let Some(end) = all.rfind(CONTINUATION.trim_end()) else {
            bail!(
                ChatTemplate,
                "the chat template leaves out the last message, so it cannot be continued"
            );
        };
        let is_trimmed = !all[end..].starts_with(CONTINUATION);
        let end = if is_trimmed { all[..end].trim_end_matches(is_space).len() } else { end };
        attempt.text = attempt.text.slice(0..end);
    }
    Ok(attempt)
}
