//! Playing an opening against oneself, over and over.

use std::collections::HashSet;
use std::time::Duration;

use tabiya_board::{Color, Ending, Game, GameResult, Move};
use tabiya_eval::Score;
use tabiya_experience::{Error, Event, Finding, Learner, Occasion};
use tabiya_search::{Control, Limits, Search, Signals, Stopwatch};

/// A game is won once both sides have seen this lead, in centipawns, for this many plies.
const RESIGNATION: (i32, usize) = (600, 6);
/// A game is drawn this many plies after its opening.
const MAX_PLIES: usize = 300;
/// Repeated games double the nodes at most this often.
const MAX_DOUBLINGS: u32 = 4;

/// One game, and what the table prefers after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    /// The game, from before its opening.
    pub game: Game,
    /// How it ended, perhaps by adjudication.
    pub result: GameResult,
    /// The moves that the table now prefers after the opening.
    pub line: Vec<Move>,
    /// The value of the first of them, or else of the best that has been tried, for White.
    pub value: Score,
}

/// The games of one opening. They differ only by what is learned, so a run can be repeated.
///
/// ```
/// use tabiya_analysis::experience::SelfPlay;
/// use tabiya_board::Game;
/// use tabiya_experience::{Backup, Learner, Settings, Store};
/// use tabiya_search::{Searcher, Signals};
///
/// let folder = tempfile::tempdir()?;
/// let mut settings = Settings::default();
/// settings.backup = Some(Backup::default());
/// let mut learner = Learner::new(Store::open(folder.path().join("my.experience"))?, settings);
/// let mut searcher = Searcher::new(tabiya_hce::Hce::default()).with_guide(learner.guide());
///
/// let mut games = SelfPlay::new(Game::default(), 50);
/// let round = games.play(&mut searcher, &mut learner, &Signals::new())?.ok_or("stopped")?;
/// println!("{} after {} plies", round.result, round.game.moves().len());
/// assert!(learner.store().table().records().len() > 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SelfPlay {
    opening: Game,
    nodes: u64,
    doublings: u32,
    played: HashSet<Vec<Move>>,
    rounds: Vec<Round>,
}

impl SelfPlay {
    /// Plays on from `opening` with about `nodes` nodes a move. A game that repeats an earlier one
    /// teaches little, and doubles them, up to sixteen times as many.
    pub fn new(opening: Game, nodes: u64) -> Self {
        Self { opening, nodes, doublings: 0, played: HashSet::new(), rounds: Vec::new() }
    }

    /// The opening.
    pub fn opening(&self) -> &Game {
        &self.opening
    }

    /// The games so far.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// How many of them differ.
    pub fn distinct_games(&self) -> usize {
        self.played.len()
    }

    /// Plays one more game, and returns it unless `signals` stop it. `searcher` must have the
    /// [guide](Learner::guide) of `learner`.
    ///
    /// # Errors
    /// If the table's file cannot be written.
    pub fn play(
        &mut self,
        searcher: &mut dyn Search,
        learner: &mut Learner,
        signals: &Signals,
    ) -> Result<Option<&Round>, Error> {
        let nodes = self.nodes.saturating_mul(1 << self.doublings);
        let (mut game, mut scores) = (self.opening.clone(), Vec::new());
        searcher.clear();
        let result = loop {
            if let Some(result) = game.ending().map(Ending::result).or_else(|| adjudicate(&scores))
            {
                break result;
            }
            let Some(score) = play_move(&mut game, searcher, learner, nodes, signals) else {
                learner.end_game(None);
                return check(learner).map(|()| None);
            };
            scores.push(score);
            check(learner)?;
        };
        learner.end_game(Some(result));
        check(learner)?;

        if !self.played.insert(game.moves().to_vec()) {
            self.doublings = MAX_DOUBLINGS.min(self.doublings + 1);
        }
        let (table, position) = (learner.store().table(), self.opening.position());
        let view = table.view(learner.settings.profile);
        let (line, moves) = (view.line(&self.opening), view.moves(position));
        let preferred =
            moves.iter().find(|entry| line.first() == Some(&entry.mv)).or(moves.first());
        let value = preferred.map_or(Score::ZERO, |entry| entry.value);
        self.rounds.push(Round {
            game,
            result,
            line,
            value: for_white(value, position.side_to_move()),
        });
        Ok(self.rounds.last())
    }
}

/// Returns the move's score for White, unless the search was stopped.
fn play_move(
    game: &mut Game,
    searcher: &mut dyn Search,
    learner: &mut Learner,
    nodes: u64,
    signals: &Signals,
) -> Option<Score> {
    let plan = learner.plan(game, Occasion::Fixed, &[]);
    // The hard limit ends a search that runs far over the soft one.
    let limits = Limits::soft_nodes(nodes).with_nodes(nodes.saturating_mul(20).max(20_000));
    let control = Control { clock: &Stopwatch::start(), signals };
    let outcome = searcher.search_with(game, &limits, control, &mut |_| {});
    if signals.is_stopped() {
        return None;
    }
    let found = Finding::new(&outcome.lines.first()?.moves, outcome.score(), outcome.depth);
    let choice = plan.overrule(found.score, found.depth).unwrap_or(found);
    // The time taken would make the table, and so the next games, differ from run to run.
    learner.record(game, &plan, &[found], Duration::ZERO);
    learner.move_chosen(game, &plan, choice);

    let score = for_white(choice.score, game.position().side_to_move());
    game.play(*choice.line.first()?).ok()?;
    learner.move_played(game);
    Some(score)
}

fn for_white(score: Score, mover: Color) -> Score {
    if mover == Color::White { score } else { -score }
}

fn adjudicate(scores: &[Score]) -> Option<GameResult> {
    let (lead, plies) = RESIGNATION;
    let recent = &scores[scores.len().checked_sub(plies)?..];
    let leads = |side| recent.iter().all(|&score| for_white(score, side).raw() >= lead);
    let winner = [Color::White, Color::Black].into_iter().find(|&side| leads(side));
    winner.map(GameResult::won_by).or((scores.len() >= MAX_PLIES).then_some(GameResult::Draw))
}

/// An engine plays on without its file, but training would be for nothing.
fn check(learner: &mut Learner) -> Result<(), Error> {
    learner.take_events().into_iter().try_for_each(|event| match event {
        Event::Failed(error) => Err(error),
        _ => Ok(()),
    })
}
