//! `--run`, with real processes. Tests wait for events, and never for a length of time.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Project, Run, rows};

/// Ticks its row. It answers a probe, and has nothing to add to a refill.
const TICK: &str = r#"[ -z "$UNIT_LINENO" ] || { sed "${UNIT_LINENO}s/\[ \]/[x]/" QUEUE.md >next && mv next QUEUE.md; }"#;
/// Says that it has started, and goes on once the test lets it.
const PAUSE: &str = "echo $$ >pid; mv pid started; until [ -e go ]; do sleep 0.02; done";

fn runner(project: &Project, flags: &[&str], agent: &str) -> Command {
    let mut command = project.command("refill-loop");
    command
        .args(["QUEUE.md", "--same-row-limit", "0"])
        .args(flags)
        .args(["--run", "sh", "-c", agent]);
    command
}

fn run(project: &Project, flags: &[&str], agent: &str) -> Run {
    let run = Run::of(&mut runner(project, &[&["--until-stop"], flags].concat(), agent));
    assert_eq!(run.code, 3, "{run:?}");
    run
}

/// The word after the time on each line, but the one which says that there is no git.
fn labels(out: &str) -> String {
    out.lines()
        .filter(|line| !line.contains("no git repository"))
        .map(|line| line[21..].split("  ").next().unwrap())
        .collect::<Vec<_>>()
        .join(", ")
}

fn status(project: &Project) -> serde_json::Value {
    project.refill("--status --json").json()
}

#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Whether any of the processes whose ids are in `file` is running.
fn is_alive(project: &Project, file: &str) -> bool {
    project.read(file).split_whitespace().any(|id| {
        let state = project.run(&format!("ps -o stat= -p {id}")).out;
        !state.trim().is_empty() && !state.contains('Z')
    })
}

/// A runner in the background, which is killed if the test fails.
struct Running(Child, BufReader<ChildStdout>);

impl Running {
    fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self(child, out)
    }

    fn read_until(&mut self, word: &str) {
        assert!((&mut self.1).lines().any(|line| line.unwrap().contains(word)), "no {word:?}");
    }

    fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {name} {}", self.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    fn code(&mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn paused(project: &Project) -> Running {
    let running = Running::start(runner(project, &[], &format!("{PAUSE}; {TICK}")));
    wait_until(|| project.path("started").exists());
    running
}

