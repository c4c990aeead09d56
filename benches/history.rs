//! The parts that need a long past: a journal of 100,000 records, or 2,000 commits.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use fastrand::Rng;
use refill_loop::internals::{Call, Limits, Memory, Timestamp, choose, end_unit};
use refill_loop::{Answer, Queue, Text, Unit};

use crate::shapes::Shape;
use crate::timing::{Job, peak_kib, report};
use crate::{FORECAST, LOOP, forecast, remembered};

const START_SECONDS: usize = 1_700_000_000;

/// A queue of 25 rows, and the journal of a loop that has closed 100,000 others.
fn long_journal(folder: &Path) -> (PathBuf, PathBuf, Timestamp) {
    let (queue, state) = (folder.join("QUEUE.md"), folder.join("old"));
    let mut rng = Rng::with_seed(1);
    let mut rows: Vec<String> = Vec::new();
    let (mut memory, mut journal) = (Memory::default(), Vec::new());
    let mut now: Timestamp = "2024-01-01T00:00:00Z".parse().unwrap();
    let limits = Limits { max_units: u32::MAX, ..Limits::default() };
    for number in 0..100_000 {
        let markdown = rows.concat();
        let text = Text::decode(markdown.as_bytes()).unwrap();
        now = now.plus(Duration::from_secs(600));
        let mut seen = Queue::read(&text, now.day()).unwrap();
        let call = Call { limits, now, ..Call::default() };
        let mut step = end_unit(&mut memory, &mut seen, &call);
        let answer = choose(&memory, &mut seen, &step.seen, &call);
        step.start(&mut memory, &seen, &call, &answer);
        serde_json::to_writer(&mut journal, &step.record).unwrap();
        journal.push(b'\n');
        if let Answer::Unit(Unit { row: Some(index), .. }) = answer {
            let line = seen.rows()[index].line as usize - 1;
            rows[line] = rows[line].replacen("[ ]", "[x]", 1);
        } else {
            rows = (0..25).map(|row| Shape::Plain.row(&mut rng, number + row)).collect();
        }
    }
    fs::write(&queue, Shape::Plain.queue(25)).unwrap();
    fs::create_dir(&state).unwrap();
    fs::write(state.join("journal.jsonl"), journal).unwrap();
    (queue, state, now)
}

pub fn state(folder: &Path) {
    let (queue, old, now) = long_journal(folder);
    let at_end =
        |job: Job| job.env("REFILL_LOOP_NOW", serde_json::to_value(now).unwrap().as_str().unwrap());
    at_end(Job::new(LOOP).arg(&queue).arg("--state").arg(&old)).run();
    let readers = [
        ("forecast brief", Job::new(FORECAST).args(&["--format", "brief"])),
        ("--status", Job::new(LOOP).arg("--status")),
    ];
    let readers = readers
        .map(|(name, job)| (name.to_owned(), at_end(job.arg(&queue).arg("--state").arg(&old))));
    report(
        "After 100,000 units, 144 of them in the last day",
        200,
        ("cat", Job::new("cat").arg(&queue)),
        readers.into(),
    );

    // A driver's call asks git where the project stands.
    let in_git = folder.join("git");
    commit_versions(&in_git, 1);
    fs::copy(&queue, in_git.join("QUEUE.md")).unwrap();
    let driver = remembered(&in_git.join("QUEUE.md"), &folder.join("git-state"), "sh");
    let jobs = vec![
        ("new journal, in git".to_owned(), driver),
        ("100,000 records".to_owned(), remembered(&queue, &old, "text")),
    ];
    report(
        "A call with --state",
        200,
        ("new journal", remembered(&queue, &folder.join("new"), "text")),
        jobs,
    );
}

pub fn audit(folder: &Path) {
    commit_versions(folder, 2000);
    let (queue, state, _) = long_journal(folder);
    let jobs = vec![("--audit".to_owned(), forecast(&queue, &["--audit", "--state"]).arg(&state))];
    let jq = Job::new("jq").arg("empty").arg(state.join("journal.jsonl"));
    report("An audit of 100,000 records", 5, ("jq empty", jq), jobs);
}

pub fn replay(folder: &Path) {
    let replay = |versions: usize| {
        let repository = folder.join(versions.to_string());
        commit_versions(&repository, versions);
        Job::new(FORECAST).arg(repository.join("QUEUE.md")).arg("--replay")
    };
    let (short, long, longer) = (replay(200), replay(2000), replay(8000));
    let memory = [&short, &long, &longer].map(|job| peak_kib(job).unwrap_or(f64::NAN) / 1024.0);
    let log =
        Job::new("git").arg("-C").arg(folder.join("2000")).args(&["log", "-p", "--", "QUEUE.md"]);
    report(
        "2,000 versions of 200 rows",
        7,
        ("git log -p", log),
        vec![("--replay".to_owned(), long)],
    );
    println!("  peak memory with git's, at 200, 2,000 and 8,000 versions: {memory:.1?} MiB");
}

/// Makes a repository in which one row changes every two hours.
fn commit_versions(folder: &Path, versions: usize) {
    let git = |words: &[&str]| {
        let mut git = Command::new("git");
        git.arg("-C").arg(folder).args(words);
        git
    };
    fs::create_dir_all(folder).unwrap();
    assert!(git(&["init", "-q", "-b", "main"]).status().unwrap().success());
    let mut import = git(&["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn().unwrap();
    let mut stream = import.stdin.take().unwrap();
    let mut rng = Rng::with_seed(2);
    let mut rows: Vec<_> = (0..200).map(|number| Shape::Plain.row(&mut rng, number)).collect();
    for version in 0..versions {
        let row = &mut rows[version * 7 % 200];
        *row = if row.contains("[ ]") {
            row.replacen("[ ]", "[x]", 1)
        } else {
            Shape::Plain.row(&mut rng, 200 + version)
        };
        let (text, time) = (rows.concat(), START_SECONDS + version * 7200);
        writeln!(
            stream,
            "commit refs/heads/main\ncommitter loop <loop@example.com> {time} +0000\ndata 0"
        )
        .unwrap();
        writeln!(stream, "M 644 inline QUEUE.md\ndata {}\n{text}", text.len()).unwrap();
    }
    drop(stream);
    assert!(import.wait().unwrap().success());
    assert!(git(&["gc", "-q"]).status().unwrap().success());
}
