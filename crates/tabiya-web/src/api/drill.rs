//! Reading a repertoire, and one turn of a drill. The page keeps the repertoire and the progress.

use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::{Color, Game, Move, Position};
use tabiya_book::{Book, Drill, MAX_TREE_PLIES, Progress, Repertoire, Step, Tree, View};
use tabiya_files::FileKind;
use tabiya_pgn::GameRecord;

use super::engine::Engine;
use super::error::{Answer, ApiError};
use super::game::GameText;
use super::view::{self, Side};
use super::{files, limits};

const SHOWN_WARNINGS: usize = 3;

#[derive(Deserialize)]
pub(super) struct Turn {
    side: Side,
    progress: Option<Progress>,
    seed: u64,
    /// The index whose games give the other side's frequencies.
    games: Option<String>,
    /// The line so far. Without one, a line begins.
    game: Option<GameText>,
    /// The player's move. Without one, they ask to be shown it.
    answer: Option<String>,
}

/// A file of games or a book as the PGN that the page stores, with the side that it seems to be for.
pub(super) fn repertoire(file: &[u8]) -> Answer {
    let (chapters, mut warnings) = match FileKind::of(file) {
        Some(FileKind::Polyglot | FileKind::KnnBook) => (book_lines(file)?, Vec::new()),
        _ => chapters(file)?,
    };
    let pgn = files::write(&chapters)?;
    check_size(pgn.len())?;
    let repertoire = merge(&chapters);
    if repertoire.is_empty() {
        return Err(ApiError::invalid(warnings.first().map_or("there are no moves", |it| it)));
    }
    if warnings.len() > SHOWN_WARNINGS {
        let more = warnings.split_off(SHOWN_WARNINGS).len();
        warnings.push(format!("there are {more} more such notes"));
    }
    Ok(json!({ "pgn": pgn, "side": view::side(repertoire.side()), "warnings": warnings }))
}

/// Judges the player's move, and plays on if it is right. Null if the index that is named has gone.
pub(super) fn drill(engine: &Engine, (turn, pgn): (Turn, &[u8])) -> Answer {
    check_size(pgn.len())?;
    let mut repertoire = merge(&chapters(pgn)?.0);
    if let Some(id) = &turn.games {
        let Some(index) = engine.resources.indices.get(id) else { return Ok(Value::Null) };
        repertoire.weigh_by(&index.explorer);
    }
    let side = Color::from(turn.side);
    let (drill, mut progress) = (Drill::new(&repertoire, side), turn.progress.unwrap_or_default());

    let mut game =
        match &turn.game {
            Some(line) => line.replay()?,
            None => Game::from(drill.start(&progress, turn.seed).ok_or_else(|| {
                ApiError::invalid(format!("the repertoire has no move for {side}"))
            })?),
        };
    let (asked, plies) = (*game.position(), game.moves().len());
    let (is_right, expected) = match (&turn.game, &turn.answer) {
        (None, _) => (true, Vec::new()),
        (Some(_), None) => (false, drill.reveal(&asked, &mut progress)),
        (Some(_), Some(uci)) => {
            game.play_uci(uci).map_err(ApiError::invalid)?;
            let answer = drill.answer(&asked, game.moves()[plies], &mut progress);
            (answer.is_right, answer.expected)
        }
    };

    let (mut replies, mut legal) = (Vec::new(), json!([]));
    if is_right {
        if let Step::Reply(mv) = drill.step(&game, &progress, turn.seed) {
            replies.push(view::ply(game.position(), mv));
            game.play(mv).map_err(ApiError::invalid)?;
        }
        if drill.step(&game, &progress, turn.seed) == Step::Ask {
            legal = describe(game.position(), game.position().legal_moves());
        }
    }
    let played = game.positions().iter().zip(game.moves()).skip(plies);
    let comments: Vec<_> =
        played.filter_map(|(before, &mv)| repertoire.comment(before, mv)).collect();
    Ok(json!({
        "start": view::frame(game.start()),
        "isRight": is_right,
        "expected": describe(&asked, expected),
        "replies": replies,
        "legal": legal,
        "comment": comments.join(" "),
        "summary": drill.summary(&progress),
        "progress": progress,
    }))
}

fn describe(position: &Position, moves: impl IntoIterator<Item = Move>) -> Value {
    moves.into_iter().map(|mv| view::ply(position, mv)).collect()
}

fn check_size(bytes: usize) -> Result<(), ApiError> {
    if bytes > limits::REPERTOIRE_BYTES {
        let limit = limits::REPERTOIRE_BYTES >> 20;
        return Err(ApiError::invalid(format!(
            "the repertoire is past the limit of {limit} MiB of PGN"
        )));
    }
    Ok(())
}

/// The games that can be read, and what the reader had to say about the file.
fn chapters(file: &[u8]) -> Result<(Vec<GameRecord>, Vec<String>), ApiError> {
    check_size(file.len())?;
    let (mut chapters, mut warnings) = (Vec::new(), Vec::new());
    for (count, found) in (1..).zip(files::read(file)?) {
        files::check_count(count)?;
        match found {
            Ok((chapter, notes)) => {
                chapters.push(chapter);
                warnings.extend(notes);
            }
            Err(fault) => warnings.push(format!("{fault}; that game is left out")),
        }
    }
    Ok((chapters, warnings))
}

fn book_lines(file: &[u8]) -> Result<Vec<GameRecord>, ApiError> {
    check_size(file.len())?;
    let mut view = View::default();
    view.plies = MAX_TREE_PLIES;
    let book = Book::read(file).map_err(ApiError::invalid)?;
    Ok(Tree::of_book(&book, &Game::default(), &view).to_pgn())
}

fn merge(chapters: &[GameRecord]) -> Repertoire {
    let mut repertoire = Repertoire::default();
    for chapter in chapters {
        repertoire.add(chapter);
    }
    repertoire
}
