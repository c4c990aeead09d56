//! `--max-cost` and `--max-tokens`.

use serde_json::{Value, json};

use crate::support::{Rig, rows, says};

fn capped(cap: Value) -> Rig {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_spending = serde_json::from_value(cap).unwrap();
    rig.call();
    rig
}

/// Finishes the row that is out, in an hour.
fn finish(rig: &mut Rig, facts: Value) -> String {
    rig.tick(&rig.text.row.clone().unwrap());
    rig.pass(60);
    rig.hear(0, facts)
}

#[test]
fn the_loop_stops_at_the_cap_until_enough_is_24_hours_old() {
    for (key, shown) in [("cost", "$12.00"), ("tokens", "12 tokens")] {
        let mut rig = capped(json!({key: 10}));
        assert_eq!(
            [1, 3, 4, 4].map(|used| finish(&mut rig, json!({key: used}))),
            ["2", "3", "4", "stop"]
        );
        says(&rig.text.why, &[shown]);
        assert!(rig.mail().has_something_to_read);
        rig.pass(22 * 60 - 1);
        assert_eq!(rig.call(), "stop");
        rig.pass(1);
        assert_eq!(rig.call(), "5");
    }
}

#[test]
fn it_counts_all_workers_and_their_probes() {
    let mut rig = capped(json!({"cost": 10}));
    assert_eq!(rig.hear(1, json!({"cost": 9})), "probe");
    assert_eq!([rig.hear(0, json!({"cost": 1})), rig.worker("b")], ["stop", "stop"]);
}

#[test]
fn probes_that_fail_and_cost_are_capped_on_later_days_too() {
    let mut rig = capped(json!({"cost": 3}));
    let paid = (0..3 * 24 * 12).filter(|_| {
        rig.pass(5);
        rig.hear(1, json!({"cost": 1})) == "probe"
    });
    assert!((7..=9).contains(&paid.count()));
}

#[test]
fn a_unit_that_did_work_and_gave_no_figure_counts_as_the_dearest() {
    let mut rig = capped(json!({"cost": 10}));
    finish(&mut rig, json!({"cost": 4}));
    finish(&mut rig, json!({"cost": 2}));
    assert_eq!(rig.hear(1, json!({"down": "usage_limit"})), "wait");
    rig.pass(5);
    rig.calls(2);
    assert_eq!(rig.hear(124, json!({"used_tool": true})), "stop");
}

#[test]
fn an_agent_that_finishes_a_row_and_never_gives_the_figure_is_a_stop() {
    let mut rig = capped(json!({"cost": 10}));
    assert_eq!(rig.hear(0, json!({"tokens": 5})), "1");
    assert_eq!((&*finish(&mut rig, json!({"tokens": 5})), rig.alerts), ("stop", 1));
    says(&rig.text.why, &["does not say what it costs"]);
    assert_eq!(rig.mail().codes(), "F6");
}

#[test]
fn so_is_one_that_works_and_is_always_cut_off_before_its_figure() {
    let mut rig = capped(json!({"cost": 10}));
    let answers = [(); 4].map(|()| rig.hear(0, json!({"used_tool": true})));
    assert_eq!(answers, ["1", "1", "2", "stop"]);
    says(&rig.text.why, &["does not say what it costs"]);
}

#[test]
fn a_fallbacks_figure_can_be_the_dearest() {
    let mut rig = capped(json!({"cost": 5}));
    rig.has_fallback = true;
    rig.hear(1, json!({"down": "usage_limit"}));
    for (facts, answer) in [(json!({"cost": 4}), "2"), (json!({}), "stop")] {
        assert!(rig.went_to_fallback());
        rig.tick(&rig.text.row.clone().unwrap());
        assert_eq!(rig.hear(0, facts), answer);
    }
}

#[test]
fn a_unit_that_worked_until_it_met_a_limit_counts_as_the_dearest() {
    let mut rig = capped(json!({"cost": 10}));
    finish(&mut rig, json!({"cost": 6}));
    assert_eq!(rig.hear(1, json!({"down": "usage_limit", "used_tool": true})), "stop");
}

#[test]
fn the_stop_says_when_it_lifts() {
    for key in ["cost", "tokens"] {
        let mut rig = capped(json!({key: 10}));
        [1, 6, 4].into_iter().for_each(|used| drop(finish(&mut rig, json!({key: used}))));
        says(&rig.text.why, &["02:00 on 2026-09-16"]);
    }
}

#[test]
fn an_agent_that_does_nothing_is_not_stopped_for_lack_of_a_figure() {
    let mut rig = capped(json!({"cost": 10}));
    assert_eq!([(); 4].map(|()| rig.hear(0, json!({}))), ["1", "1", "2", "2"]);
}
