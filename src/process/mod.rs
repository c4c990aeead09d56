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

use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

pub use output::Tail;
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
    /// For its standard output and error.
    pub log: Option<File>,
    pub limit: Duration,
}

pub struct Finished {
    pub exit: Exit,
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

impl Supervisor {
    /// `may_go_on` is asked several times a second. The job is interrupted if it says no.
    pub fn run(&mut self, job: Job, mut may_go_on: impl FnMut() -> bool) -> io::Result<Finished> {
        let (limit, (mut child, output)) = (job.limit, start(job)?);
        let id = child.id();
        self.begin(id);
        let exit = wait(&mut *child, limit, || {
            self.tidy(id);
            may_go_on()
        });
        self.end(&mut *child);
        Ok(Finished { exit: exit?, output: output.finish() })
    }
}

/// Runs a job that may leave work going on in the background, as a mailer does.
fn run_unsupervised(job: Job) -> io::Result<Finished> {
    let (limit, (mut child, output)) = (job.limit, start(job)?);
    // It runs beside the loop, whose clock a test may move at any moment.
    let started = Instant::now();
    let mut exit = wait(&mut *child, Duration::MAX, || started.elapsed() < limit)?;
    if exit == Exit::Interrupted {
        system::end(&mut *child);
        exit = Exit::TimedOut;
    }
    Ok(Finished { exit, output: output.finish() })
}

fn start(job: Job) -> io::Result<(Box<dyn ChildWrapper>, output::Capture)> {
    let Job { mut command, input, log, .. } = job;
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
    let mut command = CommandWrap::from(command);
    system::isolate(&mut command);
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
) -> io::Result<Exit> {
    let started = Stopwatch::start();
    loop {
        if let Some(status) = child.inner_mut().try_wait()? {
            return Ok(exit_of(status));
        }
        let elapsed = started.elapsed();
        let Some(left) = limit.checked_sub(elapsed).filter(|left| !left.is_zero()) else {
            return Ok(Exit::TimedOut);
        };
        if !may_go_on() {
            return Ok(Exit::Interrupted);
        }
        nap(elapsed.clamp(Duration::from_millis(5), LONGEST_NAP).min(left));
    }
}

fn exit_of(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::from_status(status.code().unwrap_or(1))
}
