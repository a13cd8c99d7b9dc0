//! Chained setters for options, which can gain fields and so cannot be written as literals.

/// A method for each field, of the same name: `EncodeOptions::default().max_length(8)`. A field
/// marked `?` is an `Option` of its type, and takes a value or `None`.
macro_rules! setters {
    ($($field:ident: $type:ty),* $(; $(?$optional:ident: $inner:ty),+)? $(,)?) => {
        $(
            #[doc = concat!("Sets the field `", stringify!($field), "`.")]
            #[must_use]
            pub fn $field(self, $field: $type) -> Self {
                Self { $field, ..self }
            }
        )*
        $($(
            #[doc = concat!("Sets the field `", stringify!($optional), "`.")]
            #[must_use]
            pub fn $optional(self, $optional: impl Into<Option<$inner>>) -> Self {
                Self { $optional: $optional.into(), ..self }
            }
        )+)?
    };
}

pub(crate) use setters;
