//! Secrets that are known by how they look.

use std::ops::Range;

use super::places;

/// How each kind of token starts, how many characters follow at least, and which of them may be
/// other than letters and digits.
const TOKENS: [(&[&str], usize, &str); 9] = [
    (&["sk-"], 16, "-_"),                                // Anthropic, OpenAI
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 20, ""), // GitHub
    (&["github_pat_", "glpat-"], 20, "-_"),              // GitHub, GitLab
    (&["AKIA", "ASIA"], 16, ""),                         // AWS
    (&["AIza", "ya29.", "GOCSPX-"], 20, "-_"),           // Google
    (&["xoxb-", "xoxp-", "xoxa-", "xapp-"], 10, "-"),    // Slack
    (&["hooks.slack.com/services/"], 20, "/"),           // Slack
    (&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], 10, ""), // Stripe
    (&["eyJ"], 30, "-_."),                               // JSON Web Tokens
];
const LONGEST_AUTHORITY: usize = 500;
const KEY_BEGINS: &str = "-----BEGIN ";
const KEY_ENDS: &str = "-----END ";

pub fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (prefixes, shortest, punctuation) in TOKENS {
        for prefix in prefixes.iter().filter(|prefix| text.contains(*prefix)) {
            let mut done = 0;
            for place in places(text, prefix) {
                if place.start < done || !starts_a_word(&text[..place.start]) {
                    continue;
                }
                let rest = &text[place.end..];
                let is_part = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
                let body = rest.split(|c| !is_part(c)).next().unwrap_or(rest).trim_end_matches('.');
                done = place.end + body.len();
                if body.len() >= shortest && !is_a_name(prefix, body) {
                    found.push(place.start..done);
                }
            }
        }
    }
    found
}

/// A word also starts after a colour code, and after a line break as JSON writes it.
fn starts_a_word(before: &str) -> bool {
    let is_code = |c: char| c.is_ascii_digit() || c == ';';
    let colour = before.strip_suffix('m').map(|code| code.trim_end_matches(is_code));
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || before.ends_with(r"\n")
        || colour.is_some_and(|start| start.ends_with("\x1b["))
}

/// As `sk-learn-pipeline-for-orders` is, whose words are all short.
fn is_a_name(prefix: &str, body: &str) -> bool {
    let is_word = |part: &str| part.len() < 16 && !part.contains(char::is_uppercase);
    prefix == "sk-" && !body.starts_with("ant-") && body.split(['-', '_']).all(is_word)
}

/// The `password` of `scheme://user:password@host`.
pub fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    places(text, "://").filter_map(|scheme| {
        let rest = &text[scheme.end..];
        let is_in_url = |byte: &u8| !byte.is_ascii_whitespace() && !b"\"<>`".contains(byte);
        let length = rest.bytes().take(LONGEST_AUTHORITY).take_while(is_in_url).count();
        let url = &rest.as_bytes()[..length];
        let colon = url.iter().position(|byte| b":/[".contains(byte))?;
        let first_at = colon + memchr::memchr(b'@', &url[colon..])?;
        // People leave `/` and `@` unescaped in a password, so it runs to the last `@` of the host.
        let host = url[first_at..].split(|byte| b"/?,".contains(byte)).next()?;
        let password = colon + 1..first_at + memchr::memrchr(b'@', host)?;
        let value = rest.get(password.clone()).filter(|_| url[colon] == b':')?;
        let is_port = value.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
        (!value.is_empty() && !is_port && !super::assignments::is_placeholder(value))
            .then(|| scheme.end + password.start..scheme.end + password.end)
    })
}

/// Each block from its first line to its last. One that was cut off ends with its base64.
pub fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    places(text, KEY_BEGINS).filter_map(|begin| {
        let body = after_key_label(&text[begin.end..])?;
        let block = body.split(KEY_BEGINS).next()?;
        let closed = block.split_once(KEY_ENDS).and_then(|(_, end)| after_key_label(end));
        let after = closed.unwrap_or_else(|| {
            block.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=\\\r\n".contains(c))
        });
        Some(begin.start..text.len() - body.len() + block.len() - after.len())
    })
}

/// For text that is masked a line at a time: whether a private key goes on after this line.
pub fn is_in_private_key(line: &str, was_in_key: bool) -> bool {
    let is_key_line = line.contains(": ") || !line.trim().contains(' ');
    match line.rsplit_once(KEY_BEGINS) {
        Some((_, rest)) => after_key_label(rest).is_some_and(|body| !body.contains(KEY_ENDS)),
        None => was_in_key && is_key_line,
    }
}

/// What follows `RSA PRIVATE KEY-----` or the like.
fn after_key_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_once("-----")?;
    (label.len() < 40 && label.contains("PRIVATE KEY")).then_some(rest)
}
