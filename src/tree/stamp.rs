//! Tells whether a file has changed, without reading it.

use std::fs::Metadata;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::git::{Entry, Repository, Source};

/// A file keeps this when it is renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileStamp {
    pub kind: FileKind,
    pub size: u64,
    /// Seconds and nanoseconds, on either side of 1970.
    modified: (u64, u32),
    inode: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FileKind {
    Plain,
    Executable,
    Link,
    /// A nested repository, a pipe, or something that can't be looked at.
    Other,
}

impl FileStamp {
    /// `None` where git sees no file: nothing is there, a folder is, or the way leads through a link.
    pub fn of(repository: &Repository, path: &[u8]) -> Option<Self> {
        let other = Self { kind: FileKind::Other, size: 0, modified: (0, 0), inode: 0 };
        if path.ends_with(b"/") {
            return Some(other);
        }
        if first_obstacle(repository, path).is_some() {
            return None;
        }
        let metadata = match repository.path_of(path).symlink_metadata() {
            Ok(metadata) if metadata.is_dir() => return None,
            Ok(metadata) => metadata,
            Err(error) => return (error.kind() != std::io::ErrorKind::NotFound).then_some(other),
        };
        let since = metadata.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH);
        let since = since.unwrap_or_else(|before| before.duration());
        let (is_executable, inode) = mode_and_inode(&metadata);
        let kind = match metadata.file_type() {
            kind if kind.is_symlink() => FileKind::Link,
            kind if !kind.is_file() => FileKind::Other,
            _ if is_executable => FileKind::Executable,
            _ => FileKind::Plain,
        };
        Some(Self {
            kind,
            size: metadata.len(),
            modified: (since.as_secs(), since.subsec_nanos()),
            inode,
        })
    }
}

/// How to save a file with this stamp, if that can be done.
pub fn source(entry: &Entry, stamp: Option<FileStamp>) -> Option<Source> {
    match stamp.map(|stamp| stamp.kind) {
        _ if entry.is_submodule => None,
        None => Some(Source::Deleted),
        Some(FileKind::Plain) => Some(Source::File { is_executable: false }),
        Some(FileKind::Executable) => Some(Source::File { is_executable: true }),
        Some(FileKind::Link) => Some(Source::Link),
        Some(FileKind::Other) => None,
    }
}

/// The folders that lead to `path`, outermost first.
pub fn folders(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', path).map(|slash| &path[..slash])
}

/// The file or link that stands where `path` needs a folder.
pub fn first_obstacle<'p>(repository: &Repository, path: &'p [u8]) -> Option<&'p [u8]> {
    folders(path)
        .find(|folder| repository.path_of(folder).symlink_metadata().is_ok_and(|it| !it.is_dir()))
}

#[cfg(unix)]
fn mode_and_inode(metadata: &Metadata) -> (bool, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.mode() & 0o100 != 0, metadata.ino())
}

#[cfg(not(unix))]
fn mode_and_inode(_: &Metadata) -> (bool, u64) {
    (false, 0)
}
