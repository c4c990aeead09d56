//! The runner and the sample driver, beside a bare shell loop around the same fake agent.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::LOOP;
use crate::timing::{Job, medians, peak_kib, report};

/// Ticks the first open row, which is the one that it was given.
const AGENT: &str = "sed -i '0,/\\[ \\]/s//[x]/' QUEUE.md";
/// Leaves a queue of 25 open rows as long as it was.
const ENDLESS_AGENT: &str = "sed -i \"1d; \\$a - [ ] task $$ $(date +%N)\" QUEUE.md";
/// Moves the clock that a build for the benchmark reads.
const TEN_MINUTES: &str =
    r#"read now _ <clock; printf "%s 0" $((now + 600000)) >next; mv next clock"#;
const BARE_LOOP: &str =
    "i=0; while [ $i -lt 200 ]; do echo prompt | sh agent.sh; i=$((i + 1)); done";
const FLAGS: &str = "--state state --max-units 200 --same-row-limit 0";

/// `script`, in a project with 200 open rows and no state.
fn fresh(folder: &Path, script: &str) -> Job {
    let set_up = format!("cd '{}' && rm -rf state && cp start.md QUEUE.md", folder.display());
    Job::new("sh").args(&["-c", &format!("{set_up} && {script}")])
}

fn write_rows(path: &Path, count: usize) {
    fs::write(
        path,
        (0..count).map(|row| format!("- [ ] (routine) task number {row}\n")).collect::<String>(),
    )
    .unwrap();
}

pub fn runner(folder: &Path) {
    write_rows(&folder.join("start.md"), 200);
    fs::write(folder.join("agent.sh"), AGENT).unwrap();
    let run = |flags| {
        fresh(
            folder,
            &format!("exec '{LOOP}' QUEUE.md {FLAGS} --until-stop {flags} --run sh agent.sh"),
        )
    };
    let driver =
        include_str!("../samples/driver.sh").replace("=refill-loop", &format!("='{LOOP}'"));
    let driver = format!("sleep() {{ exit; }}; AGENT='sh agent.sh'; set -- {FLAGS}\n{driver}");
    let jobs = [
        ("--run", run("")),
        ("--run --check true", run("--check true")),
        ("--run --review 10", run("--review 10 --hours 00:00-24:00 --fallback true")),
        ("samples/driver.sh", fresh(folder, &driver)),
    ];
    report(
        "200 instant units",
        9,
        ("bare loop", fresh(folder, BARE_LOOP)),
        jobs.map(|(name, job)| (name.to_owned(), job)).into(),
    );

    write_rows(&folder.join("start.md"), 10_000);
    let jobs = vec![("--run".to_owned(), run(""))];
    report("The same on 10,000 rows", 3, ("bare loop", fresh(folder, BARE_LOOP)), jobs);

    write_rows(&folder.join("start.md"), 25);
    let peak = |units: usize, agent: &str| {
        let stop = format!("echo >>count; [ $(wc -l <count) -lt {units} ] || kill -s INT $PPID");
        fs::write(folder.join("agent.sh"), format!("{agent}\n{stop}")).unwrap();
        let start = "rm -f count; echo 1789430400000 0 | tr -d '\\n' >clock; export REFILL_LOOP_CLOCK=clock";
        let run = format!(
            "{start}; exec '{LOOP}' QUEUE.md --state state --max-units {units} --run sh agent.sh"
        );
        peak_kib(&fresh(folder, &run)).unwrap_or(f64::NAN) / 1024.0
    };
    let slow_agent = format!("{ENDLESS_AGENT}\n{TEN_MINUTES}");
    println!(
        "  peak memory after 200 and 10,000 units of ten minutes: {:.1} and {:.1} MiB; with all in one day: {:.1} MiB",
        peak(200, &slow_agent),
        peak(10_000, &slow_agent),
        peak(10_000, ENDLESS_AGENT)
    );
    println!("  CPU time of a runner asleep for 20 s: {:.1} ms", sleeping(folder));
}

/// The same in git, with an agent that commits, and in a tree of 20,000 files.
pub fn git(folder: &Path) {
    const SET_UP: &str = "git init -q . && git config user.name loop && git config user.email loop@example.com \
        && git add . && git commit -qm start && git tag start";
    let in_tree = |name: &str, script: &str| {
        let fresh = format!("cd '{}' && rm -rf .git/refill-loop", folder.join(name).display());
        Job::new("sh").args(&["-c", &format!("{fresh} && {script}")])
    };
    let runner = |units: usize, agent: &str| {
        format!(
            "exec '{LOOP}' QUEUE.md --max-units {units} --max-idle 999 --until-stop --run {agent}"
        )
    };
    for (name, files) in [("small", 0), ("large", 20_000)] {
        (0..200).for_each(|number| {
            fs::create_dir_all(folder.join(format!("{name}/{number}"))).unwrap()
        });
        (0..files).for_each(|file| {
            fs::write(folder.join(format!("{name}/{}/{file}", file % 200)), file.to_string())
                .unwrap()
        });
        write_rows(&folder.join(name).join("QUEUE.md"), 200);
        fs::write(folder.join(name).join("agent.sh"), format!("{AGENT}; git commit -qam done"))
            .unwrap();
        in_tree(name, SET_UP).run();
    }
    let from_start =
        |script: &str| in_tree("small", &format!("git reset -q --hard start && {script}"));
    let jobs = vec![("--run".to_owned(), from_start(&runner(200, "sh agent.sh")))];
    report("200 instant units that each commit", 5, ("bare loop", from_start(BARE_LOOP)), jobs);

    for files in [1, 1000] {
        let leave = format!("seq -f left%g {files} | xargs touch");
        let stash = format!("for row in $(seq 10); do {leave}; git stash -qu; done");
        let run = runner(10, &format!("sh -c '{leave}'")).replace("--run", "--max-tries 1 --run");
        let title = format!("10 tries that each leave {files} files");
        report(
            &title,
            5,
            ("git stash -u", from_start(&stash)),
            vec![("--run".to_owned(), from_start(&run))],
        );
    }

    // Git reads again each file that is as new as its index.
    in_tree("large", "sleep 2; git status").run();
    let jobs = [in_tree("large", "exec git status"), in_tree("large", &runner(20, "true"))];
    let times = medians(5, jobs.iter());
    println!(
        "\nA unit on 20,000 files; git status {:.1} ms\n  {:26}{:6.2} x",
        times[0],
        "--run",
        times[1] / 20.0 / times[0]
    );
}

/// From Linux's `/proc`.
fn sleeping(folder: &Path) -> f64 {
    let mut command = Command::new(LOOP);
    command.args(["start.md", "--max-units", "1", "--run", "true"]).current_dir(folder);
    let mut runner = command.stdout(Stdio::null()).spawn().unwrap();
    let cpu_after = |seconds| {
        std::thread::sleep(Duration::from_secs(seconds));
        let stat =
            fs::read_to_string(format!("/proc/{}/schedstat", runner.id())).unwrap_or_default();
        stat.split(' ').next().and_then(|nanoseconds| nanoseconds.parse().ok()).unwrap_or(f64::NAN)
            / 1e6
    };
    let (before, after) = (cpu_after(1), cpu_after(20));
    runner.kill().and_then(|()| runner.wait()).unwrap();
    after - before
}
