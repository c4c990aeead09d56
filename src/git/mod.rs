//! All running of git, in a way that the user's configuration and environment don't change.

mod commits;
mod log;
mod saving;
#[cfg(all(test, unix))]
pub mod scratch;
mod status;
#[cfg(all(test, unix))]
mod tests;
pub mod work_tree;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

pub use log::{Change, Commit};
pub use saving::{OUR_REFS, Source};
pub use status::{Entry, Status};
use work_tree::{WorkTree, real_path};

/// The first release with `--diff-merges=first-parent`.
const OLDEST_GIT: [u32; 2] = [2, 31];
/// Without the first, the owner's own `git add` fails now and then. Without the second,
/// `app/[id].tsx` also means `app/d.tsx`. Hooks are the project's programs, and not ours to start.
const OPTIONS: &str = "--no-optional-locks --literal-pathspecs --no-pager \
    -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.deltaBaseCacheLimit=8m";

/// A work tree, and the queue that is worked on there.
#[derive(Clone, Debug)]
pub struct Repository {
    pub top: PathBuf,
    pub git_folder: PathBuf,
    /// The queue, as a log names it. It is empty if that is outside.
    pub file: String,
}

/// A path from the top of the work tree, as git gives it. It need not be UTF-8.
pub type GitPath = Vec<u8>;

/// Whether git tracks `queue`.
pub fn is_tracked(queue: &Path) -> bool {
    Repository::around(&real_path(queue)).is_ok_and(|repository| {
        repository.run(&["ls-files", "--error-unmatch", "--", &repository.file]).is_ok()
    })
}

impl Repository {
    /// The one that holds `queue`, whose folders are a real path.
    pub fn around(queue: &Path) -> Result<Self> {
        ensure!(!queue.is_dir(), "is a folder");
        Self::of_folder(queue.parent().unwrap_or(queue), queue).context("not a git repository")
    }

    /// The one that holds `folder`, which is a real path.
    pub fn of_folder(folder: &Path, queue: &Path) -> Option<Self> {
        let WorkTree { top, git_folder } = WorkTree::around(folder)?;
        Some(Self { file: name_in(&top, queue).unwrap_or_default(), top, git_folder })
    }

    /// How a log names the file at `path`, if that is in the work tree.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        name_in(&self.top, &real_path(path))
    }

    pub fn path_of(&self, path: &[u8]) -> PathBuf {
        #[cfg(unix)]
        let path = <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path);
        #[cfg(not(unix))]
        let path = &*String::from_utf8_lossy(path);
        self.top.join(path)
    }

    /// Those that a commit writes to. A linked work tree has one of its own, and shares another.
    pub fn git_folders(&self) -> BTreeSet<PathBuf> {
        let shared =
            self.run(&["rev-parse", "--git-common-dir"]).map(|path| self.top.join(path.trim_end()));
        shared.iter().chain([&self.git_folder]).map(|folder| real_path(folder)).collect()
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

    fn git(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut git = Command::new("git");
        git.env("LC_ALL", "C").stdin(Stdio::null()).arg("-C").arg(&self.top);
        git.args(OPTIONS.split_whitespace()).args(arguments);
        // A Ctrl-C at the terminal must not end it half way through moving files.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut git, 0);
        // Inside git's own hooks, these point at other files. The configuration may hold safe.directory.
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in names.filter(|name| name.starts_with("GIT_")) {
            if !name.starts_with("GIT_CONFIG_") && name != "GIT_EXEC_PATH" {
                git.env_remove(name);
            }
        }
        git
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(arguments)?).into_owned())
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        printed(self.git(arguments).output())
    }

    /// For a command that reads all its input before it prints much.
    fn feed(
        &self,
        arguments: &[&str],
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<u8>> {
        let mut git = self.git(arguments);
        let mut child =
            git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let mut input = BufWriter::new(child.stdin.take().context("git has no pipe")?);
        let written = write(&mut input).and_then(|()| input.flush());
        drop(input);
        let output = printed(child.wait_with_output())?;
        Ok(written.map(|()| output)?)
    }
}

fn printed(done: io::Result<Output>) -> Result<Vec<u8>> {
    let done = done.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("git is not installed, or is not on PATH"),
        _ => anyhow!("cannot run git: {error}"),
    })?;
    let complaint = String::from_utf8_lossy(&done.stderr);
    let cause = complaint.lines().find_map(|line| line.strip_prefix("fatal: "));
    ensure!(
        done.status.success(),
        "{}",
        cause.or(complaint.lines().next()).unwrap_or("git failed")
    );
    Ok(done.stdout)
}

/// The fields of output that was asked for with `-z`.
fn fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|field| !field.is_empty())
}

fn name_in(top: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> =
        path.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
