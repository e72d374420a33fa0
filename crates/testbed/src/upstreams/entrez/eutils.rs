//! The E-utilities, with their rate limit, PubMed's cap of 9,999, and the history server.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::json;

use super::articles::{self, ASPIRIN, RETRACTED, REVIEW};
use super::{databases, generated, query};
use crate::{Host, Reply, Request};

const CAP: usize = 9999;
const WEB_ENV: &str = "MCID_simulated";

#[derive(Default)]
pub(super) struct Eutils {
    history: Mutex<Vec<Vec<u64>>>,
}

impl Host for Eutils {
    fn serves(&self, host: &str) -> bool {
        host == "eutils.ncbi.nlm.nih.gov"
    }

    fn limit(&self, request: &Request) -> Option<(usize, Duration, Reply)> {
        let most = if request.param("api_key").is_some() { 10 } else { 3 };
        let caller = request.param("api_key").unwrap_or("192.0.2.1");
        let body = json!({"error": "API rate limit exceeded", "api-key": caller, "limit": most.to_string()});
        Some((most, Duration::from_secs(1), Reply::json(&body).status(429).header("retry-after", "2")))
    }

    fn answer(&self, request: &Request) -> Reply {
        if request.query.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>() > 4000 {
            return Reply::html("<html><body>Request-URI Too Long</body></html>").status(414);
        }
        if let Some(key) = request.param("api_key").filter(|key| key.starts_with("bad")) {
            return Reply::json(&json!({"error": "API key invalid", "api-key": key, "type": "invalid"})).status(400);
        }
        let database = request.param("db").unwrap_or("pubmed");
        let outcome = match request.path.strip_prefix("/entrez/eutils/").unwrap_or_default() {
            "esearch.fcgi" => self.search(request),
            "efetch.fcgi" if database == "pubmed" && request.param("retmode") != Some("text") => self.fetch(request),
            "efetch.fcgi" => self.ids(request).map(|ids| databases::fetch(request, database, &ids)),
            "esummary.fcgi" => self.ids(request).map(|ids| databases::summary(request, database, &ids)),
            "epost.fcgi" => self.ids(request).map(|ids| {
                let key = self.remember(ids.iter().map(|id| id.parse().unwrap()).collect());
                Reply::xml(format!("<ePostResult><QueryKey>{key}</QueryKey><WebEnv>{WEB_ENV}</WebEnv></ePostResult>"))
            }),
            "einfo.fcgi" => Ok(databases::info(request)),
            "espell.fcgi" => Ok(databases::spell(request)),
            "ecitmatch.cgi" => Ok(databases::match_citations(request)),
            "elink.fcgi" => self.link(request),
            _ => Err(Reply::text("Not found").status(404)),
        };
        outcome.unwrap_or_else(|refusal| refusal)
    }
}

pub(super) fn error(root: &str, message: &str) -> Reply {
    Reply::xml(format!("<?xml version=\"1.0\"?>\n<{root}><ERROR>{message}</ERROR></{root}>"))
}

fn number(request: &Request, name: &str, default: usize) -> usize {
    request.param(name).map_or(default, |value| value.parse().unwrap())
}

impl Eutils {
    fn remember(&self, ids: Vec<u64>) -> usize {
        let mut history = self.history.lock().unwrap();
        history.push(ids);
        history.len()
    }

    fn recall(&self, request: &Request) -> Result<Option<Vec<u64>>, Reply> {
        let Some(key) = request.param("query_key") else { return Ok(None) };
        let set = self.history.lock().unwrap().get(number(request, "query_key", 1) - 1).cloned();
        let set = set.filter(|_| request.param("WebEnv") == Some(WEB_ENV));
        set.map(Some).ok_or_else(|| error("eFetchResult", &format!("Unable to obtain query #{key}")))
    }

    /// The ids that a request names, or the page that it asks of a stored set.
    fn ids(&self, request: &Request) -> Result<Vec<String>, Reply> {
        let Some(set) = self.recall(request)? else {
            let ids: Vec<_> = request.params("id").flat_map(|list| list.split(',')).map(str::to_owned).collect();
            return if ids.is_empty() {
                Err(error("eFetchResult", "Supplied id parameter is empty."))
            } else {
                Ok(ids)
            };
        };
        let start = number(request, "retstart", 0);
        if start >= CAP.min(set.len()) {
            return Err(error("eFetchResult", "Cannot retrieve history data").status(400));
        }
        Ok(set.iter().take(CAP).skip(start).take(number(request, "retmax", CAP)).map(u64::to_string).collect())
    }

