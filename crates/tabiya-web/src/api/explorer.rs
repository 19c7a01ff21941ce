//! The opening explorer. A file is read once, and its tree is kept for the questions that follow.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::{Color, Game, Position};
use tabiya_book::{Explorer, ExplorerBuilder, ListedGame, Scope, Stats, View, WeakLine};
use tabiya_pgn::{Event, Filter, GameRecord, Selection};

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::{GameText, fen};
use super::{files, limits, view};

/// How far the worst lines are looked for, and how far a saved tree goes.
const PLIES: usize = 20;
/// A saved tree drops its rarest moves to have no more lines, so that it fits a repertoire's limit.
const SAVED_LINES: u32 = 500;
const WORST_LINES: usize = 8;
const LISTED_PLAYERS: usize = 500;

#[derive(Deserialize)]
pub(super) struct Choice {
    id: String,
    #[serde(default)]
    filter: Vec<(String, String)>,
}

#[derive(Deserialize)]
pub(super) struct Question {
    id: String,
    game: GameText,
}

/// The games that a filter chose from a file.
#[derive(Debug)]
pub(super) struct Index {
    id: String,
    pub(super) explorer: Explorer,
    /// Each game's row in the file's list.
    rows: Vec<u64>,
    /// The player whose results the figures are.
    subject: Option<String>,
}

/// The indices that were used last, the very last first. The page sends a file again if its own has gone.
#[derive(Debug, Default)]
pub(super) struct Indices(Mutex<VecDeque<Arc<Index>>>);

impl Indices {
    pub(super) fn get(&self, id: &str) -> Option<Arc<Index>> {
        let mut kept = self.lock();
        let place = kept.iter().position(|index| index.id == id)?;
        let index = kept.remove(place)?;
        kept.push_front(Arc::clone(&index));
        Some(index)
    }

