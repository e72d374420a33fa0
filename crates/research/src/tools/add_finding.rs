//! `add_finding`.

use model::{Flag, Origin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::Sources;
use store::research::{Activity, Evidence, Finding, Research};
use toolkit::{Resource, Session, ToolError};

use crate::text::quote::{self, Found, Missing};
use crate::text::{numbers, one_line};
use crate::{Workspace, plan, resources};

/// Record a claim with a quote, checked against its source.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// Its name
    section: Option<String>,
    /// What the quote shows
    claim: Option<String>,
    /// URI or dataset.table.rowid
    resource: Option<String>,
    /// Exact words, no gaps
    quote: Option<String>,
    /// Or an open question
    question: Option<String>,
    /// Number to correct
    finding: Option<u32>,
    /// Delete it
    #[serde(default)]
    remove: bool,
    /// Research id
    research: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    research: String,
    section: String,
    finding: u32,
    /// verified, unsourced or removed. Verified means that the quote is real, not that it proves the claim.
    status: &'static str,
    /// The source that a dataset row became.
    resource: Option<String>,
}

pub async fn run(workspace: &Workspace, session: &Session, input: Input) -> Result<Output, ToolError> {
    super::at_most(
        4000,
        "A claim, quote or question",
        [&input.claim, &input.quote, &input.question].into_iter().flatten(),
    )?;
    let research = workspace.open(session, input.research.as_deref()).await?;
    let (researches, id) = (workspace.researches(session), research.id.as_str());
    let unknown = |number| {
        ToolError::new("FINDING_NOT_FOUND", format!("{id} has no finding {number}"))
            .context("Leave finding out to add one. create_research_plan with research lists them")
    };
    let earlier = match input.finding {
        Some(number) => Some(researches.finding(id, number).await?.ok_or_else(|| unknown(number))?),
        None => None,
    };
    let (output, existed) = if input.remove {
        let Finding { number, section, .. } = earlier.ok_or_else(|| missing("finding", "It says which to remove"))?;
        let existed = researches.remove_finding(id, number).await?;
        (Output { research: id.to_owned(), section, finding: number, status: "removed", resource: None }, existed)
    } else {
        let cites_a_row = input.resource.as_deref().is_some_and(is_row);
        let finding = checked(workspace, session, &research, input, earlier).await?;
        let output = Output {
            research: id.to_owned(),
            section: finding.section.clone(),
            finding: finding.number,
            status: if finding.evidence.is_some() { "verified" } else { "unsourced" },
            resource: finding.evidence.as_ref().filter(|_| cites_a_row).map(|it| Sources::uri(&it.source)),
        };
        if finding.number == 0 {
            let number = researches.add_finding(id, finding).await?;
            (Output { finding: number.unwrap_or_default(), ..output }, number.map(|_| true))
        } else {
            (output, researches.correct_finding(id, finding).await?)
        }
    };
    if !workspace.found(session, id, existed).await? {
        return Err(unknown(output.finding));
    }
    resources::changed(session, &[resources::STATUS, resources::DATA, resources::SOURCES, resources::LOGS]);
    Ok(output)
}

fn missing(argument: &str, advice: &str) -> ToolError {
    ToolError::new("MISSING_ARGUMENT", format!("{argument} is required")).context(advice)
}

