//! A search that the client has asked for.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tabiya_board::{Game, Move};
use tabiya_search::{Limits, Search};

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A move is wanted.
    Play,
    /// The game's last move is a guess. If it comes true, the purpose becomes `Play`.
    Ponder,
    /// The search goes on until it is stopped.
    Analyse,
}

/// A search that was asked for.
///
/// ```
/// use tabiya_engine::{Console, Engine, Extension, Request, Rig};
///
/// /// Opens with the king's pawn.
/// struct Fischer;
///
/// impl Extension for Fischer {
///     fn equip(&mut self, rig: &mut Rig<'_>) {
///         rig.assemble(&rig.config());
///     }
///
///     fn prepare_search(&mut self, request: &mut Request, console: &mut Console) {
///         if let (false, [], Ok(e4)) =
///             (request.is_analysis(), request.game().moves(), request.game().position().parse_san("e4"))
///         {
///             request.decide(e4);
///             console.say("playing e4");
///         }
///     }
/// }
///
/// let mut output = Vec::new();
/// Engine::new("Fischer", "You", Fischer).run_commands(["go depth 20"], &mut output)?;
/// assert!(String::from_utf8(output)?.contains("bestmove e2e4"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Request {
    /// What to search and when to stop.
    pub limits: Limits,
    pub(crate) game: Arc<Game>,
    pub(crate) purpose: Purpose,
    /// Stands in for the installed searcher.
    pub(crate) searcher: Option<Box<dyn Search>>,
    analyse_mode: bool,
    decided: bool,
    concluded: AtomicBool,
}

impl Request {
    pub(crate) fn new(
        game: Arc<Game>,
        limits: Limits,
        purpose: Purpose,
        analyse_mode: bool,
    ) -> Self {
        Self {
            limits,
            game,
            purpose,
            searcher: None,
            analyse_mode,
            decided: false,
            concluded: AtomicBool::new(false),
        }
    }

    /// The game whose last position is searched.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the search is for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// Whether the user wants the truth about the position rather than an opponent: under `UCI_AnalyseMode`,
    /// `go infinite` or xboard's `analyze`. Books and levels should stay out.
    pub fn is_analysis(&self) -> bool {
        self.analyse_mode || self.purpose == Purpose::Analyse
    }

    /// Whether a book may [decide](Self::decide) the move: none has yet, and no analysis or mate is wanted.
    pub fn allows_book(&self) -> bool {
        // Several lines without a clock are what a GUI's analysis asks for, even if it does not say so.
        let compares_moves = self.limits.lines > 1 && self.limits.clock.is_none();
        !(self.decided || self.is_analysis() || compares_moves || self.limits.mate.is_some())
    }

    /// Has `searcher` run this one search, and leaves the installed searcher as it is.
    pub fn search_with(&mut self, searcher: impl Search + 'static) {
        self.searcher = Some(Box::new(searcher));
    }

    /// Whether the user lets the search choose `mv`.
    pub fn allows(&self, mv: Move) -> bool {
        self.game.position().is_legal(mv)
            && (self.limits.root_moves.is_empty() || self.limits.root_moves.contains(&mv))
    }

    /// Plays `mv` at once, as from a book, if the request [allows](Self::allows) it. It is still searched to
    /// depth 1, since match runners expect a score.
    pub fn decide(&mut self, mv: Move) {
        if self.allows(mv) {
            self.limits.root_moves = vec![mv];
            self.limits.depth = Some(1);
            self.decided = true;
        }
    }

    /// Ends the running search after the report that is being commented on, if a move is wanted.
    pub fn conclude(&self) {
        self.concluded.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_concluded(&self) -> bool {
        self.purpose == Purpose::Play && self.concluded.load(Ordering::Relaxed)
    }

    /// Whether a book has decided the move already.
    pub fn is_decided(&self) -> bool {
        self.decided
    }

    /// Whether a move is wanted after an amount of work that no game's clock dictates.
    pub(crate) fn has_fixed_size(&self) -> bool {
        let Limits { depth, nodes, soft_nodes, mate, move_time, .. } = self.limits;
        self.purpose == Purpose::Play
            && (depth.or(mate).is_some() || nodes.or(soft_nodes).is_some() || move_time.is_some())
    }

    /// Whether only the client will end this search.
    pub(crate) fn is_endless(&self) -> bool {
        self.purpose != Purpose::Play || !(self.has_fixed_size() || self.limits.clock.is_some())
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("limits", &self.limits)
            .field("purpose", &self.purpose)
            .finish_non_exhaustive()
    }
}
