//! Exports the stack pointer, which a trap leaves wherever it was, so that the package can reset it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {
        println!("cargo::rustc-link-arg=--export=__stack_pointer");
    }
}
