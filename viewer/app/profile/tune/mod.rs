//! `crumple profile tune`: fits the settings to this machine, and writes them as a profile.

mod gauge;
mod knobs;
mod report;
mod search;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use crumple_console::{Assignment, ConfigFiles, Host, Priority, Reply, TextFile, write_atomically};
use indicatif::{ProgressBar, ProgressStyle};

use self::gauge::Gauge;
use self::knobs::Knob;
use self::search::Findings;
use crate::app::cli::{Options, Source};
use crate::app::folders::Folders;
use crate::app::launch::{Launch, Purpose};
use crate::app::output::print_line;
use crate::app::{App, config};

/// Starts each file that tuning writes, and so marks those that it may write again.
const HEADER: &str =
    "; Written by `crumple profile tune`, which replaces this file while this line is here.";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The frame time to meet, in milliseconds
    #[arg(long, value_name = "T", value_parser = milliseconds)]
    target_ms: f64,
    /// The name of the profile to write
    #[arg(long, default_value = "Tuned", value_parser = profile_name)]
    name: String,
    /// The file to write [default: TunedProfile.ini in the project, or else with the user's
    /// settings; both load by themselves]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Reply> {
    let Arguments { source, target_ms, name, .. } = arguments;
    let path = destination(arguments, options)?;
    let mut app = Launch::new(source.or_default(), options, Purpose::Batch).finish(None)?;
    // The profile is for every player, and replaces the one in use.
    for priority in [Priority::User, Priority::DeviceProfile] {
        app.console.cvars.replace_layer(priority, &[]);
    }
    for answer in options.exec.iter().flat_map(|line| app.execute(line)) {
        answer.0.map_err(anyhow::Error::msg)?;
    }
    let mut knobs = knobs::find(&app.console.cvars);
    knobs.retain_mut(|knob| knob.keep_what(|set| is_given(&mut app, set)));
    let findings = measure(&mut app, &knobs, *target_ms)?;
    let mut reply = report::report(&knobs, &findings, *target_ms);
    if findings.cost.ms > *target_ms {
        if !options.json {
            print_line(&reply.text)?;
        }
        let fastest = findings.cost.ms;
        bail!(
            "the target of {target_ms} ms cannot be met: the fastest settings take {fastest:.2} ms, so no profile was written"
        );
    }

    let lowered = knobs::lowered(&knobs, &findings.rungs);
    write_atomically(&path, profile_text(&app, name, &lowered, &reply.text))?;
    reply.text +=
        &format!("\nthat meets {target_ms} ms: wrote the profile {name} to {}", path.display());
    let cvars: serde_json::Value = lowered.into_iter().map(|set| (set.name, set.text)).collect();
    Ok(reply
        .with("name", name.as_str())
        .with("path", path.display().to_string())
        .with("cvars", cvars))
}

/// Checked before measuring, which takes minutes.
fn destination(arguments: &Arguments, options: &Options) -> Result<PathBuf> {
    let usual = || {
        Some(options.project.clone().or(Folders::find().config)?.join(ConfigFiles::TUNED_PROFILE))
    };
    let path = arguments
        .out
        .clone()
        .or_else(usual)
        .context("there is no home folder; name a file with --out")?;
    ensure!(
        is_replaceable(&path)?,
        "{} was not written by tune; name another file with --out",
        path.display()
    );
    Ok(path)
}

fn is_replaceable(path: &Path) -> Result<bool> {
    Ok(!path.exists()
        || TextFile::read(path)?.text().lines().next().is_none_or(|first| first == HEADER))
}

/// Whether the device gives a value as it is asked for.
fn is_given(app: &mut App, set: Assignment) -> bool {
    app.console.cvars.replace_layer(Priority::DeviceProfile, std::slice::from_ref(&set));
    app.apply_settings();
    let is_given = app.console.cvars.find(&set.name).is_some_and(|it| it.effective().is_none());
    app.console.cvars.replace_layer(Priority::DeviceProfile, &[]);
    is_given
}

fn measure(app: &mut App, knobs: &[Knob], target_ms: f64) -> Result<Findings> {
    let ladders: Vec<_> = knobs.iter().map(|knob| knob.ladder.len()).collect();
    // Each step alone, and about as many measurements again to combine them.
    let bar = ProgressBar::new(2 * ladders.iter().map(|rungs| *rungs as u64 - 1).sum::<u64>());
    bar.set_style(ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left: {wide_msg}")?);
    app.apply_settings();
    let gauge = Gauge::new(app)?;
    ensure!(app.standing_errors().is_empty(), "a file has errors, so the times would mislead");
    let findings = search::search(&ladders, target_ms, |rungs| {
        let lowered = knobs::lowered(knobs, rungs);
        bar.set_message(
            lowered.iter().map(|set| format!("{}={} ", set.name, set.text)).collect::<String>(),
        );
        app.console.cvars.replace_layer(Priority::DeviceProfile, &lowered);
        app.apply_settings();
        let cost = gauge.measure(app)?;
        if Some(bar.position() + 1) >= bar.length() {
            bar.inc_length(1);
        }
        bar.inc(1);
        Ok(cost)
    });
    bar.finish_and_clear();
    findings
}

/// The profile, with what else was in force while measuring: `--set` values and the device's locks.
fn profile_text(app: &App, name: &str, lowered: &[Assignment], report: &str) -> String {
    let (cvars, device) = (&app.console.cvars, config::device(app.renderer.device()));
    let mut pinned = cvars.layer(Priority::Commandline);
    pinned.retain(|set| cvars.declaration(&set.name).is_some_and(|it| !it.flags.sim));
    let [width, height] = app.size;
    let subject = format!("{} at {width}x{height} on {}", app.source.display(), device.name);

    let mut lines = vec![HEADER.to_owned()];
    lines.extend(subject.lines().chain(report.lines()).map(|line| format!("; {line}")));
    lines.push(format!("\n[{name} DeviceProfile]\nBaseProfileName="));
    lines.extend(lowered.iter().chain(&pinned).map(|set| set.profile_line(false)));
    lines.extend(cvars.layer(Priority::DeviceLock).iter().map(|set| set.profile_line(true)));
    lines.push(format!("\n[DeviceMatchingRules]\n{}\n", device.rule_for(name)));
    lines.join("\n")
}

fn milliseconds(text: &str) -> Result<f64, &'static str> {
    let time =
        text.trim_end_matches("ms").parse().ok().filter(|ms: &f64| ms.is_finite() && *ms > 0.0);
    time.ok_or("expected a time above 0, such as 16.6")
}

fn profile_name(text: &str) -> Result<String, &'static str> {
    let is_name = !text.is_empty()
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    is_name.then(|| text.to_owned()).ok_or("expected letters, digits, _ and -")
}
