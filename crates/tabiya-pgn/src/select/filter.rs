//! The conditions that a game has to meet.

use std::iter;

use tabiya_board::{Bitboard, Color, FenError, GameResult, Position, Role};
use thiserror::Error;

use super::{Material, MaterialError, PlayerName};
use crate::{Date, DateError, GameRecord, Line, Tags, spelling, start};

/// Conditions on a game, all of which must hold. The default has none.
///
/// A [`Selection`](crate::Selection) applies it to files.
///
/// ```
/// use tabiya_pgn::{Filter, GameRecord};
///
/// let mut filter = Filter::default();
/// filter.set("black", "vera menchik")?;
/// filter.set("position", "rnbqkb1r/pppppppp/5n2/8/2PP4/8/PP2PPPP/RNBQKBNR b")?;
///
/// let game: GameRecord = "[Black \"Menchik, Vera\"] 1. c4 Nf6 2. d4 e6 *".parse()?;
/// assert!(filter.matches(&game));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Someone who plays either colour.
    pub player: Option<PlayerName>,
    /// The colour that `player` has. Without `player` it has no effect.
    pub side: Option<Color>,
    /// Who has White.
    pub white: Option<PlayerName>,
    /// Who has Black.
    pub black: Option<PlayerName>,
    /// The results allowed, with `None` for an unfinished game. An empty list allows all.
    pub results: Vec<Option<GameResult>>,
    /// The first date. Only the parts that both it and [the game's](Tags::date) have are compared.
    pub since: Option<Date>,
    /// The last date, compared in the same way.
    pub until: Option<Date>,
    /// The least rating of both players.
    pub min_elo: Option<u16>,
    /// The greatest rating of both players.
    pub max_elo: Option<u16>,
    /// Names of tags, each with text that its value contains, in any case.
    pub tags: Vec<(String, String)>,
    /// A position on the main line. Only the men and the side to move are compared.
    pub position: Option<Position>,
    /// The men of some position on the main line.
    pub material: Option<Material>,
    /// Whether a [`Selection`](crate::Selection) drops a game with the start, main line and players
    /// of an earlier one.
    pub unique: bool,
}

