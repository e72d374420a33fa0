//! One entry of a JATS reference list as a line of text.

use crate::markup::{Flow, Node, Piece};

pub fn line(reference: Node) -> String {
    let mut flow = Flow::default();
    let forms = reference.at("citation-alternatives").map(|all| all.at("mixed-citation").or(all.children().next()));
    for part in reference.named("label").chain(forms.flatten()).chain(reference.children().filter(is_citation)) {
        flow.gap();
        parts(&mut flow, part);
    }
    flow.finish()
}

fn is_citation(part: &Node) -> bool {
    part.name().ends_with("citation") || part.is("note")
}

/// Publishers often leave out the punctuation between elements, and a volume must not run into a page.
fn parts(flow: &mut Flow, parent: Node) {
    let mut previous: Option<Node> = None;
    for piece in parent.pieces() {
        let node = match piece {
            Piece::Text(text) if text.trim().is_empty() && previous.is_some() => continue,
            Piece::Text(text) => {
                flow.push(text);
                previous = None;
                continue;
            }
            Piece::Element(node) => node,
        };
        flow.push(previous.map_or("", |previous| separator(previous, node)));
        match node.name() {
            "person-group" | "name" | "string-name" => parts(flow, node),
            "etal" => flow.push(" et al"),
            "pub-id" => {
                let kind = node.attribute("pub-id-type").unwrap_or_default();
                let is_labelled = flow.ends_with_any(&[":", ": ", "/"]) || kind.is_empty();
                flow.push(&if is_labelled { node.text() } else { format!(" {kind}:{}", node.text()) });
            }
            _ => flow.add(piece),
        }
        previous = Some(node);
    }
}

fn separator(previous: Node, next: Node) -> &'static str {
    match (previous.name(), next.name()) {
        (_, "sup" | "sub") => "",
        ("fpage", "lpage") => "-",
        ("year", "volume") => ";",
        ("volume" | "issue", "fpage" | "elocation-id") => ":",
        ("volume", "issue") => " no. ",
        ("name" | "string-name" | "collab", _) => ", ",
        ("person-group" | "article-title" | "chapter-title", _) if !previous.text().ends_with(['.', '?']) => ". ",
        _ => " ",
    }
}
