//! One game of a shard, and its packed form.

use tabiya_board::{Bitboard, Color, GameResult, Move, Piece, Position, Role, Setup, Square};
use tabiya_eval::Score;

/// Square codes beyond the twelve pieces: a rook that may castle, by colour.
const CASTLING_ROOK: [u8; 2] = [12, 13];
/// The square code of a pawn that may be taken en passant.
const PASSED_BY_PAWN: u8 = 14;

const BLACK_TO_MOVE: u8 = 1;
const RESULT_SHIFT: u8 = 1;
const RESULTS: [Option<GameResult>; 4] =
    [None, Some(GameResult::WhiteWins), Some(GameResult::Draw), Some(GameResult::BlackWins)];
const ADJUDICATED: u8 = 8;
const SAME_GAME: u8 = 16;
const UNUSED_FLAGS: u8 = 0xE0;

const UNSCORED: i16 = i16::MIN;

/// A start position, legal moves from it, a score for any of them, and the game's result.
///
/// A shard keeps the halfmove clock up to 255 and the move number up to 65,535.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    start: Position,
    end: Position,
    plies: Vec<(Move, Option<Score>)>,
    /// How the game ended, if that is known.
    pub result: Option<GameResult>,
    /// Whether the result was called from the scores rather than played to.
    pub adjudicated: bool,
    /// Whether this comes from the same game as the record before it. Validation holds out whole
    /// games, even when their positions were labelled one by one.
    pub same_game: bool,
}

/// A position with its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled {
    /// The position.
    pub position: Position,
    /// The move that the search chose.
    pub best_move: Move,
    /// The search's score, for the side to move.
    pub score: Score,
    /// How the game ended, if that is known.
    pub result: Option<GameResult>,
}

/// Why a record cannot be extended or unpacked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The bytes end within the record.
    #[error("it is cut short")]
    Truncated,
    /// The start is not a valid position.
    #[error("its start is invalid: {0}")]
    Start(String),
    /// The move at this ply, counted from 1, is illegal.
    #[error("the move at ply {0} is illegal")]
    Move(usize),
    /// The score at this ply, counted from 1, is out of range.
    #[error("the score at ply {0} is out of range")]
    Score(usize),
    /// The record already has [`Record::MAX_PLIES`] moves.
    #[error("it has more than {} plies", Record::MAX_PLIES)]
    TooLong,
}

impl Record {
    /// The most moves in a record.
    pub const MAX_PLIES: usize = u16::MAX as usize;

    /// A game with no moves yet and no result.
    pub fn new(start: Position) -> Self {
        let plies = Vec::new();
        Self { start, end: start, plies, result: None, adjudicated: false, same_game: false }
    }

