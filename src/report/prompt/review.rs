//! The prompt for a review.

use super::{ENDING, LISTED_CHARS, Prompt};
use crate::dispatch::Context;
use crate::escape::shorten;
use crate::queue::{InsertionPoint, Queue, State};
use crate::report::{tree, words};

pub const ORDER: &str = "Check that the work of the finished rows was really done. Change no code.";

impl Prompt {
    pub(super) fn for_review(&mut self, file: &str, queue: &Queue, context: &Context) {
        self.say(format!("Your task is a review of the queue, {file}. {ORDER}"));
        let rows = context.finished.iter().map(|row| {
            let commits = words::non_empty(tree::commit_ids(&row.commits));
            let commits = commits.as_deref().unwrap_or("no commit is known");
            format!("{} ({commits})", shorten(&row.text, LISTED_CHARS))
        });
        self.quote("The rows, with their commits:\n", words::bullets(rows));
        let first = queue.rows().iter().find(|row| row.state() == State::Actionable);
        let outermost =
            std::iter::successors(first, |row| queue.rows().get(row.parent? as usize)).last();
        let place = outermost
            .map_or_else(|| queue.insertion_point(), |row| InsertionPoint::Above(row.line));
        self.say(format!(
            "Read the goal, each row's details and its commits. For work that is missing, wrong or \
             faked, weakened tests included, open a row {place}, and commit the queue. Write it as \
             \"- [ ] what to do\", with all that a fresh agent needs in plain bullets indented \
             under it. Open none for a matter of taste, and take back no tick. If all is sound, \
             change nothing."
        ));
        self.show_project(context);
        self.say(ENDING);
    }
}
