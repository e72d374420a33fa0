//! Contract addresses.

use crate::names::same_chain;

/// No id, name or ticker is one word of this length with a digit in it.
const SHORTEST: usize = 32;

/// A contract address, perhaps with its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<'a> {
    pub chain: Option<&'a str>,
    pub address: &'a str,
}

impl<'a> Address<'a> {
    /// `address` or `chain:address`. Sui's and Aptos's addresses hold `::` themselves.
    fn split(text: &'a str) -> Self {
        match text.split_once(':').filter(|(_, rest)| !rest.starts_with(':')) {
            // Two of DeFiLlama's prefixes are no names of their chains.
            Some(("era", address)) => Self { chain: Some("zksync"), address },
            Some(("pulse", address)) => Self { chain: Some("pulsechain"), address },
            Some((chain, address)) => Self { chain: Some(chain.trim()), address: address.trim() },
            None => Self { chain: None, address: text },
        }
    }

    /// What a user typed, if it looks like an address.
    pub fn typed(text: &'a str) -> Option<Self> {
        let parts = Self::split(text);
        let address = parts.address;
        let is_hash =
            address.len() >= SHORTEST && address.contains(|c: char| c.is_ascii_digit()) && !address.contains('-');
        let is_one_word = !address.is_empty() && !address.contains(char::is_whitespace);
        (is_one_word && (is_hash || (parts.chain.is_some() && !text.contains(' ')))).then_some(parts)
    }

    /// DeFiLlama's `address` field, which names no chain for Ethereum and has `-` for none.
    pub fn listed(text: &'a str) -> Option<Self> {
        let Self { chain, address } = Self::split(text);
        (address.len() > 1).then(|| Self { chain: chain.or(address.starts_with("0x").then_some("ethereum")), address })
    }

    /// Hexadecimal addresses have no case; others, such as Solana's, do. One address can be two tokens on two chains.
    pub fn is(&self, other: Address<'_>) -> bool {
        let is_hex = self.address.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("0x"));
        let equal =
            if is_hex { self.address.eq_ignore_ascii_case(other.address) } else { self.address == other.address };
        equal && self.chain.zip(other.chain).is_none_or(|(ours, theirs)| same_chain(ours, theirs))
    }
}
