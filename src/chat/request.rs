//! What is asked of a template.

/// A conversation and its options. The structured ones are JSON, in the shapes of transformers.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Chat<'a> {
    /// A list of messages, each with a `role`. Its `content` is a string or a list of parts.
    ///
    /// A message, a part or a tool call may have a `"$name"`. The template does not see that key.
    /// If it leaves such a piece out, the chat is refused by that name, as it is for any part.
    pub messages: &'a str,
    /// A list of the schemas of the functions that the model may call.
    pub tools: Option<&'a str>,
    /// A list of passages, for a template that supports retrieval.
    pub documents: Option<&'a str>,
    /// An object of further variables. Those whose names end in `_token` may spell markers.
    pub variables: Option<&'a str>,
    /// How the prompt ends.
    pub ending: Ending,
    /// The markers that messages may spell.
    pub allowed_markers: AllowedMarkers<'a>,
    /// Images, sounds and videos are left out if the template has no place for them.
    pub optional_media: bool,
    /// The chat is refused if the template leaves out a message's content, its reasoning, a call, a
    /// tool or a document, as transformers lets it. It may still forget earlier turns' reasoning.
    pub must_be_whole: bool,
    /// What errors number the messages by, if they were picked from a longer list.
    pub places: &'a [u32],
    /// The time for `strftime_now`, in seconds since 1970 in the zone that is to be shown.
    /// By default it is the present in UTC. WebAssembly has no clock, so there it must be given.
    pub now: Option<i64>,
}

impl<'a> Chat<'a> {
    /// These messages, with the default options.
    pub fn new(messages: &'a str) -> Self {
        Self { messages, ..Self::default() }
    }
}

/// How a prompt ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// After the last message.
    #[default]
    Closed,
    /// With the opening of the assistant's turn.
    GenerationPrompt,
    /// Inside the last message, so that the model goes on with it.
    ContinueFinalMessage,
}

/// Which markers become tokens where something other than the template spells them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AllowedMarkers<'a> {
    /// None, so that no message can forge a turn.
    #[default]
    None,
    /// Those with these ids.
    Only(&'a [u32]),
    /// Every one, as in transformers.
    All,
}
