//! Limits and logins that the agent reports, `--max-usage` and `--fallback`.

use refill_loop::internals::Heard;
use serde_json::{Value, json};

use crate::support::{Rig, says};

fn started() -> Rig {
    let mut rig = Rig::new("- [ ] a\n- [ ] b\n- [ ] c\n- [ ] (generator) plan\n");
    assert_eq!(rig.call(), "1");
    rig
}

fn limit() -> Value {
    json!({"down": "usage_limit", "message": "You've hit your limit"})
}

/// Lets the probes of so many minutes fail, and gives how many alerts that raised.
fn stay_down(rig: &mut Rig, minutes: u64, facts: &Value) -> usize {
    let alerts = (0..minutes / 5).map(|_| {
        rig.pass(5);
        assert_eq!(rig.call(), "probe");
        let alerts = rig.alerts;
        assert_eq!(rig.hear(1, facts.clone()), "wait");
        alerts + rig.alerts
    });
    alerts.sum()
}

#[test]
fn a_reported_limit_is_an_outage_whatever_the_exit_status_and_is_probed_after_five_minutes() {
    for status in [0, 1] {
        let mut rig = started();
        assert_eq!(rig.hear(status, limit()), "wait");
        rig.pass(4);
        assert_eq!(rig.call(), "wait");
        rig.pass(1);
        assert_eq!(rig.calls(2), "probe 1");
        assert!(!rig.prompt().contains("try"), "{}", rig.prompt());
    }
}

#[test]
fn so_is_one_that_comes_after_the_tick() {
    let mut rig = started();
    rig.tick("a");
    assert_eq!([rig.hear(1, limit()), rig.outcome()], ["wait", "done"]);
}

#[test]
fn units_that_were_turned_away_count_toward_nothing_though_each_probe_passes() {
    let mut rig = started();
    rig.limits.max_units = 3;
    for round in 1..=80 {
        assert_eq!(
            [rig.hear(1, limit()), rig.mail().codes()],
            ["wait", if round > 73 { "F6" } else { "" }],
            "{round}"
        );
        rig.pass(5);
        assert_eq!(rig.calls(2), "probe 1");
    }
}

#[test]
fn a_row_that_works_until_it_sets_off_the_limit_is_still_capped() {
    let mut rig = started();
    let given = (0..4).map(|_| {
        rig.hear(1, json!({"down": "usage_limit", "used_tool": true}));
        rig.pass(5);
        rig.calls(2)
    });
    assert_eq!(given.collect::<Vec<_>>(), ["probe 1", "probe 1", "probe 1", "probe 2"]);
}

#[test]
fn a_limit_raises_no_alert_and_is_no_news_for_six_hours_even_twice_in_a_day() {
    let mut rig = started();
    for row in ["a", "b"] {
        rig.hear(1, json!({"down": "usage_limit", "used_tool": true}));
        assert_eq!(stay_down(&mut rig, 5 * 60, &limit()), 0);
        assert!(rig.mail().findings.is_empty() && !rig.mail().has_something_to_read);
        rig.pass(5);
        rig.calls(2);
        rig.tick(row);
        rig.call();
    }
    rig.hear(1, limit());
    assert_eq!(stay_down(&mut rig, 7 * 60, &limit()), 0);
    assert_eq!(rig.mail().codes(), "F6");
}

#[test]
fn a_failed_login_raises_one_alert_at_once() {
    let (mut rig, login) = (started(), json!({"down": "login"}));
    rig.hear(1, login.clone());
    assert_eq!((rig.alerts, stay_down(&mut rig, 120, &login)), (1, 0));
    says(&rig.mail().findings[0].fix.to_string(), &["Log the agent in"]);
}

#[test]
fn a_plain_agents_words_are_matched_only_once_it_is_down() {
    let mut rig = started();
    let mut fail = || {
        rig.heard =
            Some(Heard { message: Some("Error: not logged in".into()), ..Heard::default() });
        (rig.exit(1), rig.alerts)
    };
    assert_eq!([fail(), fail()], [("probe".to_owned(), 0), ("wait".to_owned(), 1)]);
}

