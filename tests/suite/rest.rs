//! A finished project rests.

use crate::support::{Project, Rig};

const QUESTION: &str = "- [ ] (wait: the goal is met) Set the next goal\n";

fn resting(queue: &str) -> Rig {
    let mut rig = Rig::new(queue);
    assert_eq!(rig.call(), "refill");
    rig.queue.insert_str(0, QUESTION);
    assert_eq!((rig.call().as_str(), rig.alerts), ("stop", (!queue.contains("09-16")).into()));
    rig
}

#[test]
fn there_is_one_refill_a_day_and_one_alert_in_all() {
    for queue in ["- [x] a", "- [ ] (generator) plan"] {
        let mut rig = resting(queue);
        assert!(rig.text.why.starts_with("the loop rests") && rig.text.why.contains("line 1"));
        for _ in 0..3 {
            rig.pass(23 * 60);
            assert_eq!(rig.call(), "stop");
            let mail = rig.mail();
            assert_eq!(mail.codes(), "F1");
            assert!(mail.findings[0].fix.to_string().contains("Set the next goal"));
            rig.pass(60);
            assert_eq!((rig.calls(2).as_str(), rig.alerts), ("refill stop", 0));
        }
    }
}

#[test]
fn the_days_refill_is_given_again_only_after_an_outage() {
    let mut rig = resting("- [x] a");
    rig.next_day();
    assert_eq!([0, 1, 0].map(|status| rig.exit(status)), ["refill", "probe", "stop"]);
    rig.next_day();
    assert_eq!([0, 1, 1].map(|status| rig.exit(status)), ["refill", "probe", "wait"]);
    rig.pass(1);
    assert_eq!(rig.calls(3), "probe refill stop");
}

#[test]
fn the_rest_ends_with_an_actionable_row_or_with_its_question() {
    for (answer, next) in [
        ("", "refill"),
        ("- [x] Set the next goal\n", "refill"),
        ("- [ ] Set the next goal\n", "1"),
        (&format!("{QUESTION}- [ ] new\n"), "2"),
        (&format!("{QUESTION}- [ ] (wait) new\n"), "stop"),
    ] {
        let mut rig = resting("- [ ] (generator) plan");
        rig.edit(QUESTION, answer);
        assert_eq!(rig.call(), next, "{answer}");
    }
    let mut rig = resting("- [x] a\n");
    rig.queue += "- [ ] new";
    rig.call();
    rig.edit("new", "new (09-20) (not before 09-20)");
    assert_eq!(rig.call(), "refill");
}

#[test]
fn a_resting_loop_still_repairs() {
    let mut rig = resting("- [x] a\n");
    rig.queue += "<<<<<<< a\n>>>>>>> b";
    assert_eq!(rig.call(), "repair");
}

#[test]
fn a_last_row_that_marks_itself_goes_on_as_the_generator() {
    let mut rig = Rig::new("- [ ] write new rows");
    rig.call();
    rig.queue = format!("{QUESTION}- [ ] (generator) write new rows");
    assert_eq!((rig.call().as_str(), rig.outcome().as_str()), ("stop", "set_aside"));
}

#[test]
fn it_names_the_true_cause() {
    let cases = [
        ("- [x] a", "the goal is met", "Set the next goal"),
        ("- [ ] a (wait: a key)", "need you, first the one on line 2", "from line 2"),
        (
            "- [ ] (09-20) a\n- [ ] (generator) plan",
            "frees up on 2026-09-20",
            "Remove the date from line 2",
        ),
    ];
    for (queue, cause, fix) in cases {
        let rig = resting(queue);
        crate::support::says(&rig.text.why, &[cause]);
        crate::support::says(&rig.mail().findings[0].fix.to_string(), &[fix]);
    }
}

#[test]
fn a_refill_is_told_which_row_to_add_or_to_leave() {
    let mut rig = resting("- [x] a");
    rig.next_day();
    rig.call();
    assert!(
        rig.prompt().contains("already says so:\n- line 1") && !rig.prompt().contains("must add")
    );
    let mut rig = Rig::new("- [ ] (wait: the owner's own) a");
    rig.call();
    assert!(rig.prompt().contains(
        "must add this one row:\n- [ ] (wait: the open rows cover the goal) Set the next goal"
    ));
}

#[test]
fn a_row_whose_day_comes_is_no_f1() {
    let mail = resting("- [ ] (09-16) a\n- [ ] (generator) plan").mail();
    assert!(mail.findings.is_empty() && !mail.has_something_to_read);
}

#[test]
fn a_row_that_frees_up_tomorrow_is_the_cause_though_another_waits() {
    let rig = resting("- [ ] a (wait: a key)\n- [ ] (09-16) b\n- [ ] (generator) plan");
    crate::support::says(&rig.text.why, &["frees up on 2026-09-16"]);
}

#[test]
fn a_refill_is_told_to_leave_that_row_without_a_state_folder_too() {
    let unit = Project::new(QUESTION).refill("--json").json();
    crate::support::says(unit["prompt"].as_str().unwrap(), &["already says so: - line 1"]);
}

#[test]
fn the_refill_that_leaves_the_loop_to_rest_is_not_idle() {
    let mut rig = resting("- [x] a\n");
    rig.limits.max_idle = 1;
    rig.queue += "- [ ] new";
    assert_eq!(rig.call(), "3");
}

#[test]
fn the_retry_of_a_stuck_row_does_not_end_the_rest() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] (generator) plan");
    rig.limits.max_tries = 1;
    assert_eq!(rig.calls(2), "1 refill");
    rig.queue.insert_str(0, QUESTION);
    assert_eq!(rig.call(), "stop");
    rig.next_day();
    assert_eq!([rig.call(), rig.mail().codes()], ["2", "F1 F5"]);
}
