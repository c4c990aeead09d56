//! What stops a loop that gets nowhere, and what starts it again.

use refill_loop::internals::Check;

use crate::support::{Project, Rig, rows};

/// The minutes of one day at which a unit goes out to an agent that does nothing.
fn minutes_with_a_unit(rig: &mut Rig) -> Vec<u64> {
    let mut minutes = Vec::new();
    for minute in (0..24 * 60).step_by(15) {
        while rig.call() != "stop" {
            minutes.push(minute);
            assert!(minutes.len() < 100);
        }
        rig.pass(15);
    }
    minutes
}

#[test]
fn pauses_double_to_an_hour_and_no_further() {
    let lifts: Vec<_> = [15].into_iter().chain((45..24 * 60).step_by(60)).collect();
    for (queue, first) in [("- [x] a", 3), (&rows(40), 10), ("<<<<<<< a\n>>>>>>> b", 3)] {
        assert_eq!(
            minutes_with_a_unit(&mut Rig::new(queue)),
            [&vec![0; first][..], &lifts].concat()
        );
    }
}

#[test]
fn the_refill_stop_says_when_it_lifts_and_never_holds_a_row() {
    let mut rig = Rig::new("- [x] a");
    assert_eq!((rig.calls(4).as_str(), rig.alerts), ("refill refill refill stop", 1));
    assert_eq!(
        rig.text.why,
        "the agent was sent to plan 3 times, and no row got finished. Add a row that it can do. \
         The agent runs again at 00:15 on 2026-09-15"
    );
    rig.queue += "\n- [ ] b";
    assert_eq!(rig.call(), "2");
    rig.edit("\n- [ ] b", "");
    assert_eq!(
        (rig.calls(4).as_str(), rig.alerts),
        ("refill refill refill stop", 1),
        "a done row counts afresh"
    );
    rig.next_day();
    assert_eq!(
        (rig.calls(4).as_str(), rig.alerts),
        ("refill refill refill stop", 0),
        "so does a new day"
    );
    rig.queue = "<<<<<<< a\n>>>>>>> b".into();
    assert!(rig.call() == "stop" && rig.text.why.contains("the queue is still damaged"));
}

#[test]
fn a_limit_of_0_and_the_drivers_own_count_never_lift() {
    for (limit, count) in [(0, 0), (3, 3)] {
        let mut rig = Rig::new("- [ ] a");
        (rig.limits.same_row_limit, rig.same_row) = (limit, count);
        assert_eq!(rig.call(), "1");
        rig.tick("a");
        rig.pass(1000);
        assert!(rig.call() == "stop" && rig.text.why.ends_with("Add a row that it can do"));
    }
}

#[test]
fn the_idle_stop_holds_every_row_until_one_is_ticked() {
    let mut rig = Rig::new(&rows(40));
    assert!(rig.calls(11).ends_with("4 stop"));
    assert!(rig.text.why.starts_with("the agent ran 10 times in a row and finished nothing"));
    assert_eq!(rig.mail().codes(), "F6 F7");
    rig.tick("row 9.");
    assert_eq!(rig.mail().codes(), "F5 F5 F5", "while the tick stands");
    assert_eq!(rig.rows_given(1, |_| false), "row 3.");
    rig.edit("[x] row 9.", "[ ] row 9.");
    assert!(rig.mail().codes().contains("F7"));
}

#[test]
fn an_agent_that_ticks_another_row_than_its_own_is_not_idle() {
    let mut rig = Rig::new(&rows(40));
    for row in (20..40).rev() {
        assert_ne!(rig.call(), "stop");
        rig.tick(&format!("row {row}."));
    }
}

#[test]
fn a_row_that_its_unit_blocks_or_cancels_is_idle_and_one_that_it_dates_is_not() {
    for (marker, units) in
        [("(wait: the database is down)", 10), ("(cancelled)", 10), ("(not before 09-20)", 25)]
    {
        let mut rig = Rig::new(&rows(25));
        let mut given = 0;
        while rig.call().parse::<u32>().is_ok() {
            rig.edit(&format!("row {given}."), &format!("row {given}. {marker}"));
            given += 1;
        }
        assert_eq!(given, units, "{marker}");
    }
}

#[test]
fn no_pause_follows_a_refill_that_opened_rows() {
    let mut rig = Rig::new("- [x] a\n");
    (rig.limits.max_idle, rig.limits.same_row_limit) = (1, 1);
    assert_eq!(rig.calls(2), "refill stop");
    rig.pass(15);
    assert_eq!(rig.call(), "refill");
    rig.queue += "- [ ] new";
    assert_eq!(rig.rows_given(2, |_| false), "new, stop");
}

#[test]
fn a_refill_that_sets_off_an_outage_each_time_is_stopped_too() {
    let mut rig = Rig::new("- [x] a");
    let mut refills = 0;
    while rig.call() == "refill" {
        assert_eq!([rig.exit(1), rig.exit(1)], ["probe", "wait"]);
        rig.pass(1);
        assert_eq!(rig.call(), "probe");
        refills += 1;
    }
    assert_eq!(refills, 6);
}

#[test]
fn ticks_that_merge_conflicts_hide_still_show_that_the_agent_works() {
    let mut rig = Rig::new(&rows(20));
    for row in 0..20 {
        assert_eq!(rig.call(), (row + 1).to_string());
        rig.tick(&format!("row {row}."));
        rig.queue += "<<<<<<< a\n>>>>>>> b";
        assert_eq!(rig.call(), "repair");
        rig.edit("<<<<<<< a\n>>>>>>> b", "");
    }
}

