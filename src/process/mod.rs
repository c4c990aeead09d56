//! Runs a program under a time limit, together with all that it starts.

pub mod notify;
#[cfg(unix)]
mod orphans;
mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(unix)]
mod watchdog;

use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use output::Capture;
pub use output::Output;
pub use system::Supervisor;

use crate::calendar::clock::{Stopwatch, nap};
use crate::exit::Exit;

/// A wait looks again after this long at most. The runner's signal thread cuts it short.
const LONGEST_NAP: Duration = Duration::from_millis(250);

/// A program to run.
pub struct Job {
    pub command: Command,
    /// For its standard input.
    pub input: String,
    pub output: Output,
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

impl Supervisor {
    /// `watch` is shown the output several times a second. It ends the job by saying how.
    pub fn run(
        &mut self,
        job: Job,
        limit: Duration,
        mut watch: impl FnMut(&Output) -> Option<Exit>,
    ) -> io::Result<(Exit, Output)> {
        let (mut child, capture) = start(job)?;
        let id = child.id();
        self.begin(id);
        let exit = wait(&mut *child, limit, || {
            self.tidy(id);
            watch(&capture.so_far())
        });
        self.end(&mut *child);
        Ok((exit?, capture.finish()))
    }
}

fn start(job: Job) -> io::Result<(Box<dyn ChildWrapper>, Capture)> {
    let Job { mut command, input, output } = job;
    let capture = Capture::start(command.stdin(Stdio::piped()), output)?;
    let mut command = CommandWrap::from(command);
    system::isolate(&mut command);
    let mut child = command.spawn()?;
    if let Some(mut stdin) = child.stdin().take() {
        // A program that reads no input must not hold us up, and is not at fault.
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    Ok((child, capture))
}

/// Runs a job that may leave work going on in the background, as a mailer does.
fn run_unsupervised(job: Job, limit: Duration) -> io::Result<(Exit, Output)> {
    let (mut child, capture) = start(job)?;
    // It runs beside the loop, whose clock a test may move at any moment.
    let started = Instant::now();
    let exit =
        wait(&mut *child, Duration::MAX, || (started.elapsed() > limit).then_some(Exit::TimedOut))?;
    if exit == Exit::TimedOut {
        system::end(&mut *child);
    }
    Ok((exit, capture.finish()))
}

fn wait(
    child: &mut dyn ChildWrapper,
    limit: Duration,
    mut ends_now: impl FnMut() -> Option<Exit>,
) -> io::Result<Exit> {
    let started = Stopwatch::start();
    loop {
        if let Some(status) = child.inner_mut().try_wait()? {
            return Ok(exit_of(status));
        }
        let elapsed = started.elapsed();
        if elapsed >= limit {
            return Ok(Exit::TimedOut);
        }
        if let Some(exit) = ends_now() {
            return Ok(exit);
        }
        nap(elapsed.clamp(Duration::from_millis(5), LONGEST_NAP).min(limit - elapsed));
    }
}

fn exit_of(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::from_status(status.code().unwrap_or(1))
}
