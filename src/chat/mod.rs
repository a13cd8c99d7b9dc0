//! Conversations as a model's input, through the model's own Jinja template.
//!
//! The text is that of transformers' `apply_chat_template`. Every byte of it is traced to the
//! template or to a piece of a message. That is what keeps a message from forging a turn, shows
//! when a template has lost part of one, and labels the tokens.
//!
//! ```
//! use subword::{Tokenizer, format::{self, ReadOptions}};
//! use subword::chat::{Chat, ChatTemplate};
//!
//! let file = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nuser\nassistant\nhi\nhello\n";
//! let tokenizer = Tokenizer::new(format::read(file.as_bytes(), &ReadOptions::default())?)?;
//! let source = "{% for m in messages %}{{ m.role }} {{ m.content }}[SEP]{% endfor %}\
//!               {% if add_generation_prompt %}assistant {% endif %}";
//! let template = ChatTemplate::new(tokenizer.spec(), source)?;
//!
//! let chat = Chat::new(
//!     r#"[{"role": "user", "content": "hi"}, {"role": "assistant", "content": "hello"}]"#,
//! );
//! assert_eq!(template.render(&chat)?, "user hi[SEP]assistant hello[SEP]");
//! let encode = || template.encode_plus(&tokenizer, &chat);
//! let encoded = std::thread::scope(|threads| threads.spawn(encode).join().unwrap())?;
//! assert_eq!(encoded.ids, [5, 7, 3, 6, 8, 3]);
//! assert_eq!(encoded.message_ids, [-1, 0, -1, -1, 1, -1]);
//! assert_eq!(encoded.assistant_mask, [0, 0, 0, 0, 1, 1]);
//! # Ok::<(), subword::Error>(())
//! ```

mod adapt;
mod audit;
mod encode;
mod jinja;
mod labels;
mod losses;
mod markers;
mod message;
mod render;
mod request;
mod template;
mod text;
mod turns;

pub use encode::PromptEncoder;
pub use labels::EncodedChat;
pub use request::{AllowedMarkers, Chat, Ending};
pub use template::ChatTemplate;
