//! An audit, for people and as JSON.

use std::io::{self, Write};

use serde::Serialize;
use tabwriter::TabWriter;

use super::json_line;
use crate::escape::visible;
use crate::evidence::audit::{Audit, OriginCounts};

const LIMITS: &str = "\"Nothing to show\" is done with no commit beside the queue's; the result may lie outside git.\n\
                      A commit is no proof that a row was worth doing: these are counts, so read the rows.";

pub fn text(out: &mut impl Write, audit: &Audit) -> io::Result<()> {
    let mut table = TabWriter::new(&mut *out);
    writeln!(table, "opened by\topened\tdone\tdropped\topen\tstuck\trepeats\tnothing to show")?;
    for (origin, counts) in [("refill", &audit.refill), ("other", &audit.other)] {
        let OriginCounts { opened, done, dropped, open, stuck, repeats, nothing_to_show } = counts;
        let empty = nothing_to_show.map_or("-".to_owned(), |count| format!("{count} of {done}"));
        write!(table, "{origin}\t{opened}\t{done}\t{dropped}\t{open}\t")?;
        writeln!(table, "{stuck}\t{repeats}\t{empty}")?;
    }
    table.flush()?;
    writeln!(out, "\n{LIMITS}")?;
    let mut causes = audit.without_git.iter();
    causes.try_for_each(|cause| writeln!(out, "No commits were read: {}.", visible(cause)))
}

pub fn json(out: &mut impl Write, origins: &Audit) -> io::Result<()> {
    #[derive(Serialize)]
    struct WithLimits<'a> {
        origins: &'a Audit,
        limits: &'a str,
    }
    json_line(out, &WithLimits { origins, limits: LIMITS })
}
