//! What keeps a row from the loop, and how a person takes it away.

use std::borrow::Cow;

use super::fault::Slip;
use super::markdown::{Checkbox, Node, Place, Role};
use super::markers::{Marker, row_text, title};
use super::{Queue, Row};
use crate::calendar::Day;

/// What shows that a row is blocked or held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Checkbox,
    OptionalStar,
    Marker,
    Heading,
    StruckThrough,
    Placeholder,
    Quote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Unreadable,
    Held(Sign),
    Blocked(Sign),
}

/// A cause, and the line where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bar {
    pub cause: Cause,
    pub line: u32,
}

impl Bar {
    /// The one whose state applies first, and `self` on a tie.
    pub fn or_stronger(self, other: Option<Self>) -> Self {
        let rank = |bar: &Self| match bar.cause {
            Cause::Unreadable => 2,
            Cause::Held(_) => 1,
            Cause::Blocked(_) => 0,
        };
        other.filter(|other| rank(other) > rank(&self)).unwrap_or(self)
    }
}

/// One thing written on one node.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Date(Day),
    Blocked(Sign),
    Held(Sign),
    Unreadable(Slip),
}

/// Calls `found` with each obstacle on `node` itself, and the marker that it is written as.
/// `text` is what [`row_text`] makes of `typed`.
pub fn each_on(
    node: &Node,
    typed: &str,
    text: &str,
    markers: &[Marker],
    mut found: impl FnMut(Obstacle, &str),
) {
    match node.role {
        Role::Row { checkbox, place } => {
            match place {
                Place::List => {}
                Place::Quote => found(Obstacle::Held(Sign::Quote), ""),
                Place::BehindFence(line) => found(Obstacle::Unreadable(Slip::OpenFence(line)), ""),
                Place::BehindComment(line) => {
                    found(Obstacle::Unreadable(Slip::OpenComment(line)), "")
                }
                Place::Adrift => found(Obstacle::Unreadable(Slip::Adrift), ""),
            }
            match checkbox {
                Checkbox::Open | Checkbox::Done => {}
                Checkbox::Blocked => found(Obstacle::Blocked(Sign::Checkbox), ""),
                Checkbox::Other => found(Obstacle::Held(Sign::Checkbox), ""),
                Checkbox::Optional => found(Obstacle::Held(Sign::OptionalStar), ""),
            }
            if title::is_struck(text) {
                found(Obstacle::Held(Sign::StruckThrough), "");
            }
            if title::is_placeholder(text) {
                found(Obstacle::Held(Sign::Placeholder), "");
            }
        }
        Role::Heading => match title::of_heading(typed) {
            says if says.held => found(Obstacle::Held(Sign::Heading), ""),
            says if says.blocked => found(Obstacle::Blocked(Sign::Heading), ""),
            _ => {}
        },
        Role::Bullet => {}
    }
    for Marker { span, says, .. } in markers {
        let mut found = |obstacle| found(obstacle, &typed[span.clone()]);
        if let Some((flaw, meant)) = says.flaw {
            found(Obstacle::Unreadable(Slip::Marker(flaw, meant)));
        }
        if says.held {
            found(Obstacle::Held(Sign::Marker));
        }
        if says.blocked {
            found(Obstacle::Blocked(Sign::Marker));
        }
        if let Some(day) = says.date {
            found(Obstacle::Date(day));
        }
    }
}

impl Queue<'_> {
    /// [`each_on`] for a node whose markers have not been read.
    fn each_obstacle(&self, node: &Node, found: impl FnMut(Obstacle, &str)) {
        let mut scanner = self.scanner();
        let typed = self.document.text(node);
        let markers = scanner.scan(&typed, matches!(node.role, Role::Row { .. }));
        each_on(node, &typed, &row_text(Cow::Borrowed(&typed), markers), markers, found);
    }

    pub(super) fn has_obstacle(&self, node: &Node) -> bool {
        let mut any = false;
        self.each_obstacle(node, |_, _| any = true);
        any
    }

    /// One sentence that takes away every date, block and hold on `row` or above it. Dates up to
    /// `harmless` are left alone.
    pub(crate) fn how_to_free(&self, row: &Row, harmless: Option<Day>) -> String {
        self.how_to_remove(
            row,
            |obstacle| !matches!(obstacle, Obstacle::Date(day) if Some(day) <= harmless),
        )
    }

    /// One sentence that takes away every date on `row` or above it.
    pub(crate) fn how_to_undate(&self, row: &Row) -> String {
        self.how_to_remove(row, |obstacle| matches!(obstacle, Obstacle::Date(_)))
    }

    fn how_to_remove(&self, row: &Row, is_in_the_way: impl Fn(Obstacle) -> bool) -> String {
        /// A fix with more steps than this is no longer one line.
        const MOST_STEPS: usize = 4;
        let mut steps = Vec::new();
        for node in self.document.lineage(row.node).filter(|node| !node.is_ticked()) {
            let line = node.line;
            self.each_obstacle(node, |obstacle, marker| {
                let step = match obstacle {
                    Obstacle::Date(_) => format!("remove the date from line {line}"),
                    Obstacle::Blocked(sign) | Obstacle::Held(sign) => {
                        sign.remedy(line, row.line, marker)
                    }
                    Obstacle::Unreadable(_) => return,
                };
                if is_in_the_way(obstacle) && steps.len() < MOST_STEPS && !steps.contains(&step) {
                    steps.push(step);
                }
            });
        }
        let mut sentence = steps.join(", and ") + ".";
        sentence[..1].make_ascii_uppercase();
        sentence
    }
}

impl Sign {
    fn remedy(self, line: u32, row_line: u32, marker: &str) -> String {
        match self {
            Self::Checkbox | Self::OptionalStar => format!("change the box on line {line} to [ ]"),
            Self::Marker => format!("remove {} from line {line}", super::fault::quoted(marker)),
            Self::Heading => format!("move line {row_line} above the heading on line {line}"),
            Self::StruckThrough => format!("remove the ~~ from line {line}"),
            Self::Placeholder => format!("write the task on line {line}"),
            Self::Quote => format!("remove the > from line {line}"),
        }
    }
}
