//! Gives each variable and each channel its bits in a row of 64-bit words.

/// The most words that a state may take.
pub const MAX_WORDS: usize = 16;

/// Where a variable lies. A variable that is always 0 takes no bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct BitField {
    /// The largest value that fits: a run of ones.
    pub max: u64,
    /// The variable's number.
    pub index: u32,
    pub word: u8,
    pub shift: u8,
}

/// The variables and channels of a system need more than [`MAX_WORDS`], or one needs a whole word.
#[derive(Debug)]
pub struct TooWide;

/// The bits that hold 0 to `largest`.
pub fn bits_for(largest: usize) -> usize {
    (usize::BITS - largest.leading_zeros()) as usize
}

/// The fields given out so far.
#[derive(Clone, Default)]
pub struct Layout {
    used: [u8; MAX_WORDS],
    fields: u32,
}

impl Layout {
    /// Takes `bits` from the first word that has them. No field spans two words.
    pub fn bits(&mut self, bits: usize) -> Result<BitField, TooWide> {
        let fits = |&used: &u8| bits < 64 && used as usize + bits <= 64;
        let word = self.used.iter().position(fits).ok_or(TooWide)?;
        let field = BitField {
            max: (1 << bits) - 1,
            index: self.fields,
            word: word as u8,
            shift: self.used[word] % 64,
        };
        self.used[word] += bits as u8;
        self.fields += 1;
        Ok(field)
    }

    /// A field for the values 0 to `largest`.
    pub fn up_to(&mut self, largest: usize) -> Result<BitField, TooWide> {
        self.bits(bits_for(largest))
    }

    /// The number of fields.
    pub fn fields(&self) -> usize {
        self.fields as usize
    }

    /// The number of words in use.
    pub fn words(&self) -> usize {
        self.used.iter().filter(|&&used| used > 0).count()
    }
}
