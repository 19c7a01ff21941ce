//! The moves that a player means to play, and the replies that they expect.

use std::collections::{HashMap, HashSet};

use tabiya_board::{Color, Game, Key, Move, Position};
use tabiya_pgn::{Comment, GameRecord, Nag, Notes};

use crate::book::Book;
use crate::explore::Explorer;
use crate::limits::MAX_TREE_PLIES;
use crate::tree::{Branch, Tree, View, comment};

/// What a move counts as when there are games in its position and none of them has it.
const UNSEEN_GAMES: f64 = 0.5;

/// Lines of play by position, so that transpositions are merged.
///
/// ```
/// use tabiya_board::Color;
/// use tabiya_book::Repertoire;
///
/// let mut repertoire = Repertoire::default();
/// repertoire.add(&"1. e4 (1. d4 Nf6) 1... c5 *".parse()?);
/// assert_eq!(repertoire.side(), Color::Black);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Repertoire {
    /// Every position of every line, also the last.
    nodes: HashMap<Key, Node>,
    /// Where the chapters start, in their order.
    roots: Vec<Position>,
    comments: HashMap<(Key, Move), Comment>,
    orientation: Option<Color>,
}

#[derive(Clone, Debug)]
struct Node {
    position: Position,
    moves: Vec<Choice>,
}

#[derive(Clone, Copy, Debug)]
struct Choice {
    mv: Move,
    frequency: Option<f64>,
    /// False for a mistake or a link, which only the other side may play.
    is_advised: bool,
}

/// Whether a repertoire's move is there only for the sake of the moves after it.
pub(crate) fn is_unadvised(notes: &Notes) -> bool {
    notes.nags.iter().any(|&nag| nag == Nag::MISTAKE || nag == Nag::BLUNDER)
        || comment::is_link(&notes.comment)
}

impl Repertoire {
    /// The lines of a book from the start position, whichever side it is for.
    pub fn of_book(book: &Book) -> Self {
        let view = View { plies: MAX_TREE_PLIES, ..View::default() };
        let (mut repertoire, start) = (Self::default(), Position::start());
        repertoire.roots.push(start);
        repertoire.add_branches(&start, &Tree::of_book(book, &Game::default(), &view).moves);
        repertoire
    }

    fn add_branches(&mut self, position: &Position, branches: &[Branch]) {
        for branch in branches {
            let is_advised = !branch.figures.is_link();
            let frequency = is_advised.then(|| branch.figures.weight());
            self.insert(position, Choice { mv: branch.mv, frequency, is_advised });
            self.add_branches(&position.play_unchecked(branch.mv), &branch.moves);
        }
    }

    /// Adds a game or a study's chapter with all its variations, each up to its first null move.
    ///
    /// Comments that [`Tree::to_pgn`] wrote give the moves' frequencies. A move marked `?` or `??`
    /// is expected of the other side, but is never the one to play.
    pub fn add(&mut self, record: &GameRecord) {
        self.roots.push(*record.line.start());
        let orientation = record.tags.get("Orientation").unwrap_or_default();
        let is_named = |color: &Color| color.to_string().eq_ignore_ascii_case(orientation);
        self.orientation = self.orientation.or(Color::ALL.into_iter().find(is_named));

        let mut lines = vec![&record.line];
        while let Some(line) = lines.pop() {
            for (before, ply) in line.replay() {
                lines.extend(ply.variations().iter().rev().map(|variation| &variation.line));
                let Some(mv) = ply.mv() else { break };
                if !ply.notes().comment.is_empty() {
                    let prose = || comment::prose(&ply.notes().comment);
                    self.comments.entry((before.key(), mv)).or_insert_with(prose);
                }
                let frequency = comment::frequency(&ply.notes().comment).map(f64::from);
                self.insert(
                    &before,
                    Choice { mv, frequency, is_advised: !is_unadvised(ply.notes()) },
                );
            }
        }
    }

    fn insert(&mut self, position: &Position, choice: Choice) {
        self.node(&position.play_unchecked(choice.mv));
        let moves = &mut self.node(position).moves;
        match moves.iter_mut().find(|known| known.mv == choice.mv) {
            Some(known) => {
                // Chapters that share a move give the same games for it, so they are not added up.
                known.frequency = known.frequency.or(choice.frequency);
                known.is_advised &= choice.is_advised;
            }
            None => moves.push(choice),
        }
    }

