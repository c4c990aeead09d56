//! Several workers on one queue.

use std::sync::Mutex;

use crate::support::{Project, Rig, rows};

#[test]
fn a_unit_is_claimed_until_its_worker_calls_again_or_its_row_closes() {
    let mut rig = Rig::new("- [ ] a\n- [ ] b");
    assert_eq!([rig.worker("x"), rig.call(), rig.worker("y")], ["1", "2", "wait"]);
    assert_eq!(rig.worker("x"), "1");
    rig.tick("b");
    assert_eq!(rig.worker("y"), "wait");
    assert_eq!(
        rig.text.why,
        "no row is free while worker x is at work. This one goes on when that is done, or at 02:00 on 2026-09-15"
    );
    rig.tick("a");
    assert_eq!([rig.worker("y"), rig.worker("x")], ["refill", "wait"]);
}

#[test]
fn a_lease_runs_out() {
    let mut rig = Rig::new("- [ ] a");
    rig.worker("x");
    rig.pass(119);
    assert_eq!(rig.worker("y"), "wait");
    rig.pass(1);
    assert_eq!(rig.worker("y"), "1");
    rig.limits.lease = std::time::Duration::MAX;
    rig.worker("y");
    rig.pass(7 * 24 * 60);
    assert_eq!(rig.worker("x"), "wait");

    let mut rig = Rig::new("<<<<<<< a\n>>>>>>> b");
    assert_eq!([rig.worker("x"), rig.worker("y")], ["repair", "wait"]);
    rig.pass(120);
    assert_eq!(rig.worker("y"), "repair");
}

#[test]
fn a_worker_that_is_stopped_holds_nothing_and_stops_no_other() {
    let mut rig = Rig::new("- [ ] a\n- [ ] b\n- [ ] c");
    rig.limits.max_idle = 1;
    assert_eq!(
        [rig.worker("broken"), rig.worker("sound"), rig.worker("broken")],
        ["1", "2", "stop"]
    );
    rig.tick("b");
    assert_eq!(rig.worker("sound"), "1");
    rig.tick("a");
    assert_eq!([rig.worker("sound"), rig.worker("broken")], ["3", "stop"]);
}

#[test]
fn a_last_try_and_a_row_with_notes_stay_with_their_worker() {
    let mut rig = Rig::new("- [ ] a");
    rig.limits.max_tries = 1;
    rig.worker("x");
    rig.edit("a", "a, half done");
    assert_eq!(rig.worker("y"), "wait");
    assert_eq!(rig.changed("noted", "id"), "a, half done=1");
    rig.today = Some("2026-09-16");
    assert_eq!(rig.worker("y"), "wait");
}

#[test]
fn a_claim_follows_a_row_whose_words_are_changed() {
    let mut rig = Rig::new("- [ ] fix teh login\n- [ ] b");
    rig.worker("x");
    rig.edit("teh", "the");
    assert_eq!([rig.worker("y"), rig.worker("z"), rig.worker("x")], ["2", "wait", "1"]);
}

#[test]
fn of_equal_rows_the_callers_went_first() {
    let mut rig = Rig::new("- [ ] same\n- [ ] same\n- [ ] same");
    assert_eq!([rig.worker("x"), rig.worker("y")], ["1", "2"]);
    rig.queue = "- [ ] same\n- [x] same\n- [ ] same".into();
    assert_eq!(rig.worker("y"), "3");
    assert_eq!(rig.record()["changes"]["closed"][0]["id"], 2);
}

#[test]
fn a_wait_exits_4_and_minutes_may_have_fractions() {
    let mut project = Project::new("- [ ] a");
    project.call("--worker x --lease 0.5");
    assert_eq!(project.refill("--state state --worker y").code, 4);
    project.now = "2026-09-14T23:00:30Z".into();
    assert_eq!(project.call("--worker y")["row"], "a");
}

#[test]
fn eight_processes_take_each_of_120_rows_exactly_once() {
    let project =
        Project::new((0..120).map(|row| format!("- [ ] row {row}.\n")).collect::<String>());
    let taken = Mutex::new(Vec::new());
    let work = |worker| {
        loop {
            let answer = project.call(&format!("--worker w{worker} --same-row-limit 0"));
            let Some(row) = answer["row"].as_str() else { return };
            let mut taken = taken.lock().unwrap();
            taken.push(answer["lineno"].as_u64().unwrap());
            assert!(taken.len() <= 120);
            project.write(
                "next",
                project.read("QUEUE.md").replace(&format!("[ ] {row}"), &format!("[x] {row}")),
            );
            std::fs::rename(project.path("next"), project.path("QUEUE.md")).unwrap();
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|worker| drop(scope.spawn(move || work(worker)))));
    let mut taken = taken.into_inner().unwrap();
    taken.sort();
    assert_eq!(taken, (1..=120).collect::<Vec<_>>());
}

#[test]
fn a_unit_is_judged_at_its_own_workers_call_though_another_saw_its_edits_first() {
    let mut rig = Rig::new("- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d");
    assert_eq!([rig.worker("x"), rig.worker("y")], ["1", "2"]);
    rig.queue = "- [x] a\n- [ ] b\n  - [ ] part\n- [ ] c\n- [ ] d".into();
    rig.worker("z");
    for (worker, outcome) in [("x", "done"), ("y", "planned"), ("z", "no_result")] {
        rig.worker(worker);
        assert_eq!(rig.outcome(), outcome);
    }
}

#[test]
fn one_workers_done_row_does_not_hide_that_another_gets_nowhere() {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_idle = 1;
    assert_eq!([rig.worker("idle"), rig.worker("idle"), rig.worker("busy")], ["1", "stop", "1"]);
    rig.tick("row 0.");
    rig.worker("busy");
    assert_eq!(rig.mail().codes(), "F6");
}

#[test]
fn any_workers_done_row_ends_a_stop_for_refills() {
    let mut rig = Rig::new("- [ ] (generator) plan\n");
    rig.limits.same_row_limit = 1;
    assert_eq!([rig.worker("x"), rig.worker("x"), rig.mail().codes()], ["refill", "stop", "F1"]);
    rig.queue.insert_str(0, "- [ ] a\n");
    assert_eq!(rig.worker("y"), "1");
    rig.tick("a");
    assert_eq!([rig.worker("y"), rig.mail().codes()], ["refill", ""]);
}

#[test]
fn a_row_that_was_reworded_after_its_lease_ran_out_is_neither_done_nor_a_plan() {
    let mut rig = Rig::new(&rows(3));
    rig.worker("x");
    rig.pass(120);
    rig.edit("row 0.", "other work");
    rig.worker("y");
    rig.worker("x");
    assert_eq!(rig.outcome(), "no_result");
}

#[test]
fn a_tick_on_a_row_that_no_worker_had_ends_the_idle_stop() {
    let mut rig = Rig::new(&rows(9));
    rig.limits.max_idle = 1;
    assert_eq!([rig.worker("x"), rig.worker("y"), rig.worker("x")], ["1", "2", "stop"]);
    rig.tick("row 5.");
    assert_eq!(rig.worker("x"), "1");
}
