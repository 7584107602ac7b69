//! One file of a package.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;

use super::{Package, select};
use crate::archive::Member;
use crate::path;

pub struct File {
    pub path: String,
    pub size: u64,
    pub is_executable: bool,
    /// The rule that let it in, where another would have left it out.
    pub admitted_by: Option<Arc<select::Rule>>,
    pub(super) source: PathBuf,
    /// Whether the content stays in memory once read, so that the checks and the archive share one reading.
    pub(super) is_kept: bool,
    pub(super) content: OnceLock<Vec<u8>>,
}

impl File {
    pub(super) fn in_memory(path: String, content: Vec<u8>, is_executable: bool) -> Self {
        let size = content.len() as u64;
        Self {
            path,
            size,
            is_executable,
            admitted_by: None,
            source: PathBuf::new(),
            is_kept: true,
            content: content.into(),
        }
    }

    pub fn content(&self) -> io::Result<Cow<'_, [u8]>> {
        if let Some(content) = self.content.get() {
            return Ok(content.into());
        }
        let mut content = Vec::with_capacity(self.size as usize + 1);
        fs_err::File::open(&self.source)?.take(self.size + 1).read_to_end(&mut content)?;
        if content.len() as u64 != self.size {
            return Err(io::Error::other(format!(
                "`{}` changed while it was being read; try again",
                self.path
            )));
        }
        Ok(if self.is_kept { self.content.get_or_init(|| content).into() } else { content.into() })
    }
}

impl Member for File {
    fn path(&self) -> &str {
        &self.path
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn is_executable(&self) -> bool {
        self.is_executable
    }

    fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        self.content()
    }
}

/// Maps over files on all cores, unless they are too few to pay for starting threads.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
    const FEW: usize = 32;
    if items.len() <= FEW { items.iter().map(work).collect() } else { items.par_iter().map(work).collect() }
}

impl Package {
    /// Writes the files that would ship into `folder`, which must be new.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        let mut parents: Vec<&str> = self.files.iter().map(|file| path::parent(&file.path)).collect();
        parents.dedup();
        parents.iter().try_for_each(|parent| fs_err::create_dir_all(folder.join(parent)))?;
        let copy = |file: &File| {
            let mut options = fs_err::OpenOptions::new();
            #[cfg(unix)]
            fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, file.mode());
            options
                .write(true)
                .create(true)
                .truncate(true)
                .open(folder.join(&file.path))?
                .write_all(&file.content()?)
        };
        Ok(in_parallel(&self.files, copy).into_iter().collect::<io::Result<()>>()?)
    }
}
