//! Probing WDL and DTZ: from what the tables store to the truth about a position.
//!
//! To compress better, a table stores anything convenient where the best move is a capture, knows
//! nothing of en passant, and keeps distances for only one side's turn. A small search fills in.

use tabiya_board::{Move, MoveKind, Position, Role};
use tabiya_eval::TableResult::{self, Draw, Loss, Win};

use crate::distance::{Distance, is_zeroing, opposite};
use crate::material::{Kind, Material};
use crate::{MAX_MEN, ProbeError, TableName, Tablebases};

struct WdlProbe {
    result: TableResult,
    /// Whether a capture settles the distance too, so that the DTZ table must not be asked.
    by_capture: bool,
}

impl Tablebases {
    /// The result of best play for the side to move (WDL), taking the fifty-move counter as zero.
    ///
    /// # Errors
    /// If the position is beyond the tables, or needs one that is missing or damaged.
    #[doc(alias = "probe_wdl")]
    pub fn result(&self, position: &Position) -> Result<TableResult, ProbeError> {
        Ok(self.probe_wdl(position)?.result)
    }

    /// The result together with the distance to the next capture, pawn move or mate (DTZ).
    ///
    /// # Errors
    /// As for [`result`](Self::result), but DTZ tables are needed too.
    #[doc(alias = "probe_dtz")]
    pub fn distance(&self, position: &Position) -> Result<Distance, ProbeError> {
        if position.is_checkmate() {
            return Ok(Distance { result: Loss, plies: 0, rounded: false });
        }
        let WdlProbe { result, by_capture } = self.probe_wdl(position)?;
        if result == Draw
            || by_capture
            || (result > Draw && self.pawn_move_achieves(position, result)?)
        {
            return Ok(Distance::at_once(result));
        }
        let name = TableName::new(Material::of(position), Kind::Dtz);
        if let Some(distance) = self.read(name, |table| table.dtz(position, result))? {
            return Ok(distance);
        }

        // The table has the other side's turn, so this goes no deeper than one ply.
        let mut best = (result < Draw).then(|| Distance::at_once(result).plies);
        let mut rounded = false;
        for mv in position.legal_moves().into_iter().filter(|&mv| !is_zeroing(position, mv)) {
            let next = self.dtz_after(position, mv)?;
            rounded |= next.rounded;
            if result < Draw {
                best = best.max(Some(next.plies));
            } else if next.result > Draw && best.is_none_or(|best| next.plies < best) {
                best = Some(next.plies);
            }
        }
        // A win that no move achieves is a lie.
        let plies = best.ok_or_else(|| self.reject(TableName { kind: Kind::Wdl, ..name }))?;
        Ok(Distance { result, plies, rounded: rounded && plies > 1 })
    }

    /// The distance for the side that plays `mv`, counting that move.
    pub(crate) fn dtz_after(&self, position: &Position, mv: Move) -> Result<Distance, ProbeError> {
        if is_zeroing(position, mv) {
            self.wdl_after(position, mv).map(Distance::at_once)
        } else {
            self.distance(&position.play_unchecked(mv)).map(Distance::one_ply_earlier)
        }
    }

    /// The result for the side that plays `mv`.
    pub(crate) fn wdl_after(
        &self,
        position: &Position,
        mv: Move,
    ) -> Result<TableResult, ProbeError> {
        self.result(&position.play_unchecked(mv)).map(opposite)
    }

    fn pawn_move_achieves(
        &self,
        position: &Position,
        result: TableResult,
    ) -> Result<bool, ProbeError> {
        for mv in position.legal_moves() {
            if position.mover(mv).role() == Role::Pawn && self.wdl_after(position, mv)? == result {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn probe_wdl(&self, position: &Position) -> Result<WdlProbe, ProbeError> {
        if position.occupied().count() as usize > MAX_MEN {
            return Err(ProbeError::TooManyMen);
        }
        if position.has_castling_rights() {
            return Err(ProbeError::Castling);
        }
        let moves = position.legal_moves();
        if moves.is_empty() {
            return Ok(WdlProbe {
                result: if position.in_check() { Loss } else { Draw },
                by_capture: false,
            });
        }

        let (mut ordinary, mut en_passant, mut only_captures) = (Loss, Loss, true);
        for &mv in &moves {
            if position.captured(mv).is_none() {
                only_captures = false;
                continue;
            }
            let best =
                if mv.kind() == MoveKind::EnPassant { &mut en_passant } else { &mut ordinary };
            *best = self.search_capture(*best, position, mv, Win)?;
            if *best == Win {
                return Ok(WdlProbe { result: Win, by_capture: true });
            }
        }
        let capture = ordinary.max(en_passant);
        if only_captures {
            return Ok(WdlProbe { result: capture, by_capture: true });
        }
        let without_en_passant = ordinary.max(self.stored_wdl(position)?);
        let result = without_en_passant.max(en_passant);
        let by_capture = result > without_en_passant || (result == capture && result > Draw);
        Ok(WdlProbe { result, by_capture })
    }

    /// The better of `alpha` and the result of `capture`, which is exact if below `beta`.
    fn search_capture(
        &self,
        alpha: TableResult,
        position: &Position,
        capture: Move,
        beta: TableResult,
    ) -> Result<TableResult, ProbeError> {
        let next = position.play_unchecked(capture);
        let (mut reply, enough) = (opposite(beta), opposite(alpha));
        for mv in next.legal_moves().into_iter().filter(|&mv| next.captured(mv).is_some()) {
            reply = self.search_capture(reply, &next, mv, enough)?;
            if reply >= enough {
                return Ok(alpha);
            }
        }
        Ok(alpha.max(opposite(reply.max(self.stored_wdl(&next)?))))
    }

    fn stored_wdl(&self, position: &Position) -> Result<TableResult, ProbeError> {
        if position.is_insufficient_material() {
            return Ok(Draw);
        }
        self.read(TableName::new(Material::of(position), Kind::Wdl), |table| table.wdl(position))
    }
}
