//! PMC's open data bucket, which has some texts that EFetch does not give.

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service};

use super::jats::{self, Document, Markdown};
use crate::eutils::{DAY, Ncbi, reply};
use crate::markup::Tree;

const BUCKET: &str = "https://pmc-oa-opendata.s3.amazonaws.com/";

#[derive(Debug, Deserialize)]
pub struct Metadata {
    pub pmcid: String,
    pub license_code: Option<String>,
    pub is_retracted: Option<bool>,
    /// The text was recognised from scanned pages.
    pub is_historical_ocr: Option<bool>,
    pub xml_url: Option<String>,
}

/// The number of the latest version, if the bucket has the article.
pub fn latest_version(reply: &Reply) -> Result<Option<u32>, Fault> {
    reply.check_data()?;
    let tree = Tree::from_xml(reply.body.reader())?;
    if !tree.root().is("ListBucketResult") {
        return Err(reply::missing("list"));
    }
    let folders = tree.root().named("CommonPrefixes").filter_map(|folder| folder.get("Prefix"));
    Ok(folders.filter_map(|name| name.trim_end_matches('/').rsplit_once('.')?.1.parse().ok()).max())
}

/// The article, if the bucket has more of it than its front matter.
pub async fn full_text(ncbi: &Ncbi, session: &Session, pmc: u64) -> Result<Option<Fetched<Document>>, ToolError> {
    let bucket =
        Request::get(&Service::new("PMC open data", Pace::per_second("pmc-open-data", 10)), BUCKET)?.cache_for(DAY);
    let listing = bucket.clone().query("list-type", "2").query("prefix", format!("PMC{pmc}.")).query("delimiter", "/");
    let listed = |reply: &Reply| Ok(latest_version(reply)?.map_or(Answer::Absent(None), |it| Answer::Found(Some(it))));
    let Some(version) = ncbi.upstream.fetch(session, listing, listed).await?.value else { return Ok(None) };
    let name = format!("PMC{pmc}.{version}");
    let file = |extension: &str| bucket.clone().segment(&name).segment(&format!("{name}.{extension}"));

    let about =
        ncbi.upstream.fetch(session, file("json"), |reply| reply.json::<Metadata>().map(Answer::Found)).await?.value;
    let found = match about {
        Metadata { ref pmcid, .. } if *pmcid != format!("PMC{pmc}") => None,
        Metadata { is_historical_ocr: Some(true), .. } => {
            let text = ncbi.upstream.fetch(session, file("txt"), |reply| reply.text().map(Answer::Found)).await?;
            session.warn(ToolError::new(
                "SCANNED_TEXT",
                "Recognised from scanned pages, so words and numbers may be wrong",
            ));
            let main = Markdown { text: super::escape(text.value.trim()), headings: Vec::new() };
            Some((Document { has_body: true, main, ..Document::default() }, text.retrieved_at))
        }
        Metadata { xml_url: Some(_), .. } => {
            let xml = ncbi.upstream.fetch(session, file("xml"), |reply| jats::read(reply).map(Answer::Found)).await?;
            xml.value.filter(|document| document.has_body).map(|document| (document, xml.retrieved_at))
        }
        _ => None,
    };
    Ok(found.map(|(mut value, retrieved_at)| {
        value.licence = value.licence.or(about.license_code);
        value.article.retracted = value.article.retracted.or(about.is_retracted);
        Fetched { value, retrieved_at }
    }))
}
