//! One ordinary deflate stream, compressed on every core.
//!
//! The input is cut at fixed offsets, so the bytes don't depend on the number of threads. Each piece
//! starts from the end of the one before as its dictionary, so cutting costs almost no size.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc;

use flate2::{Compress, Compression, Crc, FlushCompress};

pub const LEVEL: u32 = 5;
const PIECE: usize = 512 << 10;
const WINDOW: usize = 32 << 10;

type Compressed = io::Result<(Vec<u8>, Crc)>;

pub struct Deflater<W> {
    output: W,
    crc: Crc,
    /// The dictionary, then the piece that is being filled.
    buffer: Vec<u8>,
    dictionary_length: usize,
    running: VecDeque<mpsc::Receiver<Compressed>>,
}

impl<W: Write> Deflater<W> {
    pub fn new(output: W) -> Self {
        Self { output, crc: Crc::new(), buffer: Vec::new(), dictionary_length: 0, running: VecDeque::new() }
    }

    fn start_piece(&mut self) -> io::Result<()> {
        let mut next = Vec::with_capacity(WINDOW + PIECE);
        next.extend_from_slice(&self.buffer[self.buffer.len() - WINDOW..]);
        let buffer = std::mem::replace(&mut self.buffer, next);
        let dictionary_length = std::mem::replace(&mut self.dictionary_length, WINDOW);
        let (sender, receiver) = mpsc::channel();
        rayon::spawn_fifo(move || {
            drop(sender.send(compress(&buffer, dictionary_length, FlushCompress::Sync)))
        });
        self.running.push_back(receiver);
        self.drain_to(2 * rayon::current_num_threads())
    }

    fn drain_to(&mut self, kept: usize) -> io::Result<()> {
        while self.running.len() > kept
            && let Some(oldest) = self.running.pop_front()
        {
            self.emit(oldest.recv().map_err(io::Error::other)?)?;
        }
        Ok(())
    }

    fn emit(&mut self, compressed: Compressed) -> io::Result<()> {
        let (bytes, crc) = compressed?;
        self.crc.combine(&crc);
        self.output.write_all(&bytes)
    }

    /// The output, and the checksum of all that went in.
    pub fn finish(mut self) -> io::Result<(W, Crc)> {
        // The last piece stays on this thread, so a small package starts no others.
        let last = compress(&self.buffer, self.dictionary_length, FlushCompress::Finish);
        self.drain_to(0)?;
        self.emit(last)?;
        Ok((self.output, self.crc))
    }
}

impl<W: Write> Write for Deflater<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() == self.dictionary_length + PIECE {
            self.start_piece()?;
        }
        let taken = bytes.len().min(self.dictionary_length + PIECE - self.buffer.len());
        self.buffer.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn compress(buffer: &[u8], dictionary_length: usize, flush: FlushCompress) -> Compressed {
    let (dictionary, piece) = buffer.split_at(dictionary_length);
    let mut compressor = Compress::new(Compression::new(LEVEL), false);
    compressor.set_dictionary(dictionary)?;
    // Deflate's worst case is an eighth larger than its input, so one call finishes the piece.
    let mut output = Vec::with_capacity(piece.len() + piece.len() / 4 + 1024);
    compressor.compress_vec(piece, &mut output, flush)?;
    if compressor.total_in() != piece.len() as u64 || output.len() == output.capacity() {
        return Err(io::Error::other("the compressor ran out of room"));
    }
    let mut crc = Crc::new();
    crc.update(piece);
    Ok((output, crc))
}

pub fn deflated_size(sample: &[u8]) -> usize {
    compress(sample, 0, FlushCompress::Finish).map_or(sample.len(), |(bytes, _)| bytes.len())
}
