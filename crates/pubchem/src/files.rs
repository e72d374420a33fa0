//! Replies that are passed on as they are, once they are seen to be whole.

use upstream::{Fault, Reply};

pub fn png(reply: &Reply) -> Result<Vec<u8>, Fault> {
    reply.check_data()?;
    let bytes = reply.body.bytes()?;
    let is_whole = bytes.starts_with(b"\x89PNG\r\n\x1a\n") && bytes.ends_with(b"IEND\xaeB`\x82");
    is_whole.then(|| bytes.to_vec()).ok_or_else(|| Fault::unreadable("not a whole PNG"))
}

pub fn sdf(reply: &Reply) -> Result<String, Fault> {
    let text = reply.text()?;
    let is_whole = text.contains("M  END") && text.trim_end().ends_with("$$$$");
    is_whole.then(|| format!("{}\n", text.trim_end())).ok_or_else(|| Fault::unreadable("not a whole SDF"))
}
