//! Every word that means something in a queue. A new word is one entry in [`WORDS`].

use Form::{
    Alone, Bare, Ending, Heading, HeadingStart, NumberedHeading, Opening, Phrase, WholeText, Word,
};
use Keyword::{Blocked, Generator, GoesLast, Held, InOrder, NotBefore, Task};

use crate::normalize::{is_dash, strip_word};
use crate::queue::Kind::{self, Judgment, Routine, Upstream};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Kind(Kind),
    Generator,
    NotBefore,
    Blocked,
    Held,
    GoesLast,
    InOrder,
    Task,
}

/// Where a word has its meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// In a bracket, with nothing but other markers.
    Word,
    /// As `Word`, but only before a comma or the end.
    Phrase,
    /// At the start of a bracket, whatever follows.
    Opening,
    /// As `Word`, or before a colon, a dash or one of these words.
    Alone(&'static [&'static str]),
    /// At the end of a bracket.
    Ending,
    /// Without a bracket: in capitals if it has any, and before a colon or after a spaced dash.
    Bare,
    /// As a whole heading.
    Heading,
    /// At the start of a heading.
    HeadingStart,
    /// At the start of a heading, before a number.
    NumberedHeading,
    /// As all that a row says.
    WholeText,
}

const UNTIL: &[&str] = &["for", "on", "until", "till"];

