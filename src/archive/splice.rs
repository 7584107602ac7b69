//! Reopens a finished deflate stream (RFC 1951), so that another can follow it.
//!
//! libdeflate is the fastest compressor, but always marks its last block as final. Blocks aren't aligned
//! and don't state their length, so finding that mark means stepping over every code. Nothing is inflated.

/// Codes up to this long are looked up at once.
const QUICK_BITS: u32 = 11;
/// Lets every look take eight bytes.
pub const PADDING: usize = 16;
const END_OF_BLOCK: usize = 256;
const LENGTH_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// Clears the final mark, and adds an empty stored block, which ends on a whole byte.
pub fn leave_open(stream: &mut Vec<u8>) -> Option<()> {
    stream.extend([0; PADDING]);
    let (last_block, end) = last_block(&mut Bits { bytes: stream, position: 0 })?;
    stream[last_block / 8] &= !(1 << (last_block % 8));
    stream[end / 8] &= (1 << (end % 8)) - 1;
    stream.truncate((end + 3).div_ceil(8));
    stream.extend([0, 0, 0xff, 0xff]);
    Some(())
}

struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    /// At least the next 57 bits.
    fn look(&self) -> Option<u64> {
        Some(u64::from_le_bytes(*self.bytes.get(self.position / 8..)?.first_chunk()?) >> (self.position % 8))
    }

    fn take(&mut self, count: usize) -> Option<usize> {
        let value = self.look()? as usize & ((1 << count) - 1);
        self.position += count;
        Some(value)
    }
}

/// Where the last block starts and ends, in bits.
fn last_block(bits: &mut Bits<'_>) -> Option<(usize, usize)> {
    loop {
        let (start, is_final) = (bits.position, bits.take(1)? == 1);
        match bits.take(2)? {
            0 => {
                bits.position = bits.position.next_multiple_of(8);
                let length = bits.take(16)?;
                bits.position += 16 + 8 * length;
            }
            1 => skip_codes(bits, &[&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat(), &[5; 32])?,
            _ => {
                let (literals, distances) = (257 + bits.take(5)?, 1 + bits.take(5)?);
                let lengths = code_lengths(bits, literals + distances)?;
                skip_codes(bits, &lengths[..literals], &lengths[literals..])?;
            }
        }
        if is_final {
            return bits.look().map(|_| (start, bits.position));
        }
    }
}

fn code_lengths(bits: &mut Bits<'_>, count: usize) -> Option<Vec<u8>> {
    let mut own_lengths = [0; 19];
    for &symbol in &LENGTH_ORDER[..4 + bits.take(4)?] {
        own_lengths[symbol] = bits.take(3)? as u8;
    }
    let (code, mut lengths) = (Code::new(&own_lengths, |_| 0), Vec::new());
    while lengths.len() < count {
        let step = code.find(bits.look()?)?;
        bits.position += usize::from(step.width);
        let (length, repeats) = match step.symbol {
            16 => (*lengths.last()?, 3 + bits.take(2)?),
            17 => (0, 3 + bits.take(3)?),
            18 => (0, 11 + bits.take(7)?),
            length => (length as u8, 1),
        };
        lengths.resize(lengths.len() + repeats, length);
    }
    Some(lengths)
}

fn skip_codes(bits: &mut Bits<'_>, literal_lengths: &[u8], distance_lengths: &[u8]) -> Option<()> {
    let literals =
        Code::new(
            literal_lengths,
            |symbol| if (265..285).contains(&symbol) { (symbol - 261) / 4 } else { 0 },
        );
    let distances = Code::new(distance_lengths, |symbol| (symbol / 2).saturating_sub(1));
    loop {
        // A length with its distance takes 48 bits at most, so one look serves until 9 are used.
        let (mut window, mut used) = (bits.look()?, 0);
        while used <= 9 {
            let step = literals.find(window)?;
            (window, used) = (window >> step.width, used + step.width);
            if usize::from(step.symbol) > END_OF_BLOCK {
                let width = distances.find(window)?.width;
                (window, used) = (window >> width, used + width);
            } else if usize::from(step.symbol) == END_OF_BLOCK {
                bits.position += usize::from(used);
                return Some(());
            }
        }
        bits.position += usize::from(used);
    }
}

#[derive(Clone, Copy, Default)]
struct Step {
    symbol: u16,
    /// The code with its extra bits; 0 for no code.
    width: u8,
}

/// A canonical Huffman code.
struct Code {
    quick: [Step; 1 << QUICK_BITS],
    /// Each longer code's bits, their mask, and its step.
    long: Vec<(u64, u64, Step)>,
}

impl Code {
    fn new(lengths: &[u8], extra_bits: fn(usize) -> usize) -> Self {
        let mut symbols: Vec<usize> = (0..lengths.len()).filter(|&symbol| lengths[symbol] > 0).collect();
        symbols.sort_by_key(|&symbol| lengths[symbol]);
        let mut code = Self { quick: [Step::default(); _], long: Vec::new() };
        // The next code, with its first bit at the top. The stream has that bit at the bottom.
        let mut next = 0u32;
        for symbol in symbols {
            let (length, pattern) = (u32::from(lengths[symbol]), next.reverse_bits());
            let step = Step { symbol: symbol as u16, width: (length as usize + extra_bits(symbol)) as u8 };
            next = next.wrapping_add(1 << (32 - length));
            if length > QUICK_BITS {
                code.long.push((pattern.into(), (1 << length) - 1, step));
            } else {
                code.quick
                    .iter_mut()
                    .skip(pattern as usize)
                    .step_by(1 << length)
                    .for_each(|slot| *slot = step);
            }
        }
        code
    }

    #[inline]
    fn find(&self, window: u64) -> Option<Step> {
        match self.quick[window as usize % self.quick.len()] {
            Step { width: 0, .. } => {
                self.long.iter().find(|(pattern, mask, _)| window & mask == *pattern).map(|&(.., step)| step)
            }
            step => Some(step),
        }
    }
}
