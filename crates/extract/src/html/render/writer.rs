//! Lays out Markdown lines: spaces, breaks, quote and list prefixes, emphasis, and only the escapes that are needed.

use std::rc::Rc;

/// Deeper quotes and lists are written at this depth, so that prefixes cannot outgrow the text.
const DEEPEST_PREFIX: usize = 12;

#[derive(Clone, PartialEq)]
pub enum Mark {
    Pair(&'static str),
    Link(Rc<str>),
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Gap {
    #[default]
    None,
    /// A space if two words would otherwise run together, as where styles alone part two elements.
    Seam,
    Space,
    Line,
    Paragraph,
}

struct Prefix {
    /// What the first line gets in place of `rest`, until it is written.
    first: Option<String>,
    rest: String,
}

#[derive(Default)]
pub struct Writer {
    out: String,
    /// Plain text: no marks and no escapes.
    pub plain: bool,
    /// Inside a heading or a cell, where a break is only a space.
    pub one_line: bool,
    gap: Gap,
    prefixes: Vec<Prefix>,
    /// How many prefixes have been open since the last text, and so belong on a blank line.
    settled: usize,
    /// Marks open only when text follows and close before a space, so none is empty or misplaced.
    pub marks: Vec<Mark>,
    written: Vec<Mark>,
    /// A link around several blocks, as on a card, that the first of them has already carried.
    spent: Option<Rc<str>>,
    /// Where the text of this line starts.
    line: usize,
}

impl Writer {
    pub fn new(plain: bool) -> Self {
        Self { plain, ..Self::default() }
    }

    pub fn finish(mut self) -> String {
        self.close_marks(0);
        self.out
    }

    pub fn gap(&mut self, gap: Gap) {
        let gap = if self.one_line && gap > Gap::Space { Gap::Space } else { gap };
        if gap > self.gap {
            self.gap = gap;
        }
    }

    pub fn line_break(&mut self) {
        self.gap(if self.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line });
    }

    /// Starts a list item, with no blank line between it and the item or text before it.
    pub fn tighten(&mut self) {
        self.gap = if self.one_line { Gap::Space } else { Gap::Line };
    }

    pub fn at_item_start(&self) -> bool {
        self.prefixes.last().is_some_and(|prefix| prefix.first.is_some())
    }

    pub fn len(&self) -> usize {
        self.out.len()
    }

    pub fn push_prefix(&mut self, first: String, rest: String) {
        self.prefixes.push(Prefix { first: Some(first), rest });
    }

    pub fn pop_prefix(&mut self) {
        self.prefixes.pop();
        self.settled = self.settled.min(self.prefixes.len());
    }

    pub fn text(&mut self, text: &str) {
        for (position, word) in text.split(char::is_whitespace).enumerate() {
            if position > 0 {
                self.gap(Gap::Space);
            }
            if !word.chars().all(is_invisible) {
                self.begin(word);
                self.word(word);
            }
        }
    }

    /// Writes what is already Markdown.
    pub fn raw(&mut self, text: &str) {
        self.begin(text);
        self.out.push_str(text);
    }

    /// Writes finished lines as a block of their own.
    pub fn lines<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        let marks = std::mem::take(&mut self.marks);
        for line in lines {
            self.raw(line);
            self.gap(Gap::Line);
        }
        self.marks = marks;
    }

    fn begin(&mut self, next: &str) {
        let gap = std::mem::take(&mut self.gap);
        if gap >= Gap::Line
            && let Some(Mark::Link(target)) = self.written.iter().find(|mark| matches!(mark, Mark::Link(_)))
        {
            self.spent = Some(target.clone());
        }
        if let Some(spent) = &self.spent {
            let is_spent = |mark: &&mut Mark| matches!(mark, Mark::Link(target) if Rc::ptr_eq(target, spent));
            self.marks.iter_mut().filter(is_spent).for_each(|mark| *mark = Mark::Pair(""));
        }
        let common = self.written.iter().zip(&self.marks).take_while(|(a, b)| a == b).count();
        let is_spaced = gap == Gap::Space || (gap == Gap::Seam && runs_together(&self.out[self.line..], next));
        if gap >= Gap::Line || self.out.is_empty() {
            self.close_marks(0);
            self.start_line(gap);
        } else {
            self.close_marks(common);
            if is_spaced {
                self.out.push(' ');
            }
        }
        while let Some(mark) = self.marks.get(self.written.len()).filter(|_| !self.plain) {
            match mark {
                Mark::Pair(pair) => self.out.push_str(pair),
                Mark::Link(_) if self.out.ends_with('!') => self.out.push_str(" ["),
                Mark::Link(_) => self.out.push('['),
            }
            self.written.push(mark.clone());
        }
    }

