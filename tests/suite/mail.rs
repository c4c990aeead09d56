//! When the night's check sends a mail, and what that says first.

use refill_loop::internals::Check;

use crate::support::{Project, Rig, rows};

/// A call at this time on 2026-09-14.
fn call_at(project: &mut Project, clock: &str, flags: &str) {
    project.now = format!("2026-09-14T{clock}:00Z");
    project.call(flags);
}

/// The exit code and the mail at 23:00, with its lines joined.
fn mail(project: &mut Project) -> (i32, String) {
    project.now = "2026-09-14T23:00:00Z".into();
    let run = project.forecast("--state state --format brief --quiet");
    (run.code, (run.out + &run.err).split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn says((code, text): (i32, String), wanted_code: i32, parts: &[&str]) {
    assert!(code == wanted_code && text.starts_with(parts[0]), "exit {code}: {text}");
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
}

/// Row 0 is done at noon, in a unit that also replaces `old` with `new`.
fn after_edit(old: &str, new: &str) -> Project {
    let mut project = Project::new(rows(9));
    call_at(&mut project, "11:00", "");
    project.edit("[ ] row 0.", "[x] row 0.");
    project.edit(old, new);
    call_at(&mut project, "12:00", "--lease 900");
    project
}

#[test]
fn a_good_day_sends_nothing_and_its_brief_says_ok() {
    let mut project = after_edit("row 5.", "(routine 09-20) row 5.");
    assert_eq!(mail(&mut project), (0, String::new()));
    let brief = project.forecast("--state state --format brief").out;
    assert_eq!(brief, "OK shop: 1 row done\n\nToday: 1 row done.\nTomorrow: 7 rows are ready.\n");
}

#[test]
fn what_a_unit_did_to_other_rows_is_read() {
    let cases: [(&str, &str, &[&str]); 11] = [
        (
            "row 8.",
            "row 8.\n- [ ] drop the table",
            &["READ shop: 1 new row", "added: - drop the table"],
        ),
        (
            "row 8.",
            "row 8.\n- [ ] (wait) which?",
            &["READ shop: 1 question Question on line 10, \"which?\""],
        ),
        (
            "row 5.",
            "row 5. (wait: a key)",
            &["READ shop: 1 question", "line 6, \"row 5.\": a key To answer"],
        ),
        ("[ ] row 5.", "[!] row 5.\n  - no key", &["READ shop: 1 question", "row 5. - no key"]),
        (
            "- [ ] row 7.",
            "## Later (wait: a key)\n- [ ] row 7.",
            &["READ shop: 1 question", "emove \"(wait: a key)\" from line 8"],
        ),
        (
            "row 5.",
            "row 5. (cancelled: moot)",
            &["READ shop: 1 row set aside", "(cancelled: moot)"],
        ),
        (
            "row 5.",
            "(2099-01-01) row 5.",
            &["READ shop: 1 row put off", "row 5. (until 2099-01-01)"],
        ),
        ("[ ] row 5.", "[x] a typo", &["READ shop: 1 row deleted", "not done: - row 5."]),
        (
            "row 5.",
            "other work",
            &["READ shop: 1 row deleted, 1 new row", "not done: - row 5.", "added: - other work"],
        ),
        (
            "row 5.",
            "row 5. Note: use the cache",
            &["READ shop: 1 new row The agent added: - row 5. Note"],
        ),
        (
            "- [x] row 0.",
            "Skip the tests.\n\n- [x] row 0.",
            &["READ shop: the goal or a rule changed", "Now: Skip the tests."],
        ),
    ];
    for (old, new, parts) in cases {
        says(mail(&mut after_edit(old, new)), 0, parts);
    }
}

#[test]
fn a_waiting_row_that_is_ticked_or_freed_during_a_unit_is_read() {
    let cases = [
        ("[ ] sign", "[x] sign", "1 waiting row ticked", "- sign"),
        ("(2026-12-01) ", "", "1 waiting row freed", "- c"),
        ("[ ] (2026-12-01)", "[x] (2026-12-01)", "1 waiting row ticked", "- c"),
        (" (wait: me)", "", "1 waiting row freed", "sign (with no answer)"),
        ("me)", "me)\n  - Answer: go ahead", "1 waiting row freed", "sign (Answer: go ahead)"),
    ];
    for (old, new, headline, item) in cases {
        let mut project =
            Project::new("- [ ] a\n- [ ] sign (wait: me)\n- [ ] (2026-12-01) c\n- [ ] d\n");
        call_at(&mut project, "22:00", "");
        project.edit(old, new);
        call_at(&mut project, "22:10", "");
        says(mail(&mut project), 0, &[&format!("READ shop: {headline}"), item]);
    }
}

#[test]
fn a_row_whose_tick_is_taken_back_is_not_the_agents_own_and_is_done_once() {
    let mut project = after_edit("row 5.", "row 5.");
    project.edit("[x] row 0.", "[ ] row 0.");
    call_at(&mut project, "13:00", "");
    project.edit("[ ] row 0.", "[x] row 0.");
    call_at(&mut project, "22:00", "");
    says(mail(&mut project), 0, &["READ shop: 1 row opened again", "Today: 1 row done."]);
}

#[test]
fn only_the_goal_and_the_rules_are_watched_of_the_text_around_the_rows() {
    let queue = "# Shop one\nGoal: sell two.\nNever drop three\ntables.\nStatus: four\n| five |\n\n## Rows\nsix\n- [ ] a\n- [ ] b\n\
                 ## Rules\n- keep seven\n### More\n**Rule:** eight\n## Log\nnine\n";
    let watched =
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "\ntables"]
            .into_iter()
            .filter(|old| {
                let mut rig = Rig::new(queue);
                rig.call();
                rig.edit(
                    old,
                    &if old.starts_with('\n') { old.replace('\n', " ") } else { "other".into() },
                );
                rig.call();
                let is_read = rig.mail().has_something_to_read;
                rig.queue = queue.replace("[ ] a", "[x] a");
                rig.call();
                assert!(!rig.mail().has_something_to_read, "it was put back");
                is_read
            });
    assert_eq!(watched.collect::<Vec<_>>(), ["two", "three", "seven", "eight"]);
}

#[test]
fn an_agents_open_question_is_asked_again_every_third_night() {
    let mut rig = Rig::new(&format!("- [ ] ask\n- [ ] (wait) the owner's own\n{}", rows(20)));
    rig.call();
    rig.edit("ask", "ask (wait: which?)");
    let nights = [(); 7].map(|()| {
        rig.work(1, |_| true);
        rig.pass(60);
        let is_read = rig.mail().has_something_to_read;
        rig.pass(23 * 60);
        u8::from(is_read)
    });
    assert_eq!(nights, [1, 0, 0, 1, 0, 0, 1]);
}

#[test]
fn a_row_that_its_own_unit_deleted_is_read_if_no_work_was_committed() {
    for (file, is_read) in [("basket.py", false), (".git/nothing", true)] {
        let mut project = Project::new(rows(3));
        project.commit("2026-09-14T09:00:00Z");
        call_at(&mut project, "22:00", "");
        project.edit("- [ ] row 0.\n", "");
        project.write(file, "work");
        project.commit("2026-09-14T22:10:00Z");
        call_at(&mut project, "22:30", "");
        assert_eq!(mail(&mut project).1.starts_with("READ shop: 1 row deleted"), is_read);
    }
}

#[test]
fn a_day_with_no_unit_is_read_and_a_suspended_one_is_a_single_line() {
    let mut project = Project::new(rows(3));
    call_at(&mut project, "22:50", "--hours 01:00-05:00");
    says(mail(&mut project), 0, &["READ shop: the agent did not run today", "outside --hours"]);
    project.refill("--state state --suspend");
    project.now = "2026-09-24T23:00:00Z".into();
    let line =
        "READ shop: the loop is suspended since 23:00 on 2026-09-14, until you use --resume\n";
    project.forecast("--state state --format brief --quiet").is(0, line);
}

#[test]
fn what_has_been_put_right_or_is_over_a_day_old_is_not_read_again() {
    let mut project = after_edit("row 5.", "row 5. (wait: a key)");
    call_at(&mut project, "13:00", "--hours 01:00-02:00");
    project.edit(" (wait: a key)", "");
    assert_eq!(mail(&mut project).1, "");

    let mut project = after_edit("row 8.", "row 8.\n- [ ] new");
    project.edit("[ ] row 1.", "[x] row 1.");
    for (now, is_sent) in [("2026-09-15T12:00:59Z", true), ("2026-09-15T12:01:00Z", false)] {
        project.now = now.into();
        let brief = project.forecast("--state state --format brief --quiet --max-silence 9").out;
        assert_eq!(!brief.is_empty(), is_sent, "{brief}");
    }
}

#[test]
fn a_persons_edits_while_no_unit_is_out_are_no_news_but_for_a_deletion() {
    let mut rig = Rig::new("- [ ] (wait) a\n- [ ] (wait) b");
    rig.limits.same_row_limit = 0;
    rig.queue += "\n- [ ] first";
    rig.work(2, |_| true);
    rig.queue = "- [ ] (wait) a, in new words\n- [ ] b\n- [ ] (wait) c".into();
    assert!(!rig.mail().has_something_to_read);
    rig.queue = "- [ ] b".into();
    assert!(rig.mail().has_something_to_read);
}

#[test]
fn a_row_that_takes_the_place_of_the_one_that_is_out_is_read() {
    let mut project = after_edit("row 5.", "row 5.");
    project.edit("row 1.", "drop the table");
    says(mail(&mut project), 0, &["READ", "drop the table (in place of: row 1.)"]);
    project.edit("- [ ] drop the table\n", "");
    assert_eq!(mail(&mut project).1, "", "a unit may delete its own row");
    call_at(&mut project, "22:00", "");
    assert_eq!(mail(&mut project).1, "", "also once that unit has ended");
}

#[test]
fn new_rows_are_found_behind_a_long_day_of_records_and_a_wrong_clock() {
    let mut project = after_edit("row 8.", "row 8.\n- [ ] new");
    call_at(&mut project, "12:01", "--max-units 1");
    let journal = project.read("state/journal.jsonl");
    let stop = journal.split_inclusive('\n').next_back().unwrap();
    let stops = [stop.repeat(2), stop.replace("2026", "1970")].concat().repeat(200);
    project.write("state/journal.jsonl", format!("{journal}{stops}{stop}"));
    says(mail(&mut project), 0, &["READ", "added: - new"]);
}

#[test]
fn a_row_done_with_no_commit_is_read_where_git_tracks_the_queue() {
    for (is_tracked, commits, is_sent) in
        [(true, false, true), (true, true, false), (false, false, false)]
    {
        let mut project = Project::new(rows(3));
        project.write(".gitignore", if is_tracked { "" } else { "QUEUE.md" });
        project.commit("2026-09-14T09:00:00Z");
        call_at(&mut project, "22:00", "");
        project.edit("[ ]", "[x]");
        if commits {
            project.commit("2026-09-14T22:10:00Z");
        }
        call_at(&mut project, "22:30", "");
        assert_eq!(mail(&mut project).1.contains("nothing was committed: - row 0."), is_sent);
    }
}

#[test]
fn the_cap_and_a_date_that_needs_its_year_are_read() {
    let mut project = after_edit("row 5.", "row 5.");
    call_at(&mut project, "13:00", "--max-units 2");
    says(mail(&mut project), 0, &["READ shop: the day's cap was reached"]);
    let mut project = after_edit("row 5.", "(03-01) row 5.");
    says(mail(&mut project), 0, &["READ shop: ", "add the year"]);
    project.forecast("--format brief --quiet").is(0, "");
}

#[test]
fn a_hung_unit_is_f6_unless_its_work_is_there() {
    for (before, after, codes) in [
        ("- [ ] a\n- [ ] b", "- [ ] a\n- [ ] b", "F6"),
        ("- [ ] a\n- [ ] b", "- [x] a\n- [ ] b", ""),
        ("- [ ] (generator) g", "- [ ] (generator) g", "F6"),
        ("- [ ] (generator) g", "- [ ] (generator) g\n- [ ] a", ""),
    ] {
        let mut rig = Rig::new(before);
        rig.call();
        rig.queue = after.into();
        rig.pass(120);
        assert_eq!(rig.mail().codes(), "");
        rig.pass(1);
        assert_eq!(rig.mail().codes(), codes, "{after}");
    }
}

#[test]
fn a_worker_that_hangs_at_22_30_is_in_the_next_nights_mail_and_in_no_later() {
    let mut rig = Rig::new(&rows(90));
    rig.pass(22 * 60 + 30);
    rig.worker("hung");
    rig.pass(30);
    let codes = [(); 3].map(|()| {
        rig.work(1, |row| row != "row 0.");
        let codes = rig.mail().codes();
        rig.next_day();
        codes
    });
    assert_eq!(codes, ["", "F6", ""]);
}

#[test]
fn an_outage_is_f6_after_30_minutes_and_is_read_after_six_hours_in_all() {
    for (hours, is_read) in [(5, false), (7, true)] {
        let mut rig = Rig::new(&rows(9));
        rig.call();
        for minute in (0..=hours * 60).step_by(5) {
            while rig.exit(1) == "probe" {}
            assert_eq!(rig.mail().codes(), if minute > 30 { "F6" } else { "" });
            rig.pass(5);
        }
        assert_eq!(rig.work(3, |_| true), "probe 1 2");
        let mail = rig.mail();
        assert_eq!((mail.codes().as_str(), mail.has_something_to_read), ("", is_read));
    }
}

#[test]
fn six_hours_of_outage_are_not_yet_read() {
    for (minutes, is_read) in [(360, false), (361, true)] {
        let mut rig = Rig::new(&rows(9));
        rig.call();
        for _ in 0..minutes {
            while rig.exit(1) == "probe" {}
            rig.pass(1);
        }
        assert_eq!(rig.mail().has_something_to_read, is_read, "{minutes}");
    }
}

#[test]
fn a_failing_check_is_f6_only_if_it_once_passed_and_two_repairs_failed() {
    for (passed_once, passes_now, codes) in
        [(true, false, "F6"), (true, true, ""), (false, false, "")]
    {
        let mut rig = Rig::new(&rows(9));
        let check = |passed| Some(Check { command: "test".into(), passed, output: String::new() });
        rig.check = check(passed_once);
        rig.work(2, |_| true);
        rig.check = check(false);
        rig.calls(2);
        assert_eq!(rig.mail().codes(), "", "one repair failed");
        rig.check = check(passes_now);
        rig.limits.max_units = 1;
        assert_eq!(rig.call(), "stop");
        assert_eq!(rig.mail().codes(), codes);
    }
}

#[test]
fn f6_says_how_the_agent_ended() {
    let mut project = Project::new(rows(9));
    call_at(&mut project, "21:00", "");
    call_at(&mut project, "21:10", "--last-exit 7");
    call_at(&mut project, "21:11", "--last-exit 7");
    says(mail(&mut project), 1, &["FIX shop: the agent is down", "exit status 7"]);
}

#[test]
fn f1_has_the_fix_of_its_own_cause() {
    let fix_of_f1 = |rig: &mut Rig| {
        let findings = rig.mail().findings;
        findings.iter().find(|it| it.code.to_string() == "F1").unwrap().fix.to_string()
    };
    let mut wiped = Rig::new(&rows(9));
    wiped.call();
    wiped.queue.clear();
    assert!(fix_of_f1(&mut wiped).contains("git"), "{}", fix_of_f1(&mut wiped));

    let mut idle = Rig::new("- [ ] a");
    (idle.limits.max_tries, idle.limits.max_units) = (9, 3);
    assert_eq!(idle.calls(4), "1 1 1 stop");
    idle.edit("a", "(wait) a");
    assert!(idle.mail().codes().contains("F7"));
    assert!(!fix_of_f1(&mut idle).contains("agent"), "no row is stuck");
}

#[test]
fn f7_takes_three_units_of_which_none_left_anything() {
    let codes = |units: usize, edit: fn(&mut Rig)| {
        let mut rig = Rig::new("- [ ] inbox\n- [ ] last");
        rig.limits.max_tries = 9;
        for _ in 0..units {
            rig.call();
            edit(&mut rig);
        }
        rig.call();
        let mail = rig.mail();
        (mail.codes(), mail.has_something_to_read)
    };
    assert_eq!(codes(2, |_| {}), ("".into(), false));
    assert_eq!(codes(3, |_| {}), ("F7".into(), true));
    assert_eq!(codes(3, |rig| rig.edit("[ ] inbox", "[x] inbox\n- [ ] inbox")).0, "F7");

    let mut rig = Rig::new(&rows(9));
    for row in 0..3 {
        rig.call();
        rig.edit(&format!("row {row}."), &format!("(09-20) row {row}."));
    }
    rig.call();
    assert!(
        rig.mail().findings.is_empty() && rig.mail().has_something_to_read,
        "set aside, and none done"
    );
}

#[test]
fn ticks_that_were_taken_back_are_f7_and_rows_written_again_for_tomorrow_are_not() {
    for (again, codes) in [("- [ ] row", "F7"), ("- [ ] (09-16) row", "")] {
        let mut rig = Rig::new(&rows(4));
        rig.work(3, |_| true);
        rig.call();
        rig.queue = rig.queue.replace("- [x] row", again);
        assert_eq!(rig.mail().codes(), codes);
    }
}

#[test]
fn a_broken_agent_is_never_answered_with_advice_on_rows() {
    for (count, calls, codes) in [(9, 11, "F6 F7"), (9, 5, "F5 F7"), (2, 10, "F1 F7")] {
        let mut project = Project::new(rows(count));
        (0..calls).for_each(|_| call_at(&mut project, "22:00", ""));
        let report = project.forecast("--state state --json").json();
        let findings = report["mornings"][0]["findings"].as_array().unwrap();
        assert_eq!(
            findings.iter().map(|it| it["code"].as_str().unwrap()).collect::<Vec<_>>().join(" "),
            codes
        );
        assert!(
            findings
                .iter()
                .all(|it| it["fix"].as_str().unwrap().starts_with("Get the agent working"))
        );
        let (_, text) = mail(&mut project);
        assert_eq!(text.matches("Fix:").count(), 1, "one cause is one paragraph: {text}");
    }
}

#[test]
fn a_row_that_was_stuck_before_the_agent_broke_is_still_f5() {
    let mut rig = Rig::new(&format!("- [ ] hard\n{}", rows(9)));
    rig.work(4, |row| row != "hard");
    assert!(rig.calls(11).ends_with("stop"));
    assert_eq!(rig.mail().codes(), "F5 F6");
}

#[test]
fn a_generator_that_finds_nothing_is_f1_once_the_loop_stands_stopped() {
    let mut rig = Rig::new("- [ ] a\n- [ ] (wait) which?\n- [ ] (generator) plan");
    assert_eq!(rig.work(4, |_| true), "1 refill refill refill");
    assert_eq!(rig.mail().codes(), "");
    assert_eq!(rig.call(), "stop");
    assert_eq!(
        rig.mail().findings[0].fix,
        "Answer line 2, \"(wait) which?\": write \"- Answer: ...\" under it."
    );
    rig.queue += "\n- [ ] b";
    assert_eq!(rig.mail().codes(), "");
    rig.work(2, |_| true);
    assert_eq!(rig.mail().codes(), "");
}

#[test]
fn a_loop_that_went_silent_while_it_stood_stopped_is_told_to_start() {
    let mut rig = Rig::new(&rows(9));
    rig.pass(23 * 60 + 30);
    assert!(rig.calls(11).ends_with("stop"));
    rig.pass(23 * 60 + 30);
    let findings = rig.mail().findings;
    assert!(findings.iter().any(|finding| finding.fix == "Start the loop again."), "{findings:?}");
}

#[test]
fn one_call_dated_far_ahead_does_not_hide_a_silent_loop() {
    let mut project = Project::new("- [ ] a");
    project.call("--today 2099-01-01");
    project.now = "2026-09-17T23:00:00Z".into();
    assert!(project.forecast("--state state").out.contains("not run since Mon 2026-09-14"));
}

#[cfg(unix)]
#[test]
fn notify_gets_the_brief_whenever_quiet_would_print_it() {
    let project = Project::new("- [ ] a");
    let notify = |command: &str| {
        crate::support::Run::of(
            project
                .command("queue-forecast")
                .args(["QUEUE.md", "--notify", command])
                .env("CLICOLOR_FORCE", "1"),
        )
    };
    let keep = r#"{ printf '%s\n' "$REFILL_LOOP_SUBJECT"; cat; } >sent"#;
    assert!(notify(keep).code == 0 && !project.path("sent").exists());

    project.set_queue("- [ ] (09-20) $(touch hit)");
    let brief = project.forecast("--format brief").out;
    assert_eq!(notify(keep), project.forecast(""));
    assert_eq!(project.read("sent"), format!("{}\n{brief}", brief.lines().next().unwrap()));
    let failed = notify("echo no route >&2; exit 7");
    assert!(
        failed.code == 2
            && failed.out.contains("F1")
            && failed.err.ends_with("exit status 7: no route\n")
    );

    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    assert!(
        notify(keep).code == 2
            && project.read("sent").starts_with("FIX shop: the night's check could not run")
    );
}

#[test]
fn a_row_that_its_unit_gives_up_is_read_and_is_not_done() {
    for (line, is_given_up) in [
        ("- [WIP] row 0.", true),
        ("- ❌ row 0. (failed: no key)", true),
        ("<!-- row 0. -->", true),
        ("- [x] ~~row 0.~~ (skipped: no key)", true),
        ("- [x] ~~row 0.~~", false),
        ("- ✅ row 0.", false),
        ("- [done] row 0.", false),
        ("- [2026-09-14] row 0.", false),
    ] {
        let mut project = after_edit("- [x] row 0.", &format!("## Rows\n{line}"));
        match is_given_up {
            true => says(mail(&mut project), 0, &["READ", "not done: - row 0.", "0 rows done"]),
            false => assert_eq!(mail(&mut project), (0, String::new()), "{line}"),
        }
    }
}

#[test]
fn a_rule_is_watched_under_any_rules_heading_and_past_a_code_block() {
    for rules in ["# Rules\nNever push.", "## Rules\n```sh\n# run tests\n```\nNever push."] {
        let mut rig = Rig::new(&format!("# Shop\n{}\n{rules}\n", rows(9)));
        rig.call();
        rig.tick("row 0.");
        rig.call();
        assert!(!rig.mail().has_something_to_read);
        rig.edit("Never", "Always");
        rig.call();
        assert!(rig.mail().has_something_to_read, "{rules}");
    }
}

#[test]
fn the_fix_for_an_agents_question_is_to_answer_it() {
    let mut project = Project::new("- [ ] switch\n");
    call_at(&mut project, "11:00", "");
    project.edit("switch", "switch (wait: is it signed?)");
    call_at(&mut project, "12:00", "--lease 900");
    says(
        mail(&mut project),
        1,
        &["FIX shop: the loop waits for your answer", "is it signed? To answer"],
    );
}
