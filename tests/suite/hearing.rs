//! What the real runner hears of its agent, and shows: the terminal, the status, retries and `--log`.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use crate::support::machine::{Machine, claude};
use crate::support::{Project, says};

fn machine(flags: &[&str]) -> Machine {
    Machine::new("- [ ] a\n- [ ] b\n", flags)
}

#[test]
fn a_unit_is_shown_with_its_number_commits_cost_and_message() {
    let mut machine = machine(&[]);
    let call = machine.call();
    machine.say(&call, &claude::at_work("cargo test --workspace"));
    while machine.status()["workers"][0]["doing"] != "$ cargo test --workspace" {}
    says(&machine.sh("refill-loop QUEUE.md --status").out, &["#1 line 1: a", "Now: $ cargo test"]);
    machine.say(&call, &claude::result("Added the basket.", 1.25));
    machine.finish_row(&call);
    machine.exit(&call, 3, 0);
    machine.call();

    let (unit, head) = (&machine.status()["units"][0], machine.sh("git rev-parse HEAD").out);
    let wanted = serde_json::json!([1, [head.trim()], "Added the basket.", 120, 1.25]);
    assert_eq!(
        serde_json::json!(["number", "commits", "message", "tokens", "cost"].map(|key| &unit[key])),
        wanted
    );
    assert!(std::fs::read_to_string(unit["log"].as_str().unwrap()).unwrap().contains("session_id"));
    machine.signal("TERM");
    says(
        &machine.console(),
        &["done #1 after 3 min, 1 commit, 1 file, +1 -0, $1.25, 120 tokens: Added the basket."],
    );
    let log = machine.sh("refill-loop QUEUE.md --log --unit 1").out;
    says(
        &log,
        &[
            "#1 2026-09-15 00:00 a",
            "> $ cargo test --workspace",
            "Added the basket.",
            "#1 done; 1 commit",
        ],
    );
    assert!(!log.contains("session_id"));
}

#[test]
fn a_retry_is_told_what_the_last_try_said_and_not_what_an_outage_did() {
    let mut machine = machine(&[]);
    let call = machine.call();
    machine.say(&call, "The till needs PORT=9100.");
    machine.order(&call, "echo tokens used: 5 >&2; git commit -q --allow-empty -m part");
    machine.exit(&call, 1, 0);
    for _ in 0..2 {
        let call = machine.call();
        machine.say(&call, "Overloaded");
        machine.exit(&call, 1, 1);
    }
    machine.unit("true");
    let (prompt, head) = (machine.call().prompt, machine.sh("git rev-parse --short HEAD").out);
    says(&prompt, &["PORT=9100", head.trim(), "logs/000001.log"]);
    assert!(!prompt.contains("tokens used") && !prompt.contains("Overloaded"), "{prompt}");
}

#[test]
fn the_log_of_a_running_unit_is_followed_until_it_ends_or_its_reader_goes() {
    let mut machine = machine(&[]);
    let call = machine.call();
    machine.say(&call, "first");
    let follow = || {
        let mut child = machine
            .command("refill-loop")
            .args(["QUEUE.md", "--log"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        assert!((&mut out).lines().any(|line| line.unwrap() == "first"));
        (child, out)
    };
    let ((mut quitter, _), (mut follower, mut out)) = (follow(), follow());
    assert!(quitter.wait().unwrap().success());
    machine.say(&call, "second");
    machine.exit(&call, 1, 0);
    let mut rest = String::new();
    out.read_to_string(&mut rest).unwrap();
    assert_eq!((&*rest, follower.wait().unwrap().code()), ("second\n\n#1 no result\n", Some(0)));
}

#[test]
fn a_log_that_is_not_there_is_refused() {
    let project = Project::new("- [ ] a\n");
    project.refill("--log").is_refused(&["no unit has run"]);
    project.refill("--last-exit 0");
    project.refill("--log").is_refused(&["unit 1 has no log"]);
}

#[test]
fn a_silent_agent_is_ended_and_a_busy_one_is_not() {
    let mut machine = machine(&["--stall-timeout", "15"]);
    let call = machine.call();
    for word in ["one", "two", "three"] {
        machine.say(&call, word);
        while machine.status()["workers"][0]["doing"] != word {}
        machine.pass(10);
    }
    assert!(machine.status()["units"][0]["outcome"].is_null());
    machine.pass(5);
    machine.call();
    assert_eq!(machine.status()["units"][0]["exit"], 124);
}

#[test]
fn the_fallback_is_split_as_shell_words_and_gets_the_unit_that_was_turned_away() {
    let mut machine = machine(&["--fallback", "'../spare' --note 'a b'"]);
    let call = machine.call();
    machine.say(&call, &claude::limit());
    machine.exit(&call, 0, 1);
    let call = machine.call();
    machine.order(&call, r#"printf '%s|' "$@" >../arguments"#);
    assert_eq!(
        (&*call.agent, &*call.row, &*machine.home.read("arguments")),
        ("spare", "a", "--note|a b|")
    );
    let refused = machine.sh("refill-loop QUEUE.md --fallback 'true {model}' --run true");
    refused.is_refused(&["--fallback has no {model}"]);
}

#[test]
fn no_secret_reaches_the_journal_the_terminal_the_status_a_prompt_or_a_message() {
    let project = Project::new("- [ ] a\n");
    let agent = "cat >>prompts; echo Refused: $SHOP_API_KEY at postgres://shop:hunter2pass@db/x; touch broken";
    project.write("agent", agent);
    let run = project.sh(
        "SHOP_API_KEY=correct-horse refill-loop QUEUE.md --until-stop --notify 'cat >>told' \
         --check 'PGPASSWORD=swordfish9; echo using $PGPASSWORD; ! test -e broken' --run sh agent; \
         refill-loop QUEUE.md --status; refill-loop QUEUE.md --status --json; queue-forecast QUEUE.md --format brief; \
         cat prompts told .refill-loop/QUEUE.md/journal.jsonl",
    );
    says(&run.out, &["Refused: [masked] at postgres://shop:[masked]@db/x", "using [masked]"]);
    assert!(
        !["correct-horse", "hunter2", "swordfish"].iter().any(|secret| run.out.contains(secret)),
        "{}",
        run.out
    );
}

#[test]
fn the_log_masks_what_only_the_runner_knew_to_be_secret() {
    let project = Project::new("- [ ] a\n");
    project.write("agent.sh", "echo \"tried $2 and $DB_TOKEN.\"");
    let run = "refill-loop QUEUE.md --state state --max-units 1 --until-stop --run sh agent.sh";
    project.sh(&format!("DB_TOKEN=walrus-tusk {run} --password hunter2xyz"));
    says(&project.refill("--state state --log").out, &["tried [masked] and [masked]."]);
    assert!(!project.read("state/logs/masks").contains("hunter"));
}
