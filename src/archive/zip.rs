//! ZIP, as Spirit's import reads it: stored and deflated entries only.

use std::io::{self, Read, Seek, Write};

use rayon::prelude::*;
use zip::write::{SimpleFileOptions, ZipFileBuilder};
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::deflate::{self, Deflater};
use super::{Budget, Entry, Kind, Member, ReadError, read_content};

/// From this size on, one file is spread over all cores; below it, each core takes whole files.
const LARGE_FILE: u64 = 1 << 20;
/// Bounds the compressed files that wait in memory.
const BATCH: usize = 256;

pub fn read(file: impl Read + Seek) -> Result<Vec<Entry>, ReadError> {
    let mut zip = ZipArchive::new(file)?;
    let mut budget = Budget::default();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        budget.spend(entry.name_raw().len(), entry.size())?;
        let fault = match entry.compression() {
            _ if entry.encrypted() => "is encrypted",
            CompressionMethod::Stored | CompressionMethod::Deflated => continue,
            _ => "is neither stored nor deflated",
        };
        return Err(ReadError::Unreadable(format!("`{}` {fault}", entry.name()?)));
    }
    let read_entry = |index| {
        let entry = zip.by_index(index)?;
        let (name, size) = (entry.name()?.into_owned(), entry.size());
        let kind = match () {
            () if name.ends_with(['/', '\\']) => Kind::Folder,
            () if entry.is_symlink() => Kind::Link,
            () => Kind::File,
        };
        let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        Ok(Entry { content: read_content(&name, entry, size)?, name, kind, is_executable })
    };
    (0..budget.entries).map(read_entry).collect()
}

pub fn write(members: &[impl Member], output: impl Write + Seek, advance: &dyn Fn(u64)) -> io::Result<()> {
    let mut zip = ZipWriter::new(output);
    let runs = members.chunk_by(|a, b| a.size() < LARGE_FILE && b.size() < LARGE_FILE);
    for batch in runs.flat_map(|run| run.chunks(BATCH)) {
        match batch {
            [large] if large.size() >= LARGE_FILE => add_large(&mut zip, large)?,
            _ => zip.add_prepared_files(batch.par_iter().map(prepare).collect::<io::Result<Vec<_>>>()?)?,
        }
        advance(batch.iter().map(Member::size).sum());
    }
    zip.finish()?.flush()
}

fn prepare(member: &impl Member) -> io::Result<zip::write::PreparedZipFile> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(deflate::LEVEL.into()))
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix)
        .unix_permissions(member.mode());
    let mut builder = ZipFileBuilder::new(member.path(), options)?;
    builder.write_all(&member.read()?)?;
    Ok(builder.finish()?)
}

/// The zip crate takes data that is compressed already only from another archive, so we make a one-entry one.
fn add_large(zip: &mut ZipWriter<impl Write + Seek>, member: &impl Member) -> io::Result<()> {
    const SIGNATURE: &[u8] = b"PK\x03\x04";
    const VERSION_2_ON_UNIX: u16 = 0x0314;
    const NAME_IS_UTF_8: u16 = 1 << 11;
    const DEFLATED: u16 = 8;
    let mut deflater = Deflater::new(Vec::new());
    deflater.write_all(&member.read()?)?;
    let (data, crc) = deflater.finish()?;
    let mut header = SIGNATURE.to_vec();
    header.extend([VERSION_2_ON_UNIX, NAME_IS_UTF_8, DEFLATED, 0, 0].map(u16::to_le_bytes).as_flattened());
    header.extend([crc.sum(), data.len() as u32, crc.amount()].map(u32::to_le_bytes).as_flattened());
    header.extend([member.path().len() as u16, 0].map(u16::to_le_bytes).as_flattened());
    header.extend(member.path().as_bytes());
    let mut stream = header.chain(&data[..]);
    let entry = zip::read::read_zipfile_from_stream(&mut stream)?.ok_or(io::ErrorKind::InvalidData)?;
    Ok(zip.raw_copy_file_touch(entry, DateTime::DEFAULT, Some(member.mode()))?)
}
