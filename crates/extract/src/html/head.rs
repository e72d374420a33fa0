//! What a page says about itself, in meta tags, JSON-LD and microdata.

use html5ever::local_name;
use serde_json::Value;
use url::Url;

use super::dom::{Dom, Role};
use crate::text::one_line;
use crate::{Metadata, date};

/// Every link repeats the base, so a huge one would multiply the page.
const LONGEST_BASE: usize = 2048;
const LONGEST_NAME: usize = 100;
const LONGEST_FIELD: usize = 1000;

#[derive(Default)]
pub struct Head {
    pub metadata: Metadata,
    /// The `<title>`, which unlike the metadata describes this very reply.
    pub window_title: Option<String>,
    pub base: Option<Url>,
    /// The seconds that a meta refresh waits, and where it goes.
    pub refresh: Option<(u32, Url)>,
    /// The text that JSON-LD gives as the page's own. It may hold HTML.
    pub embedded_text: Option<String>,
    pub is_article: bool,
    pub is_product: bool,
    pub is_thread: bool,
    pub is_paywalled: bool,
}

impl Head {
    pub fn read(dom: &Dom, url: Option<&Url>) -> Self {
        let tags = Tags::collect(dom);
        let base = tags.base.and_then(|href| Url::options().base_url(url).parse(href).ok());
        let base = base.filter(is_web).or_else(|| url.cloned()).filter(|base| base.as_str().len() <= LONGEST_BASE);
        let things = things(&tags.linked_data);
        let of_type = |endings: &[&str]| things.iter().copied().find(|thing| has_type(thing, endings));
        let thread = of_type(&["DiscussionForumPosting", "QAPage", "Question"]);
        let article = of_type(&["Article", "BlogPosting", "Report", "Recipe"]);
        let product = of_type(&["Product", "ProductGroup"]);
        let subject = article.or(thread).or(product).or_else(|| of_type(&["Page", "JobPosting"]));
        let linked = |key: &str| subject?[key].as_str().and_then(unescaped);
        let has_item = |ending: &str| tags.item_types.iter().any(|name| name.ends_with(ending));

        let window_title = tags.title.and_then(|node| dom.label(node));
        let headline = tags.headline.and_then(|node| dom.label(node));
        let title = tags.first(&["citation_title"]).or_else(|| {
            let titles = [tags.first(&["og:title", "twitter:title"]), linked("headline"), window_title.clone()];
            let title = titles.into_iter().flatten().next();
            title.map(|title| without_site_name(title, headline.as_deref(), tags.first(&["og:site_name"]))).or(headline)
        });
        let author = names(tags.all("citation_author"))
            .or_else(|| names(linked_authors(subject?, &things).into_iter()))
            .or_else(|| {
                ["author", "dc.creator", "article:author", "parsely-author"].iter().find_map(|key| names(tags.all(key)))
            })
            .or_else(|| names(tags.byline.and_then(|node| dom.label(node)).into_iter()));
        let date = [
            tags.first(&["citation_publication_date", "citation_date"]),
            linked("datePublished"),
            tags.first(&["article:published_time", "datepublished", "dc.date.issued", "dcterms.issued", "dc.date"]),
            tags.first(&["date", "pubdate", "publishdate", "publish-date", "parsely-pub-date"]),
            tags.published.map(str::to_owned),
        ];
        let date = date.iter().flatten().find_map(|text| date::day(text));
        let description =
            tags.first(&["description", "og:description", "twitter:description"]).or_else(|| linked("description"));
        let [title, author, description] = [title, author, description].map(|field| field.map(shortened));

        let body = |thing: &Value| {
            ["articleBody", "text", "description"].iter().find_map(|key| thing[key].as_str()).map(str::to_owned)
        };
        let is_closed =
            |value: &Value| *value == false || value.as_str().is_some_and(|text| text.eq_ignore_ascii_case("false"));
        Self {
            metadata: Metadata { title, author, date, description },
            window_title,
            refresh: url.and(tags.first(&["refresh"])).and_then(|content| refresh(&content, base.as_ref()?)),
            base,
            embedded_text: subject.and_then(body),
            is_article: article.is_some(),
            is_product: product.is_some() || tags.first(&["og:type"]).is_some_and(|kind| kind.contains("product")),
            is_thread: thread.is_some() || has_item("DiscussionForumPosting") || has_item("Question"),
            is_paywalled: subject.is_some_and(|thing| is_closed(&thing["isAccessibleForFree"])),
        }
    }
}

#[derive(Default)]
struct Tags<'a> {
    metas: Vec<(&'a str, &'a str)>,
    linked_data: Vec<Value>,
    item_types: Vec<&'a str>,
    base: Option<&'a str>,
    published: Option<&'a str>,
    title: Option<usize>,
    headline: Option<usize>,
    byline: Option<usize>,
}

