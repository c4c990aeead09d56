//! The forecast over git history.

use crate::support::{Project, Run};

const ROWS: &str = "- [ ] one\n- [ ] two\n- [ ] three\n- [ ] four\n";

fn summary(run: &Run) -> String {
    assert_eq!(run.code, 0, "{run:?}");
    let replay = run.json();
    let mornings = replay["mornings"].as_array().unwrap().iter().map(|morning| {
        let codes: String = morning["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| format!(" {}", finding["code"].as_str().unwrap()))
            .collect();
        format!(
            "{} {}{codes} -{}",
            &morning["date"].as_str().unwrap()[8..],
            morning["open"],
            morning["closed"]
        )
    });
    mornings.collect::<Vec<_>>().join(", ")
}

/// Each morning as `DAY OPEN FINDINGS -CLOSED`.
fn replay(project: &Project) -> String {
    summary(&project.forecast("--replay --json"))
}

/// One row is ticked at each of `times` in September, after a first commit on the 10th.
fn ticked_at(times: &[&str]) -> Project {
    let project = Project::new(ROWS);
    project.commit("2026-09-10T12:00:00Z");
    for time in times {
        project.edit("[ ]", "[x]");
        project.commit(&format!("2026-09-{time}Z"));
    }
    project
}

#[cfg(unix)]
#[test]
fn a_morning_is_forecast_from_the_version_at_23_00_local_time() {
    let mut project = ticked_at(&["11T23:00:00", "12T23:00:01", "14T09:00:00"]);
    assert_eq!(replay(&project), "11 4 -1, 12 3 -1, 13 3 -0, 14 2 -1");
    project.zone = "Asia/Tokyo";
    assert_eq!(replay(&project), "11 4 -0, 12 4 -1, 13 3 -1, 14 2 -1");
    let totals = &project.forecast("--replay --json --pace 4").json()["totals"];
    assert_eq!(
        *totals,
        serde_json::json!({"mornings": 4, "warned": 2, "idle": 1, "idle_and_warned": 0})
    );
    assert!(ticked_at(&[]).forecast("--replay").out.contains("No morning to replay"));
}

#[test]
fn ticks_and_deletions_close_rows_and_rewording_does_not() {
    let project = ticked_at(&[]);
    let versions = [
        "- [ ] uno\n- [ ] two\n- [ ] three\n- [ ] four",
        "- [ ] two\n- [ ] four\n## Done\n- [x] the first",
        "<<<<<<< a\n>>>>>>> b",
        "- [ ] two\n- [ ] four\n- [x] the first",
    ];
    for (day, version) in (11..).zip(versions) {
        project.set_queue(version);
        project.commit(&format!("2026-09-{day}T12:00:00Z"));
    }
    assert_eq!(replay(&project), "11 4 -0, 12 4 -2, 13 2 -0, 14 0 F1 F4 -0");
}

#[test]
fn renames_and_deletion_keep_the_history_and_a_copy_starts_its_own() {
    let project = ticked_at(&["11T12:00:00"]);
    let name = "old/-[a] キュー.md";
    std::fs::create_dir(project.path("old")).unwrap();
    std::fs::rename(project.path("QUEUE.md"), project.path(name)).unwrap();
    project.commit("2026-09-12T12:00:00Z");
    project.write("copy.md", project.read(name));
    project.commit("2026-09-13T12:00:00Z");
    std::fs::remove_dir_all(project.path("old")).unwrap();
    project.write("copy.md", "- [x] one");
    project.commit("2026-09-14T12:00:00Z");
    let from_elsewhere = Run::of(
        project
            .command("queue-forecast")
            .arg(project.path(name))
            .args(["--replay", "--json"])
            .current_dir("/"),
    );
    assert_eq!(summary(&from_elsewhere), "11 4 -1, 12 3 -0");
    assert!(from_elsewhere.err.contains("since been deleted"));
    assert_eq!(summary(&project.run("queue-forecast copy.md --replay --json")), "14 3 -3");
}

#[test]
fn a_branchs_work_counts_on_the_day_it_is_merged() {
    let project = ticked_at(&[]);
    project.git("", &["checkout", "-qb", "side"]);
    project.edit("[ ]", "[x]");
    project.commit("2026-09-11T12:00:00Z");
    project.git("", &["checkout", "-q", "main"]);
    project.git("2026-09-12T12:00:00Z", &["merge", "-q", "--no-ff", "-m", "merge", "side"]);
    assert_eq!(replay(&project), "11 4 -0, 12 4 -1");
}

#[test]
fn times_out_of_order_lose_no_row() {
    let early = ticked_at(&["12T12:00:00", "01T12:00:00", "13T12:00:00"]);
    assert_eq!(replay(&early), "11 4 -0, 12 4 -2, 13 2 -1");
    assert!(early.forecast("--replay").err.contains("out of order: 1 moved"));
    assert_eq!(
        replay(&ticked_at(&["29T12:00:00", "11T12:00:00", "12T12:00:00"])),
        "11 4 -2, 12 2 -1"
    );
    assert_eq!(
        replay(&ticked_at(&["12T12:00:00", "11T12:00:00", "12T12:00:00"])),
        "11 4 -0, 12 4 -3"
    );
    assert_eq!(replay(&ticked_at(&["11T12:00:00", "01T12:00:00", "02T12:00:00"])), "11 4 -3");
}

#[test]
fn a_version_that_does_not_decode_is_named_and_passed_over() {
    let project = ticked_at(&[]);
    project.set_queue(b"- [ ] \xff");
    project.commit("2026-09-11T12:00:00Z");
    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    project.commit("2026-09-12T12:00:00Z");
    project.set_queue(ROWS.replacen("[ ]", "[x]", 1));
    project.commit("2026-09-13T12:00:00Z");
    assert_eq!(replay(&project), "11 4 -0, 12 null F4 -0, 13 null F4 -1");
    assert_eq!(
        summary(&project.forecast("--replay --json --ignore F4")),
        "11 4 -0, 12 null -0, 13 null -1"
    );
    assert!(
        project.forecast("--replay").err.contains("of 2026-09-11 is passed over: not valid UTF-8")
    );
}

#[test]
fn the_users_git_settings_change_nothing() {
    let project = ticked_at(&["11T12:00:00", "12T12:00:00"]);
    let wanted = project.forecast("--replay");
    assert_eq!(wanted.err, "");
    let settings = "[log]\nshowRoot=false\nshowSignature=true\ndecorate=full\ndiffMerges=off\n[color]\nui=always\n[core]\nabbrev=4\n\
        [diff]\nrenames=false\nrelative=true\norderFile=missing\nexternal=false\n[format]\npretty=fuller\n[i18n]\nlogOutputEncoding=UTF-16\n";
    project.write(".gitconfig", settings);
    let mut command = project.command("queue-forecast");
    assert_eq!(
        Run::of(
            command
                .args(["QUEUE.md", "--replay"])
                .env("GIT_DIR", "elsewhere")
                .env("GIT_OBJECT_DIRECTORY", project.path(""))
                .env("GIT_GLOB_PATHSPECS", "1")
        ),
        wanted
    );
}

#[test]
fn a_shallow_clone_is_named() {
    let project = ticked_at(&["11T12:00:00", "12T12:00:00"]);
    project.git("", &["clone", "-q", "--depth=2", "--no-local", ".", "clone"]);
    let run = project.run("queue-forecast clone/QUEUE.md --replay --json");
    assert!(summary(&run) == "12 3 -1" && run.err.contains("shallow"));
}

#[test]
fn without_a_history_there_is_one_line_and_exit_2() {
    let project = Project::new(ROWS);
    project.forecast("--replay").is_refused(&["QUEUE.md", "not a git repository"]);
    project.git("", &["init", "-q"]);
    project.forecast("--replay").is_refused(&["QUEUE.md", "never committed"]);
    project.commit("2026-09-10T12:00:00Z");
    project.run("queue-forecast other.md --replay").is_refused(&["other.md", "never committed"]);
    project.run("queue-forecast . --replay").is_refused(&["folder"]);
    project.run("queue-forecast - --replay").is_refused(&["standard input"]);
    project.forecast("--replay --format rows").is_refused(&["text or json"]);
    let mut without_git = project.command(env!("CARGO_BIN_EXE_queue-forecast"));
    Run::of(without_git.args(["QUEUE.md", "--replay"]).env("PATH", ""))
        .is_refused(&["git is not installed"]);
}

#[test]
fn versions_that_came_by_a_merge_are_named_with_the_way_to_see_them() {
    let project = Project::new("");
    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    project.commit("2026-09-09T12:00:00Z");
    project.git("", &["checkout", "-qb", "side"]);
    for day in 0..3 {
        project.set_queue(ROWS.replacen("[ ]", "[x]", day));
        project.commit(&format!("2026-09-1{day}T12:00:00Z"));
    }
    project.git("", &["checkout", "-q", "main"]);
    project.git("2026-09-13T12:00:00Z", &["merge", "-q", "--no-ff", "-m", "merge", "side"]);
    let run = project.forecast("--replay");
    assert!(
        run.out.contains("came by a merge") && run.err.contains("3 versions came by a merge"),
        "{run:?}"
    );
    let advice = run.err.split('"').nth(1).unwrap().replace("../", "");
    assert_eq!(project.run(&advice).code, 0);
    assert_eq!(
        summary(&project.run("queue-forecast branch/QUEUE.md --replay --json")),
        "11 4 -1, 12 3 -1"
    );
}

#[test]
fn a_wrong_year_or_a_long_pause_gives_no_endless_table() {
    let mornings = |times: [&str; 3]| {
        let project = Project::new(ROWS);
        for time in times {
            project.edit("[ ]", "[x]");
            project.commit(&format!("{time}T12:00:00Z"));
        }
        let run = project.forecast("--replay --json");
        assert!(!run.err.is_empty());
        run.json()["totals"]["mornings"].as_u64().unwrap()
    };
    assert_eq!(mornings(["1970-01-02", "2026-09-10", "2026-09-12"]), 2);
    assert_eq!(mornings(["2099-01-02", "2026-09-10", "2026-09-12"]), 2);
    assert_eq!(mornings(["2026-09-10", "2026-09-12", "2099-01-02"]), 2);
    assert_eq!(mornings(["2010-01-01", "2026-09-10", "2026-09-12"]), 368);
}

#[test]
fn a_ticked_copy_closes_its_row_once_and_a_new_number_never() {
    let project = ticked_at(&[]);
    let versions = [
        "- [ ] 1. one\n- [ ] 2. two\n- [ ] 3. three\n- [ ] 4. four\n- [x] 1. one",
        "- [ ] 1. new\n- [ ] 2. one\n- [ ] 3. two\n- [ ] 4. three\n- [ ] 5. four\n- [x] 1. one",
        "- [ ] 1. new\n- [ ] 2. two\n- [ ] 3. three\n- [ ] 4. four\n- [x] 1. one",
    ];
    for (day, version) in (11..).zip(versions) {
        project.set_queue(version);
        project.commit(&format!("2026-09-{day}T12:00:00Z"));
    }
    assert_eq!(replay(&project), "11 4 -0, 12 4 -0, 13 5 -1");
}

#[test]
fn under_its_old_name_a_renamed_file_is_followed() {
    let project = ticked_at(&["11T12:00:00"]);
    project.git("", &["mv", "QUEUE.md", "PLAN.md"]);
    project.commit("2026-09-12T12:00:00Z");
    project.write("PLAN.md", ROWS.replacen("[ ]", "[x]", 2));
    project.commit("2026-09-13T12:00:00Z");
    let run = project.forecast("--replay --json");
    assert_eq!(summary(&run), "11 4 -1, 12 3 -0, 13 3 -1");
    assert!(run.err.contains("renamed to PLAN.md") && !run.err.contains("deleted"));
}

#[cfg(unix)]
#[test]
fn a_link_left_where_the_queue_was_keeps_the_history() {
    let elsewhere = Project::new("");
    for target in ["PLAN.md".into(), elsewhere.path("PLAN.md")] {
        let project = ticked_at(&["11T12:00:00"]);
        std::fs::rename(project.path("QUEUE.md"), project.path("").join(&target)).unwrap();
        std::os::unix::fs::symlink(&target, project.path("QUEUE.md")).unwrap();
        project.commit("2026-09-11T13:00:00Z");
        assert_eq!(replay(&project), "11 4 -1", "{target:?}");
    }
}

#[test]
fn a_partial_clone_is_refused_until_its_files_are_fetched() {
    let project = ticked_at(&["11T12:00:00", "12T12:00:00"]);
    project.git("", &["config", "uploadpack.allowFilter", "true"]);
    project.git("", &["clone", "-q", "--filter=blob:none", "--no-local", ".", "clone"]);
    let line = "queue-forecast clone/QUEUE.md --replay --json";
    project.run(line).is_refused(&["partial clone", "git fetch --refetch --no-filter"]);
    project.git("", &["-C", "clone", "fetch", "-q", "--refetch", "--no-filter"]);
    assert_eq!(summary(&project.run(line)), "11 4 -1, 12 3 -1");
}

#[cfg(unix)]
#[test]
fn an_old_git_is_named() {
    let project = ticked_at(&[]);
    project.write("bin/git", "#!/bin/sh\necho git version 2.30.9");
    project
        .sh("chmod +x bin/git; PATH=$PWD/bin:$PATH queue-forecast QUEUE.md --replay")
        .is_refused(&["2.31", "2.30.9"]);
}