/// Words are in their normalized form.
const WORDS: &[(Form, Keyword, &[&str])] = &[
    (Word, Keyword::Kind(Routine), &["routine", "定型"]),
    (Word, Keyword::Kind(Judgment), &["judgment", "judgement", "判断"]),
    (Word, Keyword::Kind(Upstream), &["upstream", "上流"]),
    (Word, Generator, &["generator", "生成"]),
    (Word, NotBefore, &["not before", "not until"]),
    (Phrase, InOrder, &["in order"]),
    (NumberedHeading, Task, &["task", "step", "story"]),
    (Alone(UNTIL), Blocked, &["wait", "待"]),
    (Opening, Blocked, &["waiting", "awaiting", "blocked", "on hold", "保留"]),
    (Ending, Blocked, &["待ち"]),
    (Ending, Held, &["見送り"]),
    (Alone(&[]), Held, &["skip", "中止", "スキップ"]),
    (Opening, Held, &["deferred", "skipped", "cancelled", "canceled", "中止済", "見送り"]),
    (Bare, Blocked, &["保留", "human", "blocked"]),
    (
        Bare,
        Held,
        &["中止", "スキップ", "見送り", "deferred", "skip", "skipped", "cancelled", "canceled"],
    ),
    (
        Heading,
        Blocked,
        &["blocked", "waiting", "on hold", "待ち", "保留", "保留中", "確認待ち", "承認待ち"],
    ),
    (HeadingStart, Blocked, &["blocked on", "blocked by", "waiting on", "waiting for"]),
    (
        Heading,
        Held,
        &[
            "deferred",
            "out of scope",
            "cancelled",
            "canceled",
            "done",
            "completed",
            "完了",
            "完了済み",
            "対象外",
            "中止",
            "スキップ",
            "見送り",
        ],
    ),
    (
        Heading,
        GoesLast,
        &[
            "success criteria",
            "acceptance criteria",
            "definition of done",
            "optional",
            "nice to have",
            "nice to haves",
            "later",
            "future",
            "future work",
            "future enhancements",
        ],
    ),
    (WholeText, Held, &["none", "なし"]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    After,
    DependsOn,
    BlockedBy,
}

/// What a list of rows to wait for starts with. Where no colon is given, one is optional.
pub const REFERENCE_LABELS: [(&str, Label); 7] = [
    ("after", Label::After),
    ("blocked by", Label::BlockedBy),
    ("depends on", Label::DependsOn),
    ("depends:", Label::DependsOn),
    ("dependencies:", Label::DependsOn),
    ("dependency:", Label::DependsOn),
    ("deps:", Label::DependsOn),
];

/// After one of these, a label starts no list: "no longer depends on T1".
pub const NEGATIONS: [&str; 3] = ["not", "longer", "nothing"];

/// An answer that starts with one of these is still to come.
pub const NO_ANSWER: [&str; 5] = ["tbd", "todo", "pending", "awaiting", "未定"];

/// A last word that adds nothing to a heading.
pub const HEADING_FILLERS: [&str; 5] = [" tasks", " items", "のタスク", "タスク", "項目"];

/// After a date, these mean "not before".
pub const FROM_WORDS: [&str; 3] = ["以降", "以後", "から"];

/// After a dash, `HUMAN` blocks if one of these is among the next two words, but not in `HUMAN APPROVED`.
pub const WORDS_OF_NEED: [&str; 6] =
    ["required", "needed", "only", "intervention", "review", "action"];

/// No markers, but beside a leading date they show that the row was meant to wait.
pub const DATE_HINTS: &[&str] = &[
    "after", "from", "starting", "mon", "tue", "wed", "thu", "fri", "sat", "sun", "〜", "~",
    "以降", "以後", "から", "定形",
];

/// The keyword of the first word of this form that passes `test`.
pub fn find(form: Form, test: impl Fn(&str) -> bool) -> Option<Keyword> {
    WORDS
        .iter()
        .find(|entry| entry.0 == form && entry.2.iter().any(|word| test(word)))
        .map(|entry| entry.1)
}

/// The keyword of the word that `text` ends with. All such words are Japanese.
pub fn at_end(text: &str) -> Option<Keyword> {
    text.bytes().next_back().filter(|last| !last.is_ascii())?;
    find(Ending, |word| text.ends_with(word))
}

/// The bracket word that `text` starts with, and what follows it.
pub fn at_start(text: &str) -> Option<(Form, Keyword, &str)> {
    let first = text.as_bytes().first().filter(|first| !first.is_ascii_digit())?;
    let mut in_brackets =
        WORDS.iter().filter(|entry| matches!(entry.0, Word | Phrase | Opening | Alone(_)));
    in_brackets.find_map(|&(form, keyword, words)| {
        let mut words = words.iter().filter(|word| word.as_bytes().first() == Some(first));
        let rest = words.find_map(|word| match form {
            // Japanese has no spaces to end a word at.
            Opening if !word.is_ascii() => text.strip_prefix(word),
            Opening => after_word(text, word),
            Phrase => after_word(text, word)
                .filter(|rest| rest.is_empty() || rest.starts_with([',', '、', ';'])),
            _ => after_word(text, word).filter(|rest| !is_compound(rest)),
        });
        Some((form, keyword, rest?))
    })
}

/// What follows `word` at the start of `text`. A hyphen may stand for a space in it.
pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    let same = start.bytes().zip(word.bytes()).all(|(a, b)| a == b || (a, b) == (b'-', b' '));
    // A change of script ends a word, as a space does.
    let goes_on = |c: char| c.is_ascii() == word.is_ascii() && c.is_alphabetic() && !is_dash(c);
    (same && !rest.starts_with(goes_on)).then_some(rest)
}

/// Whether `rest` makes the word before it half of another: `wait-free`, `skip-ci`.
pub fn is_compound(rest: &str) -> bool {
    rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

/// The English kind that `word` is within two edits of.
pub fn nearest_kind(word: &str) -> Option<Kind> {
    match find(Word, |known| known.is_ascii() && strsim::osa_distance(word, known) <= 2)? {
        Keyword::Kind(kind) => Some(kind),
        _ => None,
    }
}

/// What follows a word like "None" at the start of `typed`, which has not been normalized.
pub fn after_word_for_nothing(typed: &str) -> Option<&str> {
    WORDS
        .iter()
        .filter(|entry| entry.0 == WholeText)
        .flat_map(|entry| entry.2)
        .find_map(|word| strip_word(typed, word))
}
