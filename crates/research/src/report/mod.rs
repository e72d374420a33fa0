//! A research as a report: what it says, and a renderer for each format.

mod content;
mod html;
mod markdown;

use cite::Style;
pub use content::{Report, flag_label};
use schemars::JsonSchema;
use serde::Deserialize;
use toolkit::{Session, ToolError};

use crate::Workspace;

/// Every report says what was checked, and what was not.
const METHOD: &str = "Each quote was checked to occur in its source, as saved at the time given. \
    Whether it proves the claim is for the reader to judge.";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Markdown,
    Html,
    Bibtex,
    Ris,
    Json,
}

impl Format {
    pub(crate) const ALL: [Self; 5] = [Self::Markdown, Self::Html, Self::Bibtex, Self::Ris, Self::Json];

    /// Its name, its extensions and its media type.
    fn facts(self) -> (&'static str, &'static [&'static str], &'static str) {
        match self {
            Self::Markdown => ("markdown", &["md", "markdown"], "text/markdown"),
            Self::Html => ("html", &["html", "htm"], "text/html"),
            Self::Bibtex => ("bibtex", &["bib"], "text/x-bibtex"),
            Self::Ris => ("ris", &["ris"], "text/plain"),
            Self::Json => ("json", &["json"], "application/json"),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.facts().0
    }

    pub(crate) fn extension(self) -> &'static str {
        self.facts().1[0]
    }

    pub(crate) fn media_type(self) -> &'static str {
        self.facts().2
    }

    pub(crate) fn of_file(name: &str) -> Option<Self> {
        let extension = name.trim().rsplit_once('.')?.1.to_ascii_lowercase();
        Self::ALL.into_iter().find(|format| format.facts().1.contains(&extension.as_str()))
    }
}

impl Workspace {
    pub(crate) async fn report(&self, session: &Session, id: &str) -> Result<Report, ToolError> {
        let contents = self.found(session, id, self.researches(session).contents(id).await?).await?;
        session.blocking(move || Report::new(contents)).await?
    }
}

impl Report {
    /// The references that a file of this format holds. A dataset is nothing that a reference manager could lead to.
    pub fn references_in(&self, format: Format) -> impl Iterator<Item = &content::Reference> {
        let is_for_a_manager = matches!(format, Format::Bibtex | Format::Ris);
        self.references.iter().filter(move |it| !(is_for_a_manager && it.origin.source.url.starts_with("dataset:")))
    }

    pub fn render(&self, format: Format) -> Result<String, ToolError> {
        let entries = |style| {
            let entries = self.references_in(format).map(|it| cite::Reference::from(&it.origin).format(style) + "\n\n");
            entries.collect::<indexmap::IndexSet<_>>().into_iter().collect()
        };
        match format {
            Format::Markdown => Ok(markdown::render(self)),
            Format::Html => html::render(self),
            Format::Bibtex => Ok(entries(Style::Bibtex)),
            Format::Ris => Ok(entries(Style::Ris)),
            Format::Json => serde_json::to_string_pretty(self).map_err(ToolError::internal),
        }
    }
}

fn date_and_time(time: jiff::Timestamp) -> String {
    time.strftime("%F %R UTC").to_string()
}
