//! One renderer to a format. Each takes plain data and writes it.

pub mod audit;
pub mod brief;
pub mod escape;
pub mod github;
pub mod json;
pub mod replay;
pub mod rows;
pub mod text;
pub mod unit;

use std::io::{self, Write};

use serde::Serialize;

use crate::forecast::Morning;
use crate::queue::{Hindrances, Queue};

/// A forecast, with what its renderers need beside it.
pub struct Report<'a> {
    pub file: &'a str,
    pub queue: &'a Queue<'a>,
    pub stuck: &'a Hindrances,
    pub mornings: &'a [Morning],
}

/// Writes `value` as one line of JSON.
fn json_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
