//! The prompt for a repair.

use super::{ENDING, LISTED_CHARS, Prompt};
use crate::dispatch::Unit;
use crate::escape::{shell_word, shorten};
use crate::memory::{Repair, TreeFault};
use crate::queue::Queue;
use crate::report::{tree, why, words};

const MOST_LOST_ROWS: usize = 50;

/// What is broken, and then what to do about it.
pub fn order(repair: Repair, unit: &Unit, queue: &Queue) -> String {
    let cause = match repair {
        Repair::Check => "The project's check passed before, and now fails.".to_owned(),
        _ => words::sentence(&why::unit(unit, queue)),
    };
    let task = match repair {
        Repair::Conflict => {
            "Fix it so that it keeps every row and every tick of both sides once, with no conflict \
             marker left, and commit."
        }
        Repair::Wipe => {
            "Restore them from git history, each in its place and with its markers and details, \
             unless they are finished or were removed on purpose. Restore the goal too, if it \
             went. Keep every tick, and commit."
        }
        Repair::Check => "Fix the cause without weakening the check, and commit.",
        Repair::Tree if matches!(unit.context.fault, Some(TreeFault::Moved { .. })) => {
            "Go back there, and bring along any commit and any uncommitted edit that was made since."
        }
        Repair::Tree => {
            "The last agent left it so. Finish it or abort it, so that the project is on its \
             branch with no conflict, and no commit or uncommitted edit is lost."
        }
        Repair::Uncommitted => "Commit that work and its tick, and delete only what was scratch.",
    };
    format!("{cause} {task}")
}

impl Prompt {
    pub(super) fn for_repair(&mut self, file: &str, queue: &Queue, unit: &Unit, repair: Repair) {
        let context = &unit.context;
        self.say(order(repair, unit, queue));
        self.say(format!("That is your whole task. The queue is {file}: do none of its rows."));
        let copy = context.last_good_queue.as_deref().filter(|_| repair == Repair::Wipe);
        let take_copy = "The queue had uncommitted edits, so take it from this copy: git show ";
        self.quote_any(take_copy, copy.map(shell_word));
        let lost =
            context.lost.iter().take(MOST_LOST_ROWS).map(|it| shorten(it, LISTED_CHARS).into());
        let more = words::and_more(context.lost.len().saturating_sub(MOST_LOST_ROWS));
        self.quote("The lost rows:\n", words::bullets(lost.chain(more)));
        if let Some(before) = &context.before
            && !matches!(repair, Repair::Conflict | Repair::Wipe)
        {
            self.quote("The last row was: ", &before.text);
            self.quote("Its commits: ", tree::commit_ids(&before.left.commits));
            self.quote(
                "Its unfinished work was taken out of the project. If you need it, this brings it \
                 back:\n",
                before.left.saved.last().map(tree::restore_command).unwrap_or_default(),
            );
        }
        self.show_project(context);
        self.say(ENDING);
    }
}
