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

pub use output::{Output, Reader};
pub use system::Supervisor;

use crate::calendar::clock::{Stopwatch, nap};
use crate::exit::Exit;
use crate::log::LogWriter;
use crate::stream::Channel;

/// A wait looks again after this long at most. The runner's signal thread cuts it short.
const LONGEST_NAP: Duration = Duration::from_millis(250);

/// A program to run.
pub struct Job<R> {
    pub command: Command,
    /// For its standard input.
    pub input: String,
    /// For its standard output and error.
    pub reader: R,
    pub log: Option<LogWriter>,
    pub limit: Duration,
}

pub struct Finished<R> {
    pub exit: Exit,
    pub output: R,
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
    pub fn run<R: Reader>(
        &mut self,
        job: Job<R>,
        mut watch: impl FnMut(&Output<R>) -> Option<Exit>,
    ) -> io::Result<Finished<R>> {
        let (limit, (mut child, output)) = (job.limit, start(job)?);
        let id = child.id();
        self.begin(id);
        let exit = wait(&mut *child, limit, || {
            self.tidy(id);
            output.inspect(&mut watch)
        });
        self.end(&mut *child);
        Ok(Finished { exit: exit?, output: output.finish()? })
    }
}

/// Runs a job that may leave work going on in the background, as a mailer does.
fn run_unsupervised<R: Reader>(job: Job<R>) -> io::Result<Finished<R>> {
    let (limit, (mut child, output)) = (job.limit, start(job)?);
    // It runs beside the loop, whose clock a test may move at any moment.
    let started = Instant::now();
    let exit =
        wait(&mut *child, Duration::MAX, || (started.elapsed() > limit).then_some(Exit::TimedOut))?;
    if exit == Exit::TimedOut {
        system::end(&mut *child);
    }
    Ok(Finished { exit, output: output.finish()? })
}

fn start<R: Reader>(job: Job<R>) -> io::Result<(Box<dyn ChildWrapper>, output::Capture<R>)> {
    let Job { mut command, input, reader, log, .. } = job;
    let (pipe, stdout) = io::pipe()?;
    let mut pipes = vec![(Channel::Stdout, pipe)];
    let stderr = match R::READS_APART.then(io::pipe).transpose()? {
        Some((pipe, stderr)) => {
            pipes.push((Channel::Stderr, pipe));
            stderr
        }
        None => stdout.try_clone()?,
    };
    command.stdin(Stdio::piped()).stdout(stdout).stderr(stderr);
    let mut command = CommandWrap::from(command);
    system::isolate(&mut command);
    let mut child = command.spawn()?;
    if let Some(mut stdin) = child.stdin().take() {
        // A program that reads no input must not hold us up, and is not at fault.
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    Ok((child, output::Capture::start(pipes, reader, log)?))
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
        let Some(left) = limit.checked_sub(elapsed).filter(|left| !left.is_zero()) else {
            return Ok(Exit::TimedOut);
        };
        if let Some(exit) = ends_now() {
            return Ok(exit);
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
