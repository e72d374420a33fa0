//! Operation `fetch` with a text format: FASTA, GenBank, MEDLINE and the like, a page at a time.

use model::{Flag, Origin, Source};
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Page, Session, ToolError};
use upstream::{Fetched, Reply};

use super::Input;
use crate::eutils::{DAY, Ncbi, reply, text};
use crate::ids::Id;
use crate::records::{Missing, Wanted};

/// How MEDLINE and abstract text mark a retracted article.
const RETRACTION_MARKS: [&str; 4] =
    ["\nPT  - Retracted Publication", "\nRIN - ", "RETRACTED ARTICLE", "\nRetraction in"];
const MOST_IDS: usize = 1000;

#[derive(Serialize, JsonSchema)]
pub struct Output {
    missing: Option<Vec<Missing>>,
    resource: Option<String>,
    source: Source,
    #[serde(flatten)]
    page: Page,
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: &Input, format: &str) -> Result<Output, ToolError> {
    let database = input.database()?;
    let (wanted, mut missing) = input.wanted(session, &database)?;
    let (ids, which) = match &wanted {
        Wanted::Ids(ids) if ids.len() > MOST_IDS => {
            return Err(ToolError::invalid(format!("A text format takes at most {MOST_IDS} ids at a time")));
        }
        Wanted::Ids(ids) => (ids.as_slice(), vec![("id", Id::join(ids))]),
        Wanted::History { set, start, count } => (&[][..], set.page(*start, *count)),
    };
    let form = vec![("rettype", format.to_owned()), ("retmode", "text".into())];
    let params = [vec![("db", database.name().to_owned())], which, form, input.region()?].concat();
    let request = ncbi.request("efetch.fcgi", &params)?.cache_for(DAY);
    let due = format.to_owned();
    let read = move |reply: &Reply| text::read(reply, &due);
    let Fetched { value: text, retrieved_at } = ncbi.upstream.fetch(session, request, read).await?;

    let is_blank = text.is_empty();
    let absent: Vec<_> = ids.iter().filter(|id| is_blank || text::lacks(&text, format, &database, id)).collect();
    let unasked = text::records(&text, format).unwrap_or(0).saturating_sub(ids.len() - absent.len());
    for id in &absent {
        let other = |message| ToolError::new("OTHER_RECORD", message).context(id.to_string());
        if unasked == 0 {
            missing.push(Missing::not_found(session, &database, id));
        } else if unasked < absent.len() {
            session.error(other("Records came under other ids for only some of these"));
            missing.push(Missing::failed(id));
        } else {
            session.warn(other("A record came for this id under another, which may have replaced it"));
        }
    }
    if is_blank {
        return Err(if ids.is_empty() {
            ToolError::new(reply::BAD_ID, "The set is empty here")
        } else {
            ToolError::recorded()
        });
    }
    wanted.suggest_next_page(session);
    let url = match ids {
        [only] => database.record_url(&only.to_string()),
        _ => database.search_url(&Id::join(ids)),
    };
    let source = Source::new(database.provider(), url, retrieved_at);
    let named = format!("{}{}", Id::join(&ids[..ids.len().min(5)]), if ids.len() > 5 { " and others" } else { "" });
    let mut origin = Origin::new(source.clone(), format!("{} {named} as {format}", database.name()));
    if RETRACTION_MARKS.iter().any(|mark| text.contains(mark)) {
        session.warn(ToolError::new("RETRACTED", "This text holds a retracted article"));
        origin.flags.push(Flag::Retracted);
    }
    let page = Page::of(session, &text, input.offset.unwrap_or(0))?;
    let resource = session.keep(&origin, text).await;
    Ok(Output { missing: Some(missing).filter(|missing| !missing.is_empty()), resource, source, page })
}
