//! The network's inputs, and how a move changes them.

use tabiya_board::{Color, File, Move, MoveKind, Piece, Position, Role, Square};

/// Rows from one king bucket's weights to the next one's. As a power of two above the 768 inputs,
/// it lets one XOR both orient a feature and move it into its bucket.
pub(crate) const BUCKET_STRIDE: usize = 1024;

/// The input that `piece` on `square` switches on, seen by the player `view`.
///
/// It is `128 * role + 64 * (1 if the piece is the opponent's) + square`, on a board turned so
/// that the viewer plays upwards and has `own_king` on files a to d.
///
/// ```
/// use tabiya_board::{Color, Piece, Role, Square};
/// use tabiya_nnue::feature;
///
/// let pawn = |color| Piece::new(color, Role::Pawn);
/// assert_eq!(feature(Color::White, Square::C1, pawn(Color::White), Square::A2), 8);
/// assert_eq!(feature(Color::Black, Square::G8, pawn(Color::Black), Square::H7), 8);
/// ```
#[inline]
pub fn feature(view: Color, own_king: Square, piece: Piece, square: Square) -> usize {
    let is_mirrored = own_king.file().index() >= File::E.index();
    Feature::new(piece, square).seen(Orientation::new(view, is_mirrored, 0)).index()
}

/// An input's row: below 768, plus [`BUCKET_STRIDE`] times the king bucket that it is seen in.
/// Unchecked look-ups rely on that.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Feature(u16);

impl Feature {
    /// The input as White sees it without mirroring.
    #[inline(always)]
    pub(crate) fn new(piece: Piece, square: Square) -> Self {
        // 2 * role + colour, looked up because that beats taking the piece apart.
        const PLANES: [u16; 12] = [0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11];
        Self(64 * PLANES[piece.index()] + square.index() as u16)
    }

    /// Keeps the role's bits, and so stays in range.
    #[inline(always)]
    pub(crate) fn seen(self, orientation: Orientation) -> Self {
        Self(self.0 ^ orientation.0)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// How a player sees the board: which of a feature's seven colour and square bits to invert, and
/// above those the king bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Orientation(u16);

impl Orientation {
    /// The orientations of one king bucket: either colour, mirrored or not.
    pub(crate) const PER_BUCKET: usize = 4;

    const SWAP_COLORS: u16 = 0b100_0000;
    const FLIP_RANKS: u16 = 0b011_1000;
    const FLIP_FILES: u16 = 0b000_0111;

    #[inline(always)]
    pub(crate) fn new(view: Color, is_mirrored: bool, bucket: usize) -> Self {
        let side = if view == Color::Black { Self::SWAP_COLORS | Self::FLIP_RANKS } else { 0 };
        Self(side | (u16::from(is_mirrored) * Self::FLIP_FILES) | (bucket * BUCKET_STRIDE) as u16)
    }

    /// A distinct small number: the bucket, one file bit and one rank bit.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) / BUCKET_STRIDE * Self::PER_BUCKET + usize::from(self.0 >> 2 & 3)
    }
}

/// The inputs that a move switches on and off.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Change {
    pub(crate) kind: ChangeKind,
    pub(crate) added: [Feature; 2],
    pub(crate) removed: [Feature; 2],
}

/// Tells how many of a [`Change`]'s features count.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum ChangeKind {
    /// One added, one removed.
    #[default]
    Quiet,
    /// One added, two removed.
    Capture,
    /// Two added, two removed.
    Castle,
}

impl Change {
    #[inline(always)]
    pub(crate) fn new(before: &Position, mv: Move) -> Self {
        let (from, to) = (mv.from(), mv.to());
        let mover = before.mover(mv);
        let (mut arriver, mut victim_square) = (mover, to);
        match mv.kind() {
            MoveKind::Normal => {}
            MoveKind::Promotion => {
                arriver = Piece::new(mover.color(), mv.promotion().unwrap_or(Role::Queen));
            }
            MoveKind::EnPassant => victim_square = Square::new(to.file(), from.rank()),
            MoveKind::Castle => {
                let rook = Piece::new(mover.color(), Role::Rook);
                let (king_target, rook_target) = before.castling_targets(mv);
                return Self {
                    kind: ChangeKind::Castle,
                    added: [Feature::new(mover, king_target), Feature::new(rook, rook_target)],
                    removed: [Feature::new(mover, from), Feature::new(rook, to)],
                };
            }
        }
        // Whether a move captures is hard to predict, so the victim's slot is filled either way.
        let victim = before.piece_at(victim_square);
        Self {
            kind: if victim.is_some() { ChangeKind::Capture } else { ChangeKind::Quiet },
            added: [Feature::new(arriver, to), Feature::default()],
            removed: [
                Feature::new(mover, from),
                Feature::new(victim.unwrap_or(mover), victim_square),
            ],
        }
    }
}

/// Every piece on the board, from a1 to h8.
pub(crate) fn pieces(position: &Position) -> impl Iterator<Item = (Piece, Square)> {
    position.occupied().into_iter().filter_map(|square| Some((position.piece_at(square)?, square)))
}
