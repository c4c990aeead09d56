//! The journal on disk, its lock, and the snapshot that spares reading it all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::folder::{create_private_folder, open_private, unusable, write_whole};
use super::snapshot;
use crate::memory::{Memory, Outline, Record};

pub const JOURNAL: &str = "journal.jsonl";
const LOCK: &str = "lock";
const SNAPSHOT: &str = "snapshot";
const OUTLINE: &str = "outline";
/// What a file is called until it is whole.
const DRAFT: &str = "draft.tmp";
const GITIGNORE: &str = ".gitignore";
/// Every file that the folder itself may hold.
pub const FILES: [&str; 6] = [JOURNAL, LOCK, SNAPSHOT, OUTLINE, DRAFT, GITIGNORE];

/// The snapshot is written again once this many bytes of journal lie after it, or an eighth of its
/// own size if that is more. Reading a few records is cheaper than writing it on every call.
const SNAPSHOT_LAG: u64 = 4096;
/// How many bytes at each end tell one journal from another.
const FINGERPRINT: u64 = 256;

/// The journal of one state folder.
#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
    /// `None` until the loop's first call.
    file: Option<File>,
    /// The lock, which is held until this is dropped. It is a file of its own, because on Windows
    /// a lock bars readers.
    _lock: Option<File>,
}

/// A journal's memory, and how the journal stood when that was read.
#[derive(Debug, Default)]
pub struct Loaded {
    /// All its records, folded.
    pub memory: Memory,
    /// Whole lines that are no record.
    pub skipped: usize,
    /// The file's length, and where the next record goes: a torn last line lies after it.
    pub length: u64,
    end: u64,
    /// A hash of the first and last few bytes before that, which tells one journal from another.
    fingerprint: u64,
    lacks_newline: bool,
    snapshot_due: u64,
}

