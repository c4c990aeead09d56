//! The findings, and the formats for scripts.

use refill_loop::{Outlook, State, forecast};
use serde_json::json;

use crate::support::{HEALTHY, INCIDENT, JAPANESE, Project, check_table, with_queue};

fn codes(project: &Project, flags: &str) -> String {
    let report = project.forecast(&format!("--json {flags}")).json();
    let mornings = report["mornings"].as_array().unwrap().iter().map(|morning| {
        morning["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| finding["code"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    });
    mornings.collect::<Vec<_>>().join(",")
}

/// Each morning as `ACTIONABLE/OPEN`, with its findings.
fn mornings(markdown: &str, days: u32, pace: Option<usize>) -> String {
    let mornings = with_queue(markdown, |queue| {
        forecast(queue, &Outlook { days, pace, ignore: Vec::new() }, None)
    });
    let each = mornings.iter().map(|morning| {
        let codes: String =
            morning.findings.iter().map(|finding| format!(" {}", finding.code)).collect();
        format!("{}/{}{codes}", morning.counts[State::Actionable], morning.counts.open())
    });
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn the_incident_fails_and_the_healthy_samples_pass() {
    let f2 = "  F2  the last open row (line 20) carries a date (2026-09-21). The row that generates new rows is postponed, so the queue can no longer refill itself.\n";
    let first = "2026-09-15  open 9 / actionable 0  (blocked 1, postponed 8, next 2026-09-16)\n  \
        F1  0 of 9 open rows are actionable on 2026-09-15 (1 blocked on a human, 8 postponed). The loop has nothing to take.\n";
    let second = "2026-09-16  open 9 / actionable 5  (blocked 1, postponed 3, next 2026-09-21)\n";
    let project = Project::new(INCIDENT);
    project.forecast("--date 2026-09-15").is(1, &format!("{first}{f2}"));
    project.forecast("--days 2").is(1, &format!("{first}{f2}{second}{f2}"));
    project.forecast("--date 2026年10月1日").is(
        1,
        &format!("2026-10-01  open 9 / actionable 8  (blocked 1, postponed 0, next -)\n{f2}"),
    );
    for sample in [HEALTHY, JAPANESE] {
        Project::new(sample).forecast("").is(
            0,
            "2026-09-15  open 5 / actionable 3  (blocked 1, postponed 1, next 2026-09-16)\n",
        );
    }
}

#[test]
fn f2_watches_the_generator_or_the_row_that_stands_in_for_it() {
    let ending = ", so the queue can no longer refill itself.";
    check_table(
        [
            ("- [ ] (09-10) a\n- [ ] (wait) b", ""),
            (
                "- [ ] a\n- [ ] (09-10) b\n- [-] c",
                "the last open row (line 2) carries a date (2026-09-10). The row that generates new rows is postponed",
            ),
            ("- [ ] (generator) a\n- [ ] (09-20) b", ""),
            ("- [ ] (generator) a\n  - [ ] b", ""),
            ("- [ ] (生成 09-10) a\n- [ ] b", "the generator (line 1) carries a date (2026-09-10)"),
            ("## Blocked\n- [ ] (generator) a", "the generator (line 2) is blocked"),
            ("- [-] (generator) a\n- [ ] (generator) b", "the generator (line 1) is set aside"),
            (
                "- [x] (generator) a\n- [x] (generator) b\n- [x] c (generator)\n- [ ] d",
                "the generator (line 2) is ticked",
            ),
            ("- [x] (generator) a\n- [ ] (generator) b", ""),
        ],
        |markdown| {
            let findings = with_queue(markdown, |queue| forecast(queue, &Outlook::default(), None))
                .remove(0)
                .findings;
            let f2 = findings.iter().filter(|finding| finding.code == refill_loop::Code::F2);
            f2.map(|finding| finding.to_string().strip_suffix(ending).unwrap().to_owned()).collect()
        },
    );
}

#[test]
fn a_pace_uses_rows_up_from_the_top() {
    let rows = "- [ ] a\n- [ ] (09-17) b\n- [ ] c\n- [ ] d\n";
    assert_eq!(mornings(rows, 3, None), "3/4, 3/4, 4/4");
    assert_eq!(mornings(rows, 4, Some(2)), "3/4, 1/2 F3, 1/1 F3, 0/0 F1");
    assert_eq!(mornings(rows, 1, Some(3)), "3/4");
    assert_eq!(mornings("- [ ] (generator) g\n- [ ] a", 3, Some(1)), "2/2, 1/1, 1/1");
    assert_eq!(
        mornings("- [ ] a\n  - [ ] b\n  - [ ] c\n- [ ] d", 5, Some(1)),
        "3/4, 2/3, 2/2, 1/1, 0/0 F1"
    );
    assert_eq!(
        mornings("- [ ] a\n  - [ ] b\n- [ ] c", 2, Some(2)),
        "2/3, 1/1 F3",
        "a parent follows on the same day"
    );
    assert_eq!(mornings("- [ ] (09-16) a\n  - [ ] b\n- [ ] (wait) c", 2, None), "0/3 F1, 1/3");
    let line = "  F3  3 of 4 open rows are actionable on 2026-09-15 (0 blocked on a human, 1 postponed), fewer than the 5 that the loop closes in a day.\n";
    assert!(Project::new(rows).forecast("--pace 5").out.ends_with(line));
}

#[test]
fn years_are_settled_on_the_first_morning_and_f4_is_judged_there_alone() {
    assert!(
        mornings("- [ ] (09-10) a\n- [ ] b", 400, None).split(", ").all(|morning| morning == "2/2")
    );
    assert_eq!(mornings("- [ ] (09-31) a\n- [ ] (09-32) b\n- [ ] c", 2, None), "1/3 F4 F4, 1/3");
    assert_eq!(mornings("<<<<<<< a\n- [ ] a\n>>>>>>> b", 1, None), "1/1 F4");
}

#[test]
fn f5_goes_by_the_loops_last_limit_and_counts_on_no_retry() {
    let project = Project::new("- [ ] hard\n- [ ] (wait) last");
    project.call("--worker x");
    assert_eq!(codes(&project, "--state state"), "", "a claim is nothing to the forecast");
    assert!(
        project
            .forecast("--state state --format rows")
            .out
            .contains("actionable  judgment  -     out now with worker x  hard")
    );
    project.call("--worker x --max-tries 2");
    project.call("--worker x --max-tries 2");
    assert_eq!(codes(&project, "--state state --days 2"), "F1 F5,F1");
    assert!(project.forecast("--state state").out.starts_with(
        "2026-09-15  open 2 / actionable 0  (blocked 1, postponed 0, stuck 1, next -)\n"
    ));
    assert!(
        project
            .forecast("--state state --format rows")
            .out
            .contains("stuck    judgment  -     still open after try 2  hard")
    );
    project.edit("hard", "(deferred) hard");
    assert_eq!(codes(&project, "--state state"), "F1");
}

#[test]
fn f6_finds_a_loop_that_never_called_went_silent_or_stands_stopped() {
    let project = Project::new("- [ ] a\n- [ ] b");
    assert_eq!(codes(&project, "--state state --days 2"), "F6,");
    project.call("");
    assert_eq!(codes(&project, "--state state"), "");
    assert_eq!(codes(&project, "--state state --date 2026-09-16"), "F6");
    assert_eq!(codes(&project, "--state state --date 2026-09-16 --max-silence 2"), "");
    project.call("--max-units 1");
    assert_eq!(codes(&project, "--state state"), "", "the cap is no fault");
    project.call("--max-idle 1");
    project.call("--max-idle 1");
    assert!(
        project
            .forecast("--state state")
            .out
            .contains("F6  the agent's latest tries all finished nothing")
    );
    project.call("--max-idle 1 --pause 0");
    assert_eq!(codes(&project, "--state state"), "F6", "a unit that got through is no recovery");
}

#[test]
fn ignored_findings_neither_print_nor_fail_and_a_quiet_clean_night_writes_no_byte() {
    let project = Project::new(INCIDENT);
    assert_eq!(codes(&project, "--ignore F1"), "F2");
    assert_eq!(project.forecast("--ignore f1,F2").code, 0);
    assert_eq!(project.forecast("--quiet"), project.forecast(""));
    project.set_queue("### [ ] warned of\n- [ ] a");
    assert!(project.forecast("").err.starts_with("warning: QUEUE.md:1: "));
    for format in ["text", "brief", "rows", "json", "github"] {
        project.forecast(&format!("--quiet --format {format}")).is(0, "");
    }
}

#[test]
fn json_and_the_table_show_every_open_row() {
    let project = Project::new("- [ ] (routine 03-01) 棚\n- [-] b\n- [ ] (wait) c\n- [ ] (wait) d");
    let message = "0 of 4 open rows are actionable on 2026-09-15 (2 blocked on a human, 1 postponed, 1 held). The loop has nothing to take.";
    let row = |lineno, state, text, reason| json!({"lineno": lineno, "state": state, "kind": "judgment", "date": null, "text": text, "reason": reason});
    let wanted = json!({
        "file": "QUEUE.md",
        "mornings": [{"date": "2026-09-15", "open": 4, "actionable": 0, "blocked": 2, "postponed": 1, "held": 1, "unreadable": 0, "stuck": 0,
            "next_date": "2027-03-01", "findings": [{"code": "F1", "lineno": 1, "message": message, "fix": "Remove the date from line 1."}]}],
        "rows": [
            {"lineno": 1, "state": "postponed", "kind": "routine", "date": "2027-03-01", "text": "棚", "reason": "its day has not come"},
            row(2, "held", "b", "box is neither [ ] nor [x]"),
            row(3, "blocked", "(wait) c", "marked as waiting"),
            row(4, "blocked", "(wait) d", "marked as waiting"),
        ],
        "warnings": [{"lineno": 1, "message": "this date is far away and is read as 2027-03-01; add the year"}],
    });
    assert_eq!(project.forecast("--json").json(), wanted);
    let table = "\
line  state      kind      date        reason                      text
1     postponed  routine   2027-03-01  its day has not come        棚
2     held       judgment  -           box is neither [ ] nor [x]  b
3     blocked    judgment  -           marked as waiting           (wait) c
4     blocked    judgment  -           marked as waiting           (wait) d
";
    assert_eq!(project.forecast("--format rows").out, table);
}

#[cfg(unix)]
#[test]
fn github_gets_one_escaped_annotation_for_each_finding() {
    let project = Project::new("");
    project.write("a,b:%\n.md", "- [ ] (routine 5%)");
    let run = crate::support::Run::of(project.command("queue-forecast").args([
        "a,b:%\n.md",
        "--format",
        "github",
    ]));
    let lines: Vec<_> = run.out.lines().collect();
    assert_eq!((run.code, lines.len()), (1, 2));
    assert!(lines[1].starts_with("::error file=a%2Cb%3A%25%0A.md,line=1,title=F4 on 2026-09-15::\"(routine 5%25)\" on line 1"), "{run:?}");
}

#[test]
fn a_long_reason_widens_no_other_line_of_the_table() {
    let table = "\
line  state       kind      date  reason     text
1     unreadable  judgment  -     see below  (09-31) a
      \"(09-31)\" on line 1 has no real day in year-month-day order. Replace \"(09-31)\" on line 1 with (not before 2026-09-16), but give the day you meant.
2     actionable  judgment  -     ready      b
";
    assert_eq!(Project::new("- [ ] (09-31) a\n- [ ] b").forecast("--format rows").out, table);
}
