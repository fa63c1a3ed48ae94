//! Fetches the data that a spec names by `url`. Nothing else in rankbench uses the network.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rankbench_models::control::cancel;
use rankbench_tables::fault::InputError;
use rankbench_tables::formats::NamedFrame;
use rankbench_tables::write::copy_to_output;
use sha2::{Digest, Sha256};
use ureq::tls::TlsConfig;

use crate::plan;
use crate::runner::Cache;
use crate::spec::Download;

const MAX_GIB: u64 = 4;
const MAX_REDIRECTS: u32 = 10;
/// How long the server may be silent.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Is told how many bytes have come, and how many the server has announced.
pub type OnProgress<'a> = &'a dyn Fn(u64, Option<u64>);

/// A file that the cache lacks, or holds with other bytes.
pub struct Pending {
    pub download: Download,
    spec: PathBuf,
    line: String,
}

/// What must be fetched before the spec with this `text` can be loaded.
pub fn pending(
    spec: &Path,
    text: &str,
    frames: &[Arc<NamedFrame>],
) -> Result<Vec<Pending>, InputError> {
    let mut all: Vec<Pending> = Vec::new();
    for (download, line) in plan::downloads(spec, text, frames)? {
        let path = download.path();
        let kept = File::open(&path).and_then(|file| copy(file, io::sink(), |_| Ok(())));
        let is_kept = kept.is_ok_and(|sha256| Some(sha256) == download.sha256);
        if !is_kept && all.iter().all(|other| other.download.path() != path) {
            let spec = spec.to_owned();
            all.push(Pending {
                download,
                spec,
                line,
            });
        }
    }
    Ok(all)
}

impl Pending {
    pub fn error(&self, cause: String) -> InputError {
        InputError::new(&self.spec, cause).at(&self.line)
    }

    /// The file appears whole or not at all.
    pub fn fetch(&self, on_progress: OnProgress) -> Result<(), InputError> {
        let Download { url, folder, .. } = &self.download;
        let cache = Cache::open(folder)?;
        let (file, found) = receive(url, cache.root(), on_progress).map_err(|error| {
            self.error(format!("cannot fetch {url}: {error}"))
                .remedy("check the address and the connection, or get the file yourself and name it under `path`")
        })?;
        if let Some(wanted) = self.download.sha256.as_ref().filter(|&one| *one != found) {
            let cause = format!("the sha256 of {url} is {found}, and the spec has {wanted}");
            let remedy = "the file has changed, or this is another; change `sha256` only if you want these bytes";
            return Err(self.error(cause).remedy(remedy));
        }
        let path = self.download.path_of(&found);
        // If this fails, so does the writing, which says why.
        let _ = path.parent().map(fs::create_dir_all);
        copy_to_output(&path, file)?;
        match self.download.sha256 {
            Some(_) => Ok(()),
            None => Err(self
                .error(format!(
                    "{url} has no `sha256`, so it could change unnoticed"
                ))
                .remedy(format!("add `sha256: {found}`"))),
        }
    }
}

/// The content, in a nameless file within `folder`, and its checksum.
fn receive(url: &str, folder: &Path, on_progress: OnProgress) -> io::Result<(File, String)> {
    // ring is the smaller provider to build, and the checksum guards the bytes.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let config = ureq::Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .unversioned_rustls_crypto_provider(ring)
                .build(),
        )
        .user_agent(concat!("rankbench/", env!("CARGO_PKG_VERSION")))
        .max_redirects(MAX_REDIRECTS)
        .timeout_resolve(Some(TIMEOUT))
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .timeout_per_write(Some(TIMEOUT));
    let response = config.build().new_agent().get(url).call();
    let body = response.map_err(ureq::Error::into_io)?.into_body();
    let announced = body.content_length();
    let advance = |bytes: u64| {
        cancel::checkpoint();
        on_progress(bytes, announced);
        match bytes.max(announced.unwrap_or(0)) > MAX_GIB << 30 {
            true => Err(io::Error::other(format!(
                "it is over the limit of {MAX_GIB} GiB"
            ))),
            false => Ok(()),
        }
    };
    advance(0)?;
    let mut file = tempfile::tempfile_in(folder)?;
    let sha256 = copy(body.into_reader(), &mut file, advance)?;
    file.rewind()?;
    Ok((file, sha256))
}

/// Gives the checksum. `advance` is told how many bytes there are so far.
fn copy(
    mut from: impl Read,
    mut to: impl Write,
    advance: impl Fn(u64) -> io::Result<()>,
) -> io::Result<String> {
    let (mut hasher, mut buffer, mut total) = (Sha256::new(), vec![0; 1 << 16], 0);
    loop {
        let count = match from.read(&mut buffer) {
            Ok(0) => return Ok(format!("{:x}", hasher.finalize())),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            count => count?,
        };
        total += count as u64;
        advance(total)?;
        hasher.update(&buffer[..count]);
        to.write_all(&buffer[..count])?;
    }
}
