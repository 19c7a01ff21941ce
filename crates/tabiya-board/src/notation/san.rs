//! Standard algebraic notation.

use alloc::string::String;
use core::fmt::{self, Display, Write};

use arrayvec::ArrayString;

use super::excerpt;
use crate::{
    Bitboard, CastlingSide, File, Move, MoveKind, Piece, Position, Rank, Role, Square, attacks,
};

/// Why a text is not a legal move in SAN. Each variant holds the start of the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SanError {
    /// The text does not have the form of a move.
    #[error("{0:?} is not a move such as e4, Nf3 or O-O")]
    Malformed(String),
    /// No legal move fits the text.
    #[error("{0:?} is not a legal move")]
    Illegal(String),
    /// A pawn reaches the last rank, and the text does not say what it becomes.
    #[error("{0:?} does not name the piece that the pawn becomes")]
    MissingPromotion(String),
    /// Several legal moves fit the text.
    #[error("{text:?} is ambiguous (the {role}s on {} reach {to})", both_or_all(*origins))]
    Ambiguous {
        /// The start of the text.
        text: String,
        /// The role of the pieces that could move.
        role: Role,
        /// Their squares.
        origins: Bitboard,
        /// The square that they reach.
        to: Square,
    },
}

/// A [`SanError`] without its text, so that reading a good move never touches a string.
#[derive(Clone, Copy)]
enum Failure {
    Malformed,
    Illegal,
    MissingPromotion,
    Ambiguous { role: Role, origins: Bitboard, to: Square },
}

impl Failure {
    #[cold]
    fn of(self, text: &str) -> SanError {
        let text = excerpt(text);
        match self {
            Self::Malformed => SanError::Malformed(text),
            Self::Illegal => SanError::Illegal(text),
            Self::MissingPromotion => SanError::MissingPromotion(text),
            Self::Ambiguous { role, origins, to } => {
                SanError::Ambiguous { text, role, origins, to }
            }
        }
    }
}

/// Lists squares as "b1 and f3 both" or "b3, b5 and f5 all".
fn both_or_all(squares: Bitboard) -> impl Display {
    fmt::from_fn(move |f| {
        for (square, following) in squares.into_iter().zip((0..squares.count()).rev()) {
            write!(f, "{square}{}", [" ", " and ", ", "][following.min(2) as usize])?;
        }
        f.write_str(if squares.count() == 2 { "both" } else { "all" })
    })
}

/// What a text says about a move other than castling.
struct Pattern {
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    captures: bool,
    to: Square,
    promotion: Option<Role>,
}

impl Pattern {
    /// Reads from the end, where the one part that is always present stands.
    #[inline(always)]
    fn parse(mut text: &[u8]) -> Option<Self> {
        let mut promotion = None;
        if !text.last()?.is_ascii_digit() {
            promotion = Some(take_last(&mut text, Role::from_letter)?);
            take_last(&mut text, |c| (c == '=').then_some(()));
        }
        let to_rank = take_last(&mut text, Rank::from_digit)?;
        let to = Square::new(take_last(&mut text, File::from_letter)?, to_rank);
        let link = take_last(&mut text, |c| matches!(c, 'x' | ':' | '-').then_some(c));
        let rank = take_last(&mut text, Rank::from_digit);
        let file = take_last(&mut text, File::from_letter);
        let role = match *text {
            [] => None,
            [letter @ b'A'..=b'Z'] => Some(Role::from_letter(letter.into())?),
            _ => return None,
        };
        Some(Self { role, file, rank, captures: link.is_some_and(|c| c != '-'), to, promotion })
    }
}

/// Removes the last character if `read` accepts it.
#[inline(always)]
fn take_last<T>(text: &mut &[u8], read: impl FnOnce(char) -> Option<T>) -> Option<T> {
    let (&last, rest) = text.split_last()?;
    let value = read(last.into())?;
    *text = rest;
    Some(value)
}

#[inline(always)]
fn without_suffixes(mut text: &[u8]) -> &[u8] {
    while !matches!(text, [.., b'1'..=b'8'])
        && let [rest @ .., b'+' | b'#' | b'!' | b'?' | b' '] | [rest @ .., b'e', b'.', b'p', b'.'] =
            text
    {
        text = rest;
    }
    text
}

fn castling_side(text: &[u8]) -> Option<CastlingSide> {
    match text {
        b"O-O" | b"0-0" | b"o-o" | b"OO" => Some(CastlingSide::King),
        b"O-O-O" | b"0-0-0" | b"o-o-o" | b"OOO" => Some(CastlingSide::Queen),
        _ => None,
    }
}

