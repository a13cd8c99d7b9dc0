//! Times the Rust API for `npm run bench -- native`.
//!
//! Takes a tokenizer file, and then text files whose documents are parted by NUL. Prints the
//! milliseconds from the file's bytes to the first ids, those of warming up, and then for each text
//! file the MB/s of encoding and of decoding.

use std::{env, error::Error, fs, hint::black_box, time::Instant};
use subword::{Result, Tokenizer, format};

/// Documents that only warm up, as in the race.
const WARM_UP: usize = 4;

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let mut paths = env::args().skip(1);
    let file = fs::read(paths.next().ok_or("usage: native TOKENIZER TEXT…")?)?;

    let start = Instant::now();
    let tokenizer = Tokenizer::new(format::read(&file, &format::ReadOptions::default())?)?;
    tokenizer.encode("Hello, world")?;
    println!("{}", start.elapsed().as_secs_f64() * 1e3);

    let start = Instant::now();
    tokenizer.warm_up();
    tokenizer.encode("Hello, world")?;
    println!("{}", start.elapsed().as_secs_f64() * 1e3);

    for path in paths {
        let text = fs::read_to_string(path)?;
        let documents: Vec<&str> = text.split('\0').collect();
        let (warm_up, timed) = documents.split_at_checked(WARM_UP).ok_or("too few documents")?;
        speeds(&tokenizer, warm_up)?;
        let [encoding, decoding] = speeds(&tokenizer, timed)?;
        println!("{encoding} {decoding}");
    }
    Ok(())
}

/// MB/s of encoding each document once, and of decoding its ids once.
fn speeds(tokenizer: &Tokenizer, documents: &[&str]) -> Result<[f64; 2]> {
    let megabytes = documents.iter().map(|document| document.len()).sum::<usize>() as f64 / 1e6;

    let start = Instant::now();
    let rows: Result<Vec<_>> = documents.iter().map(|text| tokenizer.encode(text)).collect();
    let encoding = start.elapsed();

    let start = Instant::now();
    for ids in &rows? {
        black_box(tokenizer.decode(ids, false)?);
    }
    Ok([encoding, start.elapsed()].map(|time| megabytes / time.as_secs_f64()))
}
