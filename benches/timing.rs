//! Runs commands in turn, so that a busy moment slows them all alike.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// A program and its arguments, the variables that it gets, and its folder.
pub struct Job(Vec<OsString>, Vec<(&'static str, String)>, PathBuf);

impl Job {
    /// The program is looked up here, so that the search is not timed.
    pub fn new(program: &str) -> Self {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let found = std::env::split_paths(&folders)
            .map(|folder| folder.join(program))
            .find(|path| path.is_file());
        Self(vec![found.map_or(program.into(), OsString::from)], Vec::new(), ".".into())
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self(self.0, self.1, folder.to_owned())
    }

    pub fn arg(mut self, word: impl AsRef<OsStr>) -> Self {
        self.0.push(word.as_ref().into());
        self
    }

    pub fn env(mut self, name: &'static str, value: &str) -> Self {
        self.1.push((name, value.to_owned()));
        self
    }

    pub fn args(self, words: &[&str]) -> Self {
        words.iter().fold(self, Self::arg)
    }

    /// In milliseconds. Output goes to a pipe, since `grep` stops early on `/dev/null`.
    pub fn run(&self) -> f64 {
        let mut command = Command::new(&self.0[0]);
        // Cargo's library path would slow the start of every program, and so flatter the ratios.
        command
            .args(&self.0[1..])
            .current_dir(&self.2)
            .env_remove("LD_LIBRARY_PATH")
            .env("LC_ALL", "C")
            .envs(self.1.clone());
        let start = Instant::now();
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::io::copy(&mut child.stdout.take().unwrap(), &mut std::io::sink()).unwrap();
        let status = child.wait().unwrap();
        let elapsed = start.elapsed();
        assert!(matches!(status.code(), Some(0 | 1 | 3)), "{:?} ended with {status}", self.0);
        elapsed.as_secs_f64() * 1000.0
    }
}

/// The median time of each job, after one round to warm up.
pub fn medians<'a>(rounds: usize, jobs: impl Iterator<Item = &'a Job>) -> Vec<f64> {
    let mut runs: Vec<_> = jobs.map(|job| (job, Vec::new())).collect();
    for _ in 0..=rounds {
        runs.iter_mut().for_each(|(job, times)| times.push(job.run()));
    }
    let median = |(_, mut times): (_, Vec<f64>)| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + rounds / 2]
    };
    runs.into_iter().map(median).collect()
}

/// Prints each job's time as a multiple of the baseline's.
pub fn report(title: &str, rounds: usize, baseline: (&str, Job), jobs: Vec<(String, Job)>) {
    let times =
        medians(rounds, std::iter::once(&baseline.1).chain(jobs.iter().map(|(_, job)| job)));
    println!("\n{title}; {} {:.2} ms", baseline.0, times[0]);
    for ((name, _), time) in jobs.iter().zip(&times[1..]) {
        println!("  {name:26}{:6.2} x", time / times[0]);
    }
}

/// The most memory that the job or any of its children held. It needs GNU time.
pub fn peak_kib(job: &Job) -> Option<f64> {
    let done =
        Command::new("time").args(["-f", "%M"]).args(&job.0).stdout(Stdio::null()).output().ok()?;
    String::from_utf8_lossy(&done.stderr).lines().last()?.parse().ok()
}
