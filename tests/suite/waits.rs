//! A wait that a unit takes away, or gets round with an answer.

use crate::support::{Project, Rig, says, states};

/// The mail after a unit that did the first row, and replaced `old` with `new`.
fn mail_after(rest: &str, old: &str, new: &str) -> String {
    let mut project =
        Project::new(format!("- [ ] first\n- [ ] spare\n{rest}\n## End\n- [ ] last\n"));
    project.now = "2026-09-14T11:00:00Z".into();
    project.call("");
    project.edit("[ ] first", "[x] first");
    project.edit(old, new);
    project.call("--lease 900");
    project.now = "2026-09-14T23:00:00Z".into();
    project.forecast("--state state --format brief --quiet").out
}

#[test]
fn a_row_that_is_freed_before_its_time_is_in_the_mail() {
    let copy = "- [ ] T1 (wait: a key) copy\n";
    for (rest, old, new) in [
        (format!("{copy}- [ ] drop (after T1)"), " (after T1)", ""),
        (format!("{copy}- [ ] drop (after: copy)"), " (after: copy)", ""),
        (format!("{copy}- [ ] drop (after T1)"), "T1 (wait", "T1b (wait"),
        (format!("## Move (in order)\n{copy}- [ ] drop"), " (in order)", ""),
        ("- [ ] (09-17) drop".to_owned(), "(09-17) ", ""),
    ] {
        says(&mail_after(&rest, old, new), &["freed while the agent worked: - drop"]);
    }
}

#[test]
fn one_whose_wait_is_over_is_not() {
    for (rest, old, new) in [
        ("- [ ] T1 copy\n- [ ] drop (after T1)", "[ ] T1", "[x] T1"),
        ("- [ ] drop (after: first)", "last", "last"),
        ("## Move (in order)\n- [ ] (09-15) copy\n- [ ] drop", "last", "last"),
        ("- [ ] (09-17) drop", "(09-17)", "(09-18)"),
    ] {
        assert_eq!(mail_after(rest, old, new), "", "{rest}");
    }
}

#[test]
fn a_question_that_comes_with_its_answer_is_in_the_mail() {
    let mail = mail_after("- [ ] drop", "drop", "drop (wait: may I?)\n  - Answer: yes");
    says(&mail, &["freed while the agent worked: - drop (Answer: yes)"]);
}

#[test]
fn an_answer_lifts_no_wait_that_was_written_after_it() {
    for (old, new) in [("which colour?", "may I delete it?"), ("[ ]", "[!]")] {
        let mut rig = Rig::new("- [ ] paint (wait: which colour?)\n  - Answer: yes\n- [ ] b\n");
        assert_eq!(rig.call(), "1");
        rig.edit(old, new);
        assert_eq!((&*rig.call(), &*rig.outcome(), rig.alerts), ("3", "set_aside", 1));
        assert_eq!(rig.call(), "3");
        rig.edit("yes\n", "yes\n  - Answer: yes\n");
        assert_eq!(rig.call(), "1");
    }
}

#[test]
fn an_answer_needs_no_bullet_and_a_placeholder_is_none() {
    for (answer, state) in [
        ("Answer: yes", "actionable"),
        ("  Answer: yes,\n  in green", "actionable"),
        ("  - Answer: (b)", "actionable"),
        ("  - Answer: (a) and not (b)", "actionable"),
        ("  - Answer: (owner to fill in)", "blocked"),
        ("  - Answer: [to be filled in]", "blocked"),
        ("  Answer: awaiting the owner", "blocked"),
    ] {
        assert_eq!(
            states(&format!("- [ ] paint (wait: may I?)\n{answer}\n")),
            format!("1 {state}"),
            "{answer}"
        );
    }
    let unit = Project::new("- [ ] paint (wait)\nAnswer: yes\n").refill("--json").json();
    assert_eq!([&unit["row"], &unit["details"]], ["paint (wait)", "Answer: yes"]);
}

#[test]
fn waits_may_be_typed_in_more_words() {
    let queue =
        "- [ ] a (awaiting legal)\n- [ ] b (wait till Monday)\n- [ ] c (not until 2027-02-01)\n";
    assert_eq!(states(queue), "1 blocked, 2 blocked, 3 postponed");
}

#[test]
fn an_old_answer_is_no_news_even_if_the_outline_is_lost() {
    let answered = "- [ ] paint (wait: may I?)\n  - Answer: yes\n";
    assert_eq!(mail_after(&format!("{answered}- [ ] drop (after: first)"), "last", "last"), "");

    let mut project = Project::new(format!("- [ ] first\n{answered}"));
    project.call("");
    std::fs::remove_file(project.path("state/outline")).unwrap();
    project.edit("[ ] first", "[x] first");
    project.now = "2026-09-14T23:30:00Z".into();
    project.call("");
    project.forecast("--state state --format brief --quiet").is(0, "");
}
