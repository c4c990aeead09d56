//! Times the release programs beside everyday tools, and prints the ratios.
//!
//! `cargo bench` runs every part. `cargo bench -- large state` runs those parts, and any argument
//! that is a file is timed as a real-sized queue.

mod history;
mod month;
mod projects;
mod runner;
mod shapes;
mod stream;
mod timing;

use std::path::{Path, PathBuf};

use shapes::Shape;
use timing::{Job, medians, peak_kib, report};

const FORECAST: &str = env!("CARGO_BIN_EXE_queue-forecast");
const LOOP: &str = env!("CARGO_BIN_EXE_refill-loop");
const DAY: &str = "2026-09-15";

type Part = (&'static str, fn(&Path));

fn main() {
    let parts: [Part; 11] = [
        ("small", small),
        ("large", large),
        ("days", days),
        ("state", history::state),
        ("replay", history::replay),
        ("audit", history::audit),
        ("runner", runner::runner),
        ("git", runner::git),
        ("stream", stream::stream),
        ("projects", projects::projects),
        ("month", month::month),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    // In memory where possible, so that the disk's own sync is left out.
    let scratch = || tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part(scratch().path());
        }
    }
    for file in wanted.iter().map(Path::new).filter(|file| file.is_file()) {
        beside_cat(&file.display().to_string(), file, scratch().path());
    }
}

fn forecast(queue: &Path, flags: &[&str]) -> Job {
    Job::new(FORECAST).arg(queue).args(&["--date", DAY]).args(flags)
}

fn refill(queue: &Path, flags: &[&str]) -> Job {
    Job::new(LOOP).arg(queue).args(&["--today", DAY]).args(flags)
}

/// A call whose limits are never reached, so that each run hands out a unit and records it.
fn remembered(queue: &Path, state: &Path, format: &str) -> Job {
    let limits = ["--max-tries", "--max-idle", "--max-units", "--same-row-limit"];
    let job = refill(queue, &["--format", format, "--state"]).arg(state);
    limits.iter().fold(job, |job, limit| job.args(&[limit, "1000000"]))
}

/// Every format of both programs, with and without a state folder.
fn every_format(queue: &Path, state: &Path) -> Vec<(String, Job)> {
    let (written, read) = (state.with_extension("written"), state.with_extension("read"));
    remembered(queue, &read, "text").run();
    let mut jobs = Vec::new();
    for format in ["text", "brief", "github", "json", "rows"] {
        jobs.push((format!("forecast {format}"), forecast(queue, &["--format", format])));
    }
    for format in ["text", "json", "sh"] {
        jobs.push((format!("loop {format}"), refill(queue, &["--format", format])));
    }
    for format in ["text", "brief", "github", "json", "rows"] {
        let job = forecast(queue, &["--format", format, "--state"]).arg(&read);
        jobs.push((format!("forecast {format} --state"), job));
    }
    for format in ["text", "json"] {
        let job = refill(queue, &["--status", "--format", format, "--state"]).arg(&read);
        jobs.push((format!("loop --status {format}"), job));
    }
    for format in ["text", "json", "sh", "hook"] {
        jobs.push((format!("loop {format} --state"), remembered(queue, &written, format)));
    }
    jobs
}

fn write_queue(folder: &Path, shape: Shape, rows: usize) -> PathBuf {
    let path = folder.join(format!("{shape:?}-{rows}.md"));
    std::fs::write(&path, shape.queue(rows)).unwrap();
    path
}

fn beside_cat(title: &str, queue: &Path, folder: &Path) {
    let jobs = every_format(queue, &folder.join(queue.file_name().unwrap()));
    report(title, 200, ("cat", Job::new("cat").arg(queue)), jobs);
}

fn small(folder: &Path) {
    let queue = write_queue(folder, Shape::Plain, 25);
    let resume = refill(&queue, &["--resume", "--state"]).arg(folder.join("resumed"));
    remembered(&queue, &folder.join("resumed"), "text").run();
    let failing = forecast(&write_queue(folder, Shape::Postponed, 25), &["--notify", "cat"]);
    let jobs = [
        ("--resume", resume),
        ("--print cron", refill(&queue, &["--print", "cron"])),
        ("forecast --notify cat", failing),
    ];
    let jobs = jobs.map(|(name, job)| (name.to_owned(), job)).into();
    report("Other commands, 25 rows", 200, ("cat", Job::new("cat").arg(&queue)), jobs);
    for shape in Shape::ALL {
        beside_cat(&format!("{shape:?}, 25 rows"), &write_queue(folder, shape, 25), folder);
    }
}

fn large(folder: &Path) {
    for shape in Shape::ALL {
        let [tenth, whole] = [10_000, 100_000].map(|rows| write_queue(folder, shape, rows));
        let mut jobs = Vec::new();
        for queue in [&tenth, &whole] {
            jobs.push((
                "grep -c".to_owned(),
                Job::new("grep").args(&["-c", "-e", r"- \[ \]"]).arg(queue),
            ));
            jobs.extend(every_format(queue, queue));
            let first = refill(queue, &["--peek", "--state"]).arg(folder.join("none"));
            jobs.push(("loop --peek, new state".to_owned(), first));
        }
        let times = medians(5, jobs.iter().map(|(_, job)| job));
        let (small, big) = times.split_at(times.len() / 2);
        let size = whole.metadata().unwrap().len() as f64;
        println!(
            "\n{shape:?}, 10,000 and 100,000 rows ({:.1} MB); grep -c {:.1} and {:.1} ms",
            size / 1e6,
            small[0],
            big[0]
        );
        println!(
            "  {:26}{:>12}{:>12}{:>12}{:>14}",
            "", "10k / grep", "100k / grep", "100k / 10k", "memory / file"
        );
        for (index, (name, job)) in jobs[small.len()..].iter().enumerate().skip(1) {
            let memory = peak_kib(job).map_or(f64::NAN, |kib| kib * 1024.0 / size);
            let ratios = [small[index] / small[0], big[index] / big[0], big[index] / small[index]];
            println!(
                "  {name:26}{:12.1}{:12.1}{:12.1}{memory:14.1}",
                ratios[0], ratios[1], ratios[2]
            );
        }
    }
}

fn days(folder: &Path) {
    for shape in [Shape::Plain, Shape::Nested, Shape::Postponed, Shape::Chain] {
        let queue = write_queue(folder, shape, 10_000);
        let jobs = [&["--days", "365"][..], &["--days", "365", "--pace", "30"]];
        let jobs = jobs.map(|flags| (flags.join(" "), forecast(&queue, flags)));
        report(
            &format!("{shape:?}, 10,000 rows"),
            60,
            ("--days 1", forecast(&queue, &[])),
            jobs.into(),
        );
    }
}
