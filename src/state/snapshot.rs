//! Files that only spare a call some work: the folded journal, and the queue's outline.

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Raise this when what is stored changes its fields. Each release refuses the others' anyway.
const LAYOUT: &str = concat!(env!("CARGO_PKG_VERSION"), " 3");

/// Adds a checksum to what was encoded.
pub fn seal(encoded: Result<Vec<u8>, rmp_serde::encode::Error>) -> Option<Vec<u8>> {
    let mut bytes = encoded.ok()?;
    bytes.extend(checksum(&bytes));
    Some(bytes)
}

/// `None` if it is spoilt, or is another release's.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (body, _) = bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum)?;
    rmp_serde::from_slice(body).ok()
}

fn checksum(body: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(body, xxh3_64(LAYOUT.as_bytes())).to_le_bytes()
}
