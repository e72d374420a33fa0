//! Operation `fetch`.

use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Session, ToolError};

use super::Input;
use crate::eutils::Ncbi;
use crate::ids::Database;
use crate::pubmed::Article;
use crate::records::{Kept, Loaded, Loader, Missing, Wanted};

#[derive(Serialize, JsonSchema)]
pub struct Output {
    missing: Option<Vec<Missing>>,
    articles: Vec<Kept<Article>>,
}

pub async fn run(ncbi: &Ncbi, session: &Session, input: &Input) -> Result<Output, ToolError> {
    let database = input.database()?;
    if database != Database::pubmed() {
        return Err(ToolError::invalid("fetch reads only pubmed"));
    }
    let (ids, mut missing) = Missing::sort_out(session, &database, &input.ids);
    let wanted = match input.history()? {
        Some(set) => Wanted::History { set, start: input.retstart.unwrap_or(0), count: input.retmax.unwrap_or(20) },
        None if input.ids.is_empty() => return Err(ToolError::new("MISSING_ARGUMENT", "ids is required")),
        None => Wanted::Ids(ids),
    };
    let mut loaded: Loaded<_> = Loader::pubmed().all(ncbi, session, &wanted).await?;
    missing.append(&mut loaded.missing);
    if loaded.records.is_empty() && !missing.is_empty() {
        return Err(ToolError::recorded());
    }
    loaded.records.iter().for_each(|article| article.value.warn_if_unsound(session));
    Ok(Output { missing: Some(missing).filter(|it| !it.is_empty()), articles: loaded.keep(&database, |it| it) })
}
