//! Bodies of any size: small ones in memory, large ones in a nameless file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bytes::Bytes;

use crate::{Error, Result};

const LARGEST_IN_MEMORY: usize = 4 << 20;
const WRITE_BUFFER: usize = 256 << 10;

/// The bytes of a reply. Clones are cheap.
#[derive(Clone, Debug)]
pub enum Body {
    Memory(Bytes),
    File { file: Arc<Mutex<File>>, length: u64 },
}

impl Body {
    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { length, .. } => *length,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Reads from the start, in bounded memory.
    pub fn reader(&self) -> Box<dyn BufRead + Send> {
        match self {
            Self::Memory(bytes) => Box::new(io::Cursor::new(bytes.clone())),
            Self::File { file, .. } => {
                Box::new(BufReader::with_capacity(256 << 10, SharedFile { file: file.clone(), position: 0 }))
            }
        }
    }

    /// The whole body in memory.
    pub fn bytes(&self) -> io::Result<Bytes> {
        if let Self::Memory(bytes) = self {
            return Ok(bytes.clone());
        }
        let mut all = Vec::with_capacity(self.len() as usize);
        self.reader().read_to_end(&mut all)?;
        Ok(all.into())
    }
}

/// One reader's place in a file that others read too.
struct SharedFile {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = toolkit::lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        let length = file.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}

/// A [`Body`] being collected.
pub struct Spool {
    folder: PathBuf,
    pending: Vec<u8>,
    file: Option<File>,
    length: u64,
}

impl Spool {
    /// Files go in the data folder, since the system's temporary one may be memory.
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, pending: Vec::new(), file: None, length: 0 }
    }

    /// The bytes taken so far.
    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len() as u64;
        let room = if self.file.is_some() { WRITE_BUFFER } else { LARGEST_IN_MEMORY };
        if self.pending.len() + bytes.len() > room {
            self.spill()?;
            self.pending.shrink_to(WRITE_BUFFER);
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    fn spill(&mut self) -> Result<()> {
        let failed = |error| Error::io(&self.folder, &error);
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                crate::create_private_folder(&self.folder)?;
                self.file.insert(tempfile::tempfile_in(&self.folder).map_err(failed)?)
            }
        };
        file.write_all(&self.pending).map_err(failed)?;
        self.pending.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Body> {
        if self.file.is_some() {
            self.spill()?;
        }
        Ok(match self.file {
            Some(file) => Body::File { file: Arc::new(Mutex::new(file)), length: self.length },
            None => Body::Memory(self.pending.into()),
        })
    }
}
