//! King buckets and output buckets: which of a network's weights serve a position.

use tabiya_board::{Color, File, Piece, Square};

use crate::error::NetworkError;
use crate::features::{Feature, Orientation};
use crate::limits::MAX_PIECES;

/// How a network divides positions among several sets of weights.
///
/// The square of a player's own king chooses the *king bucket*, a set of input weights for that
/// player's view. The number of men on the board chooses the *output bucket*, a set of heads.
///
/// ```
/// use tabiya_board::{Color, Square};
/// use tabiya_nnue::Buckets;
///
/// let buckets = Buckets::NONE.with_kings(4)?.with_outputs(8)?;
/// // A castled king has a bucket of its own, for either colour and on either wing.
/// assert_eq!(buckets.king_bucket(Color::White, Square::G1), 0);
/// assert_eq!(buckets.king_bucket(Color::Black, Square::B8), 0);
/// assert_eq!(buckets.king_bucket(Color::White, Square::E4), 3);
/// assert_eq!((buckets.output_bucket(5), buckets.output_bucket(32)), (0, 7));
/// # Ok::<(), tabiya_nnue::NetworkError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buckets {
    /// By the king's square, with its owner playing upwards.
    layout: [u8; 64],
    kings: u8,
    outputs: u8,
    is_mirrored: bool,
}

impl Default for Buckets {
    fn default() -> Self {
        Self::NONE
    }
}

impl Buckets {
    /// One set of weights for all positions, with the board mirrored by the king's file.
    pub const NONE: Self = Self { layout: [0; 64], kings: 1, outputs: 1, is_mirrored: true };
    /// One set of weights for all positions, without mirroring.
    pub const UNMIRRORED: Self = Self { is_mirrored: false, ..Self::NONE };

    /// Uses a built-in, mirrored layout of king buckets. Each [refines](Self::refines) the smaller
    /// ones, so a network can grow from one to the next.
    ///
    /// # Errors
    ///
    /// Unless `count` is 1, 2, 4 or 8.
    pub fn with_kings(self, count: usize) -> Result<Self, NetworkError> {
        // Files a to d of the first rank, the second, the third and fourth, and the far half.
        let [first, second, middle, far] = match count {
            1 => [[0; 4]; 4],
            2 => [[0; 4], [0; 4], [1; 4], [1; 4]],
            4 => [[0, 0, 1, 1], [2; 4], [3; 4], [3; 4]],
            8 => [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [7; 4]],
            _ => return Err(NetworkError::KingBuckets(count)),
        };
        self.with_king_layout([first, second, middle, middle, far, far, far, far].as_flattened())
    }

    /// Gives each square of the king a bucket, rank by rank from its owner's first. A layout of
    /// 32 squares lists files a to d and is mirrored. One of 64 squares is not mirrored.
    ///
    /// # Errors
    ///
    /// If the layout has another length, or names more buckets than it has squares.
    pub fn with_king_layout(self, layout: &[u8]) -> Result<Self, NetworkError> {
        let (squares, highest) = (layout.len(), layout.iter().copied().max().unwrap_or(0));
        if !matches!(squares, 32 | 64) || usize::from(highest) >= squares {
            return Err(NetworkError::KingLayout { squares, highest });
        }
        let is_mirrored = squares == 32;
        let layout = std::array::from_fn(|square| {
            let (rank, file) = (square / 8, square % 8);
            layout[if is_mirrored { 4 * rank + file.min(7 - file) } else { square }]
        });
        Ok(Self { layout, kings: highest + 1, is_mirrored, ..self })
    }

    /// Uses `count` output buckets.
    ///
    /// # Errors
    ///
    /// Unless `count` is from 1 to 32.
    pub fn with_outputs(self, count: usize) -> Result<Self, NetworkError> {
        if (1..=MAX_PIECES).contains(&count) {
            Ok(Self { outputs: count as u8, ..self })
        } else {
            Err(NetworkError::OutputBuckets(count))
        }
    }

    /// The number of king buckets.
    #[inline]
    pub fn kings(&self) -> usize {
        self.kings.into()
    }

    /// The number of output buckets.
    #[inline]
    pub fn outputs(&self) -> usize {
        self.outputs.into()
    }

    /// Whether a view is flipped left to right while its king is on files e to h.
    pub fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    /// The layout as [`with_king_layout`](Self::with_king_layout) takes it.
    pub fn king_layout(&self) -> Vec<u8> {
        let files = if self.is_mirrored { 4 } else { 8 };
        self.layout.chunks(8).flat_map(|rank| &rank[..files]).copied().collect()
    }

    /// The king bucket of the player `view`, whose king is on `own_king`.
    #[inline]
    pub fn king_bucket(&self, view: Color, own_king: Square) -> usize {
        self.layout[own_king.relative_to(view).index()].into()
    }

    /// The output bucket of a position with this many men, kings included.
    #[inline]
    pub fn output_bucket(&self, men: usize) -> usize {
        (men.clamp(2, MAX_PIECES) - 2) / MAX_PIECES.div_ceil(self.outputs())
    }

    /// The input within the king bucket: [`feature`](crate::feature), mirrored only if these
    /// buckets are.
    #[inline]
    pub fn feature(&self, view: Color, own_king: Square, piece: Piece, square: Square) -> usize {
        Feature::new(piece, square).seen(Orientation::new(view, self.mirrors(own_king), 0)).index()
    }

    /// Whether each of these buckets lies within one of `coarse`. A network with those buckets can
    /// then take these [without a change of its scores](crate::FloatNetwork::with_buckets).
    pub fn refines(&self, coarse: &Self) -> bool {
        self.parents(coarse).is_some()
    }

    /// For each king bucket and each output bucket, the one of `coarse` that contains it.
    pub(crate) fn parents(&self, coarse: &Self) -> Option<[Vec<usize>; 2]> {
        let kings =
            Square::ALL.map(|king| [self, coarse].map(|b| b.king_bucket(Color::White, king)));
        let outputs = (2..=MAX_PIECES).map(|men| [self, coarse].map(|b| b.output_bucket(men)));
        let found = [parents(self.kings(), kings)?, parents(self.outputs(), outputs)?];
        (self.is_mirrored == coarse.is_mirrored).then_some(found)
    }

    pub(crate) fn orientation(&self, view: Color, own_king: Square) -> Orientation {
        Orientation::new(view, self.mirrors(own_king), self.king_bucket(view, own_king))
    }

    #[inline]
    fn mirrors(&self, own_king: Square) -> bool {
        self.is_mirrored & (own_king.file().index() >= File::E.index())
    }
}

/// Maps `count` children to their parents, unless `pairs` of child and parent give a child two.
fn parents(count: usize, pairs: impl IntoIterator<Item = [usize; 2]>) -> Option<Vec<usize>> {
    let mut parents = vec![None; count];
    for [child, parent] in pairs {
        if *parents[child].get_or_insert(parent) != parent {
            return None;
        }
    }
    // A bucket that no position reaches may start as any.
    Some(parents.into_iter().map(Option::unwrap_or_default).collect())
}
