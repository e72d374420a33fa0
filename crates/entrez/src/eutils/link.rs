//! ELink: records related to others.

use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Reply};

use super::{DAY, Ncbi, Params, reply};
use crate::ids::{Database, Id, looks_like_id};
use crate::markup::Node;

/// What NCBI says about one input, or about all of them if they were sent as one set.
#[derive(Debug)]
pub struct LinkSet {
    pub from: Vec<String>,
    pub links: Vec<Link>,
    pub web_env: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub linkname: Option<String>,
    pub count: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ids: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<u64>,
    pub query_key: Option<u32>,
    pub provider: Option<String>,
    pub url: Option<String>,
    pub access: Option<String>,
}

impl Ncbi {
    pub(crate) async fn link(&self, session: &Session, params: &Params) -> Result<Fetched<Vec<LinkSet>>, ToolError> {
        let request = self.request("elink.fcgi", params)?;
        let gives_history = params.iter().any(|(name, value)| *name == "cmd" && value == "neighbor_history");
        let request = if gives_history { request } else { request.cache_for(DAY) };
        let names_ids = params.iter().any(|(name, _)| *name == "id");
        let checked = move |reply: &Reply| match read(reply)? {
            sets if names_ids && sets.iter().any(|set| set.from.is_empty()) => Err(reply::missing("list of ids")),
            sets => Ok(Answer::Found(sets)),
        };
        self.upstream.fetch(session, request, checked).await
    }

    /// One article's links of exactly this name. NCBI may send other kinds too, such as the papers that cite it.
    pub(crate) async fn linked(
        &self,
        session: &Session,
        pmid: u64,
        to: &Database,
        linkname: &str,
    ) -> Result<Fetched<Vec<Id>>, ToolError> {
        let params = vec![
            ("dbfrom", "pubmed".into()),
            ("db", to.name().into()),
            ("id", pmid.to_string()),
            ("linkname", linkname.into()),
            ("retmode", "json".into()),
        ];
        let Fetched { value, retrieved_at } = self.link(session, &params).await?;
        let links = value.iter().flat_map(|set| &set.links).filter(|link| link.linkname.as_deref() == Some(linkname));
        Ok(Fetched { value: links.flat_map(|link| &link.ids).map(|id| Id::of(id)).collect(), retrieved_at })
    }
}

pub fn read(reply: &Reply) -> Result<Vec<LinkSet>, Fault> {
    let tree = reply::document(reply)?;
    let mut sets = Vec::new();
    for set in tree.root().named("LinkSet").chain(tree.root().items("linksets")) {
        if let Some(message) = set.descendants().find(|it| it.is("ERROR")).and_then(Node::filled) {
            return Err(reply::fault(&message));
        }
        set.at("DbFrom").ok_or_else(|| reply::missing("source database"))?;
        match set.at("IdUrlList").or(set.at("IdCheckList")) {
            Some(list) => sets.extend(list.children().map(offers)),
            None => sets.push(neighbours(set)?),
        }
    }
    if sets.is_empty() { Err(reply::missing("link set")) } else { Ok(sets) }
}

fn neighbours(set: Node) -> Result<LinkSet, Fault> {
    let from = [set.texts("IdList"), set.texts("ids")].concat();
    // No links is an absent or empty list, never a null or a scalar.
    let is_no_list = |list: Node| list.has("nil", "true") || !list.is_list();
    let lacks_ids = (from.is_empty() && set.at("ids").is_some()) || !from.iter().all(|id| looks_like_id(id));
    if lacks_ids || set.at("linksetdbs").is_some_and(is_no_list) {
        return Err(reply::missing("list of ids"));
    }
    let link = |kind: Node| {
        let linkname = kind.get("LinkName").ok_or_else(|| reply::missing("link name"))?;
        if let Some(key) = kind.number("QueryKey") {
            return Ok(Link { linkname: Some(linkname), query_key: Some(key), ..Link::default() });
        }
        let target = |link: Node| {
            let id = if link.children().next().is_some() { link.get("Id") } else { link.filled() };
            Some((id.filter(|id| looks_like_id(id))?, link.number::<u64>("Score")))
        };
        let targets: Option<Vec<_>> = kind.named("Link").chain(kind.items("links")).map(target).collect();
        // In XML a kind may have no links; in JSON it then says so in its info.
        let targets = targets.filter(|all| !all.is_empty() || kind.is("LinkSetDb") || kind.at("Info").is_some());
        let targets = targets.ok_or_else(|| reply::missing("links"))?;
        // A record is listed as its own nearest neighbour.
        let is_within_database = kind.get("DbTo") == set.get("DbFrom");
        let is_own = |id: &String| is_within_database && from.len() == 1 && from[0] == *id;
        let (ids, scores): (Vec<_>, Vec<_>) = targets.into_iter().filter(|(id, _)| !is_own(id)).unzip();
        let scores = scores.into_iter().collect::<Option<_>>().unwrap_or_default();
        Ok(Link { linkname: Some(linkname), count: Some(ids.len()), ids, scores, ..Link::default() })
    };
    let kinds = set.named("LinkSetDb").chain(set.named("LinkSetDbHistory")).chain(set.items("linksetdbs"));
    let links = kinds.map(link).collect::<Result<_, Fault>>()?;
    Ok(LinkSet { from, links, web_env: set.get("WebEnv") })
}

/// The outside addresses of one record, or the kinds of link that it has.
fn offers(record: Node) -> LinkSet {
    let link = |offer: Node| Link {
        linkname: offer.get("LinkName"),
        provider: offer.get("Provider/Name"),
        url: offer.get("Url"),
        access: offer.named("Attribute").filter_map(Node::filled).reduce(|all, next| format!("{all}; {next}")),
        ..Link::default()
    };
    let links = record.named("ObjUrl").chain(record.named("LinkInfo")).map(link).collect();
    LinkSet { from: Vec::from_iter(record.get("Id")), links, web_env: None }
}
