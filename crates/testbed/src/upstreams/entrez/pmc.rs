//! PubMed Central's texts, and its open data bucket.

use serde_json::json;

use super::articles;
use crate::{Host, Reply, Request};

const BODY: &str = include_str!("full_text.xml");

pub(super) fn article(number: u64) -> Option<String> {
    let record = articles::all().find(|article| article.pmc() == Some(number))?;
    let rest = match number {
        9_000_001 => BODY.replace(
            "LONG",
            &"<p>Participants were seen again every year, and were asked about bleeding.</p>".repeat(400),
        ),
        9_000_006 => {
            "<!--The publisher of this article does not allow downloading of the full text in XML form.-->".into()
        }
        _ => r#"<body><supplementary-material content-type="scanned-pages"><graphic/></supplementary-material></body>"#
            .into(),
    };
    Some(format!(
        r#"<article><front><article-meta><article-id pub-id-type="pmcid">PMC{number}</article-id><article-id pub-id-type="pmid">{}</article-id><title-group><article-title>{}</article-title></title-group><abstract abstract-type="highlights"><p>In brief.</p></abstract><abstract><p>The abstract in PMC.</p></abstract></article-meta></front>{rest}</article>"#,
        record.pmid(),
        record.first("ArticleTitle")
    ))
}

pub(super) struct OpenData;

impl Host for OpenData {
    fn serves(&self, host: &str) -> bool {
        host == "pmc-oa-opendata.s3.amazonaws.com"
    }

    fn answer(&self, request: &Request) -> Reply {
        match (request.path.as_str(), request.param("prefix")) {
            ("/", Some(prefix)) if request.param("list-type") == Some("2") => {
                let folder = "<CommonPrefixes><Prefix>PMC9000007.1/</Prefix></CommonPrefixes>";
                Reply::xml(format!(
                    "<ListBucketResult>{}</ListBucketResult>",
                    if prefix == "PMC9000007." { folder } else { "" }
                ))
            }
            ("/PMC9000007.1/PMC9000007.1.json", _) => {
                Reply::json(&json!({"pmcid": "PMC9000007", "is_historical_ocr": true, "is_retracted": false}))
            }
            ("/PMC9000007.1/PMC9000007.1.txt", _) => Reply::text("NOTES ON WILLOW BARK.\n\nThe bark eases a fever."),
            _ => Reply::xml("<Error><Code>NoSuchKey</Code></Error>").status(404),
        }
    }
}
