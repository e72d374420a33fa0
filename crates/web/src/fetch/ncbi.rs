//! NCBI asks not to be scraped and has one rate limit for all its services, so its pages are read through their tools.

use model::{Origin, Source};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use toolkit::{Session, Success, ToolError};
use url::Url;

use super::Document;
use crate::Web;

#[derive(Debug, PartialEq)]
pub enum Route {
    Call(&'static str, Value),
    CompoundNamed(String),
    /// A page that is no one record. The text names the tools that cover it.
    Elsewhere(&'static str),
}

fn number(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok()).flatten()
}

impl Route {
    pub fn of(url: &Url) -> Option<Self> {
        let service = url.domain()?.trim_end_matches('.').strip_suffix("ncbi.nlm.nih.gov")?;
        let path: Vec<_> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
        let term = url.query_pairs().find(|(name, _)| name == "term").map(|(_, term)| term);
        let article = |id: String| Self::Call("pubmed_fulltext", json!({"id": id}));
        let pubmed = || Self::Elsewhere("pubmed_search or pubmed_fulltext");
        let pubchem = || Self::Elsewhere("the pubchem tools");
        Some(match (service, path.as_slice()) {
            ("pubmed.", rest) | ("www." | "", ["pubmed", rest @ ..] | ["m", "pubmed", rest @ ..]) => match (rest, term)
            {
                ([id], _) if number(id).is_some() => article((*id).to_owned()),
                ([], Some(term)) => Self::Call("pubmed_search", json!({"query": term})),
                _ => pubmed(),
            },
            ("pmc.", rest) | ("www." | "", ["pmc", rest @ ..] | ["labs", "pmc", rest @ ..]) => match rest {
                ["articles", "pmid", id, ..] if number(id).is_some() => article((*id).to_owned()),
                // A supplementary file is not the article.
                ["articles", _, "bin", ..] => pubmed(),
                ["articles", id, ..] => number(id.to_ascii_uppercase().trim_start_matches("PMC"))
                    .map_or_else(pubmed, |id| article(format!("PMC{id}"))),
                _ => pubmed(),
            },
            ("pubchem.", ["compound", id]) => match number(id) {
                Some(cid) => Self::compound(cid),
                None => Self::CompoundNamed(percent_decode_str(id).decode_utf8_lossy().into_owned()),
            },
            ("pubchem.", ["bioassay", id]) => number(id)
                .map_or_else(pubchem, |aid| Self::Call("pubchem_get_summary", json!({"type": "assay", "ids": [aid]}))),
            ("pubchem.", _) => pubchem(),
            ("eutils.", _) => Self::Elsewhere("entrez_query"),
            ("blast.", _) => Self::Elsewhere("blast"),
            _ => return None,
        })
    }

    fn compound(cid: u64) -> Self {
        Self::Call("pubchem_get_compound", json!({"cids": [cid]}))
    }

