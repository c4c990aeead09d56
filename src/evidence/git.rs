//! Runs the user's `git` in a way that their configuration and environment don't change.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

use crate::work_tree::{WorkTree, real_path};

/// The first release with `--diff-merges=first-parent`.
const OLDEST_GIT: [u32; 2] = [2, 31];
const LINK_MODE: &str = "120000";

/// Undoes each setting that changes what `git log` prints.
const PLAIN_LOG: &str = "log -z --raw --root --no-abbrev --no-color --no-decorate --no-notes --no-relative \
    --no-show-signature --encoding=UTF-8 -O/dev/null --format=%H%x20%ct%x20%P --ignore-missing";

/// The repository that holds a queue.
pub struct Repository {
    top: PathBuf,
    /// The queue, as a log names it.
    pub file: String,
}

/// One commit in a log.
pub struct Commit {
    pub id: String,
    /// The committer's time, in Unix seconds.
    pub seconds: i64,
    /// The tip of the branch that it merged.
    pub merged: Option<String>,
    pub changes: Vec<Change>,
}

/// What a commit did to one file.
pub struct Change {
    /// `None` if it deleted the file, or left a symbolic link in its place.
    pub blob: Option<String>,
    /// From the top of the work tree.
    pub path: String,
    /// The file that this one was renamed or copied from.
    pub source: Option<String>,
    pub is_copy: bool,
}

/// Whether git tracks `queue`.
pub fn is_tracked(queue: &Path) -> bool {
    Repository::around(&real_path(queue)).is_ok_and(|repository| {
        repository.run(&["ls-files", "--error-unmatch", "--", &repository.file]).is_ok()
    })
}

impl Repository {
    /// The folders of `queue` are a real path.
    pub fn around(queue: &Path) -> Result<Self> {
        ensure!(!queue.is_dir(), "is a folder");
        let top = WorkTree::around(queue).context("not a git repository")?.top;
        let file = name_in(&top, queue).context("not a git repository")?;
        Ok(Self { top, file })
    }

    /// How a log names the file at `path`, if that is in the work tree.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        name_in(&self.top, &real_path(path))
    }

    pub fn check_version(&self) -> Result<()> {
        let version = self.run(&["--version"])?;
        let numbers = version.split([' ', '.']).filter_map(|part| part.trim().parse::<u32>().ok());
        let [major, minor] = OLDEST_GIT;
        ensure!(
            numbers.ge(OLDEST_GIT),
            "this needs git {major}.{minor} or later, and found {}",
            version.trim()
        );
        Ok(())
    }

    pub fn is_shallow(&self) -> Result<bool> {
        Ok(self.run(&["rev-parse", "--is-shallow-repository"])?.starts_with("true"))
    }

    /// Whether this is a partial clone, for which git would fetch old files one at a time.
    pub fn lacks_old_files(&self) -> bool {
        let is_partial = self.run(&[
            "config",
            "--get-regexp",
            r"^remote\..*\.promisor$|^extensions\.partialclone$",
        ]);
        let missing =
            || self.run(&["rev-list", "--objects", "--quiet", "--missing=print", "HEAD", "--"]);
        is_partial.is_ok() && missing().is_ok_and(|missing| missing.contains('?'))
    }

    pub fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.top).env("LC_ALL", "C").stdin(Stdio::null());
        // Git's caches would otherwise grow with the history.
        git.args(["--no-pager", "--literal-pathspecs", "-c", "core.deltaBaseCacheLimit=8m"]);
        // Inside git's own hooks, these point at other files. The configuration may hold safe.directory.
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in names.filter(|name| name.starts_with("GIT_")) {
            if !name.starts_with("GIT_CONFIG_") && name != "GIT_EXEC_PATH" {
                git.env_remove(name);
            }
        }
        git
    }

    /// The commits of `git log ARGUMENTS -- PATHS`, newest first. A branch with no commit has none.
    pub fn log(&self, arguments: &[&str], paths: &[&str]) -> Result<Vec<Commit>> {
        let plain: Vec<_> = PLAIN_LOG.split_whitespace().collect();
        let log = self.run(&[&plain, arguments, &["--"], paths].concat())?;
        parse_log(&log).context("git printed a log that does not read")
    }

    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        let done = self.git().args(arguments).output().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => anyhow!("git is not installed, or is not on PATH"),
            _ => anyhow!("cannot run git: {error}"),
        })?;
        let complaint = String::from_utf8_lossy(&done.stderr);
        let cause = complaint
            .lines()
            .find_map(|line| line.strip_prefix("fatal: "))
            .or(complaint.lines().next());
        ensure!(done.status.success(), "{}", cause.unwrap_or("git failed"));
        Ok(String::from_utf8_lossy(&done.stdout).into_owned())
    }
}

fn name_in(top: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> =
        path.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// Each field ends in a NUL: `ID TIME PARENTS`, then `:MODE MODE BLOB BLOB STATUS` and one path for
/// each file, or two for a rename or a copy.
fn parse_log(log: &str) -> Option<Vec<Commit>> {
    let mut commits: Vec<Commit> = Vec::new();
    let mut fields = log.split_terminator('\0');
    while let Some(field) = fields.next() {
        let words: Vec<_> = field.split_whitespace().collect();
        match words[..] {
            [old_mode, mode, _, blob, status] if old_mode.starts_with(':') => {
                let source = if status.starts_with(['R', 'C']) { fields.next() } else { None };
                commits.last_mut()?.changes.push(Change {
                    blob: (status != "D" && mode != LINK_MODE).then(|| blob.to_owned()),
                    source: source.map(str::to_owned),
                    path: fields.next()?.to_owned(),
                    is_copy: status.starts_with('C'),
                });
            }
            [id, ref rest @ ..] => commits.push(Commit {
                id: id.to_owned(),
                seconds: rest.first().and_then(|seconds| seconds.parse().ok()).unwrap_or(0),
                merged: rest.get(2).map(|&parent| parent.to_owned()),
                changes: Vec::new(),
            }),
            [] => return None,
        }
    }
    Some(commits)
}
