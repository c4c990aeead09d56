//! Rows that go without a tick.

use crate::support::{Rig, rows};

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
    assert_eq!((rig.call().as_str(), rig.alerts), ("repair", 1));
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
