//! Ctrl-C and SIGTERM.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread;

use anyhow::Result;

static INTERRUPTS: AtomicU32 = AtomicU32::new(0);
static TERMINATED: AtomicBool = AtomicBool::new(false);

/// How the runner has been told to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// One Ctrl-C.
    AfterUnit,
    /// A second one.
    Interrupted,
    /// SIGTERM.
    Terminated,
}

pub fn ending() -> Option<Ending> {
    match INTERRUPTS.load(SeqCst) {
        _ if TERMINATED.load(SeqCst) => Some(Ending::Terminated),
        0 => None,
        1 => Some(Ending::AfterUnit),
        _ => Some(Ending::Interrupted),
    }
}

pub fn must_end_now() -> bool {
    ending().is_some_and(|ending| ending != Ending::AfterUnit)
}

/// From now on a signal, or the end of a child, unparks this thread.
#[cfg(unix)]
pub fn listen() -> Result<()> {
    use signal_hook::consts::{SIGCHLD, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGCHLD])?;
    let runner = thread::current();
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            INTERRUPTS.fetch_add((signal == SIGINT).into(), SeqCst);
            TERMINATED.fetch_or(signal == SIGTERM, SeqCst);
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
