//! A view of JSON that parses only what is asked for.
//!
//! A tree of each event would be too slow and too large, and a derived struct would lose a whole
//! event over one field whose type has changed. Here such a field just reads as missing.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// The text of one JSON value. It is empty for one that is missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct RawJson<'a>(pub &'a str);

impl<'a> RawJson<'a> {
    /// These fields of an object, in one pass over it.
    pub fn fields<const N: usize>(self, names: [&str; N]) -> [Self; N] {
        let mut found = [Self::default(); N];
        let is_whole = self.0.starts_with('{')
            && self.each(|name, value| {
                if let Some(index) = names.iter().position(|wanted| *wanted == name) {
                    found[index] = value;
                }
            });
        if is_whole { found } else { [Self::default(); N] }
    }

    pub fn get(self, name: &str) -> Self {
        self.fields([name])[0]
    }

    /// Visits an object's fields, or an array's items with no name. Says whether it was valid.
    pub fn each(self, visit: impl FnMut(&str, Self)) -> bool {
        self.0.starts_with(['{', '['])
            && serde_json::Deserializer::from_str(self.0).deserialize_any(Members(visit)).is_ok()
    }

    /// A string as it is written, which for a name or a tag is what it says.
    pub fn tag(self) -> &'a str {
        self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    /// A string's text. Anything else has none.
    pub fn text(self) -> Cow<'a, str> {
        if !self.tag().contains('\\') {
            return self.tag().into();
        }
        let text = serde_json::Deserializer::from_str(self.0).deserialize_bytes(LossyString);
        text.unwrap_or_default().into()
    }

    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        self.0.parse().ok()
    }

    /// The sum of those of these fields that are there, if any is.
    pub fn sum<const N: usize>(self, names: [&str; N]) -> Option<u64> {
        self.fields(names).into_iter().filter_map(Self::number).reduce(u64::saturating_add)
    }

    /// Whether all of these fields are there.
    pub fn has<const N: usize>(self, names: [&str; N]) -> bool {
        self.fields(names).into_iter().all(Self::is_present)
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is_present(self) -> bool {
        !matches!(self.0, "" | "null")
    }
}

struct Members<F>(F);

impl<'a, F: FnMut(&str, RawJson<'a>)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0(RawJson(name.get()).tag(), RawJson(value.get()));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0("", RawJson(item.get()));
        }
        Ok(())
    }
}

/// JavaScript cuts strings in the middle of an emoji, which serde_json accepts only as bytes.
struct LossyString;

impl Visitor<'_> for LossyString {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(super::clipped::decode(bytes).into_owned())
    }
}
