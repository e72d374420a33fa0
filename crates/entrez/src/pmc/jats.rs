//! A JATS article as Markdown.

use std::ops::Range;

use cite::Name;
use model::Flag;
use upstream::{Fault, Reply};

use super::{citation, escape, notices, table};
use crate::eutils::reply;
use crate::ids::uid;
use crate::markup::{Flow, Node, Piece, formula};
use crate::pubmed::parse::digits;
use crate::pubmed::{Article, Author, Published};

/// What PMC puts in the body of an article that it has only as images or as a PDF.
const PLACEHOLDERS: [&str; 2] =
    ["full text of this article is available as a pdf", "full text is available as a scanned copy"];

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub article: Article,
    pub licence: Option<String>,
    /// Whether there is more than front matter.
    pub has_body: bool,
    pub main: Markdown,
    /// Reviews, replies and translations, each with its title.
    pub attachments: Vec<(String, Markdown)>,
}

#[derive(Clone, Debug, Default)]
pub struct Markdown {
    pub text: String,
    pub headings: Vec<Heading>,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub title: String,
    pub level: usize,
    /// In bytes.
    pub start: usize,
}

/// The article in a reply, or `None` if PMC says that it has none.
pub fn read(reply: &Reply) -> Result<Option<Document>, Fault> {
    let tree = reply::tree(reply)?;
    let root = tree.root();
    if let Some(article) = std::iter::once(root).chain(root.descendants()).find(|node| node.is("article")) {
        return document(article).map(Some).ok_or_else(|| reply::missing("front matter"));
    }
    match reply::errors(root) {
        Some(message) if root.is("pmc-articleset") && message.contains("not available") => Ok(None),
        Some(message) => Err(reply::fault(&message)),
        None if root.is("pmc-articleset") && root.filled().is_none() => Ok(None),
        None => Err(reply::missing("article")),
    }
}

fn document(article: Node) -> Option<Document> {
    let meta = article.at("front/article-meta")?;
    let record = record(article, meta);
    let is_prose = |p: Node| p.is("p") && !p.text().is_empty();
    let is_placeholder = |p: Node| p.is("p") && PLACEHOLDERS.iter().any(|it| p.verbatim().to_lowercase().contains(it));
    let has_body = article.at("body").is_some_and(|body| {
        body.descendants().any(is_prose) && !body.descendants().filter(|it| it.is("p")).take(5).any(is_placeholder)
    });
    let attachment = |(number, part): (usize, Node)| {
        let meta = part.at("front-stub").or(part.at("front/article-meta"));
        let title = meta.and_then(|meta| meta.get("title-group/article-title")).unwrap_or_default();
        let title = format!("Attachment {number}: {title}");
        (title.clone(), Markdown::of(part, meta, &title))
    };
    let parts = article.descendants().filter(|it| it.is("sub-article") || it.is("response"));
    let licence = meta.at("permissions/license");
    Some(Document {
        licence: licence.and_then(|it| it.get("license_ref").or(it.attribute("href").map(String::from))),
        has_body,
        main: Markdown::of(article, Some(meta), &record.title),
        attachments: (1..).zip(parts).map(attachment).collect(),
        article: record,
    })
}

/// The real abstract has no type. Highlights and lay summaries do, and may come first.
fn abstracts(meta: Node) -> Vec<Node> {
    let mut all: Vec<_> = meta.named("abstract").collect();
    all.sort_by_key(|it| it.attribute("abstract-type").is_some());
    all
}