impl Position {
    /// A legal move in SAN, with `+` or `#` where they apply.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// assert_eq!(start.san(start.parse_uci("g1f3")?).to_string(), "Nf3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn san(&self, mv: Move) -> impl Display + use<> {
        let position = *self;
        fmt::from_fn(move |f| {
            let mut text = ArrayString::<8>::new();
            position.write_san(&mut text, mv)?;
            f.pad(&text)
        })
    }

    fn write_san(&self, out: &mut impl Write, mv: Move) -> fmt::Result {
        let (from, to) = (mv.from(), mv.to());
        if mv.kind() == MoveKind::Castle {
            out.write_str(["O-O", "O-O-O"][CastlingSide::of(from, to).index()])?;
        } else {
            self.write_origin(out, mv)?;
            if self.captured(mv).is_some() {
                out.write_char('x')?;
            }
            write!(out, "{to}")?;
            if let Some(role) = mv.promotion() {
                write!(out, "={}", role.letter())?;
            }
        }
        let next = self.play_unchecked(mv);
        if next.in_check() {
            out.write_char(if next.has_legal_move() { '+' } else { '#' })?;
        }
        Ok(())
    }

    /// Writes the piece's letter, and as much of its square as tells it from its rivals.
    fn write_origin(&self, out: &mut impl Write, mv: Move) -> fmt::Result {
        let (from, role) = (mv.from(), self.mover(mv).role());
        if role == Role::Pawn {
            return self.captured(mv).map_or(Ok(()), |_| out.write_char(from.file().letter()));
        }
        out.write_char(role.letter())?;
        let rivals = self.piece_origins(role, mv.to(), !Bitboard::from(from));
        if rivals.is_empty() {
            Ok(())
        } else if (rivals & from.file().into()).is_empty() {
            write!(out, "{}", from.file())
        } else if (rivals & from.rank().into()).is_empty() {
            write!(out, "{}", from.rank())
        } else {
            write!(out, "{from}")
        }
    }

    /// Reads a move in SAN. It also accepts `0-0`, `e8Q`, long algebraic and UCI notation, needless
    /// disambiguation, suffixes such as `!?` and `e.p.`, and a missing or spurious `x`, `+` or `#`.
    ///
    /// ```
    /// use tabiya_board::Position;
    ///
    /// let start = Position::start();
    /// assert_eq!(start.parse_san("Nf3")?, start.parse_san("Ng1-f3!")?);
    /// assert_eq!(start.parse_san("e5").unwrap_err().to_string(), r#""e5" is not a legal move"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is malformed, or fits no legal move or several.
    #[inline(always)]
    pub fn parse_san(&self, text: &str) -> Result<Move, SanError> {
        match self.read_san(text.as_bytes()) {
            Ok(mv) => Ok(mv),
            Err(misfit) => Err(misfit.of(text)),
        }
    }

    #[inline(always)]
    fn read_san(&self, text: &[u8]) -> Result<Move, Failure> {
        let bare = without_suffixes(text);
        let Some(pattern) = Pattern::parse(bare) else { return self.read_castling(bare) };

        let Pattern { to, promotion, .. } = pattern;
        let named = pattern.file.map_or(Bitboard::FULL, Bitboard::from)
            & pattern.rank.map_or(Bitboard::FULL, Bitboard::from);
        // Two squares without a letter are UCI, and may move any piece.
        if let (None, Some(file), Some(rank)) = (pattern.role, pattern.file, pattern.rank)
            && let Some(mv) = self.find_move(Square::new(file, rank), to, promotion)
        {
            return Ok(mv);
        }

        let role = pattern.role.unwrap_or(Role::Pawn);
        let origins = match role {
            Role::Pawn => self.pawn_origins(&pattern, named),
            _ => self.piece_origins(role, to, named),
        };
        let from = origins.first().ok_or(Failure::Illegal)?;
        if origins.has_several() {
            return Err(Failure::Ambiguous { role, origins, to });
        }
        match (role == Role::Pawn && Bitboard::BACK_RANKS.contains(to), promotion) {
            (false, None) if role == Role::Pawn && self.en_passant() == Some(to) => {
                Ok(Move::new(from, to, MoveKind::EnPassant))
            }
            (false, None) => Ok(Move::new(from, to, MoveKind::Normal)),
            (true, None) => Err(Failure::MissingPromotion),
            (false, Some(_)) | (true, Some(Role::Pawn | Role::King)) => Err(Failure::Illegal),
            (true, Some(role)) => Ok(Move::promoting(from, to, role)),
        }
    }

    fn read_castling(&self, text: &[u8]) -> Result<Move, Failure> {
        let us = self.side_to_move();
        let rook = self.castling_rook(us, castling_side(text).ok_or(Failure::Malformed)?);
        rook.and_then(|rook| self.find_move(self.king(us), rook, None)).ok_or(Failure::Illegal)
    }

    /// The pieces of a role other than pawn that stand on `among` and can legally move to `to`.
    #[inline(always)]
    fn piece_origins(&self, role: Role, to: Square, among: Bitboard) -> Bitboard {
        let us = self.side_to_move();
        if self.by_color(us).contains(to) {
            return Bitboard::EMPTY;
        }
        // One table serves every role, so nothing branches on which it is.
        let in_line = attacks::origins(Piece::new(us, role), to) & self.pieces(us, role);
        self.unhindered(in_line & among, to)
    }

    /// The pawns that stand on `among` and can legally make the move that `pattern` describes.
    #[inline(always)]
    fn pawn_origins(&self, pattern: &Pattern, among: Bitboard) -> Bitboard {
        let (us, to) = (self.side_to_move(), pattern.to);
        let pawns = self.pieces(us, Role::Pawn) & among;
        // A bare square is always a push: "d5" must not turn into a capture that was not written.
        let may_capture = pattern.captures || pattern.file.is_some();
        let capturers = if may_capture { attacks::pawn(!us, to) & pawns } else { Bitboard::EMPTY };
        let candidates = if self.en_passant() == Some(to) {
            return capturers
                .into_iter()
                .filter(|&from| self.find_move(from, to, None).is_some())
                .collect();
        } else if self.by_color(!us).contains(to) {
            capturers
        } else {
            let one_back = (Bitboard::from(to) & !self.occupied()).forward(!us);
            let passed = one_back & !self.occupied() & Rank::Third.relative_to(us).into();
            (one_back | passed.forward(!us)) & pawns
        };
        self.unhindered(candidates, to)
    }

    /// The `candidates` that have a clear path to `to`, and leave their king safe by going there.
    #[inline(always)]
    fn unhindered(&self, candidates: Bitboard, to: Square) -> Bitboard {
        let mut origins = Bitboard::EMPTY;
        for from in candidates {
            let is_clear = (attacks::between(from, to) & self.occupied()).is_empty();
            if is_clear && self.keeps_king_safe(from, to) {
                origins |= from.into();
            }
        }
        origins
    }
}
