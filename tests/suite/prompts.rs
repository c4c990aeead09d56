//! What each prompt says.

use crate::support::Rig;

fn prompt(queue: &str) -> String {
    let mut rig = Rig::new(queue);
    rig.call();
    rig.prompt()
}

#[test]
fn each_order_is_given_where_it_applies_and_nowhere_else() {
    let cases = [
        ("read the goal and any rules", "- [ ] a", "- [x] a"),
        (
            "ship\n- use the staging keys",
            "- [ ] ship\n  - use the staging keys\n  - [ ] a",
            "- [ ] a",
        ),
        (
            "- line 1 (blocked: marked as waiting): (wait) key",
            "- [ ] (wait) key\n- [ ] a",
            "- [ ] a\n- [ ] (wait) key",
        ),
        (
            "- line 1 (postponed to 2026-09-20): key",
            "- [ ] (09-20) key\n- [ ] a",
            "- [ ] (09-10) key",
        ),
        (
            "add (after: that row's first few words)",
            "- [ ] (wait) key\n- [ ] a",
            "- [ ] ship\n  - [ ] a",
        ),
        ("put (generator) at the start", "- [ ] a\n- [-] b", "- [ ] a\n- [ ] b"),
        ("tick it too:\n- ship", "- [ ] ship\n  - [ ] a", "- [ ] ship\n  - [ ] a\n  - [ ] b"),
        (
            "keep those words",
            "- [ ] copy\n- [ ] b (after: copy)",
            "- [ ] T1 copy\n- [ ] b (after T1)",
        ),
        ("Act on this answer:\nblue", "- [ ] a (wait: which?)\n  - Answer: blue", "- [ ] a"),
        ("below the answer", "- [ ] a (wait: which?)\n  - Answer: blue", "- [ ] a"),
        (
            "part of the task:\n- b\n  - how\n\n",
            "# Q\n## Task 1\n- [ ] a\n- [ ] b\n  - how\n## Task 2\n- [ ] c",
            "- [ ] a\n- [ ] b",
        ),
        ("No open row follows this one", "- [ ] a", "- [ ] (generator) plan\n- [ ] a"),
        ("a fresh agent with no memory", "- [x] a", "- [ ] a"),
        ("work on it has begun", "- [/] a", "- [ ] a"),
        ("was read as 2026-07-16", "- [ ] (routine 07-16) a", "- [ ] (routine 2026-07-16) a"),
        ("only add the year", "- [ ] (routine 07-16) a", "- [ ] (routine 07-17) a"),
        ("do not tick it.", "- [ ] (generator) plan", "- [x] a"),
        ("invent nothing", "- [ ] (generator) plan", "- [ ] a"),
        ("or else in the README", "- [x] a", "- [ ] a"),
        ("Put the new rows above line 2", "# Q\n- [ ] (generator) plan", "- [x] a"),
        ("rewrite that list as rows", "| task |\n|---|\n| pack |", "# Q\n- [x] a"),
        ("Replace \"(routine 09-31)\" on line 1", "- [ ] (routine 09-31) a", "- [x] a"),
    ];
    for (order, with, without) in cases {
        assert!(prompt(with).contains(order), "no {order:?} in\n{}", prompt(with));
        assert!(!prompt(without).contains(order), "{order:?} for {without:?}");
    }
    assert!(!prompt("- [x] a").contains("at least three"));
}

#[test]
fn an_ordinary_rows_is_under_1000_bytes_even_as_the_last_and_with_a_check() {
    let mut rig = Rig::new("- [ ] Add the basket page, with a total and a link to the till");
    let check = refill_loop::internals::Check {
        command: "cargo test".into(),
        passed: true,
        output: String::new(),
    };
    rig.check = Some(check);
    rig.call();
    assert!(rig.prompt().len() < 1000, "{}", rig.prompt().len());
}

#[test]
fn the_markers_that_it_orders_do_what_it_says() {
    let cases = [
        ("- [ ] a (wait: which?)\n  - Answer: blue", "blue", "blue\n  - (wait: which blue?)"),
        ("- [ ] (wait) Copy the orders over\n- [ ] b", "] b", "] b (after: Copy the orders)"),
    ];
    for (queue, old, new) in cases {
        let mut rig = Rig::new(queue);
        rig.call();
        rig.edit(old, new);
        assert_eq!([rig.call(), rig.outcome()], ["refill", "set_aside"]);
    }
}

#[test]
fn a_retry_of_an_answered_row_is_told_of_a_mark_that_the_answer_does_not_lift() {
    let mut rig = Rig::new("- [ ] a (wait: which?)\n  - Answer: blue");
    rig.calls(2);
    assert!(rig.prompt().contains("again, add \"- (wait: why)\" below the answer"));
    rig.edit("blue", "(wait: still asking)");
    assert_eq!(rig.call(), "refill");
}

#[test]
fn a_repair_says_first_what_is_broken() {
    assert!(
        prompt("<<<<<<< a\n- [ ] a\n>>>>>>> b")
            .starts_with("The queue has a merge conflict on lines 1 to 3. ")
    );
}

#[test]
fn of_many_rows_passed_over_the_nearest_that_are_still_to_do_are_named() {
    let waiting: String = (0..9).map(|row| format!("- [ ] (wait) key {row}\n")).collect();
    let prompt = prompt(&format!("{waiting}{}- [ ] a", "- [-] dropped\n".repeat(9)));
    assert!(
        prompt.contains("key 4\n")
            && prompt.contains("key 8\n")
            && prompt.matches("- line").count() == 5
    );
}

#[test]
fn later_tries_are_numbered_and_told_how_the_last_unit_ended() {
    let mut rig = Rig::new("- [ ] hard\n- [ ] easy");
    let mut next = |status| {
        rig.exit(status);
        rig.prompt()
    };
    assert!(!next(0).contains("uncommitted"));
    let second = next(0);
    assert!(
        second.contains("This is try 2 (of 3 before")
            && second.contains("exited 0 with no result, so uncommitted")
    );
    assert!(!next(124).contains("uncommitted"), "a probe is told nothing");
    assert!(next(0).contains("timed out"));
    assert!(next(0).contains("- line 1 (stuck: still open after try 3): hard"));
    rig.tick("easy");
    rig.call();
    assert!(
        rig.prompt().contains("This is try 4 (a retry") && !rig.prompt().contains("uncommitted")
    );
    assert!(rig.call() == "refill" && rig.prompt().contains("do not write them again:\n- line 1"));
}
