//! Mixed content as one line of plain text: styles go, while superscripts, subscripts and formulas keep their meaning.

use super::{Node, Piece};

const SCRIPTABLE: &str = "0123456789+-−–=()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎";

/// Text with each run of white space as one space, and none at its ends.
#[derive(Default)]
pub struct Flow(String);

impl Flow {
    pub fn push(&mut self, text: &str) {
        // Nearly all text is already single-spaced.
        let is_tidy = !text.bytes().fold(false, |found, byte| found | (byte < b' ')) && !text.contains("  ");
        if is_tidy {
            return self.0.push_str(if self.is_at_gap() { text.trim_start_matches(' ') } else { text });
        }
        for (index, word) in text.split(|c: char| c <= ' ').enumerate() {
            if index > 0 {
                self.gap();
            }
            self.0.push_str(word);
        }
    }

    fn is_at_gap(&self) -> bool {
        self.0.is_empty() || self.0.ends_with(' ')
    }

    pub fn ends_with_any(&self, endings: &[&str]) -> bool {
        endings.iter().any(|ending| self.0.ends_with(ending))
    }

    pub fn gap(&mut self) {
        if !self.is_at_gap() {
            self.0.push(' ');
        }
    }

    pub fn add(&mut self, piece: Piece) {
        match piece {
            Piece::Text(text) => self.push(text),
            Piece::Element(node) => self.element(node),
        }
    }

    fn inside(&mut self, node: Node) {
        node.pieces().for_each(|piece| self.add(piece));
    }

    fn element(&mut self, node: Node) {
        let is_citation = |node: Node| node.is("xref") && node.has("ref-type", "bibr");
        match node.name() {
            // A raised citation number must not pass for an exponent.
            "sup" if node.children().any(is_citation) => self.push(&format!("[{}]", plain(node))),
            "xref" if is_citation(node) && node.at("sup").is_some() => self.push(&format!("[{}]", plain(node))),
            "xref" if is_citation(node) && self.0.ends_with(|c: char| c.is_alphanumeric() || c == '.') => {
                self.push(&format!("[{}]", plain(node)));
            }
            // Nor may a footnote mark join the number before it.
            "xref" if node.has("ref-type", "table-fn") || node.has("ref-type", "fn") => {
                self.push(&script('^', &plain(node), false));
            }
            "sup" if node.at("xref").is_some() => self.push(&script('^', &plain(node), false)),
            "sup" => self.push(&script('^', &node.text(), true)),
            "sub" => self.push(&script('_', &node.text(), true)),
            "math" | "tex-math" | "inline-formula" | "DispFormula" => self.push(&formula(node)),
            "alternatives" if node.at("math").or(node.at("tex-math")).is_some() => self.push(&formula(node)),
            "inline-graphic" | "graphic" => self.push(&node.get("alt-text").unwrap_or_else(|| "[image]".into())),
            "ext-link" | "uri" => {
                let text = node.text();
                let address = node.attribute("href").filter(|it| it.starts_with("http") && !it.contains(&text));
                self.push(&address.map_or_else(|| text.clone(), |address| format!("{text} ({address})")));
            }
            "break" | "br" | "hr" | "p" | "list-item" | "title" | "label" | "disp-formula" | "td" | "th" | "fn" => {
                self.gap();
                self.inside(node);
                self.gap();
            }
            _ => self.inside(node),
        }
    }

    pub fn finish(mut self) -> String {
        self.0.truncate(self.0.trim_end().len());
        self.0
    }
}

impl Node<'_> {
    pub fn text(self) -> String {
        let mut flow = Flow::default();
        flow.inside(self);
        flow.finish()
    }
}

fn plain(node: Node) -> String {
    let mut flow = Flow::default();
    flow.push(&node.verbatim());
    flow.finish()
}

