//! Operations `link` and `post`.

use model::Source;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toolkit::{Session, ToolError};
use upstream::Answer;

use super::Input;
use crate::eutils::link::{Link, LinkSet};
use crate::eutils::{Ncbi, Params, small};
use crate::ids::{Database, Id};
use crate::records::{Loader, Missing, Wanted};

const IDS_AT_A_TIME: usize = 100;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Neighbor,
    NeighborScore,
    NeighborHistory,
    Acheck,
    Llinks,
    Prlinks,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    missing: Option<Vec<Missing>>,
    web_env: Option<String>,
    links: Vec<Row>,
    source: Source,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    from: Option<String>,
    #[serde(flatten)]
    link: Link,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Posted {
    missing: Option<Vec<Missing>>,
    web_env: String,
    query_key: u32,
    count: usize,
}

/// Each id as given and as a uid. Links and the history server know sequences by their GI alone.
async fn with_uids(
    ncbi: &Ncbi,
    session: &Session,
    database: &Database,
    ids: Vec<Id>,
    missing: &mut Vec<Missing>,
) -> Result<Vec<(Id, Id)>, ToolError> {
    let accessions: Vec<_> = ids.iter().filter(|id| matches!(id, Id::Accession(_))).cloned().collect();
    let loader = Loader::summaries(database);
    let mut uids = std::collections::HashMap::new();
    for page in accessions.chunks(loader.page_size) {
        let (entries, unanswered) = loader.page(ncbi, session, page).await?;
        missing.extend(unanswered.report(session, database));
        for entry in entries.value {
            let uid = entry.ids.iter().find(|id| matches!(id, Id::Uid(_)));
            uids.extend(entry.ids.iter().filter_map(|id| Some((id.clone(), uid?.clone()))));
        }
    }
    let reported: std::collections::HashSet<_> = missing.iter().map(|row| row.id.clone()).collect();
    let mut pairs = Vec::new();
    for id in ids {
        match if matches!(id, Id::Uid(_)) { Some(&id) } else { uids.get(&id) }.cloned() {
            Some(uid) => pairs.push((id, uid)),
            None if reported.contains(&id.to_string()) => {}
            None => missing.push(Missing::not_found(session, database, &id)),
        }
    }
    if pairs.is_empty() { Err(ToolError::recorded()) } else { Ok(pairs) }
}

