//! Words as hashes, and the few whose meaning tells content from its surroundings.

pub const HASH_START: u32 = 0x811c_9dc5;

pub fn mix(hash: u32, value: u32) -> u32 {
    (hash ^ value).wrapping_mul(0x0100_0193)
}

#[derive(Debug, Clone, Copy)]
pub enum Cue {
    Grammar,
    Reader,
    Legal,
    Action,
    Activity,
    Onward,
    Shop,
}

pub const CUE_COUNT: usize = 7;

fn cue(word: &[u8]) -> Option<Cue> {
    Some(match word {
        b"the" | b"a" | b"an" | b"of" | b"to" | b"and" | b"in" | b"is" | b"it" | b"that" | b"for" | b"with" | b"as"
        | b"are" | b"was" | b"this" | b"be" | b"on" | b"i" | b"but" | b"not" | b"have" | b"de" | b"la" | b"le"
        | b"et" | b"der" | b"die" | b"das" | b"und" | b"el" | b"que" | b"di" | b"en" | b"het" => Cue::Grammar,
        b"you" | b"your" | b"our" | b"we" | b"us" => Cue::Reader,
        b"cookie" | b"cookies" | b"privacy" | b"copyright" | b"reserved" | b"policy" | b"terms" | b"consent"
        | b"affiliate" | b"commission" | b"javascript" | b"browser" | b"advertisement" | b"trademarks" => Cue::Legal,
        b"subscribe" | b"newsletter" | b"sign" | b"login" | b"log" | b"register" | b"share" | b"click" | b"follow"
        | b"email" | b"inbox" | b"facebook" | b"twitter" | b"linkedin" | b"contact" | b"submit" | b"please"
        | b"skip" | b"close" | b"loading" | b"view" | b"read" | b"learn" | b"show" | b"copy" | b"expand" => Cue::Action,
        b"posted" | b"updated" | b"published" | b"ago" | b"reply" | b"replies" | b"joined" | b"posts" | b"views"
        | b"min" | b"edited" | b"comment" | b"comments" | b"member" | b"messages" | b"likes" | b"badges" | b"pm"
        | b"said" | b"wrote" | b"author" | b"reviews" => Cue::Activity,
        b"related" | b"recommended" | b"popular" | b"recent" | b"latest" | b"also" | b"similar" | b"trending"
        | b"more" | b"next" | b"previous" | b"like" | b"explore" | b"categories" | b"tags" | b"recently" => Cue::Onward,
        b"cart" | b"shipping" | b"price" | b"sale" | b"stock" | b"checkout" | b"buy" | b"shop" | b"wishlist"
        | b"returns" | b"delivery" | b"quantity" | b"sold" | b"order" => Cue::Shop,
        _ => return None,
    })
}

/// Scripts that are written without spaces, where a character counts as a word.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// Calls `each` with the hash of every word, whatever its case, and with its cue.
pub fn split(text: &str, mut each: impl FnMut(u32, Option<Cue>)) {
    let (mut hash, mut letters, mut length) = (HASH_START, [0; 16], 0);
    for c in text.chars().chain([' ']) {
        let in_word = c.is_ascii_alphanumeric() || (!c.is_ascii() && !stands_alone(c) && c.is_alphanumeric());
        if in_word {
            let c = c.to_ascii_lowercase();
            hash = mix(hash, c.into());
            letters[length] = if c.is_ascii() { c as u8 } else { 0 };
            length += 1;
        }
        // Cutting long runs also gives Thai and its like a fair count.
        if length > 0 && (!in_word || length == letters.len()) {
            each(hash, cue(&letters[..length]));
            (hash, length) = (HASH_START, 0);
        }
        if stands_alone(c) {
            each(mix(HASH_START, c.into()), None);
        }
    }
}

/// Counts hashes, approximately, in fixed space.
pub struct Tally(Vec<u8>);

impl Tally {
    const SLOTS: usize = 1 << 15;

    pub fn new() -> Self {
        Self(vec![0; Self::SLOTS])
    }

    pub fn of(text: &str) -> Self {
        let mut tally = Self::new();
        split(text, |hash, _| tally.add(hash));
        tally
    }

    fn slot(hash: u32) -> usize {
        (hash ^ (hash >> 15)) as usize % Self::SLOTS
    }

    pub fn add(&mut self, hash: u32) {
        let count = &mut self.0[Self::slot(hash)];
        *count = count.saturating_add(1);
    }

    pub fn count(&self, hash: u32) -> u8 {
        self.0[Self::slot(hash)]
    }
}
