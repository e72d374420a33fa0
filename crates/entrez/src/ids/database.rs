//! The names of Entrez databases, and their public pages.

use toolkit::ToolError;

/// The name of an Entrez database, in NCBI's own spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Database(String);

impl Database {
    pub fn known(name: &'static str) -> Self {
        Self(name.to_owned())
    }

    pub fn pubmed() -> Self {
        Self::known("pubmed")
    }

    pub fn pmc() -> Self {
        Self::known("pmc")
    }

    /// PubMed, if no name is given.
    pub fn parse(name: Option<&str>) -> Result<Self, ToolError> {
        match name.unwrap_or("pubmed").trim().to_ascii_lowercase() {
            name if name == "nucleotide" => Ok(Self::known("nuccore")),
            name if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => Ok(Self(name)),
            name => Err(unknown_database(&name)),
        }
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn holds_sequences(&self) -> bool {
        matches!(self.name(), "nuccore" | "protein")
    }

    pub fn provider(&self) -> String {
        match self.name() {
            "pubmed" => "PubMed".into(),
            "pmc" => "PubMed Central".into(),
            other => format!("NCBI {other}"),
        }
    }

    /// The page that a person can open for one record.
    pub fn record_url(&self, id: &str) -> String {
        match self.name() {
            "pubmed" => format!("https://pubmed.ncbi.nlm.nih.gov/{id}/"),
            "pmc" => format!("https://pmc.ncbi.nlm.nih.gov/articles/{id}/"),
            "clinvar" => format!("https://www.ncbi.nlm.nih.gov/clinvar/variation/{id}/"),
            other => format!("https://www.ncbi.nlm.nih.gov/{other}/{id}"),
        }
    }

    pub fn search_url(&self, term: &str) -> String {
        let term = percent_encoding::utf8_percent_encode(term, percent_encoding::NON_ALPHANUMERIC).to_string();
        let page = match self.name() {
            "pubmed" => "pubmed.ncbi.nlm.nih.gov".to_owned(),
            other => format!("www.ncbi.nlm.nih.gov/{other}"),
        };
        // A long strategy would cost more tokens as an address than it is worth.
        let query = if term.is_empty() || term.len() > 300 { String::new() } else { format!("?term={term}") };
        format!("https://{page}/{}", query.replace("%20", "+"))
    }
}

pub fn unknown_database(name: &str) -> ToolError {
    ToolError::new("DATABASE_NOT_FOUND", format!("NCBI has no {name}"))
        .context("entrez_query with operation info and no database lists them")
}
