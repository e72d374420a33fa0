//! Types and encodings.

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};

use super::*;
use crate::{Kind, Notice};

#[test]
fn a_meta_tag_gives_the_encoding_wherever_it_is() {
    let late = format!("<script>{}</script>", "x".repeat(5000));
    for (encoding, text) in [(SHIFT_JIS, "潮の満ち引き"), (GBK, "潮汐的涨落"), (WINDOWS_1252, "marée “haute”")]
    {
        let name = encoding.name();
        for head in [
            format!("<meta charset={name}>"),
            format!("<META HTTP-EQUIV='Content-Type' CONTENT='text/html; charset={name}'>"),
            format!("{late}<meta charset=unheard-of><meta charset='{name}'><meta charset=utf-8>"),
        ] {
            let read = document(encoding.encode(&format!("{head}<p>{text}")).0, "text/html", Format::Markdown);
            assert_eq!((&*read.content, read.notices), (text, vec![]));
        }
    }
}

#[test]
fn a_byte_order_mark_beats_the_header_and_the_header_beats_a_meta_tag() {
    let html = "<meta charset=gbk><p>marée";
    let utf16: Vec<u8> = format!("\u{feff}{html}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, header) in [
        (WINDOWS_1252.encode(html).0.into_owned(), "Text/HTML; Charset=\"ISO-8859-1\""),
        (format!("\u{feff}{html}").into_bytes(), "text/html; charset=iso-8859-1"),
        (utf16, ""),
    ] {
        assert_eq!(document(bytes, header, Format::Markdown).content, "marée");
    }
}

#[test]
fn bytes_in_an_undeclared_encoding_are_pointed_out() {
    let read = document(b"<p>mar\xe9e", "text/html", Format::Markdown);
    assert_eq!((&*read.content, read.notices), ("mar\u{fffd}e", vec![Notice::Undecodable("UTF-8")]));
}

#[test]
fn text_markdown_and_json_pass_through() {
    for (body, header, kind) in [
        ("a <b>  *c*\n\td\n", "text/plain", Kind::Text),
        ("# Tides\n\n<div>x</div>", "text/markdown", Kind::Markdown),
        ("{\"a\":  1.0}", "application/ld+json", Kind::Json),
        ("[\"<p>\"]", "text/html", Kind::Json),
        ("<?xml version='1.0'?><feed/>", "application/atom+xml", Kind::Text),
        ("a,b\n1,2", "application/octet-stream", Kind::Text),
    ] {
        let read = document(body, header, Format::Html);
        assert_eq!((&*read.content, read.kind), (body, kind));
    }
    assert_eq!(document("a\u{8}\u{1b}\r\nb", "text/plain", Format::Text).content, "a\nb");
    assert_eq!(refusal(" \n", "text/plain").code(), "CONTENT_EMPTY");
}

#[test]
fn the_first_bytes_correct_the_header() {
    for header in ["", "application/octet-stream", "application/pdf"] {
        assert_eq!(document("\n<!DOCTYPE html><p>Ebb", header, Format::Markdown).content, "Ebb");
    }
    assert_eq!(document(pdf::file(&[&pdf::lines("ebb")], ""), "text/html", Format::Markdown).kind, Kind::Pdf);
}

#[test]
fn other_types_are_refused_by_name_and_size() {
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01";
    for header in ["image/png", "text/html", ""] {
        assert_eq!(refusal(png, header).to_string(), "image/png (20 bytes) is not HTML, PDF or text");
    }
    assert_eq!(refusal("{\\rtf1 a}", "application/rtf").code(), "CONTENT_TYPE_UNSUPPORTED");
}

#[test]
fn terminal_codes_go_whole() {
    let log =
        "\x1b[32mok\x1b[0m \x1b[1;38;5;9m3\x1b(B\x1b[m\x1b[K \x1b]8;;https://a.example\x1b\\é\x1b]8;;\x07 [32m \x1bé";
    assert_eq!(document(log, "text/plain", Format::Text).content, "ok 3 é [32m é");
}
