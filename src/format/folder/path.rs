//! Opens a file or a folder on disk.

extern crate std;

use super::{
    files::TEMPLATES_FOLDER,
    layout::{Wanted, wanted_files},
    open::read_files,
};
use crate::{
    Result, Spec,
    error::error,
    format::{gguf, options::ReadOptions, within::Within},
    limits::MAX_FILE_BYTES,
};
use alloc::{format, string::String, vec::Vec};
use std::{
    fs,
    io::{self, Read},
    path::Path,
};

/// Opens the file or the model's folder at `path`. Of a folder, only what is needed is read.
pub fn read_path(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Spec> {
    let path = path.as_ref();
    let shown = path.to_string_lossy();
    if !path.is_dir() {
        return read_files(&[("", &read_file(path)?)], options).in_file(&shown);
    }
    let mut names = list(path, "")?;
    if path.join(TEMPLATES_FOLDER).is_dir() {
        names.extend(list(&path.join(TEMPLATES_FOLDER), &format!("{TEMPLATES_FOLDER}/"))?);
    }
    let listing: Vec<_> = names.iter().map(String::as_str).collect();
    let (mut found, mut missing) = (Vec::<(String, Vec<u8>)>::new(), Vec::<String>::new());
    loop {
        let files: Vec<_> = found.iter().map(|(name, file)| (name.as_str(), &file[..])).collect();
        let absent: Vec<_> = missing.iter().map(String::as_str).collect();
        let wanted = match wanted_files(&files, &absent, Some(&listing), options) {
            Wanted::Files(wanted) => wanted,
            Wanted::NotFound(_) => return read_files(&[], options).in_file(&shown),
            _ => return read_files(&files, options),
        };
        for name in wanted {
            if names.contains(&name) {
                found.push((name.clone(), read_file(&path.join(name))?));
            } else {
                missing.push(name);
            }
        }
    }
}

/// The names in `folder`, in order, each after `prefix`.
fn list(folder: &Path, prefix: &str) -> Result<Vec<String>> {
    let name = |entry: fs::DirEntry| format!("{prefix}{}", entry.file_name().to_string_lossy());
    let names = fs::read_dir(folder).and_then(|all| all.map(|entry| entry.map(name)).collect());
    let mut names: Vec<_> = named(names, folder)?;
    names.sort();
    Ok(names)
}

/// Stops after a GGUF file's head, or one byte past the limit, which is enough for a reader to
/// refuse the file.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    const STEP: u64 = 4 << 20;
    let mut bytes = Vec::new();
    let mut file = named(fs::File::open(path), path)?.take(MAX_FILE_BYTES as u64 + 1);
    while named(file.by_ref().take(STEP).read_to_end(&mut bytes), path)? > 0 {
        if gguf::is_gguf(&bytes) && gguf::gguf_head_len(&bytes) != Ok(None) {
            break;
        }
    }
    Ok(bytes)
}

fn named<T>(result: io::Result<T>, path: &Path) -> Result<T> {
    result.map_err(|cause| error!(InvalidFile, "{cause}").in_file(&path.to_string_lossy()))
}
