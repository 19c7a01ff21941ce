//! Refereeing one game.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tabiya_board::{Color, Game, GameResult, Move};
use tabiya_protocol::uci::{Go, Info};
use tabiya_protocol::{Client, ClientError, ScoreText};

use crate::limits::Clock;
use crate::text::printable;
use crate::warning::PvChecker;
use crate::{Forfeit, Match, Player, Termination, Warning};

/// How long past its time a move is awaited, to tell a late engine from a hung one.
const LATENESS: Duration = Duration::from_secs(2);
/// Engines take `movetime` as the time to stop at, not to have answered by.
const MOVE_TIME_SLACK: Duration = Duration::from_secs(1);

/// What an engine said of a move that it played.
pub(crate) struct MoveInfo {
    /// For the mover.
    pub(crate) score: Option<ScoreText>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) elapsed: Duration,
    /// The clock after the move.
    pub(crate) remaining: Option<Duration>,
    /// The text of the last `info string pgncomment`.
    pub(crate) comment: Option<String>,
}

/// How a game ended.
pub(crate) struct Conclusion {
    pub(crate) result: GameResult,
    pub(crate) termination: Termination,
    pub(crate) reason: String,
}

impl Conclusion {
    fn forfeit(loser: Color, kind: Forfeit, detail: &str) -> Self {
        let side = if loser == Color::White { "White" } else { "Black" };
        Self {
            result: GameResult::won_by(!loser),
            termination: Termination::Forfeit(kind),
            reason: format!("{side} loses {kind}: {}", printable(detail)),
        }
    }

    pub(crate) fn failure(loser: Color, error: &ClientError) -> Self {
        let kind = match error {
            ClientError::Timeout { .. } | ClientError::NotReading => Forfeit::Hang,
            ClientError::Garbage { line, .. } if line.contains("bestmove") => Forfeit::IllegalMove,
            _ => Forfeit::Crash,
        };
        Self::forfeit(loser, kind, &error.to_string())
    }
}

/// A game in progress. Arrays hold White's value first.
pub(crate) struct Referee<'a> {
    settings: &'a Match,
    pub(crate) players: [&'a Player; 2],
    pub(crate) game: Game,
    /// One for each move after the opening.
    pub(crate) infos: Vec<MoveInfo>,
    /// The first of each kind for each side.
    pub(crate) warnings: Vec<Warning>,
    pub(crate) warning_counts: [u32; 2],
    clocks: [Option<Clock>; 2],
    /// The moves' scores in centipawns for White.
    scores: Vec<Option<i32>>,
}

