//! Fingerprints the code that decides a fit, so that the cache never outlives a change to it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const NUMERICS: [&str; 12] = [
    "Cargo.lock",
    "src/random.rs",
    "src/optim",
    "src/data",
    "src/ordinal",
    "src/features",
    "src/neural",
    "src/trees",
    "src/metrics",
    "src/learners",
    "src/selection",
    "src/outside",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in NUMERICS {
        println!("cargo::rerun-if-changed={path}");
        hash(Path::new(path), &mut hasher)?;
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
        // A path that has moved must stop the build: skipping it would leave the cache stale.
        let missing = |error| io::Error::other(format!("{}: {error}", path.display()));
        fs::read(path).map_err(missing)?.hash(hasher);
    }
    Ok(())
}
