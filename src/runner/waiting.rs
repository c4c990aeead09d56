//! Waits out a stop, or a fault of the machine's.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Runner;
use super::signals::shutdown;
use crate::calendar::clock::{Stopwatch, nap};
use crate::calendar::{HOUR, Timestamp};
use crate::caller::Caller;
use crate::dispatch::Call;
use crate::forecast::workers::Doing;
use crate::input::Stamp;
use crate::report::alert::{self, AlertText};
use crate::report::progress::Event;
use crate::state::journal::JOURNAL;

const POLL: Duration = Duration::from_secs(1);
const SETTLE: Duration = Duration::from_millis(200);
/// A call that fails is made again this often, and a person is told after this long.
const RETRY: Duration = Duration::from_secs(2);
const LONG_FAILURE: Duration = Duration::from_secs(5 * 60);

impl Runner {
    /// Makes a call, again and again if need be. Gives `None` if a signal comes first.
    pub(super) fn persist<T>(
        &mut self,
        make: impl Fn(&mut Caller, &Call) -> Result<T>,
    ) -> Result<Option<T>> {
        let (started, mut shown, mut has_told) = (Stopwatch::start(), String::new(), false);
        loop {
            self.ensure_project()?;
            let error = match self.keep_lock().and_then(|()| make(&mut self.caller, &self.call)) {
                Ok(result) => return Ok(Some(result)),
                Err(error) => format!("{error:#}"),
            };
            if error != shown {
                let text = format!("{error}; trying again until that is fixed");
                self.console.print(&Event::note("wait", text));
                self.lock.note_error(&error);
            }
            if started.elapsed() > LONG_FAILURE && !std::mem::replace(&mut has_told, true) {
                self.give_up(&error);
            }
            if shutdown().is_some() {
                return Ok(None);
            }
            self.outbox.tick();
            nap(RETRY);
            shown = error;
        }
    }

    fn give_up(&mut self, cause: &str) {
        let message = alert::failure(&self.caller.names.project, "the loop can't go on", cause);
        self.outbox.add(AlertText::Urgent(message.to_plain_text()));
    }

    /// The lock went with the state folder, if that was deleted.
    fn keep_lock(&mut self) -> Result<()> {
        if !self.lock.path.exists() {
            self.lock = self.caller.folder.lock_runner(&self.call.worker)?;
        }
        Ok(())
    }

    /// To go on without it would make a new state folder where the project once was.
    pub(super) fn project_is_there(&self) -> bool {
        let folder = &self.caller.folder;
        std::env::current_dir().is_ok_and(|current| current == self.project)
            && (folder.path.exists()
                || folder.queue.as_deref().and_then(Path::parent).is_some_and(Path::exists))
    }

    pub(super) fn ensure_project(&mut self) -> Result<()> {
        if self.project_is_there() {
            return Ok(());
        }
        let cause = format!(
            "the project of {} was moved or deleted. In its new folder, start the loop again. If it is in your \
             settings, first run there: refill-loop --init AGENT --name {}",
            self.caller.input.name,
            crate::escape::shell_word(&self.caller.names.project)
        );
        self.give_up(&cause);
        bail!(cause)
    }

    /// A `git switch` changes the queue a moment before it changes the branch.
    fn let_edits_settle(&self) {
        let started = Instant::now();
        while started.elapsed() < SETTLE && shutdown().is_none() {
            nap(SETTLE / 4);
        }
    }

    /// Ends at `until`, on a new day, at a signal, when the queue or the journal changes, or after
    /// an hour. `queue` is how it stood before the call read it, so that no edit is missed.
    pub(super) fn sleep(
        &mut self,
        until: Option<Timestamp>,
        label: &str,
        queue: Stamp,
    ) -> Result<()> {
        let (journal, start) = (self.caller.folder.path.join(JOURNAL), Timestamp::now()?);
        let end = until.into_iter().fold(start.plus(HOUR), Timestamp::min);
        loop {
            let now = Timestamp::now()?;
            let has_changed = self.caller.input.stamp() != queue
                || journal.metadata().ok().map(|it| it.len()) != Some(self.caller.loaded.length);
            if self.watcher.is_some() && self.caller.input.stamp() != queue {
                self.let_edits_settle();
            }
            let is_over = !now.is_within(start, end) || now.day() != start.day();
            if has_changed || is_over || shutdown().is_some() {
                return Ok(());
            }
            self.ensure_project()?;
            self.console.show(label, now.since(start), None);
            self.lock.beat_at(now, Doing::Sleeping);
            self.supervisor.tidy(0);
            self.outbox.tick();
            nap(end.since(now).min(POLL));
        }
    }
}
