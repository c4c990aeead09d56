//! A row numbered `3.1` is a sub-row of the `3.` row before it at the same indent.

use foldhash::HashMap;

use super::Node;
use crate::normalize::{is_blank, is_closer, is_emphasis, is_opener, narrow, normalize};

pub fn adopt_numbered_rows(nodes: &mut [Node]) {
    let mut latest = HashMap::default();
    let mut adoptions = Vec::new();
    for (index, node) in (0..).zip(&*nodes).filter(|(_, node)| node.is_row()) {
        let Some(number) = number(&node.paragraph.text) else { continue };
        let parent = number
            .rsplit_once('.')
            .and_then(|(start, _)| latest.get(&(node.parent, start.to_owned())));
        adoptions.extend(parent.map(|&parent| (index, parent)));
        latest.insert((node.parent, number), index);
    }
    for (index, parent) in adoptions {
        nodes[index as usize].parent = Some(parent);
    }
}

/// The `3` of `3. Collect`, or the `3.1` of `(routine) **3.1** Write`.
fn number(text: &str) -> Option<String> {
    let mut text = text.trim_start_matches(is_emphasis);
    while text.starts_with(is_opener) {
        text = text.split_once(is_closer)?.1.trim_start_matches(|c| is_blank(c) || is_emphasis(c));
    }
    let rest = text.trim_start_matches(|c| matches!(narrow(c), '0'..='9' | '.'));
    let typed = &text[..text.len() - rest.len()];
    let is_number =
        typed.contains(['.', '．']) && !rest.starts_with(|c: char| c.is_ascii_alphabetic());
    is_number.then(|| normalize(typed).trim_end_matches('.').trim_end_matches(".0").to_owned())
}
