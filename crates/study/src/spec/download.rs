//! A data set's `url` and `sha256`, and where its file is kept.

use std::path::{Path, PathBuf};

use rankbench_tables::fault::InputError;
use ureq::http::Uri;

use super::yaml::Node;

/// The folder that is kept out of git, beside a spec or wherever `--cache` says.
pub const CACHE_FOLDER: &str = ".rankbench";

#[derive(Clone, Debug)]
pub struct Download {
    pub url: String,
    /// In lower-case hexadecimal. `None` until the spec gives it.
    pub sha256: Option<String>,
    /// The last part of the URL's path, whose ending tells the format.
    pub file_name: String,
    /// The spec's, so that every command and every Slurm node finds the file.
    pub folder: PathBuf,
}

impl Download {
    pub fn read(entry: &Node, url: &Node) -> Result<Self, InputError> {
        let text = url.text()?;
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        let uri = text.parse().ok().filter(is_web).ok_or_else(|| {
            let error = url.error(format!("'{text}' is no http or https address"));
            error.remedy("write all of it, with %20 for a space; a local file goes under `path`")
        })?;
        let last = uri.path().rsplit('/').next().unwrap_or_default();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        let name = last[last.floor_char_boundary(last.len().saturating_sub(100))..]
            .replace(|c| !is_plain(c), "_");
        let name = Some(name.trim_matches('.')).filter(|name| !name.is_empty());
        let digest = |node: &Node| match node.text()? {
            text if text.len() == 64 && text.chars().all(|c| c.is_ascii_hexdigit()) => {
                Ok(text.to_ascii_lowercase())
            }
            _ => Err(node.expected("the 64 hexadecimal digits that `sha256sum` prints")),
        };
        Ok(Self {
            url: text.to_owned(),
            sha256: entry.any_fields()?.read("sha256", digest)?,
            file_name: name.unwrap_or("data").to_owned(),
            folder: url.folder().to_owned(),
        })
    }

    /// Where the file with this checksum is kept.
    pub fn path_of(&self, sha256: &str) -> PathBuf {
        let within = Path::new(CACHE_FOLDER).join("data").join(sha256);
        self.folder.join(within).join(&self.file_name)
    }

    pub fn path(&self) -> PathBuf {
        self.path_of(self.sha256.as_deref().unwrap_or("SHA256"))
    }
}