    fn insert(&self, index: Index) {
        let mut kept = self.lock();
        kept.push_front(Arc::new(index));
        kept.truncate(limits::KEPT_INDICES);
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<Index>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads the games that the filter chooses, and tells what the file holds.
pub(super) fn index(engine: &Engine, (choice, file): (Choice, &[u8])) -> Answer {
    let filter = filter(&choice.filter)?;
    let (mut selection, scope) = (Selection::new(filter.clone()), Scope::everything());
    let (mut builder, mut rows) = (ExplorerBuilder::new(scope.clone()), Vec::new());
    let (mut players, mut faults, mut fault) = (HashMap::new(), 0, None);
    let threads = NonZeroUsize::new(engine.resources.threads).unwrap_or(NonZeroUsize::MIN);
    let trace = |game: GameRecord| {
        let names = Color::ALL.map(|color| game.tags.player(color).map(String::from));
        (scope.trace(&game, filter.side_of(&game.tags)), names)
    };
    let games = selection.map_games(files::games(file)?, threads, trace, |event| {
        match event {
            Event::Game { number, value: (trace, names), .. } => {
                builder.add_trace(trace);
                rows.push(number - 1);
                for name in names.into_iter().flatten() {
                    *players.entry(name).or_insert(0) += 1;
                }
            }
            Event::Error(error) => {
                faults += 1;
                fault.get_or_insert_with(|| error.to_string());
            }
            Event::Progress(_) if engine.control.signals.is_stopped() => {
                return Err(ApiError::Stopped);
            }
            Event::Progress(games) => files::check_count(games as usize)?,
            _ => {}
        }
        Ok(())
    })?;
    let no_match = selection.check().err().map(|reason| reason.to_string());
    if rows.is_empty() && no_match.is_none() {
        return Err(ApiError::invalid(fault.as_deref().unwrap_or("there is no game")));
    }

    let (explorer, subject) = (builder.build(), filter.subject().map(ToString::to_string));
    let worst = subject.is_some().then(|| explorer.worst(&Game::default(), &deep(), WORST_LINES));
    let answer = json!({
        "games": games,
        "chosen": rows.len(),
        "repeats": selection.repeats(),
        "faults": faults,
        "fault": fault,
        "noMatch": no_match,
        "namesakes": selection.namesakes().map(|(name, names)| json!([name.to_string(), names])).collect::<Value>(),
        "players": most_frequent(players),
        "start": fen(&Position::start()),
        "worst": worst.iter().flatten().map(weak_line).collect::<Value>(),
    });
    engine.resources.indices.insert(Index { id: choice.id, explorer, rows, subject });
    Ok(answer)
}

/// The moves from a position and its newest games, or null if the index has gone.
pub(super) fn explore(engine: &Engine, question: &Question) -> Answer {
    let Some(index) = engine.resources.indices.get(&question.id) else { return Ok(Value::Null) };
    let game = question.game.replay()?;
    let tree = index.explorer.tree(&game, &View::default());
    let moves = tree.moves.iter().map(|branch| {
        let mut row = figures(branch.figures.stats());
        row["ply"] = view::ply(game.position(), branch.mv);
        row
    });
    Ok(json!({
        "opening": tree.opening.as_ref().map(ToString::to_string),
        "subject": index.subject,
        "turn": view::side(game.position().side_to_move()),
        "total": figures(tree.stats.as_ref()),
        "moves": moves.collect::<Value>(),
        "newest": tree.newest.iter().map(|listed| row(listed, &index)).collect::<Value>(),
    }))
}

/// The lines from a position as PGN with variations, or null if the index has gone.
pub(super) fn openings(engine: &Engine, question: &Question) -> Answer {
    let Some(index) = engine.resources.indices.get(&question.id) else { return Ok(Value::Null) };
    let (game, mut view) = (question.game.replay()?, deep());
    let games = index.explorer.tree(&game, &View::default()).stats.map_or(0, |stats| stats.games);
    view.min_games = games.div_ceil(SAVED_LINES);
    let tree = index.explorer.tree(&game, &view);
    Ok(json!({ "pgn": files::write(&tree.to_pgn())? }))
}

fn filter(conditions: &[(String, String)]) -> Result<Filter, ApiError> {
    let mut filter = Filter::default();
    filter.unique = true;
    for (name, value) in conditions {
        (filter.set(name, value))
            .map_err(|error| ApiError::invalid(format!("cannot filter by \"{value}\": {error}")))?;
    }
    Ok(filter)
}

fn deep() -> View<'static> {
    let mut view = View::default();
    view.plies = PLIES;
    view
}

fn most_frequent(players: HashMap<String, u32>) -> Vec<(String, u32)> {
    let mut players = Vec::from_iter(players);
    players.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    players.truncate(LISTED_PLAYERS);
    players
}

fn figures(stats: Option<&Stats>) -> Value {
    let stats = stats.copied().unwrap_or_default();
    json!({
        "games": stats.games,
        "wins": stats.wins,
        "draws": stats.draws,
        "losses": stats.losses,
        "score": stats.score,
        "rating": stats.rating,
        "performance": stats.performance,
        "year": stats.last_year,
    })
}

fn weak_line(line: &WeakLine) -> Value {
    let mut game = Game::default();
    let plies = line.route.uci.iter().map_while(|uci| {
        let before = *game.position();
        game.play_uci(uci).ok()?;
        Some(view::ply(&before, *game.moves().last()?))
    });
    let mut answer = figures(Some(&line.stats));
    answer["plies"] = plies.collect();
    answer["side"] = view::side(line.side).into();
    answer
}

fn row(game: &ListedGame, index: &Index) -> Value {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    let row = json!({
        "white": text(&game.white),
        "black": text(&game.black),
        "event": text(&game.event),
        "date": text(&game.date),
        "result": game.result,
        "fen": null,
    });
    json!({ "row": row, "index": index.rows.get(game.index) })
}
