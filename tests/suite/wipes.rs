//! Rows that go without a tick.

use crate::support::{Project, Rig, rows};

/// Row 0 of `count` is out, and only the last `left` rows are left.
fn cut_to(count: usize, left: usize) -> Rig {
    let mut rig = Rig::new(&rows(count));
    rig.call();
    rig.queue = rig.queue.split_inclusive('\n').skip(count - left).collect();
    rig
}

#[test]
fn a_wipe_takes_over_half_the_rows_and_three_besides_the_one_that_is_out() {
    for (count, left, is_wiped) in
        [(12, 0, true), (12, 5, true), (12, 6, false), (4, 0, true), (3, 0, false), (4, 1, false)]
    {
        let mut rig = cut_to(count, left);
        assert_eq!(
            rig.mail().codes().contains("F4"),
            is_wiped,
            "{count} to {left}, before any call"
        );
        assert_eq!(rig.call() == "repair", is_wiped, "{count} to {left}");
        assert_eq!(rig.outcome(), if is_wiped { "no_result" } else { "done" });
    }
}

#[test]
fn ticks_new_numbers_and_a_persons_edit_between_units_are_no_wipe() {
    let mut rig = Rig::new(&rows(12));
    rig.call();
    rig.queue = rig.queue.replace("[ ]", "[x] ✅").replace('\n', " (done)\n");
    assert_eq!(rig.call(), "refill");

    let mut rig = Rig::new(&rows(12));
    rig.limits.max_units = 1;
    assert_eq!(rig.calls(2), "1 stop");
    rig.queue = rows(1);
    rig.next_day();
    assert_eq!(rig.call(), "1");
}

#[test]
fn the_repair_names_the_rows_and_restored_rows_are_the_same_rows() {
    let mut rig = cut_to(60, 0);
    assert_eq!((rig.call().as_str(), rig.alerts), ("repair", 0));
    let prompt = rig.prompt();
    assert!(
        prompt.contains("from git")
            && prompt.contains("- row 0.\n")
            && prompt.contains("- row 49.\n- and 10 more")
    );
    rig.queue = rows(60);
    assert_eq!((rig.call().as_str(), rig.outcome().as_str()), ("1", "repaired"));
    assert_eq!(rig.changed("opened", "id"), "");
    assert!(!rig.mail().has_something_to_read);
}

#[test]
fn after_one_repair_that_did_not_fail_the_file_is_taken_as_it_stands() {
    let mut rig = cut_to(12, 1);
    assert_eq!([0, 1, 0].map(|status| rig.exit(status)), ["repair", "probe", "repair"]);
    assert_eq!((rig.alerts, rig.worker("other").as_str()), (0, "wait"));
    assert_eq!(rig.mail().findings[0].fix.to_string().split(' ').next(), Some("Restore"));
    assert_eq!((rig.call().as_str(), rig.outcome().as_str()), ("1", "no_result"));
    assert_eq!(rig.changed("closed", "how").matches("=deleted").count(), 11);
    let mail = rig.mail();
    assert!(!mail.codes().contains("F4") && mail.has_something_to_read);
}

#[test]
fn a_conflict_on_top_of_a_wipe_does_not_hide_it() {
    let mut rig = cut_to(12, 0);
    rig.call();
    rig.queue = "<<<<<<< a\n>>>>>>> b".into();
    assert!(rig.call() == "repair" && rig.text.why.contains("conflict"));
    rig.queue.clear();
    assert!(rig.call() == "repair" && rig.text.why.contains("wiped") && rig.alerts == 0);
}

#[test]
fn a_plan_that_is_replaced_whole_is_a_wipe_however_many_rows_it_has() {
    for count in [3, 10, 30] {
        let mut rig = Rig::new(
            &(0..10).map(|row| format!("- [ ] T{row} old work {row}\n")).collect::<String>(),
        );
        rig.call();
        rig.queue = (0..count).map(|row| format!("- [ ] T{row} something else\n")).collect();
        assert_eq!(rig.call(), "repair", "{count}");
    }
}

