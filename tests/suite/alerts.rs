//! What the real runner sends at once, and what its mails print for a person to run.

use crate::support::machine::{AgentCall, HOUR, Machine, claude};
use crate::support::{rows, says};

fn ask(machine: &mut Machine, question: &str) -> AgentCall {
    let call = machine.call();
    machine.edit(&call.row, &format!("{} (wait: {question})", call.row));
    machine.exit(&call, 2, 0);
    call
}

/// The command at the end of the line of `message` that has `label`.
#[track_caller]
fn command<'m>(message: &'m str, label: &str) -> &'m str {
    message
        .lines()
        .find_map(|line| Some(line.split_once(label)?.1))
        .unwrap_or_else(|| panic!("no {label:?} in {message}"))
}

#[test]
fn questions_within_ten_minutes_share_a_message_and_none_is_lost_at_the_end() {
    let mut machine = Machine::new(&rows(9), &[]);
    ["one?", "two?", "three?"].into_iter().for_each(|question| drop(ask(&mut machine, question)));
    machine.call();
    let alerts = machine.alerts();
    says(
        &alerts,
        &[
            "READ shop: 1 question Question on line 1, \"row 0.\": one? To answer",
            "READ shop: 2 questions",
            "two?",
            "three?",
        ],
    );
    assert_eq!(machine.alerts_sent(), 2);
}

#[test]
fn one_that_could_not_be_sent_outlasts_a_restart_but_not_a_day() {
    for (hours, is_sent) in [(22, true), (25, false)] {
        let mut machine = Machine::new(&rows(9), &[]);
        machine.sh("touch ../offline");
        ask(&mut machine, "which?");
        machine.call();
        assert_eq!(machine.alerts(), "");
        machine.pass(hours * HOUR);
        machine.sh("rm ../offline");
        machine.call();
        assert_eq!(machine.alerts().contains("which?\nTo answer"), is_sent);
    }
}

#[test]
fn a_wipe_is_one_only_if_its_repair_leaves_rows_lost() {
    for (repair, alerts) in [("git checkout QUEUE.md", 0), ("true", 1)] {
        let mut machine = Machine::new(&rows(9), &[]);
        machine.unit("echo '- [ ] row 0.' >QUEUE.md");
        machine.unit(repair);
        machine.call();
        let sent = machine.alerts();
        assert_eq!(
            ["FIX shop: rows were lost", "- row 8."].map(|it| sent.matches(it).count()),
            [alerts; 2]
        );
    }
}

#[test]
fn what_a_unit_does_across_23_00_is_in_one_mail() {
    let mut machine = Machine::new(&rows(9), &["--timeout", "2000"]);
    machine.sound_unit();
    let call = machine.call();
    machine.edit("row 8.", "row 8.\n- [ ] an order");
    machine.pass(23 * HOUR);
    machine.finish_row(&call);
    machine.exit(&call, 0, 0);
    machine.call();
    machine.pass(24 * HOUR);
    assert_eq!(machine.mails.concat().matches("an order").count(), 1);
}

#[test]
fn a_stuck_row_comes_with_the_agents_words_its_log_its_files_and_a_fix_that_works() {
    let mut machine = Machine::new(&rows(9), &["--max-tries", "1"]);
    machine.sound_unit();
    let call = machine.call();
    machine.say(&call, "Should prices include VAT?\nLet me know.");
    machine.write("half.py", "half");
    machine.exit(&call, 1, 0);
    machine.call();

    let mail = machine.mail();
    says(
        &mail,
        &[
            "FIX shop: a row is stuck",
            "include VAT? Let me know.",
            "Today: 1 row done, 1 file, +1 -0.",
        ],
    );
    assert_eq!(mail.matches("row 1.").count(), 1);
    says(&machine.sh(command(&mail, "To see its log: ")).out, &["include VAT?"]);
    says(&machine.sh(command(&mail, "To review: ")).out, &["+row 0."]);
    machine.restore(&mail);
    assert_eq!(machine.read("half.py"), "half");
    machine.edit("row 1.", "row 1. With VAT.");
    assert!(machine.mail().starts_with("READ"));
}