    fn node(&mut self, position: &Position) -> &mut Node {
        self.nodes.entry(position.key()).or_insert(Node { position: *position, moves: Vec::new() })
    }

    /// Takes the frequencies from games, in each position where they have one of its moves.
    pub fn weigh_by(&mut self, explorer: &Explorer) {
        for Node { position, moves } in self.nodes.values_mut() {
            let played = explorer.moves_at(position, Some(position.side_to_move()));
            let games = |choice: &Choice| {
                played.iter().find(|(mv, _)| *mv == choice.mv).map(|(_, games)| games.len() as f64)
            };
            if moves.iter().any(|choice| games(choice).is_some()) {
                for choice in moves {
                    choice.frequency = games(choice).or(Some(UNSEEN_GAMES));
                }
            }
        }
    }

    /// The first comment that a move was given, without its arrows and marks.
    pub fn comment(&self, position: &Position, mv: Move) -> Option<&str> {
        self.comments.get(&(position.key(), mv)).map(Comment::as_str).filter(|it| !it.is_empty())
    }

    /// Whether there are no moves.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The side that the repertoire seems to be for.
    ///
    /// That is the one in a study's `Orientation` tag, or the only one that a book has moves for.
    /// Otherwise it is the side with fewer alternatives, and then the one that ends more lines.
    pub fn side(&self) -> Color {
        let evidence = |side| {
            let (mut advises, mut alternatives, mut open_ends) = (false, 0, 0);
            for node in self.nodes.values().filter(|node| node.position.side_to_move() == side) {
                advises |= node.moves.iter().any(|choice| choice.is_advised);
                alternatives += node.moves.len().saturating_sub(1);
                open_ends += usize::from(node.moves.is_empty());
            }
            (!advises, alternatives, open_ends)
        };
        let is_black = || evidence(Color::Black) < evidence(Color::White);
        self.orientation.unwrap_or_else(|| if is_black() { Color::Black } else { Color::White })
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.nodes.keys().copied()
    }

    /// Where the chapters start, without those that another chapter leads to.
    pub(crate) fn starts(&self) -> Vec<&Position> {
        let mut roots: Vec<_> = self.roots.iter().collect();
        roots.sort_by_key(|root| (!root.repeats(&Position::start()), root.fullmove_number()));
        let mut seen = HashSet::new();
        roots.retain(|root| !self.reach(root, None, &mut seen).is_empty());
        roots
    }

    /// The positions that `from` leads to without passing through those already `seen`, if `side`
    /// plays only the moves that are advised.
    pub(crate) fn reach(
        &self,
        from: &Position,
        side: Option<Color>,
        seen: &mut HashSet<Key>,
    ) -> Vec<Position> {
        let (mut pending, mut reached) = (vec![*from], Vec::new());
        while let Some(position) = pending.pop() {
            if seen.insert(position.key()) {
                let is_free = side != Some(position.side_to_move());
                let choices = self.choices(&position).filter(|it| is_free || it.is_advised);
                pending.extend(choices.map(|choice| position.play_unchecked(choice.mv)));
                reached.push(position);
            }
        }
        reached
    }

    fn choices(&self, position: &Position) -> impl Iterator<Item = &Choice> + Clone {
        let moves = self.nodes.get(&position.key()).into_iter().flat_map(|node| &node.moves);
        moves.filter(|choice| position.is_legal(choice.mv))
    }

    /// Whether there is a move to play in `position`.
    pub(crate) fn advises(&self, position: &Position) -> bool {
        self.choices(position).any(|choice| choice.is_advised)
    }

    /// The moves to play in `position`, with shares that add up to 1.
    pub(crate) fn advice(&self, position: &Position) -> Vec<(Move, f64)> {
        shares(self.choices(position).filter(|choice| choice.is_advised))
    }

    /// The moves to expect in `position`, with shares that add up to 1.
    pub(crate) fn frequencies(&self, position: &Position) -> Vec<(Move, f64)> {
        shares(self.choices(position))
    }
}

/// A move whose frequency is unknown counts as much as the rarest that is known.
fn shares<'a>(choices: impl Iterator<Item = &'a Choice> + Clone) -> Vec<(Move, f64)> {
    let rarest = choices.clone().filter_map(|choice| choice.frequency).reduce(f64::min);
    let weight = |choice: &Choice| choice.frequency.or(rarest).unwrap_or(1.0);
    let total: f64 = choices.clone().map(weight).sum();
    choices.map(|choice| (choice.mv, weight(choice) / total)).collect()
}
