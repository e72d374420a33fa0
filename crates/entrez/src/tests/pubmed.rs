//! The ways that PubMed's XML is misread.

use model::Flag;
use upstream::Reply;

use super::code;
use crate::markup::Tree;
use crate::pubmed::{Article, parse};

/// An article with more inside `Article`, `MedlineCitation` and `PubmedData`.
pub fn article(inside: &str, beside: &str, data: &str) -> Article {
    let xml = format!(
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Language/>{inside}</Article>\
         {beside}</MedlineCitation><PubmedData>{data}</PubmedData></PubmedArticle></PubmedArticleSet>"
    );
    parse::articles_with_references(&Reply::new(200, xml)).unwrap().sound.remove(0)
}

fn text(xml: &str) -> String {
    Tree::from_xml(format!("<t>{xml}</t>").as_bytes()).unwrap().root().text()
}

#[test]
fn mixed_content_is_whole_and_keeps_its_meaning() {
    assert_eq!(
        text("In <i>E. coli</i>,\n  P&lt;0.001 at 10<sup>5</sup> and V<sub>max</sub>&#xae;"),
        "In E. coli, P<0.001 at 10⁵ and V_(max)®"
    );
    assert_eq!(
        text(
            "<m:math><m:mfrac><m:mrow><m:mi>a</m:mi><m:mo>+</m:mo><m:mn>1</m:mn></m:mrow><m:mn>2</m:mn></m:mfrac></m:math>"
        ),
        "((a+1)/2)"
    );
    let both = r"<alternatives><tex-math>\documentclass{x}\begin{document}$x^2$\end{document}</tex-math><math><mi>x</mi></math></alternatives>";
    assert_eq!(text(both), "$x^2$");
}

#[test]
fn every_part_of_an_abstract_comes_in_order() {
    let parts =
        r#"<Abstract><AbstractText Label="AIM">One.</AbstractText><AbstractText>Two.</AbstractText></Abstract>"#;
    let other = "<OtherAbstract><AbstractText>Other.</AbstractText></OtherAbstract>";
    assert_eq!(article(parts, other, "").summary.unwrap(), "AIM: One.\nTwo.");
    assert_eq!(article("", other, "").summary.unwrap(), "Other.");
}

#[test]
fn ids_are_the_articles_own() {
    let cited = r#"<ReferenceList><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1/cited</ArticleId>
        <ArticleId IdType="pmc">PMC2</ArticleId><ArticleId IdType="pubmed">NOT_FOUND;INVALID_JOURNAL</ArticleId>
        </ArticleIdList></Reference></ReferenceList></ReferenceList>"#;
    let comment = r#"<CommentsCorrectionsList><CommentsCorrections RefType="CommentIn"><PMID>9</PMID></CommentsCorrections></CommentsCorrectionsList>"#;
    let bare = article("", comment, cited);
    assert_eq!((bare.pmid.as_deref(), bare.doi, bare.pmcid, bare.notices), (Some("1"), None, None, vec![]));
    assert_eq!((bare.references[0].pmid.as_deref(), bare.references[0].doi.as_deref()), (None, Some("10.1/cited")));
    let versioned = r#"<ArticleIdList><ArticleId IdType="pmc">PMC3.2</ArticleId></ArticleIdList>"#;
    assert_eq!(article("", "", versioned).pmc_number(), Some(3));
    let locators = r#"<ELocationID EIdType="doi">10.1/own</ELocationID><ELocationID EIdType="pii">S1</ELocationID>"#;
    assert_eq!(article(locators, "", cited).doi.unwrap(), "10.1/own");
}

