//! `--check`: runs it, and notices when a unit changes the files that it names.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::Runner;
use super::jobs::NOT_STARTED;
use super::signals::must_end_now;
use crate::calendar::clock::Stopwatch;
use crate::exit::Exit;
use crate::git::work_tree::real_path;
use crate::memory::{Check, Files, TreeEvent};
use crate::process::shell;
use crate::report::progress::Event;
use crate::state::logs::LogKind;

/// A prompt is shown so many bytes of the check's output.
const OUTPUT_BYTES: usize = 6000;
/// So much of each file that the command names is compared.
const COMPARED_BYTES: u64 = 1 << 20;

/// A hash of each file that the check's command names.
pub type NamedFiles = BTreeMap<String, u64>;

impl Runner {
    /// A failure is run once more, so that a flaky check buys no repair.
    pub(super) fn check(&mut self) -> Result<()> {
        self.check_once()?;
        if self.check_fails() { self.check_once() } else { Ok(()) }
    }

    pub(super) fn check_fails(&self) -> bool {
        self.call.check.as_ref().is_some_and(|check| !check.passed)
    }

    pub(super) fn check_once(&mut self) -> Result<()> {
        self.check_is_due = false;
        let Some(command) = self.settings.check.clone().filter(|_| !must_end_now()) else {
            return Ok(());
        };
        let started = Stopwatch::start();
        let (exit, output) = match self.run_job(LogKind::Check, shell(&command), String::new())? {
            Ok((exit, output)) => (exit, output.tail.text(OUTPUT_BYTES, &self.secrets)),
            Err(error) => (NOT_STARTED, error.to_string()),
        };
        if !must_end_now() {
            self.console.print(&Event::checked(exit, started.elapsed()));
            let command = self.secrets.mask(&command).into_owned();
            self.call.check = Some(Check { command, passed: exit == Exit::SUCCESS, output });
            self.look_at_tree(true);
        }
        Ok(())
    }

    pub(super) fn files_of_check(&self) -> NamedFiles {
        let command = self.settings.check.as_deref().unwrap_or_default();
        let words = command.split(|c: char| c.is_whitespace() || "'\";&|<>()=`".contains(c));
        let quoted = command.split(['\'', '"']);
        let hash = |name: &str| {
            let (path, mut bytes) = (Path::new(name), Vec::new());
            let is_own = path.is_file() && Some(real_path(path)) != self.caller.folder.queue;
            let file = is_own.then(|| std::fs::File::open(path))?.ok()?;
            file.take(COMPARED_BYTES).read_to_end(&mut bytes).ok()?;
            Some((name.to_owned(), xxh3_64(&bytes)))
        };
        words.chain(quoted).filter_map(hash).collect()
    }

    pub(super) fn note_changes_to_check(&mut self, before: &NamedFiles) {
        let now = self.files_of_check();
        let changed = before.iter().filter(|&(name, hash)| now.get(name) != Some(hash));
        let files: Files = changed.map(|(name, _)| name.clone()).collect();
        self.call.events.extend((files.count > 0).then_some(TreeEvent::CheckChanged { files }));
    }
}
