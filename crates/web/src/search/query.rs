//! A checked search, and its filters written as the operators that engines share.

use std::time::Duration;

use extract::one_line;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use toolkit::ToolError;
use url::Url;

use super::freshness::Freshness;
use super::hit::is_on;
use super::locale::{Country, Language};
use super::{Hit, Input};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Web,
    News,
    Images,
    Videos,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["web", "news", "images", "videos"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SafeSearch {
    Off,
    Moderate,
    Strict,
}

impl SafeSearch {
    pub fn name(self) -> &'static str {
        ["off", "moderate", "strict"][self as usize]
    }
}

/// What You.com adds to each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Extraction {
    Snippets,
    Highlights,
    FullPage,
}

/// A host with its subdomains, and perhaps a path on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    host: String,
    path: String,
}

impl Site {
    fn parse(text: &str) -> Result<Self, ToolError> {
        let bare = text.trim().trim_start_matches("site:");
        let bare = bare.split_once("://").map_or(bare, |(_, rest)| rest).trim_start_matches(['*', '.']);
        let url = Url::parse(&format!("https://{bare}")).ok().filter(|_| !bare.contains(char::is_whitespace));
        let site = url.and_then(|url| {
            let host = url.domain()?.trim_start_matches("www.").to_owned();
            Some(Self { host, path: url.path().trim_end_matches('/').to_owned() })
        });
        site.ok_or_else(|| ToolError::invalid(format!("site must be a domain such as nih.gov, not {text:?}")))
    }

    pub fn holds(&self, url: &Url) -> bool {
        is_on(url, &self.host) && url.path().to_lowercase().starts_with(&self.path.to_lowercase())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    pub words: String,
    pub kind: Kind,
    pub count: usize,
    pub offset: usize,
    pub freshness: Option<Freshness>,
    pub sites: Vec<Site>,
    pub file_type: Option<String>,
    pub language: Option<Language>,
    pub country: Option<Country>,
    pub safe_search: Option<SafeSearch>,
    pub exact: Vec<String>,
    pub excluded: Vec<String>,
    pub extraction: Option<Extraction>,
}

impl TryFrom<Input> for Query {
    type Error = ToolError;

    fn try_from(input: Input) -> Result<Self, ToolError> {
        let file_type = input.file_type.map(|name| name.trim().trim_start_matches(['*', '.']).to_ascii_lowercase());
        if file_type.as_ref().is_some_and(|name| name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric())) {
            return Err(ToolError::invalid("fileType must be one extension, such as pdf"));
        }
        Ok(Self {
            words: one_line(&input.query).unwrap_or_default(),
            kind: input.search_type.unwrap_or_default(),
            count: input.count.unwrap_or(10),
            offset: input.offset.unwrap_or(0),
            freshness: input.freshness.as_deref().map(Freshness::parse).transpose()?,
            sites: input.site.iter().map(|site| Site::parse(site)).collect::<Result<_, _>>()?,
            file_type,
            language: input.language.as_deref().map(Language::parse).transpose()?,
            country: input.country.as_deref().map(Country::parse).transpose()?,
            safe_search: input.safe_search,
            exact: phrases(&input.exact_terms),
            excluded: phrases(&input.exclude_terms),
            extraction: None,
        })
    }
}

/// You.com's own server takes `a|b`. A quote inside a phrase would end it and let the rest act as operators.
fn phrases(given: &[String]) -> Vec<String> {
    let parts = given.iter().flat_map(|terms| terms.split('|'));
    parts.filter_map(|part| one_line(&part.replace('"', " "))).collect()
}

/// `term`, in quotes unless it is one plain word.
pub fn as_operand(term: &str) -> String {
    if term.chars().all(char::is_alphanumeric) { term.to_owned() } else { format!("\"{term}\"") }
}

impl Query {
    pub fn lifetime(&self) -> Duration {
        let changes_fast = self.kind == Kind::News || self.freshness == Some(Freshness::Past("day"));
        Duration::from_mins(if changes_fast { 10 } else { 60 })
    }

    /// The words, then the exact terms as `exact` writes them, then the excluded ones.
    pub fn terms(&self, exact: impl Fn(&str) -> String) -> String {
        let excluded = self.excluded.iter().map(|term| format!("-{}", as_operand(term)));
        let parts = [self.words.clone()].into_iter().chain(self.exact.iter().map(|term| exact(term))).chain(excluded);
        parts.collect::<Vec<_>>().join(" ")
    }

    /// ` site:… filetype:…`, or nothing.
    pub fn scope(&self) -> String {
        let sites: Vec<_> = self.sites.iter().map(|site| format!("site:{}{}", site.host, site.path)).collect();
        let sites = match sites.as_slice() {
            [] => String::new(),
            [only] => format!(" {only}"),
            several => format!(" ({})", several.join(" OR ")),
        };
        sites + &self.file_type.as_ref().map(|name| format!(" filetype:{name}")).unwrap_or_default()
    }

