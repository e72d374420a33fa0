//! Refuses a small file that unpacks to a huge one. The library unpacks some streams without any bound.

use lopdf::{DecompressError, Document, Error, Stream};

use super::is_named;
use crate::Unreadable;

const LARGEST_STREAM: usize = 64 << 20;
const LARGEST_TOTAL: usize = 512 << 20;

pub fn check(file: &Document) -> Result<(), Unreadable> {
    let mut total = 0;
    for stream in file.objects.values().filter_map(|object| object.as_stream().ok()).filter(|it| may_be_unpacked(it)) {
        total += match stream.get_plain_content_with_limit(LARGEST_STREAM) {
            Err(Error::Decompress(DecompressError::MemoryLimitExceeded { limit })) => {
                return Err(Unreadable::TooLarge { unit: "bytes in one unpacked stream", limit });
            }
            other => other.map_or(0, |content| content.len()),
        };
        if total > LARGEST_TOTAL {
            return Err(Unreadable::TooLarge { unit: "unpacked bytes", limit: LARGEST_TOTAL });
        }
    }
    Ok(())
}

/// Pictures and attachments are never read, and the library bounds streams of objects itself.
fn may_be_unpacked(Stream { dict, .. }: &Stream) -> bool {
    !is_named(dict, b"Subtype", b"Image")
        && !is_named(dict, b"Type", b"EmbeddedFile")
        && !is_named(dict, b"Type", b"ObjStm")
}
