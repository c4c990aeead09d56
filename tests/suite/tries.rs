//! When a row is stuck, when it is retried, and how often it can go out in a day.

use refill_loop::internals::Check;

use crate::support::{Rig, rows};

fn is_easy(row: &str) -> bool {
    !row.starts_with("hard")
}

#[test]
fn a_stuck_row_is_retried_straight_after_a_finished_row_until_it_has_failed_so_once() {
    let mut rig = Rig::new(&format!("- [ ] hard\n{}", rows(20)));
    assert_eq!(rig.rows_given(7, is_easy), "hard, hard, hard, row 0., hard, row 1., row 2.");
    rig.next_day();
    assert_eq!(rig.rows_given(2, is_easy), "row 3., row 4.");
}

#[test]
fn a_repair_in_between_does_not_cost_it_that_retry() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] easy\n- [ ] last\n");
    rig.work(4, is_easy);
    let check = |passed| Some(Check { command: "make".into(), passed, output: String::new() });
    rig.check = check(true);
    rig.worker("other");
    rig.check = check(false);
    assert_eq!(rig.call(), "repair");
    rig.check = check(true);
    assert_eq!(rig.rows_given(1, is_easy), "hard");
}

#[test]
fn the_last_try_and_any_retry_get_the_best_model_unless_it_is_the_first() {
    for (max_tries, wanted) in
        [(3, "routine routine upstream"), (2, "routine upstream"), (1, "routine")]
    {
        let mut rig = Rig::new("- [ ] (routine) hard\n- [ ] easy");
        rig.limits.max_tries = max_tries;
        let mut kind = || (rig.work(1, is_easy), rig.text.kind.unwrap().to_string()).1;
        assert_eq!((0..max_tries).map(|_| kind()).collect::<Vec<_>>().join(" "), wanted);
        assert_eq!([kind(), kind()], ["judgment", "upstream"]);
    }
}

#[test]
fn without_a_sign_that_the_agent_works_there_is_no_retry() {
    let mut rig = Rig::new(&rows(9));
    assert_eq!(rig.calls(4), "1 1 1 2");
    rig.next_day();
    assert_eq!(rig.calls(3), "2 2 3");
    rig.tick("row 2.");
    assert_eq!(rig.work(4, is_easy), "1 2 4 5", "each retry that works lets the next out");
}

#[test]
fn three_old_stuck_rows_a_day_go_before_a_refill_the_longest_untried_first() {
    let mut rig = Rig::new(&rows(4));
    (rig.limits.max_tries, rig.limits.pause) = (1, std::time::Duration::ZERO);
    for wanted in
        ["1 2 3 4 refill", "1 2 3 refill refill", "4 1 2 refill refill", "3 4 1 refill refill"]
    {
        let answers = [(); 5].map(|()| {
            rig.pass(1);
            rig.call()
        });
        assert_eq!(answers.join(" "), wanted);
        rig.next_day();
    }
}

#[test]
fn the_row_that_is_out_keeps_its_tries_under_any_words_and_another_is_freed_by_any() {
    let mut rig = Rig::new("- [ ] (wait) top\n- [ ] hard\n- [ ] easy");
    for words in ["hard (try 1 failed)", "something else", "3. a third thing"] {
        assert_eq!(rig.call(), "2");
        rig.queue = format!("- [ ] (wait) top\n- [ ] {words}\n- [ ] easy");
    }
    assert_eq!(rig.call(), "3");
    rig.edit("3. a third", "4. a third");
    assert_eq!(rig.call(), "3", "a new number is no new word");
    rig.edit("thing", "thing, says a person");
    assert_eq!(rig.call(), "2");
}

#[test]
fn a_stuck_row_loses_its_tries_when_it_has_to_wait() {
    for waiting in ["(wait) a", "(09-20) a", "(deferred) a", "a\n  - [ ] (wait) part"] {
        let mut rig = Rig::new("- [ ] a");
        rig.limits.same_row_limit = 9;
        assert_eq!(rig.calls(4), "1 1 1 refill");
        rig.queue = format!("- [ ] {waiting}");
        rig.next_day();
        assert_ne!(rig.call(), "1");
        rig.queue = "- [ ] a".into();
        assert_eq!(rig.calls(4), "1 1 1 refill", "{waiting}");
    }
}

