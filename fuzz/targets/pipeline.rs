//! Encoding and decoding under any spec.

#![no_main]

use arbitrary::Unstructured;
use subword_fuzz::specs;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let u = &mut Unstructured::new(input);
    let (Ok(spec), Ok(text)) = (specs::spec(u), specs::text(u, 100)) else { return };
    if std::env::var_os("SHOW").is_some() {
        eprintln!("{spec:?}\n{text:?}");
    }
    subword_fuzz::check_saving(&spec);
    subword_fuzz::check_engine(spec, &text);
});
