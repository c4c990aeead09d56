//! A plan's order, as the loop follows it and the forecast foresees it.

use fastrand::Rng;
use refill_loop::{Answer, Outlook, State, Unit, Work, answer, forecast};

use crate::support::{Project, Rig, check_table, invariants, on_day, with_queue};

/// Each morning as `ACTIONABLE/OPEN`, with its findings.
fn mornings(markdown: &str, days: u32, pace: Option<usize>) -> String {
    let outlook = Outlook { days, pace, ignore: Vec::new() };
    let mornings = with_queue(markdown, |queue| forecast(queue, &outlook, None));
    let each = mornings.iter().map(|morning| {
        let codes: String = morning.findings.iter().map(|it| format!(" {}", it.code)).collect();
        format!("{}/{}{codes}", morning.counts[State::Actionable], morning.counts.open())
    });
    each.collect::<Vec<_>>().join(", ")
}

fn chain(rows: usize, row: fn(usize) -> String) -> String {
    (1..=rows).map(|number| format!("- [ ] {}\n", row(number))).collect()
}

#[test]
fn the_loop_takes_rows_as_their_dependencies_are_done() {
    let mut rig = Rig::new("- [ ] Paint (after: Sand)\n- [ ] Sand. Depends on: K1.\n- [ ] K1 Buy");
    assert_eq!(
        rig.rows_given(4, |_| true),
        "K1 Buy, Sand. Depends on: K1., Paint (after: Sand), refill"
    );
}

#[test]
fn a_row_that_its_agent_marks_as_dependent_comes_back_by_itself() {
    let mut rig = Rig::new("- [ ] Sign (wait: which pen?)\n- [ ] Post");
    assert_eq!(rig.call(), "2");
    rig.edit("Post", "Post (after: Sign)");
    assert_eq!([rig.call(), rig.outcome()], ["refill", "set_aside"]);
    rig.edit("pen?)", "pen?)\n  - Answer: blue");
    assert_eq!(rig.rows_given(2, |_| true), "Sign (wait: which pen?), Post (after: Sign)");
}

#[test]
fn in_order_holds_rows_behind_one_that_is_out_or_stuck() {
    let queue = "## Wall (in order)\n- [ ] plaster\n- [ ] paint\n## Yard\n- [ ] sweep";
    let mut rig = Rig::new(queue);
    assert_eq!([rig.worker("x"), rig.worker("y")], ["2", "5"]);

    let mut rig = Rig::new(queue);
    assert_eq!(rig.rows_given(4, |_| false), "plaster, plaster, plaster, sweep");
    assert_eq!(rig.mail().codes(), "F5 F7");
}

#[test]
fn rows_that_free_themselves_are_work_to_come() {
    let free = format!("- [x] T0\n{}", chain(5, |n| format!("T{n} (after T{})", n - 1)));
    assert_eq!(mornings(&free, 4, Some(2)), "1/5, 1/3, 1/1 F3, 0/0 F1");
    assert_eq!(mornings(&free.replace("T3 (", "(wait) T3 ("), 2, Some(3)), "1/5 F3, 0/3 F1");
    let dated = "# Q (in order)\n- [ ] (09-16) a\n- [ ] b\n- [!] c\n- [ ] d";
    assert_eq!(mornings(dated, 2, None), "0/4 F1, 2/4");
}

#[test]
fn a_finding_names_the_row_that_is_waited_for_and_its_fix_clears_it() {
    // Each queue, its finding, and the edit that the fix asks for.
    let cases = [
        (
            "- [ ] (09-16) a (after T1)\n- [ ] T1 (wait)",
            "F1 2 Remove \"(wait)\" from line 2.",
            " (wait)",
            "",
        ),
        (
            "# Q (in order)\n- [!] a\n- [ ] (09-16) b\n- [!] c",
            "F1 2 Change the box on line 2 to [ ].",
            "[!] a",
            "[ ] a",
        ),
        ("- [ ] a (after T1)\n- [-] T1", "F1 2 Change the box on line 2 to [ ].", "[-]", "[ ]"),
        (
            "- [ ] A1. deps: B1\n- [ ] B1. deps: A1\n- [ ] c",
            "F4 1 Take \"B1\" out of what line 1 waits for.",
            "deps: B1",
            "",
        ),
        (
            "- [ ] a (after: Scan)\n- [ ] Copy",
            "F4 1 Take \"Scan\" out of what line 1 waits for, or give the first words of the row you meant.",
            "Scan",
            "Copy",
        ),
    ];
    let findings = |markdown: &str| {
        let morning = with_queue(markdown, |it| forecast(it, &Outlook::default(), None).remove(0));
        let each = morning
            .findings
            .iter()
            .map(|it| format!("{} {} {}", it.code, it.line.unwrap(), it.fix));
        each.collect::<String>()
    };
    for (queue, finding, old, new) in cases {
        check_table([(queue, finding), (&queue.replace(old, new), "")], findings);
    }
}

