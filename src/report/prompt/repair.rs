//! The prompt for a repair.

use super::{ENDING, LISTED_CHARS, Prompt, lines};
use crate::dispatch::Unit;
use crate::escape::{shell_word, shorten};
use crate::memory::{Repair, TreeFault};
use crate::queue::Queue;
use crate::report::{tree, why, words};

const MOST_LOST_ROWS: usize = 50;

/// What is broken, and then what to do about it.
pub fn order(repair: Repair, unit: &Unit, queue: &Queue) -> String {
    let cause = words::sentence(&why::unit(unit, queue));
    match repair {
        Repair::Conflict => format!(
            "{cause} Fix it so that it keeps every row and every tick of both sides once, with no conflict marker \
             left, and commit."
        ),
        Repair::Wipe => format!(
            "{cause} Restore them from git history, each in its place and with its markers and details, unless they \
             are finished or were removed on purpose. Restore the goal too, if it went. Keep every tick, and commit."
        ),
        Repair::Check => {
            "The project's check passed before, and now fails. Fix the cause without weakening the check, and commit."
                .to_owned()
        }
        Repair::Tree if matches!(unit.context.fault, Some(TreeFault::Moved { .. })) => {
            format!("{cause} Go back there, and bring along any commit and any uncommitted edit that was made since.")
        }
        Repair::Tree => format!(
            "{cause} The last agent left it so. Finish it or abort it, so that the project is on its branch with no \
             conflict, and no commit or uncommitted edit is lost."
        ),
        Repair::Uncommitted => format!("{cause} Commit that work and its tick, and delete only what was scratch."),
    }
}

impl Prompt {
    pub(super) fn for_repair(&mut self, file: &str, queue: &Queue, unit: &Unit, repair: Repair) {
        let context = &unit.context;
        self.say(order(repair, unit, queue));
        self.say(format!("That is your whole task. The queue is {file}: do none of its rows."));
        let lost = context
            .lost
            .iter()
            .take(MOST_LOST_ROWS)
            .map(|text| format!("- {}", shorten(text, LISTED_CHARS)));
        let more = context
            .lost
            .len()
            .checked_sub(MOST_LOST_ROWS + 1)
            .map(|more| format!("- and {} more", more + 1));
        let copy = context.last_good_queue.as_deref().filter(|_| repair == Repair::Wipe);
        self.quote(
            "The queue had uncommitted edits, so take it from this copy: git show ",
            copy.map(shell_word).unwrap_or_default(),
        );
        self.quote("The lost rows:\n", lines(lost.chain(more)));
        if let Some(before) =
            context.before.as_ref().filter(|_| !matches!(repair, Repair::Conflict | Repair::Wipe))
        {
            self.quote("The last row was: ", &before.text);
            self.quote("Its commits: ", tree::commit_ids(&before.left.commits));
            self.quote(
                "Its unfinished work was taken out of the project. If you need it, this brings it back:\n",
                before.left.saved.last().map(tree::restore_command).unwrap_or_default(),
            );
        }
        self.show_project(context);
        self.say(ENDING);
    }
}
