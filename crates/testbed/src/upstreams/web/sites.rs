//! Simulated web sites: any host under `.example`.
//!
//! `/on/TOPIC/N` is an article about TOPIC, `/long/N` has N paragraphs, and robots.txt disallows `/private`.

use super::escape;
use crate::{Host, Reply, Request};

/// Where search results lead.
pub const HOSTS: [&str; 3] = ["docs.example", "news.example", "blog.example"];

pub(super) struct Sites;

pub fn title(topic: &str, number: usize) -> String {
    format!("Report {number} on {topic}")
}

/// The one sentence of an article that names its topic.
pub fn finding(topic: &str, number: usize) -> String {
    format!("Study {number} of {topic} found a steady rise of {} percent over three years.", 10 + number)
}

fn filler(number: usize) -> String {
    format!(
        "<p>Paragraph {number} goes through the methods, which were agreed before any figures were gathered. \
         Each measurement was taken twice, and the two readings were compared by people who had seen neither.</p>"
    )
}

/// A whole page around `body`, with a menu and a footer that are not its content.
pub fn page(title: &str, body: &str) -> Reply {
    Reply::html(format!(
        "<!DOCTYPE html><html lang=\"en\"><head><title>{title}</title><meta name=\"author\" content=\"Example Desk\">\
         <meta property=\"article:published_time\" content=\"2026-03-02T09:00:00Z\"></head><body>\
         <nav><a href=\"/\">Home</a> <a href=\"/about\">About us</a></nav>\
         <main><article><h1>{title}</h1>{body}</article></main>\
         <footer><a href=\"/terms\">Terms of use</a></footer></body></html>"
    ))
}

fn article(topic: &str, number: usize) -> Reply {
    let topic = escape(topic);
    let finding = format!(
        "<h2>Findings</h2><p>{} The <a href=\"/long/3\">full tables</a> give the figures for each of the years, with \
         their margins of error.</p>",
        finding(&topic, number)
    );
    page(&title(&topic, number), &[filler(1), filler(2), finding, filler(3)].concat())
}

impl Host for Sites {
    fn serves(&self, host: &str) -> bool {
        host.ends_with(".example")
    }

    fn answer(&self, request: &Request) -> Reply {
        let decoded =
            |text: &str| url::form_urlencoded::parse(text.as_bytes()).map(|(text, _)| text).collect::<String>();
        match request.path.split('/').collect::<Vec<_>>()[1..] {
            ["robots.txt"] => Reply::text("User-agent: *\nDisallow: /private\n"),
            [.., "on", topic, number] => article(&decoded(topic), number.parse().unwrap_or(1)),
            ["long", count] => page("A long report", &(1..=count.parse().unwrap_or(1)).map(filler).collect::<String>()),
            ["private", ..] => article("private matters", 1),
            _ => page("Page not found", "<p>There is nothing here.</p>").status(404),
        }
    }
}
