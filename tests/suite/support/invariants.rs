//! What holds for any input at all. The property tests and the fuzzer share it.

use refill_loop::internals::{AnswerText, Call, Memory, Wording, choose, end_unit};
use refill_loop::{Answer, Code, Outlook, Queue, State, Text, Work, answer, forecast};

pub fn check(bytes: &[u8]) {
    let Ok(text) = Text::decode(bytes) else { return };
    let day = "2026-09-15".parse().unwrap();
    let Ok(mut queue) = Queue::read(&text, day) else { return };
    let rows = queue.rows();
    assert!(rows.is_sorted_by(|above, below| above.line < below.line));
    for row in rows {
        assert!(
            queue.details(row).len() + queue.context(row).concat().len() <= text.as_str().len()
        );
    }

    let mornings = forecast(&queue, &Outlook { days: 3, pace: Some(2), ignore: Vec::new() }, None);
    let first = &mornings[0];
    assert_eq!((first.counts.open(), first.counts), (rows.len(), queue.counts()));
    for finding in mornings.iter().flat_map(|morning| &morning.findings) {
        assert!(finding.to_string().len() > 1 && finding.fix.to_string().len() > 1);
    }
    let has = |code| first.findings.iter().any(|finding| finding.code == code);
    assert_eq!(has(Code::F4), first.counts[State::Unreadable] > 0 || queue.conflict().is_some());

    let fresh = answer(&queue, 0, 3);
    let Answer::Unit(unit) = &fresh else { panic!("an empty queue is never a reason to stop") };
    if queue.conflict().is_none() {
        assert_eq!(has(Code::F1), unit.row.is_none(), "F1 fires exactly when the loop has no row");
    }
    let words = AnswerText::new(
        &fresh,
        &queue,
        &Wording { file: "QUEUE.md", refill_order: None, worker: None, last_log: None },
    );
    assert!(
        unit.work == Work::Refill
            || words
                .prompt
                .unwrap()
                .to_string()
                .contains(words.row.unwrap().trim_start_matches("repair | "))
    );

    // A memory of the file's first half ends its unit, and hands out no row that has to wait.
    let half = &text.as_str().as_bytes()[..text.as_str().len() / 2];
    let (call, mut memory) = (Call::default(), Memory::default());
    let Ok(half) = Text::decode(half) else { return };
    let Ok(mut half) = Queue::read(&half, day) else { return };
    let mut step = end_unit(&mut memory, &mut half, &call);
    let first = choose(&memory, &mut half, &step.seen, &call);
    step.start(&mut memory, &half, &call, &first);
    let step = end_unit(&mut memory, &mut queue, &call);
    assert!(step.record.ended.is_some());
    if let Answer::Unit(refill_loop::Unit { row: Some(index), .. }) =
        choose(&memory, &mut queue, &step.seen, &call)
    {
        assert_eq!(queue.rows()[index].state(), State::Actionable);
    }
}
