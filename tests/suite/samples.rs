//! The set-ups that we ship, run with a fake agent.

use std::os::unix::fs::symlink;

use crate::support::{HEALTHY, INCIDENT, Project, Run};

const DRIVER: &str = include_str!("../../samples/driver.sh");

#[test]
fn the_driver_routes_by_kind_and_outlasts_stops_errors_and_a_failing_agent() {
    let project = Project::new("- [ ] (routine) it's $(easy)\n- [ ] hard\n");
    project.write("driver.sh", DRIVER);
    // It ticks the line that its prompt names, and fails at anything else.
    project.write(
        "agent.sh",
        r#"line=$(sed -n 's/.*tick its box on line \([0-9]*\).*/\1/p'); echo "agent $2 $line"
        [ -n "$line" ] && sed "${line}s/\[ \]/[x]/" QUEUE.md >next && mv next QUEUE.md"#,
    );
    // The driver's sleep takes the queue away on the second nap, and ends the run on the third.
    let script = r#"sleep() { naps=$((naps + 1)); [ $naps != 2 ] || rm QUEUE.md; [ $naps != 3 ] || exit 0; }
        naps=0 AGENT='sh agent.sh'; set -- --same-row-limit 1; . ./driver.sh"#;
    let run = project.sh(script);
    let log: Vec<_> = run
        .out
        .lines()
        .map(|line| {
            line.trim_start_matches(|c: char| !c.is_alphabetic()).split(':').next().unwrap()
        })
        .collect();
    assert_eq!(
        log,
        [
            "unit",
            "agent haiku 1",
            "unit",
            "agent opus 2",
            "unit",
            "agent opus ",
            "the agent failed",
            "stop",
            "error"
        ],
        "{run:?}"
    );
    assert!(run.out.contains("stop: refill handed out 1 times"));
    assert!(DRIVER.lines().filter(|line| !line.starts_with('#')).count() <= 15);
}

#[test]
fn the_stop_hook_acts_only_in_unattended_runs() {
    let settings: serde_json::Value =
        serde_json::from_str(include_str!("../../samples/stop-hook.json")).unwrap();
    let hook = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    let project = Project::new("");
    project.write("my project/QUEUE.md", "- [ ] first\n- [ ] second\n");
    let fire = |unattended: &str| {
        let mut command = project.command("sh");
        Run::of(
            command
                .args(["-c", hook])
                .env("CLAUDE_PROJECT_DIR", project.path("my project"))
                .env("REFILL_LOOP_UNATTENDED", unattended),
        )
    };
    fire("").is(0, "");
    assert!(!project.path("my project/.refill-loop").exists());
    for row in ["first", "second"] {
        assert!(fire("1").json()["reason"].as_str().unwrap().contains(&format!("\n{row}\n")));
        project.write(
            "my project/QUEUE.md",
            project.read("my project/QUEUE.md").replacen("[ ]", "[x]", 1),
        );
    }
}

#[test]
fn the_crontab_line_mails_only_when_there_is_something_to_read() {
    let line = include_str!("../../samples/crontab").lines().last().unwrap();
    let job = line.strip_prefix("0 23 * * * ").filter(|job| !job.contains('%')).unwrap();
    let project = Project::new("");
    project.write("project/QUEUE.md", HEALTHY);
    std::fs::create_dir_all(project.path(".cargo/bin")).unwrap();
    symlink(env!("CARGO_BIN_EXE_queue-forecast"), project.path(".cargo/bin/queue-forecast"))
        .unwrap();
    project.run("refill-loop project/QUEUE.md --state project/.refill-loop");
    let cron =
        || Run::of(project.command("/bin/sh").args(["-c", job]).env("PATH", "/usr/bin:/bin"));
    cron().is(0, "");
    project.write("project/QUEUE.md", INCIDENT);
    assert!(cron().out.starts_with("FIX TONIGHT: the loop has nothing to take"));
}

#[test]
fn the_commit_hook_refuses_the_incident_and_passes_an_ordinary_tick() {
    let entry = include_str!("../../.pre-commit-hooks.yaml")
        .lines()
        .find_map(|line| line.trim().strip_prefix("entry: "))
        .unwrap();
    let project = Project::new(INCIDENT);
    assert_eq!(project.run(&format!("{entry} QUEUE.md")).code, 1);
    project.set_queue("- [ ] (09-20) later\n- [x] the last actionable row\n- [ ] (wait) ask");
    project.run(&format!("{entry} QUEUE.md")).is(0, "");
}