    /// Adds a move. A score is for the side making it, and marks it as the search's choice.
    ///
    /// # Errors
    ///
    /// If the move is illegal or the record is full.
    pub fn push(&mut self, mv: Move, score: Option<Score>) -> Result<(), RecordError> {
        if self.plies.len() == Self::MAX_PLIES {
            return Err(RecordError::TooLong);
        }
        self.end = self.end.play(mv).map_err(|_| RecordError::Move(self.plies.len() + 1))?;
        self.plies.push((mv, score));
        Ok(())
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// Each move and its score.
    pub fn plies(&self) -> &[(Move, Option<Score>)] {
        &self.plies
    }

    /// How many moves have a score.
    pub fn scored(&self) -> usize {
        self.plies.iter().filter(|(_, score)| score.is_some()).count()
    }

    /// The position before each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.plies.iter().scan(self.start, |position, &(mv, _)| {
            Some(std::mem::replace(position, position.play_unchecked(mv)))
        })
    }

    /// The positions that have a score.
    pub fn labelled(&self) -> impl Iterator<Item = Labelled> {
        self.positions().zip(&self.plies).filter_map(|(position, &(best_move, score))| {
            Some(Labelled { position, best_move, score: score?, result: self.result })
        })
    }

    pub(crate) fn encode(&self, bytes: &mut Vec<u8>) {
        encode_board(&self.start, bytes);
        let result = RESULTS.iter().take_while(|&&result| result != self.result).count() as u8;
        let flags = [
            (BLACK_TO_MOVE, self.start.side_to_move() == Color::Black),
            (ADJUDICATED, self.adjudicated),
            (SAME_GAME, self.same_game),
        ];
        let flags: u8 = flags.iter().map(|&(flag, set)| flag * u8::from(set)).sum();
        bytes.push(flags | result << RESULT_SHIFT);
        bytes.push(u8::try_from(self.start.halfmove_clock()).unwrap_or(u8::MAX));
        bytes.extend(u16::try_from(self.start.fullmove_number()).unwrap_or(u16::MAX).to_le_bytes());
        bytes.extend((self.plies.len() as u16).to_le_bytes());
        for &(mv, score) in &self.plies {
            bytes.extend(mv.to_bits().to_le_bytes());
            bytes.extend(score.map_or(UNSCORED, |score| score.raw() as i16).to_le_bytes());
        }
    }

    /// Unpacks the record at the front of `bytes` and moves past it.
    pub(crate) fn decode(bytes: &mut &[u8]) -> Result<Self, RecordError> {
        let occupied = Bitboard(u64::from_le_bytes(take(bytes)?));
        let code_bytes = occupied.count().div_ceil(2) as usize;
        let codes = bytes.split_off(..code_bytes).ok_or(RecordError::Truncated)?;
        let [flags, clock] = take(bytes)?;
        if flags & UNUSED_FLAGS != 0 {
            return Err(RecordError::Start("unknown flags are set".to_owned()));
        }
        let mut setup = Setup::empty();
        setup.side_to_move = if flags & BLACK_TO_MOVE == 0 { Color::White } else { Color::Black };
        setup.halfmove_clock = clock.into();
        setup.fullmove_number = u16::from_le_bytes(take(bytes)?).into();
        for (square, code) in occupied.into_iter().zip(codes.iter().flat_map(|b| [b & 15, b >> 4]))
        {
            decode_square(square, code, &mut setup)?;
        }
        let start = Position::try_from(setup).map_err(|e| RecordError::Start(e.to_string()))?;

        let mut record = Self::new(start);
        record.result = RESULTS[usize::from(flags >> RESULT_SHIFT & 3)];
        record.adjudicated = flags & ADJUDICATED != 0;
        record.same_game = flags & SAME_GAME != 0;
        for ply in 1..=usize::from(u16::from_le_bytes(take(bytes)?)) {
            let mv = Move::from_bits(u16::from_le_bytes(take(bytes)?));
            let score = match i16::from_le_bytes(take(bytes)?) {
                UNSCORED => None,
                raw => Some(Score::from_raw(raw.into()).ok_or(RecordError::Score(ply))?),
            };
            record.push(mv.ok_or(RecordError::Move(ply))?, score)?;
        }
        Ok(record)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], RecordError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(RecordError::Truncated)?;
    *bytes = rest;
    Ok(*taken)
}

fn encode_board(position: &Position, bytes: &mut Vec<u8>) {
    let setup = position.setup();
    let passed_by = position.en_passant().and_then(|s| s.offset(0, -forward(setup.side_to_move)));
    let codes: Vec<u8> = (position.occupied().into_iter())
        .filter_map(|square| Some((square, position.piece_at(square)?)))
        .map(|(square, piece)| {
            if setup.castling_rooks.contains(square) {
                CASTLING_ROOK[piece.color().index()]
            } else if passed_by == Some(square) {
                PASSED_BY_PAWN
            } else {
                piece.index() as u8
            }
        })
        .collect();
    bytes.extend(position.occupied().0.to_le_bytes());
    bytes.extend(codes.chunks(2).map(|pair| pair[0] | pair.get(1).map_or(0, |high| high << 4)));
}

fn decode_square(square: Square, code: u8, setup: &mut Setup) -> Result<(), RecordError> {
    let piece = if let Some(color) = CASTLING_ROOK.iter().position(|&rook| rook == code) {
        setup.castling_rooks |= Bitboard::from(square);
        Piece::new(Color::ALL[color], Role::Rook)
    } else if code == PASSED_BY_PAWN && setup.en_passant.is_none() {
        setup.en_passant = square.offset(0, forward(setup.side_to_move));
        Piece::new(!setup.side_to_move, Role::Pawn)
    } else {
        let unknown = || RecordError::Start(format!("{square} holds the unknown code {code}"));
        *Piece::ALL.get(usize::from(code)).ok_or_else(unknown)?
    };
    setup.board[square.index()] = Some(piece);
    Ok(())
}

fn forward(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}
