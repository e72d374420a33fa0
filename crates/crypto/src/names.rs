//! Comparing names, tickers and chains as people and the two providers write them.

/// Words that a project's name may end with or not: "Lido DAO" is "Lido".
const GENERIC_ENDINGS: [&str; 7] = ["dao", "finance", "network", "protocol", "token", "coin", "labs"];

/// Each chain that has several names: DeFiLlama's current one, CoinGecko's platform id, and any others.
const CHAINS: [&[&str]; 15] = [
    &["Ethereum", "ethereum", "eth"],
    &["BSC", "binance-smart-chain", "Binance", "bnb", "BNB Chain"],
    &["Arbitrum", "arbitrum-one"],
    &["OP Mainnet", "optimistic-ethereum", "Optimism"],
    &["Polygon", "polygon-pos"],
    &["Avalanche", "avalanche", "avax"],
    &["Gnosis", "xdai"],
    &["ZKsync Era", "zksync"],
    &["Near", "near-protocol"],
    &["Hedera", "hedera-hashgraph"],
    &["Metis", "metis-andromeda"],
    &["Kaia", "klay-token", "Klaytn"],
    &["TON", "the-open-network"],
    &["Harmony", "harmony-shard-0"],
    &["Hyperliquid L1", "hyperliquid"],
];

/// The general `to_lowercase` is several times slower, and a look-up compares 20,000 names.
fn lower(letter: char) -> char {
    if letter.is_ascii() { letter.to_ascii_lowercase() } else { letter.to_lowercase().next().unwrap_or(letter) }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric() || *c == '+').map(lower)
}

/// A name without case, spaces and punctuation.
pub fn key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    key.extend(letters(text));
    key
}

pub fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b)) && letters(a).next().is_some()
}

pub fn same_ticker(a: &str, b: &str) -> bool {
    let (a, b) = (a.trim_start_matches('$'), b.trim_start_matches('$'));
    !a.is_empty() && a.chars().map(lower).eq(b.chars().map(lower))
}

pub fn without_generic_ending(name: &str) -> &str {
    let is_generic = |word: &str| GENERIC_ENDINGS.iter().any(|generic| generic.eq_ignore_ascii_case(word));
    name.rsplit_once(' ').filter(|(_, last)| is_generic(last)).map_or(name, |(rest, _)| rest)
}

/// Whether `given` could be a way to say `name`: too weak to find a token, but enough to confirm a ticker.
pub fn could_mean(given: &str, name: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let part = words(without_generic_ending(given));
    same_name(given, name) || (!part.is_empty() && words(name).windows(part.len()).any(|window| window == part))
}

fn known_chain(name: &str) -> Option<&'static [&'static str]> {
    CHAINS.into_iter().find(|names| names.iter().any(|known| same_name(known, name)))
}

/// DeFiLlama's current name for a chain. Its protocol list still uses older ones.
pub fn chain_name(name: &str) -> &str {
    known_chain(name).map_or(name, |names| names[0])
}

pub fn same_chain(a: &str, b: &str) -> bool {
    same_name(chain_name(a), chain_name(b))
}

/// CoinGecko's id for a chain.
pub fn platform(chain: &str) -> String {
    known_chain(chain).map_or_else(|| slug(chain), |names| names[1].to_owned())
}

/// DeFiLlama's way to make a slug of a name.
pub fn slug(name: &str) -> String {
    name.to_lowercase().replace(' ', "-").replace('\'', "")
}

/// Whether a name holds `part`, which is a [`key`].
pub fn holds(name: &str, part: &str) -> bool {
    !part.is_empty() && key(name).contains(part)
}
