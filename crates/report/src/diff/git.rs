//! Reading a folder out of a git revision. An error is a cause, in words.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;

/// Whether `name` is `REVISION:PATH`. As git reads it, a colon is a part of the revision in
/// `:/text`, and within braces, as in `HEAD@{2024-01-31 10:00}` or `HEAD^{/fix: ties}`.
pub fn has_path(name: &str) -> bool {
    let mut depth = 0_usize;
    let mut parts_them = |character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ':' && depth == 0
    };
    !name.starts_with(":/") && name.chars().any(&mut parts_them)
}

/// A folder as a revision has it.
pub struct GitTree {
    git: Git,
    id: String,
}

impl GitTree {
    /// `name` is `REVISION:PATH`, and means what it means to git in the current directory.
    pub fn named(name: &str) -> Result<Self, String> {
        let git = Git {
            folder: ".".into(),
            variables: Vec::new(),
        };
        let id = git.resolve(name)?;
        Ok(Self { git, id })
    }

    pub fn of_folder(folder: &Path, revision: &str) -> Result<Self, String> {
        let git = Git::within(folder);
        // In two steps, since `:/text` would take any path after it for more text.
        let id = git.resolve(&format!("{}:./", git.resolve(revision)?))?;
        Ok(Self { git, id })
    }

    pub fn paths(&self) -> Result<Vec<String>, String> {
        let listing = [
            "ls-tree",
            "-r",
            "-z",
            "--full-tree",
            "--name-only",
            &self.id,
        ];
        let listing = self.git.run(&listing)?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split('\0').map(str::to_owned).collect())
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        (self.git).run(&["cat-file", "blob", &format!("{}:{path}", self.id)])
    }
}

struct Git {
    folder: PathBuf,
    /// `None` takes a variable away.
    variables: Vec<(&'static str, Option<OsString>)>,
}

impl Git {
    /// A hook sets `GIT_DIR`, often to a relative path, and then git takes any folder that it
    /// starts in for the top of the work tree. So the folder's own repository is looked for, and
    /// the variables count only if they name a work tree too, or if there is no such repository.
    fn within(folder: &Path) -> Self {
        let mut git = Self {
            folder: folder.to_owned(),
            variables: vec![("GIT_DIR", None)],
        };
        let [directory, work_tree] = ["GIT_DIR", "GIT_WORK_TREE"].map(env::var_os);
        if work_tree.is_some() || (directory.is_some() && git.run(&["rev-parse"]).is_err()) {
            let absolute = |path: Option<OsString>| Some(path::absolute(path?).ok()?.into());
            git.variables = vec![
                ("GIT_DIR", absolute(directory)),
                ("GIT_WORK_TREE", absolute(work_tree.or(Some(".".into())))),
            ];
        }
        git
    }

    fn resolve(&self, name: &str) -> Result<String, String> {
        let id = self.run(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        Ok(String::from_utf8_lossy(&id).trim().to_owned())
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.folder).args(arguments);
        for (name, value) in &self.variables {
            match value {
                Some(value) => git.env(name, value),
                None => git.env_remove(name),
            };
        }
        let output = (git.output())
            .map_err(|error| format!("there is no such folder, and git cannot be run: {error}"))?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.lines().next();
        Err(format!(
            "there is no such folder, and no such results in git ({})",
            complaint.map_or(
                "it has no such revision, or not this folder in it",
                |line| { line.trim_start_matches("fatal: ") }
            )
        ))
    }
}