    pub async fn read(self, web: &Web, session: &Session, url: &Url) -> Result<Document, ToolError> {
        let answer = match self {
            Self::Call(tool, arguments) => {
                let answer = call(session, tool, arguments).await?;
                session.suggest(match tool {
                    "pubchem_get_compound" => {
                        "Hazards and uses are not here: see pubchem_get_safety and pubchem_get_annotations"
                    }
                    "pubchem_get_summary" => "pubchem_get_bioactivity gives the assay's results",
                    "pubmed_search" => "pubmed_search gives further results; the link's filters were not applied",
                    _ => "pubmed_fulltext gives the outline and each section",
                });
                answer
            }
            Self::CompoundNamed(name) => {
                let route = Self::compound(cid_of(session, &name).await?);
                return Box::pin(route.read(web, session, url)).await;
            }
            Self::Elsewhere(tools) => {
                let message = "NCBI's pages are not scraped, and this one is no article, compound or assay";
                return Err(ToolError::new("USE_ANOTHER_TOOL", message).context(format!("Use {tools}")));
            }
        };
        // The one source that the tool kept is the document, so that a quote from it is checked against the same text.
        let records = answer.data.values().filter_map(Value::as_array).flatten();
        let kept: Vec<_> = records.filter_map(|record| record["resource"].as_str()).collect();
        let only = if let [only] = kept[..] { Some(only) } else { None };
        if let Some(uri) = answer.data.get("resource").and_then(Value::as_str).or(only) {
            let mut document = Document::kept(web, session, uri).await?;
            // The tool has just given these warnings itself.
            document.origin.caveats.clear();
            return Ok(document);
        }
        let source = answer.data.get("source").and_then(|source| serde_json::from_value(source.clone()).ok());
        let source = source.unwrap_or_else(|| Source::new("NCBI", url.as_str(), jiff::Timestamp::now()));
        let (origin, text) = (Origin::new(source, url.as_str()), answer.text());
        let resource = session.keep(&origin, text.clone()).await;
        Ok(Document { origin, text, pdf_pages: None, resource })
    }
}

async fn call(session: &Session, tool: &str, arguments: Value) -> Result<Success, ToolError> {
    if session.registry().tool(tool).is_none() {
        let message = format!("NCBI's pages are not scraped but read with {tool}, whose toolset is off");
        return Err(ToolError::new("TOOLSET_OFF", message).context("The operator can add it to SOURCEBOOK_TOOLSETS"));
    }
    Ok(session.call(tool, arguments).await?)
}

/// PubChem's addresses write a name's spaces as hyphens, and some names have hyphens of their own.
async fn cid_of(session: &Session, slug: &str) -> Result<u64, ToolError> {
    let look_up = |name: String| call(session, "pubchem_search_compound_by_identifier", json!({"identifier": name}));
    let found = match look_up(slug.to_owned()).await {
        Err(error) if error.code == "COMPOUND_NOT_FOUND" && slug.contains('-') => {
            look_up(slug.replace('-', " ")).await?
        }
        found => found?,
    };
    let cids = found.data.get("cids").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let only = if let [only] = cids { only.as_u64() } else { None };
    only.ok_or_else(|| {
        ToolError::new("COMPOUND_AMBIGUOUS", format!("{slug} is not one compound"))
            .context("pubchem_search_compound_by_identifier lists the candidates")
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn route(url: &str) -> Option<Route> {
        Route::of(&format!("https://{url}").parse().unwrap())
    }

    #[test]
    fn old_and_new_addresses_lead_to_the_same_tool() {
        let cases = [
            ("pubmed.ncbi.nlm.nih.gov/123/?from=x", "123"),
            ("www.ncbi.nlm.nih.gov/pubmed/123", "123"),
            ("ncbi.nlm.nih.gov/m/pubmed/123/", "123"),
            ("pmc.ncbi.nlm.nih.gov/articles/PMC45/pdf/main.pdf", "PMC45"),
            ("www.ncbi.nlm.nih.gov/pmc/articles/pmc45", "PMC45"),
            ("www.ncbi.nlm.nih.gov/pmc/articles/45/", "PMC45"),
            ("www.ncbi.nlm.nih.gov/pmc/articles/pmid/123/", "123"),
        ];
        for (url, id) in cases {
            assert_eq!(route(url), Some(Route::Call("pubmed_fulltext", json!({"id": id}))), "{url}");
        }
        assert_eq!(route("pubchem.ncbi.nlm.nih.gov/compound/2244#section=Safety"), Some(Route::compound(2244)));
        assert_eq!(route("pubchem.ncbi.nlm.nih.gov/compound/A%20B"), Some(Route::CompoundNamed("A B".into())));
    }

    #[test]
    fn its_apis_are_not_fetched_and_other_hosts_are() {
        assert!(matches!(route("pubchem.ncbi.nlm.nih.gov/rest/pug/compound/cid/1/JSON"), Some(Route::Elsewhere(_))));
        assert!(matches!(route("eutils.ncbi.nlm.nih.gov/entrez/eutils/einfo.fcgi"), Some(Route::Elsewhere(_))));
        assert!(matches!(route("pmc.ncbi.nlm.nih.gov/articles/PMC45/bin/data.pdf"), Some(Route::Elsewhere(_))));
        assert_eq!(route("www.ncbi.nlm.nih.gov/books/NBK1/"), None);
        assert_eq!(route("pubmed.ncbi.nlm.nih.gov.example/123"), None);
    }

    proptest! {
        #![proptest_config(testbed::seeded!(64))]

        #[test]
        fn no_address_of_a_service_with_a_tool_is_scraped(
            service in "pubmed|pmc|pubchem|eutils|blast",
            path in r"\.?(/(articles|pmid|compound|bioassay|PMC|[0-9]{1,25}|%ff|é|)){0,4}(\?term=a)?",
        ) {
            let url = format!("{service}.ncbi.nlm.nih.gov{path}");
            prop_assert!(route(&url).is_some());
        }
    }
}
