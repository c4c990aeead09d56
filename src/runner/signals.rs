//! Ctrl-C, SIGTERM and SIGHUP.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;

use anyhow::Result;

static INTERRUPTS: AtomicU32 = AtomicU32::new(0);
static TERMINATED: AtomicBool = AtomicBool::new(false);

/// How the runner has been told to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shutdown {
    /// One Ctrl-C.
    AfterUnit,
    /// A second one.
    Interrupted,
    /// SIGTERM or SIGHUP.
    Terminated,
}

pub fn shutdown() -> Option<Shutdown> {
    match INTERRUPTS.load(SeqCst) {
        _ if TERMINATED.load(SeqCst) => Some(Shutdown::Terminated),
        0 => None,
        1 => Some(Shutdown::AfterUnit),
        _ => Some(Shutdown::Interrupted),
    }
}

pub fn must_end_now() -> bool {
    shutdown().is_some_and(|shutdown| shutdown != Shutdown::AfterUnit)
}

/// From now on a signal, or the end of a child, unparks this thread.
#[cfg(unix)]
pub fn listen() -> Result<()> {
    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    // Under `nohup` a child inherits that SIGHUP is ignored, and so survives its own.
    let is_ignored =
        crate::process::shell("kill -s HUP $$").output().is_ok_and(|it| it.status.success());
    let wanted = [SIGINT, SIGTERM, SIGCHLD].into_iter().chain((!is_ignored).then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    let runner = thread::current();
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            INTERRUPTS.fetch_add((signal == SIGINT).into(), SeqCst);
            TERMINATED.fetch_or(matches!(signal, SIGTERM | SIGHUP), SeqCst);
            runner.unpark();
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn listen() -> Result<()> {
    let runner = thread::current();
    Ok(ctrlc::set_handler(move || {
        INTERRUPTS.fetch_add(1, SeqCst);
        runner.unpark();
    })?)
}
