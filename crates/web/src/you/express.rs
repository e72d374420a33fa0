//! `you_express`.

use std::sync::Arc;
use std::time::Duration;

use model::{Flag, Origin, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolkit::{Keep, Session, ToolError};
use upstream::{Answer, Fault, Reply};
use url::Url;

use super::client;
use crate::Web;
use crate::search::hit::{text, web_address};

const LONGEST_QUESTION: usize = 400;

/// A cited answer to a question, written by You.com's model from a web search. [[n]] is citation n. Paid.
#[derive(Deserialize, JsonSchema)]
pub struct Input {
    /// The question; at most 400 characters without effort
    #[schemars(length(max = 40_000))]
    input: String,
    /// Research in several steps: slower, and dearer at each level
    effort: Option<Effort>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Effort {
    Lite,
    Standard,
    Deep,
    Exhaustive,
}

impl Effort {
    /// The least time in which an answer can be expected.
    fn needs(self) -> Duration {
        Duration::from_secs(match self {
            Self::Lite | Self::Standard => 0,
            Self::Deep => 100,
            Self::Exhaustive => 280,
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    source: Source,
    resource: Keep<Origin>,
    answer: String,
    citations: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    number: usize,
    #[serde(flatten)]
    citation: Citation,
    resource: Option<Keep<Origin>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Citation {
    pub title: Option<String>,
    pub url: Option<String>,
    pub excerpts: Vec<String>,
}

pub async fn run(web: &Arc<Web>, session: &Session, input: Input) -> Result<Output, ToolError> {
    let question = input.input.trim();
    let request = match input.effort {
        None if question.chars().count() > LONGEST_QUESTION => {
            let message = format!("input may have {LONGEST_QUESTION} characters");
            return Err(ToolError::invalid(message).context("Shorten it, or give an effort"));
        }
        // It would be paid for and never read.
        Some(effort) if session.time_left() < effort.needs() => {
            let advice = "Nothing was sent. Use the command line, or set SOURCEBOOK_CALL_SECONDS to 600";
            return Err(ToolError::new("CALL_TIME_TOO_SHORT", "This effort takes minutes").context(advice));
        }
        None => client::request(web, "https://api.you.com/v1/answer", &json!({"query": question}))?,
        Some(effort) => {
            let body = json!({"input": question, "research_effort": effort});
            client::request(web, "https://api.you.com/v1/research", &body)?
        }
    };
    let request = request.cache_for(Duration::from_hours(1)).silent_for(Duration::from_mins(10));
    let fetched = web.upstream.fetch(session, request, |reply| read(reply).map(Answer::Found)).await?;
    let (answer, citations) = fetched.value;
    for number in cited(&answer).filter(|number| !(1..=citations.len()).contains(number)) {
        session.warn(
            ToolError::new("CITATION_MISSING", "The answer cites what it does not list").context(number.to_string()),
        );
    }
    let row = |(index, citation): (usize, Citation)| {
        let origin = citation.url.as_ref().map(|url| {
            let source = Source::new("You.com excerpt", url, fetched.retrieved_at);
            Origin::new(source, citation.title.as_ref().unwrap_or(url))
        });
        Row { number: index + 1, resource: origin.map(Keep), citation }
    };
    let title: String = question.chars().take(200).collect();
    let url = Url::parse_with_params("https://you.com/search", [("q", &title)]).map_err(ToolError::internal)?;
    let source = Source::new("You.com", url, fetched.retrieved_at);
    let origin = Origin { flags: vec![Flag::Derived], ..Origin::new(source.clone(), title) };
    Ok(Output {
        source,
        resource: Keep(origin),
        answer,
        citations: citations.into_iter().enumerate().map(row).collect(),
    })
}

/// The numbers in every `[[1, 2]]`.
fn cited(answer: &str) -> impl Iterator<Item = usize> {
    let marks = answer.split("[[").skip(1).filter_map(|rest| Some(rest.split_once("]]")?.0));
    marks.flat_map(|numbers| numbers.split(',')).filter_map(|number| number.trim().parse().ok())
}

/// Reads either endpoint. The numbers point into `citations`, not `results.web`, so even an odd one keeps its place.
pub fn read(reply: &Reply) -> Result<(String, Vec<Citation>), Fault> {
    let body = client::json(reply)?;
    let (answer, rows, url, excerpts) = match body.get("output") {
        Some(output) => (&output["content"], &output["sources"], "url", "snippets"),
        None => (&body["answer"], &body["citations"], "source", "excerpts"),
    };
    let answer = answer.as_str().filter(|answer| !answer.trim().is_empty());
    let answer = answer.ok_or_else(|| Fault::unreadable("it has no answer"))?;
    let citation = |row: &Value| Citation {
        title: text(&row["title"]),
        url: row[url].as_str().and_then(web_address),
        excerpts: row[excerpts].as_array().into_iter().flatten().filter_map(text).collect(),
    };
    Ok((toolkit::render::printable(answer).into_owned(), rows.as_array().into_iter().flatten().map(citation).collect()))
}
