//! The state folder: what it holds, and what survives harm to it.

use std::fs;

use serde_json::Value;

use crate::support::Project;

const JOURNAL: &str = "state/journal.jsonl";
const SNAPSHOT: &str = "state/snapshot";
const NO_LIMITS: &str = "--max-tries 1000 --max-idle 1000 --max-units 1000";
const VERSION_1: &str = include_str!("../fixtures/journal-v1.jsonl");

/// Makes a call, and gives which try of its row that is.
fn next_try(project: &Project) -> usize {
    let answer = project.call(NO_LIMITS);
    let try_number = answer["prompt"].as_str().unwrap().split_once("This is try ");
    try_number.map_or(1, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
}

/// A folder with a snapshot, and 30 tries of one row in its journal.
fn after_30_tries() -> Project {
    let project = Project::new("- [ ] a");
    next_try(&project);
    next_try(&project);
    let journal = project.read(JOURNAL);
    project.write(
        JOURNAL,
        journal.clone() + &journal.split_inclusive('\n').next_back().unwrap().repeat(27),
    );
    assert!(next_try(&project) == 30 && project.path(SNAPSHOT).exists());
    project
}

fn records(project: &Project) -> Vec<Value> {
    project.read(JOURNAL).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_journal_of_version_1_opens_whole() {
    let project = Project::new(
        "- [x] count the shelf\n- [ ] fix the till: no luck\n- [ ] (wait) count the shelf\n- [x] 在庫を数える\n- [ ] order bags\n",
    );
    project.write(JOURNAL, VERSION_1);
    let audit = project.forecast("--audit --state state --json");
    assert_eq!(audit.err, "");
    let counts = |origin: &str| {
        ["opened", "done", "dropped", "open", "stuck", "repeats"]
            .map(|key| audit.json()["origins"][origin][key].as_u64().unwrap())
    };
    assert_eq!((counts("refill"), counts("other")), ([1, 0, 0, 1, 0, 0], [5, 2, 1, 2, 1, 1]));
    let run = project.refill("--state state --json --today 2026-09-15 --max-tries 2");
    assert!(
        run.err.is_empty()
            && run.json()["row"] == "order bags"
            && run.out.contains("This is try 2"),
        "{run:?}"
    );
    assert!(project.read(JOURNAL).starts_with(VERSION_1));
}

#[test]
fn the_units_of_version_1_have_outcomes_and_its_waiting_rows_are_no_news() {
    let mut project = Project::new(
        "- [ ] fix the till: no luck\n- [ ] (wait) count the shelf\n- [ ] order bags\n",
    );
    project.write(JOURNAL, VERSION_1);
    project.now = "2026-09-15T09:12:00+09:00".into();
    let status = project.refill("--state state --status --json").json();
    let units = status["units"].as_array().unwrap().iter();
    let units: Vec<_> =
        units.map(|unit| format!("{} {}", unit["row"], unit["outcome"]).replace('"', "")).collect();
    assert_eq!(
        units.join(", "),
        "count the shelf done, fix the till no_result, fix the till: no luck no_result, refill no_result, \
         repair of a merge conflict repaired, count the shelf set_aside, 在庫を数える done, refill planned, order bags null"
    );
    assert!(!project.forecast("--state state --format brief").out.contains("Marked as"));
}

#[test]
fn after_version_1_only_the_row_that_is_out_and_new_rows_count_as_marked() {
    let project = Project::new(
        "- [ ] (wait) count the shelf\n- [ ] fix the till\n- [ ] (wait) old idea\n- [ ] (wait) which?",
    );
    project.write(JOURNAL, VERSION_1.split_inclusive('\n').next().unwrap());
    project.call("--today 2026-09-15");
    assert_eq!(records(&project)[1]["changes"]["marked"], serde_json::json!([1, 4]));
}

#[test]
fn a_journal_of_version_2_opens_whole() {
    let mut project = Project::new(include_str!("../fixtures/journal-v2.md"));
    project.write(JOURNAL, include_str!("../fixtures/journal-v2.jsonl"));
    project.now = "2026-09-15T12:00:00Z".into();
    let run = project.refill("--state state --status --json");
    let totals = serde_json::json!({"done": 2, "set_aside": 2, "planned": 1, "repaired": 2, "interrupted": 1, "failed": 1, "no_result": 3, "reviewed": 0});
    assert_eq!((run.err.as_str(), &run.json()["totals"]), ("", &totals));
    assert!(
        project.call("--today 2026-09-15")["why"].as_str().unwrap().starts_with("the loop rests")
    );
}

#[test]
fn after_an_upgrade_or_a_lost_outline_an_old_tick_finishes_no_row() {
    let project = Project::new("- [x] a\n- [ ] a\n- [ ] b\n");
    next_try(&project);
    fs::remove_file(project.path("state/outline")).unwrap();
    assert_eq!(next_try(&project), 2);
    project.write("state/outline", "spoilt");
    project.edit("[ ] a", "[x] a");
    assert_eq!(project.call("")["row"], "b");
    assert_eq!(records(&project)[2]["changes"]["closed"][0]["how"], "ticked");
}

#[test]
fn the_ignore_list_of_an_older_release_gains_the_outline() {
    let project = Project::new("- [ ] a");
    project.commit("2026-09-14T12:00:00Z");
    project
        .write("state/.gitignore", "/journal.jsonl\n/lock\n/snapshot\n/draft.tmp\n/.gitignore\n");
    project.call("");
    project.run("git status --porcelain").is(0, "");
}

#[test]
fn each_call_is_one_record_and_git_sees_none_of_the_folder() {
    let project = Project::new("- [ ] a");
    project.commit("2026-09-14T12:00:00Z");
    (0..5).for_each(|_| drop(project.call("--max-idle 2")));
    assert_eq!(
        records(&project).iter().map(|record| &record["version"]).collect::<Vec<_>>(),
        [3; 5]
    );
    project.run("git status --porcelain").is(0, "");
    project.write("state/.gitignore", "mine");
    project.call("");
    assert_eq!(project.read("state/.gitignore"), "mine");
}

#[cfg(unix)]
#[test]
fn only_its_owner_may_read_the_folder() {
    use std::os::unix::fs::PermissionsExt;
    let project = after_30_tries();
    let mode = |name| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(["state", JOURNAL, SNAPSHOT].map(mode), [0o700, 0o600, 0o600]);
    fs::set_permissions(project.path(JOURNAL), fs::Permissions::from_mode(0o644)).unwrap();
    next_try(&project);
    assert_eq!(mode(JOURNAL), 0o600);
}

#[test]
fn a_peek_and_a_forecast_write_nothing() {
    let project = Project::new("- [ ] a");
    assert_eq!(project.call("--peek")["row"], "a");
    project.forecast("--state state");
    assert!(!project.path("state").exists());
    project.call("");
    let journal = project.read(JOURNAL);
    assert_eq!(project.call("--peek --max-tries 1")["refill"], true);
    assert_eq!(project.read(JOURNAL), journal);
}

#[test]
fn a_record_torn_at_any_byte_loses_only_its_own_call() {
    let project = after_30_tries();
    let whole = project.read(JOURNAL);
    let last = whole.trim_end().rfind('\n').unwrap() + 1;
    for cut in (last..whole.len() - 1).step_by(23) {
        project.write(JOURNAL, &whole[..cut]);
        assert_eq!((next_try(&project), records(&project).len()), (30, 30), "cut at {cut}");
    }
    project.write(JOURNAL, whole.clone() + &"\0".repeat(999));
    assert_eq!((next_try(&project), records(&project).len()), (31, 31));
    project.write(JOURNAL, whole.trim_end());
    assert_eq!((next_try(&project), records(&project).len()), (31, 31));
}

#[test]
fn a_line_that_is_no_record_is_passed_over_with_a_warning() {
    let project = Project::new("- [ ] a");
    next_try(&project);
    project.write(JOURNAL, project.read(JOURNAL) + "\n{\"version\":1,\"ti\n");
    for run in [project.refill("--state state"), project.forecast("--state state")] {
        assert_eq!(
            (run.code, run.err.as_str()),
            (0, "warning: passed over lines of the journal that are no record: 1\n")
        );
    }
    assert_eq!(next_try(&project), 3);
}

#[test]
fn a_snapshot_that_is_missing_stale_spoilt_or_anothers_changes_no_answer() {
    let project = after_30_tries();
    let stale = fs::read(project.path(SNAPSHOT)).unwrap();
    fs::remove_file(project.path(SNAPSHOT)).unwrap();
    assert_eq!(next_try(&project), 31);
    let mut snapshots = vec![stale.clone(), Vec::new(), stale[..stale.len() / 2].to_vec()];
    snapshots.extend((0..stale.len()).step_by(stale.len() / 20).map(|at| {
        let mut flipped = stale.clone();
        flipped[at] ^= 1;
        flipped
    }));
    for (wanted, snapshot) in (32..).zip(snapshots) {
        project.write(SNAPSHOT, snapshot);
        assert_eq!(next_try(&project), wanted);
    }
    project.write(SNAPSHOT, &stale);
    project.write(
        JOURNAL,
        project.read(JOURNAL).lines().next().unwrap().to_owned() + &"\n".repeat(20_000),
    );
    assert_eq!(next_try(&project), 2);
    fs::remove_file(project.path(JOURNAL)).unwrap();
    assert_eq!(next_try(&project), 1);
}

#[test]
fn a_call_reads_only_the_records_after_the_snapshot() {
    let project = after_30_tries();
    let snapshot = fs::read(project.path(SNAPSHOT)).unwrap();
    let mut journal = project.read(JOURNAL);
    journal.replace_range(2000..2100, &"?".repeat(100));
    project.write(JOURNAL, journal);
    assert_eq!(next_try(&project), 31);
    assert_eq!(
        fs::read(project.path(SNAPSHOT)).unwrap(),
        snapshot,
        "it is not written on every call"
    );
}

#[test]
fn a_newer_journal_is_refused_untouched() {
    let project = after_30_tries();
    let known = project.read(JOURNAL);
    for newer in
        [known.replace("\"version\":3", "\"version\":4"), known + "{\"version\":4,\"all\":\"new\"}"]
    {
        project.write(JOURNAL, &newer);
        project.refill("--state state").is_refused(&["journal.jsonl", "version 4"]);
        project.forecast("--state state").is_refused(&["journal.jsonl", "version 4"]);
        assert_eq!(project.read(JOURNAL), newer);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_half_way_hands_out_nothing() {
    for (signal, code) in [("trap '' XFSZ", 2), (":", -1)] {
        let project = Project::new("- [ ] a");
        next_try(&project);
        project.set_queue(format!("- [ ] a\n- [ ] {}", "b".repeat(5000)));
        let run = project.sh(&format!(
            "{signal}; ulimit -c 0; ulimit -f 2; exec refill-loop QUEUE.md --state state"
        ));
        assert_eq!((run.code, run.out.as_str()), (code, ""));
        assert_eq!((next_try(&project), records(&project).len()), (2, 2));
    }
}

#[test]
fn a_kill_at_any_instant_loses_at_most_that_call() {
    let project = after_30_tries();
    // Where each kill lands varies from run to run. What must hold does not.
    for delay in 0..20 {
        let mut command = project.command("refill-loop");
        command.args(["QUEUE.md", "--state", "state"]).args(NO_LIMITS.split(' '));
        let before = records(&project).len();
        let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(delay * 300));
        child.kill().unwrap();
        let went_out = !child.wait_with_output().unwrap().stdout.is_empty();
        let attempt = next_try(&project);
        assert!(attempt == before + 2 || (attempt == before + 1 && !went_out));
        assert_eq!(records(&project).len(), attempt);
    }
}
