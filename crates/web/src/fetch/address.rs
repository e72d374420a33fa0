//! Addresses as people and models give them.

use toolkit::ToolError;
use url::Url;

/// Takes `example.org/a` and `<https://example.org/a>` too.
pub fn parse(given: &str) -> Result<Url, ToolError> {
    let text = given.trim();
    let text = text.strip_prefix('<').and_then(|text| text.strip_suffix('>')).unwrap_or(text);
    let text = match text.split_once(':').map(|(label, id)| (label.to_ascii_lowercase(), id.trim_start())) {
        Some((label, doi)) if label == "doi" => doi,
        Some((label, id)) if label == "pmid" => &format!("pubmed.ncbi.nlm.nih.gov/{id}"),
        Some((label, id)) if label == "cid" => &format!("pubchem.ncbi.nlm.nih.gov/compound/{id}"),
        _ => text,
    };
    let start = text.split(['/', '?', '#']).next().unwrap_or_default();
    let is_port = |after: &str| !after.is_empty() && after.bytes().all(|byte| byte.is_ascii_digit());
    let url = match start.split_once(':') {
        None if start.contains('.') && !start.starts_with('.') && !is_doi(text) => {
            Url::parse(&format!("https://{text}"))
        }
        None if is_doi(text) => {
            Url::parse(&format!("https://doi.org/{}", text.replace('#', "%23").replace('?', "%3F")))
        }
        Some((_, "443" | "8443")) => Url::parse(&format!("https://{text}")),
        Some((_, after)) if is_port(after) => Url::parse(&format!("http://{text}")),
        _ => Url::parse(text),
    };
    let advice = "Give a whole address, such as https://example.org/page";
    checked(url.map_err(|_| ToolError::new("INVALID_URL", "This is no web address").context(advice))?)
}

fn is_doi(text: &str) -> bool {
    let registrant = text.strip_prefix("10.").and_then(|rest| rest.split_once('/')).map(|(registrant, _)| registrant);
    registrant.is_some_and(|digits| digits.len() >= 4 && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A login is refused, since the address is stored, logged and shown.
pub fn checked(mut url: Url) -> Result<Url, ToolError> {
    if !url.username().is_empty() || url.password().is_some() {
        return Err(ToolError::new("INVALID_URL", "An address with a user name or password is not read"));
    }
    url.set_fragment(None);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(testbed::seeded!(64))]

        #[test]
        fn an_address_that_is_taken_has_no_login_and_is_read_back_the_same(
            given in r"(https?://|doi:|<)?(a\.example|10\.1000|me:pw@|:443|:80|/|#|\?|%|é| |>){1,6}",
        ) {
            if let Ok(url) = parse(&given) && url.has_host() {
                prop_assert!(url.username().is_empty() && url.password().is_none() && url.fragment().is_none());
                prop_assert_eq!(parse(url.as_str()), Ok(url));
            }
        }
    }

    #[test]
    fn an_address_as_typed_is_completed() {
        let cases = [
            (" example.org/a#part ", "https://example.org/a"),
            ("<https://example.org/a b>", "https://example.org/a%20b"),
            ("example.org:8080/a", "http://example.org:8080/a"),
            ("example.org?next=https://b.example", "https://example.org/?next=https://b.example"),
            ("10.1000/abc", "https://doi.org/10.1000/abc"),
            ("DOI: 10.1000/a;2-#", "https://doi.org/10.1000/a;2-%23"),
            ("PMID: 123", "https://pubmed.ncbi.nlm.nih.gov/123"),
            ("cid:2244", "https://pubchem.ncbi.nlm.nih.gov/compound/2244"),
            ("example.org:443/a", "https://example.org/a"),
            ("HTTP://Bücher.example", "http://xn--bcher-kva.example/"),
        ];
        for (given, expected) in cases {
            assert_eq!(parse(given).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn what_is_no_address_or_holds_a_login_is_refused_without_an_echo() {
        for given in ["aspirin", "two words.", "/a/b.html", "./a.html", "https://", "https://me:hunter2@example.org/"] {
            let error = parse(given).unwrap_err();
            assert!(error.code == "INVALID_URL" && !error.to_string().contains("hunter2"), "{given}");
        }
    }
}
