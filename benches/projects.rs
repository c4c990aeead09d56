//! The commands that read the settings, with one project and with twenty.

use std::fs;
use std::path::Path;

use crate::shapes::Shape;
use crate::timing::{Job, report};
use crate::{FORECAST, LOOP};

pub fn projects(folder: &Path) {
    let job = |program: &str, count: usize, project: usize, flags: &[&str]| {
        let settings = folder.join(format!("{count}.toml"));
        let job = Job::new(program).env("REFILL_LOOP_CONFIG", settings.to_str().unwrap());
        job.in_folder(&folder.join(format!("project-{project}"))).args(flags)
    };
    for project in 0..20 {
        let dir = folder.join(format!("project-{project}"));
        fs::create_dir(&dir).unwrap();
        fs::write(dir.join("QUEUE.md"), Shape::Plain.queue(25)).unwrap();
        for count in [1, 20].into_iter().filter(|&count| project < count) {
            job(LOOP, count, project, &["--init", "claude", "--check", "true"]).run();
        }
        (0..10).for_each(|_| _ = job(LOOP, 20, project, &["--last-exit", "0"]).run());
    }
    let jobs = [
        ("--status --all", job(LOOP, 20, 0, &["--status", "--all"])),
        ("forecast --all brief", job(FORECAST, 20, 0, &["--all", "--format", "brief"])),
    ];
    let jobs = jobs.map(|(name, job)| (name.to_owned(), job)).into();
    report(
        "20 projects",
        100,
        ("--status --all on one", job(LOOP, 1, 0, &["--status", "--all"])),
        jobs,
    );

    let commands =
        [&[][..], &["--status"], &["--suspend"], &["--print", "systemd"], &["--init", "claude"]];
    let jobs =
        commands.map(|flags| (format!("refill-loop {}", flags.join(" ")), job(LOOP, 20, 0, flags)));
    let cat = Job::new("cat").arg(folder.join("project-0/QUEUE.md"));
    report("With the settings of 20 projects", 100, ("cat", cat), jobs.into());
}
