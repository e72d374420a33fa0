//! Tells a SMILES string from a name. Whether the chemistry is sound is left to PubChem.

/// Whether `text` follows the grammar of SMILES.
pub fn is_smiles(text: &str) -> bool {
    scan(text.as_bytes()).is_some()
}

fn scan(mut rest: &[u8]) -> Option<()> {
    // For each ring number, the atom that opened it.
    let mut open_rings = [None; 100];
    let (mut atoms, mut depth, mut aromatic, mut has_ring, mut needs_atom) = (0_usize, 0_usize, false, false, true);
    // The atoms that the next atom and the latest one are joined to, where that is simply the one before.
    let (mut next_follows, mut latest_follows) = (None, None);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        if matches!(byte, b')' | b'.') {
            next_follows = None;
        }
        match byte {
            b'(' | b')' | b'.' if needs_atom => return None,
            b'(' => (depth, needs_atom) = (depth + 1, true),
            b')' => depth = depth.checked_sub(1)?,
            b'.' | b'-' | b'=' | b'#' | b'$' | b':' | b'/' | b'\\' if atoms > 0 => needs_atom = true,
            b'0'..=b'9' | b'%' if atoms > 0 => {
                let number = match (byte, rest) {
                    (b'%', [tens @ b'0'..=b'9', ones @ b'0'..=b'9', after @ ..]) => {
                        rest = after;
                        (tens - b'0') * 10 + (ones - b'0')
                    }
                    _ => byte.checked_sub(b'0')?,
                };
                let ring = &mut open_rings[usize::from(number)];
                match ring.take() {
                    // A ring has three atoms at least, so `S2Cl2` is a formula.
                    Some(opener) if opener == atoms || Some(opener) == latest_follows => return None,
                    Some(_) => has_ring = true,
                    None => *ring = Some(atoms),
                }
                needs_atom = false;
            }
            _ => {
                rest = after_atom(byte, rest)?;
                aromatic |= byte.is_ascii_lowercase();
                (atoms, needs_atom) = (atoms + 1, false);
                (latest_follows, next_follows) = (next_follows, Some(atoms));
            }
        }
    }
    // Without a ring, lower-case letters make a word or an element, such as `Co`.
    (!needs_atom && depth == 0 && open_rings.iter().all(Option::is_none) && (has_ring || !aromatic)).then_some(())
}

fn after_atom(first: u8, rest: &[u8]) -> Option<&[u8]> {
    match (first, rest) {
        (b'C', [b'l', after @ ..]) | (b'B', [b'r', after @ ..]) => Some(after),
        (b'[', _) => {
            let (inside, after) = rest.split_at(rest.iter().position(|byte| *byte == b']')?);
            let element = inside.iter().find(|byte| !byte.is_ascii_digit())?;
            let plain = inside.iter().all(|byte| byte.is_ascii_alphanumeric() || b"@+-:*".contains(byte));
            (plain && (element.is_ascii_uppercase() || b"*abcnopst".contains(element))).then(|| &after[1..])
        }
        _ => b"BCNOPSFIbcnops*".contains(&first).then_some(rest),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn structures_are_told_from_names_and_formulas() {
        let structures = [
            "O=S(=O)(NCCNC/C=C/c1ccc(Br)cc1)c2cccc3cnccc23",
            "CC#N",
            "CC(=O)[O-].[Na+]",
            "[2H]O[2H]",
            "C%10CC%10",
            "C=1CCCCC=1",
            "N[C@@H](C)C(=O)O",
            "c1cc[se]c1",
            "CO",
            "C1.C1",
            "C(C1)C1",
            "C12CC1C2",
        ];
        for structure in structures {
            assert!(is_smiles(structure), "{structure}");
        }
        for other in [
            "", "aspirin", "S2Cl2", "C6F6", "NaCl", "CO2", "CCl4", "Co", "cocoon", "C11", "CC(=O", "C()C", "[60]C",
            "[#6]C", "C-",
        ] {
            assert!(!is_smiles(other), "{other}");
        }
    }

    proptest! {
        #![proptest_config(testbed::seeded!())]

        #[test]
        fn a_chain_with_branches_is_smiles_until_it_loses_a_bracket(
            smiles in r"C([=#]?(C|N|Cl|\[13CH2\])(\(=?O\))?){0,12}\(C\)",
            noise in r"[\]\[()%0-9Cc=.é]{0,12}",
        ) {
            prop_assert!(is_smiles(&smiles));
            prop_assert!(!is_smiles(&smiles[..smiles.len() - 1]));
            prop_assert!(!is_smiles(&[")", &noise].concat()));
            prop_assert!(!is_smiles(&[&smiles, &noise, "("].concat()));
        }
    }
}
