//! Requests to PubChem, and the one way to send them.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use model::{Origin, Source};
use toolkit::{Keep, Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service, Upstream};

use crate::Cid;
use crate::classify::{Miss, Verdict, classify, cool_down};

const SITE: &str = "https://pubchem.ncbi.nlm.nih.gov";
const RECORD_LIFETIME: Duration = Duration::from_secs(7 * 86_400);
const SEARCH_LIFETIME: Duration = Duration::from_secs(86_400);
/// PubChem ends a request itself after 30 s.
const SLOWEST_REPLY: Duration = Duration::from_secs(35);
/// Room for a screen of 400,000 compounds, which comes unpaged.
const LARGEST_TABLE: u64 = 256 << 20;
const FIRST_POLL: Duration = Duration::from_millis(250);
const LONGEST_POLL: Duration = Duration::from_secs(4);
/// About five minutes.
const MOST_POLLS: u32 = 80;
/// PubChem forgets a ListKey after some hours, and its answer to a forgotten one could read as "no hits".
const LIST_KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// PubChem states no maximum. This is the most that other clients are known to send.
pub const BATCH: usize = 200;

/// A definite answer: data, or the reason why there is none.
pub type Said<T> = Fetched<Result<T, Miss>>;

#[derive(Clone)]
pub struct PubChem {
    upstream: Upstream,
    service: Service,
}

/// One request, described apart from the sending.
#[derive(Clone, Default)]
pub struct Query {
    input: Vec<String>,
    operation: String,
    body: Option<(&'static str, String)>,
    options: Vec<(&'static str, String)>,
    is_slow: bool,
}

impl Query {
    /// `/rest/{path}/{value}/{operation}`
    pub fn get(path: &str, value: impl ToString, operation: &str) -> Self {
        let input = path.split('/').map(str::to_owned).chain([value.to_string()]).collect();
        Self { input, operation: operation.to_owned(), ..Self::default() }
    }

    /// The same with the value in the body, where no character of a name or a structure is lost.
    pub fn post(path: &str, namespace: &'static str, value: impl ToString, operation: &str) -> Self {
        Self { body: Some((namespace, value.to_string())), ..Self::get(path, namespace, operation) }
    }

    pub fn compound(namespace: &'static str, value: impl ToString, operation: &str) -> Self {
        Self::post("pug/compound", namespace, value, operation)
    }

    pub fn option(mut self, name: &'static str, value: impl ToString) -> Self {
        self.options.push((name, value.to_string()));
        self
    }

    /// For a search or a large table, which takes longer to make and ages sooner than a record.
    pub fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }
}

impl PubChem {
    pub fn new(upstream: &Upstream) -> Self {
        let service = Service { cool_down, ..Service::new("PubChem", Pace::per_second("pubchem", 5)) };
        Self { upstream: upstream.clone(), service }
    }

    /// The least time that `requests` take.
    pub fn time_for(&self, requests: usize) -> Duration {
        self.service.pace.interval() * requests as u32
    }

    fn request(&self, query: &Query) -> Result<Request, ToolError> {
        let segments = query.input.iter().map(String::as_str).chain(query.operation.split('/'));
        let request = segments.fold(Request::get(&self.service, &format!("{SITE}/rest"))?, Request::segment);
        let request = query.options.iter().fold(request, |request, (name, value)| request.query(name, value));
        let request = query.body.iter().fold(request, |request, (name, value)| request.form(name, value));
        Ok(match query.is_slow {
            true => request.silent_for(SLOWEST_REPLY).max_bytes(LARGEST_TABLE).cache_for(SEARCH_LIFETIME),
            false => request.cache_for(RECORD_LIFETIME),
        })
    }

