//! `sourcebook token`.

use std::process::ExitCode;
use std::time::Duration;

use toolkit::mcp::Endpoint;
use toolkit::{ToolError, cli};

use crate::app::App;

#[derive(clap::Args)]
pub struct Flags {
    /// Whose researches, sources and datasets the token opens
    #[arg(long)]
    subject: String,
    /// Scopes to grant, comma-separated [default: those of every tool]
    #[arg(long, visible_alias = "scope", value_delimiter = ',')]
    scopes: Vec<String>,
    /// How long it lasts: a number and s, m, h or d
    #[arg(long, default_value = "30d", value_parser = lifetime)]
    expires_in: Duration,
}

pub fn run(app: &App, flags: Flags) -> Result<ExitCode, ToolError> {
    let authority = app.settings.team.jwt_authority()?;
    let mut known = app.registry()?.scopes();
    let mut scopes: Vec<_> = flags.scopes.iter().flat_map(|it| it.split_whitespace()).map(str::to_owned).collect();
    if flags.scopes.is_empty() {
        scopes.clone_from(&known);
    }
    known.push(Endpoint::METRICS_SCOPE.to_owned());
    if let Some(unknown) = scopes.iter().find(|scope| !known.contains(scope)) {
        let message = format!("Nothing needs the scope {unknown}");
        return Err(ToolError::invalid(message).context(format!("The scopes are {}", known.join(", "))));
    }
    Ok(cli::print(&authority.mint(&flags.subject, &scopes, flags.expires_in)?))
}

fn lifetime(text: &str) -> Result<Duration, String> {
    let seconds = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)].into_iter().find_map(|(unit, seconds)| {
        let count: u32 = text.trim().strip_suffix(unit)?.parse().ok().filter(|count| *count > 0)?;
        Some(u64::from(count) * seconds)
    });
    seconds.map(Duration::from_secs).ok_or_else(|| "it must be a number and s, m, h or d, such as 12h".into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_lifetime_is_a_count_and_one_unit(count in 1..=u32::MAX, other in "[a-ce-gi-lé.-]{0,3}") {
            let seconds = |unit: &str| super::lifetime(&format!(" {count}{unit}")).ok().map(|it| it.as_secs());
            let expected = [1, 60, 3600, 86_400].map(|each| Some(u64::from(count) * each));
            prop_assert_eq!(["s", "m", "h", "d"].map(seconds), expected);
            prop_assert_eq!(seconds(&other), None);
        }
    }
}
