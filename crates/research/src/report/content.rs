//! What a report says, whatever its format. Serialised, it is the JSON export and the data of the HTML template.

use std::collections::HashMap;

use base64::Engine;
use indexmap::{IndexMap, IndexSet};
use jiff::Timestamp;
use model::{Flag, Origin, Source};
use serde::Serialize;
use store::research::{self, Contents, Evidence, Image, Status};
use store::{SourceSummary, Sources};
use toolkit::ToolError;

use crate::text::numbers;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub research: String,
    pub topic: String,
    pub status: &'static str,
    pub created_at: Timestamp,
    pub exported_at: Timestamp,
    /// One line on its size and progress.
    pub summary: String,
    /// What a reader must know to judge it.
    pub notices: Vec<String>,
    pub finding_count: usize,
    pub sections: Vec<Section>,
    /// Those that belong to no cited source.
    pub figures: Vec<Figure>,
    pub references: Vec<Reference>,
    pub datasets: Vec<String>,
}

#[derive(Serialize)]
pub struct Section {
    pub name: String,
    pub title: String,
    pub status: &'static str,
    pub unfinished: bool,
    pub claims: Vec<Claim>,
    pub questions: Vec<Question>,
    pub figures: Vec<Figure>,
}

/// The findings of a section that make the same claim.
#[derive(Serialize)]
pub struct Claim {
    pub claim: String,
    pub cautions: IndexSet<String>,
    /// Which of its sources are not an upstream's own record.
    pub notes: IndexSet<String>,
    pub citations: Vec<Citation>,
}

#[derive(Serialize)]
pub struct Citation {
    pub finding: u32,
    pub reference: usize,
    pub resource: String,
    #[serde(flatten)]
    pub source: Source,
    pub before: String,
    pub quote: String,
    pub after: String,
}

#[derive(Serialize)]
pub struct Question {
    pub finding: u32,
    pub question: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Figure {
    pub caption: String,
    pub source: Option<Source>,
    pub data_url: String,
}

/// One document, however often and through whichever tools it was read.
#[derive(Serialize)]
pub struct Reference {
    pub number: usize,
    /// In APA style, or the title if no more is known.
    pub text: String,
    pub cautions: Vec<&'static str>,
    pub notes: Vec<&'static str>,
    #[serde(flatten)]
    pub origin: Origin,
}

pub fn flag_label(flag: Flag) -> &'static str {
    match flag {
        Flag::Retracted => "Retracted",
        Flag::ExpressionOfConcern => "Expression of concern",
        Flag::Corrected => "Has a correction",
        Flag::Derived => "Computed, not published",
        Flag::Imported => "From an imported file",
        Flag::Incomplete => "From an incomplete dataset",
    }
}

/// Whether a flag tells what kind of source it is, and casts no doubt on it.
fn is_note(flag: &Flag) -> bool {
    matches!(flag, Flag::Derived | Flag::Imported)
}

/// Whether an address may become a link. Others, such as `javascript:` and `dataset:`, stay text.
pub fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

impl Report {
    pub fn new(Contents { research, findings, cited, datasets, images }: Contents) -> Result<Self, ToolError> {
        let finding_count = findings.len();
        let mut by_section: HashMap<String, Vec<research::Finding>> = HashMap::new();
        findings.into_iter().for_each(|finding| by_section.entry(finding.section.clone()).or_default().push(finding));
        let mut builder = Builder::new(&cited, images);
        let section = |it: &research::Section| builder.section(it, by_section.remove(&it.name).unwrap_or_default());
        let sections = research.sections.iter().map(section).collect::<Result<Vec<_>, _>>()?;
        let Builder { cited_documents, images, .. } = builder;
        let references: Vec<_> = (1..).zip(cited_documents.into_values()).map(reference).collect();

        let questions: usize = sections.iter().map(|section| section.questions.len()).sum();
        let counts =
            [(finding_count - questions, "finding"), (references.len(), "reference"), (questions, "open question")];
        let counts = counts.map(|(n, noun)| format!("{n} {noun}{}", if n == 1 { "" } else { "s" })).join(", ");
        Ok(Self {
            summary: format!("{} sections completed. {counts}.", crate::plan::progress(&research)),
            notices: notices(&cited, &references),
            status: research.status().as_str(),
            research: research.id,
            topic: research.topic,
            created_at: research.created_at,
            exported_at: model::whole_seconds(Timestamp::now()),
            finding_count,
            sections,
            figures: images.into_iter().map(figure).collect(),
            references,
            datasets,
        })
    }
}

/// A published document is known by its address. Computed results and imported files may share one.
fn document_key(source: &SourceSummary) -> &str {
    let Origin { source: Source { url, .. }, flags, .. } = &source.origin;
    if is_web_address(url) && !flags.contains(&Flag::Derived) { url } else { &source.id }
}

struct Builder<'a> {
    sources: HashMap<&'a str, &'a SourceSummary>,
    /// The fullest origin of each document, with the flags of all its copies.
    documents: HashMap<&'a str, Origin>,
    /// In order of first citation.
    cited_documents: IndexMap<&'a str, Origin>,
    /// Those not yet placed in a section.
    images: Vec<Image>,
}

