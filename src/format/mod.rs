//! Each file format to a [`Spec`](crate::Spec), and back.
