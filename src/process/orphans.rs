//! Processes that left their group, as agents' shells and servers do. Linux gives them to us when
//! their parent ends. Other systems don't, and there none are ever found.

use std::fs;

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::{Pid, getpgid};

use super::notify::SUBJECT_VARIABLE;

pub struct Orphans {
    /// The children that we had before any job, such as those of a shell that we replaced.
    spared: Vec<Pid>,
    /// Those that have had SIGTERM. Many programs take a second one as an order to skip cleaning up.
    asked: Vec<Pid>,
}

impl Orphans {
    pub fn adopt() -> Self {
        // If this fails, the process group is still ended.
        #[cfg(target_os = "linux")]
        let _ = nix::sys::prctl::set_child_subreaper(true);
        Self { spared: children(), asked: Vec::new() }
    }

    /// Reaps those that have ended. Gives the others, and whether any had. `job` is no orphan.
    pub fn reap(&mut self, job: u32) -> (Vec<Pid>, bool) {
        let is_orphan = |pid: &Pid| pid.as_raw() != job.cast_signed() && !self.spared.contains(pid);
        let is_alive =
            |&pid: &Pid| waitpid(pid, Some(WaitPidFlag::WNOHANG)) == Ok(WaitStatus::StillAlive);
        let (alive, ended): (Vec<_>, Vec<_>) =
            children().into_iter().filter(is_orphan).partition(is_alive);
        self.asked.retain(|pid| alive.contains(pid));
        (alive, !ended.is_empty())
    }

    /// Gives whether to look again. One that has just ended may have left children of its own.
    pub fn signal(&mut self, job: u32, signal: Signal) -> bool {
        let (alive, mut any) = self.reap(job);
        for pid in alive.into_iter().filter(|&pid| !is_notifier(pid) && !is_git_housekeeping(pid)) {
            let is_in_group = getpgid(Some(pid)) == Ok(Pid::from_raw(job.cast_signed()));
            let was_asked = is_in_group || self.asked.contains(&pid);
            any |= kill(pid, (signal == Signal::SIGKILL || !was_asked).then_some(signal)).is_ok();
            self.asked.extend((!was_asked).then_some(pid));
        }
        any
    }
}

/// Those of this thread, so not a `--notify` command that is running.
fn children() -> Vec<Pid> {
    let ids = fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    ids.split_whitespace().filter_map(|id| id.parse().ok()).map(Pid::from_raw).collect()
}

/// A commit starts `git gc` in the background, which leaves a dead pack each time that it is ended.
fn is_git_housekeeping(pid: Pid) -> bool {
    let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let mut words = line.split(|&byte| byte == 0);
    words.next().is_some_and(|program| program == b"git" || program.ends_with(b"/git"))
        && words.any(|word| word == b"gc" || word == b"maintenance")
}

/// What `--notify` left running may still be delivering its message.
fn is_notifier(pid: Pid) -> bool {
    let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    environment.split(|&byte| byte == 0).any(|entry| entry.starts_with(SUBJECT_VARIABLE.as_bytes()))
}