#[test]
fn a_new_row_is_placed_where_no_order_holds_it() {
    let fix = |markdown: &str| {
        let outlook = Outlook { days: 1, pace: Some(2), ignore: Vec::new() };
        with_queue(markdown, |queue| forecast(queue, &outlook, None)[0].findings[0].fix.to_string())
    };
    let cases = [
        ("- [ ] a\n## Task 1\n- [!] b\n- [ ] c", "Add 1 undated row above line 2."),
        ("- [ ] a\n- [!] T1\n## B (after T1)\n- [ ] c", "Add 1 undated row above line 3."),
        ("# Q (in order)\n- [ ] a", "Add 1 undated row above line 2."),
    ];
    check_table(cases, fix);
}

#[test]
fn the_table_gives_the_row_that_each_waits_for() {
    let project = Project::new("## Task 1\n- [ ] a (after T1)\n- [ ] b\n## Rest\n- [ ] T1 c");
    project.forecast("--format rows").is(
        0,
        "line  state       kind      date  reason                       text\n\
         2     held        judgment  -     waits for line 5             a (after T1)\n\
         3     held        judgment  -     in order: line 2 goes first  b\n\
         5     actionable  judgment  -     ready                        T1 c\n",
    );
}

#[test]
fn a_long_chain_or_cycle_needs_no_deep_stack() {
    let forward = chain(10_000, |n| format!("T{n} (after T{})", n + 1));
    assert_eq!(mornings(&format!("{forward}- [ ] T10001"), 2, Some(10_000)), "1/10001, 1/1 F3");
    assert_eq!(mornings(&format!("{forward}- [ ] T10001 (after T1)"), 1, None), "0/10001 F1 F4");
}

fn random_plan(rng: &mut Rng) -> String {
    let lines = (0..rng.usize(1..12)).map(|_| {
        let other = rng.u32(1..9);
        let (by_id, by_words) = (format!("(after T{other})"), format!("(after: T{other} w)"));
        let marker = rng
            .choice([
                "",
                "",
                "",
                "",
                &by_id,
                &by_id,
                &by_words,
                "(in order)",
                "(wait)",
                "(not before 09-17)",
            ])
            .unwrap();
        match rng.u32(0..6) {
            0 => format!("## {} {marker}", rng.choice(["Part", "Task 1", "Later"]).unwrap()),
            _ => {
                let (indent, checkbox) = (
                    "  ".repeat(rng.usize(0..2)),
                    rng.choice("      x-".chars().collect::<Vec<_>>()).unwrap(),
                );
                format!("{indent}- [{checkbox}] T{} work {marker}", rng.u32(1..9))
            }
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_forecast_foresees_what_the_loop_does() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let plan = random_plan(&mut rng);
        invariants::check(plan.as_bytes());
        let outlook = Outlook { days: 4, pace: Some(2), ignore: Vec::new() };
        let mut lines: Vec<_> = plan.lines().map(str::to_owned).collect();
        for morning in with_queue(&plan, |queue| forecast(queue, &outlook, None)) {
            let day = morning.day.to_string();
            let found = on_day(&lines.join("\n"), &day, |queue| queue.counts());
            let [found, foreseen] =
                [found, morning.counts].map(|it| (it[State::Actionable], it.open()));
            assert_eq!(found, foreseen, "{day}\n{plan}");
            for _ in 0..2 {
                let taken = on_day(&lines.join("\n"), &day, |queue| match answer(queue, 0, 3) {
                    Answer::Unit(Unit { work: Work::Row, row, .. }) => {
                        Some(queue.rows()[row?].line)
                    }
                    _ => None,
                });
                let Some(line) = taken.map(|line| &mut lines[line as usize - 1]) else { break };
                *line = line.replace("[ ]", "[x]");
            }
        }
    }
}
