//! What an element's tag, class and role say about the text inside it. The words are common to many sites.

use html5ever::local_name;

use crate::html::dom::{Node, Role};

macro_rules! hints {
    ($($hint:ident: $($word:literal)*;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Hint { $($hint,)* }

        pub const HINT_NAMES: &[&str] = &[$(stringify!($hint),)*];

        fn hint_of_word(word: &[u8]) -> Hints {
            match word {
                $($($word => Hints::of(Hint::$hint),)*)*
                _ => Hints::default(),
            }
        }
    };
}

hints! {
    MainTag: ;
    ArticleTag: ;
    NavTag: ;
    AsideTag: ;
    HeaderTag: ;
    FooterTag: ;
    Control: b"btn" b"button" b"buttons" b"toolbar" b"actions" b"controls" b"tooltip" b"vote" b"voting" b"reactions";
    Form: b"form" b"search" b"login" b"signin" b"respond" b"filter" b"filters" b"facet" b"facets" b"sort" b"refinement";
    Hidden: ;
    Unspoken: b"sr" b"visually" b"visuallyhidden" b"screenreader" b"skip" b"offscreen" b"a11y";
    NoScript: ;
    Menu: b"nav" b"navbar" b"navigation" b"menu" b"submenu" b"megamenu" b"dropdown" b"topbar" b"masthead" b"subnav"
        b"breadcrumb" b"breadcrumbs" b"crumbs" b"pagination" b"pager" b"paging" b"sidenav" b"navbox" b"prev" b"next";
    Contents: b"toc" b"contents" b"tableofcontents" b"jump";
    Header: b"header" b"head" b"hero" b"banner";
    Footer: b"footer" b"foot" b"copyright" b"colophon" b"contentinfo" b"legal" b"disclaimer" b"disclosure";
    Sidebar: b"sidebar" b"aside" b"side" b"rail" b"complementary" b"secondary";
    Related: b"related" b"recommended" b"recommendations" b"recommendation" b"recommend" b"similar" b"popular"
        b"trending" b"recent" b"latest" b"upsell" b"crosssell" b"recirc" b"recently" b"suggested" b"outbrain" b"taboola";
    Share: b"share" b"sharing" b"social" b"socials" b"follow" b"sharedaddy" b"print" b"feedback";
    Promotion: b"ad" b"ads" b"advert" b"advertisement" b"promo" b"sponsor" b"sponsored" b"newsletter" b"subscribe"
        b"subscription" b"signup" b"cta" b"donate" b"optin" b"announcement";
    Overlay: b"cookie" b"cookies" b"consent" b"gdpr" b"modal" b"popup" b"dialog" b"alertdialog" b"overlay" b"drawer"
        b"popover" b"lightbox" b"offcanvas" b"flyout" b"toast" b"cart" b"minicart";
    Comment: b"comment" b"comments" b"commentlist" b"disqus" b"replies" b"discussion";
    Review: b"review" b"reviews" b"rating" b"ratings" b"testimonial" b"testimonials" b"stars";
    Byline: b"author" b"byline" b"username" b"user" b"creator" b"poster" b"bio" b"avatar" b"profile";
    Meta: b"meta" b"metadata" b"date" b"time" b"timestamp" b"published" b"tags" b"tag" b"categories" b"stats"
        b"badge" b"count" b"extras";
    Signature: b"signature" b"sig";
    Caption: b"caption" b"figcaption" b"figure" b"credit" b"gallery" b"photo";
    Carousel: b"carousel" b"slider" b"slide" b"swiper" b"slick" b"slideshow" b"splide";
    Card: b"card" b"cards" b"tile" b"teaser" b"excerpt" b"listing" b"result" b"results";
    Content: b"content" b"main" b"body" b"text";
    Article: b"article" b"entry" b"post" b"story" b"blog" b"message" b"answer" b"question" b"topic" b"thread";
    Prose: b"prose" b"markdown" b"rte" b"richtext" b"rich" b"wysiwyg" b"description" b"desc" b"docs" b"documentation"
        b"intro" b"summary" b"abstract" b"overview" b"cooked" b"bb";
    Product: b"product" b"products" b"pdp" b"collection";
    Price: b"price" b"prices" b"pricing" b"offer" b"offers";
    Details: b"faq" b"faqs" b"accordion" b"details" b"spec" b"specs" b"specifications" b"features" b"feature"
        b"tabpanel" b"collapsible";
    Quote: b"quote" b"blockquote";
}

pub const HINT_COUNT: usize = HINT_NAMES.len();

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Hints(u64);

impl Hints {
    const fn of(hint: Hint) -> Self {
        Self(1 << hint as u64)
    }

    pub fn indexes(self) -> impl Iterator<Item = usize> {
        let rest = |bits: u64| (bits != 0).then_some(bits);
        std::iter::successors(rest(self.0), move |bits| rest(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as usize)
    }

    pub fn read(node: &Node) -> Self {
        let mut hints = Self::default();
        let by_tag = match &*node.name {
            // Their classes describe the whole page.
            "html" | "body" => return hints,
            "main" => Some(Hint::MainTag),
            "article" => Some(Hint::ArticleTag),
            "nav" => Some(Hint::NavTag),
            "aside" => Some(Hint::AsideTag),
            "header" => Some(Hint::HeaderTag),
            "footer" => Some(Hint::FooterTag),
            "noscript" => Some(Hint::NoScript),
            "label" => Some(Hint::Control),
            "div" | "span" | "a" | "p" | "li" => None,
            name => {
                hints.add_words(name);
                None
            }
        };
        let by_role = match node.attribute(local_name!("role")) {
            Some("main") => Some(Hint::MainTag),
            Some("navigation") => Some(Hint::NavTag),
            _ => None,
        };
        for hint in [by_tag, by_role, is_hidden(node).then_some(Hint::Hidden)].into_iter().flatten() {
            hints.0 |= Self::of(hint).0;
        }
        for class in node.classes().filter(|class| !describes_something_else(class)) {
            hints.add_words(class);
        }
        // A heading's id and a link's label repeat their text.
        if !matches!(node.role, Role::Heading(_) | Role::Link) {
            let names = [
                local_name!("id"),
                local_name!("role"),
                local_name!("itemprop"),
                local_name!("slot"),
                local_name!("aria-label"),
            ];
            for value in names.into_iter().filter_map(|name| node.attribute(name)) {
                hints.add_words(value);
            }
        }
        hints
    }

    /// Splits at punctuation and between the humps of camelCase.
    fn add_words(&mut self, name: &str) {
        let mut word = [0; 16];
        for part in name.as_bytes().chunk_by(|a, b| {
            a.is_ascii_alphanumeric()
                && (b.is_ascii_lowercase() || b.is_ascii_digit() || (a.is_ascii_uppercase() && b.is_ascii_uppercase()))
        }) {
            if let Some(word) = word.get_mut(..part.len()).filter(|word| word.len() > 1) {
                word.copy_from_slice(part);
                word.make_ascii_lowercase();
                self.0 |= hint_of_word(word).0;
            }
        }
    }
}

/// Utility classes, states and a post's taxonomy.
fn describes_something_else(class: &str) -> bool {
    let first = class.split_once('-').map_or("", |(first, _)| first);
    matches!(first, "has" | "no" | "with" | "is" | "tag" | "category" | "text" | "bg" | "justify" | "align" | "font")
        || class.bytes().any(|byte| matches!(byte, b':' | b'['))
}

fn is_hidden(node: &Node) -> bool {
    let shown_when_wide =
        || node.classes().any(|class| class.contains(':') || class.starts_with("d-") && class != "d-none");
    node.is_undisplayed()
        || node.attribute(local_name!("aria-hidden")) == Some("true")
        || (node.classes().any(|class| matches!(class, "hidden" | "hide" | "d-none")) && !shown_when_wide())
}
