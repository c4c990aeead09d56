//! `--status`, and the ledger.

use serde_json::json;

use crate::support::{Project, rows};

/// A done row, a fruitless try, an outage of an hour, and a unit that is out at 06:00.
fn morning() -> Project {
    let mut project = Project::new(rows(3) + "- [ ] (wait: a key) deploy\n");
    for (clock, exit) in [
        ("00:00", 0),
        ("02:00", 0),
        ("03:00", 0),
        ("03:10", 1),
        ("03:20", 1),
        ("03:50", 0),
        ("04:00", 0),
    ] {
        if clock == "02:00" {
            project.edit("[ ]", "[x]");
        }
        project.now = format!("2026-09-14T{clock}:00Z");
        project.call(&format!("--last-exit {exit} --lease 180"));
    }
    project.now = "2026-09-14T06:00:00Z".into();
    project
}

#[test]
fn one_screen_says_what_is_going_on_and_nothing_is_recorded() {
    let project = morning();
    let journal = project.read("state/journal.jsonl");
    let wanted = "\
shop: Working since 04:00 today (2 h 00 min)
  #4 line 2: row 1.

These rows wait for you:
- Line 4: (wait: a key) deploy

QUEUE.md: 3 rows are open, and 2 can be taken now.

The last 24 hours
  06:00 ▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁██▒▄██ 06:00
  █ work 4 h  ▒ no result 1 h  ▄ agent down 1 h  ▁ not running 18 h
  1 done, 1 failed, 1 no result

The latest work
  #1 00:00  done       2 h 00 min  row 0.
  #2 02:00  no result  1 h 00 min  row 1.
  #3 03:00  failed         10 min  row 1.
    the agent failed with exit status 1, and was down
";
    project.refill("--state state --status").is(0, wanted);
    assert_eq!(project.read("state/journal.jsonl"), journal);
}

#[test]
fn the_json_has_the_last_days_units_without_probes() {
    let mut project = morning();
    let status = project.refill("--state state --status --json").json();
    let outcomes: Vec<_> =
        status["units"].as_array().unwrap().iter().map(|unit| &unit["outcome"]).collect();
    assert_eq!(json!(outcomes), json!(["done", "no_result", "failed", null]));
    let first = &status["units"][0];
    assert!(
        first["row"] == "row 0."
            && first["started"] == "2026-09-14T00:00:00.000Z"
            && first["ended"] == "2026-09-14T02:00:00.000Z"
    );
    assert_eq!(
        status["totals"],
        json!({"done": 1, "set_aside": 0, "planned": 0, "repaired": 0, "interrupted": 0, "failed": 1, "no_result": 1, "reviewed": 0})
    );
    assert_eq!(status["workers"][0]["state"], "working");

    project.now = "2026-09-15T03:05:00Z".into();
    let status = project.refill("--state state --status --json").json();
    assert!(
        status["units"].as_array().unwrap().len() == 2
            && status["workers"][0]["state"] == "not_running"
    );
    assert_eq!(
        status["hours"],
        json!({"work": 0.0, "no_result": 3.0, "agent_down": 0.9, "stopped": 0.0, "time_off": 0.0, "not_running": 20.1})
    );
}

#[test]
fn a_stop_is_shown_with_what_ends_it_for_as_long_as_the_driver_asks() {
    let mut project = Project::new("- [ ] a");
    assert!(
        project.refill("--status").out.starts_with("shop: Not running\n\nThe loop has never run")
    );
    (0..2).for_each(|_| drop(project.call("--max-units 1 --worker w")));
    project.now = "2026-09-14T23:30:00Z".into();
    let status = project.refill("--state state --status").out;
    assert!(
        status.starts_with("shop (worker w): Waiting\n") && status.contains("stopped 0.5 h"),
        "{status}"
    );
    project.now = "2026-09-15T03:00:00Z".into();
    let status = project.refill("--state state --status").out;
    assert!(
        status.starts_with("shop (worker w): Not running since 23:00 yesterday\n")
            && status.contains("--max-units")
    );
}

#[test]
fn a_stop_that_resume_has_ended_is_not_shown() {
    let project = Project::new("- [ ] a");
    (0..2).for_each(|_| drop(project.call("--max-idle 1")));
    project.refill("--state state --resume");
    assert!(project.refill("--state state --status").out.starts_with("shop: Resumed"));
}

#[test]
fn a_worker_waits_only_for_as_long_as_it_asks_and_the_last_one_is_always_shown() {
    let mut project = Project::new("- [ ] a");
    project.call("--worker first --lease 1");
    project.call("--worker second --lease 1");
    for (now, wanted) in [
        ("2026-09-14T23:00:30Z", json!([["first", "working"], ["second", "waiting"]])),
        ("2026-09-15T03:00:00Z", json!([["first", "not_running"], ["second", "not_running"]])),
        ("2026-09-20T03:00:00Z", json!([["second", "not_running"]])),
    ] {
        project.now = now.into();
        let status = project.refill("--state state --status --json").json();
        let workers = status["workers"].as_array().unwrap().iter();
        let states: Vec<_> = workers.map(|it| [&it["name"], &it["state"]]).collect();
        assert_eq!(json!(states), wanted);
    }
}

#[test]
fn a_stop_stands_until_resume_lifts_it_or_its_driver_ceases_to_ask() {
    for (limit, is_resumed, now, state) in [
        ("--max-idle", false, "2026-09-14T23:30:00Z", "stopped"),
        ("--max-units", true, "2026-09-14T23:30:00Z", "stopped"),
        ("--max-idle", true, "2026-09-15T03:00:00Z", "not_running"),
    ] {
        let mut project = Project::new("- [ ] a");
        (0..2).for_each(|_| drop(project.call(&format!("{limit} 1"))));
        if is_resumed {
            project.refill("--state state --resume");
        }
        project.now = now.into();
        let status = project.refill("--state state --status --json").json();
        assert_eq!(status["workers"][0]["state"], state, "{limit} {is_resumed}");
    }
}
