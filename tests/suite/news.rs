//! What is news and what is not: in the night's mail, and in an alert.

use refill_loop::TreeFault;

use crate::support::{Project, Rig, rows, says};

#[test]
fn a_cap_raises_no_alert_and_does_not_hide_the_stop_after_it() {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_units = 1;
    assert_eq!((&*rig.calls(2), rig.alerts), ("1 stop", 0));
    (rig.limits.max_units, rig.limits.max_idle) = (9, 1);
    assert_eq!((&*rig.call(), rig.alerts), ("stop", 1));
}

#[test]
fn a_fault_of_the_tree_raises_one_alert_each_time_that_it_comes() {
    let mut rig = Rig::new(&rows(9));
    let alerts = [true, true, false, true].map(|is_locked| {
        rig.runner.tree.get_or_insert_default().fault = is_locked.then_some(TreeFault::Locked);
        rig.call();
        rig.alerts
    });
    assert_eq!(alerts, [1, 0, 0, 1]);
}

#[test]
fn a_refills_question_raises_one_alert_even_if_a_row_frees_up_tomorrow() {
    for other in ["- [x] a", "- [ ] (09-16) a"] {
        let mut rig = Rig::new(&format!("{other}\n- [ ] (generator) plan\n"));
        rig.call();
        rig.queue.insert_str(0, "- [ ] (wait: which market?) choose\n");
        assert_eq!((&*rig.call(), rig.alerts), ("stop", 1), "{other}");
    }
}

#[test]
fn a_cap_and_a_row_that_was_put_off_are_read_for_one_day() {
    for (old, new, max_units) in [("row 5.", "(2099-01-01) row 5.", 9), ("row 5.", "row 5.", 1)] {
        let mut rig = Rig::new(&rows(9));
        rig.limits.max_units = max_units;
        rig.work(1, |_| true);
        rig.edit(old, new);
        rig.work(1, |_| true);
        rig.limits.max_units = 9;
        rig.work(1, |_| true);
        assert!(rig.mail().has_something_to_read, "{new}");
        rig.pass(25 * 60);
        rig.work(1, |_| true);
        assert!(!rig.mail().has_something_to_read, "{new}");
    }
}

#[test]
fn a_question_is_read_only_once_the_live_runners_unit_has_ended() {
    let mut rig = Rig::new(&rows(9));
    rig.heartbeat = Some(rig.now);
    rig.call();
    rig.edit("row 0.", "row 0. (wait: which?)");
    assert!(!rig.mail().has_something_to_read);
    rig.call();
    assert_eq!(rig.mail().rows, ["row 0."]);
}

#[test]
fn a_row_that_was_freed_during_a_unit_is_still_read_when_it_is_done() {
    let mut rig = Rig::new("- [ ] a\n- [ ] sign (wait: me)\n- [ ] c\n");
    rig.work(1, |_| true);
    rig.edit(" (wait: me)", "");
    assert_eq!(rig.work(1, |_| true), "2");
    rig.call();
    assert_eq!(rig.mail().rows, ["sign"]);
}

#[test]
fn a_row_that_its_owner_ticks_after_a_try_needs_no_commit() {
    let mut rig = Rig::new(&rows(9));
    (rig.head, rig.limits.max_idle) = (Some("1a2b3c4".into()), 1);
    assert_eq!(rig.calls(2), "1 stop");
    rig.tick("row 0.");
    assert!(!rig.mail().has_something_to_read);
}

#[test]
fn the_rows_that_a_wipe_took_are_named_while_it_stands() {
    let mut rig = Rig::new(&rows(5));
    rig.call();
    rig.queue = rows(1);
    assert_eq!(rig.mail().rows, ["row 1.", "row 2.", "row 3.", "row 4."]);
}

#[test]
fn a_row_is_done_though_an_equal_one_was_open_beside_it() {
    let project = Project::new("- [ ] same\n- [ ] same\n");
    project.call("");
    project.edit("[ ]", "[x]");
    project.call("");
    says(&project.forecast("--state state --format brief").out, &["Today: 1 row done"]);
}

#[test]
fn commits_that_vanished_during_a_unit_are_read() {
    for (vanished, is_read) in [(0, false), (1, true)] {
        let mut rig = Rig::new(&rows(9));
        rig.head = Some("1a2b3c4".into());
        rig.work(1, |_| true);
        (rig.head, rig.runner.commits.vanished) = (Some("5d6e7f8".into()), vanished);
        rig.call();
        assert_eq!(rig.mail().has_something_to_read, is_read);
    }
}
