//! Finds the position that a game or an EPD line starts from.

use std::sync::LazyLock;

use tabiya_board::{CastlingMode, FenError, Position};

use crate::error::excerpt;
use crate::{ReadErrorKind, Tags};

/// Setting up the pieces takes as long as replaying several moves.
pub(crate) static STANDARD: LazyLock<Position> = LazyLock::new(Position::start);

/// The rules that the `Variant` tag names, if it names any.
pub(crate) fn declared_mode(tags: &Tags) -> Result<Option<CastlingMode>, ReadErrorKind> {
    let Some(variant) = tags.get("Variant") else { return Ok(None) };
    let mut name = variant.to_lowercase();
    name.retain(char::is_alphanumeric);
    match name.as_str() {
        "" | "fromposition" | "shuffle" | "shufflechess" => Ok(None),
        // The wild games of FICS and ICC that only change the start. In wild/0 and wild/1 a king on
        // the d-file castles in its own way, which then shows as an illegal move.
        "standard" | "chess" | "normal" | "classical" | "regular" | "orthodox" | "nocastle"
        | "wildcastle" | "wild0" | "wild1" | "wild2" | "wild3" | "wild4" | "wild5" | "wild8"
        | "wild8a" => Ok(Some(CastlingMode::Standard)),
        "chess960" | "960" | "frc" | "dfrc" | "fischerandom" | "fischerrandom"
        | "fischerrandomchess" | "freestyle" | "wildfr" => Ok(Some(CastlingMode::Chess960)),
        _ => Err(ReadErrorKind::Variant(excerpt(variant))),
    }
}

pub(crate) fn from_tags(tags: &Tags) -> Result<Position, ReadErrorKind> {
    let mode = declared_mode(tags)?;
    let mut fens = tags.values("FEN").map(str::trim);
    let fen = fens.next().unwrap_or_default();
    if fens.any(|other| other != fen) {
        Err(ReadErrorKind::TwoStarts)
    } else if fen.is_empty() {
        Ok(*STANDARD)
    } else {
        from_fen(fen, mode).map_err(ReadErrorKind::Fen)
    }
}

/// Chess960 files often write `KQkq` and name no variant. So without a `mode`, the rights are those
/// of Chess960 if every one of them has its king and rook there. Otherwise they are left over from
/// standard chess, and the impossible ones are dropped.
pub(crate) fn from_fen(fen: &str, mode: Option<CastlingMode>) -> Result<Position, FenError> {
    if let Some(mode) = mode {
        return Position::from_fen(fen, mode);
    }
    let rights = fen.split_whitespace().nth(2).unwrap_or_default();
    let claimed = rights.bytes().filter(u8::is_ascii_alphabetic).count();
    let has_all = |position: &Position| position.setup().castling_rooks.count() as usize == claimed;
    let usual: Position = fen.parse()?;
    if has_all(&usual) {
        return Ok(usual);
    }
    Ok(Position::from_fen(fen, CastlingMode::Chess960).ok().filter(has_all).unwrap_or(usual))
}
