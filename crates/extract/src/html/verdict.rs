//! Recognises replies that stand in for the page. Each verdict needs little content as well as its telltale words,
//! so an article about errors or captchas is still an article.

use html5ever::{LocalName, local_name};

use super::dom::{Dom, Role};
use super::head::Head;
use super::select::Selection;
use crate::{Metadata, Unreadable};

const BOT_TITLES: &[&str] = &[
    "just a moment",
    "attention required",
    "access denied",
    "are you a robot",
    "are you human",
    "robot check",
    "robot or human",
    "security check",
    "human verification",
    "bot verification",
    "captcha",
    "client challenge",
    "pardon our interruption",
    "one more step",
    "request blocked",
    "ddos guard",
    "verification required",
    "access to this page has been denied",
];
const BOT_PHRASES: &[&str] = &[
    "verify you are human",
    "verify you are a human",
    "verifying you are human",
    "verify that you are human",
    "confirm you are human",
    "confirm you are a human",
    "not a robot",
    "not a bot",
    "checking your browser",
    "unusual traffic from your",
    "enable javascript and cookies to continue",
    "complete the security check",
    "checking if the site connection is secure",
    "you have been blocked",
    "think you were a bot",
    "incapsula incident id",
    "solve the captcha",
    "complete the captcha",
    "the requested url was rejected",
    "disable any ad blocker",
    "complete the following challenge",
];
const ERROR_TITLES: &[&str] = &[
    "error",
    "not found",
    "page not found",
    "file not found",
    "article not found",
    "forbidden",
    "unauthorized",
    "bad request",
    "internal server error",
    "server error",
    "bad gateway",
    "service unavailable",
    "gateway timeout",
    "gateway time out",
    "service temporarily unavailable",
    "too many requests",
    "something went wrong",
    "page unavailable",
    "under maintenance",
    "site maintenance",
    "database error",
    "application error",
    "seite nicht gefunden",
    "page introuvable",
    "page non trouvée",
    "página no encontrada",
];
const ERROR_PHRASES: &[&str] = &[
    "page not found",
    "page could not be found",
    "page cannot be found",
    "page can t be found",
    "page does not exist",
    "page doesn t exist",
    "t find that page",
    "t find the page",
    "page you requested could not",
    "page you requested was not",
    "page you are looking for",
    "page you re looking for",
    "page you were looking for",
    "was not found on this server",
    "error establishing a database connection",
    "down for maintenance",
];
const LOGIN_TITLES: &[&str] = &["log in", "login", "sign in", "signin", "log on", "sign on", "anmelden", "connexion"];
const LOGIN_PHRASES: &[&str] = &[
    "log in to continue",
    "sign in to continue",
    "login to continue",
    "log in to view",
    "sign in to view",
    "log in to see",
    "sign in to see",
    "log in to read",
    "sign in to read",
    "login required",
    "log in to access",
    "sign in to access",
    "must be logged in to view",
    "must be logged in to see",
    "must log in",
    "must be signed in to view",
    "subscribe to continue reading",
    "subscribe to read",
    "for subscribers only",
];
const SCRIPT_PHRASES: &[&str] = &[
    "enable javascript",
    "javascript is required",
    "javascript is disabled",
    "requires javascript",
    "javascript enabled",
    "javascript must be enabled",
    "turn on javascript",
    "javascript is not available",
    "javascript to run",
    "without javascript",
    "javascript is turned off",
    "needs javascript",
];

/// A stand-in page has at most this many words of content.
const SHORT: usize = 150;
/// With so few, one phrase in them is the page's whole message.
const BRIEF: usize = 50;