/// How often the first row goes out in a day if `agent` handles it, and `other` runs after a row below.
fn handouts(agent: fn(&mut Rig), other: fn(&mut Rig)) -> [usize; 2] {
    let mut rig = Rig::new(&format!("- [ ] inbox\n{}", rows(40)));
    [(); 2].map(|()| {
        let mut count = 0;
        for _ in 0..14 {
            rig.call();
            let row = rig.text.row.clone().unwrap();
            if row == "inbox" {
                count += 1;
                agent(&mut rig);
            } else {
                rig.tick(&row);
                other(&mut rig);
            }
        }
        rig.next_day();
        count
    })
}

#[test]
fn no_row_goes_out_more_than_four_times_a_day_whatever_becomes_of_it() {
    fn replace(rig: &mut Rig, old: &str, new: &str) {
        rig.queue = rig.queue.replace(old, new);
    }
    type Edit = fn(&mut Rig);
    let cases: [(Edit, Edit); 5] = [
        (|rig| rig.edit("- [ ] inbox", "- [x] inbox\n- [ ] inbox"), |_| {}),
        (|rig| rig.tick("inbox"), |rig| replace(rig, "[x] inbox", "[ ] inbox")),
        (|rig| rig.edit("inbox", "inbox (wait)"), |rig| replace(rig, " (wait)", "")),
        (|rig| rig.edit("[ ] inbox", "gone"), |rig| replace(rig, "gone", "[ ] inbox")),
        (|rig| rig.queue.insert_str(0, &format!("- [ ] need {}.\n", rig.queue.len())), |_| {}),
    ];
    for (case, (agent, other)) in cases.into_iter().enumerate() {
        assert_eq!(handouts(agent, other), [4, 4], "case {case}");
    }
}

#[test]
fn equal_rows_that_stand_open_together_are_different_rows() {
    let mut rig = Rig::new(&"- [ ] same\n".repeat(7));
    assert_eq!(rig.work(8, is_easy), "1 2 3 4 5 6 7 refill");
    let mut rig = Rig::new(&"- [ ] same\n".repeat(3));
    assert_eq!(rig.calls(5), "1 1 1 2 2");
    rig.queue = "- [ ] same\n- [x] same\n- [ ] same".into();
    assert_eq!(rig.calls(5), "1 3 3 3 refill");
}

/// How many rows go out in 40 calls, if each refill writes `rows`, in which `#` is its number.
fn rows_from_refills(start: &str, rows: &str) -> usize {
    let mut rig = Rig::new(start);
    let answers = (0..40).filter(|call| {
        rig.call();
        let Some(row) = rig.text.row.clone() else { return false };
        if rig.text.refill || row == "plan" {
            let new = rows.replace('#', &call.to_string());
            let is_there = new.lines().all(|row| rig.queue.contains(row));
            rig.queue.insert_str(0, if is_there { "" } else { &new });
            return false;
        }
        rig.tick(&row);
        true
    });
    answers.count()
}

#[test]
fn a_refill_that_writes_the_same_rows_runs_dry() {
    assert_eq!(rows_from_refills("- [x] start", "- [ ] test\n"), 4);
    assert_eq!(rows_from_refills("- [x] start", "- [ ] test\n- [ ] feature #.\n"), 22);
    assert_eq!(rows_from_refills("- [ ] plan", "- [ ] feature #.\n"), 20, "an unmarked generator");
}

#[test]
fn a_row_that_plans_its_own_next_step_gets_its_tries_back() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] last");
    assert_eq!(rig.calls(3), "1 1 1");
    rig.queue.insert_str(0, "- [ ] step\n");
    rig.next_day();
    assert_eq!(rig.work(5, |row| row == "step"), "1 2 2 2 3");
}

#[test]
fn a_last_row_that_writes_rows_goes_out_as_often_as_a_generator() {
    let mut rig = Rig::new("- [ ] plan");
    for round in 0..6 {
        rig.call();
        assert!(!rig.text.refill && rig.text.row.as_deref() == Some("plan"), "round {round}");
        rig.queue.insert_str(0, &format!("- [ ] feature {round}.\n"));
        assert_eq!(rig.work(1, |_| true), "1");
    }
}
