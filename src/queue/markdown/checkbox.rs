//! The box that makes a list item a row.

use crate::fold::{is_blank, narrow, split_first};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkbox {
    Open,
    InProgress,
    Done,
    Blocked,
    /// `[-]`, `[~]` and the like: "cancelled" in some tools and "under way" in others.
    Other,
    /// `[ ]*`
    Optional,
}

impl Checkbox {
    /// The box that `text` starts with, and what follows it.
    pub fn at_start(text: &str) -> Option<(Self, &str)> {
        let inside = text.strip_prefix(|c| matches!(c, '[' | '［' | '【' | '〔'))?;
        let (sign, rest) = split_first(inside.trim_start_matches(is_blank))?;
        if is_closer(sign) {
            let is_empty_link = inside.starts_with(']') && is_link_target(rest);
            return (!is_empty_link).then(|| Self::open_or_optional(rest));
        }
        let (closer, rest) = split_first(rest.trim_start_matches(is_blank))?;
        if !is_closer(closer) || is_link_target(rest) {
            return None;
        }
        match sign {
            '/' => Some(
                after_star(rest).map_or((Self::InProgress, rest), |rest| (Self::Optional, rest)),
            ),
            'x' | 'X' | '✓' | '✔' => Some((Self::Done, after_star(rest).unwrap_or(rest))),
            '!' => Some((Self::Blocked, rest)),
            _ if sign.is_alphanumeric() && sign != 'ー' => None,
            _ => Some((Self::Other, rest)),
        }
    }

    fn open_or_optional(rest: &str) -> (Self, &str) {
        after_star(rest).map_or((Self::Open, rest), |rest| (Self::Optional, rest))
    }
}

fn is_closer(c: char) -> bool {
    matches!(c, ']' | '】' | '〕')
}

/// What follows the star of an optional task. A star that opens emphasis is not one.
fn after_star(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\\').unwrap_or(text).strip_prefix(|c| narrow(c) == '*')?;
    (rest.starts_with(is_blank) || !rest.contains('*')).then_some(rest)
}

/// `(docs/a.md)` after a bracket makes it a link; `(routine)` and `(9/20)` do not.
fn is_link_target(text: &str) -> bool {
    let target = text.strip_prefix('(').and_then(|rest| rest.split([')', ' ']).next());
    target.is_some_and(|url| url.contains(['/', '.', '#']) && url.contains(char::is_alphabetic))
}
