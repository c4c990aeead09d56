//! What happened in the work tree, in words, with the commands that put it right.

use super::words::{and_more, bullets, join};
use crate::escape::{shell_word, shorten, visible};
use crate::memory::{Commits, Files, HalfDone, Saved, TreeEvent, TreeFault};

/// A sentence names so many files.
const FEW_FILES: usize = 3;
const ROW_CHARS: usize = 100;

/// It changes nothing if any of the files has a conflict.
pub fn restore_command(saved: &Saved) -> String {
    let (no_context, allow) = if saved.is_queue { (" -U0", " --unidiff-zero") } else { ("", "") };
    let command = format!(
        "git diff-tree -p --binary{no_context} {} | git apply{allow} --whitespace=nowarn",
        saved.name
    );
    match saved.in_subfolder {
        true => format!("(cd \"$(git rev-parse --show-toplevel)\" && {command})"),
        false => command,
    }
}

/// Every name, for an agent.
pub fn file_list(files: &Files) -> String {
    let more = and_more(files.unnamed).map(|more| more + ", which git status shows");
    bullets(files.names.iter().map(|name| visible(name).into_owned()).chain(more))
}

/// `a.py, b.py`, or `a.py, b.py, c.py, … (14 files)`.
pub fn few_files(files: &Files) -> String {
    let names = files.names[..files.names.len().min(FEW_FILES)].join(", ");
    if files.count > FEW_FILES { format!("{names}, … ({} files)", files.count) } else { names }
}

pub fn short_id(id: &str) -> &str {
    id.get(..9).unwrap_or(id)
}

/// `1a2b3c4d5, 6e7f8a9b0`.
pub fn commit_ids(commits: &Commits) -> String {
    let ids = join(commits.ids.iter().map(|id| short_id(id)), ", ");
    let more = (commits.count as usize).saturating_sub(commits.ids.len());
    if more > 0 { format!("{ids} and {more} before them") } else { ids }
}

/// A sentence on `files` that may hold this `work`.
pub fn stayed(work: &str, files: &Files) -> String {
    let names = few_files(files);
    format!(
        "Files that may hold {work} could not safely be moved, and are still in the project: {names}."
    )
}

/// A sentence, and the command that it leads up to.
pub fn event(event: &TreeEvent) -> (String, Option<String>) {
    let work = |row| format!("unfinished work on \"{}\"", shorten(row, ROW_CHARS));
    let sentence = match event {
        TreeEvent::PutAway { text, saved, .. } => {
            let (work, files) = (work(text), few_files(&saved.files));
            format!("The {work} was saved and taken out of the project: {files}. To bring it back:")
        }
        TreeEvent::Stayed { text, files, .. } => stayed(&work(text), files),
        TreeEvent::Undone { saved } => format!(
            "Uncommitted edits to {} were undone while the agent worked. To bring them back:",
            few_files(&saved.files)
        ),
        TreeEvent::NewBranch { name } => {
            format!("The agent went on to the branch {name}, and the loop works there now.")
        }
        TreeEvent::CheckChanged { files } => format!(
            "The agent changed {}, which the check uses. See that the check is no weaker.",
            few_files(files)
        ),
    };
    match event {
        TreeEvent::PutAway { saved, .. } | TreeEvent::Undone { saved } => {
            (sentence, Some(restore_command(saved)))
        }
        _ => (sentence, None),
    }
}

/// Git's name for it.
fn command_name(half_done: HalfDone) -> Option<&'static str> {
    Some(match half_done {
        HalfDone::Rebase => "rebase",
        HalfDone::Merge => "merge",
        HalfDone::CherryPick => "cherry-pick",
        HalfDone::Revert => "revert",
        HalfDone::Bisect => "bisect",
        HalfDone::Unmerged => return None,
    })
}

/// A clause.
pub fn fault(fault: &TreeFault) -> String {
    match fault {
        TreeFault::HalfDone(half_done) => match command_name(*half_done) {
            Some(name) => format!("a git {name} is half done"),
            None => "git has unmerged files".to_owned(),
        },
        TreeFault::Moved { on, own } => {
            let on = on.as_ref().map(|name| format!("the branch {name}"));
            let on = on.as_deref().unwrap_or("no branch (a detached HEAD)");
            let own = own.branch.as_deref().unwrap_or("a detached HEAD");
            format!("the project is on {on}, and the loop worked on {own}")
        }
        TreeFault::Locked => "git's index.lock has stood for minutes".to_owned(),
    }
}

/// A sentence, without its full stop.
pub fn way_back(fault: &TreeFault) -> String {
    match fault {
        TreeFault::HalfDone(HalfDone::Bisect) => "End it with: git bisect reset".into(),
        TreeFault::HalfDone(half_done) => match command_name(*half_done) {
            Some(name) => format!("Finish it, or give it up with: git {name} --abort"),
            None => "Resolve the conflicts that git status lists, and git add those files".into(),
        },
        TreeFault::Moved { own, .. } => {
            let place = match (&own.branch, &own.commit) {
                (None, Some(commit)) => format!("--detach {}", short_id(commit)),
                (name, _) => shell_word(name.as_deref().unwrap_or("-")).into(),
            };
            format!("Go back with: git switch {place}")
        }
        TreeFault::Locked => "Close any editor that git has open. If no git is running, delete \
                              index.lock from the project's git folder"
            .into(),
    }
}
