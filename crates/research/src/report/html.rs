//! The report as one HTML file, with no script and nothing to fetch.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use toolkit::ToolError;

use super::content::is_web_address;
use super::{METHOD, Report, date_and_time};

pub fn render(report: &Report) -> Result<String, ToolError> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_test("web_address", is_web_address);
    templates.add_filter("time", |time: &str| time.parse().map_or_else(|_| time.to_owned(), date_and_time));
    let data = context! { report => Serde(report), method => METHOD, style => include_str!("report.css") };
    // The name's extension turns escaping on.
    templates.render_named_str("report.html", include_str!("report.html"), data).map_err(ToolError::internal)
}
