//! PMC's open data bucket, which has some texts that EFetch does not give.

use serde::Deserialize;
use toolkit::{Session, ToolError};
use upstream::{Answer, Fault, Fetched, Pace, Reply, Request, Service, Upstream};

use super::jats::{self, Document, Markdown};
use crate::eutils::{DAY, Ncbi, reply};
use crate::markup::{Node, Tree};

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
    let tree = Tree::from_xml(&reply.body.bytes()?)?;
    if !tree.root().is("ListBucketResult") || !tree.root().is_list() {
        return Err(reply::missing("list"));
    }
    let version = |folder: Node| folder.get("Prefix")?.trim_end_matches('/').rsplit_once('.')?.1.parse().ok();
    let versions: Option<Vec<u32>> = tree.root().named("CommonPrefixes").map(version).collect();
    Ok(versions.ok_or_else(|| reply::missing("version of a folder"))?.into_iter().max())
}

fn bucket() -> Result<Request, ToolError> {
    Ok(Request::get(&Service::new("PMC open data", Pace::per_second("pmc-open-data", 10)), BUCKET)?.cache_for(DAY))
}

/// The files of an article's latest version.
struct Folder<'a> {
    upstream: &'a Upstream,
    session: &'a Session,
    pmcid: String,
    version: u32,
}

impl<'a> Folder<'a> {
    async fn find(ncbi: &'a Ncbi, session: &'a Session, pmc: u64) -> Result<Option<Self>, ToolError> {
        let (upstream, pmcid) = (&ncbi.upstream, format!("PMC{pmc}"));
        let listing = bucket()?.query("list-type", "2").query("prefix", format!("{pmcid}.")).query("delimiter", "/");
        let read =
            |reply: &Reply| Ok(latest_version(reply)?.map_or(Answer::Absent(None), |it| Answer::Found(Some(it))));
        let version = upstream.fetch(session, listing, read).await?.value;
        Ok(version.map(|version| Self { upstream, session, pmcid, version }))
    }

    async fn file<T: Send + 'static>(
        &self,
        extension: &str,
        read: impl Fn(&Reply) -> Result<T, Fault> + Send + Sync + 'static,
    ) -> Result<Fetched<T>, ToolError> {
        let name = format!("{}.{}", self.pmcid, self.version);
        let request = bucket()?.segment(&name).segment(&format!("{name}.{extension}"));
        self.upstream.fetch(self.session, request, move |reply| read(reply).map(Answer::Found)).await
    }

    async fn metadata(&self) -> Result<Metadata, ToolError> {
        let pmcid = self.pmcid.clone();
        let read = move |reply: &Reply| match reply.json::<Metadata>()? {
            about if about.pmcid == pmcid => Ok(about),
            _ => Err(Fault::BadReply(format!("another article came for {pmcid}"))),
        };
        Ok(self.file("json", read).await?.value)
    }

    async fn article(&self) -> Result<Fetched<Document>, ToolError> {
        self.file("xml", |reply| jats::read(reply)?.ok_or_else(|| reply::missing("article"))).await
    }

    async fn plain_text(&self) -> Result<Fetched<Document>, ToolError> {
        let read = |reply: &Reply| {
            let text = Some(super::escape(reply.text()?.trim())).filter(|text| !text.is_empty());
            let main = Markdown { text: text.ok_or_else(|| reply::missing("text"))?, headings: Vec::new() };
            Ok(Document { has_body: true, main, ..Document::default() })
        };
        self.file("txt", read).await
    }
}

/// The article, if the bucket has more of it than its front matter.
pub async fn full_text(ncbi: &Ncbi, session: &Session, pmc: u64) -> Result<Option<Fetched<Document>>, ToolError> {
    let Some(folder) = Folder::find(ncbi, session, pmc).await? else { return Ok(None) };
    let about = folder.metadata().await?;
    let mut found = match about {
        Metadata { is_historical_ocr: Some(true), .. } => {
            let text = folder.plain_text().await?;
            let doubt = "Recognised from scanned pages, so words and numbers may be wrong";
            session.warn(ToolError::new("SCANNED_TEXT", doubt));
            text
        }
        Metadata { xml_url: Some(_), .. } => folder.article().await?,
        _ => return Ok(None),
    };
    let document = &mut found.value;
    document.licence = document.licence.take().or(about.license_code);
    document.article.retracted = document.article.retracted.or(about.is_retracted);
    Ok(document.has_body.then_some(found))
}

impl Ncbi {
    /// Reads each kind of file that the open data bucket has of one article. A tool gets there only when PMC keeps a
    /// text back, which no probe can count on.
    pub async fn probe_open_data(&self, session: &Session, pmc: u64) -> Result<(), ToolError> {
        let unlisted = || ToolError::new("ARTICLE_NOT_FOUND", format!("The bucket does not list PMC{pmc}"));
        let folder = Folder::find(self, session, pmc).await?.ok_or_else(unlisted)?;
        folder.metadata().await?;
        folder.article().await?;
        folder.plain_text().await.map(drop)
    }
}
