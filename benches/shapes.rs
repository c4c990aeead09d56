//! Generated queues. They are seeded, so every run times the same files.

use std::fmt::Write;

use fastrand::Rng;

const ENGLISH: [&str; 16] = [
    "count",
    "the",
    "returns",
    "export",
    "orders",
    "for",
    "pricing",
    "page",
    "check",
    "`stock.csv`",
    "and",
    "draft",
    "newsletter",
    "with",
    "(two pages)",
    "supplier",
];
const JAPANESE: [&str; 8] =
    ["在庫を", "数える", "先週の", "注文の", "一覧を", "確認して", "レポートに", "（二回目）"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Plain,
    Nested,
    Japanese,
    Details,
    Postponed,
    /// Each row waits for the one before it, by its id or by its words.
    Chain,
    /// `Task N` sections, with answered questions.
    Tasks,
}

impl Shape {
    pub const ALL: [Self; 7] = [
        Self::Plain,
        Self::Nested,
        Self::Japanese,
        Self::Details,
        Self::Postponed,
        Self::Chain,
        Self::Tasks,
    ];

    pub fn queue(self, rows: usize) -> String {
        let mut rng = Rng::with_seed(rows as u64);
        let mut text = String::from("# Queue\n");
        for number in 0..rows {
            if number % 50 == 0 {
                let name = if self == Self::Tasks { "Task" } else { "Part" };
                writeln!(text, "\n## {name} {}\n", number / 50).unwrap();
            }
            text.push_str(&self.row(&mut rng, number));
        }
        text
    }

    pub fn row(self, rng: &mut Rng, number: usize) -> String {
        if self == Self::Chain {
            let reference = match number.checked_sub(1) {
                None => String::new(),
                Some(before) if before % 2 == 0 => format!(". Depends on: T{before}."),
                Some(before) => format!(" (after: Part {before})"),
            };
            return format!("- [ ] T{number} Part {number}: {}{reference}\n", self.words(rng, 6));
        }
        let date = format!("{}-{:02}", rng.u32(10..=12), rng.u32(1..=28));
        let marker = match (self, rng.u32(0..10)) {
            (Self::Japanese, 0..=1) => format!("〔定型 {date}〕 "),
            (Self::Japanese, 2) => "〔判断〕 (待) ".to_owned(),
            (Self::Japanese, 3..=7) => "〔定型〕 ".to_owned(),
            (Self::Postponed, _) | (_, 0..=1) => format!("(routine {date}) "),
            (_, 2) => "(judgment) (wait) ".to_owned(),
            (_, 3..=7) => "(routine) ".to_owned(),
            _ => String::new(),
        };
        let tick = if self != Self::Postponed && rng.u32(0..5) == 0 { 'x' } else { ' ' };
        let indent = if self == Self::Nested { "  ".repeat(number % 5) } else { String::new() };
        let mut row = format!("{indent}- [{tick}] {marker}{} {number}\n", self.words(rng, 6));
        if self == Self::Tasks && marker.contains("wait") {
            writeln!(row, "  - Answer: {}", self.words(rng, 3)).unwrap();
        }
        if self == Self::Details {
            for _ in 0..4 {
                writeln!(row, "  - {}", self.words(rng, 9)).unwrap();
            }
        }
        row
    }

    fn words(self, rng: &mut Rng, count: usize) -> String {
        let (words, gap) =
            if self == Self::Japanese { (&JAPANESE[..], "") } else { (&ENGLISH[..], " ") };
        (0..count).map(|_| *rng.choice(words).unwrap()).collect::<Vec<_>>().join(gap)
    }
}