/// `10⁵` and `CO₂` where Unicode has the characters, and otherwise `V_(max)`.
fn script(mark: char, text: &str, as_unicode: bool) -> String {
    let table = if mark == '^' { RAISED } else { LOWERED };
    let shift = |c: char| table.chars().nth(SCRIPTABLE.chars().position(|known| known == c)?);
    match text.chars().map(shift).collect::<Option<String>>() {
        Some(shifted) if as_unicode => shifted,
        _ if text.chars().all(|c| "®™©*†‡§¶′″°#".contains(c)) => text.to_owned(),
        _ => format!("{mark}({text})"),
    }
}

/// One readable form of a formula: its TeX without the preamble if it has any, or else its MathML in a line.
pub fn formula(node: Node) -> String {
    let find = |name| std::iter::once(node).chain(node.descendants()).find(|it| it.is(name));
    if let Some(tex) = find("tex-math").map(plain) {
        let body = tex.split_once("\\begin{document}").map_or(tex.as_str(), |(_, body)| body);
        let body = body.split("\\end{document}").next().unwrap_or_default().trim().trim_matches('$').trim();
        let body = body.strip_prefix("\\[").and_then(|rest| rest.strip_suffix("\\]")).unwrap_or(body);
        if !body.is_empty() {
            return format!("${body}$");
        }
    }
    if let Some(math) = find("math") {
        return linear(math);
    }
    let mut flow = Flow::default();
    let is_part = |piece: &Piece| !matches!(piece, Piece::Element(it) if it.is("label") || it.is("tex-math"));
    node.pieces().filter(is_part).for_each(|piece| flow.add(piece));
    flow.finish()
}

fn linear(node: Node) -> String {
    let parts: Vec<_> = node.children().map(linear).collect();
    let group = |text: &String| match text.chars().count() == 1 || text.chars().all(|c| c.is_ascii_digit()) {
        true => text.clone(),
        false => format!("({text})"),
    };
    let is_sum =
        |text: &str| text.contains(['+', '-', '−', '/']) && !text.ends_with([')', ']']) && text.chars().count() > 1;
    let base = |text: &String| if is_sum(text) { format!("({text})") } else { text.clone() };
    match (node.name(), &parts[..]) {
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        ("mspace", _) => " ".into(),
        ("mtext", []) => node.verbatim().replace(char::is_whitespace, " "),
        (_, []) => plain(node),
        ("mfrac", [above, below]) if node.has("linethickness", "0") => format!("{above} choose {below}"),
        ("mfrac", [above, below]) => format!("({}/{})", group(above), group(below)),
        ("msqrt", _) => format!("√({})", parts.concat()),
        ("mroot", [radicand, degree]) => format!("({radicand})^(1/{})", group(degree)),
        ("mover", [letter, accent]) if matches!(accent.as_str(), "." | "˙" | "·") => format!("{letter}\u{307}"),
        ("mover", [letter, accent]) if matches!(accent.as_str(), "¯" | "‾" | "-") => {
            format!("{}\u{304}", group(letter))
        }
        ("mover", [letter, accent]) if matches!(accent.as_str(), "^" | "ˆ") => format!("{}\u{302}", group(letter)),
        ("msup" | "mover", [main, above]) => base(main) + &script('^', above, true),
        ("msub" | "munder", [main, below]) => base(main) + &script('_', below, true),
        ("msubsup" | "munderover", [main, below, above]) => {
            base(main) + &script('_', below, true) + &script('^', above, true)
        }
        ("mmultiscripts", [main, ..]) => {
            let split = node.children().position(|it| it.is("mprescripts")).unwrap_or(parts.len()).max(1);
            let scripts = |pairs: &[String]| -> String {
                pairs.iter().zip(['_', '^'].into_iter().cycle()).map(|(text, mark)| script(mark, text, true)).collect()
            };
            scripts(parts.get(split + 1..).unwrap_or_default()) + main + &scripts(&parts[1..split])
        }
        ("mfenced", _) => {
            let fence = |name, usual: &'static str| node.attribute(name).unwrap_or(usual.into());
            format!("{}{}{}", fence("open", "("), parts.join(&fence("separators", ",")), fence("close", ")"))
        }
        ("mtable", _) => parts.join("; "),
        ("mtr" | "mlabeledtr", _) => parts.join(" "),
        _ => parts.concat(),
    }
}
