//! `create_research_plan`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::research::Research;
use toolkit::{Session, ToolError};
use unicode_normalization::UnicodeNormalization;

use crate::current::tidy_id;
use crate::plan::{self, FindingRow, Overview, SectionRow, Template};
use crate::text::one_line;
use crate::{Workspace, resources};

const MOST_SECTIONS: usize = 100;
const LONGEST_SLUG: usize = 24;

/// Start a research, or reopen one; with no arguments, list them. What you then read joins it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    /// Subject or question
    topic: Option<String>,
    /// Token, as topic
    token_name: Option<String>,
    /// Its ticker
    token_ticker: Option<String>,
    /// Stock sections
    template: Option<Template>,
    /// Own headings
    sections: Option<Vec<String>>,
    /// Id to reopen
    research: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    research: Option<String>,
    topic: Option<String>,
    status: Option<&'static str>,
    sections: Option<Vec<SectionRow>>,
    findings: Option<Vec<FindingRow>>,
    datasets: Option<Vec<String>>,
    research_count: Option<usize>,
    researches: Option<Vec<Overview>>,
}

impl From<&Research> for Output {
    fn from(research: &Research) -> Self {
        Self {
            research: Some(research.id.clone()),
            topic: Some(research.topic.clone()),
            status: Some(research.status().as_str()),
            sections: Some(plan::rows(research)),
            ..Self::default()
        }
    }
}

pub async fn run(workspace: &Workspace, session: &Session, input: Input) -> Result<Output, ToolError> {
    let token = plan::token_topic(input.token_name.as_deref(), input.token_ticker.as_deref());
    let titles = input.sections.unwrap_or_default();
    super::at_most(500, "topic", &input.topic)?;
    super::at_most(200, "A name", titles.iter().chain(&token))?;
    if titles.len() > MOST_SECTIONS {
        return Err(ToolError::invalid(format!("sections must be at most {MOST_SECTIONS} items")));
    }
    let template = input.template.or(token.is_some().then_some(Template::Token).filter(|_| titles.is_empty()));
    let topic = match (input.topic.as_deref().map(one_line), token) {
        (Some(topic), Some(token)) => Some(format!("{token}: {topic}")),
        (topic, token) => topic.or(token),
    };
    match (input.research, topic) {
        (None, Some(topic)) => create(workspace, session, &topic, template, &titles).await,
        (Some(id), None) if template.is_none() => reopen(workspace, session, &tidy_id(&id), titles).await,
        (Some(_), _) => Err(ToolError::invalid("research reopens one, and can be given only with sections to add")
            .context("Leave it out to start a new one")),
        (None, None) if template.is_none() && titles.is_empty() => {
            let all = workspace.overviews(session).await?;
            Ok(Output { research_count: Some(all.len()), researches: Some(all), ..Output::default() })
        }
        (None, None) => Err(ToolError::new("MISSING_ARGUMENT", "topic, or tokenName and tokenTicker, is required")),
    }
}

async fn create(
    workspace: &Workspace,
    session: &Session,
    topic: &str,
    template: Option<Template>,
    titles: &[String],
) -> Result<Output, ToolError> {
    let template = template.or(plan::own_sections(&[], titles).is_empty().then_some(Template::General));
    let mut sections = template.map(Template::sections).unwrap_or_default();
    sections.extend(plan::own_sections(&sections, titles));
    let (researches, kind) = (workspace.researches(session), template.map_or("own", Template::name));
    let research = loop {
        if let Some(research) = researches.create(&new_id(topic), topic, kind, sections.clone()).await? {
            break research;
        }
    };
    workspace.note(session, &research.id);
    resources::changed(session, &resources::ALL);
    warn_if_in_doubt(workspace, session).await?;
    Ok(Output::from(&research))
}

async fn reopen(workspace: &Workspace, session: &Session, id: &str, titles: Vec<String>) -> Result<Output, ToolError> {
    let researches = workspace.researches(session);
    let reopened = researches.reopen(id, move |research| plan::own_sections(&research.sections, &titles)).await?;
    workspace.found(session, id, reopened).await?;
    let contents = workspace.found(session, id, researches.contents(id).await?).await?;
    workspace.note(session, id);
    resources::changed(session, &resources::ALL);
    warn_if_in_doubt(workspace, session).await?;
    let findings = contents.findings.into_iter().map(|finding| FindingRow { quote: None, ..finding.into() });
    Ok(Output { findings: Some(findings.collect()), datasets: Some(contents.datasets), ..(&contents.research).into() })
}

async fn warn_if_in_doubt(workspace: &Workspace, session: &Session) -> Result<(), ToolError> {
    let open = workspace.candidates(session).await?;
    if open.len() > 1 {
        let message = "Give research in each call. What other tools read joins none of them until it is cited";
        session.warn(ToolError::new("SEVERAL_RESEARCHES", message).context(open.join(", ")));
    }
    Ok(())
}

/// The topic's first words, and random digits so that the id of a deleted research does not come to mean another.
fn new_id(topic: &str) -> String {
    let ascii: String =
        topic.nfd().filter(|c| c.is_ascii() || !unicode_normalization::char::is_combining_mark(*c)).collect();
    let mut id = String::new();
    for word in ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if id.len() + word.len() > LONGEST_SLUG {
            break;
        }
        id = id + &word.to_ascii_lowercase() + "-";
    }
    format!("{}{:05x}", if id.is_empty() { "research-" } else { &id }, fastrand::u32(..1 << 20))
}
