//! What a kernel must do, and the units that it works in.

/// Values in a [`Block`].
pub(crate) const LANES: usize = 32;
/// Inputs that a dense layer takes at a time.
pub(crate) const GROUP: usize = 4;
/// Outputs that a dense layer sums at a time.
pub(crate) const OUTPUTS: usize = 16;

/// One cache line of an accumulator, or of a row that is added to it.
pub(crate) type Block = [i16; LANES];
/// A [`Block`] of small weights.
pub(crate) type NarrowBlock = [i8; LANES];
/// For each of [`OUTPUTS`] outputs, the weights of one [`GROUP`] of inputs.
pub(crate) type Weights = [i8; OUTPUTS * GROUP];

/// Where [`Kernel::multiply_pairs`] puts the product with this index.
///
/// x86 packs two vectors into one by taking eight values from each in turn. Every kernel keeps that
/// order and the first layer's weights are stored to match, which saves a shuffle.
pub(crate) const fn packed_place(index: usize) -> usize {
    let (start, block, lane) = (index / 64 * 64, index / LANES % 2, index % LANES);
    start + 16 * (lane / 8) + 8 * block + lane % 8
}

/// Arithmetic on a cache line at a time. All sums wrap, so the kernels agree on any weights.
pub(crate) trait Kernel: Copy {
    /// A [`Block`] held in registers.
    type Vector: Copy;
    /// [`OUTPUTS`] 32-bit sums held in registers.
    type Sums: Copy;
    /// How many blocks fit in the registers, with some to spare.
    const BLOCKS_IN_REGISTERS: usize = 4;

    /// Calls `work` from a function that is compiled with this kernel's instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn load(self, block: &Block) -> Self::Vector;
    fn widen(self, block: &NarrowBlock) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Block;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Clamps both sides to `0..=ceiling`, multiplies them and shifts right. The results must be
    /// below 128, and come in the order of [`packed_place`].
    fn multiply_pairs(self, a: &[Block; 2], b: &[Block; 2], ceiling: i16, shift: i32) -> [u8; 64];
    /// A bit for each [`GROUP`] of these bytes, set unless all are zero. They are below 128.
    fn nonzero_groups(self, bytes: &[u8; 64]) -> u16;

    fn zero(self) -> Self::Sums;
    /// Adds to each sum the dot product of its weights and `inputs`, which are below 128.
    fn dot(self, sums: Self::Sums, inputs: [u8; GROUP], weights: &Weights) -> Self::Sums;
    fn sums(self, sums: Self::Sums) -> [i32; OUTPUTS];
}
