//! The search stack: what is noted about each node on the path from the root.

use arrayvec::ArrayVec;
use tabiya_board::{Game, Key, Move};
use tabiya_eval::MAX_PLY;

use super::boxed::boxed_rows;
use super::history::{NoisyIndex, PieceTo, QuietIndex};
use crate::value;

/// No repetition reaches further back, since the fifty-move rule draws first.
const REVERSIBLE_PLIES: usize = 100;

/// What the search notes about one node on its current path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The moves one and two plies before this node.
    pub(super) previous: [PieceTo; 2],
    /// The record of the move that led here, if it was quiet.
    pub(super) after_quiet: Option<QuietIndex>,
    /// The same, if it was not.
    pub(super) after_noisy: Option<NoisyIndex>,
    /// That move's history score.
    pub(super) history: i32,
    /// The plies taken off the search that is entering this node.
    pub(super) reduction: i32,
    /// Plies since the last capture, pawn move or null move.
    reversible: usize,
    /// [`value::NONE`] in check.
    pub(super) static_eval: i32,
    pub(super) killer: Option<Move>,
    /// Cutoffs at this ply since the grandparent was entered.
    pub(super) cutoffs: u32,
    /// Double and triple extensions on the path here.
    pub(super) long_extensions: u32,
}

impl Frame {
    const EMPTY: Self = Self {
        previous: [PieceTo::NONE; 2],
        after_quiet: None,
        after_noisy: None,
        history: 0,
        reduction: 0,
        reversible: 0,
        static_eval: value::NONE,
        killer: None,
        cutoffs: 0,
        long_extensions: 0,
    };
}

/// The current path, by ply.
pub(super) struct Stack {
    pub(super) frames: [Frame; MAX_PLY + 2],
    /// The triangular PV table: the best line found from each PV node.
    pub(super) pv: Box<[ArrayVec<Move, MAX_PLY>; MAX_PLY + 1]>,
    /// The root's key is at [`REVERSIBLE_PLIES`], after the game's.
    keys: [Key; REVERSIBLE_PLIES + MAX_PLY + 1],
}

impl Default for Stack {
    fn default() -> Self {
        Self { frames: [Frame::EMPTY; _], pv: boxed_rows(ArrayVec::new()), keys: [Key(0); _] }
    }
}

impl Stack {
    pub(super) fn start(&mut self, game: &Game) {
        let (positions, moves) = (game.positions(), game.moves());
        for (key, position) in
            self.keys[..=REVERSIBLE_PLIES].iter_mut().rev().zip(positions.iter().rev())
        {
            *key = position.key();
        }
        self.frames.fill(Frame::EMPTY);
        let root = &mut self.frames[0];
        root.reversible = moves.len().min(game.position().halfmove_clock() as usize);
        for (piece_to, (position, &mv)) in
            root.previous.iter_mut().zip(positions.iter().zip(moves).rev())
        {
            *piece_to = PieceTo::of(position, mv);
        }
    }

    /// Makes the line at `ply` this move followed by the line below it.
    pub(super) fn update_pv(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.pv.split_at_mut(ply + 1);
        let line = &mut above[ply];
        line.clear();
        line.push(mv);
        line.extend(below[0].iter().copied());
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, ply: usize, key: Key, piece_to: PieceTo, reversible: usize) {
        let parent = self.frames[ply - 1];
        let frame = &mut self.frames[ply];
        frame.previous = [piece_to, parent.previous[0]];
        (frame.after_quiet, frame.after_noisy, frame.history) = (None, None, 0);
        frame.reversible = reversible.min(parent.reversible + 1);
        frame.long_extensions = parent.long_extensions;
        self.keys[REVERSIBLE_PLIES + ply] = key;
    }

    /// The moves one, two and four plies before the node at `ply`.
    #[inline(always)]
    pub(super) fn moves_before(&self, ply: usize) -> [PieceTo; 3] {
        let [one, two] = self.frames[ply].previous;
        [one, two, ply.checked_sub(2).map_or(PieceTo::NONE, |ply| self.frames[ply].previous[1])]
    }

    /// Whether a position that could still come back has stood twice in the game.
    pub(super) fn game_has_repeated(&self) -> bool {
        let oldest = REVERSIBLE_PLIES.saturating_sub(self.frames[0].reversible);
        let keys = &self.keys[oldest..=REVERSIBLE_PLIES];
        (1..keys.len()).any(|index| keys[..index].contains(&keys[index]))
    }

    /// A position met again below the root is as good as drawn, since either side could repeat
    /// once more. One from the game must really stand for the third time.
    #[inline(always)]
    pub(super) fn is_repetition(&self, ply: usize) -> bool {
        let here = REVERSIBLE_PLIES + ply;
        let reach = self.frames[ply].reversible.min(REVERSIBLE_PLIES);
        let mut seen_before = false;
        let mut distance = 4;
        while distance <= reach {
            if self.keys[here - distance] == self.keys[here] {
                if distance < ply || seen_before {
                    return true;
                }
                seen_before = true;
            }
            distance += 2;
        }
        false
    }
}