impl<'a> Builder<'a> {
    fn new(cited: &'a [SourceSummary], images: Vec<Image>) -> Self {
        let mut fullest_first: Vec<_> = cited.iter().collect();
        fullest_first.sort_by_key(|it| std::cmp::Reverse((it.origin.citation.is_some(), it.chars)));
        let mut documents: HashMap<&str, Origin> = HashMap::new();
        for source in fullest_first {
            let flags = &mut documents.entry(document_key(source)).or_insert_with(|| source.origin.clone()).flags;
            let others: Vec<_> = source.origin.flags.iter().filter(|flag| !flags.contains(flag)).collect();
            flags.extend(others);
        }
        let sources = cited.iter().map(|source| (source.id.as_str(), source)).collect();
        Self { sources, documents, cited_documents: IndexMap::new(), images }
    }

    fn section(&mut self, plan: &research::Section, findings: Vec<research::Finding>) -> Result<Section, ToolError> {
        let (mut questions, mut figures) = (Vec::new(), Vec::new());
        let mut by_claim: IndexMap<String, Vec<(u32, Evidence)>> = IndexMap::new();
        for research::Finding { number, claim, evidence, .. } in findings {
            let Some(evidence) = evidence else {
                questions.push(Question { finding: number, question: claim });
                continue;
            };
            // An image goes where its own source is first cited, or else the page that it is from.
            let url = self.sources.get(evidence.source.as_str()).map(|source| &source.origin.source.url);
            let belongs = |image: &mut Image| match image.source.as_deref().filter(|id| self.sources.contains_key(id)) {
                Some(id) => id == evidence.source,
                None => image.credit.as_ref().map(|credit| &credit.url) == url,
            };
            figures.extend(self.images.extract_if(.., belongs).map(figure));
            by_claim.entry(claim).or_default().push((number, evidence));
        }
        Ok(Section {
            name: plan.name.clone(),
            title: plan.title.clone(),
            status: plan.status.as_str(),
            unfinished: plan.status != Status::Completed,
            claims: by_claim.into_iter().map(|(claim, all)| self.claim(claim, all)).collect::<Result<_, _>>()?,
            questions,
            figures,
        })
    }

    fn claim(&mut self, claim: String, evidence: Vec<(u32, Evidence)>) -> Result<Claim, ToolError> {
        let (mut cautions, mut notes, mut citations) = (IndexSet::new(), IndexSet::new(), Vec::new());
        let has_one_source = evidence.len() == 1;
        for (finding, Evidence { source, before, quote, after }) in evidence {
            let kept =
                *self.sources.get(source.as_str()).ok_or_else(|| store::Error::damaged("a cited source has gone"))?;
            let key = document_key(kept);
            let entry = self.cited_documents.entry(key);
            let reference = entry.index() + 1;
            let document = entry.or_insert_with(|| self.documents[key].clone());
            for flag in document.flags.iter().filter(|flag| **flag != Flag::Corrected) {
                let labels = if is_note(flag) { &mut notes } else { &mut cautions };
                let label = flag_label(*flag);
                labels.insert(if has_one_source { label.to_owned() } else { format!("{label}: [{reference}]") });
            }
            let (resource, source) = (Sources::uri(&source), kept.origin.source.clone());
            citations.push(Citation { finding, reference, resource, source, before, quote, after });
        }
        let quotes: Vec<_> = citations.iter().map(|citation| citation.quote.as_str()).collect();
        let unquoted = numbers::not_in_quote(&claim, &quotes.join(" ; "));
        cautions.extend((!unquoted.is_empty()).then(|| format!("Not in the quote: {}", unquoted.join("; "))));
        Ok(Claim { claim, cautions, notes, citations })
    }
}

/// The address, the time of reading and the flags follow the text, each in its own form.
fn reference((number, origin): (usize, Origin)) -> Reference {
    let work = cite::Reference { url: None, accessed: None, flags: Vec::new(), ..(&origin).into() };
    let labels = |notes| origin.flags.iter().filter(|it| is_note(it) == notes).map(|it| flag_label(*it)).collect();
    let is_bare = work.authors.is_empty() && work.date.is_none() && work.doi.is_none();
    let text = if is_bare { format!("{}.", origin.title.trim_end_matches('.')) } else { work.format(cite::Style::Apa) };
    Reference { number, text, cautions: labels(false), notes: labels(true), origin }
}

fn figure(image: Image) -> Figure {
    let data_url = format!("data:{};base64,{}", image.media_type, base64::prelude::BASE64_STANDARD.encode(image.data));
    Figure { caption: image.caption, source: image.credit, data_url }
}

fn notices(cited: &[SourceSummary], references: &[Reference]) -> Vec<String> {
    let citing = |flag, what| {
        let flagged = references.iter().filter(|reference| reference.origin.flags.contains(&flag));
        let numbers: Vec<_> = flagged.map(|reference| format!("[{}]", reference.number)).collect();
        (!numbers.is_empty()).then(|| format!("This report cites {what}: {}.", numbers.join(" ")))
    };
    let flagged = [
        citing(Flag::Retracted, "retracted work"),
        citing(Flag::Imported, "imported files, whose origin was not checked"),
    ];
    let bases: IndexSet<_> = cited.iter().filter_map(|source| source.upstream_base.as_deref()).collect();
    let through =
        |base| format!("Sources were read through {base}, a gateway or simulator, and not from their own hosts.");
    flagged.into_iter().flatten().chain(bases.into_iter().map(through)).collect()
}
