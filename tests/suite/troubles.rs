//! When a worker's trouble is a finding, and when it has ceased to be one.

use refill_loop::internals::Check;
use refill_loop::{Fix, HalfDone, TreeFault};

use crate::support::{Rig, rows, says};

fn fixes(rig: &Rig) -> Vec<Fix> {
    rig.mail().findings.into_iter().map(|finding| finding.fix).collect()
}

#[test]
fn a_live_runner_that_stands_still_for_over_ten_minutes_is_f6() {
    let mut rig = Rig::new(&rows(9));
    rig.call();
    rig.heartbeat = Some(rig.now);
    rig.pass(10);
    assert_eq!(rig.mail().codes(), "");
    rig.pass(1);
    assert_eq!(rig.mail().codes(), "F6");
    says(&rig.mail().findings[0].to_string(), &["has stood still"]);
}

#[test]
fn a_tick_by_the_unit_that_is_still_at_work_clears_f7() {
    for (new, codes) in [("- [x] row 0.\n", ""), ("", "F7")] {
        let mut rig = Rig::new(&rows(9));
        (rig.heartbeat, rig.limits.max_tries) = (Some(rig.now), 9);
        rig.calls(4);
        rig.edit("- [ ] row 0.\n", new);
        assert_eq!(rig.mail().codes(), codes);
    }
}

#[test]
fn a_stop_for_the_tree_outlasts_its_runner_unless_a_unit_has_gone_out_since() {
    for (is_put_right, codes) in [(false, "F6"), (true, "")] {
        let mut rig = Rig::new(&rows(9));
        rig.runner.tree.get_or_insert_default().fault = Some(TreeFault::Locked);
        assert_eq!(rig.call(), "stop");
        rig.runner.tree = None;
        if is_put_right {
            assert_eq!(rig.call(), "1");
        }
        rig.end_runner();
        assert_eq!(rig.mail().codes(), codes);
    }
}

#[test]
fn a_tree_that_no_repair_puts_right_is_f6() {
    let mut rig = Rig::new(&rows(9));
    rig.work(1, |_| true);
    let tree = rig.runner.tree.get_or_insert_default();
    (tree.fault, tree.is_units_fault) = (Some(TreeFault::HalfDone(HalfDone::Merge)), true);
    assert_eq!(rig.calls(4), "repair repair repair stop");
    assert_eq!(fixes(&rig), [Fix::Tree(None)]);
}

#[test]
fn a_lost_wait_is_a_finding_only_until_it_is_written_again() {
    let mut rig = Rig::new(&rows(5).replace("row 1.", "row 1. (wait)"));
    rig.call();
    rig.queue.clear();
    rig.call();
    rig.queue = rows(5);
    assert_eq!((&*rig.call(), fixes(&rig)), ("stop", vec![Fix::RestoreWait]));
    rig.edit("row 1.", "row 1. (wait)");
    assert_eq!(rig.mail().codes(), "");
}

#[test]
fn failed_repairs_of_the_check_are_counted_afresh_after_resume() {
    let mut rig = Rig::new(&rows(9));
    let check = |passed| Some(Check { command: "test".into(), passed, output: String::new() });
    rig.check = check(true);
    rig.work(1, |_| true);
    rig.check = check(false);
    assert_eq!((&*rig.calls(3), fixes(&rig)), ("repair repair repair", vec![Fix::Check]));
    rig.resume();
    assert_eq!((&*rig.call(), &*rig.mail().codes()), ("repair", ""));
}

#[test]
fn of_a_conflict_on_top_of_a_wipe_only_the_conflict_is_to_be_fixed() {
    let mut rig = Rig::new(&rows(9));
    rig.call();
    rig.queue.clear();
    rig.call();
    rig.queue = "- [ ] a\n<<<<<<< a\n>>>>>>> b".into();
    assert!(fixes(&rig).iter().all(|fix| matches!(fix, Fix::Resolve(_))), "{:?}", fixes(&rig));
    assert!(rig.mail().codes().contains("F4"));
}
