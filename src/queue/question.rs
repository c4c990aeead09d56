//! What a waiting row asks of a person.

use super::{BlockerKind, Queue};

impl Queue<'_> {
    /// The text of the row at `index`, and its reason for waiting wherever that is written.
    pub(crate) fn with_reason(&self, index: usize) -> String {
        let row = &self.rows()[index];
        let reason = match row.blocker().map(|blocker| (&blocker.kind, blocker.line)) {
            Some((BlockerKind::WaitMarker(marker) | BlockerKind::HoldMarker(marker), line))
                if line < row.line =>
            {
                marker.to_string()
            }
            Some((BlockerKind::WaitMarker(marker) | BlockerKind::HoldMarker(marker), _))
                if row.text.contains(&**marker) =>
            {
                return row.text.to_string();
            }
            _ => self.details(row),
        };
        [&row.text]
            .into_iter()
            .map(|text| &**text)
            .chain(reason.split_whitespace())
            .collect::<Vec<_>>()
            .join(" ")
    }
}
