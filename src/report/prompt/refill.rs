//! The prompt for a refill.

use super::{ENDING, Prompt, list};
use crate::dispatch::{NEXT_GOAL, Unit};
use crate::queue::{Queue, State};
use crate::report::reason;

/// The `row` of a refill. Scripts depend on every byte.
pub const ORDER: &str = "refill | The queue has no row that can be taken today. Do not stop. \
    (1) Read the goal and the whole queue, dated and blocked rows included. \
    (2) Open at least three rows that can be taken today. \
    (3) Leave the last row undated - a queue whose every row is scheduled is empty tomorrow. \
    (4) Write one line of reasoning in the decision log, and commit.";
/// So many stuck rows, and so many unreadable ones, are listed.
const MOST_ROWS: usize = 10;

impl Prompt {
    /// `own` is the user's own order to refill.
    pub(super) fn for_refill(&mut self, file: &str, queue: &Queue, unit: &Unit, own: Option<&str>) {
        let rows = queue.rows();
        let task = format!("Your task is about the queue, {file}:\n\n");
        if let Some(index) = unit.row {
            self.show_row(file, queue, &rows[index]);
            self.say(
                "This row is the queue's generator. It stays open and undated: do not tick it.",
            );
        } else if let Some(order) = own {
            self.quote(task, order);
        } else {
            let plan = "It has no row that can be taken today, so plan the next work.";
            self.say(format!("{task}{plan} Do none of it yourself."));
        }
        if queue.has_text_but_no_rows() {
            self.say(
                "The file has text but no rows. If it already lists work in another form, such as \
                 a table, headings or plain bullets, only rewrite that list as rows, ticked where \
                 the work is finished.",
            );
        }
        self.say(
            "The goal is at the top of the queue, or else in the README. Read it and the whole \
             queue, check the project against it, and open rows only for what is unmet, including \
             a flaw that a user would meet. Add no polish.",
        );
        self.say(
            "Each row goes to a fresh agent with no memory of you or of other rows, from the top \
             down. Make it one change that can be finished, tested and committed in about half an \
             hour. Write it unindented as \"- [ ] what to do\", with all that the agent needs to \
             know in plain bullets indented under it. Settle small open points yourself.",
        );
        self.say(
            "Most rows need no kind, and ordinary coding has none. A row that starts with \
             (routine) goes to the cheapest model, for work that a script could do, and one with \
             (upstream) to the dearest, for when the plan is in question.",
        );
        self.say(format!(
            "Put the new rows {}. Leave the dates and wait markers of other rows as they are. \
             Today is {}, and a date needs its year.",
            queue.insertion_point(),
            queue.day()
        ));
        let stuck = (0..rows.len()).filter(|&index| rows[index].state() == State::Stuck);
        let stuck = list(queue, stuck.take(MOST_ROWS));
        self.quote("These rows are stuck, so do not write them again:\n", stuck);
        for blocker in queue.unreadable().iter().take(MOST_ROWS) {
            let (cause, fix) = (reason::cause(blocker), reason::fix(blocker));
            self.say(format!("A row is kept back because {cause}. If its meaning is plain: {fix}"));
        }

        let has_other_rows =
            (0..rows.len()).any(|index| Some(index) != unit.row && !rows[index].is_set_aside());
        let reason =
            if has_other_rows { "the open rows cover the goal" } else { "the goal is met" };
        match unit.context.standing_wait {
            Some(index) => self.quote(
                "If there is nothing to open, invent nothing and change nothing, since this row \
                 already says so:\n",
                list(queue, [index]),
            ),
            None => self.say(format!(
                "If there is nothing to open, invent nothing, but you must add this one row:\n\
                 - [ ] (wait: {reason}) {NEXT_GOAL}\n\
                 If a person has to decide something before you can plan, add \
                 \"- [ ] (wait: your question) what to decide\" in its place."
            )),
        }
        self.show_project(&unit.context);
        self.say(format!("Commit any change to the queue. {ENDING}"));
    }
}
