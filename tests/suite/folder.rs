//! Which state folder a queue has.

use crate::support::Project;

fn is_second_try(project: &Project, line: &str) -> bool {
    project.run(&format!("refill-loop {line} --json")).out.contains("This is try 2")
}

#[test]
fn the_default_folder_is_one_for_each_queue_and_git_clean_cannot_reach_it() {
    let project = Project::new("- [ ] a");
    project.write("docs/QUEUE.md", "- [ ] a");
    project.commit(&project.now);
    project.git(
        "",
        &["worktree", "add", "-q", "../linked", "--detach"]
            .map(|word| if word == "../linked" { "linked" } else { word }),
    );
    for wanted in [false, true] {
        for queue in ["QUEUE.md", "docs/../docs/QUEUE.md", "linked/QUEUE.md"] {
            assert_eq!(
                is_second_try(&project, &format!("{queue} --last-exit 0")),
                wanted,
                "{queue}"
            );
        }
        project.git("", &["clean", "-fdxq"]);
    }
    assert!(project.path(".git/refill-loop/docs/QUEUE.md/journal.jsonl").exists());
    assert!(project.path(".git/worktrees/linked/refill-loop/QUEUE.md").exists());
}

#[test]
fn outside_git_it_is_beside_the_queue_and_stays_there_when_git_comes() {
    let project = Project::new("- [ ] a");
    project.refill("--status");
    assert!(!project.path(".refill-loop").exists());
    project.refill("--last-exit 0");
    assert!(project.path(".refill-loop/QUEUE.md/journal.jsonl").exists());
    project.commit(&project.now);
    project.run("git ls-files").is(0, "QUEUE.md\n");
    assert!(is_second_try(&project, "QUEUE.md --last-exit 0"));
    project.run("refill-loop - --last-exit 0").is_refused(&["standard input", "--state"]);
}

#[test]
fn the_forecast_reads_the_default_folder_if_it_exists() {
    let project = Project::new("- [ ] a");
    assert_eq!(project.forecast("--date 2026-09-20").code, 0);
    project.refill("--last-exit 0");
    assert!(
        project
            .forecast("--date 2026-09-20")
            .out
            .contains("F6  the loop has not run since Mon 2026-09-14")
    );
    assert_eq!(project.forecast("--date 2026-09-20 --no-state").code, 0);
    assert_eq!(project.forecast("--audit").code, 0);
}

#[test]
fn a_folder_serves_one_queue_while_that_exists() {
    let project = Project::new("- [ ] a");
    project.write("OTHER.md", "- [ ] a");
    project.call("");
    for line in [
        "refill-loop",
        "refill-loop --resume",
        "refill-loop --status",
        "queue-forecast",
        "queue-forecast --audit",
    ] {
        project
            .run(&format!("{line} OTHER.md --state state"))
            .is_refused(&["QUEUE.md", "OTHER.md", "--state"]);
    }
    std::fs::remove_file(project.path("QUEUE.md")).unwrap();
    assert!(is_second_try(&project, "OTHER.md --state state"));
    project.set_queue("- [ ] a");
    project.refill("--state state").is_refused(&["serves"]);
}

#[cfg(unix)]
#[test]
fn a_project_that_is_copied_moved_or_reached_by_a_link_keeps_working() {
    let project = Project::new("");
    project.write("one/QUEUE.md", "- [ ] a");
    project.run("refill-loop one/QUEUE.md --state one/state");
    project
        .sh("cp -r one copy && cp -r one two && mv two moved && ln -s one/QUEUE.md link.md")
        .is(0, "");
    for line in [
        "copy/QUEUE.md --state copy/state",
        "moved/QUEUE.md --state moved/state",
        "link.md --state one/state",
    ] {
        assert!(is_second_try(&project, line), "{line}");
    }
}