#[test]
fn a_units_own_tick_counts_though_the_rest_was_wiped() {
    let mut rig = Rig::new(&rows(12));
    rig.call();
    rig.queue = "- [x] row 0.\n".into();
    assert_eq!((rig.call().as_str(), rig.outcome().as_str()), ("repair", "done"));
    assert!(!rig.prompt().contains("row 0."));
    rig.queue = rows(12).replacen("[ ]", "[x]", 1);
    assert_eq!(
        (rig.rows_given(1, |_| false).as_str(), rig.outcome().as_str()),
        ("row 1.", "repaired")
    );
}

#[test]
fn a_file_that_goes_with_the_last_rows_is_a_finished_plan() {
    for queue in ["- [ ] last", "- [ ] parent\n  - [ ] last\n- [-] dropped\n- [ ] (generator) plan"]
    {
        let mut rig = Rig::new(queue);
        rig.call();
        rig.is_missing = true;
        assert_eq!((rig.call().as_str(), rig.outcome().as_str(), rig.alerts), ("stop", "done", 1));
        rig.next_day();
        assert!(rig.call() == "stop" && rig.text.why.contains("finished") && rig.alerts == 0);
        assert_eq!(rig.mail().codes(), "F1");
        (rig.is_missing, rig.queue) = (false, "- [ ] next".into());
        assert_eq!(rig.rows_given(1, |_| false), "next");
    }
}

#[test]
fn a_file_that_goes_with_other_rows_gets_one_repair() {
    for other in ["- [ ] other", "- [ ] (wait) other", "- [ ] (09-20) other"] {
        let mut rig = Rig::new(&format!("- [ ] first\n{other}"));
        rig.call();
        rig.is_missing = true;
        assert!(rig.call() == "repair" && rig.prompt().contains("- first\n- other"));
        assert!(rig.call() == "stop" && rig.text.why.contains("is gone"));
        assert_eq!(rig.mail().codes(), "F1 F4");
    }
}

#[test]
fn a_row_that_is_restored_without_its_wait_does_not_go_out() {
    let mut rig = Rig::new(&rows(5).replace("row 1.", "row 1. (wait: no backup yet)"));
    rig.call();
    rig.queue.clear();
    assert_eq!(rig.call(), "repair");
    rig.queue = rows(5);
    assert_eq!(rig.call(), "stop");
    rig.edit("row 1.", "row 1. (wait)");
    assert_eq!(rig.call(), "1");
}

#[test]
fn the_status_and_the_mail_answer_without_the_file() {
    let project = Project::new("- [ ] a");
    project.refill("--last-exit 0");
    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    assert_eq!(project.refill("--last-exit 0").code, 3);
    assert_eq!(project.refill("--status --json").json()["totals"]["done"], 1);
    let mail = project.forecast("--format brief --quiet");
    assert!(
        mail.out.starts_with("FIX shop: the plan is finished") && mail.err.is_empty(),
        "{mail:?}"
    );
    project.run("queue-forecast TYPO.md --state .refill-loop/QUEUE.md").is_refused(&["TYPO.md"]);
}

#[test]
fn a_file_that_goes_between_units_is_an_error_to_the_loop_and_a_finding_in_the_mail() {
    let project = Project::new("- [ ] (wait) a");
    project.refill("--last-exit 0 --same-row-limit 0");
    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    project.refill("--last-exit 0").is_refused(&["QUEUE.md"]);
    assert!(project.forecast("").out.contains("F4  the queue's file is gone"));
}

#[test]
fn a_queue_that_is_read_in_the_middle_of_a_save_keeps_its_wait() {
    use std::io::Write;
    let cases = [
        ("- [ ] Drop the table", " (wait: no backup)\n"),
        ("- [ ] Drop the table\n", "  - (wait: no backup)\n"),
    ];
    for (start, rest) in cases {
        let project = Project::new(format!("{start}{rest}"));
        project.call("--same-row-limit 0");
        let mut file = std::fs::File::create(project.path("QUEUE.md")).unwrap();
        file.write_all(start.as_bytes()).unwrap();
        std::thread::scope(|scope| {
            let call = scope.spawn(|| project.call("--same-row-limit 0"));
            std::thread::sleep(std::time::Duration::from_millis(200));
            file.write_all(rest.as_bytes()).unwrap();
            assert_eq!(call.join().unwrap()["action"], "stop");
        });
    }
}
