//! Feeds html5gum's tokens to html5ever's tree builder, leaving out the attributes and raw text that nothing reads.
//!
//! html5ever's own tokenizer interns every attribute name and compares each with all the others in its tag.

use encoding_rs::Encoding;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, LocalName, QualName, local_name, ns};
use html5gum::{Emitter, State, Tokenizer};

use super::arena::{Arena, Handle};
use crate::Unreadable;

/// Why parsing stopped early.
pub enum Stop {
    /// A meta tag names another encoding, so the bytes must be decoded again.
    Encoding(&'static Encoding),
    Refused(Unreadable),
}

/// `tentative` is the encoding that `html` was decoded with, while a meta tag may still change it.
pub fn parse(html: &str, tentative: Option<&'static Encoding>) -> Result<Arena, Stop> {
    // With scripting off, what is inside <noscript> becomes elements.
    let options = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let builder = TreeBuilder::new(Arena::new(html.len()), options);
    let feeder = Feeder {
        builder: &builder,
        tentative,
        stop: None,
        text: Vec::new(),
        skips_text: false,
        kind: TagKind::StartTag,
        name: Vec::new(),
        last_start: Vec::new(),
        self_closing: false,
        attributes: Vec::new(),
        attribute: Vec::new(),
        value: Vec::new(),
        comment: Vec::new(),
    };
    match Tokenizer::new_with_emitter(html, feeder).next() {
        Some(Ok(stop)) => Err(stop),
        None => Ok(builder.sink),
    }
}

struct Feeder<'a> {
    builder: &'a TreeBuilder<Handle, Arena>,
    tentative: Option<&'static Encoding>,
    stop: Option<Stop>,
    text: Vec<u8>,
    skips_text: bool,
    kind: TagKind,
    name: Vec<u8>,
    last_start: Vec<u8>,
    self_closing: bool,
    attributes: Vec<Attribute>,
    attribute: Vec<u8>,
    value: Vec<u8>,
    comment: Vec<u8>,
}

macro_rules! names_read {
    ($($name:tt)*) => {
        fn name_read(name: &str) -> Option<LocalName> {
            match name {
                $($name => Some(local_name!($name)),)*
                "data-testid" | "data-component" | "slot" => Some(local_name!("slot")),
                "data-lang" | "data-language" => Some(local_name!("language")),
                "data-src" => Some(local_name!("data")),
                _ => None,
            }
        }
    };
}
names_read!("class" "href" "id" "style" "src" "alt" "role" "type" "name" "content" "property" "itemprop" "itemtype"
    "rel" "hidden" "aria-hidden" "aria-label" "colspan" "rowspan" "start" "datetime" "charset" "http-equiv" "alttext"
    "encoding" "width" "checked" "display" "shadowrootmode");

fn tendril(bytes: &[u8]) -> StrTendril {
    StrTendril::from_slice(str::from_utf8(bytes).unwrap_or_default())
}

impl Feeder<'_> {
    fn send(&mut self, token: Token) -> Option<State> {
        let result = self.builder.process_token(token, 1);
        if let Some(refusal) = self.builder.sink.refusal() {
            self.stop = Some(Stop::Refused(refusal));
        }
        match result {
            TokenSinkResult::Continue | TokenSinkResult::Script(_) => None,
            TokenSinkResult::Plaintext => Some(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(State::RawText),
            TokenSinkResult::RawData(_) => Some(State::ScriptData),
            TokenSinkResult::EncodingIndicator(label) => {
                let declared = Encoding::for_label_no_replacement(label.as_bytes())?.output_encoding();
                if self.tentative.take()? != declared {
                    self.stop = Some(Stop::Encoding(declared));
                }
                None
            }
        }
    }

    fn send_text(&mut self) {
        if !self.text.is_empty() {
            self.send(Token::CharacterTokens(tendril(&self.text)));
            self.text.clear();
        }
    }

    fn start_tag(&mut self, kind: TagKind) {
        self.kind = kind;
        self.self_closing = false;
        self.name.clear();
        self.attributes.clear();
        self.attribute.clear();
    }

    fn end_attribute(&mut self) {
        if let Some(name) = str::from_utf8(&self.attribute).ok().and_then(name_read)
            && self.attributes.iter().all(|earlier| earlier.name.local != name)
        {
            let value = if self.value.starts_with(b"data:") { StrTendril::new() } else { tendril(&self.value) };
            self.attributes.push(Attribute { name: QualName::new(None, ns!(), name), value });
        }
        self.attribute.clear();
        self.value.clear();
    }

    fn opens_unread_text(&self) -> bool {
        let holds_data = |attribute: &Attribute| {
            attribute.name.local == local_name!("type")
                && (attribute.value.contains("ld+json") || attribute.value.starts_with("math/tex"))
        };
        match &self.name[..] {
            b"script" => !self.attributes.iter().any(holds_data),
            name => name == b"style",
        }
    }
}

impl Emitter for Feeder<'_> {
    type Token = Stop;

    fn pop_token(&mut self) -> Option<Stop> {
        self.stop.as_ref()?;
        self.stop.take()
    }

    fn emit_string(&mut self, text: &[u8]) {
        if !self.skips_text {
            self.text.extend_from_slice(text);
        }
    }

    fn init_start_tag(&mut self) {
        self.start_tag(TagKind::StartTag);
    }

    fn init_end_tag(&mut self) {
        self.start_tag(TagKind::EndTag);
    }

    fn push_tag_name(&mut self, part: &[u8]) {
        self.name.extend_from_slice(part);
    }

    fn set_self_closing(&mut self) {
        self.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.end_attribute();
    }

    fn push_attribute_name(&mut self, part: &[u8]) {
        self.attribute.extend_from_slice(part);
    }

    fn push_attribute_value(&mut self, part: &[u8]) {
        self.value.extend_from_slice(part);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.end_attribute();
        self.send_text();
        if self.kind == TagKind::StartTag {
            self.last_start.clone_from(&self.name);
        }
        let unread = self.opens_unread_text();
        let tag = Tag {
            kind: self.kind,
            name: LocalName::from(str::from_utf8(&self.name).unwrap_or_default()),
            self_closing: self.self_closing,
            attrs: std::mem::take(&mut self.attributes),
            had_duplicate_attributes: false,
        };
        let state = self.send(Token::TagToken(tag));
        self.skips_text = unread && state.is_some();
        state
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.kind == TagKind::EndTag && self.name == self.last_start
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    fn init_comment(&mut self) {
        self.comment.clear();
    }

    fn push_comment(&mut self, part: &[u8]) {
        self.comment.extend_from_slice(part);
    }

    /// Only the comment that ends one of React's placeholders means anything.
    fn emit_current_comment(&mut self) {
        if self.comment == b"/$" {
            self.send_text();
            self.send(Token::CommentToken(StrTendril::new()));
        }
    }

    fn emit_current_doctype(&mut self) {
        self.send(Token::DoctypeToken(Doctype { name: Some("html".into()), ..Doctype::default() }));
    }

    fn emit_eof(&mut self) {
        self.send_text();
        self.send(Token::EOFToken);
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_error(&mut self, _: html5gum::Error) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn set_force_quirks(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
