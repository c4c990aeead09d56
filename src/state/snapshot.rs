//! The memory as bytes, so that a call need not read the whole journal. It can always be rebuilt.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::memory::Memory;

/// Raise this when [`Memory`] changes its fields. Each release refuses the others' anyway.
const LAYOUT: &str = concat!(env!("CARGO_PKG_VERSION"), " 2");

/// Which part of which journal a snapshot stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub bytes: u64,
    /// A hash of the first and last few of them.
    pub fingerprint: u64,
}

pub fn encode(coverage: Coverage, memory: &Memory) -> Option<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(&(coverage, memory)).ok()?;
    bytes.extend(checksum(&bytes));
    Some(bytes)
}

/// `None` if it is spoilt, or is another release's.
pub fn decode(bytes: &[u8]) -> Option<(Coverage, Memory)> {
    let (body, _) = bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum)?;
    postcard::from_bytes(body).ok()
}

fn checksum(body: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(body, xxh3_64(LAYOUT.as_bytes())).to_le_bytes()
}
