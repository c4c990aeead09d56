//! `--review`.

use crate::support::{Rig, says};

fn reviewed(every: u32) -> Rig {
    let mut rig = Rig::new("- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n- [ ] e\n");
    rig.review = every;
    rig
}

#[test]
fn one_comes_after_so_many_finished_rows_and_before_a_refill() {
    assert_eq!(
        reviewed(2).rows_given(9, |_| true),
        "a, b, review, c, d, review, e, review, refill"
    );
    assert_eq!(reviewed(0).rows_given(6, |_| true), "a, b, c, d, e, refill");
}

#[test]
fn each_row_of_a_task_counts() {
    let mut rig = reviewed(3);
    rig.queue = "# Q\n## Task 1\n- [ ] a\n- [ ] b\n- [ ] c\n## Task 2\n- [ ] d\n".into();
    rig.call();
    ["a", "b", "c"].into_iter().for_each(|row| rig.tick(row));
    assert_eq!(rig.call(), "review");
    says(&rig.prompt(), &["- a", "- b", "- c"]);
}

#[test]
fn it_is_given_only_the_unreviewed_rows_however_old() {
    let mut rig = reviewed(2);
    rig.rows_given(5, |_| true);
    (0..3).for_each(|_| rig.next_day());
    assert_eq!(rig.call(), "review");
    says(&rig.prompt(), &["- c", "- d", "Change no code"]);
    assert!(!rig.prompt().contains("- b"));
    assert_eq!(rig.record()["answer"]["kind"], "upstream");
}

#[test]
fn one_that_fails_by_itself_waits_for_the_next_finished_row() {
    let mut rig = reviewed(2);
    rig.rows_given(3, |_| true);
    assert_eq!(rig.exit(1), "probe");
    assert_eq!(rig.rows_given(2, |_| true), "c, review");
    says(&rig.prompt(), &["- a", "- b", "- c"]);
}

#[test]
fn one_that_met_an_outage_goes_out_again() {
    let mut rig = reviewed(2);
    rig.rows_given(3, |_| true);
    assert_eq!([rig.exit(1), rig.exit(1)], ["probe", "wait"]);
    rig.pass(5);
    assert_eq!(rig.calls(2), "probe review");
}

#[test]
fn it_does_not_cost_a_stuck_row_its_retry() {
    let mut rig = reviewed(1);
    rig.limits.max_tries = 1;
    assert_eq!(rig.rows_given(4, |row| row != "a"), "a, b, review, a");
}

#[test]
fn none_comes_once_the_flag_is_dropped() {
    let mut rig = reviewed(2);
    rig.rows_given(2, |_| true);
    rig.review = 0;
    assert_eq!(rig.rows_given(1, |_| true), "c");
}

#[test]
fn a_row_that_gets_nowhere_does_not_put_off_the_one_before_a_refill() {
    let mut rig = reviewed(9);
    rig.limits.max_tries = 1;
    assert_eq!(rig.rows_given(6, |row| row != "e"), "a, b, c, d, e, review");
}

#[test]
fn one_worker_reviews_while_the_others_go_on() {
    let mut rig = reviewed(1);
    assert_eq!([rig.worker("x"), rig.worker("y")], ["1", "2"]);
    rig.tick("a");
    assert_eq!([rig.worker("x"), rig.worker("z")], ["review", "3"]);
}
