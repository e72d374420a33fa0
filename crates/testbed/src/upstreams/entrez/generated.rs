//! Any number of made-up articles, of the size and shape of real ones (about 7 KB of XML on average).

use std::fmt::Write;

/// The PMID of the first. Every 500th is retracted.
pub const FIRST_PMID: u64 = 50_000_001;
const MOST: u64 = 10_000_000;
const WORDS: &str = "patients cohort expression treatment tumour receptor clinical analysis increased protein of the in \
    and with was were for response mortality outcome cells signalling trial dose baseline associated significantly \
    reduced model tissue infection therapy inflammation pathway risk months serum imaging surgery to by that children \
    mutation sequencing plasma hospital randomised observed compared between levels function chronic acute renal";

/// The PMIDs that the query `sample{count}` finds.
pub fn pmids(count: usize) -> Vec<String> {
    (FIRST_PMID..FIRST_PMID + count as u64).map(|pmid| pmid.to_string()).collect()
}

pub(super) fn exists(pmid: u64) -> bool {
    (FIRST_PMID..FIRST_PMID + MOST).contains(&pmid)
}

/// As `YYYYMMDD`, spread over thirty years. Those from the 1,000,001st on were all entered on one day.
pub(super) fn entry_date(pmid: u64) -> u32 {
    let mixed = (pmid.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as u32;
    match pmid - FIRST_PMID {
        ..1_000_000 => (1996 + mixed % 30) * 10_000 + (1 + mixed / 30 % 12) * 100 + 1 + mixed / 360 % 28,
        _ => 20_100_615,
    }
}

struct Dice(u64, Vec<&'static str>);

impl Dice {
    fn roll(&mut self, sides: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % sides
    }

    fn words(&mut self, count: u64) -> String {
        let mut text = String::new();
        for _ in 0..count {
            let index = self.roll(self.1.len() as u64) as usize;
            text.extend([if text.is_empty() { "" } else { " " }, self.1[index]]);
        }
        text
    }
}

pub(super) fn write(out: &mut String, pmid: u64) -> std::fmt::Result {
    let mut dice = Dice(pmid, WORDS.split(' ').collect());
    let entered = entry_date(pmid);
    let (year, month, day) = (entered / 10_000, entered / 100 % 100, entered % 100);
    let date = format!("<Year>{year}</Year><Month>{month:02}</Month><Day>{day:02}</Day>");
    let (journal, volume, page, title) = (dice.roll(300), 1 + dice.roll(90), 1 + dice.roll(900), dice.words(12));
    write!(
        out,
        r#"<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM"><PMID Version="1">{pmid}</PMID><DateCompleted>{date}</DateCompleted><DateRevised>{date}</DateRevised><Article PubModel="Print-Electronic"><Journal><ISSN IssnType="Electronic">0000-0{journal:03}</ISSN><JournalIssue CitedMedium="Internet"><Volume>{volume}</Volume><Issue>{month}</Issue><PubDate>{date}</PubDate></JournalIssue><Title>Journal of generated studies {journal}</Title><ISOAbbreviation>J Gener Stud {journal}</ISOAbbreviation></Journal><ArticleTitle>On {title}.</ArticleTitle><Pagination><MedlinePgn>{page}-{}</MedlinePgn></Pagination><ELocationID EIdType="doi" ValidYN="Y">10.5555/gen.{pmid}</ELocationID><Abstract>"#,
        page + 8
    )?;
    for label in ["BACKGROUND", "METHODS", "RESULTS", "CONCLUSIONS"] {
        let (start, end) = (dice.words(22), dice.words(16));
        write!(
            out,
            r#"<AbstractText Label="{label}" NlmCategory="{label}">The {start} (<i>P</i>&lt;0.05) {end}.</AbstractText>"#
        )?;
    }
    out.push_str(r#"</Abstract><AuthorList CompleteYN="Y">"#);
    let places = [dice.words(7), dice.words(7), dice.words(7)];
    for place in 0..2 + dice.roll(9) as usize {
        let (family, place) = (dice.roll(50_000), &places[place / 4]);
        write!(
            out,
            r#"<Author ValidYN="Y"><LastName>Sample{family}</LastName><ForeName>Ann B</ForeName><Initials>AB</Initials><AffiliationInfo><Affiliation>Department of {place}, Simulated University, Exampleland.</Affiliation></AffiliationInfo></Author>"#
        )?;
    }
    out.push_str("</AuthorList><Language>eng</Language>");
    if dice.roll(3) == 0 {
        write!(
            out,
            "<GrantList><Grant><GrantID>R01 {pmid}</GrantID><Agency>Example Fund</Agency><Country>Exampleland</Country></Grant></GrantList>"
        )?;
    }
    let retracted = if pmid.is_multiple_of(500) {
        "<PublicationType UI=\"D016441\">Retracted Publication</PublicationType>"
    } else {
        ""
    };
    write!(
        out,
        r#"<PublicationTypeList><PublicationType UI="D016428">Journal Article</PublicationType>{retracted}</PublicationTypeList><ArticleDate DateType="Electronic">{date}</ArticleDate></Article><MedlineJournalInfo><Country>Exampleland</Country><MedlineTA>J Gener Stud {journal}</MedlineTA><NlmUniqueID>{journal}</NlmUniqueID></MedlineJournalInfo><MeshHeadingList>"#
    )?;
    for index in 0..3 + dice.roll(10) {
        let (id, term) = (dice.roll(999_999), dice.words(2));
        let qualifier = if index % 3 == 0 {
            r#"<QualifierName UI="Q000378" MajorTopicYN="Y">metabolism</QualifierName>"#
        } else {
            ""
        };
        write!(
            out,
            r#"<MeshHeading><DescriptorName UI="D{id:06}" MajorTopicYN="N">{term}</DescriptorName>{qualifier}</MeshHeading>"#
        )?;
    }
    out.push_str(r#"</MeshHeadingList><KeywordList Owner="NOTNLM">"#);
    for _ in 0..1 + dice.roll(4) {
        write!(out, r#"<Keyword MajorTopicYN="N">{}</Keyword>"#, dice.words(2))?;
    }
    out.push_str("</KeywordList></MedlineCitation><PubmedData><History>");
    for status in ["pubmed", "medline", "entrez"] {
        write!(out, r#"<PubMedPubDate PubStatus="{status}">{date}</PubMedPubDate>"#)?;
    }
    write!(
        out,
        r#"</History><PublicationStatus>ppublish</PublicationStatus><ArticleIdList><ArticleId IdType="pubmed">{pmid}</ArticleId><ArticleId IdType="doi">10.5555/gen.{pmid}</ArticleId></ArticleIdList>"#
    )?;
    if dice.roll(5) == 0 {
        out.push_str("<ReferenceList>");
        for _ in 0..10 + dice.roll(20) {
            let (words, cited) = (dice.words(6), FIRST_PMID + dice.roll(MOST));
            write!(
                out,
                r#"<Reference><Citation>On {words}. 2001;3:14.</Citation><ArticleIdList><ArticleId IdType="pubmed">{cited}</ArticleId></ArticleIdList></Reference>"#
            )?;
        }
        out.push_str("</ReferenceList>");
    }
    out.push_str("</PubmedData></PubmedArticle>\n");
    Ok(())
}
