//! RIS, as reference managers import it.

use crate::reference::{date_parts, one_line};
use crate::{Kind, Name, Reference};

pub fn entry(work: &Reference) -> String {
    let mut out = String::new();
    let mut tag = |tag: &str, value: Option<&str>| {
        if let Some(value) = value.map(one_line).filter(|value| !value.is_empty()) {
            out.extend([tag, "  - ", &value, "\n"]);
        }
    };
    let kind = match work.kind {
        Kind::Article => "JOUR",
        Kind::Chapter => "CHAP",
        Kind::Book => "BOOK",
        Kind::WebPage => "ELEC",
    };
    tag("TY", Some(kind));
    // A final comma keeps a group from being read as given and family names.
    let name = |name: &Name| if name.given.is_some() { name.to_string() } else { name.family.replace(',', "") + "," };
    work.authors.iter().for_each(|author| tag("AU", Some(&name(author))));
    work.editors.iter().for_each(|editor| tag("A2", Some(&name(editor))));
    tag("TI", Some(work.bare_title()));
    tag("T2", work.container.as_deref());
    tag("J2", work.container_short.as_deref());
    tag("PB", work.publisher.as_deref());
    let slashed = |date| date_parts(date).iter().map(|part| format!("{part:02}")).collect::<Vec<_>>().join("/");
    let date = slashed(work.date.as_ref());
    tag("PY", date.split('/').next());
    tag("DA", date.contains('/').then_some(&date));
    tag("VL", work.volume.as_deref());
    tag("IS", work.issue.as_deref());
    if let Some((first, last)) = work.page_range() {
        tag("SP", Some(first));
        tag("EP", last.as_deref());
    }
    tag("DO", work.doi.as_deref());
    tag("AN", work.pmid.as_deref());
    tag("C2", work.pmcid.as_deref());
    tag("UR", work.url.as_deref());
    tag("Y2", Some(&slashed(work.accessed.as_ref())));
    tag("AB", work.summary.as_deref());
    tag("N1", work.note().as_deref());
    out + "ER  - "
}
