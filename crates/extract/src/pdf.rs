//! PDF files.

use pdf_inspector::{MarkdownOptions, PdfError, PdfOptions};

use crate::text::{one_line, without_controls};
use crate::{Document, Format, Kind, Metadata, Notice, Unreadable};

pub fn read(bytes: &[u8], _format: Format) -> Result<Document, Unreadable> {
    let markdown =
        MarkdownOptions { include_page_numbers: true, detect_underline: false, ..MarkdownOptions::default() };
    let pdf =
        pdf_inspector::process_pdf_mem_with_options(bytes, PdfOptions::new().markdown(markdown)).map_err(|error| {
            match error {
                PdfError::Encrypted => Unreadable::EncryptedPdf,
                _ if !bytes.windows(5).rev().take(1024).any(|end| end == b"%%EOF") => {
                    Unreadable::CutPdf { bytes: bytes.len() }
                }
                other => Unreadable::Damaged(other.to_string()),
            }
        })?;
    let metadata = Metadata {
        title: pdf.title.as_deref().and_then(one_line),
        author: pdf.author.as_deref().and_then(one_line),
        date: None,
        description: pdf.subject.as_deref().and_then(one_line),
    };
    let Some(content) = pdf.markdown.filter(|text| !text.trim().is_empty()) else {
        return Err(Unreadable::ScannedPdf { pages: pdf.page_count, metadata: metadata.into() });
    };
    let scanned = Some(pdf.pages_needing_ocr).filter(|pages| !pages.is_empty()).map(Notice::ScannedPages);
    let content = without_controls(&content).into_owned();
    Ok(Document {
        kind: Kind::Pdf,
        metadata,
        content,
        pages: Some(pdf.page_count),
        notices: scanned.into_iter().collect(),
    })
}
