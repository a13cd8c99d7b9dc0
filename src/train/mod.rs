//! From a corpus to a [`Spec`](crate::Spec).
