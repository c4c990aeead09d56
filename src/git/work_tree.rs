//! Finds the work tree around a folder. Every call needs that for its state folder, and starting
//! git would cost several times a whole call.

use std::fs;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct WorkTree {
    pub top: PathBuf,
    /// `.git`, or where that points in a linked work tree or a submodule.
    pub git_folder: PathBuf,
}

/// `path` from the root, without links or `..`. Its end need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = || std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    path.canonicalize().unwrap_or_else(|_| {
        let path = absolute();
        let resolve =
            |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
        path.ancestors().skip(1).find_map(resolve).unwrap_or_else(absolute)
    })
}

impl WorkTree {
    /// `folder` is a [`real_path`].
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|top| {
            let dot_git = top.join(".git");
            let git_folder = match dot_git.metadata().ok()?.is_dir() {
                true => dot_git,
                false => top
                    .join(fs::read_to_string(&dot_git).ok()?.trim_end().strip_prefix("gitdir: ")?),
            };
            git_folder.join("HEAD").exists().then(|| Self { top: top.to_owned(), git_folder })
        })
    }
}
