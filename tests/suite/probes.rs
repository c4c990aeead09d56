//! A failed unit is followed by a probe, which says whose fault it was.

use crate::support::{Project, Rig, rows};

#[test]
fn a_failure_that_the_probe_does_not_share_is_a_try() {
    let mut rig = Rig::new("- [ ] (routine) crashes\n- [ ] b");
    let answers = [0, 1, 0, 124, 0, 1, 0].map(|status| rig.exit(status));
    assert_eq!(answers, ["1", "probe", "1", "probe", "1", "probe", "2"]);
    assert!(rig.prompt().contains("The unit before this one failed with exit status 1"));
}

#[test]
fn an_outage_is_probed_after_1_2_4_and_then_5_minutes_and_costs_nothing() {
    let mut rig = Rig::new(&rows(3));
    (rig.limits.max_tries, rig.limits.max_idle, rig.limits.max_units) = (1, 1, 1);
    rig.call();
    let (mut probes, mut alerts) = (Vec::new(), Vec::new());
    for minute in 0..40 {
        for _ in 0..2 {
            let answer = rig.exit(1);
            assert!(answer == "probe" || answer == "wait");
            probes.extend((answer == "probe").then_some(minute));
            alerts.extend((rig.alerts > 0).then_some(minute));
        }
        rig.pass(1);
    }
    assert_eq!((probes, alerts), (vec![0, 1, 3, 7, 12, 17, 22, 27, 32, 37], vec![30]));
    assert!(rig.text.why.ends_with("the next probe goes out at 2026-09-15 00:42:00 +00:00"));
    rig.pass(2);
    assert_eq!(rig.calls(2), "probe 1");
    assert!(!rig.prompt().contains("This is try"));
    assert_eq!(rig.call(), "stop", "the failed unit is given back only once");
}

#[test]
fn outages_use_up_neither_a_rows_day_nor_its_retry() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] easy\n- [ ] last");
    assert_eq!(rig.work(5, |row| row == "easy"), "1 1 1 2 1");
    for _ in 0..6 {
        assert_eq!([rig.exit(1), rig.exit(1)], ["probe", "wait"]);
        rig.pass(1);
        assert_eq!(rig.calls(2), "probe 1");
    }
    assert_eq!(rig.call(), "3");
}

#[test]
fn an_outage_over_midnight_gives_the_new_day_no_extra_unit() {
    let mut rig = Rig::new(&rows(3));
    rig.limits.max_units = 1;
    rig.call();
    rig.next_day();
    assert_eq!([rig.exit(1), rig.exit(1)], ["probe", "wait"]);
    rig.pass(1);
    assert_eq!(rig.calls(3), "probe 1 stop");
}

#[test]
fn a_worker_that_is_down_holds_nothing() {
    let mut rig = Rig::new("- [ ] a");
    assert_eq!([rig.call(), rig.exit(1), rig.worker("sound")], ["1", "probe", "1"]);
    rig.tick("a");
    assert_eq!(rig.worker("sound"), "refill");
}

#[test]
fn a_probe_has_the_failed_units_kind_and_is_marked_in_each_format() {
    let project = Project::new("- [ ] (routine) a");
    project.call("");
    let probe = project.call("--last-exit 1 --peek");
    assert!(probe["probe"] == true && probe["kind"] == "routine" && probe["refill"] == false);
    assert!(probe["prompt"].as_str().unwrap().contains("one word") && probe["lineno"].is_null());
    let peek = |format| {
        project.refill(&format!("--state state --last-exit -9 --peek --format {format}")).out
    };
    assert!(peek("text").starts_with("action : unit  (probe)\nkind   : routine\n"));
    assert!(peek("sh").ends_with("UNIT_PROBE='1'\n"));
    project.call("--last-exit 1");
    assert_eq!(project.refill("--state state --last-exit 1").code, 4);
    assert_eq!(project.refill("--state state --resume").out.lines().count(), 1);
    assert_eq!(project.call("--last-exit 1")["row"], "a");
}

#[test]
fn an_outage_gives_back_its_own_unit_and_no_more() {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_units = 3;
    assert_eq!(rig.work(2, |_| true), "1 2");
    rig.call();
    for _ in 0..9 {
        while rig.exit(1) == "probe" {}
        rig.pass(30);
    }
    assert_eq!(rig.work(3, |_| true), "probe 3 stop");
}