    fn start_line(&mut self, gap: Gap) {
        if !self.out.is_empty() {
            self.out.push('\n');
            if gap == Gap::Paragraph {
                let open = self.prefixes.iter().take(self.settled.min(DEEPEST_PREFIX));
                self.out.push_str(open.map(|prefix| &*prefix.rest).collect::<String>().trim_end());
                self.out.push('\n');
            }
        }
        let hidden = DEEPEST_PREFIX..self.prefixes.len().saturating_sub(1);
        for (depth, prefix) in self.prefixes.iter_mut().enumerate() {
            let first = prefix.first.take();
            if !hidden.contains(&depth) {
                self.out.push_str(first.as_ref().unwrap_or(&prefix.rest));
            }
        }
        self.settled = self.prefixes.len();
        self.line = self.out.len();
    }

    fn close_marks(&mut self, keep: usize) {
        for mark in self.written.drain(keep..).rev() {
            match mark {
                Mark::Pair(pair) => self.out.push_str(pair),
                Mark::Link(target) => self.out.extend(["](", &target, ")"]),
            }
        }
    }

    fn word(&mut self, word: &str) {
        // A tag may be spelled across two nodes.
        if !self.plain && self.out.ends_with('<') {
            self.out.insert(self.out.len() - 1, '\\');
        }
        if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return self.out.push_str(word);
        }
        let in_link = self.written.iter().any(|mark| matches!(mark, Mark::Link(_)));
        for (at, c) in word.char_indices().filter(|(_, c)| !is_invisible(*c)) {
            if !self.plain && c.is_ascii_punctuation() && self.needs_escape(c, &word[at + 1..], in_link) {
                self.out.push('\\');
            }
            self.out.push(c);
        }
    }

    /// `after` is the rest of the word. Where that is empty, the next node may still continue it.
    fn needs_escape(&self, c: char, after: &str, in_link: bool) -> bool {
        let line = &self.out[self.line..];
        let starts_line = line.is_empty() && !self.one_line;
        let behind = || line.bytes().rev().take(80);
        match c {
            '`' | '*' => true,
            '\\' => !after.starts_with(char::is_alphanumeric),
            '_' => !(line.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '[' | ']' => in_link,
            '(' => line.ends_with(']'),
            ':' => line.ends_with(']') && line.starts_with('['),
            '<' => !after.is_empty() && !after.starts_with(|next: char| next.is_ascii_digit() || next == '='),
            '@' => behind().take_while(|&byte| byte != b' ').any(|byte| byte == b'<'),
            ';' => {
                !line.ends_with('&')
                    && behind().find(|&byte| !byte.is_ascii_alphanumeric() && byte != b'#') == Some(b'&')
            }
            '~' => after.starts_with('~') || !(line.is_empty() || line.ends_with([' ', '('])),
            '>' | '|' => starts_line,
            '#' | '-' | '+' | '=' => starts_line && after.chars().all(|next| next == c),
            '.' | ')' => {
                let is_number = (1..10).contains(&line.len()) && line.bytes().all(|byte| byte.is_ascii_digit());
                is_number && after.is_empty() && !self.one_line
            }
            _ => false,
        }
    }
}

/// Control characters, and the marks that only guide line breaking.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn runs_together(line: &str, next: &str) -> bool {
    let word_before = line.chars().rev().take(3).filter(|c| c.is_alphanumeric()).count();
    let ends_word = line.ends_with(|c: char| c.is_lowercase() || c.is_ascii_digit() || ".:!?)".contains(c));
    let starts_word = next.starts_with(|c: char| c.is_uppercase() || "$€£".contains(c));
    let starts_number = next.starts_with(|c: char| c.is_ascii_digit()) && line.ends_with(char::is_lowercase);
    word_before >= 2 && ends_word && ((starts_word && next.len() > 2) || (starts_number && word_before == 3))
}
