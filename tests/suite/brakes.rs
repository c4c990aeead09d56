//! What stops a loop that gets nowhere, and what starts it again.

use crate::support::Rig;

fn many_rows() -> Rig {
    Rig::new(&(0..40).map(|row| format!("- [ ] row {row}.\n")).collect::<String>())
}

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
fn a_dead_day_costs_six_more_calls() {
    let lifts = [15, 45, 105, 225, 465, 945];
    assert_eq!(minutes_with_a_unit(&mut Rig::new("- [x] a")), [&[0; 3][..], &lifts].concat());
    assert_eq!(minutes_with_a_unit(&mut many_rows()), [&[0; 10][..], &lifts].concat());
    assert_eq!(
        minutes_with_a_unit(&mut Rig::new("<<<<<<< a\n>>>>>>> b")),
        [&[0; 3][..], &lifts].concat()
    );
}

#[test]
fn the_refill_brake_says_when_it_lifts_and_never_holds_a_row() {
    let mut rig = Rig::new("- [x] a");
    assert_eq!(rig.calls(4), "refill refill refill stop");
    assert_eq!(
        rig.why,
        "refill handed out 3 times and the queue still has nothing - a human has to look. An actionable row ends this stop, \
         as does the next day; one more unit goes out at 2026-09-15 00:15:00 +00:00"
    );
    rig.queue += "\n- [ ] b";
    assert_eq!(rig.call(), "2");
    rig.tick("b");
    assert_eq!(rig.calls(4), "refill refill refill stop", "progress counts afresh");
    rig.day = "2026-09-16".into();
    assert_eq!(rig.calls(4), "refill refill refill stop", "so does a new day");
    rig.queue = "<<<<<<< a\n>>>>>>> b".into();
    assert!(rig.call() == "stop" && rig.why.contains("Mending the file ends this stop"));
}

#[test]
fn a_limit_of_0_and_the_drivers_own_count_never_lift() {
    for (limit, count) in [(0, 0), (3, 3)] {
        let mut rig = Rig::new("- [ ] a");
        (rig.limits.same_row_limit, rig.same_row) = (limit, count);
        assert_eq!(rig.call(), "1");
        rig.tick("a");
        rig.pass(1000);
        assert!(rig.call() == "stop" && rig.why.ends_with("it does not lift by itself"));
    }
}

#[test]
fn the_idle_brake_stops_whatever_is_actionable_until_there_is_progress() {
    let mut rig = many_rows();
    assert_eq!(rig.calls(11), "1 1 1 2 2 2 3 3 3 4 stop");
    assert!(
        rig.why.starts_with("10 units went to the loop and no row closed (--max-idle)")
            && rig.why.ends_with("00:15:00 +00:00")
    );
    rig.tick("row 9.");
    assert_eq!(rig.call(), "stop", "a row that was never handed out is no progress");
    rig.tick("row 0.");
    assert_eq!(rig.calls(11), "4 4 5 5 5 6 6 6 7 7 stop");
}

#[test]
fn with_both_brakes_on_the_later_lift_is_named() {
    let mut rig = Rig::new("- [x] a");
    (rig.limits.same_row_limit, rig.limits.max_idle) = (1, 2);
    rig.call();
    rig.pass(15);
    assert_eq!(rig.calls(2), "refill stop");
    assert!(rig.why.contains("--max-idle") && rig.why.ends_with("00:45:00 +00:00"), "{}", rig.why);
    rig.queue += "\n- [ ] b";
    assert!(rig.call() == "stop" && rig.why.ends_with("00:30:00 +00:00"), "{}", rig.why);
}

#[test]
fn daily_retries_are_not_idle_unless_they_get_through_a_brake() {
    let mut rig = many_rows();
    (rig.limits.max_tries, rig.limits.max_idle) = (1, 5);
    assert_eq!(rig.calls(6), "1 2 3 4 5 stop");
    rig.day = "2026-09-16".into();
    assert_eq!(rig.calls(11), "1 2 3 4 5 6 7 8 9 10 stop");
    rig.day = "2026-09-17".into();
    rig.limits.max_idle = 1;
    rig.queue.insert_str(0, "- [ ] new\n");
    assert_eq!(minutes_with_a_unit(&mut rig), [0, 15, 45, 105, 225, 465, 945]);
}

#[test]
fn the_daily_cap_holds_whatever_the_progress() {
    let mut rig = many_rows();
    rig.limits.max_units = 3;
    for row in 0..3 {
        assert_eq!(rig.call(), (row + 1).to_string());
        rig.tick(&format!("row {row}."));
    }
    rig.pass(1000);
    assert!(
        rig.call() == "stop"
            && rig.why.ends_with("the cap of --max-units. The next day ends this stop")
    );
    assert_eq!(rig.worker("other"), "4");
    rig.day = "2026-09-16".into();
    assert_eq!(rig.call(), "5");
}
