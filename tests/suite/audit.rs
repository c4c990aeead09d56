//! What became of the rows that refills opened.

use serde_json::json;

use crate::support::{Project, Run};

/// A loop with two rows of a person's and two refills. Every call and commit is in the same second.
fn scripted_loop(refills: [&str; 2], is_real_work: bool) -> Project {
    let project = Project::new("- [ ] plan a\n- [ ] plan b\n");
    project.commit(&project.now);
    let mut refills = refills.into_iter();
    loop {
        let answer = project.call("");
        let row = answer["row"].as_str().unwrap();
        if answer["refill"] == true {
            let Some(rows) = refills.next() else { return project };
            project.set_queue(project.read("QUEUE.md") + rows);
        } else if row == "pointless" {
            project.edit("- [ ] pointless\n", "");
        } else if row != "impossible" {
            project.edit(&format!("[ ] {row}"), &format!("[x] {row}"));
            if is_real_work || row.starts_with("plan") {
                project.write(&format!("src/{row}"), row);
            }
        }
        project.commit(&project.now);
    }
}

fn counts(project: &Project, origin: &str) -> serde_json::Value {
    project.forecast("--audit --state state --json").json()["origins"][origin].take()
}

#[test]
fn real_work_and_busywork_are_told_apart_at_a_glance() {
    let real = scripted_loop(["- [ ] c\n- [ ] d\n", "- [ ] e\n- [ ] f\n"], true)
        .forecast("--audit --state state");
    let busy = scripted_loop(
        ["- [ ] tidy\n- [ ] pointless\n", "- [ ] tidy\n- [ ] pointless\n- [ ] impossible\n"],
        false,
    )
    .forecast("--audit --state state");
    let table = |refill| {
        format!(
            "opened by  opened  done  dropped  open  stuck  repeats  nothing to show\n{refill}\n\
             other      2       2     0        0     0      0        0 of 2\n\n\
             \"Nothing to show\" is done with no commit beside the queue's; the result may lie outside git.\n\
             A commit is no proof that a row was worth doing: these are counts, so read the rows.\n"
        )
    };
    real.is(0, &table("refill     4       4     0        0     0      0        0 of 4"));
    busy.is(0, &table("refill     5       2     2        1     1      2        2 of 2"));
}

#[test]
fn the_queues_old_name_is_not_another_file() {
    let project = scripted_loop(["- [ ] tidy\n", ""], false);
    project.git(&project.now, &["mv", "QUEUE.md", "PLAN.md"]);
    project.commit("2026-09-15T12:00:00Z");
    let audit = project.run("queue-forecast PLAN.md --audit --state state --json").json();
    assert_eq!(audit["origins"]["refill"]["nothing_to_show"], 1);
}

#[test]
fn only_commits_between_the_first_try_and_the_close_count() {
    for (committed, nothing_to_show) in
        [("09:59:59", 1), ("10:00:00", 0), ("10:30:00", 0), ("12:00:00", 0), ("12:00:01", 1)]
    {
        let mut project = Project::new("- [ ] a\n- [ ] never tried");
        for time in ["10:00:00", "11:00:00"] {
            project.now = format!("2026-09-14T{time}.5Z");
            project.call("");
        }
        project.set_queue("- [x] a\n- [x] never tried");
        project.now = "2026-09-14T12:00:00.5Z".into();
        project.call("");
        project.write("result", "");
        project.commit(&format!("2026-09-14T{committed}Z"));
        assert_eq!(counts(&project, "other")["nothing_to_show"], nothing_to_show, "{committed}");
    }
}

#[test]
fn outside_git_there_is_no_figure_for_commits_and_the_queue_as_it_is_now_counts() {
    let project = Project::new("- [x] a\n- [ ] a\n- [ ] b");
    project.forecast("--audit --state state").is_refused(&["state", "no call"]);
    project.call("");
    project.edit("[ ] b", "[x] b");
    let wanted = json!({"opened": 2, "done": 1, "dropped": 0, "open": 1, "stuck": 0, "repeats": 1, "nothing_to_show": null});
    assert_eq!(counts(&project, "other"), wanted);
    assert!(
        project
            .forecast("--audit --state state")
            .out
            .contains("No commits were read: not a git repository")
    );
}

#[test]
fn the_journal_notes_the_commit_on_a_branch_in_a_linked_work_tree_detached_packed_and_from_another_repository()
 {
    let project = Project::new("- [ ] a");
    project.write("sub/QUEUE.md", "- [ ] a");
    project.commit(&project.now);
    project.git(&project.now, &["worktree", "add", "-q", "-b", "side", "linked"]);
    project.git(&project.now, &["worktree", "add", "-q", "--detach", "detached"]);
    let head = project.run("git rev-parse HEAD").out;
    let other = Project::new("");
    other.commit("2026-09-10T12:00:00Z");
    let (mut queues, folder) =
        (["sub", "linked", "detached"].map(|it| project.path(it)).to_vec(), other.path(""));
    queues.push(pathdiff::diff_paths(project.path(""), folder).unwrap());
    for (number, queue) in queues.iter().enumerate() {
        let state = format!("state{number}");
        Run::of(other.command("refill-loop").arg(queue.join("QUEUE.md")).args(["--state", &state]));
        assert!(other.read(&format!("{state}/journal.jsonl")).contains(head.trim()), "{queue:?}");
        project.git("", &["pack-refs", "--all"]);
    }
}

#[test]
fn a_ticked_copy_a_new_number_and_a_file_named_head_change_no_count() {
    let project = Project::new("- [ ] 1. a\n- [ ] 2. b");
    project.write("HEAD", "");
    project.commit(&project.now);
    for version in ["- [ ] 1. a\n- [ ] 2. b\n- [x] 1. a", "- [ ] 1. b\n- [x] 1. a"] {
        project.call("");
        project.set_queue(version);
    }
    let wanted = json!({"opened": 2, "done": 1, "dropped": 0, "open": 1, "stuck": 0, "repeats": 0, "nothing_to_show": 1});
    assert_eq!(counts(&project, "other"), wanted);
}

#[test]
fn a_commit_of_the_loops_own_journal_is_nothing_to_show() {
    let project = Project::new("- [ ] a\n- [ ] b");
    project.commit(&project.now);
    project.call("");
    project.edit("[ ] a", "[x] a");
    project.git(&project.now, &["add", "-f", "state/journal.jsonl"]);
    project.commit(&project.now);
    project.call("");
    assert_eq!(counts(&project, "other")["nothing_to_show"], 1);
}
