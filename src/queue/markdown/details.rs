//! What stands below a row's first paragraph.

use super::{Document, line};

impl Document<'_> {
    /// The rest of the item at `index`, less its sub-rows, unindented.
    pub fn details(&self, index: u32) -> String {
        let item = &self.nodes[index as usize];
        let mut lines = Vec::new();
        let mut from = item.paragraph.end;
        // Each piece starts at the end of a line that is not wanted.
        let mut keep = |bytes: std::ops::Range<u32>| {
            lines.extend(
                line::split(&self.source[bytes.start as usize..bytes.end as usize])
                    .skip(1)
                    .map(|l| l.1),
            )
        };
        let below = self.nodes[index as usize..].iter();
        for node in below.take_while(|node| node.extent.start < item.extent.end) {
            if node.is_row() && node.extent.start >= from {
                keep(from..node.extent.start);
                from = node.extent.end;
            }
        }
        keep(from..item.extent.end.max(from));

        let indents = lines.iter().map(|line| line::unindent(line, usize::MAX));
        let common = indents.filter(|(_, words)| !words.is_empty()).map(|(indent, _)| indent).min();
        let unindented =
            lines.iter().map(|line| line::unindent(line, common.unwrap_or(usize::MAX)).1);
        unindented.collect::<Vec<_>>().join("\n").trim_start_matches('\n').trim_end().to_owned()
    }
}
