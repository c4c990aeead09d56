//! The state folder on disk: the journal, its lock, and the snapshot that spares reading it all.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64;

use crate::memory::snapshot::{self, Coverage};
use crate::memory::{Memory, Record};

const JOURNAL: &str = "journal.jsonl";
const LOCK: &str = "lock";
const SNAPSHOT: &str = "snapshot";
/// What a file is called until it is whole.
const DRAFT: &str = "draft.tmp";
const GITIGNORE: &str = ".gitignore";
/// Every file that the folder may hold.
pub const FILES: [&str; 5] = [JOURNAL, LOCK, SNAPSHOT, DRAFT, GITIGNORE];

/// The snapshot is written again once this many bytes of journal lie after it, or an eighth of its
/// own size if that is more. Reading a few records is cheaper than writing it on every call.
const SNAPSHOT_LAG: u64 = 4096;
/// How many bytes at each end tell one journal from another.
const FINGERPRINT: u64 = 256;

/// The journal of one state folder.
pub struct Journal {
    folder: PathBuf,
    /// `None` until the loop's first call.
    file: Option<File>,
    /// The lock, which is held until this is dropped. It is a file of its own, because on Windows
    /// a lock bars readers.
    _lock: Option<File>,
}

/// A journal's memory, and how the journal stood when that was read.
#[derive(Default)]
pub struct Recalled {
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
            let mut builder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(folder)?;
            let lock = private_file(&folder.join(LOCK))?;
            lock.lock()?;
            Ok((private_file(&folder.join(JOURNAL))?, lock))
        };
        let (file, lock) = open()
            .with_context(|| format!("{}: cannot use it as the state folder", folder.display()))?;
        Ok(Self { folder: folder.to_owned(), file: Some(file), _lock: Some(lock) })
    }

    /// The snapshot if it is sound and is this journal's, with the records after it.
    pub fn recall(&self) -> Result<Recalled> {
        let Some(file) = &self.file else { return Ok(Recalled::default()) };
        let bytes = fs::read(self.folder.join(SNAPSHOT)).unwrap_or_default();
        let sound = snapshot::decode(&bytes)
            .filter(|(claimed, _)| coverage(file, claimed.bytes).ok() == Some(*claimed));
        let (covered, mut memory) = sound.unwrap_or_default();
        let read = self.read_from(covered.bytes, |record| memory.apply(&record))?;
        let snapshot_due = covered.bytes + SNAPSHOT_LAG.max(bytes.len() as u64 / 8);
        Ok(Recalled { memory, snapshot_due, ..read })
    }

    /// Calls `visit` with every record, oldest first.
    pub fn each_record(&self, visit: impl FnMut(Record)) -> Result<()> {
        self.read_from(0, visit).map(drop)
    }

    /// The last records, back to one that `is_old_enough` or further.
    pub fn last_records(&self, is_old_enough: impl Fn(&Record) -> bool) -> Result<Vec<Record>> {
        let length =
            self.file.as_ref().map(File::metadata).transpose()?.map_or(0, |file| file.len());
        let mut reach = 4 * SNAPSHOT_LAG;
        loop {
            // A start in mid-line costs only that line, which reads as no record.
            let mut records = Vec::new();
            self.read_from(length.saturating_sub(reach), |record| records.push(record))?;
            if reach >= length || records.first().is_some_and(&is_old_enough) {
                return Ok(records);
            }
            reach *= 4;
        }
    }

    /// Makes `record` last. `recalled.memory` must already hold it.
    pub fn append(&self, record: &Record, recalled: &Recalled) -> Result<()> {
        let file = self.file.as_ref().context("the journal is not open for writing")?;
        let mut line = if recalled.lacks_newline { vec![b'\n'] } else { Vec::new() };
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
            if metadata.len() > recalled.end {
                file.set_len(recalled.end)?;
            }
            file.seek(SeekFrom::Start(recalled.end))?;
            file.write_all(&line)?;
            file.sync_data()
        };
        // No unit goes out after a failure, so its record must not stay either.
        write(file)
            .inspect_err(|_| drop(file.set_len(recalled.end)))
            .with_context(|| name(&self.folder))?;

        let end = recalled.end + line.len() as u64;
        if end >= recalled.snapshot_due
            && let Some(bytes) = coverage(file, end)
                .ok()
                .and_then(|covered| snapshot::encode(covered, &recalled.memory))
        {
            // The record is safe, and the next call can do without a snapshot.
            let _ = self.write_whole(SNAPSHOT, &bytes);
        }
        Ok(())
    }

    fn read_from(&self, start: u64, visit: impl FnMut(Record)) -> Result<Recalled> {
        let Some(mut file) = self.file.as_ref() else { return Ok(Recalled::default()) };
        let read = || {
            file.seek(SeekFrom::Start(start))?;
            read_records(BufReader::new(file), start, visit)
        };
        read().with_context(|| name(&self.folder))
    }

    fn write_whole(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let draft = self.folder.join(DRAFT);
        let mut file = private_file(&draft)?;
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
) -> Result<Recalled> {
    let mut read = Recalled { end: start, ..Recalled::default() };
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

/// The files hold users' text, so only their owner may read them.
fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false).open(path)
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