impl Journal {
    /// For reading. Nothing is made, and no lock is taken: a record in mid-write reads as torn.
    pub fn open(folder: &Path) -> Result<Self> {
        let file = match File::open(folder.join(JOURNAL)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file.with_context(|| name(folder))?),
        };
        Ok(Self { folder: folder.to_owned(), file, _lock: None })
    }

    /// For writing. Makes the folder if need be, and waits for its lock.
    pub fn lock(folder: &Path) -> Result<Self> {
        let open = || -> io::Result<_> {
            create_private_folder(folder)?;
            let lock = open_private(&folder.join(LOCK))?;
            lock.lock()?;
            Ok((open_private(&folder.join(JOURNAL))?, lock))
        };
        let (file, lock) = open().with_context(|| unusable(folder))?;
        Ok(Self { folder: folder.to_owned(), file: Some(file), _lock: Some(lock) })
    }

    /// Goes on from `last` or else the snapshot, if that is this journal's, with the records after it.
    pub fn load(&self, last: Loaded) -> Result<Loaded> {
        let Some(file) = &self.file else { return Ok(Loaded::default()) };
        let is_ours =
            |it: &Loaded| it.end > 0 && fingerprint(file, it.end).ok() == Some(it.fingerprint);
        let mut loaded = Some(last).filter(is_ours).unwrap_or_else(|| {
            let bytes = fs::read(self.folder.join(SNAPSHOT)).unwrap_or_default();
            let (end, fingerprint, memory) = snapshot::decode(&bytes).unwrap_or_default();
            let decoded = Loaded { memory, end, fingerprint, ..Loaded::default() };
            let loaded = if is_ours(&decoded) { decoded } else { Loaded::default() };
            Loaded { snapshot_due: snapshot_due(loaded.end, bytes.len() as u64), ..loaded }
        });
        self.read_on(&mut loaded, Memory::apply)?;
        loaded.memory.rows.outline = self.outline();
        Ok(loaded)
    }

    /// Reads the records after `loaded`, which `apply` must add to its memory.
    pub fn read_on(
        &self,
        loaded: &mut Loaded,
        mut apply: impl FnMut(&mut Memory, &Record),
    ) -> Result<()> {
        let Some(mut file) = self.file.as_ref() else { return Ok(()) };
        let mut read = || {
            loaded.length = file.seek(SeekFrom::Start(loaded.end))?;
            let (mut lines, mut line) = (BufReader::new(file), Vec::new());
            while lines.read_until(b'\n', &mut line)? > 0 {
                let is_whole = line.ends_with(b"\n");
                loaded.length += line.len() as u64;
                match Record::parse(&line)? {
                    Some(record) => apply(&mut loaded.memory, &record),
                    None if is_whole => {
                        loaded.skipped += usize::from(!line.trim_ascii().is_empty())
                    }
                    None => break,
                }
                (loaded.end, loaded.lacks_newline) = (loaded.length, !is_whole);
                line.clear();
            }
            anyhow::Ok(())
        };
        read().with_context(|| name(&self.folder))
    }

    /// If this journal is new, fills it from `old`, a journal that was deleted while it was open.
    pub(crate) fn restore(&self, mut old: &File) -> Result<()> {
        let copy = |mut file: &File| {
            if file.metadata()?.len() == 0 {
                old.rewind()?;
                io::copy(&mut old, &mut file)?;
            }
            io::Result::Ok(())
        };
        self.file.as_ref().map_or(Ok(()), copy).with_context(|| name(&self.folder))
    }

    /// Ends the lock.
    pub(crate) fn into_file(self) -> Option<File> {
        self.file
    }

    /// Appends `record`, and syncs it to disk if it has an answer. `loaded.memory` must already hold it.
    pub fn append(&self, record: &Record, loaded: &mut Loaded) -> Result<()> {
        let file = self.file.as_ref().context("the journal is not open for writing")?;
        let mut line = if loaded.lacks_newline { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut line, record)?;
        line.push(b'\n');
        let write = |mut file: &File| {
            // Releases before the outline wrote a list without it.
            let lines = FILES.map(|file| format!("/{file}\n")).concat();
            let old = fs::read_to_string(self.folder.join(GITIGNORE)).ok();
            if old.is_none_or(|old| old == lines.replace(&format!("/{OUTLINE}\n"), "")) {
                self.replace(GITIGNORE, |mut file| file.write_all(lines.as_bytes()))?;
            }
            let metadata = file.metadata()?;
            #[cfg(unix)]
            keep_private(file, &metadata);
            if metadata.len() > loaded.end {
                file.set_len(loaded.end)?;
            }
            file.seek(SeekFrom::Start(loaded.end))?;
            file.write_all(&line)?;
            #[cfg(unix)]
            if loaded.end == 0 {
                sync_new_folder(&self.folder);
            }
            if record.answer.is_some() { file.sync_data() } else { Ok(()) }
        };
        // No unit goes out after a failure, so its record must not stay either.
        let written = write(file).inspect_err(|_| drop(file.set_len(loaded.end)));
        written.with_context(|| name(&self.folder))?;

        let end = loaded.end + line.len() as u64;
        (loaded.length, loaded.end, loaded.lacks_newline) = (end, end, false);
        loaded.fingerprint = fingerprint(file, end).unwrap_or_default();
        if end >= loaded.snapshot_due {
            // The record is safe, and the next call can do without a snapshot.
            let folded = (end, loaded.fingerprint, &loaded.memory);
            let size = self.replace(SNAPSHOT, |file| snapshot::encode(file, &folded, true));
            loaded.snapshot_due = snapshot_due(end, size.unwrap_or(0));
        }
        Ok(())
    }

    pub fn outline(&self) -> Outline {
        let bytes = fs::read(self.folder.join(OUTLINE)).unwrap_or_default();
        snapshot::decode(&bytes).unwrap_or_default()
    }

    /// The next call can do without this too.
    pub fn save_outline(&self, loaded: &Loaded) {
        let outline = &loaded.memory.rows.outline;
        let _ = self.replace(OUTLINE, |file| snapshot::encode(file, outline, false));
    }

    fn replace(&self, name: &str, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<u64> {
        write_whole(&self.folder.join(name), &self.folder.join(DRAFT), write)
    }
}

fn snapshot_due(end: u64, size: u64) -> u64 {
    end + SNAPSHOT_LAG.max(size / 8)
}

fn fingerprint(mut file: &File, bytes: u64) -> io::Result<u64> {
    let width = FINGERPRINT.min(bytes);
    let mut ends = vec![0; 2 * width as usize];
    let (first, last) = ends.split_at_mut(width as usize);
    for (start, end) in [(0, first), (bytes - width, last)] {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(end)?;
    }
    Ok(xxh3_64(&ends))
}

fn name(folder: &Path) -> String {
    folder.join(JOURNAL).display().to_string()
}

/// A journal that was copied or restored may have lost its mode.
#[cfg(unix)]
fn keep_private(file: &File, metadata: &fs::Metadata) {
    use std::os::unix::fs::PermissionsExt;
    if metadata.permissions().mode() & 0o077 != 0 {
        // Some file systems have no modes, and that is no reason to stop the loop.
        let _ = file.set_permissions(fs::Permissions::from_mode(0o600));
    }
}

/// A new file survives a power cut only if the folders that lead to it do.
#[cfg(unix)]
fn sync_new_folder(folder: &Path) {
    // The default folder is made two levels deep. Some file systems can't sync a folder.
    for up in [".", "..", "../.."] {
        let _ = File::open(folder.join(up)).and_then(|folder| folder.sync_all());
    }
}