/// Why [`Filter::set`] refused a condition.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum FilterError {
    /// No condition has this name.
    #[error("there is no filter called {0:?}")]
    Unknown(String),
    /// The value does not have this form.
    #[error("write {0}")]
    Expected(&'static str),
    /// A bad `since` or `until`.
    #[error(transparent)]
    Date(#[from] DateError),
    /// A bad `position`.
    #[error("bad FEN: {0}")]
    Fen(FenError),
    /// A bad `material`.
    #[error(transparent)]
    Material(#[from] MaterialError),
}

impl Filter {
    /// Adds a condition from text, as a form or a command line has it. A blank `value` adds none.
    ///
    /// The names are `player`, `side`, `white`, `black`, `result`, `since`, `until`, `min-elo`,
    /// `max-elo`, `tag` (as `NAME=TEXT`), `position`, `material` and `unique`. Results and tags add
    /// to those set before.
    ///
    /// # Errors
    ///
    /// If the name is unknown or the value is malformed.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), FilterError> {
        use FilterError::Expected;
        let value = value.trim();
        let elo =
            || value.parse().map_err(|_| Expected("a rating as a whole number, such as 2200"));
        match name {
            _ if value.is_empty() => {}
            "player" => self.player = Some(PlayerName::new(value)),
            "white" => self.white = Some(PlayerName::new(value)),
            "black" => self.black = Some(PlayerName::new(value)),
            "side" => {
                let is_named = |side: &Color| side.to_string().eq_ignore_ascii_case(value);
                self.side =
                    Some(Color::ALL.into_iter().find(is_named).ok_or(Expected("white or black"))?);
            }
            "result" => {
                for text in value.split(',').map(str::trim) {
                    let result = spelling::result(text);
                    if result.is_none() && text != "*" {
                        return Err(Expected("1-0, 0-1, 1/2-1/2 or *, or several with commas"));
                    }
                    self.results.push(result);
                }
            }
            "since" => self.since = Some(value.parse()?),
            "until" => self.until = Some(value.parse()?),
            "min-elo" => self.min_elo = Some(elo()?),
            "max-elo" => self.max_elo = Some(elo()?),
            "tag" => {
                let pair = value.split_once('=').filter(|(name, _)| !name.is_empty());
                let (name, text) = pair.ok_or(Expected("NAME=TEXT, such as Event=blitz"))?;
                self.tags.push((name.trim().to_owned(), text.trim().to_owned()));
            }
            "position" => {
                self.position = Some(start::from_fen(value, None).map_err(FilterError::Fen)?);
            }
            "material" => self.material = Some(value.parse()?),
            "unique" => self.unique = value.parse().map_err(|_| Expected("true or false"))?,
            _ => return Err(FilterError::Unknown(name.to_owned())),
        }
        Ok(())
    }

    /// Whether `game` meets the conditions. Repeats are for a [`Selection`](crate::Selection) to find.
    pub fn matches(&self, game: &GameRecord) -> bool {
        self.allows_tags(&game.tags) && self.allows_moves(game)
    }

    /// The person that the filter is about: `player`, or else `white` or `black` if only one of them
    /// is set.
    pub fn subject(&self) -> Option<&PlayerName> {
        self.player.as_ref().or(self.white.as_ref().xor(self.black.as_ref()))
    }

    /// The colour that the [`subject`](Self::subject) has in a game with these tags.
    pub fn side_of(&self, tags: &Tags) -> Option<Color> {
        let name = self.subject()?;
        let side = match (&self.player, &self.white) {
            (Some(_), _) => self.side,
            (None, Some(_)) => Some(Color::White),
            (None, None) => Some(Color::Black),
        };
        let is_theirs =
            |&color: &Color| side.is_none_or(|side| side == color) && plays(name, color, tags);
        Color::ALL.into_iter().find(is_theirs)
    }

    /// Whether a game with these tags may match. One without a result may have it after the moves.
    pub(super) fn allows_tags(&self, tags: &Tags) -> bool {
        let is_in_period = |date: Date| {
            self.since.is_none_or(|since| date.compare_known(since).is_ge())
                && self.until.is_none_or(|until| date.compare_known(until).is_le())
        };
        let ratings = self.min_elo.unwrap_or(0)..=self.max_elo.unwrap_or(u16::MAX);
        let is_rated = |color| tags.elo(color).is_some_and(|elo| ratings.contains(&elo));
        let has_tag = |(name, text): &(String, String)| {
            tags.values(name).any(|value| value.to_lowercase().contains(&text.to_lowercase()))
        };
        let result = || tags.get("Result").and_then(spelling::result);

        (self.player.is_none() || self.side_of(tags).is_some())
            && self.white.as_ref().is_none_or(|name| plays(name, Color::White, tags))
            && self.black.as_ref().is_none_or(|name| plays(name, Color::Black, tags))
            && (self.results.is_empty()
                || result().is_none_or(|result| self.results.contains(&Some(result))))
            && (self.since.or(self.until).is_none() || tags.date().is_some_and(is_in_period))
            && (self.min_elo.or(self.max_elo).is_none() || Color::ALL.into_iter().all(is_rated))
            && self.tags.iter().all(has_tag)
    }

    /// The conditions that the tags leave open.
    pub(super) fn allows_moves(&self, game: &GameRecord) -> bool {
        (self.results.is_empty() || self.results.contains(&game.result()))
            && self.position.as_ref().is_none_or(|target| reaches_position(&game.line, target))
            && self.material.as_ref().is_none_or(|target| reaches_material(&game.line, target))
    }
}

fn plays(name: &PlayerName, color: Color, tags: &Tags) -> bool {
    tags.player(color).is_some_and(|player| name.matches(player))
}

/// The positions of `line` with so many men. Their number never rises, which bounds the search.
fn with_men(
    line: &Line,
    men: u32,
    may_go_on: impl Fn(&Position) -> bool,
) -> impl Iterator<Item = Position> {
    let count = |position: &Position| position.occupied().count();
    let positions = line.replay().map(|(before, _)| before).chain(iter::once(*line.end()));
    let is_reached = count(line.end()) <= men;
    positions
        .take_while(move |position| is_reached && count(position) >= men && may_go_on(position))
        .filter(move |position| count(position) == men)
}

fn reaches_material(line: &Line, target: &Material) -> bool {
    with_men(line, target.men(), |_| true).any(|position| target.matches(&position))
}

fn reaches_position(line: &Line, target: &Position) -> bool {
    // No pawn returns to its first square, so most games are ruled out within a few moves.
    let unmoved = |position: &Position| {
        let start = &*start::STANDARD;
        let of = |color| position.pieces(color, Role::Pawn) & start.pieces(color, Role::Pawn);
        of(Color::White) | of(Color::Black)
    };
    let needed: Bitboard = unmoved(target);
    let may_go_on = |position: &Position| unmoved(position) & needed == needed;
    with_men(line, target.occupied().count(), may_go_on).any(|position| {
        position.side_to_move() == target.side_to_move()
            && position.by_color(Color::White) == target.by_color(Color::White)
            && Role::ALL.into_iter().all(|role| position.by_role(role) == target.by_role(role))
    })
}
