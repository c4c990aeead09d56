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
        ("for the goal and the standing rules", "- [ ] a", "- [x] a"),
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
        ("add (not before 2026-09-16)", "- [ ] (wait) key\n- [ ] a", "- [ ] ship\n  - [ ] a"),
        ("put (generator) at the start", "- [ ] a\n- [-] b", "- [ ] a\n- [ ] b"),
        ("work on it has begun", "- [/] a", "- [ ] a"),
        ("was read as 2026-07-16", "- [ ] (routine 07-16) a", "- [ ] (routine 2026-07-16) a"),
        ("only add the year", "- [ ] (routine 07-16) a", "- [ ] (routine 07-17) a"),
        ("do not tick it.", "- [ ] (generator) plan", "- [x] a"),
        ("invent nothing", "- [ ] (generator) plan", "- [ ] a"),
        ("or else in the README", "- [x] a", "- [ ] a"),
        ("Put the new rows above line 2", "# Q\n- [ ] (generator) plan", "- [x] a"),
        ("rewrite that work as rows", "| task |\n|---|\n| pack |", "# Q\n- [x] a"),
        ("Replace \"(routine 09-31)\" on line 1", "- [ ] (routine 09-31) a", "- [x] a"),
    ];
    for (order, with, without) in cases {
        assert!(prompt(with).contains(order), "no {order:?} in\n{}", prompt(with));
        assert!(!prompt(without).contains(order), "{order:?} for {without:?}");
    }
    assert!(!prompt("- [x] a").contains("at least three"));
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
