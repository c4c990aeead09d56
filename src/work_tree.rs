//! The git work tree around a queue. It is read from git's files, since starting git would cost
//! several times a whole call.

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
    /// `file` is a [`real_path`].
    pub fn around(file: &Path) -> Option<Self> {
        file.ancestors().skip(1).find_map(|top| {
            let dot_git = top.join(".git");
            let git_folder = match dot_git.metadata().ok()?.is_dir() {
                true => dot_git,
                false => top.join(line(&dot_git)?.strip_prefix("gitdir: ")?),
            };
            git_folder.join("HEAD").exists().then(|| Self { top: top.to_owned(), git_folder })
        })
    }

    /// The commit that it is on. `None` before the first, and where git keeps its refs in a table.
    pub fn head(&self) -> Option<String> {
        let head = line(&self.git_folder.join("HEAD"))?;
        let commit = match head.strip_prefix("ref: ") {
            None => head,
            Some(branch) => {
                let shared = line(&self.git_folder.join("commondir")).unwrap_or_default();
                let shared = self.git_folder.join(shared);
                line(&shared.join(branch)).or_else(|| {
                    let packed = line(&shared.join("packed-refs"))?;
                    let mut refs = packed.lines().filter_map(|entry| entry.split_once(' '));
                    Some(refs.find(|&(_, name)| name == branch)?.0.to_owned())
                })?
            }
        };
        commit.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(commit)
    }
}

fn line(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok().map(|text| text.trim_end().to_owned())
}