    /// Sends `query`, follows any ListKey, and hands the data to `parse`.
    pub async fn ask<T: Send + 'static>(
        &self,
        session: &Session,
        mut query: Query,
        parse: impl Fn(&Reply) -> Result<Answer<T>, Fault> + Clone + Send + Sync + 'static,
    ) -> Result<Said<T>, ToolError> {
        enum Step<T> {
            Done(Result<T, Miss>),
            Poll(String),
        }
        let read = move |reply: &Reply, is_poll: bool| {
            Ok(match classify(reply)? {
                Verdict::Waiting(key) if is_poll => Answer::Passing(Step::Poll(key)),
                Verdict::Waiting(_) if Timestamp::now().duration_since(reply.retrieved_at) > LIST_KEY_LIFETIME => {
                    return Err(Fault::unreadable("an old ListKey"));
                }
                // Cached briefly, so that the same call again follows this key instead of starting a new search.
                Verdict::Waiting(key) => Answer::Absent(Step::Poll(key)),
                Verdict::Miss(miss) => Answer::Absent(Step::Done(Err(miss))),
                Verdict::Data => match parse(reply)? {
                    Answer::Found(data) => Answer::Found(Step::Done(Ok(data))),
                    Answer::Absent(data) => Answer::Absent(Step::Done(Ok(data))),
                    Answer::Passing(data) => Answer::Passing(Step::Done(Ok(data))),
                },
            })
        };
        for poll in 0..MOST_POLLS {
            let read = read.clone();
            let Fetched { value, retrieved_at } =
                self.upstream.fetch(session, self.request(&query)?, move |reply| read(reply, poll > 0)).await?;
            let key = match value {
                Step::Done(value) => return Ok(Fetched { value, retrieved_at }),
                Step::Poll(key) => key,
            };
            let domain = query.input.get(1).map_or("compound", String::as_str);
            query = Query::get(&format!("pug/{domain}/listkey"), key, &query.operation).slow();
            let wait = FIRST_POLL * (2u32.pow(poll.min(8)) - 1);
            tokio::time::sleep(wait.min(LONGEST_POLL).min(session.time_left())).await;
        }
        Err(ToolError::new("UPSTREAM_TIMEOUT", "PubChem: the search did not end").context("Narrow it"))
    }

    /// [`Self::ask`] with a parser whose every success is data.
    pub async fn read<T: Send + 'static>(
        &self,
        session: &Session,
        query: Query,
        parse: impl Fn(&Reply) -> Result<T, Fault> + Clone + Send + Sync + 'static,
    ) -> Result<Said<T>, ToolError> {
        self.ask(session, query, move |reply| parse(reply).map(Answer::Found)).await
    }
}

/// The data, if there is any, for a request whose input was already checked: a rejection of it is a failure.
pub fn accepted<T>(answer: Result<T, Miss>) -> Result<Option<T>, ToolError> {
    match answer {
        Ok(data) => Ok(Some(data)),
        Err(Miss::NotFound | Miss::NoData) => Ok(None),
        Err(Miss::Rejected(reason)) => Err(ToolError::new("UPSTREAM_REFUSED", format!("PubChem: {reason}"))),
    }
}

/// A page of the PubChem site, such as `compound/2244`.
pub fn page(path: &str, retrieved_at: Timestamp) -> Source {
    Source::new("PubChem", format!("{SITE}/{path}"), retrieved_at)
}

/// A compound's page, at the section with this heading if one is given.
pub fn compound_page(cid: Cid, heading: &str, retrieved_at: Timestamp) -> Source {
    let words: Vec<_> = heading.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let section = if words.is_empty() { String::new() } else { format!("#section={}", words.join("-")) };
    page(&format!("compound/{cid}{section}"), retrieved_at)
}

/// The source of an answer about any number of compounds. It is as old as its oldest part.
pub fn list_source(parts: impl Iterator<Item = (Cid, Timestamp)>, heading: &str) -> Option<Source> {
    let merge = |(only, oldest): (_, Timestamp), (cid, at)| (if only == cid { only } else { None }, oldest.min(at));
    let (only, oldest) = parts.map(|(cid, at)| (Some(cid), at)).reduce(merge)?;
    Some(only.map_or_else(|| page("", oldest), |cid| compound_page(cid, heading, oldest)))
}

/// Keeps what is shown of a compound, or of one section of its page.
pub fn keep_compound(cid: Cid, title: Option<&str>, heading: &str, retrieved_at: Timestamp) -> Keep<Origin> {
    let name = title.map_or_else(|| format!("CID {cid}"), |title| format!("{title} (CID {cid})"));
    let title = if heading.is_empty() { name } else { format!("{name}: {heading}") };
    Keep(Origin::new(compound_page(cid, heading, retrieved_at), title))
}

pub fn no_such_compound() -> ToolError {
    ToolError::new("COMPOUND_NOT_FOUND", "Not in PubChem")
}
