//! The one shape that every provider's results take, and what their parsers share.

use extract::one_line;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use toolkit::ToolError;
use upstream::Fault;
use url::Url;

/// Within this a snippet still fits a table cell.
const LONGEST_SNIPPET: usize = 297;
/// The tags that providers mark matches with. Any other `<…>` is text, such as `Vec<String>`.
const MARKS: [&str; 8] =
    ["<b>", "</b>", "<strong>", "</strong>", "<em>", "</em>", "<span class=\"searchmatch\">", "</span>"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub title: Option<String>,
    pub url: String,
    pub snippet: Option<String>,
    pub date: Option<String>,
    pub publisher: Option<String>,
    pub image_url: Option<String>,
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub duration: Option<String>,
    pub views: Option<u64>,
    #[serde(skip)]
    pub excerpts: Vec<String>,
    #[serde(skip)]
    pub page_text: Option<String>,
}

impl Hit {
    /// `None` unless `url` is a web address.
    pub fn new(url: &str, title: Option<String>, snippet: Option<String>) -> Option<Self> {
        Some(Self { url: web_address(url)?, title, snippet: snippet.map(shorten), ..Self::default() })
    }
}

/// One page of a provider's results.
#[derive(Debug, Default)]
pub struct Batch {
    pub hits: Vec<Hit>,
    pub has_more: bool,
    /// What the request for the next page must carry.
    pub carry: Vec<(String, String)>,
    pub warnings: Vec<ToolError>,
}

impl Batch {
    /// Reads a JSON list. An odd row is left out and named; a list of nothing else is no answer.
    pub fn of(rows: &Value, read: impl Fn(&Value) -> Option<Hit>) -> Result<Self, Fault> {
        let rows = rows.as_array().ok_or_else(|| Fault::unreadable("it has no list of results"))?;
        Self::collect(rows.iter().map(read))
    }

    pub fn collect(rows: impl Iterator<Item = Option<Hit>>) -> Result<Self, Fault> {
        let mut batch = Self::default();
        for (index, row) in rows.enumerate() {
            match row {
                Some(hit) => batch.hits.push(hit),
                None => batch.warnings.push(
                    ToolError::new("RESULT_SKIPPED", "It has no web address").context(format!("result {}", index + 1)),
                ),
            }
        }
        if batch.hits.is_empty() && !batch.warnings.is_empty() {
            return Err(Fault::unreadable("no result has a web address"));
        }
        Ok(batch)
    }
}

/// `text` if it is an http or https URL. Its own escapes stay as they are.
pub fn web_address(text: &str) -> Option<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(if text.contains(|c: char| c.is_whitespace() || c.is_control()) { url.into() } else { text.to_owned() })
}

/// Whether `url` is on `site` or a subdomain of it.
pub fn is_on(url: &Url, site: &str) -> bool {
    url.domain().and_then(|host| host.strip_suffix(site)).is_some_and(|below| below.is_empty() || below.ends_with('.'))
}

/// A field that is plain text.
pub fn text(field: &Value) -> Option<String> {
    one_line(field.as_str()?)
}

/// A field with match marks and entities. Marks go first, so that an escaped `&lt;b&gt;` stays.
pub fn marked_text(field: &Value) -> Option<String> {
    let text = field.as_str()?;
    match text.contains('<') {
        true => {
            one_line(&html_escape::decode_html_entities(&MARKS.iter().fold(text.to_owned(), |t, m| t.replace(m, ""))))
        }
        false => one_line(&html_escape::decode_html_entities(text)),
    }
}

/// A date as given. An ISO one loses only its fraction of a second, and a time that is exactly midnight.
pub fn date(given: &str) -> Option<String> {
    let given = one_line(given)?;
    if given.get(..10).is_none_or(|day| day.parse::<Date>().is_err()) {
        return Some(given);
    }
    let whole = match given.split_once('.') {
        Some((seconds, rest)) => format!("{seconds}{}", rest.trim_start_matches(|c: char| c.is_ascii_digit())),
        None => given,
    };
    Some(whole.trim_end_matches("T00:00:00").to_owned())
}

fn shorten(mut snippet: String) -> String {
    if snippet.len() > LONGEST_SNIPPET {
        let limit = snippet.floor_char_boundary(LONGEST_SNIPPET);
        snippet.truncate(snippet[..limit].rfind(' ').filter(|space| *space > limit / 2).unwrap_or(limit));
        snippet.push('…');
    }
    snippet
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn marks_go_and_entities_are_decoded_once() {
        let field = json!("<strong>Vec</strong><String> isn&#x27;t &lt;b&gt; or &amp;amp;\u{8}");
        assert_eq!(marked_text(&field).unwrap(), "Vec<String> isn't <b> or &amp;");
    }

    #[test]
    fn odd_dates_stay_as_they_came() {
        for raw in ["7/29/2024 10:38:56 AM", "171 days ago", "2024-11-28T08:11:08Z", "29.07.2024"] {
            assert_eq!(date(raw).unwrap(), raw);
        }
        assert_eq!(date("2026-03-02T00:00:00.0000000").unwrap(), "2026-03-02");
        assert_eq!(date("2021-09-14T12:33:28.1230000+02:00").unwrap(), "2021-09-14T12:33:28+02:00");
        assert_eq!(date(""), None);
    }

    #[test]
    fn an_odd_row_is_named_and_only_odd_rows_are_a_fault() {
        let read = |row: &Value| Hit::new(row.as_str()?, None, None);
        let batch = Batch::of(&json!(["javascript:void(0)", "https://a.example/", 7]), read).unwrap();
        assert_eq!((batch.hits.len(), batch.warnings[1].context.as_str()), (1, "result 3"));
        assert!(Batch::of(&json!([7]), read).is_err());
        assert!(Batch::of(&json!(null), read).is_err());
    }

    #[test]
    fn a_long_snippet_is_cut_between_characters() {
        let snippet = Hit::new("https://a.example/", None, Some("語".repeat(200))).unwrap().snippet.unwrap();
        assert_eq!(snippet, "語".repeat(99) + "…");
    }
}