pub fn judge(dom: &Dom, head: &Head, selection: &Selection) -> Option<Unreadable> {
    let words = selection.words;
    if words > SHORT {
        return None;
    }
    let content = Phrases::of(&selection.opening);
    let whole = Phrases::of(selection.small_page.as_deref().unwrap_or(&selection.opening));
    let headline = dom.nodes.iter().position(|node| node.role == Role::Heading(1)).and_then(|node| dom.label(node));
    let titles = [&head.window_title, &headline].into_iter().flatten();
    let titles: Vec<Phrases> = titles
        .flat_map(|title| title.split(" - ").flat_map(|part| part.split(['|', '–', '—', '·', ':'])))
        .map(Phrases::of)
        .collect();
    let titled = |names: &[&str]| titles.iter().any(|title| title.is_one_of(names));
    let has = |name: LocalName, test: fn(&str) -> bool| {
        dom.nodes.iter().any(|node| node.attribute(name.clone()).is_some_and(test))
    };
    let has_password = has(local_name!("type"), |kind| kind.eq_ignore_ascii_case("password"));
    let has_challenge = has(local_name!("src"), |source| source.contains("captcha") || source.contains("_Incapsula_"));
    let has_script = dom.nodes.iter().any(|node| node.name == local_name!("script"));
    let is_brief = words <= BRIEF && !selection.has_code;

    let verdict: fn(Box<Metadata>) -> Unreadable = if (titled(BOT_TITLES) && (is_brief || whole.has_any(BOT_PHRASES)))
        || (is_brief && content.has_any(BOT_PHRASES))
        || titles.iter().any(|title| title.has_any(BOT_PHRASES) && !head.is_article)
        || (words == 0 && has_challenge)
    {
        Unreadable::BotCheck
    } else if (titles.iter().any(Phrases::is_error) && (is_brief || whole.has_any(ERROR_PHRASES)))
        || (is_brief && content.has_any(ERROR_PHRASES))
    {
        Unreadable::ErrorPage
    } else if (has_password && titles.iter().any(|title| title.has_any(LOGIN_TITLES)))
        || (is_brief && (titled(LOGIN_TITLES) || content.has_any(LOGIN_PHRASES)))
        || (has_password && words <= BRIEF / 3 && (words <= 3 || content.has_any(&["password"])))
    {
        Unreadable::LoginWall
    } else if (is_brief && content.has_any(SCRIPT_PHRASES))
        || (words <= 8 && whole.has_any(SCRIPT_PHRASES))
        || (has_script && (words == 0 || (words <= 8 && content.has_any(&["loading"]))))
        || (has_script && selection.own_words <= 8 && has_empty_mount(dom))
    {
        Unreadable::JavaScriptShell
    } else if selection.opening.is_empty() {
        Unreadable::Empty
    } else {
        return None;
    };
    Some(verdict(Box::new(head.metadata.clone())))
}

/// Whether the element that a framework would render into has no text.
fn has_empty_mount(dom: &Dom) -> bool {
    let mount = dom.nodes.iter().position(|node| {
        matches!(&*node.name, "app-root" | "main")
            || matches!(node.attribute(local_name!("id")), Some("root" | "app" | "__next" | "__nuxt" | "___gatsby"))
    });
    mount.is_some_and(|node| dom.text(node).trim().is_empty())
}

/// Lower-case words, each with a space on both sides.
struct Phrases(String);

impl Phrases {
    fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".into(), |all, word| all + &word.to_lowercase() + " "))
    }

    fn has_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.0.contains(&format!(" {phrase} ")))
    }

    fn is_one_of(&self, names: &[&str]) -> bool {
        names.contains(&self.0.trim())
    }

    /// `Not Found`, `404`, `Error 404` or `Oops, page not found`, but not `404 ways to cook`.
    fn is_error(&self) -> bool {
        let is_status =
            |word: &str| matches!(word, "400" | "401" | "403" | "404" | "410" | "429" | "500" | "502" | "503" | "504");
        let is_filler = |word: &str| is_status(word) || matches!(word, "oops" | "sorry" | "http");
        let rest = self.0.split_whitespace().filter(|word| !is_filler(word)).collect::<Vec<_>>().join(" ");
        ERROR_TITLES.contains(&rest.as_str())
            || ERROR_TITLES.contains(&rest.trim_start_matches("error "))
            || (rest.is_empty() && self.0.split_whitespace().any(is_status))
    }
}
