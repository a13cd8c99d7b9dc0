//! The engine module's WebAssembly interface.