impl<'a> Referee<'a> {
    pub(crate) fn new(settings: &'a Match, players: [&'a Player; 2], opening: Game) -> Self {
        Self {
            settings,
            players,
            game: opening,
            infos: Vec::new(),
            warnings: Vec::new(),
            warning_counts: [0; 2],
            clocks: players.map(|player| player.limits.time_control.map(Clock::new)),
            scores: Vec::new(),
        }
    }

    /// Plays to the end, or returns `None` once `halt` is set.
    pub(crate) fn play(
        &mut self,
        clients: &mut [&mut Client; 2],
        halt: &AtomicBool,
    ) -> Option<Conclusion> {
        while !halt.load(Ordering::Relaxed) {
            if let Some(ending) = self.game.ending() {
                let (result, reason) = (ending.result(), ending.to_string());
                return Some(Conclusion { result, termination: Termination::Normal, reason });
            }
            if let Some((result, reason)) =
                self.settings.adjudication.judge(&self.scores, self.game.position())
            {
                let termination = Termination::Adjudicated;
                return Some(Conclusion { result, termination, reason: reason.to_owned() });
            }
            let side = self.game.position().side_to_move();
            if let Err(forfeit) = self.take_turn(side, clients[side.index()]) {
                return Some(forfeit);
            }
        }
        None
    }

    fn take_turn(&mut self, side: Color, client: &mut Client) -> Result<(), Conclusion> {
        let (go, allowance) = (self.go(side), self.allowance(side));
        let timeout =
            allowance.map_or(self.settings.patience, |time| time.saturating_add(LATENESS));
        let (mut checker, mut comment) = (PvChecker::default(), None);
        let failure = |error| Conclusion::failure(side, &error);

        client.set_position(&self.game).map_err(failure)?;
        let listen = |info: &Info| {
            checker.check(&mut self.game, info);
            if let Some(text) =
                info.string.as_ref().and_then(|text| text.strip_prefix("pgncomment "))
            {
                comment = Some(printable(text));
            }
        };
        let answer = client.go(&go, timeout, listen).map_err(failure)?;

        let elapsed = answer.elapsed;
        if let Some(allowance) = allowance.filter(|&allowance| elapsed > allowance) {
            let detail = format!("it took {elapsed:.1?} with {allowance:.1?} allowed");
            return Err(Conclusion::forfeit(side, Forfeit::Time, &detail));
        }
        let text = answer.best.as_ref().map_or("0000", |text| text.as_str());
        let illegal = || Conclusion::forfeit(side, Forfeit::IllegalMove, text);
        let mv = self.game.position().parse_uci(text).map_err(|_| illegal())?;
        self.collect_warnings(side, checker, mv);
        self.game.play(mv).map_err(|_| illegal())?;

        let remaining = self.clocks[side.index()].as_mut().map(|clock| {
            clock.press(elapsed);
            clock.remaining()
        });
        let Info { score, depth, nodes, .. } = answer.info.unwrap_or_default();
        let score = score.map(|(score, _)| score);
        self.scores.push(score.map(|score| centipawns_for_white(score, side)));
        self.infos.push(MoveInfo { score, depth, nodes, elapsed, remaining, comment });
        Ok(())
    }

    fn go(&self, side: Color) -> Go {
        let limits = self.players[side.index()].limits;
        let mut go = Go::default();
        go.move_time = limits.move_time;
        go.nodes = limits.nodes.map(u64::from);
        go.depth = limits.depth.map(u32::from);
        if let Some(own) = self.clocks[side.index()] {
            // Some engines need both clocks, so an opponent without one is shown with the mover's.
            let clocks = self.clocks.map(|clock| clock.unwrap_or(own));
            // Many engines read a time of zero as no limit at all.
            go.time = clocks.map(|clock| Some(clock.remaining().max(Duration::from_millis(1))));
            go.increment = clocks.map(|clock| Some(clock.increment()));
            go.moves_to_go = own.moves_to_go();
        }
        go
    }

    /// The longest that the move may take, if time limits it.
    fn allowance(&self, side: Color) -> Option<Duration> {
        let clock = self.clocks[side.index()].map(|clock| clock.remaining());
        let move_time = self.players[side.index()].limits.move_time;
        let move_time = move_time.map(|time| time.saturating_add(MOVE_TIME_SLACK));
        let shortest = clock.into_iter().chain(move_time).min()?;
        Some(shortest.saturating_add(self.settings.time_margin))
    }

    fn collect_warnings(&mut self, side: Color, mut checker: PvChecker, played: Move) {
        checker.conclude(&self.game, played, self.infos.last().and_then(|last| last.score));
        for warning in checker.into_warnings(&self.players[side.index()].name, &self.game) {
            self.warning_counts[side.index()] += 1;
            if !self.warnings.iter().any(|w| w.kind == warning.kind && w.player == warning.player) {
                self.warnings.push(warning);
            }
        }
    }
}

fn centipawns_for_white(score: ScoreText, mover: Color) -> i32 {
    let centipawns = match score {
        ScoreText::Centipawns(centipawns) => centipawns,
        ScoreText::Mate(1..) => i32::MAX,
        ScoreText::Mate(_) => -i32::MAX,
    };
    if mover == Color::White { centipawns } else { centipawns.saturating_neg() }
}
