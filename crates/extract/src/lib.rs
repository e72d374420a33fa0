//! HTML and PDF to Markdown.
