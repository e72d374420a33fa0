//! The replies of EInfo, ESpell, EPost and ECitMatch.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use upstream::{Fault, Reply};

use super::{History, reply};
use crate::ids::uid;
use crate::markup::Node;

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Info {
    pub databases: Option<Vec<String>>,
    pub database: Option<String>,
    pub description: Option<String>,
    pub count: Option<u64>,
    pub last_update: Option<String>,
    pub fields: Option<Vec<Field>>,
    pub linknames: Option<Vec<String>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Field {
    pub tag: String,
    pub name: Option<String>,
    pub description: Option<String>,
}

pub fn info(reply: &Reply) -> Result<Info, Fault> {
    let tree = reply::document(reply)?;
    let databases = tree.root().texts("DbList");
    if !databases.is_empty() {
        return Ok(Info { databases: Some(databases), ..Info::default() });
    }
    let about = tree.root().at("DbInfo").ok_or_else(|| reply::missing("database"))?;
    let about = about.at("item").unwrap_or(about);
    let field =
        |it: Node| Some(Field { tag: it.get("Name")?, name: it.get("FullName"), description: it.get("Description") });
    let fields: Vec<_> = about.items("FieldList").filter_map(field).collect();
    if fields.is_empty() {
        return Err(reply::errors(about).map_or_else(|| reply::missing("fields"), |message| reply::fault(&message)));
    }
    Ok(Info {
        databases: None,
        database: about.get("DbName"),
        description: about.get("Description"),
        count: about.number("Count"),
        last_update: about.get("LastUpdate"),
        fields: Some(fields),
        linknames: Some(about.items("LinkList").filter_map(|link| link.get("Name")).collect()),
    })
}

/// The corrected query, if NCBI has one.
pub fn spelling(reply: &Reply) -> Result<Option<String>, Fault> {
    let tree = reply::document(reply)?;
    tree.root().at("CorrectedQuery").map(Node::filled).ok_or_else(|| reply::missing("spelling"))
}

pub fn posted(reply: &Reply) -> Result<History, Fault> {
    let tree = reply::document(reply)?;
    let (web_env, query_key) =
        tree.root().get("WebEnv").zip(tree.root().number("QueryKey")).ok_or_else(|| reply::missing("WebEnv"))?;
    Ok(History { web_env, query_key })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CitationMatch {
    One(u64),
    None,
    /// With those that NCBI names, which may be none.
    Several(Vec<u64>),
}

/// Matches by the key of their line, since lines can go missing.
pub fn citation_matches(reply: &Reply) -> Result<HashMap<String, CitationMatch>, Fault> {
    reply::check(reply)?;
    let line = |line: &str| {
        let fields: Vec<_> = line.split('|').map(str::trim).collect();
        let found = match *fields.get(6)? {
            text if text.starts_with("NOT_FOUND") => CitationMatch::None,
            text if text.starts_with("AMBIGUOUS") => {
                let named = text.split([' ', ',', ';']).filter(|word| word.len() > 4).filter_map(uid);
                CitationMatch::Several(named.collect())
            }
            text => CitationMatch::One(uid(text)?),
        };
        Some((fields[5].to_owned(), found))
    };
    let text = reply.text()?;
    let matches: HashMap<_, _> = text.split(['\r', '\n']).filter_map(line).collect();
    if matches.is_empty() && !text.trim().is_empty() {
        reply::document(reply)?;
        return Err(reply::missing("citation"));
    }
    Ok(matches)
}
