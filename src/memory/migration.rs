//! Reads a record of any version. Releases 1.0.0 and 2.0.0 wrote versions 1 and 2.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{Changes, Ending, Origin, Outcome, Record, RecordedUnit, VERSION, Work};
use crate::exit::Exit;

impl Record {
    /// Reads one line of any version up to today's. A line that is no record gives `None`.
    ///
    /// # Errors
    /// A record of a newer version is refused.
    pub fn parse(line: &[u8]) -> Result<Option<Self>> {
        let record = serde_json::from_slice::<Self>(line).ok();
        if let Some(record) = record.filter(|record| record.version == VERSION) {
            return Ok(Some(record));
        }
        let json: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        let version = json["version"].as_u64().unwrap_or(0);
        ensure!(
            version <= VERSION,
            "written by a newer release (format version {version}); upgrade refill-loop"
        );
        Ok(if (1..VERSION).contains(&version) { upgrade(json) } else { None })
    }
}

/// The record in today's form. One of version 1 has no `ended`: see [`version_1_ending`].
fn upgrade(mut record: Value) -> Option<Record> {
    let old = Some(record["answer"].clone()).filter(Value::is_object)?;
    let (task, row) = (&old["task"], &old["task"]["row"]);
    let unit = |work: Value, id: &Value| {
        let kind = old.get("kind").cloned().unwrap_or("judgment".into());
        json!({"action": "unit", "work": work, "kind": kind, "row": id, "retry": row["retry"],
            "text": old["text"].as_str().unwrap_or(""), "line": old["line"], "until": old["until"]})
    };
    record["answer"] = match old["action"].as_str()? {
        "row" => unit("row".into(), &old["id"]),
        "refill" => unit("refill".into(), &Value::Null),
        "repair" => unit(json!({"repair": "conflict"}), &Value::Null),
        "unit" if row.is_object() => unit("row".into(), &row["id"]),
        "unit" if task["refill"].is_object() => unit("refill".into(), &task["refill"]["generator"]),
        "unit" => unit(task.clone(), &Value::Null),
        "stop" => json!({"action": "stop", "for": old["brake"], "repair": old["damage"],
            "count": old["count"].as_u64().unwrap_or(0), "until": old["until"], "line": old["line"]}),
        "wait" if old["for"].is_null() => {
            json!({"action": "wait", "for": "worker", "other": null, "until": record["time"]})
        }
        _ => old.clone(),
    };
    if record["wiped"] == true {
        record["file"] = "wiped".into();
    }
    if let Some(status) = record["ended"]["exit"].as_i64() {
        record["ended"]["exit"] = json!(match record["ended"]["outcome"] == "interrupted" {
            true => Exit::Interrupted,
            false => Exit::from_status(status.try_into().ok()?),
        });
    }
    if let Some(line) = record["ended"].get("last_line").cloned() {
        record["ended"]["heard"] = json!({"message": line});
    }
    serde_json::from_slice(record.to_string().as_bytes()).ok()
}

/// How `unit` ended, going by the `changes` that its worker's next call saw.
pub fn version_1_ending(unit: &RecordedUnit, changes: Option<&Changes>) -> Ending {
    let was_reset = |changes: &Changes| unit.row().is_some_and(|id| changes.reset.contains(&id));
    let has_plan = |changes: &Changes| changes.opened.iter().any(|it| it.origin == Origin::Refill);
    let outcome = match (unit.handout.work, changes) {
        _ if unit.row_closed => Outcome::Done,
        (Work::Repair(_), Some(_)) => Outcome::Repaired,
        (work, Some(changes))
            if has_plan(changes) && (work == Work::Refill || was_reset(changes)) =>
        {
            Outcome::Planned { as_generator: false }
        }
        (_, Some(changes)) if was_reset(changes) => Outcome::SetAside { waits_for: None },
        _ => Outcome::NoResult,
    };
    Ending { outcome, exit: Exit::SUCCESS, heard: None, commits: Default::default() }
}
