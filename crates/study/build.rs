//! Fingerprints the code that runs outside methods, so that the cache never outlives a change to it.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{fs, io};

fn main() -> io::Result<()> {
    const FOLDER: &str = "src/outside";
    let entries = fs::read_dir(FOLDER)?.chain(fs::read_dir(format!("{FOLDER}/rankbench_worker"))?);
    let paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    let texts = paths.iter().filter(|path| path.is_file()).map(fs::read);
    let texts = texts.collect::<io::Result<BTreeSet<_>>>()?;
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(texts);
    println!("cargo::rerun-if-changed={FOLDER}");
    println!("cargo::rustc-env=OUTSIDE_REVISION={hash:016x}");
    Ok(())
}
