//! What `refill-loop` prints, in each format.

use serde_json::json;

use crate::support::{HEALTHY, INCIDENT, Project};

const ORDER: &str = "refill | The queue has no row that can be taken today. Do not stop. (1) Read the goal and the whole queue, \
dated and blocked rows included. (2) Open at least three rows that can be taken today. (3) Leave the last row undated - a queue \
whose every row is scheduled is empty tomorrow. (4) Write one line of reasoning in the decision log, and commit.";
const DAMAGED: &str = "<<<<<<< HEAD\n- [ ] a\n=======\n- [x] a\n>>>>>>> other\n";

fn prompt(queue: &str) -> String {
    Project::new(queue).refill("--json").json()["prompt"].as_str().unwrap().to_owned()
}

#[test]
fn the_incident_is_refilled_until_the_drivers_count_reaches_the_limit() {
    let project = Project::new(INCIDENT);
    let why = "0 of 9 open rows are actionable (1 blocked on a human, 8 postponed; next one frees up 2026-09-16)";
    let refill =
        format!("action : unit  (refill)\nkind   : upstream\nwhy    : {why}\nrow    : {ORDER}\n");
    let stop = |count| {
        format!(
            "action : stop\nkind   : -\nwhy    : refill handed out {count} times and the queue still has nothing - a human has to look\n"
        )
    };
    project.refill("--today 2026-09-15 --same-row 2").is(0, &refill);
    project.refill("--today 2026-9-15 --same-row=3").is(3, &stop(3));
    project.refill("--same-row 3 --same-row-limit 4").is(0, &refill);
    project.refill("--same-row-limit 0").is(3, &stop(0));
    assert_eq!(project.refill("--today 2026-09-16 --same-row 9").code, 0);
    assert_eq!(
        std::fs::read_dir(project.path("")).unwrap().count(),
        1,
        "nothing is written without --state"
    );
    assert_eq!(project.read("QUEUE.md"), INCIDENT);
}

#[test]
fn a_row_comes_with_its_details_context_and_prompt() {
    let project = Project::new(HEALTHY);
    let (row, details) =
        ("Export last week's orders", "- Write them to `exports/`, one file to a week.");
    project.refill("").is(0, &format!("action : unit\nkind   : routine\nwhy    : first actionable row\nrow    : {row}\ndetail : {details}\n"));
    let prompt = format!(
        "Your task is the row on line 10 of the queue, QUEUE.md:\n\n{row}\n\nIts details:\n{details}\n\nIt stands under: Shop queue > Rows\n\n\
         These rows above it are still open, and were passed over:\n\
         - line 8 (postponed to 2026-09-16): Count the returns on shelf A\n\
         - line 9 (blocked: marked as waiting): (wait) Sign the courier's new contract\n\n\
         If this row needs one of them first, do no work: add (after: that row's first few words) to this row, and \
         likewise to any other row that needs one, and commit.\n\n\
         First read the goal and any rules at the top of the queue. Do this one row, tick it ([x]) and commit. \
         Find it by its text, since lines move. If only a person can take it further, add (wait: your question) to \
         the row, leave it open and commit. In that case also mark any row that needs it with (after: its first few \
         words).\n\n\
         You may split the row into indented sub-rows, add a row for other work that you notice, and leave a note \
         as a bullet under it or a later row. Do not tick other rows, lift a wait, edit the goal or discard others' edits.\n\n\
         Background work ends with your turn. End with a short summary, in the queue's language."
    );
    let wanted = json!({"action": "unit", "kind": "routine", "row": row, "refill": false, "lineno": 10, "why": "first actionable row",
        "repair": false, "probe": false, "review": false, "details": details, "context": ["Shop queue", "Rows"], "prompt": prompt});
    assert_eq!(project.refill("--format json").json(), wanted);
}

#[test]
fn a_stop_has_nulls_in_json_and_empty_values_in_sh() {
    let project = Project::new("- [x] a");
    let why = "refill handed out 0 times and the queue still has nothing - a human has to look";
    let wanted = json!({"action": "stop", "kind": null, "row": null, "refill": false, "lineno": null, "why": why,
        "repair": false, "probe": false, "review": false, "details": "", "context": [], "prompt": null});
    assert_eq!(project.refill("--json --same-row-limit 0").json(), wanted);
    let sh = format!(
        "UNIT_ACTION='stop'\nUNIT_KIND=''\nUNIT_ROW=''\nUNIT_PROMPT=''\nUNIT_LINENO=''\nUNIT_WHY='{why}'\nUNIT_REFILL='0'\nUNIT_PROBE='0'\nUNIT_REVIEW='0'\n"
    );
    project.refill("--format sh --same-row-limit 0").is(3, &sh);
}

#[test]
fn a_marked_generator_goes_last_and_is_a_refill() {
    let project = Project::new("- [ ] (routine, generator) plan\n- [ ] work\n- [ ] (09-20) later");
    assert_eq!(project.refill("--json").json()["lineno"], 2);
    project.edit("[ ] work", "[x] work");
    let why = "of 2 open rows only the generator is actionable (0 blocked on a human, 1 postponed; next one frees up 2026-09-20)";
    project.refill("").is(
        0,
        &format!("action : unit  (refill)\nkind   : routine\nwhy    : {why}\nrow    : plan\n"),
    );
    assert!(project.refill("--format sh").out.contains("UNIT_REFILL='1'\n"));
    assert_eq!(project.refill("--same-row 3").code, 3);
    project.edit("plan", "(wait) plan");
    assert_eq!(project.refill("--json").json()["row"], ORDER);
}

