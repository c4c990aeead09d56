//! Any text around a planted secret: the secret never survives, and masking twice changes nothing.
#![no_main]

use refill_loop::internals::{OutputTail, Secrets};

const CORE: &str = "Zq7Wx9Kv3Jp5Ym2Rt8Lb";
/// The core stands for `%`.
const PLANTS: [&str; 12] = [
    "horse%",
    " postgres://shop:%@db/x ",
    " sk-ant-api03-% ",
    " ghp_% ",
    " AKIA% ",
    " xoxb-1-% ",
    " eyJhbGciOiJIUzI1NiJ9.%.c2ln ",
    "\nAuthorization: Bearer %\n",
    "\n-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----\n",
    "\nDB_PASSWORD='a %' make\n",
    "\nmigrate --password %\n",
    "\ndeploy --token=%\n",
];

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &str, &str)| {
    let (plant, most, before, after) = input;
    let secrets = Secrets::from_pairs([("API_KEY", format!("horse{CORE}"))]).with_command(after);
    let plant = PLANTS[usize::from(plant) % PLANTS.len()].replace('%', CORE);
    let text = format!("{before}{plant}{after}");
    let masked = secrets.mask(&text);
    assert_eq!(secrets.mask(&masked), masked);

    // The fuzzer learns the core from the comparisons, and may write it where it is no secret.
    let parts = [&CORE[..5], &CORE[8..13], &CORE[15..]];
    let has_a_part = |text: &str| parts.iter().any(|part| text.contains(part));
    if has_a_part(before) || has_a_part(after) {
        return;
    }
    assert!(!has_a_part(&masked), "{masked:?}");

    // An escape code that is left open takes the next letters with it, on a terminal too.
    if !text.contains(|c: char| c.is_control() && c != '\n') {
        let mut tail = OutputTail::default();
        tail.push(text.replace(CORE, &format!("{}\x1b[1m{}", &CORE[..7], &CORE[7..])).as_bytes());
        let end = tail.text(most.into(), &secrets);
        assert!(!has_a_part(&end), "{end:?}");
    }
});
