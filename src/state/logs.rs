//! A log for each unit, and for the latest probe and check after it. The oldest are deleted, so that
//! the folder stays small.

use std::collections::VecDeque;
use std::fs;
use std::io;
use std::path::PathBuf;

use super::folder::{Folder, write_whole};
use crate::log::LogWriter;
use crate::secrets::Secrets;

pub const LOGS: &str = "logs";
const MASKS: &str = "masks";
const MOST_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LogKind {
    Unit,
    Probe,
    Check,
}

pub fn log_name(number: u64, kind: LogKind) -> String {
    let end = match kind {
        LogKind::Unit => "",
        LogKind::Probe => "-probe",
        LogKind::Check => "-check",
    };
    format!("{number:06}{end}.log")
}

impl Folder {
    /// The log that belongs to the unit with this `number`, if it is there.
    pub fn log(&self, number: u64, kind: LogKind) -> Option<PathBuf> {
        Some(self.path.join(LOGS).join(log_name(number, kind))).filter(|path| path.exists())
    }

    /// What the runners that wrote the logs have masked.
    pub fn secrets(&self) -> Secrets {
        let bytes = fs::read(self.path.join(LOGS).join(MASKS)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Lets `--log` mask a runner's `secrets`, in a terminal that does not have them.
    fn add_secrets(&self, secrets: &Secrets) -> io::Result<()> {
        let known = self.secrets();
        let all = known.clone().with(secrets.clone());
        if all != known {
            let path = self.subfolder(LOGS)?.join(MASKS);
            let draft = path.with_extension(std::process::id().to_string());
            write_whole(&path, &draft, |file| Ok(serde_json::to_writer(file, &all)?))?;
        }
        Ok(())
    }
}

/// Oldest first, with their sizes. That of the last is not yet known.
pub struct Logs(VecDeque<(PathBuf, u64)>);

impl Logs {
    pub fn open(folder: &Folder) -> Self {
        let entries = fs::read_dir(folder.path.join(LOGS)).into_iter().flatten().flatten();
        let logs = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "log"));
        let mut files: Vec<_> =
            logs.filter_map(|log| Some((log.metadata().ok()?, log.path()))).collect();
        files.sort_by_key(|(metadata, _)| metadata.modified().ok());
        Self(files.into_iter().map(|(metadata, path)| (path, metadata.len())).collect())
    }

    pub fn create(
        &mut self,
        folder: &Folder,
        number: u64,
        kind: LogKind,
        secrets: &Secrets,
    ) -> io::Result<LogWriter> {
        folder.add_secrets(secrets)?;
        let (files, path) = (&mut self.0, folder.subfolder(LOGS)?.join(log_name(number, kind)));
        if let Some((path, size)) = files.back_mut() {
            *size = path.metadata().map_or(0, |metadata| metadata.len());
        }
        files.retain(|file| file.0.as_os_str() != path.as_os_str());
        let mut total: u64 = files.iter().map(|(_, size)| size).sum();
        while (total > MOST_BYTES || files.len() >= MOST_FILES)
            && let Some((oldest, size)) = files.pop_front()
        {
            // Another worker's runner may have deleted it.
            let _ = fs::remove_file(oldest);
            total -= size;
        }
        let log = LogWriter::create(&path)?;
        files.push_back((path, 0));
        Ok(log)
    }
}
