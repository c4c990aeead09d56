//! What holds for any input at all. The property tests and the fuzzer share it.

use refill_loop::{
    Answer, Briefing, Call, Code, Hindrances, Limits, Memory, Outlook, Queue, State, Text, Work,
    Worker, answer, answer_from_memory, forecast,
};

pub fn check(bytes: &[u8]) {
    let Ok(text) = Text::decode(bytes) else { return };
    let day = "2026-09-15".parse().unwrap();
    let Ok(queue) = Queue::read(&text, day) else { return };
    let rows = queue.rows();
    assert!(rows.is_sorted_by(|above, below| above.line < below.line));
    for (row, reason) in queue.standings(&Hindrances::new()) {
        assert!(!reason.to_string().is_empty());
        assert!(
            queue.details(row).len() + queue.context(row).concat().len() <= text.as_str().len()
        );
    }

    let mornings = forecast(&queue, &Outlook { days: 3, pace: Some(2), ignore: Vec::new() }, None);
    let first = &mornings[0];
    assert_eq!(first.tally.open(), rows.len(), "the counts add up to the open rows");
    assert_eq!(first.tally, forecast(&queue, &Outlook::default(), None)[0].tally);
    assert!(
        mornings.iter().flat_map(|morning| &morning.findings).all(|finding| finding.fix.len() > 1)
    );
    let has = |code| first.findings.iter().any(|finding| finding.code == code);
    assert_eq!(has(Code::F4), first.tally[State::Unreadable] > 0 || queue.conflict().is_some());

    let Answer::Unit(unit) = answer(&queue, 0, 3) else {
        panic!("an empty queue is never a reason to stop")
    };
    if queue.conflict().is_none() {
        assert_eq!(
            has(Code::F1),
            unit.work == Work::Refill,
            "F1 fires exactly when the loop has no row"
        );
    }
    let briefing = Briefing::new(&unit, &queue, "QUEUE.md", None);
    assert!(briefing.prompt(usize::MAX).contains(&*briefing.row));

    // A memory of the file's first half changes nothing about what is first.
    let half = &text.as_str().as_bytes()[..text.as_str().len() / 2];
    let now = "2026-09-15T09:00:00Z".parse().unwrap();
    let call = Call { now, worker: Worker::default(), same_row: 0, limits: Limits::DEFAULT };
    let mut memory = Memory::default();
    if let Ok(half) = Text::decode(half)
        && let Ok(half) = Queue::read(&half, day)
    {
        answer_from_memory(&mut memory, &half, &call);
    }
    let (remembered, _) = answer_from_memory(&mut memory, &queue, &call);
    assert!(matches!(remembered, Answer::Unit(other) if other.work == unit.work));
}
