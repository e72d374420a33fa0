//! The `you` toolset, which needs a key.

pub mod client;
pub mod contents;
pub mod express;
pub mod search;

use model::Origin;
use schemars::JsonSchema;
use serde::Serialize;
use toolkit::{Page, Session, ToolError};

/// The start of a page that You.com read. `fetch_content` pages through the rest by its `resource`.
#[derive(Serialize, JsonSchema)]
pub struct Opening {
    resource: Option<String>,
    #[serde(flatten)]
    page: Page,
}

impl Opening {
    /// Keeps `text` whole, and shows one of `shares` equal parts of the budget.
    async fn keep(session: &Session, origin: &Origin, text: &str, shares: usize) -> Result<Self, ToolError> {
        const OTHER_FIELDS: usize = 700;
        let text = toolkit::render::printable(text);
        let room = session.budget().map(|budget| (budget * 9 / 10 / shares).saturating_sub(OTHER_FIELDS).max(200));
        let page = Page::cut(&text, 0, room.unwrap_or(usize::MAX))?;
        if page.next_offset.is_some() {
            session.suggest("fetch_content with a page's resource and nextOffset gives the rest of it");
        }
        Ok(Self { resource: session.keep(origin, text.into_owned()).await, page })
    }
}
