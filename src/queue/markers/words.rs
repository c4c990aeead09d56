//! Every word that means something in a queue. A new word is one line of [`WORDS`].

use Form::{Alone, Bare, Ending, Heading, HeadingStart, Opening, WholeText, Word};
use Keyword::{Blocked, Generator, GoesLast, Held, NotBefore};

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
}

/// Where a word has its meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// In a bracket, with nothing but other markers.
    Word,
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
    /// As all that a row says.
    WholeText,
}

const UNTIL: &[&str] = &["for", "on", "until"];

/// Words are in their normalized form.
const WORDS: &[(&str, Form, Keyword)] = &[
    ("routine", Word, Keyword::Kind(Routine)),
    ("定型", Word, Keyword::Kind(Routine)),
    ("judgment", Word, Keyword::Kind(Judgment)),
    ("judgement", Word, Keyword::Kind(Judgment)),
    ("判断", Word, Keyword::Kind(Judgment)),
    ("upstream", Word, Keyword::Kind(Upstream)),
    ("上流", Word, Keyword::Kind(Upstream)),
    ("generator", Word, Generator),
    ("生成", Word, Generator),
    ("not before", Word, NotBefore),
    ("wait", Alone(UNTIL), Blocked),
    ("待", Alone(UNTIL), Blocked),
    ("waiting", Opening, Blocked),
    ("blocked", Opening, Blocked),
    ("on hold", Opening, Blocked),
    ("保留", Opening, Blocked),
    ("待ち", Ending, Blocked),
    ("skip", Alone(&[]), Held),
    ("deferred", Opening, Held),
    ("skipped", Opening, Held),
    ("cancelled", Opening, Held),
    ("canceled", Opening, Held),
    ("中止", Alone(&[]), Held),
    ("中止済", Opening, Held),
    ("スキップ", Alone(&[]), Held),
    ("見送り", Opening, Held),
    ("保留", Bare, Blocked),
    ("中止", Bare, Held),
    ("スキップ", Bare, Held),
    ("見送り", Bare, Held),
    ("human", Bare, Blocked),
    ("blocked", Bare, Blocked),
    ("deferred", Bare, Held),
    ("skip", Bare, Held),
    ("skipped", Bare, Held),
    ("cancelled", Bare, Held),
    ("canceled", Bare, Held),
    ("blocked", Heading, Blocked),
    ("waiting", Heading, Blocked),
    ("on hold", Heading, Blocked),
    ("待ち", Heading, Blocked),
    ("保留", Heading, Blocked),
    ("保留中", Heading, Blocked),
    ("確認待ち", Heading, Blocked),
    ("承認待ち", Heading, Blocked),
    ("blocked on", HeadingStart, Blocked),
    ("blocked by", HeadingStart, Blocked),
    ("waiting on", HeadingStart, Blocked),
    ("waiting for", HeadingStart, Blocked),
    ("deferred", Heading, Held),
    ("out of scope", Heading, Held),
    ("cancelled", Heading, Held),
    ("canceled", Heading, Held),
    ("done", Heading, Held),
    ("completed", Heading, Held),
    ("完了", Heading, Held),
    ("完了済み", Heading, Held),
    ("対象外", Heading, Held),
    ("中止", Heading, Held),
    ("スキップ", Heading, Held),
    ("見送り", Heading, Held),
    ("success criteria", Heading, GoesLast),
    ("acceptance criteria", Heading, GoesLast),
    ("definition of done", Heading, GoesLast),
    ("optional", Heading, GoesLast),
    ("nice to have", Heading, GoesLast),
    ("nice to haves", Heading, GoesLast),
    ("later", Heading, GoesLast),
    ("future", Heading, GoesLast),
    ("future work", Heading, GoesLast),
    ("future enhancements", Heading, GoesLast),
    ("none", WholeText, Held),
    ("なし", WholeText, Held),
];

/// A last word that adds nothing to a heading.
pub const HEADING_FILLERS: [&str; 5] = [" tasks", " items", "のタスク", "タスク", "項目"];

/// After a date, these mean "not before".
pub const FROM_WORDS: [&str; 3] = ["以降", "以後", "から"];

/// After a dash, `HUMAN` blocks before one of these, but not in `HUMAN APPROVED`.
pub const WORDS_OF_NEED: [&str; 6] =
    ["required", "needed", "only", "intervention", "review", "action"];

/// No markers, but beside a leading date they show that the row was meant to wait.
pub const DATE_HINTS: &[&str] = &[
    "after", "from", "starting", "mon", "tue", "wed", "thu", "fri", "sat", "sun", "〜", "~",
    "以降", "以後", "から", "定形",
];

/// The keyword of the first word of this form that passes `test`.
pub fn find(form: Form, test: impl Fn(&str) -> bool) -> Option<Keyword> {
    WORDS.iter().find(|entry| entry.1 == form && test(entry.0)).map(|entry| entry.2)
}

/// The bracket word that `text` starts with, and what follows it.
pub fn at_start(text: &str) -> Option<(Form, Keyword, &str)> {
    let first = text.as_bytes().first();
    WORDS.iter().filter(|entry| entry.0.as_bytes().first() == first).find_map(
        |&(word, form, keyword)| {
            let rest = match form {
                // Japanese has no spaces to end a word at.
                Opening if !word.is_ascii() => text.strip_prefix(word)?,
                Opening => after_word(text, word)?,
                Word | Alone(_) => after_word(text, word).filter(|rest| !is_compound(rest))?,
                _ => return None,
            };
            Some((form, keyword, rest))
        },
    )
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
    WORDS.iter().find_map(|&(known, _, keyword)| match keyword {
        Keyword::Kind(kind) if known.is_ascii() && strsim::osa_distance(word, known) <= 2 => {
            Some(kind)
        }
        _ => None,
    })
}

/// What follows a word like "None" at the start of `typed`, which has not been normalized.
pub fn after_word_for_nothing(typed: &str) -> Option<&str> {
    WORDS.iter().filter(|entry| entry.1 == WholeText).find_map(|entry| strip_word(typed, entry.0))
}
