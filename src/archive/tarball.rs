//! Gzipped tar, as npm writes it.

use std::cell::Cell;
use std::io::{self, BufRead, Read, Write};

use tar::{EntryType, Header};

use super::deflate::Deflater;
use super::{Budget, Entry, Kind, Member, ReadError, TARBALL_ROOT, read_content};

/// npm's fixed time for every entry.
const MODIFIED: u64 = 499_162_500;
/// Deflate, with no name, no time and no system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
/// What may stand between two entries' contents. The tar reader would hold an extended header of any size.
const LARGEST_HEADER: u64 = 64 << 10;
const LARGEST_PADDING: u64 = 4 << 20;
/// All headers together.
const LARGEST_OVERHEAD: u64 = 512 << 20;

struct Metered<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("it has oversized headers or padding"))?);
        Ok(length)
    }
}

pub fn read(file: impl BufRead) -> Result<Vec<Entry>, ReadError> {
    let allowance = Cell::new(LARGEST_HEADER);
    let mut tar =
        tar::Archive::new(Metered { inner: flate2::bufread::GzDecoder::new(file), allowance: &allowance });
    let (mut budget, mut entries) = (Budget::default(), Vec::new());
    for entry in tar.entries()? {
        let mut entry = entry?;
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        budget.spend(name.len(), entry.size())?;
        if entry.raw_file_position() > budget.bytes + LARGEST_OVERHEAD {
            return Err(ReadError::OverLimit("its headers are oversized".to_owned()));
        }
        let size = entry.size();
        allowance.set(size + LARGEST_HEADER);
        let content = read_content(&name, &mut entry, size)?;
        let kind = match entry.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => Kind::Folder,
            EntryType::Regular | EntryType::Continuous => Kind::File,
            _ => Kind::Link,
        };
        entries.push(Entry {
            name,
            kind,
            is_executable: entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0),
            content,
        });
    }
    // Only the end of the stream proves that the file is whole.
    allowance.set(LARGEST_PADDING);
    let mut rest = Vec::new();
    tar.into_inner().read_to_end(&mut rest)?;
    if rest.iter().any(|&byte| byte != 0) {
        return Err(ReadError::Unreadable(
            "it has data after its end mark, which some readers would unpack".to_owned(),
        ));
    }
    Ok(entries)
}

pub fn write(members: &[impl Member], mut output: impl Write, advance: &dyn Fn(u64)) -> io::Result<()> {
    output.write_all(&GZIP_HEADER)?;
    let mut tar = tar::Builder::new(Deflater::new(output));
    for member in members {
        let (path, content) = (format!("{TARBALL_ROOT}{}", member.path()), member.read()?);
        let mut header = Header::new_ustar();
        let name_field = &mut header.as_old_mut().name;
        if !path.is_ascii() || path.len() > name_field.len() {
            tar.append_pax_extensions([("path", path.as_bytes())])?;
        }
        for (slot, byte) in name_field.iter_mut().zip(path.bytes()) {
            *slot = if byte.is_ascii() { byte } else { b'_' };
        }
        header.set_entry_type(EntryType::Regular);
        header.set_mode(member.mode());
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(MODIFIED);
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, &*content)?;
        advance(member.size());
    }
    let (mut output, crc) = tar.into_inner()?.finish()?;
    output.write_all(&[crc.sum().to_le_bytes(), crc.amount().to_le_bytes()].concat())
}
