//! Commands about the device profile and the user's saved settings.

use serde_json::Value;

use super::cvars::layer_fields;
use crate::config::save;
use crate::{Args, Command, Cvars, Host, Outcome, Priority, Reply};

pub(super) fn commands<H: Host>() -> Vec<Command<H>> {
    vec![
        Command::new(
            "profile",
            "[PROFILE|--auto]",
            "Shows the device profile, why it was picked and which of its values are masked; or switches to another, or back to the one that the rules pick.",
            profile,
        ),
        Command::new(
            "saveconfig",
            "[CVAR...]",
            "Saves the cvars named, or else the binds, aliases and cvars flagged as saved that were changed at the console.",
            save,
        ),
    ]
}

fn profile<H: Host>(host: &mut H, args: &Args) -> Outcome {
    let mut warning = None;
    if let Some(name) = args.get(0) {
        let console = host.console();
        warning = console
            .config
            .switch_profile(&mut console.cvars, Some(name).filter(|name| *name != "--auto"))?;
        host.apply_settings();
    }
    let console = host.console();
    let Some(active) = &console.config.active else {
        return Ok(Reply::new("no device profile is in use")
            .with("name", Value::Null)
            .with("masked", Value::Array(vec![])));
    };
    let rule = active.rule.as_ref().map(|rule| format!("{}: {}", rule.origin, rule.condition()));
    let reason = rule
        .as_ref()
        .map_or("chosen by name".to_owned(), |rule| format!("picked by the rule at {rule}"));
    let lineage = active
        .profile
        .ancestors
        .iter()
        .map(|ancestor| format!(" < {ancestor}"))
        .collect::<String>();
    let (lines, rows): (Vec<_>, Vec<_>) =
        masked(&console.cvars).map(|row| (row.text, row.fields)).unzip();
    Ok(Reply::lines(
        [format!("{}{lineage}, {reason}", active.profile.name)].into_iter().chain(lines),
    )
    .with("name", active.profile.name.as_str())
    .with("parents", active.profile.ancestors.clone())
    .with("rule", rule)
    .with("masked", rows)
    .warn(warning))
}

/// The profile's values that a stronger layer hides.
fn masked(cvars: &Cvars) -> impl Iterator<Item = Reply> {
    cvars.declared().filter_map(|(cvar, _)| {
        let is_profile =
            |priority| matches!(priority, Priority::DeviceProfile | Priority::DeviceLock);
        let winner = Some(cvar.winner()).filter(|winner| !is_profile(winner.priority))?;
        let own = cvar.layers().iter().find(|layer| is_profile(layer.priority))?;
        let text = format!(
            "  {} = {} is masked by {} ({})",
            cvar.name(),
            own.value,
            winner.value,
            winner.source()
        );
        let row = Reply { fields: layer_fields(winner), ..Reply::new(text) };
        Some(row.with("name", cvar.name()).with("profile_value", own.value.to_json()))
    })
}
