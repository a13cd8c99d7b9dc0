//! JSON, read two ways: the bulk of a file is streamed through a [`Reader`], and the small rest
//! becomes a [`Value`] whose [`Field`]s can say where in the file they are.

mod field;
mod number;
mod reader;
mod scan;
mod value;
mod writer;

pub use field::{Field, Source};
pub use reader::Reader;
pub use value::{Members, Names, Value};
pub use writer::{Object, Quoted, ToJson, Verbatim, name_of};
