use super::scratch::{NOW, Scratch};
use crate::calendar::Timestamp;
use crate::memory::{Commits, HalfDone};

/// Two commits of an hour ago, and a branch that lacks the second.
const HISTORY: &str = "commit a 5 3601; git branch other; commit b 3 3600";
const PUSH: &str = "git update-ref refs/remotes/origin/main HEAD";

/// Those of a unit that starts now and runs `script`.
fn commits_of(script: &str) -> Commits {
    let scratch = Scratch::new(HISTORY);
    let (repository, now) = (&scratch.repository, Timestamp::from_unix_millis(NOW * 1000).unwrap());
    let old = repository.head().unwrap();
    scratch.sh(script);
    repository.commits(&old, &repository.head().unwrap(), now).unwrap()
}

#[test]
fn the_files_and_lines_of_a_units_commits_are_added_up() {
    let commits = commits_of("commit a 3; commit b 2; commit c 7; commit QUEUE.md 9");
    assert_eq!((commits.count, commits.files, commits.added, commits.removed), (4, 3, 7, 3));
}

#[test]
fn a_commit_is_the_units_own_unless_it_was_pulled_or_only_rebased() {
    let cases = [
        (format!("commit c 7; {PUSH}"), 7),
        // A clock may be a minute off.
        (format!("commit c 7 60; {PUSH}"), 7),
        (format!("commit c 7 61; {PUSH}"), 0),
        (format!("commit c 7 900; {PUSH}; commit d 2 900"), 2),
        ("git rebase -qf HEAD~; commit c 7".to_owned(), 7),
    ];
    for (script, added) in cases {
        assert_eq!(commits_of(&script).added, added, "{script}");
    }
}

#[test]
fn a_commit_has_vanished_only_if_its_own_branch_no_longer_has_it_in_any_form() {
    let cases = [
        ("git switch -q other; commit c 1", 0),
        ("git reset -q --soft HEAD~; git commit -q --amend -m squashed", 0),
        ("git reset -q --hard HEAD~; git commit -q --amend -m reworded", 1),
        ("git reset -q --hard HEAD~; commit b 1", 1),
    ];
    for (script, vanished) in cases {
        assert_eq!(commits_of(script).vanished, vanished, "{script}");
    }
}

#[test]
fn a_branch_or_a_tag_is_no_half_done_command_whatever_its_name() {
    let scratch = Scratch::new("commit a 1; git branch sequencer; git tag MERGE_HEAD");
    assert_eq!(scratch.repository.status().unwrap().half_done, None);
}

#[test]
fn a_half_done_command_is_seen_where_git_keeps_its_refs_in_a_table() {
    let scratch = Scratch::new("");
    // Before 2.45 git has no such tables.
    let init = "rm -r .git; git init -q --ref-format=reftable || echo old";
    if scratch.sh(init).is_empty() {
        scratch.sh("git config user.name a; git config user.email a@example.com");
        scratch.sh("commit a 1; commit b 1; git branch sequencer");
        assert_eq!(scratch.repository.status().unwrap().half_done, None);
        scratch.sh("git revert -n HEAD");
        assert_eq!(scratch.repository.status().unwrap().half_done, Some(HalfDone::Revert));
    }
}