    fn search(&self, request: &Request) -> Result<Reply, Reply> {
        let failure =
            |message: &str| Reply::new("application/json", format!(r#"{{"esearchresult":{{"ERROR":"{message}"}}}}"#));
        let term = request.param("term").ok_or_else(|| failure("Empty term and query_key - nothing todo"))?;
        let start = number(request, "retstart", 0);
        let database = request.param("db").unwrap_or("pubmed");
        let cap = if database == "pubmed" { CAP } else { usize::MAX };
        if start >= cap {
            return Err(failure("Search Backend failed: Exception:\n'retstart' cannot be larger than 9998."));
        }
        let mut found = match database {
            "pubmed" => query::run(term, &self.history.lock().unwrap()),
            "gene" if term.starts_with("sample") => query::run(term, &[]),
            name if databases::NAMES.contains(&name) => {
                let ids = if name == "gene" && term.contains("TP53") { vec![7157] } else { Vec::new() };
                query::Outcome { ids, translation: format!("{term}[All Fields]"), dropped: Vec::new() }
            }
            other => return Err(failure(&format!("Invalid db name specified: {other}"))),
        };
        // One bound without the other is ignored.
        if let (Some(from), Some(to)) = (request.param("mindate"), request.param("maxdate")) {
            let within = query::dated(from, to);
            found.ids.retain(|id| within(*id));
        }
        if let Some(set) = self.recall(request)? {
            found.ids.retain(|id| set.contains(id));
        }
        if request.param("sort") != Some("relevance") {
            found.ids.reverse();
        }
        let page = found.ids.iter().take(cap).skip(start).take(number(request, "retmax", 20));
        let page: Vec<_> = page.map(u64::to_string).collect();
        let mut result = json!({
            "count": found.ids.len().to_string(), "retmax": page.len().to_string(), "retstart": start.to_string(),
            "idlist": page, "querytranslation": found.translation,
        });
        if !found.dropped.is_empty() {
            result["errorlist"] = json!({"phrasesnotfound": found.dropped, "fieldsnotfound": []});
        }
        if request.param("usehistory") == Some("y") {
            result["querykey"] = self.remember(found.ids).to_string().into();
            result["webenv"] = WEB_ENV.into();
        }
        Ok(Reply::json(&json!({"header": {"type": "esearch", "version": "0.3"}, "esearchresult": result})))
    }

    fn fetch(&self, request: &Request) -> Result<Reply, Reply> {
        let mut xml = String::from("<?xml version=\"1.0\" ?>\n<PubmedArticleSet>\n");
        for pmid in self.ids(request)?.iter().filter_map(|id| id.parse().ok()) {
            match generated::exists(pmid) {
                true => generated::write(&mut xml, pmid).unwrap(),
                false => xml.extend(articles::find(pmid).map(|article| article.0)),
            }
        }
        Ok(Reply::xml(xml + "</PubmedArticleSet>"))
    }

    fn link(&self, request: &Request) -> Result<Reply, Reply> {
        let (from, to) = (request.param("dbfrom").unwrap_or("pubmed"), request.param("db").unwrap_or("pubmed"));
        // Each id parameter gives one set, however many ids it holds.
        let sets: Vec<Vec<u64>> = match self.recall(request)? {
            Some(set) => vec![set],
            None => {
                request.params("id").map(|list| list.split(',').filter_map(|id| id.parse().ok()).collect()).collect()
            }
        };
        let mut xml = String::from("<?xml version=\"1.0\"?>\n<eLinkResult>");
        let mut linksets = Vec::new();
        for ids in sets {
            let mut kinds: Vec<(&str, Vec<u64>)> = Vec::new();
            for (name, targets) in ids.iter().flat_map(|id| links(from, to, *id)) {
                match kinds.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, all)) => all.extend(targets),
                    None if request.param("linkname").is_none_or(|asked| asked == name) => kinds.push((name, targets)),
                    None => {}
                }
            }
            let strings = |ids: &[u64]| ids.iter().map(u64::to_string).collect::<Vec<_>>();
            let listed = kinds.iter().map(|(name, ids)| json!({"dbto": to, "linkname": name, "links": strings(ids)}));
            linksets.push(json!({"dbfrom": from, "ids": strings(&ids), "linksetdbs": listed.collect::<Vec<_>>()}));
            let own: String = ids.iter().map(|id| format!("<Id>{id}</Id>")).collect();
            xml += &format!("<LinkSet><DbFrom>{from}</DbFrom><IdList>{own}</IdList>");
            let stores = request.param("cmd") == Some("neighbor_history");
            for (name, targets) in kinds {
                let (tag, body) = match stores {
                    true => ("LinkSetDbHistory", format!("<QueryKey>{}</QueryKey>", self.remember(targets))),
                    false => ("LinkSetDb", targets.iter().map(|id| format!("<Link><Id>{id}</Id></Link>")).collect()),
                };
                xml += &format!("<{tag}><DbTo>{to}</DbTo><LinkName>{name}</LinkName>{body}</{tag}>");
            }
            xml += &format!("{}</LinkSet>", if stores { format!("<WebEnv>{WEB_ENV}</WebEnv>") } else { String::new() });
        }
        Ok(match request.param("retmode") {
            Some("json") => Reply::json(&json!({"header": {"type": "elink"}, "linksets": linksets})),
            _ => Reply::xml(xml + "</eLinkResult>"),
        })
    }
}

fn links(from: &str, to: &str, id: u64) -> Vec<(&'static str, Vec<u64>)> {
    match (from, to, id) {
        ("pubmed", "pubmed", ASPIRIN) => {
            vec![("pubmed_pubmed", vec![ASPIRIN, REVIEW, RETRACTED]), ("pubmed_pubmed_refs", vec![REVIEW])]
        }
        ("pubmed", "pubmed", REVIEW) => vec![("pubmed_pubmed_citedin", vec![ASPIRIN])],
        ("pubmed", "pmc", REVIEW) => vec![("pubmed_pmc_refs", vec![9_000_001])],
        ("pubmed", "pmc", _) => {
            Vec::from_iter(articles::find(id).and_then(|it| it.pmc()).map(|pmc| ("pubmed_pmc", vec![pmc])))
        }
        ("gene", "protein", 93_100) => vec![("gene_protein", vec![800_001, 800_002])],
        ("gene", "protein", 223_646) => vec![("gene_protein", vec![800_003])],
        ("nuccore", "gene", 700_001) => vec![("nuccore_gene", vec![7157])],
        _ => Vec::new(),
    }
}
