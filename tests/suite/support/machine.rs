//! The real runner in a real git project, with a scripted agent, on a clock that the test moves.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use super::{Project, Run};

pub const HOUR: u64 = 60;
pub const DAY: u64 = 24 * HOUR;
/// 2026-09-15 00:00 UTC, from which all minutes are counted.
const START: u64 = 1_789_430_400;
const STATE: &str = "shop/.git/refill-loop/QUEUE.md";

/// It hands its unit to the test, and then does as it is told.
const AGENT: &str = r#"#!/bin/sh
exec 3<"$HOME/orders"
{ printf '%s\n' $$ "${0##*/}" "$UNIT_PROBE$UNIT_REFILL$UNIT_REVIEW" "$UNIT_LINENO" "$UNIT_ROW"; cat; } >"$HOME/call.$$"
mv "$HOME/call.$$" "$HOME/call"
while read -r pid order <&3; do [ "$pid" != $$ ] || eval "$order"; done
"#;

/// Lines in the shape of Claude Code's stream.
pub mod claude {
    use serde_json::json;

    const START: &str = r#"{"type":"system","subtype":"init","session_id":"s"}"#;

    pub fn at_work(command: &str) -> String {
        let call = json!({"type": "tool_use", "name": "Bash", "input": {"command": command}});
        format!("{START}\n{}", json!({"type": "assistant", "message": {"content": [call]}}))
    }

    pub fn result(text: &str, cost: f64) -> String {
        let usage = json!({"input_tokens": 100, "output_tokens": 20});
        json!({"type": "result", "result": text, "usage": usage, "total_cost_usd": cost, "session_id": "s"}).to_string()
    }