#[test]
fn a_failing_check_comes_with_its_own_output_and_not_the_agents() {
    let mut machine =
        Machine::new(&rows(9), &["--check", "! test -e broken || ! echo 3 tests fail"]);
    for _ in 0..4 {
        let call = machine.call();
        machine.sh("touch broken; git add broken; git commit -qm broken; git commit -q --allow-empty -m more");
        machine.write("QUEUE.md", &rows(9).replacen("[ ]", "[x]", 1));
        machine.say(&call, "All tests pass.");
        machine.exit(&call, 1, 0);
    }
    assert!(machine.stands_for(5));
    let mail = machine.mail();
    says(&machine.sh(command(&mail, "To see its log: ")).out, &["3 tests fail"]);
    for message in [mail, machine.alerts()] {
        says(&message, &["FIX shop: the check still fails", "ends with: 3 tests fail"]);
        assert!(!message.contains("All tests pass"));
    }
}

#[test]
fn the_command_for_a_stopped_agent_or_another_branch_clears_the_finding() {
    for (script, most, label) in
        [("true", "1", "and then run: "), ("git switch -q old", "9", "Go back with: ")]
    {
        let mut machine = Machine::new(&rows(9), &["--max-idle", most]);
        machine.sh("git branch old");
        machine.sound_unit();
        machine.unit(script);
        assert!(machine.stands_for(5));
        assert_eq!(machine.sh(command(&machine.mail(), label)).code, 0);
        machine.call();
        assert_eq!(machine.mail(), "");
    }
}

#[test]
fn a_failed_login_after_a_limit_is_not_dated_back_and_a_runner_that_has_ended_is_named() {
    let mut machine = Machine::new(&rows(9), &[]);
    for words in [claude::limit(), claude::limit().replace("429", "401")] {
        let call = machine.call();
        machine.say(&call, &words);
        machine.exit(&call, 1, 1);
    }
    machine.call();
    assert!(!machine.mail().contains("not running"));
    says(&machine.alerts(), &["can't log in, and has been down since 00:01"]);
    says(&machine.mail(), &["goes on by itself. The loop is not running"]);
}

#[test]
fn the_mail_and_the_status_give_what_the_last_day_cost() {
    let mut machine = Machine::new(&rows(9), &[]);
    for (cost, minutes) in [(1.0, 32 * HOUR), (4.25, 0)] {
        let call = machine.call();
        machine.say(&call, &claude::result("Done.", cost));
        machine.exit(&call, 0, 0);
        let call = machine.call();
        machine.say(&call, &claude::result("Done.", 0.0));
        machine.jump(minutes, false, true);
        machine.exit(&call, 0, 0);
    }
    machine.call();
    assert_eq!(machine.status()["spent"]["cost"], 4.25);
    says(&machine.sh("queue-forecast QUEUE.md --format brief").out, &["$4.25"]);
}

#[test]
fn the_status_says_when_the_check_runs() {
    let check = "refill-loop QUEUE.md --status >../status";
    let mut machine = Machine::new(&rows(9), &["--check", check]);
    machine.sound_unit();
    machine.call();
    says(&machine.home.read("status"), &["shop: Checking the work"]);
}

#[test]
fn leftovers_stay_if_the_owner_ticks_their_row_and_are_saved_if_it_is_deleted() {
    for (new, stays) in [("- [x] row 0.\n", true), ("", false)] {
        let mut machine = Machine::new(&rows(9), &["--max-idle", "1"]);
        machine.unit("echo half >half.py");
        assert!(machine.stands_for(0));
        machine.edit("- [ ] row 0.\n", new);
        assert_eq!(machine.call().row, "row 1.");
        assert_eq!(machine.uncommitted().contains("half.py"), stays);
        assert_eq!(machine.mail().contains("git apply"), !stays);
    }
}

#[test]
fn saved_leftovers_are_no_news_once_their_row_is_ticked() {
    let mut machine = Machine::new(&rows(9), &["--max-tries", "1"]);
    machine.unit("echo half >half.py");
    machine.sound_unit();
    machine.call();
    says(&machine.mail(), &["git apply"]);
    machine.edit("[ ] row 0.", "[x] row 0.");
    machine.signal("KILL");
    assert!(!machine.mail().contains("git apply"));
}
