//! Seeded checks on many generated queues.

use fastrand::Rng;

use crate::support::{HEALTHY, INCIDENT, JAPANESE, invariants, states, verdicts, with_queue};

const MARKERS: [&str; 20] = [
    "",
    "",
    "",
    "(routine) ",
    "(routine 09-16) ",
    "[upstream 2026-09-10] ",
    "(wait) ",
    "(blocked by x) ",
    "(deferred) ",
    "(09-31) ",
    "(generator) ",
    "(not before Oct 1) ",
    "HUMAN: ",
    "(9/20) ",
    "[P] ",
    "T1 ",
    "(routine, after T1) ",
    "(after: T1 work) ",
    "(in order) ",
    "(routine 09-17, wait) ",
];

/// Rows are written with `@` for their bullet.
fn queue(rng: &mut Rng) -> String {
    let mut lines = Vec::new();
    for _ in 0..rng.usize(0..12) {
        lines.push(match rng.u32(0..12) {
            0 => format!(
                "## {}",
                rng.choice(["Now", "Blocked", "Done", "Sale (not before 10-01)"]).unwrap()
            ),
            1 => rng.choice(["", "```", "prose", "<!-- note -->"]).unwrap().to_owned(),
            _ => {
                let (indent, checkbox) = (
                    "  ".repeat(rng.usize(0..3)),
                    rng.choice([' ', ' ', ' ', 'x', '-', '!']).unwrap(),
                );
                format!("{indent}@ [{checkbox}] {}work", rng.choice(MARKERS).unwrap())
            }
        });
    }
    lines.join("\n")
}

fn full_width(text: &str) -> String {
    let widen =
        |c: char| char::from_u32(c as u32 + 0xfee0).filter(|_| c.is_ascii_graphic()).unwrap_or(c);
    let lines = text.split('\n').map(|line| match line.split_once('@') {
        Some((indent, row)) => {
            format!("{indent}－{}", row.chars().map(widen).collect::<String>().replace(' ', "　"))
        }
        None => line.to_owned(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn counts_add_up_and_f1_fires_exactly_when_the_loop_has_no_row() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        invariants::check(queue(&mut rng).replace('@', "-").as_bytes());
    }
}

#[test]
fn line_endings_bullets_and_width_change_no_verdict() {
    let verdict = |markdown: &str| (states(markdown), with_queue(markdown, verdicts));
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let drawn = queue(&mut rng);
        let clean = drawn.replace('@', "-");
        let wanted = verdict(&clean);
        let bullets = ["*", "+", "1.", "7)"].map(|bullet| drawn.replace('@', bullet));
        for variant in [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), full_width(&drawn)]
            .iter()
            .chain(&bullets)
        {
            assert_eq!(verdict(variant), wanted, "{variant:?}");
        }
    }
}

#[test]
fn no_input_panics() {
    let pieces = [
        "- [ ] ",
        "- [x] ",
        "\n",
        "\n",
        "\r",
        "    ",
        "\t",
        "(",
        ")",
        "[",
        "]",
        "](",
        "〔",
        "）",
        "`",
        "```",
        "<!--",
        "-->",
        "> ",
        "# ",
        "routine",
        "wait",
        " ",
        "09-16",
        "待ち",
        "🛫",
        "*",
        "\\",
        "HUMAN",
        ":",
        " - ",
        "---",
        "{{",
        "}}",
        "é",
        "1. ",
        "<<<<<<<",
        ">>>>>>>",
        "\u{feff}",
        "(after",
        "deps:",
        "blocked by ",
        "T1",
        ",",
        "Answer:",
        "(in order)",
        "Task 1",
    ];
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let soup: String = (0..rng.usize(0..40)).map(|_| rng.choice(pieces).unwrap()).collect();
        invariants::check(soup.as_bytes());
    }
    for sample in [INCIDENT, HEALTHY, JAPANESE] {
        (0..sample.len()).step_by(7).for_each(|cut| invariants::check(&sample.as_bytes()[..cut]));
    }
}
