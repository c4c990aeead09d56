//! Processes that left their group, as agents' shells and servers do. Linux gives them to us when
//! their parent ends.

use std::fs;

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;

use super::notify::SUBJECT_VARIABLE;

pub fn adopt_them() {
    // Without this, the process group is still ended.
    let _ = nix::sys::prctl::set_child_subreaper(true);
}

/// Reaps this thread's children that have ended, and sends `signal` to the others, but for
/// `spared`. Gives whether there were any.
pub fn signal(spared: &[u32], signal: Option<Signal>) -> bool {
    let children = fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
    let ids = children.split_whitespace().filter_map(|id| id.parse().ok());
    ids.filter(|id| !spared.contains(id)).fold(false, |any, id: u32| {
        let pid = Pid::from_raw(id.cast_signed());
        // One that has just ended may have left children of its own.
        let has_ended = waitpid(pid, Some(WaitPidFlag::WNOHANG)) != Ok(WaitStatus::StillAlive);
        (has_ended || (!is_notifier(id) && kill(pid, signal).is_ok())) | any
    })
}

/// What `--notify` left running may still be delivering its message.
fn is_notifier(id: u32) -> bool {
    let environment = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
    environment.split(|&byte| byte == 0).any(|entry| entry.starts_with(SUBJECT_VARIABLE.as_bytes()))
}
