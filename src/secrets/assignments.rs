//! Secrets that are known by the name before them, as in `PASSWORD=x` and `--token x`.

use std::ops::Range;

use super::is_path;

/// A word of a name that ends so makes it a secret's, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str =
    "password passwd passphrase secret token apikey credential credentials";
/// These do so only beside another word: `DB_PASS` is a secret, and `pass=12` a count.
const SECRET_WORDS: &str = "key keys secrets pass pwd pat";
const SECRET_LAST_WORDS: &str = "auth cookie dsn webhook";
/// After the secret word, these make a name one about a secret, as in `TOKEN_FILE`.
const HARMLESS_AFTER: &str = "file path dir sock stdin name type helper store limit length ttl \
    count rate url endpoint";
/// Kinds of key that are no secret.
const OTHER_KEYS: &str = "public primary foreign sort cache config";
/// What follows a flag when a sentence names it, and values that are only a setting.
const PROSE: &str = "flag flags option options argument parameter switch value and or to is in on \
    for of as if when with from the a was has does should must can so that instead support \
    true false yes no none null";
const LONGEST_VALUE: usize = 4096;

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words: Vec<_> = name.split(['_', '-']).filter(|word| !word.is_empty()).collect();
    words.iter().enumerate().any(|(index, word)| {
        let (before, after) = (&words[..index], &words[index + 1..]);
        let is_secret = SECRET_ENDINGS.split(' ').any(|ending| word.ends_with(ending))
            || (is_listed(SECRET_WORDS, word) && words.len() > 1)
            || (is_listed(SECRET_LAST_WORDS, word) && after.is_empty());
        let previous = before.last().copied().unwrap_or_default();
        let is_other_key = *word == "key" && is_listed(OTHER_KEYS, previous);
        is_secret
            && !is_other_key
            && previous != "no"
            && !after.iter().take(3).any(|word| is_listed(HARMLESS_AFTER, word))
    })
}

/// As `$TOKEN`, `<password>` and `{token}` are.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    };
    value.starts_with(['<', '{']) || value.strip_prefix('$').is_some_and(is_variable)
}

pub fn secret_values(text: &str) -> Vec<Range<usize>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let (mut found, mut rest) = (Vec::new(), text);
    let mut program = "";
    while let Some(start) = rest.find(is_in_name) {
        let word = &rest[start..];
        let (name, after) = word.split_at(word.find(|c| !is_in_name(c)).unwrap_or(word.len()));
        if rest[..start].contains(['\n', ';', '|', '&']) {
            program = "";
        }
        if matches!(name, "curl" | "mysql" | "mysqldump" | "mariadb") {
            program = name;
        }
        rest = after;
        let value = match (program, name) {
            ("curl", "-u" | "--user") => value_at(after.trim_start_matches(' '))
                .and_then(|user| user.split_once(':'))
                .map(|(_, password)| password),
            ("" | "curl", _) => value_of(name, after),
            _ => word.strip_prefix("-p").map_or_else(|| value_of(name, after), value_at),
        };
        if let Some(value) = value.filter(|value| !value.is_empty() && !is_placeholder(value)) {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            found.push(start..start + value.len());
            rest = &text[start + value.len()..];
        }
    }
    found
}

/// The secret in `after`, if `name` announces one.
fn value_of<'a>(name: &str, after: &'a str) -> Option<&'a str> {
    let spaced = after.strip_prefix(' ').map(|value| value.trim_start_matches(' '));
    if name.eq_ignore_ascii_case("bearer") {
        return value_at(spaced?).filter(|token| looks_random(token) || token.len() >= 20);
    }
    if is_listed("authorization proxy-authorization", name) {
        let header = after.strip_prefix(": ")?;
        return value_at(["Basic ", "token "].iter().find_map(|way| header.strip_prefix(way))?);
    }
    let shell = after.strip_prefix('=').or(spaced.filter(|_| name.starts_with("--")));
    let configuration = after.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '=']);
    let written = shell.or(configuration).filter(|_| is_secret_name(name))?;
    let value = match shell {
        Some(_) => value_at(written).filter(|value| {
            let is_next_flag = spaced.is_some() && value.starts_with('-');
            !is_listed(PROSE, value) && !is_next_flag && !value.starts_with('=')
        }),
        // `name: value` is also how a sentence goes on, and how a path is followed by a line number.
        None => value_at(written.trim_start_matches(' ')).filter(|value| {
            let is_json = after.starts_with("\":") && written.trim_start().starts_with('"');
            is_json || (looks_random(value) && !value.starts_with(':'))
        }),
    };
    value.filter(|value| !is_path(value))
}

/// The shell word at the start of `text`, without its quotes or a sentence's punctuation.
fn value_at(text: &str) -> Option<&str> {
    let end = (0..=LONGEST_VALUE.min(text.len())).rfind(|&end| text.is_char_boundary(end))?;
    let text = &text[..end];
    if let Some(quote) = text.chars().next().filter(|first| matches!(first, '"' | '\'')) {
        let quoted = text[1..].lines().next()?.split_once(quote);
        return quoted
            .map(|(value, _)| value)
            .or_else(|| text[1..].split(char::is_whitespace).next());
    }
    let word = text.split(|c: char| c.is_whitespace() || "\"'`;&|)".contains(c)).next()?;
    Some(word.trim_end_matches(['.', ',', ':']))
}

fn looks_random(value: &str) -> bool {
    value.len() >= 7
        && value.is_ascii()
        && value.contains(char::is_numeric)
        && value.contains(char::is_alphabetic)
}
