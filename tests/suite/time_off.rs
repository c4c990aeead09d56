//! `--hours` and `--suspend`.

use serde_json::json;

use crate::support::{Project, Rig, rows};

fn at_night() -> Rig {
    let mut rig = Rig::new(&rows(9));
    rig.limits.hours = Some("22:00-07:00".parse().unwrap());
    rig
}

/// Calls once an hour, and gives how many alerts that raised.
fn wait_for_hours(rig: &mut Rig, hours: usize) -> usize {
    let alerts = (0..hours).map(|_| {
        assert_eq!(rig.call(), "wait");
        rig.pass(60);
        rig.alerts
    });
    alerts.sum()
}

#[test]
fn no_unit_starts_outside_the_hours_and_that_is_no_news() {
    let mut rig = at_night();
    rig.pass(7 * 60 - 1);
    rig.work(1, |_| true);
    rig.pass(1);
    assert_eq!((wait_for_hours(&mut rig, 15), &*rig.call()), (0, "2"));
    assert!(rig.mail().findings.is_empty() && !rig.mail().has_something_to_read);
}

#[test]
fn no_probe_does_either_and_those_hours_are_no_outage() {
    for facts in [json!({"down": "usage_limit", "used_tool": true}), json!({})] {
        let mut rig = at_night();
        rig.pass(6 * 60 + 55);
        rig.call();
        while rig.hear(1, facts.clone()) == "probe" {}
        rig.pass(5);
        assert_eq!((wait_for_hours(&mut rig, 15), &*rig.mail().codes()), (0, ""));
        assert_eq!([rig.call(), rig.hear(1, facts)], ["probe", "wait"]);
        assert!(
            rig.alerts == 0 && rig.mail().findings.is_empty() && !rig.mail().has_something_to_read
        );
    }
}

#[test]
fn to_resume_a_suspended_loop_lifts_only_that() {
    let project = Project::new("- [ ] hard\n- [ ] easy\n");
    let order = |flag: &str| project.refill(&format!("--state state {flag}")).out;
    project.call("--max-tries 1");
    assert!(order("--suspend").starts_with("Suspended"));
    for worker in ["", "--worker b"] {
        assert_eq!(project.call(&format!("--max-tries 1 {worker}"))["action"], "wait");
    }
    assert!(order("--resume").contains("no longer suspended"));
    assert_eq!(project.call("--max-tries 1 --peek")["row"], "easy");
    assert!(order("--resume").contains("all tries are forgotten"));
    assert_eq!(project.call("--max-tries 1")["row"], "hard");
}
