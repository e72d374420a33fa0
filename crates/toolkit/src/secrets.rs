//! Removing secrets from text that a caller will see.

use secrecy::{ExposeSecret, SecretString};

const MASK: &str = "[secret]";
/// Ordinary words have the shape of anything shorter.
const SHORTEST_WITH_A_SHAPE: usize = 16;
/// `%25253D`, which is `=` in an address in an address in an address.
const LONGEST_ESCAPE: usize = 7;

/// `text` without `secrets`, and without any word of the same shape: as long as one of them, and with the same
/// punctuation. The text may quote its reader, who would otherwise see from the mask that a guess was right.
///
/// A secret of fewer than 16 characters is removed only where it stands.
pub fn redact<'a>(text: &str, secrets: impl IntoIterator<Item = &'a SecretString>) -> String {
    secrets.into_iter().map(ExposeSecret::expose_secret).fold(text.to_owned(), |text, secret| match secret.len() {
        0 => text,
        1..SHORTEST_WITH_A_SHAPE => text.replace(secret, MASK),
        _ => mask_shape(&text, secret.as_bytes()),
    })
}

fn mask_shape(text: &str, secret: &[u8]) -> String {
    let bytes = text.as_bytes();
    let alike = |(a, b): (&u8, &u8)| a == b || (a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let (mut masked, mut copied) = (String::new(), 0);
    for (start, window) in bytes.windows(secret.len()).enumerate() {
        let end = start + secret.len();
        let ends_a_word = !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric);
        if ends_a_word && is_before_a_word(&bytes[..start]) && window.iter().zip(secret).all(alike) {
            // A match that overlaps the last one only lengthens it.
            masked.extend(text.get(copied..start).into_iter().flat_map(|between| [between, MASK]));
            copied = end;
        }
    }
    masked + &text[copied..]
}

/// In an address or in JSON, what comes before a word may be an escape, such as `%3D`, `%253D`, `\n` or `\u003d`.
fn is_before_a_word(before: &[u8]) -> bool {
    let mut marks = before.iter().rev().take(LONGEST_ESCAPE).filter(|byte| !byte.is_ascii_alphanumeric());
    matches!(marks.next(), Some(b'%' | b'\\')) || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn words_of_another_shape_stay() {
        let secrets = ["CG-aaaaaaaaaaaaaaaaaaaaaaaa", "0123456789abcdef0123456789abcdef0123", "pw"].map(Into::into);
        let others = "BSYNRYMUTXBXSQ-UHFFFAOYSA-N 0x1f9840a85d5af5bf1d1762f925bdaddc4201f984";
        assert_eq!(redact(&format!("{others} pw"), &secrets), format!("{others} [secret]"));
    }

    proptest! {
        #![proptest_config(crate::tests::seeded())]

        #[test]
        fn a_secret_and_a_wrong_guess_come_out_alike(
            secret in "[a-c]{2}[-_ é]?[a-c0-9]{14,20}",
            before in "([a-zé -]{0,20}[ =\"]|key%(25){0,2}3D|\\\\n|key\\\\u003d|\\\\x3d)?",
            after in "([ &\"-][a-zé -]{0,20})?",
        ) {
            let shown = |word: &str| redact(&format!("{before}{word}{after}"), [&secret.as_str().into()]);
            prop_assert!(!shown(&secret).contains(&secret));
            prop_assert_eq!(shown(&secret), shown(&secret.replace(|c: char| c.is_ascii_alphanumeric(), "x")));
        }
    }
}
