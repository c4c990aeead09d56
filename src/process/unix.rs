//! Ends a job and all that it started, on Unix.

use std::io;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use process_wrap::std::{ChildWrapper, CommandWrap, ProcessSession};

use super::orphans::Orphans;
use super::watchdog::Watchdog;

/// How long a process has to end by itself after SIGTERM.
const GRACE: Duration = Duration::from_secs(2);

/// In a session of its own, a job gets no Ctrl-C, and can't wait on the terminal.
pub fn isolate(command: &mut CommandWrap) {
    command.wrap(ProcessSession);
}

/// Makes sure that nothing which a job starts outlives it. A process has one at most.
pub struct Supervisor {
    watchdog: Watchdog,
    orphans: Orphans,
}

impl Supervisor {
    pub fn start() -> io::Result<Self> {
        Ok(Self { watchdog: Watchdog::start()?, orphans: Orphans::adopt() })
    }

    pub(super) fn begin(&mut self, child: u32) {
        self.watchdog.guard(Some(child));
    }

    /// Reaps the processes that have ended, but for `child`.
    pub fn tidy(&mut self, child: u32) {
        self.orphans.reap(child);
    }

    pub(super) fn end(&mut self, child: &mut dyn ChildWrapper) {
        let id = child.id();
        end_with(child, |signal| self.orphans.signal(id, signal));
        self.watchdog.guard(None);
    }
}

/// Ends the child's process group.
pub fn end(child: &mut dyn ChildWrapper) {
    end_with(child, |_| false);
}

/// First by asking, and then by force. `signal_others` gives whether there were any.
fn end_with(child: &mut dyn ChildWrapper, mut signal_others: impl FnMut(Signal) -> bool) {
    let (started, group) = (Instant::now(), Pid::from_raw(child.id().cast_signed()));
    let _ = killpg(group, Signal::SIGTERM);
    while started.elapsed() < 2 * GRACE {
        let _ = child.inner_mut().try_wait();
        let force = (started.elapsed() > GRACE).then_some(Signal::SIGKILL);
        let has_others = signal_others(force.unwrap_or(Signal::SIGTERM));
        if killpg(group, force).is_err() && !has_others {
            return;
        }
        std::thread::park_timeout(Duration::from_millis(10));
    }
}