#[test]
fn the_loop_waits_for_the_reset_at_its_share_of_the_plan_or_at_paid_use() {
    let window = |percent| json!({"percent": percent, "resets": "2026-09-15T05:00:00Z"});
    let cases = [
        (70, json!({"windows": [window(69)]}), "2"),
        (70, json!({"windows": [window(10), window(70)]}), "wait"),
        (100, json!({"paid": window(100)}), "wait"),
    ];
    for (most, plan, answer) in cases {
        let mut rig = started();
        rig.limits.max_usage = Some(most);
        rig.tick("a");
        assert_eq!((&*rig.hear(0, json!({"plan": plan})), rig.alerts), (answer, 0));
        rig.pass(5 * 60);
        assert_eq!(rig.call(), "2");
    }
}

#[test]
fn a_plan_that_does_not_say_when_it_resets_is_waited_for_five_hours() {
    let mut rig = started();
    rig.limits.max_usage = Some(90);
    rig.tick("a");
    rig.hear(0, json!({"plan": {"windows": [{"percent": 95}]}}));
    rig.pass(5 * 60 - 1);
    assert_eq!(rig.call(), "wait");
    rig.pass(1);
    assert_eq!(rig.call(), "2");
}

#[test]
fn a_fallback_works_while_the_first_is_down_and_hands_back() {
    let mut rig = started();
    rig.has_fallback = true;
    assert_eq!((&*rig.hear(1, limit()), rig.went_to_fallback()), ("1", true));
    rig.pass(7 * 60);
    rig.tick("a");
    assert_eq!((&*rig.call(), rig.went_to_fallback()), ("probe", false));
    assert_eq!((&*rig.hear(1, limit()), rig.went_to_fallback()), ("2", true));
    assert_eq!(rig.mail().codes(), "");

    // It fails too, and has its own probes.
    assert_eq!((&*rig.exit(1), rig.went_to_fallback()), ("probe", true));
    assert_eq!(rig.exit(1), "wait");
    rig.pass(5);
    assert_eq!((&*rig.calls(2), rig.went_to_fallback()), ("probe 2", false));
}

#[test]
fn a_limit_after_a_finished_row_is_a_new_outage() {
    let mut rig = started();
    rig.hear(1, limit());
    rig.pass(5);
    assert_eq!(rig.work(2, |_| true), "probe 1");
    rig.pass(7 * 60);
    assert_eq!([rig.call(), rig.hear(1, limit()), rig.mail().codes()], ["2", "wait", ""]);
}

#[test]
fn past_limits_are_read_only_if_they_lasted_six_hours_however_they_ended() {
    for (minutes, is_resumed, is_read) in
        [(355, false, false), (360, false, true), (355, true, false)]
    {
        let mut rig = started();
        rig.checks_journal = false;
        for row in ["a", "b"] {
            rig.hear(1, limit());
            stay_down(&mut rig, minutes - 5, &limit());
            rig.pass(5);
            if is_resumed {
                rig.resume();
            } else {
                assert_eq!(rig.call(), "probe");
            }
            rig.call();
            rig.tick(row);
            rig.call();
        }
        assert_eq!(rig.mail().has_something_to_read, is_read, "{minutes} {is_resumed}");
    }
}

#[test]
fn another_workers_time_off_does_not_shorten_an_outage() {
    let mut rig = started();
    while rig.hear(1, json!({})) == "probe" {}
    stay_down(&mut rig, 30, &json!({}));
    rig.limits.hours = Some("12:00-13:00".parse().unwrap());
    assert_eq!(rig.worker("by day"), "wait");
    rig.limits.hours = None;
    stay_down(&mut rig, 5, &json!({}));
    assert_eq!(rig.mail().codes(), "F6");
}

#[test]
fn a_fallbacks_failed_login_is_f6_and_its_limit_is_not() {
    for (down, codes) in [("login", "F6"), ("usage_limit", "")] {
        let mut rig = started();
        rig.has_fallback = true;
        rig.hear(1, limit());
        assert_eq!([rig.hear(1, json!({"down": down})), rig.mail().codes()], ["wait", codes]);
    }
}

#[test]
fn the_mail_says_when_a_limit_resets_but_not_so_of_a_login() {
    for (down, is_said) in [("usage_limit", true), ("login", false)] {
        let mut rig = started();
        rig.hear(1, json!({"down": down, "resets": "2026-09-15T09:41:00Z"}));
        rig.pass(7 * 60);
        assert_eq!(rig.mail().findings[0].to_string().contains("09:41"), is_said, "{down}");
    }
}
