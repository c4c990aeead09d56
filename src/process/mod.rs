//! Runs a program under a time limit, together with all that it starts.

pub mod notify;
#[cfg(target_os = "linux")]
mod orphans;
mod output;
#[cfg(unix)]
mod watchdog;

use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub use output::Tail;

use crate::memory::Exit;

/// How long a process has to end by itself after SIGTERM.
#[cfg(unix)]
const GRACE: Duration = Duration::from_secs(2);
/// A wait looks again after this long at most. The runner's signal thread cuts it short.
const LONGEST_NAP: Duration = Duration::from_millis(250);

/// A program to run.
pub struct Job {
    pub command: Command,
    /// For its standard input.
    pub input: String,
    /// For its standard output and error.
    pub log: Option<File>,
    pub limit: Duration,
}

pub struct Finished {
    /// As a shell gives it.
    pub status: i32,
    pub output: Tail,
}

/// `script`, for the system's shell.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "/bin/sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), script);
    #[cfg(not(windows))]
    command.args(["-c", script]);
    command
}

/// Makes sure that nothing which a job starts outlives it. A process has one at most.
pub struct Supervisor {
    #[cfg(unix)]
    watchdog: watchdog::Watchdog,
}

impl Supervisor {
    pub fn start() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        orphans::adopt_them();
        Ok(Self {
            #[cfg(unix)]
            watchdog: watchdog::Watchdog::start()?,
        })
    }

    /// `may_go_on` is asked several times a second. The status is 143 if it says no.
    pub fn run(&mut self, job: Job, mut may_go_on: impl FnMut() -> bool) -> io::Result<Finished> {
        let (limit, (mut child, output)) = (job.limit, start(job)?);
        #[cfg(unix)]
        self.watchdog.guard(Some(child.id()));
        let spared = [child.id(), self.own_child()];
        let status = wait(&mut *child, limit, || {
            signal_orphans(&spared, None);
            may_go_on()
        });
        end(&mut *child, Some(&spared));
        #[cfg(unix)]
        self.watchdog.guard(None);
        Ok(Finished { status: status?, output: output.finish() })
    }

    fn own_child(&self) -> u32 {
        #[cfg(unix)]
        return self.watchdog.id();
        #[cfg(not(unix))]
        0
    }
}

/// Runs a job that may leave work going on in the background, as a mailer does.
fn run_unsupervised(job: Job) -> io::Result<Finished> {
    let (limit, (mut child, output)) = (job.limit, start(job)?);
    let status = wait(&mut *child, limit, || true)?;
    if status == Exit::TIMED_OUT {
        end(&mut *child, None);
    }
    Ok(Finished { status, output: output.finish() })
}

/// The job gets a session of its own, so that Ctrl-C reaches only us, and it can't wait on the terminal.
fn start(job: Job) -> io::Result<(Box<dyn ChildWrapper>, output::Capture)> {
    let Job { mut command, input, log, .. } = job;
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.wrap(process_wrap::std::CreationFlags(CREATE_NEW_PROCESS_GROUP));
        command.wrap(process_wrap::std::JobObject);
    }
    let mut child = command.spawn()?;
    if let Some(mut stdin) = child.stdin().take() {
        // A program that reads no input must not hold us up, and is not at fault.
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    Ok((child, output::Capture::start(reader, log)?))
}

fn wait(
    child: &mut dyn ChildWrapper,
    limit: Duration,
    mut may_go_on: impl FnMut() -> bool,
) -> io::Result<i32> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.inner_mut().try_wait()? {
            return Ok(shell_status(status));
        }
        let elapsed = started.elapsed();
        let Some(left) = limit.checked_sub(elapsed) else { return Ok(Exit::TIMED_OUT) };
        if !may_go_on() {
            return Ok(Exit::SIGTERM);
        }
        thread::park_timeout(elapsed.clamp(Duration::from_millis(5), LONGEST_NAP).min(left));
    }
}

fn shell_status(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

/// Ends the child's group: first by asking, and then by force. With `spared`, also our other
/// children but those.
#[cfg(unix)]
fn end(child: &mut dyn ChildWrapper, spared: Option<&[u32]>) {
    use nix::sys::signal::Signal::{SIGKILL, SIGTERM};
    let (started, mut signal) = (Instant::now(), Some(SIGTERM));
    while started.elapsed() < 2 * GRACE {
        let _ = child.inner_mut().try_wait();
        let has_orphans = spared.is_some_and(|spared| signal_orphans(spared, signal));
        let group = nix::unistd::Pid::from_raw(child.id().cast_signed());
        if nix::sys::signal::killpg(group, signal).is_err() && !has_orphans {
            return;
        }
        thread::park_timeout(Duration::from_millis(10));
        signal = (started.elapsed() > GRACE).then_some(SIGKILL);
    }
}

#[cfg(not(unix))]
fn end(child: &mut dyn ChildWrapper, _: Option<&[u32]>) {
    let _ = child.start_kill();
}

#[cfg(target_os = "linux")]
use orphans::signal as signal_orphans;

/// Only Linux lets a process adopt what its children leave behind.
#[cfg(not(target_os = "linux"))]
fn signal_orphans(_: &[u32], _: Option<Signal>) -> bool {
    false
}
#[cfg(all(unix, not(target_os = "linux")))]
type Signal = nix::sys::signal::Signal;
#[cfg(not(unix))]
type Signal = ();
