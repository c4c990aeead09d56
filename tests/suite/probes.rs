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
fn an_outage_is_probed_after_1_2_4_and_then_5_minutes_and_costs_no_try() {
    let mut rig = Rig::new(&rows(3));
    (rig.limits.max_tries, rig.limits.max_idle, rig.limits.max_units) = (1, 1, 2);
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
    assert!(rig.text.why.contains("tried again at 00:42 on 2026-09-15"));
    rig.pass(2);
    assert_eq!(rig.calls(2), "probe 1");
    assert!(!rig.prompt().contains("This is try"));
    assert_eq!(rig.call(), "stop");
}

/// The unit that is out fails, and the agent is down for a minute. Gives the next unit.
fn after_outage(rig: &mut Rig) -> String {
    assert_eq!([rig.exit(1), rig.exit(1)], ["probe", "wait"]);
    rig.pass(1);
    assert_eq!(rig.call(), "probe");
    rig.rows_given(1, |_| false)
}

#[test]
fn a_row_that_sets_off_an_outage_itself_is_excused_three_times() {
    let mut rig = Rig::new("- [ ] heavy\n- [ ] light");
    rig.call();
    assert_eq!([(); 4].map(|()| after_outage(&mut rig)), ["heavy", "heavy", "heavy", "light"]);
    assert_eq!(rig.mail().codes(), "F7", "it has had one try, and goes out again tomorrow");
    rig.next_day();
    rig.call();
    assert!(rig.prompt().contains("This is try 2"));
    assert_eq!([(); 2].map(|()| after_outage(&mut rig)), ["heavy", "light"]);
    assert!(rig.mail().codes().contains("F5"));
}

#[test]
fn an_outage_does_not_use_up_a_retry() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] easy\n- [ ] last");
    rig.limits.max_tries = 2;
    rig.work(3, |row| row == "easy");
    rig.next_day();
    assert_eq!(rig.rows_given(1, |_| false), "hard");
    assert_eq!(after_outage(&mut rig), "hard");
    assert_eq!(rig.rows_given(1, |_| false), "last");
}

#[test]
fn a_time_out_after_a_commit_is_no_try_the_first_three_times() {
    for (commits, next_try) in [(true, "This is try 2 "), (false, "This is try 5 ")] {
        let mut rig = Rig::new("- [ ] slow");
        (rig.limits.max_tries, rig.head) = (9, Some("start".into()));
        for unit in 0..4 {
            assert_eq!(rig.call(), "1");
            rig.head = rig.head.take().map(|head| if commits { unit.to_string() } else { head });
            assert_eq!(rig.exit(124), "probe");
        }
        assert!(rig.call() == "1" && rig.prompt().contains(next_try), "{}", rig.prompt());
    }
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
    assert!(peek("sh").contains("UNIT_PROBE='1'\n"));
    project.call("--last-exit 1");
    assert_eq!(project.refill("--state state --last-exit 1").code, 4);
    assert_eq!(project.refill("--state state --resume").out.lines().count(), 1);
    assert_eq!(project.call("--last-exit 1")["row"], "a");
}

#[test]
fn a_unit_that_met_an_outage_counts_toward_the_cap_and_its_probes_do_not() {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_units = 2;
    rig.call();
    for _ in 0..9 {
        while rig.exit(1) == "probe" {}
        rig.pass(30);
    }
    assert_eq!(rig.rows_given(3, |_| true), "probe, row 0., stop");
}
