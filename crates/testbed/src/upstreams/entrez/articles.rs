//! The named articles of the simulated PubMed. All are made up, except for the citation details of [`SEMAGLUTIDE`].

/// A trial of aspirin with a structured abstract, and full text as `PMC9000001`.
pub const ASPIRIN: u64 = 90_000_001;
/// An aspirin study that was retracted by [`RETRACTION_NOTICE`].
pub const RETRACTED: u64 = 90_000_002;
pub const RETRACTION_NOTICE: u64 = 90_000_003;
/// A review of aspirin with an erratum. Its only link to PMC is a paper that cites it.
pub const REVIEW: u64 = 90_000_004;
pub const CHAPTER: u64 = 90_000_005;
/// Has a species name in italics. Its publisher keeps the text of `PMC9000006` back.
pub const SPECIES: u64 = 90_000_006;
/// `PMC9000007` is scanned pages, which the open data bucket has as recognised text.
pub const SCANNED: u64 = 90_000_007;
pub const SEMAGLUTIDE: u64 = 27_633_186;

const XML: &str = include_str!("articles.xml");

/// One record's XML.
#[derive(Clone, Copy)]
pub(super) struct Named(pub &'static str);

pub(super) fn all() -> impl Iterator<Item = Named> {
    XML.split("\n\n").map(Named)
}

pub(super) fn find(pmid: u64) -> Option<Named> {
    all().find(|article| article.pmid() == pmid)
}

impl Named {
    pub fn pmid(self) -> u64 {
        self.first("PMID").parse().unwrap()
    }

    /// What the first element with this start tag holds.
    pub fn first(self, tag: &str) -> &'static str {
        self.each(tag).next().unwrap_or_default()
    }

    pub fn each(self, tag: &str) -> impl Iterator<Item = &'static str> {
        let (open, close) = (format!("<{tag}"), format!("</{}>", tag.split(' ').next().unwrap()));
        let starts: Vec<_> = self.0.match_indices(&open).map(|(at, _)| &self.0[at + open.len()..]).collect();
        let own = starts.into_iter().filter(|rest| rest.starts_with([' ', '>']));
        own.filter_map(move |rest| Some(rest.split_once('>')?.1.split_once(&close)?.0))
    }

    pub fn doi(self) -> &'static str {
        Self(self.first("ArticleIdList")).first("ArticleId IdType=\"doi\"")
    }

    pub fn pmc(self) -> Option<u64> {
        self.first("ArticleId IdType=\"pmc\"").strip_prefix("PMC")?.parse().ok()
    }

    pub fn year(self) -> u32 {
        Self(self.first("PubDate")).first("Year").parse().unwrap()
    }
}
