//! Fingerprints the code that decides a fit, so that the cache never outlives a change to it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let package = std::env::current_dir()?;
    let mut locks = package.ancestors().map(|folder| folder.join("Cargo.lock"));
    let mut hasher = DefaultHasher::new();
    for path in [package.join("src")]
        .into_iter()
        .chain(locks.find(|lock| lock.exists()))
    {
        println!("cargo::rerun-if-changed={}", path.display());
        hash(&path, &mut hasher)?;
    }
    println!(
        "cargo::rustc-env=NUMERICS_REVISION={:016x}",
        hasher.finish()
    );
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| hash(path, hasher))?;
    } else {
        fs::read(path)?.hash(hasher);
    }
    Ok(())
}