    pub fn limit() -> String {
        let result = json!({"type": "result", "is_error": true, "api_error_status": 429, "result": "You've hit your limit"});
        format!("{START}\n{result}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Row,
    Refill,
    Repair,
    Review,
    Probe,
}

/// One call of the agent.
#[derive(Clone, Debug)]
pub struct AgentCall {
    pid: String,
    /// `agent` or `spare`.
    pub agent: String,
    pub sort: Sort,
    pub row: String,
    pub prompt: String,
    pub minute: u64,
}

pub struct Machine {
    /// The home folder. The project is `shop` in it.
    pub home: Project,
    pub flags: Vec<String>,
    pub minute: u64,
    awake: u64,
    runner: Option<Child>,
    orders: File,
    pub calls: Vec<AgentCall>,
    /// What cron would have sent at each 23:00.
    pub mails: Vec<String>,
}

impl Machine {
    pub fn new(queue: &str, flags: &[&str]) -> Self {
        let home = Project::new("");
        home.write("shop/QUEUE.md", queue);
        home.write(".gitconfig", "[user]\nname = loop\nemail = loop@example.com\n");
        home.write("agent.txt", AGENT);
        // A file that this process has had open for writing may be too busy to run.
        home.sh(
            "mkfifo orders; mkdir told; cp agent.txt agent; cp agent spare; chmod +x agent spare",
        )
        .is(0, "");
        let orders = File::options().read(true).write(true).open(home.path("orders")).unwrap();
        let flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        let (runner, calls, mails) = Default::default();
        let machine = Self { home, flags, minute: 0, awake: 0, runner, orders, calls, mails };
        machine.set_clock();
        machine.sh("git init -q -b main && git add -A && git commit -qm start").is(0, "");
        machine
    }

    fn seconds(&self) -> u64 {
        START + 60 * self.minute
    }

    fn set_clock(&self) {
        self.home.write("clock.new", format!("{} {}", self.seconds() * 1000, self.awake * 60_000));
        fs::rename(self.home.path("clock.new"), self.home.path("clock")).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let (mut command, time) = (self.home.command(program), format!("{} +0000", self.seconds()));
        command
            .current_dir(self.home.path("shop"))
            .env("REFILL_LOOP_CLOCK", self.home.path("clock"));
        command.env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time);
        command
    }

    /// A shell script, in the project.
    pub fn sh(&self, script: &str) -> Run {
        Run::of(self.command("sh").args(["-c", script]))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.home.path("shop").join(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, content: &str) {
        self.home.write(&format!("shop/{name}"), content);
    }

    #[track_caller]
    pub fn edit(&self, old: &str, new: &str) {
        let queue = self.read("QUEUE.md");
        assert!(queue.contains(old), "{old:?} is not in {queue:?}");
        self.write("QUEUE.md", &queue.replacen(old, new, 1));
    }

    pub fn status(&self) -> Value {
        self.sh("refill-loop QUEUE.md --status --json").json()
    }

    pub fn mail(&self) -> String {
        let run = self.sh("queue-forecast QUEUE.md --format brief --quiet");
        run.out + &run.err
    }

    pub fn console(&self) -> String {
        self.home.read("console")
    }

    /// How many alerts have been sent.
    pub fn alerts_sent(&self) -> usize {
        fs::read_dir(self.home.path("told")).unwrap().count()
    }

    /// The alerts so far. The runner is ended, so that all have been sent.
    pub fn alerts(&mut self) -> String {
        self.signal("TERM");
        self.home.sh("cat told/* 2>/dev/null").out
    }

    pub fn start(&mut self) {
        let console =
            File::options().create(true).append(true).open(self.home.path("console")).unwrap();
        let mut command = self.command("refill-loop");
        command
            .args(["QUEUE.md", "--notify", r#"[ ! -e "$HOME/offline" ] && cat >"$HOME/told/$$""#])
            .args(&self.flags);
        command.args(["--run", "../agent"]).stdin(Stdio::null());
        self.runner =
            Some(command.stderr(console.try_clone().unwrap()).stdout(console).spawn().unwrap());
    }

    /// Waits for the runner's end, unless the signal only stops or continues it.
    pub fn signal(&mut self, name: &str) {
        let Some(runner) = &self.runner else { return };
        self.sh(&format!("kill -s {name} {}", runner.id()));
        if !["STOP", "CONT"].contains(&name) {
            self.runner.take().unwrap().wait().unwrap();
            let _ = fs::remove_file(self.home.path("call"));
        }
    }

    /// Whether the runner has looked at the clock since it was last moved.
    fn has_looked(&self) -> bool {
        let files = fs::read_dir(self.home.path(STATE).join("runners")).into_iter().flatten();
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(self.seconds());
        files.flatten().any(|file| file.metadata().and_then(|it| it.modified()).ok() == Some(now))
    }

    fn is_asleep(&self) -> bool {
        let files =
            fs::read_dir(self.home.path(STATE).join("runners")).into_iter().flatten().flatten();
        let has_looked = self.has_looked()
            && files
                .filter_map(|it| fs::read_to_string(it.path()).ok())
                .any(|it| it.contains("Sleeping"));
        let journal =
            fs::read_to_string(self.home.path(STATE).join("journal.jsonl")).unwrap_or_default();
        let last: Value =
            serde_json::from_str(journal.lines().next_back().unwrap_or("")).unwrap_or_default();
        has_looked
            && ["stop", "wait", "resume"].iter().any(|action| last["answer"]["action"] == *action)
    }

    /// Until `is_so`, or the runner calls the agent or exits.
    fn wait(&mut self, is_so: fn(&Self) -> bool) {
        let started = Instant::now();
        while self.runner.as_mut().is_some_and(|runner| runner.try_wait().unwrap().is_none())
            && !self.home.path("call").exists()
            && !is_so(self)
        {
            assert!(started.elapsed() < Duration::from_secs(60), "it hangs:\n{}", self.console());
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Moves the clock, with the cron job at each 23:00. The runner sees it if it `looks`.
    pub fn jump(&mut self, minutes: u64, is_awake: bool, looks: bool) {
        let end = self.minute + minutes;
        while self.minute < end {
            let evening = self.mails.len() as u64 * DAY + 23 * HOUR;
            let step = end.min(evening) - self.minute;
            (self.minute, self.awake) =
                (self.minute + step, self.awake + step * u64::from(is_awake));
            self.set_clock();
            if looks {
                self.wait(Self::has_looked);
            }
            if self.minute == evening {
                self.mails.push(self.mail());
            }
        }
    }

    pub fn pass(&mut self, minutes: u64) {
        self.jump(minutes, true, true);
    }

    /// The next call of the agent. While the runner sleeps, time passes up to the minute `until`.
    pub fn next_call(&mut self, until: u64) -> Option<AgentCall> {
        if self.runner.is_none() {
            self.start();
        }
        loop {
            self.wait(Self::is_asleep);
            if let Ok(text) = fs::read_to_string(self.home.path("call")) {
                fs::remove_file(self.home.path("call")).unwrap();
                let parts: Vec<_> = text.splitn(6, '\n').map(str::to_owned).collect();
                let [pid, agent, flags, line, row, prompt] = parts.try_into().unwrap();
                let sort = match flags.find('1') {
                    Some(flag) => [Sort::Probe, Sort::Refill, Sort::Review][flag],
                    None if line.is_empty() => Sort::Repair,
                    None => Sort::Row,
                };
                self.calls.push(AgentCall { pid, agent, sort, row, prompt, minute: self.minute });
                return self.calls.last().cloned();
            }
            if self.minute >= until {
                return None;
            }
            self.pass(5.min(until - self.minute));
        }
    }

    /// The next call, which must come within an hour.
    #[track_caller]
    pub fn call(&mut self) -> AgentCall {
        self.next_call(self.minute + HOUR).unwrap_or_else(|| panic!("no call:\n{}", self.console()))
    }

    /// The next call, in which the agent runs this script and exits 0.
    #[track_caller]
    pub fn unit(&mut self, script: &str) -> AgentCall {
        let call = self.call();
        let run = self.sh(script);
        assert_eq!(run.code, 0, "{run:?}");
        self.exit(&call, 5, 0);
        call
    }

    /// The next call, in which the agent does its row.
    #[track_caller]
    pub fn sound_unit(&mut self) -> AgentCall {
        let call = self.call();
        self.finish_row(&call);
        self.exit(&call, 5, 0);
        call
    }

    /// Whether so many minutes pass without a call.
    pub fn stands_for(&mut self, minutes: u64) -> bool {
        self.next_call(self.minute + minutes).is_none()
    }

    /// The files that are not committed, as git lists them.
    pub fn uncommitted(&self) -> String {
        self.sh("git status --porcelain -uall")
            .out
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Runs the last command in `message` that restores files.
    #[track_caller]
    pub fn restore(&self, message: &str) {
        let line = message.lines().rfind(|line| line.contains("git apply"));
        let line = line.unwrap_or_else(|| panic!("no command in {message}"));
        self.sh(&line[line.find("(cd ").or(line.find("git diff-tree")).unwrap()..]).is(0, "");
    }

    /// Has the agent run a shell command, and waits until it has.
    pub fn order(&mut self, call: &AgentCall, command: &str) {
        writeln!(self.orders, "{} {command}; : >\"$HOME/obeyed\"", call.pid).unwrap();
        self.wait(|machine| fs::remove_file(machine.home.path("obeyed")).is_ok());
    }

    /// Has the agent print `text`.
    pub fn say(&mut self, call: &AgentCall, text: &str) {
        self.home.write("words", format!("{text}\n"));
        self.order(call, r#"cat "$HOME/words""#);
    }

    /// The agent exits after so many minutes.
    pub fn exit(&mut self, call: &AgentCall, minutes: u64, status: i32) {
        self.pass(minutes);
        writeln!(self.orders, "{} exit {status}", call.pid).unwrap();
    }

    /// Ticks the row, with a file of its own, and commits all that the prompt does not name.
    pub fn finish_row(&self, call: &AgentCall) {
        self.write(&format!("work/{}", self.calls.len()), &call.row);
        self.edit(&format!("[ ] {}", call.row), &format!("[x] {}", call.row));
        self.commit(call);
    }

    pub fn commit(&self, call: &AgentCall) {
        let changed = self.sh("git status --porcelain -uall --no-renames").out;
        let paths = changed.lines().map(|line| &line[3..]);
        let own: Vec<_> =
            paths.filter(|path| *path == "QUEUE.md" || !call.prompt.contains(path)).collect();
        if !own.is_empty() {
            self.write(".git/message", call.row.lines().next().unwrap());
            self.sh(&format!(
                "git add -A -- {0} && git commit -qF .git/message -- {0}",
                own.join(" ")
            ))
            .is(0, "");
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.signal("KILL");
    }
}
