//! Runs the user's `git` in a way that their configuration and working folder don't change.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

/// Set inside git's own hooks, or by the user, and able to point git at other files.
const OVERRIDES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_PREFIX",
];

/// Undoes each setting that changes what `git log` prints.
const PLAIN_LOG: [&str; 12] = [
    "log",
    "-z",
    "--raw",
    "--root",
    "--no-abbrev",
    "--no-color",
    "--no-decorate",
    "--no-notes",
    "--no-relative",
    "--no-show-signature",
    "--encoding=UTF-8",
    "-O/dev/null",
];

/// The repository that holds a queue.
pub struct Repository {
    /// The nearest folder above the queue that still exists.
    folder: PathBuf,
    /// The queue, from `folder`.
    pub file: OsString,
    /// The top of the work tree, from `folder`.
    up: String,
    pub is_shallow: bool,
}

/// One commit in a log.
pub struct Commit {
    pub id: String,
    /// The committer's time, in Unix seconds.
    pub seconds: i64,
    pub changes: Vec<Change>,
}

/// What a commit did to one file.
pub struct Change {
    /// `None` if it deleted the file.
    pub blob: Option<String>,
    /// It made the file as a copy of another.
    pub is_copy: bool,
    /// From the top of the work tree.
    pub path: String,
}

impl Repository {
    pub fn around(queue: &Path) -> Result<Self> {
        let path = queue.canonicalize().or_else(|_| std::path::absolute(queue))?;
        ensure!(!path.is_dir(), "is a folder");
        let folder = path.ancestors().find(|folder| folder.is_dir()).context("has no folder")?;
        let file = path.strip_prefix(folder)?.into();
        let mut repository =
            Self { folder: folder.to_owned(), file, up: String::new(), is_shallow: false };
        let facts =
            output(repository.git().args(["rev-parse", "--is-shallow-repository", "--show-cdup"]))?;
        let facts = String::from_utf8_lossy(&facts);
        repository.is_shallow = facts.starts_with("true");
        repository.up = facts.lines().nth(1).unwrap_or_default().to_owned();
        Ok(repository)
    }

    /// How a log names the file at `path`, if that is in the work tree.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let top = self.folder.join(&self.up).canonicalize().ok()?;
        let path = path.canonicalize().ok()?;
        let parts: Vec<_> =
            path.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/"))
    }

    pub fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.current_dir(&self.folder).env("LC_ALL", "C").stdin(Stdio::null());
        git.args(["--no-pager", "--literal-pathspecs"]);
        // Git's caches would otherwise grow with the history.
        git.args(["-c", "core.deltaBaseCacheLimit=8m"]);
        OVERRIDES.iter().fold(&mut git, |git, name| git.env_remove(name));
        git
    }

    /// The commits of `git log ARGUMENTS`, newest first. A branch with no commit yet has none.
    pub fn log(&self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Result<Vec<Commit>> {
        let mut git = self.git();
        git.args(PLAIN_LOG).args(["--format=%H %ct", "--ignore-missing", "HEAD"]);
        let log = output(git.args(arguments.into_iter().map(Into::into)))?;
        parse_log(&String::from_utf8_lossy(&log)).context("git printed a log that does not read")
    }
}

/// Each field ends in a NUL: `ID TIME`, then `:MODE MODE BLOB BLOB STATUS` and one path for each
/// file, or two for a rename or a copy.
fn parse_log(log: &str) -> Option<Vec<Commit>> {
    let mut commits: Vec<Commit> = Vec::new();
    let mut fields = log.split_terminator('\0');
    while let Some(field) = fields.next() {
        if let Some(change) = field.trim_start().strip_prefix(':') {
            let mut words = change.rsplit(' ');
            let (status, blob) = (words.next()?, words.next()?);
            let path = fields.nth(status.starts_with(['R', 'C']).into())?.to_owned();
            let blob = (status != "D").then(|| blob.to_owned());
            commits.last_mut()?.changes.push(Change {
                blob,
                is_copy: status.starts_with('C'),
                path,
            });
        } else {
            let (id, seconds) = field.trim_start().split_once(' ')?;
            commits.push(Commit {
                id: id.to_owned(),
                seconds: seconds.parse().unwrap_or(0),
                changes: Vec::new(),
            });
        }
    }
    Some(commits)
}

fn output(git: &mut Command) -> Result<Vec<u8>> {
    let done = git.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("git is not installed, or is not on PATH"),
        _ => anyhow!("cannot run git: {error}"),
    })?;
    let complaint = String::from_utf8_lossy(&done.stderr);
    let cause = complaint
        .lines()
        .find_map(|line| line.strip_prefix("fatal: "))
        .or(complaint.lines().next());
    ensure!(done.status.success(), "{}", cause.unwrap_or("git failed"));
    Ok(done.stdout)
}