#[test]
fn a_repair_that_keeps_failing_is_one_cause_with_one_alert() {
    let (mut rig, mut alerts) = (Rig::new("<<<<<<< a\n- [ ] a\n>>>>>>> b"), 0);
    for _ in 0..15 {
        while rig.call() == "repair" {}
        assert!(rig.text.why.contains("the queue is still damaged"), "{}", rig.text.why);
        alerts += rig.alerts;
        rig.pass(60);
    }
    assert_eq!(alerts, 1);
}

#[test]
fn with_both_stops_on_the_later_lift_is_named() {
    let mut rig = Rig::new("- [x] a");
    (rig.limits.same_row_limit, rig.limits.max_idle) = (1, 2);
    rig.call();
    assert_eq!(rig.call(), "stop");
    rig.pass(15);
    assert_eq!(rig.calls(2), "refill stop");
    assert!(rig.text.why.contains("--max-idle") && rig.text.why.ends_with("00:45 on 2026-09-15"));
    rig.queue += "\n- [ ] b";
    assert!(rig.call() == "stop" && rig.text.why.ends_with("00:30 on 2026-09-15"));
}

#[test]
fn the_cap_counts_the_last_24_hours_whatever_is_done() {
    let mut rig = Rig::new(&rows(40));
    rig.limits.max_units = 2;
    rig.pass(23 * 60);
    rig.work(1, |_| true);
    rig.pass(30);
    assert_eq!(rig.rows_given(2, |_| true), "row 1., stop");
    assert!(rig.text.why.ends_with("The agent runs again at 23:00 on 2026-09-16"));
    rig.pass(23 * 60);
    assert_eq!(rig.call(), "stop", "midnight does not double it");
    rig.pass(30);
    assert_eq!(rig.rows_given(2, |_| true), "row 2., stop");
    assert_eq!(rig.worker("other"), "4");
}

#[test]
fn one_call_with_a_wrong_clock_costs_no_day_its_units_and_gives_none_more() {
    for wrong in ["2026-09-19T00:00:00Z", "2099-01-01T00:00:00Z", "1970-01-01T00:00:00Z"] {
        let mut rig = Rig::new(&rows(40));
        rig.limits.max_units = 2;
        rig.work(1, |_| true);
        let now = std::mem::replace(&mut rig.now, wrong.parse().unwrap());
        rig.work(1, |_| true);
        rig.now = now;
        assert_eq!(rig.rows_given(2, |_| true), "row 2., stop", "{wrong}");
        rig.next_day();
        assert_eq!(rig.rows_given(3, |_| true), "row 3., row 4., stop", "{wrong}");
    }
}

#[test]
fn no_lease_or_pause_outlasts_a_clock_that_was_ahead() {
    let mut rig = Rig::new("- [ ] a");
    let now = std::mem::replace(&mut rig.now, "2026-09-15T20:00:00Z".parse().unwrap());
    rig.limits.max_idle = 1;
    assert_eq!([rig.call(), rig.call(), rig.worker("x")], ["1", "stop", "1"]);
    rig.now = now;
    assert_eq!(rig.call(), "1");
}

#[test]
fn resume_forgets_all_but_the_days_cap() {
    let project = Project::new(rows(3));
    let limits = "--max-tries 1 --max-idle 2 --max-units 3";
    let next = || project.call(limits)["lineno"].as_u64();
    assert_eq!([next(), next(), next()], [Some(1), Some(2), None]);
    let resumed = project.refill("--state state --resume");
    assert!(
        resumed.code == 0 && resumed.out.starts_with("Resumed") && resumed.out.lines().count() == 1
    );
    assert!(!project.forecast("--state state").out.contains("F6"));
    assert_eq!([next(), next()], [Some(1), None]);
    assert!(project.refill("--resume").out.starts_with("Nothing to resume"));
}

#[test]
fn a_check_is_enforced_once_it_has_passed() {
    let mut rig = Rig::new(&rows(9));
    let check = |passed| Some(Check { command: "make".into(), passed, output: "no rule".into() });
    rig.check = check(false);
    assert_eq!(rig.work(2, |_| true), "1 2");
    assert!(rig.mail().has_something_to_read);
    rig.check = check(true);
    assert_eq!(rig.work(1, |_| true), "3");
    assert!(!rig.mail().has_something_to_read);
    assert_eq!(rig.worker("other"), "4");

    rig.check = check(false);
    assert_eq!(rig.call(), "repair", "whatever row another worker has");
    assert!(rig.prompt().contains("make") && rig.prompt().contains("no rule"));
    assert_eq!(rig.worker("other"), "wait");
    let codes = [(); 3].map(|()| format!("{} {}", rig.call(), rig.mail().codes()));
    assert_eq!(codes, ["repair ", "repair F6", "stop F6"]);
    rig.pass(15);
    assert_eq!(rig.call(), "repair");
    rig.check = check(true);
    assert_eq!((rig.call().as_str(), rig.outcome().as_str()), ("4", "repaired"));
    assert_eq!(rig.mail().codes(), "");
}

#[test]
fn repairs_that_work_count_toward_no_stop() {
    let mut rig = Rig::new("");
    rig.limits.max_tries = 9;
    for _ in 0..5 {
        rig.queue = "<<<<<<< a\n>>>>>>> b".into();
        assert_eq!(rig.call(), "repair");
        rig.queue = "- [ ] a".into();
        assert_eq!(rig.call(), "1");
    }
}

#[test]
fn the_unit_that_ticks_another_row_is_not_the_first_of_the_next_streak() {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_idle = 1;
    rig.call();
    rig.tick("row 5.");
    assert_eq!(rig.calls(2), "1 stop");
}
