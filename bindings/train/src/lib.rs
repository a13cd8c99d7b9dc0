//! The train module's WebAssembly interface.
