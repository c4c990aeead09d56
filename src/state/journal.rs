//! The journal on disk, its lock, and the snapshot that spares reading it all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::folder::{create_private_folder, open_private, unusable};
use super::snapshot::{self, Coverage};
use crate::calendar::Timestamp;
use crate::memory::recent::DAY;
use crate::memory::{Memory, Record};

pub const JOURNAL: &str = "journal.jsonl";
const LOCK: &str = "lock";
const SNAPSHOT: &str = "snapshot";
/// What a file is called until it is whole.
const DRAFT: &str = "draft.tmp";
const GITIGNORE: &str = ".gitignore";
/// Every file that the folder itself may hold.
pub const FILES: [&str; 5] = [JOURNAL, LOCK, SNAPSHOT, DRAFT, GITIGNORE];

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
    /// Where the next record goes: a torn last line lies after it.
    end: u64,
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

    /// Reads the snapshot, if it is intact and is this journal's, and the records after it.
    pub fn load(&self) -> Result<Loaded> {
        let Some(file) = &self.file else { return Ok(Loaded::default()) };
        let bytes = fs::read(self.folder.join(SNAPSHOT)).unwrap_or_default();
        let intact = snapshot::decode(&bytes)
            .filter(|(claimed, _)| coverage(file, claimed.bytes).ok() == Some(*claimed));
        let (covered, mut memory) = intact.unwrap_or_default();
        let read = self.read_from(covered.bytes, |record| memory.apply(&record))?;
        let snapshot_due = covered.bytes + SNAPSHOT_LAG.max(bytes.len() as u64 / 8);
        Ok(Loaded { memory, snapshot_due, ..read })
    }

    /// Calls `visit` with every record, oldest first.
    pub fn each_record(&self, visit: impl FnMut(Record)) -> Result<()> {
        self.read_from(0, visit).map(drop)
    }

    /// The last records, back to 24 hours before `now` or further.
    pub fn last_records(&self, now: Timestamp) -> Result<Vec<Record>> {
        let length = self.length()?;
        let mut reach = 4 * SNAPSHOT_LAG;
        // Looks at two records for each try, so that one with a wrong clock does not mislead.
        while let Some(mut file) = self.file.as_ref().filter(|_| reach < length) {
            file.seek(SeekFrom::Start(length - reach))?;
            let lines = BufReader::new(file).split(b'\n').skip(1).map_while(Result::ok);
            let records = lines.filter_map(|line| Record::parse(&line).ok()?).take(2);
            if records.filter(|record| record.time.plus(DAY) < now).count() == 2 {
                break;
            }
            reach += reach / 2;
        }
        // A start in mid-line costs only that line, which reads as no record.
        let mut records = Vec::new();
        self.read_from(length.saturating_sub(reach), |record| records.push(record))?;
        Ok(records)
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

    pub(crate) fn length(&self) -> io::Result<u64> {
        self.file.as_ref().map_or(Ok(0), |file| Ok(file.metadata()?.len()))
    }

    /// Ends the lock.
    pub(crate) fn into_file(self) -> Option<File> {
        self.file
    }

    /// Appends `record` and syncs it to disk. `loaded.memory` must already hold it.
    pub fn append(&self, record: &Record, loaded: &Loaded) -> Result<()> {
        let file = self.file.as_ref().context("the journal is not open for writing")?;
        let mut line = if loaded.lacks_newline { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut line, record)?;
        line.push(b'\n');
        let write = |mut file: &File| {
            if !self.folder.join(GITIGNORE).exists() {
                self.write_whole(
                    GITIGNORE,
                    FILES.map(|file| format!("/{file}\n")).concat().as_bytes(),
                )?;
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
            file.sync_data()
        };
        // No unit goes out after a failure, so its record must not stay either.
        write(file)
            .inspect_err(|_| drop(file.set_len(loaded.end)))
            .with_context(|| name(&self.folder))?;

        let end = loaded.end + line.len() as u64;
        if end >= loaded.snapshot_due
            && let Some(bytes) = coverage(file, end)
                .ok()
                .and_then(|covered| snapshot::encode(covered, &loaded.memory))
        {
            // The record is safe, and the next call can do without a snapshot.
            let _ = self.write_whole(SNAPSHOT, &bytes);
        }
        Ok(())
    }

    fn read_from(&self, start: u64, visit: impl FnMut(Record)) -> Result<Loaded> {
        let Some(mut file) = self.file.as_ref() else { return Ok(Loaded::default()) };
        let read = || {
            file.seek(SeekFrom::Start(start))?;
            read_records(BufReader::new(file), start, visit)
        };
        read().with_context(|| name(&self.folder))
    }

    fn write_whole(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let draft = self.folder.join(DRAFT);
        let mut file = open_private(&draft)?;
        file.set_len(0)?;
        file.write_all(bytes)?;
        drop(file);
        fs::rename(draft, self.folder.join(name))
    }
}

/// Reads the lines of a journal from offset `start` on.
fn read_records(
    mut lines: impl BufRead,
    start: u64,
    mut visit: impl FnMut(Record),
) -> Result<Loaded> {
    let mut read = Loaded { end: start, ..Loaded::default() };
    let mut line = Vec::new();
    while lines.read_until(b'\n', &mut line)? > 0 {
        let is_whole = line.ends_with(b"\n");
        match Record::parse(&line)? {
            Some(record) => visit(record),
            None if is_whole => read.skipped += usize::from(!line.trim_ascii().is_empty()),
            None => break,
        }
        read.end += line.len() as u64;
        read.lacks_newline = !is_whole;
        line.clear();
    }
    Ok(read)
}

fn coverage(mut file: &File, bytes: u64) -> io::Result<Coverage> {
    let width = FINGERPRINT.min(bytes);
    let mut ends = vec![0; 2 * width as usize];
    let (first, last) = ends.split_at_mut(width as usize);
    for (start, end) in [(0, first), (bytes - width, last)] {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(end)?;
    }
    Ok(Coverage { bytes, fingerprint: xxh3_64(&ends) })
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
