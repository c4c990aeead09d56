//! The box that makes a list item a row.

use crate::normalize::{is_blank, is_link_target, narrow, split_first};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkbox {
    Open,
    /// `[/]` or `[~]`.
    InProgress,
    Done,
    Blocked,
    /// `[-]`, which most tools use for "dropped", or a symbol that we don't know.
    Held,
    /// `[ ]*`
    Optional,
}

const BRACKETS: [(char, char); 3] = [('[', ']'), ('【', '】'), ('〔', '〕')];

impl Checkbox {
    /// The box that `text` starts with, and what follows it.
    pub fn at_start(text: &str) -> Option<(Self, &str)> {
        let (opener, inside) = split_first(text)?;
        BRACKETS.iter().find(|pair| pair.0 == opener)?;
        let ends_box = |c| BRACKETS.iter().any(|pair| pair.1 == c);
        let unless_starred = |checkbox, rest| {
            after_star(rest).map_or((checkbox, rest), |rest| (Self::Optional, rest))
        };
        let (sign, rest) = split_first(inside.trim_start_matches(is_blank))?;
        if ends_box(sign) {
            return (!(inside.starts_with(']') && makes_link(rest)))
                .then(|| unless_starred(Self::Open, rest));
        }
        let (_, rest) = split_first(rest.trim_start_matches(is_blank))
            .filter(|&(c, rest)| ends_box(c) && !makes_link(rest))?;
        match sign {
            '/' | '~' | '〜' => Some(unless_starred(Self::InProgress, rest)),
            'x' | 'X' | '✓' | '✔' => Some((Self::Done, after_star(rest).unwrap_or(rest))),
            '!' => Some((Self::Blocked, rest)),
            _ if sign.is_alphanumeric() && sign != 'ー' => None,
            _ => Some((Self::Held, rest)),
        }
    }
}

/// What follows the star of an optional task. A star that opens emphasis is not one.
fn after_star(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\\').unwrap_or(text).strip_prefix(|c| narrow(c) == '*')?;
    (rest.starts_with(is_blank) || !rest.contains('*')).then_some(rest)
}

fn makes_link(after_box: &str) -> bool {
    after_box
        .strip_prefix('(')
        .and_then(|rest| rest.split([')', ' ']).next())
        .is_some_and(is_link_target)
}