#[test]
fn a_damaged_file_is_repaired_before_anything_else() {
    let project = Project::new(DAMAGED);
    assert!(project.refill("").out.starts_with("action : unit  (repair)\nkind   : upstream\nwhy    : the queue has a merge conflict on lines 1 to 5\n"));
    let answer = project.refill("--json").json();
    assert_eq!((&answer["repair"], &answer["refill"]), (&json!(true), &json!(false)));
    assert!(prompt(DAMAGED).contains("lines 1 to 5") && prompt(DAMAGED).contains("and commit."));
    project.refill("--same-row 3").is(3, "action : stop\nkind   : -\nwhy    : repair handed out 3 times and the queue is still damaged - a human has to look\n");
}

#[test]
fn the_users_own_refill_order_replaces_ours() {
    let project = Project::new("- [x] a");
    project.write("order.txt", "\u{feff}行を三つ足す。\r\nコミットする。\r\n");
    assert_eq!(
        project.refill("--json --refill-text order.txt").json()["row"],
        "行を三つ足す。\nコミットする。"
    );
    assert!(
        project.refill("--json --refill-text order.txt").json()["prompt"]
            .as_str()
            .unwrap()
            .contains("行を三つ足す。")
    );
    project.write("empty.txt", "\n");
    project.refill("--refill-text empty.txt").is_refused(&["empty.txt", "empty"]);
    project.refill("--refill-text missing.txt").is_refused(&["missing.txt"]);
    project.refill("--refill-text -").is_refused(&["--refill-text"]);
}

#[test]
fn a_file_with_no_rows_is_refilled_with_a_warning() {
    let run = Project::new("# Plan").refill("--json");
    assert_eq!((run.code, &run.json()["refill"]), (0, &json!(true)));
    assert_eq!(run.err, "warning: QUEUE.md:1: the file has no rows; write one as \"- [ ] text\"\n");
}

#[cfg(unix)]
#[test]
fn a_rows_text_stays_text_in_a_shell_in_json_and_on_a_terminal() {
    let row = "it's $(touch hit) `touch hit` \"$HOME\" \\ ; ! \x1b[2J\x07\u{9b}\u{202e}\tend";
    let project = Project::new(format!("- [ ] {row}"));
    project.sh(r#"eval "$(refill-loop QUEUE.md --format sh)"; printf '%s|%s' "$UNIT_LINENO" "$UNIT_ROW""#).is(0, &format!("1|{row}"));
    assert!(!project.path("hit").exists());
    assert_eq!(project.refill("--json").json()["row"], row);
    assert!(project.refill("").out.ends_with("! \\u{1b}[2J\\u{7}\\u{9b}\\u{202e}\tend\n"));
    assert!(
        project
            .forecast("--format rows")
            .out
            .ends_with("! \\u{1b}[2J\\u{7}\\u{9b}\\u{202e}\\tend\n")
    );
}

#[test]
fn a_hook_blocks_with_the_prompt_and_is_silent_on_a_stop() {
    let project = Project::new("- [ ] a");
    let wanted = json!({"decision": "block", "reason": prompt("- [ ] a")});
    project.refill("--state state --format hook").is(0, &format!("{wanted}\n"));
    let stop = project.refill("--state state --format hook --max-units 1");
    assert!(stop.code == 0 && stop.out.is_empty() && stop.err.contains("--max-units"), "{stop:?}");
}

#[test]
fn a_hook_cuts_a_huge_row_but_never_its_orders() {
    let project = Project::new(format!(
        "# {}\n- [ ] {}\n\n  {}",
        "h".repeat(9000),
        "\x01😀".repeat(9000).replacen('\x01', "a", 1),
        "\"".repeat(9000)
    ));
    let run = project.refill("--state state --format hook");
    assert!((8000..10_000).contains(&run.out.encode_utf16().count()), "{}", run.out.len());
    let reason = run.json()["reason"].as_str().unwrap().to_owned();
    assert!(reason.contains("tick it ([x]) and commit") && reason.contains("cut short"));
}

#[test]
fn every_failure_of_a_hook_exits_1() {
    let project = Project::new("- [ ] a");
    let lines = [
        "QUEUE.md --format hook",
        "QUEUE.md --format=hook --state s --typo",
        "--format hook",
        "missing.md --state s --format hook",
        "- --state s --format hook",
        "QUEUE.md --state QUEUE.md --format hook",
    ];
    for line in lines {
        let run = project.run(&format!("refill-loop {line}"));
        assert!(run.code == 1 && run.out.is_empty() && !run.err.is_empty(), "{line}: {run:?}");
    }
}

#[test]
fn a_hook_lets_the_turn_end_while_its_host_lists_background_tasks() {
    let project = Project::new("- [ ] a");
    let fire = |event: &str| {
        let mut hook = assert_cmd::Command::from_std(project.command("refill-loop"));
        hook.args(["QUEUE.md", "--state", "state", "--format", "hook"])
            .write_stdin(event)
            .assert()
            .success()
    };
    fire(r#"{"session_id": "s", "background_tasks": [{"id": "b1"}]}"#).stdout("");
    assert!(!project.path("state").exists());
    for event in [r#"{"background_tasks": []}"#, "{}", "no JSON"] {
        fire(event).stdout(predicates::str::contains("block"));
    }

    let mut silent = project.command("refill-loop");
    silent.args(["QUEUE.md", "--state", "state", "--format", "hook"]);
    let (reader, _never_written) = std::io::pipe().unwrap();
    assert!(crate::support::Run::of(silent.stdin(reader)).out.contains("block"));
}

#[test]
fn rows_that_go_last_come_after_all_others_and_before_the_generator() {
    let mut rig = crate::support::Rig::new(
        "- [ ] (generator) g\n# Later\n- [ ] c\n# Now\n- [x] done\n  - [ ] d\n- [ ] a\n- [ ] b",
    );
    assert_eq!(rig.work(5, |_| true), "7 8 3 6 refill");
}
