//! Turns very wide character spacing into plain moves before the file is read.
//!
//! macOS writes the cells `3` and `0` as the one string `30`, with a character spacing as wide as the column. The
//! library reads a string as one word, but does part the text at a move.

use std::collections::BTreeMap;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, Stream};

use super::is_named;

/// In ems. The letters of a spaced-out heading stand closer.
const NARROWEST_GAP: f32 = 0.5;
const LARGEST_STREAM: usize = 8 << 20;
const MOST_GLYPHS_PER_STREAM: usize = 200_000;

/// The file rewritten, if it has such spacing. One that needs the library's repairs to give all `pages` is left alone.
pub fn as_moves(mut file: Document, pages: u32) -> Option<Vec<u8>> {
    if file.is_encrypted() || file.page_iter().count() != pages as usize {
        return None;
    }
    let of_page = |id| {
        let content = file.get_page_content_with_limit(id, LARGEST_STREAM).ok()?;
        Some((id, rewritten(&content, &file.get_page_fonts(id).ok()?)?))
    };
    let of_form = |(id, object): (_, &Object)| {
        let form = object.as_stream().ok().filter(|stream| is_named(&stream.dict, b"Subtype", b"Form"))?;
        let content = form.get_plain_content_with_limit(LARGEST_STREAM).ok()?;
        let fonts = file.get_dict_in_dict(file.get_dict_in_dict(&form.dict, b"Resources").ok()?, b"Font").ok()?;
        let fonts = fonts.iter().filter_map(|(name, _)| Some((name.clone(), file.get_dict_in_dict(fonts, name).ok()?)));
        Some((id, rewritten(&content, &fonts.collect())?))
    };
    let pages: Vec<_> = file.page_iter().filter_map(of_page).collect();
    let forms: Vec<_> = file.objects.iter().map(|(id, object)| (*id, object)).filter_map(of_form).collect();
    if pages.is_empty() && forms.is_empty() {
        return None;
    }
    for (id, stream) in pages {
        let contents = file.add_object(stream);
        file.get_dictionary_mut(id).ok()?.set("Contents", contents);
    }
    for (id, stream) in forms {
        file.change_content_stream(id, stream.get_plain_content().ok()?);
    }
    let mut saved = Vec::new();
    file.save_to(&mut saved).ok().map(|()| saved)
}

/// How many bytes make a glyph, where that is fixed and the text runs across.
fn code_length(font: &Dictionary) -> Option<usize> {
    if is_named(font, b"Subtype", b"Type0") { is_named(font, b"Encoding", b"Identity-H").then_some(2) } else { Some(1) }
}

/// Spares most pages a parse. It takes a font's size to be at least 1, as it is in practice.
fn may_have_gaps(content: &[u8]) -> bool {
    let operand = |at: usize| {
        let before = content[..at].trim_ascii_end();
        let digits = before.iter().rev().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')).count();
        str::from_utf8(&before[before.len() - digits..]).ok()?.parse::<f32>().ok()
    };
    memchr::memmem::find_iter(content, b"Tc").filter_map(operand).any(|spacing| spacing >= NARROWEST_GAP)
}

#[derive(Clone, Copy, Default)]
struct TextState {
    spacing: f32,
    size: f32,
    code_length: Option<usize>,
}

fn rewritten(content: &[u8], fonts: &BTreeMap<Vec<u8>, &Dictionary>) -> Option<Stream> {
    if !may_have_gaps(content) {
        return None;
    }
    let (mut state, mut saved, mut operations, mut glyphs) = (TextState::default(), Vec::new(), Vec::new(), 0);
    let set_spacing = |spacing: f32| Operation::new("Tc", vec![spacing.into()]);
    for operation in Content::decode_strict(content).ok()?.operations {
        match (operation.operator.as_str(), operation.operands.as_slice()) {
            ("q", _) => saved.push(state),
            ("Q", _) => state = saved.pop().unwrap_or(state),
            ("Tc", [spacing]) | ("\"", [_, spacing, _]) => state.spacing = spacing.as_float().ok()?,
            ("Tf", [name, size]) => {
                state.size = size.as_float().ok()?;
                state.code_length = fonts.get(name.as_name().ok()?).and_then(|font| code_length(font));
            }
            // An inline picture cannot be written back, and is not read.
            ("BI", _) => continue,
            ("Tj" | "TJ", [shown]) if state.size > 0.0 && state.spacing >= NARROWEST_GAP * state.size => {
                if let Some(length) = state.code_length {
                    let parts = shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice);
                    glyphs += parts.iter().filter_map(|part| part.as_str().ok()).map(<[u8]>::len).sum::<usize>();
                    if glyphs > MOST_GLYPHS_PER_STREAM {
                        return None;
                    }
                    let moved = with_moves(parts, length, -1000.0 * state.spacing / state.size);
                    operations.extend([
                        set_spacing(0.0),
                        Operation::new("TJ", vec![moved.into()]),
                        set_spacing(state.spacing),
                    ]);
                    continue;
                }
            }
            _ => {}
        }
        operations.push(operation);
    }
    if glyphs == 0 {
        return None;
    }
    let mut stream = Stream::new(Dictionary::new(), Content { operations }.encode().ok()?);
    stream.compress().ok().map(|()| stream)
}

/// Each glyph followed by `gap`, to which any move that came after it is added.
fn with_moves(parts: &[Object], code_length: usize, gap: f32) -> Vec<Object> {
    let mut moved = Vec::new();
    for part in parts {
        match (part, moved.last_mut()) {
            (Object::String(codes, format), _) => moved.extend(
                codes.chunks(code_length).flat_map(|code| [Object::String(code.to_vec(), *format), gap.into()]),
            ),
            (_, Some(Object::Real(last))) => *last += part.as_float().unwrap_or_default(),
            _ => moved.push(part.clone()),
        }
    }
    moved
}
