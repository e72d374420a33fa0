//! PDF files, page by page.

mod packing;
mod prose;
mod rows;
mod spacing;

use std::collections::{BTreeMap, HashSet, VecDeque};

use lopdf::{Dictionary, LoadOptions, Object};
use pdf_inspector::extractor::extract_text_with_positions_mem_pages;
use pdf_inspector::{
    MarkdownOptions, OCR_REASON_SUSPECTED_GARBLED_TEXT, PageMarkdown, PdfError, TextItem, extract_pages_markdown_mem,
};

use self::rows::Restored;
use crate::text::{one_line, without_controls};
use crate::{Document, Format, Kind, MAX_PAGES, Metadata, Notice, Unreadable, date, html};

/// A scan often carries a few words of real text, such as a library's stamp.
const FEWEST_WORDS_OVER_PICTURE: usize = 12;
/// The library's own bound on the streams that are unpacked when a file is opened.
const LARGEST_INDEX: usize = 8 << 20;

pub fn read(bytes: &[u8], format: Format) -> Result<Document, Unreadable> {
    let is_cut = !bytes.trim_ascii_end().windows(5).rev().take(4096).any(|end| end == b"%%EOF");
    match read_pages(bytes, format) {
        Ok(mut document) => {
            document.notices.extend(is_cut.then_some(Notice::CutShort));
            Ok(document)
        }
        Err(Unreadable::Damaged(_) | Unreadable::ScannedPdf { .. }) if is_cut => {
            Err(Unreadable::CutPdf { bytes: bytes.len() })
        }
        Err(verdict) => Err(verdict),
    }
}

impl From<PdfError> for Unreadable {
    fn from(error: PdfError) -> Self {
        match error {
            PdfError::Encrypted => Self::EncryptedPdf,
            other => Self::Damaged(other.to_string()),
        }
    }
}

fn read_pages(bytes: &[u8], format: Format) -> Result<Document, Unreadable> {
    let file =
        lopdf::Document::load_mem_with_options(bytes, LoadOptions::with_max_decompressed_size(LARGEST_INDEX)).ok();
    file.iter().try_for_each(packing::check)?;
    let about = pdf_inspector::detect_pdf_mem(bytes)?;
    match about.page_count as usize {
        0 => return Err(Unreadable::Damaged("it has no pages".into())),
        count if count > MAX_PAGES => return Err(Unreadable::TooLarge { unit: "pages", limit: MAX_PAGES }),
        _ => {}
    }
    let respaced = file.and_then(|file| spacing::as_moves(file, about.page_count));
    let bytes = respaced.as_deref().unwrap_or(bytes);
    // The library's Markdown for a whole file leaves out the marker of a page that holds only a table.
    let mut pages = match extract_pages_markdown_mem(bytes, None) {
        Ok(all) => all.pages,
        Err(error) => {
            let sound = Some(sound_pages(bytes, about.page_count)).filter(|pages| !pages.is_empty()).ok_or(error)?;
            extract_pages_markdown_mem(bytes, Some(&sound))?.pages
        }
    };
    let loose_tables = reread(bytes, &mut pages)?;

    let first_heading =
        || pages.first()?.markdown.lines().next()?.strip_prefix('#').map(|line| line.trim_start_matches('#'));
    let first_heading = || first_heading().filter(|heading| heading.split_whitespace().count() >= 3);
    let metadata = Metadata {
        title: about
            .title
            .as_deref()
            .into_iter()
            .chain(first_heading())
            .filter_map(one_line)
            .find(|title| is_title(title)),
        author: about.author.as_deref().and_then(one_line),
        date: about.creation_date.as_deref().and_then(date::day),
        description: about.subject.as_deref().and_then(one_line),
    };
    let readable: Vec<_> = pages.iter().filter(|page| !page.markdown.trim().is_empty()).collect();
    if readable.is_empty() {
        return Err(Unreadable::ScannedPdf { pages: about.page_count, metadata: metadata.into() });
    }
    let texts = readable.iter().map(|page| written(page, format)).collect::<Result<Vec<_>, _>>()?;
    let is_missing = |number: &u32| readable.binary_search_by_key(number, |page| page.page + 1).is_err();
    let missing: Vec<u32> = (1..=about.page_count).filter(is_missing).collect();
    let missing = (!missing.is_empty()).then_some(Notice::ScannedPages(missing));
    let notices =
        missing.into_iter().chain((!loose_tables.is_empty()).then_some(Notice::LooseTables(loose_tables))).collect();
    Ok(Document { kind: Kind::Pdf, metadata, content: texts.join("\n\n"), pages: Some(about.page_count), notices })
}