/// The finding that `input` describes. What a correction leaves out stays as it was.
async fn checked(
    workspace: &Workspace,
    session: &Session,
    research: &Research,
    input: Input,
    earlier: Option<Finding>,
) -> Result<Finding, ToolError> {
    let number = earlier.as_ref().map_or(0, |it| it.number);
    let (old_section, old_text, old_evidence) =
        earlier.map_or((None, None, None), |it| (Some(it.section), Some(it.claim), it.evidence));
    let section = input.section.or(old_section).ok_or_else(|| missing("section", "It is a section of the plan"))?;
    let section = plan::section(research, &section)?.name.clone();

    let gives_a_claim = input.claim.is_some() || input.resource.is_some() || input.quote.is_some();
    if input.question.is_some() && gives_a_claim {
        return Err(ToolError::invalid("An open question takes no claim, resource or quote"));
    }
    let (old_claim, old_question) = if old_evidence.is_some() { (old_text, None) } else { (None, old_text) };
    if let Some(question) = input.question.or(old_question.filter(|_| !gives_a_claim)) {
        return Ok(Finding { number, section, claim: one_line(&question), evidence: None });
    }

    let (old_source, old_quote) = old_evidence.as_ref().map(|it| (it.source.clone(), it.quote.clone())).unzip();
    let advice = "A finding has a claim, a resource and a quote. Give what has no source as question";
    let claim = one_line(&input.claim.or(old_claim).ok_or_else(|| missing("claim", advice))?);
    let keeps_evidence = input.resource.is_none() && input.quote.is_none();
    let resource = input.resource.or(old_source).ok_or_else(|| missing("resource", advice))?;
    let quote = input.quote.or(old_quote).ok_or_else(|| missing("quote", advice))?;
    let evidence = match old_evidence.filter(|_| keeps_evidence) {
        Some(evidence) => evidence,
        None => evidence(workspace, session, &research.id, resource.trim(), quote).await?,
    };
    let unquoted = numbers::not_in_quote(&claim, &evidence.quote);
    if !unquoted.is_empty() {
        let message = format!("The claim has {}, and the quote does not", unquoted.join(" and "));
        session.warn(ToolError::new("NUMBER_NOT_IN_QUOTE", message).context("The report will say so"));
    }
    Ok(Finding { number, section, claim, evidence: Some(evidence) })
}

fn is_row(resource: &str) -> bool {
    resource.contains('.') && !resource.contains("://")
}

async fn evidence(
    workspace: &Workspace,
    session: &Session,
    research: &str,
    resource: &str,
    quote: String,
) -> Result<Evidence, ToolError> {
    let (sources, subject) = (workspace.store.sources(), &session.caller().subject);
    let (source, Found { before, quote, after }) = if is_row(resource) {
        let row = resource.trim_start_matches("dataset:");
        let (origin, text) = workspace.datasets.row(session, row).await?;
        let (found, origin, text) = verify(session, origin, text, quote).await?;
        let (mut ids, _) = sources.keep_in(subject, Some(research), vec![workspace.new_source(origin, text)]).await?;
        let datasets = row.split('.').take(1).map(str::to_lowercase).collect();
        workspace.researches(session).record(research, Activity { datasets, ..Activity::default() }).await?;
        (ids.swap_remove(0), found)
    } else {
        let source = sources.get(subject, Sources::id_in(resource)).await?.ok_or_else(|| {
            ToolError::new(Resource::NOT_FOUND, format!("No saved source is {resource}"))
                .context("Give the resource field of a result; list_resources finds it")
        })?;
        (source.id, verify(session, source.origin, source.text, quote).await?.0)
    };
    Ok(Evidence { source, before, quote, after })
}

/// Finds the quote, and warns of what the source is flagged with. Gives the source back.
async fn verify(
    session: &Session,
    origin: Origin,
    text: String,
    quote: String,
) -> Result<(Found, Origin, String), ToolError> {
    let (located, origin, text) =
        session.blocking(move || (quote::locate(&origin.title, &text, &quote), origin, text)).await?;
    let found = located.map_err(|Missing { nearest }| {
        let advice = nearest.map_or("No passage is like it; is this the right resource?".to_owned(), |passage| {
            format!("Nearest passage: {passage}")
        });
        ToolError::new("QUOTE_NOT_FOUND", "The source does not have these words, so nothing was recorded")
            .context(advice)
    })?;
    for flag in &origin.flags {
        let (code, message) = match flag {
            Flag::Retracted => ("SOURCE_RETRACTED", "This source was retracted"),
            Flag::ExpressionOfConcern => ("SOURCE_OF_CONCERN", "This source has an expression of concern"),
            Flag::Corrected => ("SOURCE_CORRECTED", "This source has an erratum or a newer version"),
            Flag::Incomplete => ("SOURCE_INCOMPLETE", "This source is from an incomplete dataset"),
            Flag::Derived | Flag::Imported => continue,
        };
        session.warn(ToolError::new(code, message).context("The report will say so"));
    }
    Ok((found, origin, text))
}
