//! Plans: the templates, a caller's own sections, and how a plan is shown.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::research::{Research, Section, Status};
use toolkit::{ToolError, names};

use crate::text::one_line;

/// A section's name, its heading, and what goes in it.
type Outline = &'static [(&'static str, &'static str, &'static str)];

const TOKEN: Outline = &[
    ("projectInfo", "Project", "Purpose, history, contracts: token_dossier, source=docs"),
    ("technicalFundamentals", "Technology and tokenomics", "Design, audits, supply, unlocks: source=docs, vesting"),
    ("marketStatus", "Market", "Price, cap, TVL, fees: coingecko_data, defillama_data, crypto_history"),
    ("listings", "Listings", "Venues and liquidity: coingecko_tickers"),
    ("news", "News", "Recent events and incidents: source=news"),
    ("community", "Community", "Governance, forums, developers"),
    ("predictions", "Outlook", "Roadmap, and forecasts with their authors"),
    ("teamInfo", "Team and funding", "People, investors, rounds: source=raises"),
    ("relatedCoins", "Related tokens", "Competitors: token_dossier, crypto_rankings"),
    ("socialSentiment", "Sentiment", "What supporters and critics say"),
];

const LITERATURE: Outline = &[
    ("background", "Background", "The question, and earlier reviews: pubmed_search"),
    ("methods", "Search and methods", "Queries, counts, study designs: entrez_data, sql"),
    ("evidence", "Evidence", "Results and effect sizes: pubmed_fulltext"),
    ("conflicts", "Conflicting evidence", "Null results, harms, retractions"),
    ("limitations", "Limitations and gaps", "Bias, and what is not known"),
    ("conclusions", "Conclusions", "What the evidence supports"),
];

const COMPOUND: Outline = &[
    ("identity", "Identity", "CID, CAS, structure: pubchem_search_compound_by_identifier, pubchem_get_image"),
    ("properties", "Properties", "Computed and measured: pubchem_get_compound, pubchem_get_annotations"),
    ("hazards", "Hazards", "GHS and toxicity: pubchem_get_safety"),
    ("bioactivity", "Bioactivity", "Targets and assays: pubchem_get_bioactivity"),
    ("uses", "Uses and regulation", "pubchem_get_annotations, research_with_keywords"),
    ("literature", "Literature", "Key studies: pubmed_search"),
];

const GENERAL: Outline = &[
    ("background", "Background", "Terms and context"),
    ("evidence", "Evidence", "What primary sources say"),
    ("counterpoints", "Counterpoints", "What speaks against it"),
    ("conclusions", "Conclusions", "What the evidence supports"),
];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Template {
    Token,
    LiteratureReview,
    Compound,
    General,
}

impl Template {
    pub fn name(self) -> &'static str {
        match self {
            Self::Token => "token",
            Self::LiteratureReview => "literature_review",
            Self::Compound => "compound",
            Self::General => "general",
        }
    }

    pub fn sections(self) -> Vec<Section> {
        let outline = match self {
            Self::Token => TOKEN,
            Self::LiteratureReview => LITERATURE,
            Self::Compound => COMPOUND,
            Self::General => GENERAL,
        };
        outline.iter().map(|(name, title, about)| planned(name, title, about)).collect()
    }
}

fn planned(name: &str, title: &str, about: &str) -> Section {
    Section { name: name.into(), title: title.into(), about: about.into(), status: Status::Planned, findings: 0 }
}

fn same(a: &str, b: &str) -> bool {
    let squeezed = |name: &str| name.to_lowercase().replace(char::is_whitespace, "");
    names::same(&squeezed(a), &squeezed(b))
}

fn find<'a>(sections: &'a [Section], given: &str) -> Option<&'a Section> {
    sections.iter().find(|it| same(&it.name, given)).or_else(|| sections.iter().find(|it| same(&it.title, given)))
}

/// Sections for those of `titles` that `known` does not have, each once.
pub fn own_sections(known: &[Section], titles: &[String]) -> Vec<Section> {
    let mut new = Vec::new();
    for title in titles.iter().map(|title| one_line(title)).filter(|title| !title.is_empty()) {
        if find(known, &title).or(find(&new, &title)).is_none() {
            new.push(planned(&title, &title, ""));
        }
    }
    new
}

/// The section with this name or heading, ignoring case, spaces, `-` and `_`.
pub fn section<'a>(research: &'a Research, given: &str) -> Result<&'a Section, ToolError> {
    find(&research.sections, given).ok_or_else(|| {
        let names: Vec<_> = research.sections.iter().map(|section| section.name.as_str()).collect();
        ToolError::new("SECTION_NOT_FOUND", format!("{} has no section {given}", research.id))
            .context(format!("It has: {}. create_research_plan can add more", names.join(", ")))
    })
}

/// The topic of a token, from its name, its ticker or both.
pub fn token_topic(name: Option<&str>, ticker: Option<&str>) -> Option<String> {
    match (name.map(one_line), ticker.map(one_line)) {
        (Some(name), Some(ticker)) => Some(format!("{name} ({ticker})")),
        (name, ticker) => name.or(ticker),
    }
}

// A research in one row.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub research: String,
    pub topic: String,
    pub status: &'static str,
    pub completed_sections: String,
    pub findings: u64,
    #[schemars(with = "String")]
    pub used_at: Timestamp,
}

impl From<&Research> for Overview {
    fn from(research: &Research) -> Self {
        Self {
            research: research.id.clone(),
            topic: research.topic.clone(),
            status: research.status().as_str(),
            completed_sections: progress(research),
            findings: research.sections.iter().map(|section| section.findings).sum(),
            used_at: research.used_at,
        }
    }
}

pub fn progress(research: &Research) -> String {
    format!("{} of {}", research.completed_sections(), research.sections.len())
}

#[derive(Serialize, JsonSchema)]
pub struct SectionRow {
    section: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
}

pub fn rows(research: &Research) -> Vec<SectionRow> {
    let row = |section: &Section| SectionRow {
        section: section.name.clone(),
        status: section.status.as_str(),
        about: Some(section.about.clone()).filter(|about| !about.is_empty()),
    };
    research.sections.iter().map(row).collect()
}

// A finding in one row. An open question has no claim.
#[derive(Serialize, JsonSchema)]
pub struct FindingRow {
    pub finding: u32,
    pub section: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
}

impl From<store::research::Finding> for FindingRow {
    fn from(finding: store::research::Finding) -> Self {
        let (resource, quote) = finding.evidence.map(|it| (store::Sources::uri(&it.source), it.quote)).unzip();
        let (claim, question) = if quote.is_some() { (Some(finding.claim), None) } else { (None, Some(finding.claim)) };
        Self { finding: finding.number, section: finding.section, claim, question, resource, quote }
    }
}