fn is_named(dictionary: &Dictionary, key: &[u8], name: &[u8]) -> bool {
    dictionary.get(key).and_then(Object::as_name).is_ok_and(|found| found == name)
}

/// The pages, counted from 0, that can be parsed. One that cannot fails the whole call, so they are found by halving.
fn sound_pages(bytes: &[u8], count: u32) -> Vec<u32> {
    const MOST_TRIES: usize = 32;
    let (mut sound, mut untried) = (Vec::new(), VecDeque::from([0..count / 2, count / 2..count]));
    for _ in 0..MOST_TRIES {
        let Some(pages) = untried.pop_front() else { break };
        if extract_text_with_positions_mem_pages(bytes, Some(&pages.clone().map(|page| page + 1).collect())).is_ok() {
            sound.extend(pages);
        } else if pages.len() > 1 {
            let middle = pages.start.midpoint(pages.end);
            untried.extend([pages.start..middle, middle..pages.end]);
        }
    }
    sound.sort_unstable();
    sound
}

/// Goes back to the placed text of pages that the library gave up or spoiled: it blanks a page whose text lies over a
/// large picture, as slides do, spills a very wide table and boxes prose between rules. Gives the pages with a table
/// whose columns stay unknown.
fn reread(bytes: &[u8], pages: &mut [PageMarkdown]) -> Result<Vec<u32>, PdfError> {
    let is_wanted = |page: &&PageMarkdown| match page.ocr_reason.as_deref() {
        Some(reason) => reason != OCR_REASON_SUSPECTED_GARBLED_TEXT,
        None => rows::are_spilled(&page.markdown) || prose::may_be_boxed(&page.markdown),
    };
    let wanted: HashSet<u32> = pages.iter().filter(is_wanted).map(|page| page.page + 1).collect();
    let mut loose_tables = Vec::new();
    if wanted.is_empty() {
        return Ok(loose_tables);
    }
    let mut by_page: BTreeMap<u32, Vec<TextItem>> = BTreeMap::new();
    for item in extract_text_with_positions_mem_pages(bytes, Some(&wanted))? {
        by_page.entry(item.page).or_default().push(item);
    }
    for page in pages {
        let Some(items) = by_page.remove(&(page.page + 1)) else { continue };
        if page.needs_ocr {
            let markdown = pdf_inspector::to_markdown_from_items(items, MarkdownOptions::default());
            if markdown.split_whitespace().count() >= FEWEST_WORDS_OVER_PICTURE {
                page.markdown = markdown;
            }
        } else if rows::are_spilled(&page.markdown) {
            match rows::restore(items) {
                Some(Restored::Table(markdown)) => page.markdown = markdown,
                Some(Restored::Lines(markdown)) => {
                    page.markdown = markdown;
                    loose_tables.push(page.page + 1);
                }
                None => {}
            }
        } else if let Some(markdown) = prose::restore(items, &page.markdown) {
            page.markdown = markdown;
        }
    }
    Ok(loose_tables)
}

/// Programs put a file name, or nothing of use, where the title belongs.
fn is_title(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_file =
        [".doc", ".docx", ".pdf", ".dvi", ".indd", ".qxd", ".tex"].iter().any(|ending| text.ends_with(ending));
    text.contains(char::is_alphabetic)
        && !is_file
        && !text.starts_with("untitled")
        && !text.starts_with("microsoft word -")
}

fn written(page: &PageMarkdown, format: Format) -> Result<String, Unreadable> {
    let number = page.page + 1;
    let markdown = without_controls(page.markdown.trim()).replace("<u>", "").replace("</u>", "");
    let markdown = without_doubled_addresses(&markdown);
    Ok(match format {
        Format::Markdown => format!("<!-- Page {number} -->\n\n{markdown}"),
        Format::Html => format!("<!-- Page {number} -->\n{}", html::from_markdown(&markdown, format)?),
        Format::Text => format!("[Page {number}]\n\n{}", html::from_markdown(&markdown, format)?),
    })
}

/// The library writes every address in the text as a link to itself.
fn without_doubled_addresses(markdown: &str) -> String {
    let mut parts = markdown.split("[http");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |mut all, part| {
        let single = part
            .split_once("](http")
            .and_then(|(address, rest)| Some((address, rest.strip_prefix(address)?.strip_prefix(')')?)));
        all.extend(single.map_or(["[http", part, ""], |(address, rest)| ["http", address, rest]));
        all
    })
}
