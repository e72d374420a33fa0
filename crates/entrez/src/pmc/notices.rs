//! The links between a JATS article and its retractions, concerns and corrections.

use crate::markup::Node;
use crate::pubmed::Notice;
use crate::pubmed::parse::digits;

/// Only the article's own metadata counts: a link in the reference list is about a cited work.
pub fn of(article: Node, meta: Node) -> Vec<Notice> {
    let notice = |link: Node| {
        let relation = link.attribute("related-article-type")?.to_ascii_lowercase();
        let relation = relation.trim_end_matches("-forward");
        // A notice may carry a link of its own type, which does not make it the work concerned.
        if article.has("article-type", relation) {
            return None;
        }
        let kind = match relation {
            "retraction" => "RetractionIn",
            "partial-retraction" => "PartialRetractionIn",
            "expression-of-concern" | "concern" => "ExpressionOfConcernIn",
            "correction" => "ErratumIn",
            "retracted-article" => "RetractionOf",
            "object-of-concern" => "ExpressionOfConcernFor",
            "corrected-article" => "ErratumFor",
            _ => return None,
        };
        let target = link.attribute("href").map(String::from);
        let pmid = digits(target.clone().filter(|_| link.has("ext-link-type", "pubmed")));
        Notice::new(kind, pmid, target.or_else(|| link.filled()))
    };
    meta.named("related-article").filter_map(notice).collect()
}