#[test]
fn dates_keep_their_words_and_gain_no_day() {
    for (written, date, year) in [
        ("<MedlineDate>1998 Dec-1999 Jan</MedlineDate>", "1998 Dec-1999 Jan", 1998),
        ("<Year>2013</Year><Season>Spring</Season>", "2013 Spring", 2013),
        ("<Year>2001</Year><Month>Aug</Month>", "2001-08", 2001),
        ("<Year>2001</Year><Month>08</Month><Day>3</Day>", "2001-08-03", 2001),
    ] {
        let online = "<ArticleDate><Year>1990</Year><Month>1</Month><Day>2</Day></ArticleDate>";
        let it = article(
            &format!("<Journal><JournalIssue><PubDate>{written}</PubDate></JournalIssue></Journal>{online}"),
            "",
            "",
        );
        assert_eq!(
            (it.date.as_deref(), it.year, it.online_date.as_deref()),
            (Some(date), Some(year), Some("1990-01-02"))
        );
    }
}

#[test]
fn groups_are_authors_and_investigators_and_invalid_names_are_not() {
    let authors = r#"<AuthorList><Author><CollectiveName>A Group</CollectiveName></Author><Author ValidYN="N"><LastName>Wrong</LastName></Author>
        <Author><LastName>Right</LastName><Initials>AB</Initials><Suffix>Jr</Suffix></Author></AuthorList>"#;
    let it = article(
        authors,
        "<InvestigatorList><Investigator><LastName>Other</LastName></Investigator></InvestigatorList>",
        "",
    );
    assert_eq!(it.authors.iter().map(|author| author.short()).collect::<Vec<_>>(), ["A Group", "Right AB Jr"]);
}

#[test]
fn an_empty_title_gives_way_to_the_vernacular_one() {
    assert_eq!(article("<ArticleTitle/><VernacularTitle>Titel.</VernacularTitle>", "", "").title, "Titel.");
}

#[test]
fn the_retracted_article_is_flagged_and_its_notice_is_not() {
    let linked = |kind: &str| {
        let link =
            format!(r#"<CommentsCorrections RefType="{kind}"><RefSource>J. 2020</RefSource></CommentsCorrections>"#);
        article("", &format!("<CommentsCorrectionsList>{link}</CommentsCorrectionsList>"), "")
    };
    assert_eq!(linked("RetractionIn").flags(), [Flag::Retracted]);
    assert_eq!(linked("ExpressionOfConcernIn").flags(), [Flag::ExpressionOfConcern]);
    assert_eq!([linked("ErratumIn").flags(), linked("UpdateIn").flags()], [[Flag::Corrected]; 2]);
    assert_eq!((linked("RetractionOf").retracted, linked("RetractionOf").notices.len()), (Some(false), 1));
    let typed = "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList>";
    assert_eq!(article(typed, "", "").retracted, Some(true));
}

#[test]
fn a_major_qualifier_makes_its_heading_major() {
    let mesh = r#"<MeshHeadingList><MeshHeading><DescriptorName MajorTopicYN="N">A</DescriptorName><QualifierName MajorTopicYN="Y">b</QualifierName>
        </MeshHeading><MeshHeading><DescriptorName MajorTopicYN="N">C</DescriptorName></MeshHeading></MeshHeadingList>"#;
    assert_eq!(article("", mesh, "").mesh.iter().map(|it| it.major).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn pages_stay_text_and_grants_are_unescaped() {
    let it = article(
        "<Pagination><MedlinePgn>4002.e26</MedlinePgn></Pagination><GrantList><Grant><Agency>A &amp;amp; B</Agency></Grant></GrantList>",
        "",
        "",
    );
    assert_eq!((it.pages.as_deref(), it.grants[0].agency.as_deref()), (Some("4002.e26"), Some("A & B")));
}

#[test]
fn a_broken_reply_is_never_an_empty_set() {
    let read = |body: String| code(parse::articles(&Reply::new(200, body)));
    for body in ["<?xml version=\"1.0\"?>", "<PubmedArticleSet><PubmedArticle>", "<Other/>", "<html></html>"] {
        assert_eq!(read(body.into()), "BadReply", "{body}");
    }
    assert_eq!(read("<a>".repeat(100_000)), "BadReply");
    assert_eq!(read("<PubmedArticleSet><ERROR>Status: Timeout</ERROR></PubmedArticleSet>".into()), "Unavailable");
}