fn record(article: Node, meta: Node) -> Article {
    let id = |kind| meta.named("article-id").filter(|id| id.has("pub-id-type", kind)).find_map(Node::filled);
    let author = |person: Node| {
        let name = match person.at("name").or(person.at("name-alternatives/name")) {
            Some(name) => {
                Name { family: name.get("surname")?, given: name.get("given-names"), suffix: name.get("suffix") }
            }
            None => Name { family: person.get("collab")?, ..Name::default() },
        };
        Some(Author { name, ..Author::default() })
    };
    let people = meta.named("contrib-group").flat_map(Node::children).filter(|it| it.has("contrib-type", "author"));
    let summary = abstracts(meta).first().map(|summary| {
        let mut markdown = Markdown::default();
        markdown.blocks(*summary, 2);
        markdown.text.trim().to_owned()
    });
    let pages =
        meta.get("fpage").map(|first| meta.get("lpage").map_or(first.clone(), |last| format!("{first}-{last}")));
    let mut record = Article {
        pmid: digits(id("pmid")),
        pmcid: id("pmcid").or(id("pmc")).and_then(|id| uid(id.trim_start_matches("PMC"))).map(|id| format!("PMC{id}")),
        doi: id("doi"),
        title: meta.get("title-group/article-title").unwrap_or_default(),
        authors: people.filter_map(author).collect(),
        journal: article
            .at("front/journal-meta")
            .and_then(|it| it.get_any(&["journal-title-group/journal-title", "journal-title"])),
        volume: meta.get("volume"),
        issue: meta.get("issue"),
        pages: pages.or(meta.get("elocation-id")),
        summary: summary.filter(|summary| !summary.is_empty()),
        notices: notices::of(article, meta),
        ..Article::default()
    };
    // The lack of a link does not show that the article stands.
    record.retracted = record.has_notice(Flag::Retracted).then_some(true);
    record.set_date(meta.named("pub-date").find_map(Published::read));
    record
}

/// `Table 1. Its title`, from a label and a title or caption.
fn labelled(node: Node, title: Option<String>) -> String {
    let label = node.get("label").or(node.get("term"));
    match (label, title) {
        (Some(label), Some(title)) if node.is("sec") => format!("{label} {title}"),
        (Some(label), Some(title)) => format!("{}: {title}", label.trim_end_matches(['.', ':'])),
        (label, title) => label.or(title).unwrap_or_default(),
    }
}

impl Markdown {
    fn of(article: Node, meta: Option<Node>, title: &str) -> Self {
        let mut out = Self::default();
        out.add_heading(title, 1);
        for (place, summary) in meta.map(abstracts).unwrap_or_default().into_iter().enumerate() {
            let kind = summary.attribute("abstract-type").filter(|_| place > 0);
            out.section(summary, 2, &kind.map_or("Abstract".into(), |kind| format!("Abstract ({kind})")));
        }
        let body = article.at("body");
        // Text before the first heading would otherwise read as part of the abstract.
        if out.headings.len() > 1
            && body.and_then(|it| it.children().next()).is_some_and(|it| it.get("title").is_none())
        {
            out.add_heading("Main text", 2);
        }
        body.into_iter().for_each(|body| out.blocks(body, 2));
        let floats = article.at("floats-group").or(article.at("floats-wrap"));
        if let Some(floats) = floats.filter(|all| all.children().any(|it| !it.is("graphic"))) {
            out.section(floats, 2, "Figures and tables");
        }
        article.at("back").into_iter().for_each(|back| out.blocks(back, 2));
        out.text.truncate(out.text.trim_end().len());
        out
    }

    /// The bytes of the section under heading number `index`, with its subsections.
    pub fn span(&self, index: usize) -> Range<usize> {
        let own = &self.headings[index];
        own.start
            ..self.headings[index + 1..].iter().find(|it| it.level <= own.level).map_or(self.text.len(), |it| it.start)
    }

    fn add_heading(&mut self, title: &str, level: usize) {
        self.headings.push(Heading { title: title.to_owned(), level, start: self.text.len() });
        self.add(&format!("{} {}", "#".repeat(level.min(6)), escape(title)));
    }

    fn add(&mut self, block: &str) {
        if !block.is_empty() {
            self.text.extend([block, "\n\n"]);
        }
    }

    fn paragraph(&mut self, text: &str) {
        self.text.push_str(if text.starts_with(['#', '|', '>', '~']) { "\\" } else { "" });
        self.add(&escape(text));
    }

