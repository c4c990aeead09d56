//! The loop and the night's check for cron, systemd and launchd. For a project in the settings, they
//! name no value from there, so that a later change takes effect.

use std::path::Path;

use anyhow::{Result, ensure};

use super::fill::{fill, only, program, text};
use super::known_agent::KnownAgent;
use super::settings::Values;
use super::settings::file::{self, PATH_VARIABLE, SettingsFile};
use super::settings::lasting::LoopSettings;
use super::settings::project::Project;
use crate::escape::{shell_word, systemd, xml};
use crate::report::words::join;

/// Run again, it replaces its own line.
pub const INSTALL_CRON: &str =
    "(crontab -l | grep -v '# refill-loop$'; refill-loop --print cron) | crontab -";
const MAIL: &str = r#"mail -s "$REFILL_LOOP_SUBJECT" "$(id -un)""#;
const SYSTEMD: [&str; 3] = [
    include_str!("../../samples/systemd/refill-loop.service"),
    include_str!("../../samples/systemd/queue-forecast.service"),
    include_str!("../../samples/systemd/queue-forecast.timer"),
];
const LAUNCHD: [&str; 2] = [
    include_str!("../../samples/launchd/refill-loop.plist"),
    include_str!("../../samples/launchd/queue-forecast.plist"),
];

pub struct Services<'a> {
    project: &'a Project,
    /// The flags that were typed, with the settings at the top if the project is not listed.
    values: Values,
    given: &'a Values,
    /// The settings apply, and list some project.
    has_projects: bool,
    /// The settings file, if a service would not find it by itself.
    config: Option<String>,
}

impl<'a> Services<'a> {
    pub fn new(
        project: &'a Project,
        file: Option<&SettingsFile>,
        given: &'a Values,
    ) -> Result<Self> {
        let has_projects = file.is_some_and(|file| !file.projects.is_empty());
        let is_elsewhere =
            [PATH_VARIABLE, "XDG_CONFIG_HOME"].iter().any(|name| std::env::var_os(name).is_some());
        let config = (has_projects && is_elsewhere).then(|| text(&file::path()?)).transpose()?;
        let mut values =
            if project.dir.is_some() { given.clone() } else { project.values.clone().under(given) };
        values.make_paths_absolute()?;
        Ok(Self { project, values, given, has_projects, config })
    }

    /// For all projects, or else for this one's queue. Cron itself mails what is printed.
    fn night_command(&self, for_all: bool, is_for_cron: bool) -> Result<Vec<String>> {
        let values = if for_all { self.given } else { &self.values };
        let state = values.first("state");
        ensure!(
            !for_all || state.is_none(),
            "one check serves all projects; keep --state with --init"
        );
        let mut words = vec![program("queue-forecast")?];
        words.extend(match for_all {
            true => vec!["--all".to_owned(), "--send".to_owned()],
            false => vec![text(&self.project.input.path)?],
        });
        let notify = values.first("notify").or((!for_all && !is_for_cron).then_some(MAIL));
        for (flag, value) in [("--state", state), ("--format", Some("brief")), ("--notify", notify)]
        {
            words.extend(value.into_iter().flat_map(|value| [flag, value]).map(str::to_owned));
        }
        words.push("--quiet".to_owned());
        Ok(words)
    }

    fn loop_command(&self) -> Result<Vec<String>> {
        let (mut values, mut words) = (self.values.clone(), vec![program("refill-loop")?]);
        if self.project.dir.is_some() {
            words.push("--start".to_owned());
        } else {
            words.push(text(&self.project.input.path)?);
            let claude = KnownAgent::Claude.line().split(' ').map(str::to_owned).collect();
            values.0.entry("notify".to_owned()).or_insert(vec![MAIL.to_owned()]);
            values.0.entry("run".to_owned()).or_insert(claude);
        }
        Ok([words, values.arguments::<LoopSettings>()].concat())
    }

    pub fn cron(&self) -> Result<String> {
        only(self.given, &["notify", "state"])?;
        let words = self.night_command(self.has_projects, true)?;
        ensure!(!words.concat().contains('\n'), "a crontab line can't hold a line break");
        let config = self.config.iter().map(|path| format!("{PATH_VARIABLE}={}", shell_word(path)));
        let command = join(config.chain(words.iter().map(|word| shell_word(word).into())), " ");
        // An unescaped % ends the command.
        let job = format!("0 23 * * * {}", command.replace('%', r"\%"));
        Ok(match (self.has_projects, self.values.first("notify")) {
            (true, _) => format!("{job} # refill-loop\n"),
            (_, Some(_)) => format!("{job} >/dev/null\n"),
            _ => format!("CONTENT_TYPE=\"text/plain; charset=utf-8\"\n{job}\n"),
        })
    }

    pub fn systemd(&self) -> Result<String> {
        // In an assignment, and in the program's own path, a $ is taken as it stands.
        let literal = |word: &str| systemd(word).replace("$$", "$");
        let assignment = |name: &str, value: &str| literal(&format!("{name}={value}")) + " ";
        let command = |words: &[String]| {
            let quote =
                |(at, word): (_, &String)| if at == 0 { literal(word) } else { systemd(word) };
            join(words.iter().enumerate().map(quote), " ")
        };
        self.fill(&SYSTEMD.join("\n"), command, assignment, |folder| folder.replace('%', "%%"))
    }

    pub fn launchd(&self) -> Result<String> {
        let entry = |name: &str, value: &str| {
            format!("\n    <key>{name}</key><string>{}</string>", xml(value))
        };
        let command = |words: &[String]| {
            words.iter().map(|word| format!("\n    <string>{}</string>", xml(word))).collect()
        };
        self.fill(&LAUNCHD.concat(), command, entry, xml)
    }

    fn fill(
        &self,
        sample: &str,
        command: impl Fn(&[String]) -> String,
        variable: impl Fn(&str, &str) -> String,
        escape_folder: impl Fn(&str) -> String,
    ) -> Result<String> {
        let (name, is_listed) = (service_name(&self.project.name()), self.project.dir.is_some());
        // A service finds the agent where this shell does, and has its time zone and its language.
        let inherited = ["PATH", "TZ", "LANG"].map(|name| (name, std::env::var(name).ok()));
        let variables = inherited.into_iter().chain([(PATH_VARIABLE, self.config.clone())]);
        let variables: String =
            variables.filter_map(|(name, it)| Some(variable(name, &it?))).collect();
        let folder = self.project.dir.as_deref().unwrap_or(Path::new("."));
        let suffix = if is_listed { String::new() } else { format!("-{name}") };
        let values = [
            ("LOOP_COMMAND", command(&self.loop_command()?)),
            ("NIGHT_COMMAND", command(&self.night_command(is_listed, false)?)),
            ("VARIABLES", variables.trim_end().to_owned()),
            ("FOLDER", escape_folder(&text(folder)?)),
            ("FORECAST", format!("queue-forecast{suffix}")),
            ("NAME", name),
        ];
        Ok(fill(sample, &values))
    }
}

/// A name that is not plain is told from others by a hash.
fn service_name(project: &str) -> String {
    let parts = project.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let plain = join(parts.filter(|part| !part.is_empty()), "-");
    match plain == project {
        true => plain,
        false => format!("{plain}_{:06x}", xxhash_rust::xxh3::xxh3_64(project.as_bytes()) >> 40),
    }
}
