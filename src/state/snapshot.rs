//! Files that can be done without: the folded journal, the queue's outline, and whose leftovers are
//! whose.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

/// Raise this when what is stored changes its fields. Each release refuses the others' anyway.
const LAYOUT: &str = concat!(env!("CARGO_PKG_VERSION"), " 4");

struct Hashing<W>(W, Xxh3);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes `value` and a checksum. It needs the names of its fields if it `is_sparse`, and so
/// leaves some out.
pub fn encode(out: impl Write, value: &impl Serialize, is_sparse: bool) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, Hashing(out, Xxh3::with_seed(seed())));
    let write = if is_sparse { rmp_serde::encode::write_named } else { rmp_serde::encode::write };
    write(&mut out, value).map_err(io::Error::other)?;
    let Hashing(mut out, hash) = out.into_inner()?;
    out.write_all(&hash.digest().to_le_bytes())
}

/// `None` if it is spoilt, or is another release's.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (body, _) = bytes.split_last_chunk().filter(|(body, sum)| checksum(body) == **sum)?;
    rmp_serde::from_slice(body).ok()
}

fn checksum(body: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(body, seed()).to_le_bytes()
}

fn seed() -> u64 {
    xxh3_64(LAYOUT.as_bytes())
}