pub async fn post(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Posted, ToolError> {
    let database = input.database()?;
    let (Wanted::Ids(ids), mut missing) = input.wanted(session, &database)? else {
        return Err(ToolError::new("MISSING_ARGUMENT", "ids is required"));
    };
    let uids: Vec<_> =
        with_uids(ncbi, session, &database, ids, &mut missing).await?.into_iter().map(|it| it.1).collect();
    let mut params = vec![("db", database.name().to_owned()), ("id", Id::join(&uids))];
    params.extend(input.same_web_env());
    let request = ncbi.request("epost.fcgi", &params)?;
    let set = ncbi.upstream.fetch(session, request, |reply| small::posted(reply).map(Answer::Passing)).await?.value;
    let missing = Some(missing).filter(|missing| !missing.is_empty());
    Ok(Posted { missing, web_env: set.web_env, query_key: set.query_key, count: uids.len() })
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Output, ToolError> {
    // A link's name starts with its two databases.
    let named = |place| input.linkname.as_deref().and_then(|name| name.split('_').nth(place));
    let from = Database::parse(input.dbfrom.as_deref().or(named(0)))?;
    let to = input.database.as_deref().or(named(1));
    let command = input.cmd.unwrap_or(if input.usehistory { Command::NeighborHistory } else { Command::Neighbor });
    let (name, retmode) = match command {
        Command::Neighbor => ("neighbor", "json"),
        Command::NeighborScore => ("neighbor_score", "xml"),
        Command::NeighborHistory => ("neighbor_history", "xml"),
        Command::Acheck => ("acheck", "xml"),
        Command::Llinks => ("llinks", "xml"),
        Command::Prlinks => ("prlinks", "xml"),
    };
    let mut params: Params = vec![("dbfrom", from.name().into()), ("cmd", name.into()), ("retmode", retmode.into())];
    if to.is_some() || name.starts_with("neighbor") {
        params.push(("db", Database::parse(to)?.name().into()));
    }
    params.extend(input.linkname.iter().map(|name| ("linkname", name.trim().to_owned())));
    params.extend(input.term.iter().map(|term| ("term", term.clone())));

    let (wanted, mut missing) = input.wanted(session, &from)?;
    let (pairs, whole_set) = match wanted {
        Wanted::History { set, .. } => (Vec::new(), Some(set.params())),
        Wanted::Ids(ids) => {
            let pairs = with_uids(ncbi, session, &from, ids, &mut missing).await?;
            let merged = || vec![("id", Id::join(&pairs.iter().map(|(_, uid)| uid.clone()).collect::<Vec<_>>()))];
            let whole_set = (command == Command::NeighborHistory).then(|| [merged(), input.same_web_env()].concat());
            (pairs, whole_set)
        }
    };
    let url = if let [(only, _)] = &pairs[..] { from.record_url(&only.to_string()) } else { from.search_url("") };
    let source = Source::new(from.provider(), url, jiff::Timestamp::now());
    let mut output = Output { missing: None, web_env: None, links: Vec::new(), source };
    match whole_set {
        Some(set) => {
            let sets = ncbi.link(session, &[params, set].concat()).await?;
            output.retrieved(sets.retrieved_at);
            warn_if_unlinked(session, pairs.iter().map(|(id, _)| id), &sets.value);
            for set in &sets.value {
                output.add(if let [only] = &set.from[..] { Some(only.clone()) } else { None }, set);
            }
        }
        None => output.one_by_one(ncbi, session, &params, &pairs, &mut missing).await?,
    }
    Ok(Output { missing: Some(missing).filter(|missing| !missing.is_empty()), ..output })
}

/// ELink answers for any number, whether or not a record has it. An accession has been looked up already.
fn warn_if_unlinked<'a>(session: &Session, ids: impl Iterator<Item = &'a Id>, sets: &[LinkSet]) {
    if sets.iter().flat_map(|set| &set.links).all(|link| link.count == Some(0)) {
        let message = "No links, or no such record: NCBI answers both alike. Operation summary tells which";
        for id in ids.filter(|id| matches!(id, Id::Uid(_))) {
            session.warn(ToolError::new("NO_LINKS_OR_NO_RECORD", message).context(id.to_string()));
        }
    }
}

impl Output {
    /// The answer is as old as its oldest part.
    fn retrieved(&mut self, at: jiff::Timestamp) {
        self.source = Source::new(&self.source.provider, &self.source.url, self.source.retrieved_at.min(at));
    }

    fn add(&mut self, from: Option<String>, set: &LinkSet) {
        self.web_env = self.web_env.take().or(set.web_env.clone());
        let none = set.links.is_empty().then(|| Link { count: Some(0), ..Link::default() });
        self.links.extend(set.links.iter().cloned().chain(none).map(|link| Row { from: from.clone(), link }));
    }

    /// A parameter for each id keeps the lists apart, where one list of ids would merge them.
    async fn one_by_one(
        &mut self,
        ncbi: &Ncbi,
        session: &Session,
        params: &Params,
        pairs: &[(Id, Id)],
        missing: &mut Vec<Missing>,
    ) -> Result<(), ToolError> {
        for (index, part) in pairs.chunks(IDS_AT_A_TIME).enumerate() {
            let ids = part.iter().map(|(_, uid)| ("id", uid.to_string()));
            let sets = match ncbi.link(session, &params.iter().cloned().chain(ids).collect()).await {
                Ok(sets) => sets,
                Err(error) if index == 0 => return Err(error),
                Err(error) => {
                    let (done, rest) = pairs.split_at(index * IDS_AT_A_TIME);
                    let status = if error.is_deadline() { "pending" } else { "failed" };
                    missing.extend(rest.iter().map(|(id, _)| Missing { id: id.to_string(), status }));
                    match error.is_deadline() {
                        true => session.unfinished(done.len(), pairs.len(), ncbi.time_for(rest.len() / IDS_AT_A_TIME)),
                        false => session.error(error),
                    }
                    break;
                }
            };
            self.retrieved(sets.retrieved_at);
            for (id, uid) in part {
                let uid = [uid.to_string()];
                match sets.value.iter().find(|set| set.from == uid) {
                    Some(set) => {
                        warn_if_unlinked(session, std::iter::once(id), std::slice::from_ref(set));
                        self.add(Some(id.to_string()), set);
                    }
                    None => {
                        session.error(
                            ToolError::new("NO_LINK_SET", "NCBI gave no answer for this id").context(id.to_string()),
                        );
                        missing.push(Missing { id: id.to_string(), status: "failed" });
                    }
                }
            }
            session.progress(index * IDS_AT_A_TIME + part.len(), Some(pairs.len()), "ids");
        }
        if self.links.is_empty() { Err(ToolError::recorded()) } else { Ok(()) }
    }
}
