//! Tanimoto scores of PubChem's 2D fingerprints. A similarity search gives none, and its order is no rank.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::properties::Compound;

const BITS: u32 = 881;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint(Vec<u8>);

impl Fingerprint {
    /// The bits follow their count, which is no part of them.
    fn from_base64(text: &str) -> Option<Self> {
        let bytes = STANDARD.decode(text).ok()?;
        let bits = bytes.strip_prefix(&BITS.to_be_bytes())?;
        (bits.len() == BITS.div_ceil(8) as usize).then(|| Self(bits.to_vec()))
    }

    pub fn of(compound: &Compound) -> Option<Self> {
        Self::from_base64(compound.text("fingerprint2d")?)
    }

    pub fn tanimoto(&self, other: &Self) -> f64 {
        let count =
            |both: fn(u8, u8) -> u8| self.0.iter().zip(&other.0).map(|(a, b)| both(*a, *b).count_ones()).sum::<u32>();
        match count(|a, b| a | b) {
            0 => 1.0,
            either => f64::from(count(|a, b| a & b)) / f64::from(either),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn the_score_is_shared_bits_over_all_bits(
            a in prop::collection::btree_set(0..881_usize, 1..200),
            b in prop::collection::btree_set(0..881_usize, 1..200),
        ) {
            let [first, second] = [&a, &b].map(|bits| {
                let mut bytes = [&[0, 0, 3, 0x71][..], &[0; 111]].concat();
                bits.iter().for_each(|bit| bytes[4 + bit / 8] |= 0x80 >> (bit % 8));
                Fingerprint::from_base64(&STANDARD.encode(bytes)).unwrap()
            });
            prop_assert_eq!(first.tanimoto(&second), a.intersection(&b).count() as f64 / a.union(&b).count() as f64);
        }
    }
}
