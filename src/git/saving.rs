//! Saves files as commits under our own refs, and takes them out of the work tree.
//!
//! `git fast-import` writes the commits. It needs no identity and no index, and runs no filter, so
//! the bytes that are saved are the file's own.

use std::fs::{self, File};
use std::io::{self, Read, Write};

use anyhow::Result;

use super::log::LINK_MODE;
use super::status::StoredFile;
use super::{GitPath, Repository, fields};
use crate::calendar::Timestamp;

pub const OUR_REFS: &str = "refs/refill-loop/";

/// Where a saved file is taken from: the work tree, or what git has already.
pub enum Source {
    File { is_executable: bool },
    Link,
    Git(StoredFile),
    Deleted,
}

impl Repository {
    /// Makes `name` a commit of `files` on top of `parent`. With none it gets an empty parent, so
    /// that one command restores any of them.
    pub fn save(
        &self,
        name: &str,
        parent: Option<&str>,
        message: &str,
        files: &[(&GitPath, Source)],
    ) -> Result<()> {
        let seconds = Timestamp::now()?.unix_seconds().max(0);
        let header = format!(
            "commit {name}\ncommitter refill-loop <> {seconds} +0000\ndata {}\n{message}\n",
            message.len()
        );
        let write = |out: &mut dyn Write| {
            match parent {
                Some(parent) => writeln!(out, "{header}from {parent}")?,
                None => write!(out, "{header}\n{header}")?,
            }
            // A folder may have taken a file's place, or a file a folder's.
            let (deleted, others): (Vec<_>, Vec<_>) =
                files.iter().partition(|(_, source)| matches!(source, Source::Deleted));
            for (path, source) in deleted.into_iter().chain(others) {
                self.write_change(out, path, source)?;
            }
            writeln!(out, "\ndone")
        };
        self.feed(&["fast-import", "--quiet", "--done"], write).map(drop)
    }

    fn write_change(&self, out: &mut dyn Write, path: &[u8], source: &Source) -> io::Result<()> {
        let quoted: String = path.iter().map(|byte| format!("\\{byte:03o}")).collect();
        let mut inline = |mode: &str, length: u64, bytes: &mut dyn Read| {
            writeln!(out, "M {mode} inline \"{quoted}\"\ndata {length}")?;
            match io::copy(&mut bytes.take(length), out)? == length {
                true => writeln!(out),
                false => Err(io::ErrorKind::UnexpectedEof.into()),
            }
        };
        match source {
            Source::File { is_executable } => {
                let mut file = File::open(self.path_of(path))?;
                let mode = if *is_executable { "100755" } else { "100644" };
                inline(mode, file.metadata()?.len(), &mut file)
            }
            Source::Link => {
                let target =
                    fs::read_link(self.path_of(path))?.into_os_string().into_encoded_bytes();
                inline(LINK_MODE, target.len() as u64, &mut &target[..])
            }
            Source::Git(StoredFile { mode, blob }) => writeln!(out, "M {mode} {blob} \"{quoted}\""),
            Source::Deleted => writeln!(out, "D \"{quoted}\""),
        }
    }

    /// Makes `name` a commit of only these `paths` of the saved commit `whole`.
    pub fn save_part(
        &self,
        name: &str,
        whole: &str,
        message: &str,
        paths: &[&GitPath],
    ) -> Result<()> {
        let listing = self.output(&["ls-tree", "-r", "-z", whole])?;
        let mut files: Vec<_> = paths.iter().map(|&path| (path, Source::Deleted)).collect();
        files.sort_by_key(|file| file.0);
        for entry in fields(&listing) {
            let Some(tab) = memchr::memchr(b'\t', entry) else { continue };
            let facts = String::from_utf8_lossy(&entry[..tab]);
            if let Ok(at) = files.binary_search_by_key(&&entry[tab + 1..], |file| file.0)
                && let [mode, _, blob] = Vec::from_iter(facts.split(' '))[..]
            {
                files[at].1 =
                    Source::Git(StoredFile { mode: mode.to_owned(), blob: blob.to_owned() });
            }
        }
        self.save(name, Some(&format!("{whole}~")), message, &files)
    }

    /// Whether the saved commit `name` changes no file. In doubt it does change one.
    pub fn changes_nothing(&self, name: &str) -> bool {
        self.output(&["diff-tree", "--no-commit-id", name]).is_ok_and(|files| files.is_empty())
    }

    /// Takes new files out of the index, and leaves the work tree as it is.
    pub fn unstage(&self, paths: &[&GitPath]) -> Result<()> {
        self.with_paths(&["update-index", "--force-remove", "-z", "--stdin"], paths)
    }

    /// Makes tracked files as they were last committed.
    pub fn restore(&self, paths: &[&GitPath]) -> Result<()> {
        let restore = "restore --source=HEAD --staged --worktree --no-recurse-submodules \
            --pathspec-from-file=- --pathspec-file-nul";
        self.with_paths(&Vec::from_iter(restore.split_whitespace()), paths)
    }

    fn with_paths(&self, arguments: &[&str], paths: &[&GitPath]) -> Result<()> {
        let write = |out: &mut dyn Write| {
            paths.iter().try_for_each(|path| out.write_all(path).and_then(|()| out.write_all(&[0])))
        };
        if paths.is_empty() { Ok(()) } else { self.feed(arguments, write).map(drop) }
    }

    /// The refs that start with `prefix`, each with when it was saved.
    pub fn saved_refs(&self, prefix: &str) -> Result<Vec<(String, Timestamp)>> {
        let format = "--format=%(committerdate:unix) %(refname)";
        let refs = self.run(&["for-each-ref", format, prefix])?;
        let parse = |line: &str| {
            let (seconds, name) = line.split_once(' ')?;
            Some((
                name.to_owned(),
                Timestamp::from_unix_millis(seconds.parse::<i64>().ok()?.checked_mul(1000)?)?,
            ))
        };
        Ok(refs.lines().filter_map(parse).collect())
    }

    pub fn delete_refs(&self, names: &[&String]) -> Result<()> {
        let write =
            |out: &mut dyn Write| names.iter().try_for_each(|name| writeln!(out, "delete {name}"));
        if names.is_empty() {
            Ok(())
        } else {
            self.feed(&["update-ref", "--stdin"], write).map(drop)
        }
    }
}