    fn section(&mut self, section: Node, level: usize, untitled: &str) {
        let title = labelled(section, section.get("title").or((!untitled.is_empty()).then(|| untitled.to_owned())));
        if !title.is_empty() {
            self.add_heading(&title, level);
        }
        self.blocks(section, level + usize::from(!title.is_empty()));
    }

    /// Mixed content. A table, figure or list may stand in the middle of a paragraph.
    fn blocks(&mut self, parent: Node, level: usize) {
        let mut flow = Flow::default();
        for piece in parent.pieces() {
            match piece {
                Piece::Element(node) if matches!(node.name(), "title" | "label" | "caption" | "term" | "object-id") => {
                }
                Piece::Element(node) if is_block(node) => {
                    self.paragraph(&std::mem::take(&mut flow).finish());
                    self.block(node, level);
                }
                inline => flow.add(inline),
            }
        }
        self.paragraph(&flow.finish());
    }

    fn block(&mut self, node: Node, level: usize) {
        match node.name() {
            "sec" | "app" | "notes" | "glossary" | "bio" => self.section(node, level, ""),
            "ack" => self.section(node, level, "Acknowledgements"),
            "fn-group" if level == 2 => self.section(node, level, "Notes"),
            "ref-list" => self.section(node, level, "References"),
            "ref" => self.item(&citation::line(node)),
            "list-item" | "def-item" | "fn" => self.list_item(node, "-", level),
            "list" if node.has("list-type", "order") => {
                self.paragraph(&labelled(node, node.get("title")));
                (1..)
                    .zip(node.named("list-item"))
                    .for_each(|(number, it)| self.list_item(it, &format!("{number}."), level));
            }
            "table" => self.add(&table::markdown(node)),
            "disp-formula" => {
                let label = node.get("label").map(|label| format!(" {label}"));
                self.paragraph(&(formula(node) + &label.unwrap_or_default()));
            }
            "preformat" | "code" => {
                self.add(&node.verbatim().lines().map(|line| format!("    {line}\n")).collect::<String>())
            }
            "graphic" | "media" | "permissions" | "alt-text" => {
                self.paragraph(&node.get("caption").unwrap_or_default())
            }
            _ => {
                self.paragraph(&labelled(node, node.get_any(&["caption", "title"])));
                if node.is("table-wrap") && !node.descendants().any(|it| it.is("table")) {
                    self.add("[This table is given only as an image.]");
                }
                self.blocks(node, level);
            }
        }
    }

    fn item(&mut self, text: &str) {
        self.join_list();
        self.add(&format!("- {}", escape(text)));
    }

    /// Items follow each other without a blank line.
    fn join_list(&mut self) {
        if self.text.trim_end().rsplit('\n').next().is_some_and(|last| last.trim_start().starts_with("- ")) {
            self.text.pop();
        }
    }

    fn list_item(&mut self, item: Node, marker: &str, level: usize) {
        let mut inner = Self::default();
        inner.blocks(item, level);
        let label =
            item.get_any(&["label", "term"]).map(|label| format!("{}: ", escape(label.trim_end_matches(['.', ':']))));
        let text = inner.text.trim_end().replace('\n', "\n  ").replace("\n  \n", "\n\n");
        self.join_list();
        self.add(&format!("{marker} {}{text}", label.unwrap_or_default()));
    }
}

fn is_block(node: Node) -> bool {
    const BLOCKS: &str = "p sec app app-group notes glossary bio ack fn fn-group ref ref-list list list-item def def-list \
        def-item table table-wrap table-wrap-group table-wrap-foot fig fig-group disp-formula disp-formula-group \
        disp-quote boxed-text statement supplementary-material preformat code graphic media permissions alt-text array \
        speech verse-group verse-line attrib chem-struct-wrap";
    match node.name() {
        "italic" | "xref" | "sup" | "sub" | "bold" => false,
        "alternatives" => node.children().all(|form| is_block(form) || form.is("textual-form")),
        name => BLOCKS.split(' ').any(|known| known == name),
    }
}