#[test]
fn each_unit_gets_its_model_its_prompt_and_two_lines() {
    let project = Project::new("- [ ] (routine) a\n- [ ] b\n");
    let agent = format!(r#"echo "{{model}} $UNIT_ROW $(head -n 1)" >>seen; echo said; {TICK}"#);
    let run = run(&project, &["--model", "big", "--model", "routine=small"], &agent);
    assert_eq!(labels(&run.out), "start, done, start, done, stop");
    assert!(run.out.contains("2026-09-14 23:00:00  start      #1 line 1: a [small]\n"), "{run:?}");
    let prompt = |line| format!("Your task is the row on line {line} of the queue, QUEUE.md:");
    assert_eq!(project.read("seen"), format!("small a {}\nbig b {}\n", prompt(1), prompt(2)));
    project.sh("cat .refill-loop/QUEUE.md/logs/*.log").is(0, "said\nsaid\n");
    assert_eq!(
        status(&project)["findings"],
        serde_json::json!([]),
        "a runner that ended has not died"
    );
}

#[test]
fn a_rows_text_stays_text() {
    let row = "$(touch hit) `touch hit` {model} {prompt} \x1b[2J";
    let project = Project::new(format!("- [ ] {row}"));
    let agent = format!(r#"printf '%s|%s|%s' "$0" "$1" "$(cat)" >seen; {TICK}"#);
    let mut command = runner(&project, &["--until-stop", "--model", "m"], &agent);
    let run = Run::of(command.args(["{prompt}", "--model={model}"]));
    let seen = project.read("seen");
    assert!(seen.contains(&format!("\n{row}\n")) && seen.ends_with("|--model=m|"), "{seen}");
    assert!(!project.path("hit").exists() && !run.out.contains('\x1b'));

    project.set_queue(format!("- [ ] {row}"));
    let run = self::run(&project, &[], &format!("echo {{prompt}}; {TICK}"));
    assert!(!project.path("hit").exists() && run.err.contains("$UNIT_PROMPT"));
}

#[test]
fn a_hang_that_ignores_sigterm_is_ended_with_its_children() {
    let project = Project::new("- [ ] a");
    let agent = r#"[ $UNIT_PROBE = 1 ] && exit; trap '' TERM; sleep 600 & echo $$ $! >>pids; wait"#;
    let run = run(&project, &["--timeout", "0.02", "--max-tries", "1"], agent);
    assert_eq!(labels(&run.out), "start, failed, start, answered, stop");
    assert!(run.out.contains("timed out") && status(&project)["units"][0]["exit"] == 124);
    assert!(!is_alive(&project, "pids"));
}

#[test]
fn a_server_does_not_outlive_its_unit() {
    let project = Project::new(rows(2));
    let detached = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let agent = format!(
        r#"for id in $(cat pids); do ps -o stat= -p $id | grep -v Z && exit 9; done
        sleep 600 & echo $! >>pids
        {detached} sh -c 'sleep 600 & echo $$ $! >>pids; touch up; wait' &
        until rm up; do sleep 0.02; done; {TICK}"#
    );
    assert_eq!(labels(&run(&project, &[], &agent).out), "start, done, start, done, stop");
    assert!(!is_alive(&project, "pids"));
}

#[test]
fn an_agent_may_read_no_input_and_print_300_mb() {
    let project = Project::new(format!("- [ ] {}", "long ".repeat(60_000)));
    let agent = r"echo first; head -c 300000000 /dev/zero; printf '\n\033[31mno \a luck\033[0m\n    at main (a.js:1)\n}\n'";
    let run = run(&project, &["--max-tries", "1"], agent);
    assert!(run.out.contains(": no  luck\n"), "{run:?}");
    let log = project.sh("cat .refill-loop/QUEUE.md/logs/*.log").out;
    assert!(
        log.len() <= 3 << 20
            && log.starts_with("first")
            && log.contains("left out")
            && log.contains("luck")
    );
}

#[test]
fn the_logs_stay_within_their_limit_and_out_of_git() {
    let project = Project::new(rows(40));
    project.commit(&project.now);
    run(&project, &["--state", "state"], &format!("head -c 1000000 /dev/zero; {TICK}"));
    let logs = std::fs::read_dir(project.path("state/logs")).unwrap();
    assert_eq!(logs.map(|log| log.unwrap().metadata().unwrap().len() / 1_000_000).sum::<u64>(), 34);
    project.run("git status --porcelain").is(0, " M QUEUE.md\n");
}

#[test]
fn a_check_that_a_tick_breaks_is_repaired_before_the_next_row() {
    let project = Project::new(rows(2));
    let agent = format!(
        r#"case $UNIT_ROW in "row 0.") touch broken;; repair*) grep -q 'it is broken' && rm broken;; esac; {TICK}"#
    );
    let run = run(
        &project,
        &["--same-row-limit", "1", "--check", "! [ -e broken ] || ! echo it is broken"],
        &agent,
    );
    assert_eq!(
        labels(&run.out),
        "check, start, done, check, check, start, check, repaired, files, start, done, check, start, no result, check, stop"
    );
}

#[test]
fn a_check_that_never_passed_is_reported_and_not_enforced() {
    let project = Project::new(rows(2) + "- [ ] (09-15) tomorrow\n- [ ] last (wait)");
    let run = run(&project, &["--check", "false"], TICK);
    assert!(run.out.matches("  done").count() == 2 && run.out.contains("never passed"), "{run:?}");
    assert!(
        project
            .forecast("--format brief --quiet")
            .out
            .starts_with("READ shop: the check has never passed")
    );
}

#[test]
fn the_limits_hold_when_git_clean_takes_the_state_folder_on_every_unit() {
    let project = Project::new(rows(2));
    project.commit(&project.now);
    let run = run(&project, &["--state", "state"], "git clean -fdxq; [ ! -e state ]");
    assert_eq!(run.out.matches("  no result").count(), 6, "{run:?}");
    assert_eq!(project.refill("--state state --status --json").json()["totals"]["no_result"], 6);
}

#[test]
fn the_first_ctrl_c_finishes_the_unit_and_a_second_runner_is_refused() {
    let project = Project::new(rows(2));
    let mut running = paused(&project);
    Run::of(&mut runner(&project, &[], TICK)).is_refused(&["already running", "--worker"]);
    running.signal("INT");
    running.read_until("Ctrl-C");
    project.write("go", "");
    assert_eq!(running.code(), Some(0));
    let status = status(&project);
    assert!(status["units"].as_array().unwrap().len() == 1 && status["totals"]["done"] == 1);
    project.forecast("--format brief --quiet").is(0, "");
}

#[test]
fn a_second_ctrl_c_sigterm_or_sighup_ends_the_agent_at_once() {
    for (last, code, mail) in [
        ("INT", 130, ""),
        ("TERM", 143, "READ shop: the loop was ended"),
        ("HUP", 143, "READ shop: the loop was ended"),
    ] {
        let project = Project::new(rows(2));
        let mut running = paused(&project);
        running.signal("INT");
        running.read_until("Ctrl-C");
        running.signal(last);
        assert_eq!(running.code(), Some(code));
        assert!(!is_alive(&project, "started") && status(&project)["totals"]["interrupted"] == 1);
        assert_eq!(
            project.forecast("--format brief --quiet").out.lines().next().unwrap_or_default(),
            mail
        );
    }
}

#[test]
fn a_runner_that_is_killed_takes_its_agent_along_is_f6_and_costs_no_try() {
    let project = Project::new(rows(1));
    let running = paused(&project);
    assert_eq!(project.forecast("").code, 0);
    drop(running);
    wait_until(|| !is_alive(&project, "started"));
    assert!(project.forecast("").out.contains("F6  the loop died"));
    assert_eq!(status(&project)["workers"][0]["state"], "not_running");
    assert!(!run(&project, &[], TICK).out.contains("try 2"));
}

#[test]
fn a_sleeping_runner_wakes_for_the_queue_and_for_resume_and_waits_out_a_missing_file() {
    let project = Project::new("- [x] a\n");
    let agent = format!("[ -e fixed ] || exit 0; {TICK}");
    let mut running =
        Running::start(runner(&project, &["--state", "state", "--max-tries", "1"], &agent));
    running.read_until("stop");
    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    running.read_until("trying again");
    project.set_queue("- [x] a\n\nprose\n");
    project.write("next", "- [x] a\n- [ ] b\n");
    std::fs::rename(project.path("next"), project.path("QUEUE.md")).unwrap();
    running.read_until("no result");
    running.read_until("stop");
    project.write("fixed", "");
    project.refill("--state state --resume");
    running.read_until("done");
    running.read_until("stop");
    assert_eq!(project.read("state/journal.jsonl").lines().count(), 8);
}

#[test]
fn an_agent_that_is_down_is_waited_for_with_its_last_words_on_show() {
    let project = Project::new(rows(2));
    let mut running =
        Running::start(runner(&project, &["--until-stop"], "echo usage limit reached >&2; exit 1"));
    running.read_until("  wait  ");
    let status = project.refill("--status").out;
    assert!(
        status.starts_with("shop: The agent has been at its usage limit since")
            && status.contains("said: \"usage limit reached\""),
        "{status}"
    );
}

#[test]
fn an_agent_that_cannot_start_is_refused_at_the_outset_and_down_later() {
    let project = Project::new(rows(2));
    project.write("agent", "#!/no/such/shell\n");
    let run = project.sh("chmod +x agent; refill-loop QUEUE.md --run ./agent");
    assert!(
        run.code == 2 && run.err.lines().count() == 1 && run.err.contains("cannot start the agent"),
        "{run:?}"
    );
    project.write("agent", format!("#!/bin/sh\n{TICK}; rm agent"));
    let mut command = project.command("refill-loop");
    command.args(["QUEUE.md", "--run", "./agent"]);
    Running::start(command).read_until("the agent is down");
    assert_eq!(status(&project)["totals"]["no_result"], 0);
}

#[test]
fn what_was_running_before_the_runner_is_left_alone() {
    let project = Project::new(rows(1));
    project.write("agent.sh", TICK);
    project.sh("sleep 600 >/dev/null 2>&1 & echo $! >pids; exec refill-loop QUEUE.md --until-stop --run sh agent.sh");
    assert!(is_alive(&project, "pids"));
    project.sh("kill $(cat pids)").is(0, "");
}

#[test]
fn under_nohup_it_outlives_its_terminal() {
    let project = Project::new(rows(1));
    project.write("agent.sh", format!("{PAUSE}; {TICK}"));
    let mut command = project.command("sh");
    command.args([
        "-c",
        "trap '' HUP; exec refill-loop QUEUE.md --same-row-limit 0 --until-stop --run sh agent.sh",
    ]);
    let mut running = Running::start(command);
    wait_until(|| project.path("started").exists());
    running.signal("HUP");
    project.write("go", "");
    assert_eq!((running.code(), &status(&project)["totals"]["done"]), (Some(3), &1.into()));
}

#[test]
fn a_script_may_not_call_under_a_live_runners_name_and_never_gets_its_row() {
    let mut project = Project::new(rows(2));
    let _running = paused(&project);
    project.refill("--last-exit 0").is_refused(&["already running", "--worker"]);
    project.now = "2026-09-15T09:00:00Z".into();
    assert_eq!(project.refill("--last-exit 0 --worker b --json").json()["row"], "row 1.");
}

#[test]
fn a_runner_whose_project_is_moved_or_deleted_says_so_and_makes_no_new_folder() {
    for agent in ["mv ../shop ../moved", "rm -rf ../shop"] {
        let project = Project::new("");
        project.write("shop/QUEUE.md", rows(2));
        let run = Run::of(runner(&project, &[], agent).current_dir(project.path("shop")));
        assert!(run.code == 2 && run.err.contains("was moved or deleted"), "{run:?}");
        assert!(!project.path("shop").exists());
    }
}

#[test]
fn output_that_nobody_reads_holds_up_neither_a_time_limit_nor_a_signal() {
    let project = Project::new(rows(1));
    let (_reader, writer) = std::io::pipe().unwrap();
    let mut filler = Command::new("yes").stdout(writer.try_clone().unwrap()).spawn().unwrap();
    let agent = "[ $UNIT_PROBE = 1 ] && touch probed; sleep 600";
    let mut command = runner(&project, &["--timeout", "0.01"], agent);
    let mut child = command.stdout(writer).spawn().unwrap();
    wait_until(|| project.path("probed").exists());
    project.sh(&format!("kill {}", child.id())).is(0, "");
    assert_eq!(child.wait().unwrap().code(), Some(143));
    let _ = (filler.kill(), filler.wait());
}
