//! Any bytes as an agent's output: what is heard is bounded, harmless and storable, however the
//! bytes were split, and so is the transcript of their log.
#![no_main]

use refill_loop::internals::{Channel, Heard, Listener, LogWriter, Secrets, transcript};

const OPENINGS: [&str; 4] = [
    "",
    "{\"type\":\"system\",\"subtype\":\"init\",\"session_id\":\"s\"}\n",
    "{\"type\":\"thread.started\",\"thread_id\":\"t\"}\n",
    "{\"type\":\"init\",\"session_id\":\"s\",\"model\":\"m\"}\n",
];
const SECRET: &str = "correct-horse";

fn assert_harmless(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{text:?}");
    assert!(!text.contains(SECRET), "{text:?}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choice = bytes.len();
    let secrets = Secrets::from_pairs([("API_KEY", SECRET)]);
    let mut channels = bytes.splitn(2, |byte| *byte == 0);
    let stdout = [OPENINGS[choice % 4].as_bytes(), channels.next().unwrap()].concat();
    let output =
        [(Channel::Stdout, &stdout[..]), (Channel::Stderr, channels.next().unwrap_or(b""))];

    let hear = |chunk_bytes| {
        let mut listener = Listener::new(secrets.clone());
        for (channel, bytes) in output {
            bytes.chunks(chunk_bytes).for_each(|chunk| listener.push(channel, chunk));
        }
        let doing = listener.doing();
        (doing, listener.finish(choice % 3 > 0, "2026-09-15T12:00:00Z".parse().unwrap()))
    };
    let (doing, heard) = hear(usize::MAX);
    assert_eq!(heard, hear(1 + choice % 13).1);
    for text in
        [doing, heard.one_line(), heard.message.clone()].iter().flatten().chain(&heard.refused)
    {
        assert_harmless(text);
        assert!(text.chars().count() <= 2010);
    }
    let stored = serde_json::to_string(&heard).unwrap();
    assert_eq!(serde_json::from_str::<Heard>(&stored).unwrap(), heard);

    let file = tempfile::NamedTempFile::new().unwrap();
    let mut log = LogWriter::create(file.path()).unwrap();
    output.iter().for_each(|(channel, bytes)| log.push(*channel, bytes));
    drop(log);
    let mut shown = Vec::new();
    transcript(file.path(), &secrets, &mut shown, || false).unwrap();
    assert_harmless(&String::from_utf8(shown).unwrap());
});
