//! Masks passwords and tokens in text that is recorded, shown or sent.
//!
//! Mask before cutting or shortening: half a secret is no longer recognised. No pattern is compiled,
//! since that would cost a good part of a whole run.

mod assignments;
mod shapes;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use shapes::is_in_private_key;

/// What stands in place of a secret.
pub const MASK: &str = "[masked]";
/// A shorter value would turn up in ordinary text.
const SHORTEST_VALUE: usize = 6;
/// Defaults and settings, which are also ordinary words.
const COMMON_VALUES: &str = "password passwd secret changeme example default enabled disabled \
    required optional postgres mariadb rabbitmq development production testing keyring keychain";
const MOST_PASSES: usize = 8;

/// `text` without the secrets of this process's environment, and those known by their shape.
pub fn mask(text: &str) -> Cow<'_, str> {
    static SECRETS: LazyLock<Secrets> = LazyLock::new(Secrets::from_environment);
    SECRETS.mask(text)
}

/// The values that are known to be secret. Shapes such as `ghp_…` are masked even with none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    values: BTreeSet<Fingerprint>,
}

/// Enough to find a value in a text, and too little to tell what it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Fingerprint {
    first_byte: u8,
    length: usize,
    hash: u32,
}

impl Fingerprint {
    fn of(value: &str) -> Option<Self> {
        let hash = xxh3_64(value.as_bytes()) as u32;
        Some(Self { first_byte: value.bytes().next()?, length: value.len(), hash })
    }

    fn places(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let starts = memchr::memchr_iter(self.first_byte, text.as_bytes());
        let places = starts.map(|start| start..start.saturating_add(self.length));
        places.filter(|place| text.get(place.clone()).and_then(Self::of).as_ref() == Some(self))
    }
}

impl Secrets {
    /// The values of this process's secret-looking variables.
    pub fn from_environment() -> Self {
        let variables = std::env::vars_os();
        Self::from_pairs(variables.filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        }))
    }

    /// The same for these names and values.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let mut secrets = Self::default();
        for (name, value) in pairs {
            let value = value.as_ref();
            if assignments::is_secret_name(name.as_ref()) {
                // Output is shown line by line, so each line of a value must be known by itself.
                value.lines().for_each(|line| secrets.add(line.trim()));
            }
            shapes::url_passwords(value).for_each(|password| secrets.add(&value[password]));
        }
        secrets
    }

    /// Also masks the passwords that this command line holds, wherever they turn up alone.
    #[must_use]
    pub fn with_command(mut self, command: &str) -> Self {
        let found = assignments::secret_values(command);
        for place in found.into_iter().chain(shapes::url_passwords(command)) {
            self.add(&command[place]);
        }
        self
    }

    #[must_use]
    pub fn with(mut self, other: Self) -> Self {
        self.values.extend(other.values);
        self
    }

    fn add(&mut self, value: &str) {
        let is_common = assignments::is_listed(COMMON_VALUES, value);
        // The lines around a private key are left for the rule that knows its shape.
        let is_key_frame = value.starts_with("-----");
        if value.len() >= SHORTEST_VALUE && !is_common && !is_path(value) && !is_key_frame {
            self.values.extend(Fingerprint::of(value));
        }
    }

    /// `text`, with `[masked]` for each secret. Masking it again changes nothing.
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::from(text);
        // A mask can make a word start where none did, and so bring another secret to light.
        for _ in 0..MOST_PASSES {
            match self.mask_once(&text) {
                Some(masked) if masked != text => text = masked.into(),
                _ => return text,
            }
        }
        MASK.into()
    }

    fn mask_once(&self, text: &str) -> Option<String> {
        if text.len() < SHORTEST_VALUE {
            return None;
        }
        let mut found = assignments::secret_values(text);
        found.extend(self.values.iter().flat_map(|value| value.places(text)));
        found.extend(shapes::url_passwords(text));
        found.extend(shapes::tokens(text));
        found.extend(shapes::private_keys(text));
        if found.is_empty() {
            return None;
        }
        // A find that reaches into an earlier mask takes in all of it.
        found.extend(places(text, MASK));
        found.sort_by_key(|place| place.start);
        let (mut masked, mut done) = (String::new(), 0);
        for place in found {
            if place.start >= done {
                masked.extend([&text[done..place.start], MASK]);
            }
            done = done.max(place.end);
        }
        Some(masked + &text[done..])
    }
}

fn places<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), part).map(|start| start..start + part.len())
}

/// Base64 can start with a slash too, but has far more capitals.
fn is_path(value: &str) -> bool {
    let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
    (value.starts_with('/') && capitals * 4 < value.len())
        || ["~/", "./", "../"].iter().any(|start| value.starts_with(start))
        || value.get(1..3) == Some(r":\")
}
