//! Fingerprints the code between a fit and its report, so that `verify` knows whether it may
//! expect the bytes of a packed study.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let (mut hasher, mut pending) = (DefaultHasher::new(), Vec::new());
    // A published crate has no neighbours, and its version tells as much.
    for folder in ["src", "../study/src", "../tables/src"].map(Path::new) {
        if folder.exists() {
            println!("cargo::rerun-if-changed={}", folder.display());
            pending.push(folder.to_owned());
        }
    }
    while let Some(path) = pending.pop() {
        if !path.is_dir() {
            fs::read(path)?.hash(&mut hasher);
        } else if !path.ends_with("__pycache__") {
            for entry in fs::read_dir(path)? {
                pending.push(entry?.path());
            }
            pending.sort();
        }
    }
    println!("cargo::rustc-env=REPORT_REVISION={:016x}", hasher.finish());
    Ok(())
}