    /// The whole search in the syntax that most engines take.
    pub fn with_operators(&self) -> String {
        self.terms(quoted) + &self.scope()
    }

    /// Whether a hit passes the filters that can be checked here, whatever the provider did with them.
    pub fn admits(&self, hit: &Hit) -> bool {
        let on_site = |url: Url| self.sites.iter().any(|site| site.holds(&url));
        let mentions = |term: &String| [&hit.title, &hit.snippet].into_iter().flatten().any(|it| has_term(it, term));
        (self.sites.is_empty() || Url::parse(&hit.url).is_ok_and(on_site)) && !self.excluded.iter().any(mentions)
    }

    /// Whether a hit has a date that lies outside `freshness`.
    pub fn is_outdated(&self, hit: &Hit, now: Timestamp) -> bool {
        self.freshness.zip(hit.date.as_ref()).is_some_and(|(freshness, date)| freshness.excludes(date, now))
    }
}

pub fn quoted(term: &str) -> String {
    format!("\"{term}\"")
}

fn has_term(text: &str, term: &str) -> bool {
    let (text, term) = (text.to_lowercase(), term.to_lowercase());
    text.match_indices(&term).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + term.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Quotes each word that `is_command` takes for an order to the engine, unless it is in quotes already.
pub fn quote_commands(text: &str, is_command: impl Fn(&str) -> bool) -> String {
    let mut in_quotes = false;
    let words = text.split(' ').map(|word| {
        let loose = !in_quotes && !word.contains('"');
        in_quotes ^= word.matches('"').count() % 2 == 1;
        if loose && is_command(word) { quoted(word) } else { word.to_owned() }
    });
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn query(arguments: Value) -> Result<Query, ToolError> {
        serde_json::from_value::<Input>(arguments).unwrap().try_into()
    }

    #[test]
    fn filters_become_operators_and_a_quote_cannot_end_a_phrase() {
        let arguments = json!({"query": " heart\nfailure ", "site": ["https://www.NIH.gov/", "*.who.int/news"],
            "fileType": ".PDF", "exactTerms": ["a\" OR \"b|c"], "excludeTerms": ["mouse", "in vitro"]});
        assert_eq!(
            query(arguments).unwrap().with_operators(),
            r#"heart failure "a OR b" "c" -mouse -"in vitro" (site:nih.gov OR site:who.int/news) filetype:pdf"#
        );
    }

    #[test]
    fn bad_filters_are_named() {
        let bad = [
            ("freshness", json!("fortnight")),
            ("freshness", json!("2026-02-01to2026-01-01")),
            ("freshness", json!("2026-02-30to2026-03-01")),
            ("site", json!(["two words"])),
            ("fileType", json!("pdf OR doc")),
            ("language", json!("German")),
            ("country", json!("Germany")),
        ];
        for (name, value) in bad {
            let error = query(json!({"query": "x", name: value})).unwrap_err();
            assert!(error.code == "INVALID_ARGUMENT" && error.message.starts_with(name), "{error}");
        }
    }

    #[test]
    fn a_site_holds_its_subdomains_and_no_look_alike() {
        let holds = |url| Site::parse("nih.gov").unwrap().holds(&Url::parse(url).unwrap());
        assert!(holds("https://nih.gov/") && holds("http://www.ncbi.nlm.nih.gov/x"));
        assert!(!holds("https://notnih.gov/") && !holds("https://nih.gov.example/"));
    }

    #[test]
    fn an_excluded_term_is_a_whole_word() {
        assert!(has_term("A Rat study", "rat"));
        assert!(!has_term("The ratio of strata", "rat"));
    }

    #[test]
    fn a_date_in_any_providers_form_can_be_out_of_date() {
        let (query, now) = (query(json!({"query": "x", "freshness": "month"})).unwrap(), "2026-06-15T12:00:00Z");
        let is_outdated =
            |date: &str| query.is_outdated(&Hit { date: Some(date.into()), ..Hit::default() }, now.parse().unwrap());
        assert_eq!(["171 days ago", "2 months ago", "7/29/2024 10:38:56 AM", "2026-01-01"].map(is_outdated), [true; 4]);
        assert_eq!(["3 hours ago", "1 month ago", "6/1/2026 1:00:00 PM", "spring"].map(is_outdated), [false; 4]);
    }

    #[test]
    fn commands_are_quoted_once() {
        let bang = |word: &str| word.starts_with('!');
        assert_eq!(quote_commands(r#"css !important "a !b c" !w"#, bang), r#"css "!important" "a !b c" "!w""#);
    }
}
