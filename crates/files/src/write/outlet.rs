//! The file that an export goes to, and how much it may take.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Bytes that may be spent. Clones share the count.
#[derive(Clone)]
pub struct Allowance {
    most: u64,
    spent: Arc<AtomicU64>,
}

impl Allowance {
    pub fn of(most: u64) -> Self {
        Self { most, spent: Arc::default() }
    }

    pub fn spend(&self, bytes: usize) -> io::Result<()> {
        self.spent.fetch_add(bytes as u64, Relaxed);
        if self.is_passed() { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    pub fn is_passed(&self) -> bool {
        self.spent.load(Relaxed) > self.most
    }
}

pub struct Outlet {
    pub file: File,
    pub file_bytes: Allowance,
    /// A workbook reaches the file only at its end, and until then its cells take up the disk uncompressed.
    pub cell_bytes: Allowance,
}

impl Outlet {
    pub fn unlimited(file: File) -> Self {
        Self { file, file_bytes: Allowance::of(u64::MAX), cell_bytes: Allowance::of(u64::MAX) }
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file_bytes.spend(bytes.len())?;
        self.file.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write::{Format, Sink};

    #[test]
    fn writing_stops_soon_after_an_allowance_is_passed() {
        for format in [Format::Csv, Format::JsonLines, Format::Xlsx] {
            let (file_bytes, cell_bytes) = (Allowance::of(100_000), Allowance::of(100_000));
            let outlet = Outlet { file: tempfile::tempfile().unwrap(), file_bytes, cell_bytes };
            let mut rows = std::iter::repeat_n(Ok(vec!["a".repeat(1000).into()]), 1000);
            Sink::new(format, outlet).table("letters", &["a".into()], &mut rows).unwrap_err();
            assert!(rows.count() > 800);
        }
    }
}