impl<'a> Tags<'a> {
    fn collect(dom: &'a Dom) -> Self {
        let mut tags = Self::default();
        let mut times = Vec::new();
        for (index, node) in dom.nodes.iter().enumerate().filter(|(_, node)| node.role != Role::Text) {
            tags.item_types.extend(node.attribute(local_name!("itemtype")));
            let property = node.attribute(local_name!("itemprop"));
            match &*node.name {
                "meta" => {
                    let keys = [local_name!("name"), local_name!("property"), local_name!("http-equiv")];
                    let keys = keys.into_iter().filter_map(|name| node.attribute(name));
                    let keys = keys.chain(property.filter(|name| *name == "datePublished"));
                    tags.metas.extend(keys.filter_map(|key| Some((key, node.attribute(local_name!("content"))?))));
                }
                "script" if node.role == Role::Data && node.end > index + 1 => {
                    // Pages often leave raw line breaks in their JSON strings.
                    tags.linked_data
                        .extend(serde_json::from_str(&dom.text(index).replace(['\n', '\r', '\t'], " ")).ok());
                }
                "base" => tags.base = tags.base.or(node.attribute(local_name!("href"))),
                "title" => tags.title = tags.title.or(Some(index)),
                "h1" => tags.headline = tags.headline.or(Some(index)),
                "time" if property == Some("datePublished") || node.classes().any(|class| class == "published") => {
                    times.extend(node.attribute(local_name!("datetime")));
                }
                "a" if node.attribute(local_name!("rel")) == Some("author") => {
                    tags.byline = tags.byline.or(Some(index))
                }
                _ => {}
            }
        }
        // A list of posts has many dates and authors, and none is the page's.
        times.dedup();
        match times[..] {
            [only] => tags.published = Some(only),
            [_, _, ..] => tags.byline = None,
            [] => {}
        }
        tags
    }

    fn all(&self, key: &str) -> impl Iterator<Item = String> {
        self.metas
            .iter()
            .filter(move |(name, _)| name.eq_ignore_ascii_case(key))
            .filter_map(|(_, content)| one_line(content))
    }

    fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.all(key).next())
    }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The top-level things in JSON-LD, each followed by its main entity.
fn things(linked_data: &[Value]) -> Vec<&Value> {
    const MOST: usize = 200;
    let top = linked_data.iter().flat_map(one_or_many);
    let top = top.flat_map(|thing| thing.get("@graph").map_or(std::slice::from_ref(thing), one_or_many));
    top.flat_map(|thing| [&thing["mainEntity"], thing]).filter(|thing| thing.is_object()).take(MOST).collect()
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn has_type(thing: &Value, endings: &[&str]) -> bool {
    let mut types = one_or_many(&thing["@type"]).iter().filter_map(Value::as_str);
    types.any(|name| endings.iter().any(|ending| name.ends_with(ending)))
}

fn linked_authors(subject: &Value, things: &[&Value]) -> Vec<String> {
    const MOST: usize = 100;
    let name = |author: &Value| {
        let named = || things.iter().find(|thing| author["@id"].is_string() && thing["@id"] == author["@id"]);
        author.as_str().or(author["name"].as_str()).or_else(|| named()?["name"].as_str()).and_then(unescaped)
    };
    one_or_many(&subject["author"]).iter().take(MOST).filter_map(name).collect()
}

fn names(names: impl Iterator<Item = String>) -> Option<String> {
    let names = names.filter(|name| name.len() <= LONGEST_NAME && !name.contains("://"));
    let mut names: Vec<String> = names.map(|name| name.trim_start_matches("By ").to_owned()).collect();
    names.dedup();
    (!names.is_empty()).then(|| names.join("; "))
}

/// Publishing systems put HTML entities into JSON-LD.
fn unescaped(text: &str) -> Option<String> {
    one_line(&html_escape::decode_html_entities(text))
}

fn shortened(mut text: String) -> String {
    if text.len() > LONGEST_FIELD {
        text.truncate(text.floor_char_boundary(LONGEST_FIELD));
        text.push('…');
    }
    text
}

fn without_site_name(title: String, headline: Option<&str>, site: Option<String>) -> String {
    let parts = [" | ", " - ", " – ", " — ", " · ", " :: "].iter().filter_map(|separator| title.rsplit_once(separator));
    let mut parts = parts
        .filter(|(own, rest)| Some(*rest) == site.as_deref() || (Some(*own) == headline && own.len() > rest.len()));
    parts.next().map(|(own, _)| own.to_owned()).unwrap_or(title)
}

/// Reads `5; url='/next'`.
fn refresh(content: &str, base: &Url) -> Option<(u32, Url)> {
    let (seconds, target) = content.split_once([';', ',', ' '])?;
    let seconds = seconds.split('.').next()?.parse().ok()?;
    let target = target.trim_start_matches([';', ',', ' ']);
    let labelled = target.split_once('=').filter(|(label, _)| label.trim().eq_ignore_ascii_case("url"));
    let target = labelled.map_or(target, |(_, target)| target).trim().trim_matches(['\'', '"']);
    Some((seconds, base.join(target).ok().filter(is_web)?))
}
