//! Several files, with options. Each starts with `\n@@@`, its name and a line feed; the names
//! `pattern`, `model` and `config` give those options.

#![no_main]

use subword::format::{self, ReadOptions};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let parts = split(input, b"\n@@@").into_iter().filter_map(|part| {
        let (name, content) = part.split_at(part.iter().position(|&byte| byte == b'\n')?);
        Some((str::from_utf8(name).ok()?, &content[1..]))
    });
    let files: Vec<_> = parts.collect();
    let option = |name| {
        let (_, value) = files.iter().find(|file| file.0 == name)?;
        Some(String::from_utf8_lossy(value).into())
    };
    let mut options = ReadOptions::default();
    (options.pattern, options.config) = (option("pattern"), option("config"));
    options.model = option("model").and_then(|name: String| name.parse().ok());
    subword_fuzz::check_opened(format::read_files(&files, &options));
});

fn split<'a>(mut input: &'a [u8], mark: &[u8]) -> Vec<&'a [u8]> {
    let mut parts = Vec::new();
    while let Some(at) = input.windows(mark.len()).position(|window| window == mark) {
        parts.push(&input[..at]);
        input = &input[at + mark.len()..];
    }
    parts.push(input);
    parts
}
