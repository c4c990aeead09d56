//! The set-ups that we ship, run with a fake agent.

use std::path::PathBuf;

use crate::support::{HEALTHY, INCIDENT, Project, Run};

const DRIVER: &str = include_str!("../../samples/driver.sh");
const ODD_FOLDER: &str = "my 100% \"own\" $project's";

/// The words after the time on each line of the driver's log.
fn log(run: &Run) -> Vec<&str> {
    run.out.lines().map(|line| line.trim_start_matches(|c: char| !c.is_alphabetic())).collect()
}

#[test]
fn the_driver_routes_by_kind_reports_the_status_and_outlasts_waits_and_errors() {
    let project = Project::new("- [ ] (routine) it's $(easy)\n- [ ] hard\n");
    project.write("driver.sh", DRIVER);
    // It ticks the line that its prompt names, and fails at anything else.
    project.write(
        "agent.sh",
        r#"line=$(sed -n 's/.*Your task is the row on line \([0-9]*\).*/\1/p'); echo "agent $* $line"
        [ -n "$line" ] && sed "${line}s/\[ \]/[x]/" QUEUE.md >next && mv next QUEUE.md"#,
    );
    // The driver's sleep takes the queue away on the first nap, and ends the run on the second.
    let script = r#"sleep() { rm QUEUE.md 2>/dev/null || exit 0; }; CHEAP=small AGENT='sh agent.sh'; . ./driver.sh"#;
    let run = project.sh(script);
    let starts = [
        "unit: it's $(easy)",
        "agent --model small 1",
        "unit: hard",
        "agent  2",
        "unit: refill",
        "agent  ",
        "unit: probe",
        "agent  ",
        "wait: the agent is down",
        "error",
    ];
    assert!(
        log(&run).len() == starts.len()
            && log(&run).iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{run:?}"
    );
    assert!(project.path(".refill-loop/QUEUE.md").exists());
}

#[test]
fn the_driver_needs_an_agent_never_runs_help_text_and_ends_on_ctrl_c() {
    let project = Project::new("- [ ] a\n");
    project.write("driver.sh", DRIVER);
    let unset = project.sh("sh driver.sh");
    assert!(unset.code != 0 && unset.err.contains("--allowedTools Bash") && unset.out.is_empty());
    project.sh("AGENT=true sh driver.sh --help").is(0, &project.run("refill-loop --help").out);

    // Like Claude Code, this agent catches the signal and exits by itself.
    project.write("agent.sh", "trap 'exit 1' INT; kill -s INT $DRIVER $$");
    for shell in ["sh", "bash"] {
        let run = project.sh(&format!(
            r#"exec {shell} -c 'export DRIVER=$$; STATE=my\ $$ AGENT="sh agent.sh"; . ./driver.sh'"#
        ));
        assert_eq!((run.code, log(&run)), (130, vec!["unit: a"]), "{shell}");
    }
}

/// A project in a folder that needs every kind of quoting, and the `sample` that is printed there.
fn printed(sample: &str) -> (Project, PathBuf, String) {
    let project = Project::new("");
    project.write(&format!("{ODD_FOLDER}/PLAN.md"), HEALTHY);
    let folder = project.path(ODD_FOLDER).canonicalize().unwrap();
    let run = Run::of(
        project.command("refill-loop").args(["PLAN.md", "--print", sample]).current_dir(&folder),
    );
    assert_eq!((run.code, run.err.as_str()), (0, ""));
    (project, folder, run.out)
}

fn bare_shell(project: &Project, script: &str) -> std::process::Command {
    let mut shell = project.command("/bin/sh");
    shell.args(["-c", script]).env("PATH", "/usr/bin:/bin");
    shell
}

#[test]
fn the_printed_queue_and_driver_work_as_they_are() {
    Project::new("").run("refill-loop --print queue").is(0, HEALTHY);
    let (project, _, driver) = printed("driver");
    let run = Run::of(
        bare_shell(&project, &format!("sleep() {{ exit; }}; set -- --max-units 1\n{driver}"))
            .env("AGENT", "true"),
    );
    assert_eq!(log(&run)[0], "unit: Export last week's orders", "{run:?}");
}

#[test]
fn the_stop_hook_acts_only_in_unattended_runs() {
    let (project, _, settings) = printed("hook");
    let settings: serde_json::Value = serde_json::from_str(&settings).unwrap();
    let hook = settings["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    let fire = |unattended: &str| {
        Run::of(bare_shell(&project, hook).env("REFILL_LOOP_UNATTENDED", unattended))
    };
    fire("").is(0, "");
    assert!(!project.path(ODD_FOLDER).join(".refill-loop").exists());
    assert!(fire("1").json()["reason"].as_str().unwrap().contains("\nExport last week's orders\n"));
}

#[test]
fn the_crontab_line_mails_only_when_there_is_something_to_read() {
    let (project, folder, crontab) = printed("cron");
    assert!(crontab.starts_with("CONTENT_TYPE=\"text/plain; charset=utf-8\"\n"));
    let line = crontab.lines().last().unwrap().strip_prefix("0 23 * * * ").unwrap();
    // As cron reads it: an unescaped % ends the command.
    let job = line.replace(r"\%", "\0").split('%').next().unwrap().replace('\0', "%");
    Run::of(&mut bare_shell(&project, &job)).is(0, "");
    std::fs::write(folder.join("PLAN.md"), INCIDENT).unwrap();
    assert!(
        Run::of(&mut bare_shell(&project, &job))
            .out
            .starts_with(&format!("FIX {ODD_FOLDER}: no row is ready"))
    );
}

#[test]
fn the_systemd_units_have_every_path_quoted() {
    let (_project, folder, units) = printed("systemd");
    let parent = folder.parent().unwrap().display();
    let queue = format!(r#""{parent}/my 100%% \"own\" $$project's/PLAN.md""#);
    for program in ["refill-loop", "queue-forecast"] {
        assert!(units.contains(&format!("/{program}\" {queue} ")), "{units}");
    }
    assert!(units.contains(&format!("\nWorkingDirectory={parent}/my 100%% \"own\" $project's\n")));
    assert!(units.contains("enable-linger") && units.contains("[Timer]") && !units.contains("%h"));
}

#[test]
fn the_commit_hook_judges_the_file_alone() {
    let entry = include_str!("../../.pre-commit-hooks.yaml")
        .lines()
        .find_map(|line| line.trim().strip_prefix("entry: "))
        .unwrap();
    let project = Project::new(INCIDENT);
    project.refill("--last-exit 0 --today 2026-01-01");
    assert_eq!(project.run(&format!("{entry} QUEUE.md")).code, 1);
    project.set_queue("- [ ] (09-20) later\n- [x] the last actionable row\n- [ ] (wait) ask");
    project.run(&format!("{entry} QUEUE.md")).is(0, "");
}
