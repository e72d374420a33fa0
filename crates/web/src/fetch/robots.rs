//! robots.txt, by RFC 9309.

use std::time::Duration;

use robotxt::Robots;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Reply};
use url::Url;

use super::{address, download};
use crate::Web;

const AGENT: &str = "Sourcebook";
const MOST_REDIRECTS: usize = 5;
const LIFETIME: Duration = Duration::from_hours(24);
const SILENCE: Duration = Duration::from_secs(8);
/// Only the first 500 KiB count, but a longer file is no fault.
const LARGEST: u64 = 16 << 20;
const SETTING: &str = "The operator can set SOURCEBOOK_IGNORE_ROBOTS=true";

enum Rules {
    Known(Robots),
    Moved(Url),
}

/// Fails if the site's rules disallow `url`, or cannot be known for now.
pub async fn check(web: &Web, session: &Session, url: &Url) -> Result<(), ToolError> {
    // Offline, the site is not asked for anything.
    if web.ignores_robots || web.upstream.config().offline {
        return Ok(());
    }
    let rules = rules(web, session, url).await.map_err(|error| match &*error.code {
        "UPSTREAM_UNAVAILABLE" | "UPSTREAM_BAD_REPLY" | "UPSTREAM_TIMEOUT" | "REPLY_TOO_LARGE" => {
            let message = format!("{}, at robots.txt, so its pages count as disallowed for now", error.message);
            ToolError::new("ROBOTS_UNAVAILABLE", message).context(format!("Try again later. {SETTING}"))
        }
        _ => error,
    })?;
    match rules.is_url_allowed(url) {
        true => Ok(()),
        false => {
            Err(ToolError::new("ROBOTS_DISALLOWED", format!("The site's robots.txt disallows {url}")).context(SETTING))
        }
    }
}

async fn rules(web: &Web, session: &Session, page: &Url) -> Result<Robots, ToolError> {
    let mut url = page.join("/robots.txt").map_err(ToolError::internal)?;
    for _ in 0..=MOST_REDIRECTS {
        let request = download::request(&url)?.cache_for(LIFETIME).silent_for(SILENCE).max_bytes(LARGEST).attempts(2);
        match web.upstream.fetch(session, request, move |reply| read(reply, &url).map(Answer::Found)).await?.value {
            Rules::Known(rules) => return Ok(rules),
            Rules::Moved(next) => url = address::checked(next)?,
        }
    }
    Ok(Robots::allow_all())
}

fn read(reply: &Reply, url: &Url) -> Result<Rules, Fault> {
    match (download::redirect(reply, url), reply.status) {
        (Some(next), _) => Ok(Rules::Moved(next)),
        (_, 200..300) => Ok(Rules::Known(Robots::from_reader(reply.body.reader(), AGENT)?)),
        (_, 429) => Err(Fault::RateLimited),
        (_, status @ 500..600) => Err(Fault::Unavailable(format!("HTTP {status}"))),
        _ => Ok(Rules::Known(Robots::allow_all())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(testbed::seeded!(64))]

        #[test]
        fn a_rule_holds_among_any_lines_that_are_no_rules(
            noise in prop::collection::vec(r"(# é|Sitemap: x|Crawl-delay: 5|<p>|Noise: \*|)", 2),
            end in "\n|\r\n|\r",
            folder in "[a-z]{1,8}",
        ) {
            let text = [&noise[0], "User-agent: *", &noise[1], &format!("Disallow: /{folder}/"), ""].join(&end);
            let site = Url::parse("https://a.example/").unwrap();
            let Ok(Rules::Known(rules)) = read(&Reply::new(200, text), &site) else { panic!("no rules") };
            let allows = |path: &str| rules.is_url_allowed(&site.join(path).unwrap());
            prop_assert!(allows(&folder) && !allows(&[&folder, "/page"].concat()));
        }
    }
}
