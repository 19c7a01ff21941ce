//! Walking and editing the tree of a game's moves.

use std::mem;

use tabiya_board::{Game, IllegalMove, Move, Position, SanError};

use crate::line::game_of;
use crate::{Comment, GameRecord, Line, MovePath, Notes, Ply, Variation};

/// A place in a game, from which to walk its moves and variations and to edit them.
///
/// The cursor stands at the start or just after a move, which is then its *current move*. The moves
/// that can come next are its *choices*: the main one first, then those that start variations.
/// Editing never changes the tags, so set the result again if the main line gets another ending.
///
/// ```
/// use tabiya_pgn::{GameRecord, Nag};
///
/// let mut record: GameRecord = "1. e4 e5 2. Nf3 *".parse()?;
/// let mut cursor = record.cursor();
/// cursor.forward(); // 1. e4
/// cursor.play_line("c5 Nf3 d6")?; // A new variation, since the game went on with e5.
/// cursor.notes_mut().unwrap().nags.push(Nag::GOOD);
/// cursor.comment_mut().push("Flexible.");
/// cursor.promote_to_main_line();
///
/// assert_eq!(record.to_string().trim(), "1. e4 c5 (1... e5 2. Nf3) 2. Nf3 d6 $1 {Flexible.} *");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Cursor<'a> {
    root: &'a mut Line,
    /// It always leads somewhere in `root`.
    path: MovePath,
    position: Position,
    /// The position before each move of the path.
    history: Vec<Position>,
}

impl GameRecord {
    /// A cursor at the start of the game. See [`Cursor`] for an example.
    pub fn cursor(&mut self) -> Cursor<'_> {
        self.line.cursor()
    }
}

impl Line {
    /// A cursor at the start of the line.
    pub fn cursor(&mut self) -> Cursor<'_> {
        Cursor {
            position: *self.start(),
            root: self,
            path: MovePath::default(),
            history: Vec::new(),
        }
    }
}

/// Looking around.
impl Cursor<'_> {
    /// The position after the current move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Where the cursor stands, for [`go_to`](Self::go_to).
    pub fn path(&self) -> &MovePath {
        &self.path
    }

    /// The current move with its notes, or `None` at the start.
    pub fn ply(&self) -> Option<&Ply> {
        self.root.get(&self.path)
    }

    /// The moves that the game has from here, the main one first.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 (1. d4) (1. c4)".parse()?;
    /// let cursor = record.cursor();
    /// let moves = cursor.choices().filter_map(|ply| Some(ply.mv()?.to_string()));
    /// assert_eq!(Vec::from_iter(moves), ["e2e4", "d2d4", "c2c4"]);
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn choices(&self) -> impl ExactSizeIterator<Item = &Ply> {
        self.root.children(&self.path).into_iter().map(|(_, ply)| ply)
    }

    /// The moves up to here as a game to search or play on, or `None` if one is a null move.
    pub fn to_game(&self) -> Option<Game> {
        game_of(self.root.start(), self.root.plies_to(&self.path)?)
    }
}

/// Moving. A step that returns `false` has left the cursor where it was.
impl Cursor<'_> {
    /// Steps to the next move of the current line.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 e5 2. Nf3".parse()?;
    /// let mut cursor = record.cursor();
    /// while cursor.forward() {
    ///     cursor.comment_mut().push("book");
    /// }
    /// assert_eq!(cursor.path().ply_count(), 3);
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn forward(&mut self) -> bool {
        self.step_to(self.path.next())
    }

    /// Steps to one of the [`choices`](Self::choices), counted from 0.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 (1. d4)".parse()?;
    /// let mut cursor = record.cursor();
    /// assert!(cursor.enter(1) && !cursor.path().is_main_line());
    /// assert!(cursor.back() && !cursor.enter(2));
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn enter(&mut self, choice: usize) -> bool {
        let path = self.root.children(&self.path).into_iter().nth(choice).map(|(path, _)| path);
        path.is_some_and(|path| self.step_to(path))
    }

    /// Steps back over the current move.
    pub fn back(&mut self) -> bool {
        let (Some(path), Some(position)) = (self.path.parent(), self.history.pop()) else {
            return false;
        };
        (self.path, self.position) = (path, position);
        true
    }

    /// Goes to the start of the game.
    pub fn go_to_start(&mut self) {
        self.go_to(&MovePath::default());
    }

    /// Goes to the last move of the current line.
    pub fn go_to_end(&mut self) {
        while self.forward() {}
    }

    /// Goes to a place that [`path`](Self::path) or [`Line::walk`] gave, or that was built by hand.
    ///
    /// ```
    /// use tabiya_pgn::{GameRecord, Nag};
    ///
    /// let mut record: GameRecord = "1. e4 e5 (1... f5?? 2. exf5) 2. Nf3".parse()?;
    /// let blunder = record.line.walk().find(|(.., ply)| ply.notes().nags == [Nag::BLUNDER]);
    /// let (path, ..) = blunder.unwrap();
    ///
    /// let mut cursor = record.cursor();
    /// assert!(cursor.go_to(&path) && cursor.remove());
    /// assert_eq!(record.to_string().trim(), "1. e4 e5 2. Nf3 *");
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn go_to(&mut self, path: &MovePath) -> bool {
        let Some(plies) = self.root.plies_to(path) else { return false };
        self.history.clear();
        self.position = *self.root.start();
        for ply in plies {
            self.history.push(self.position);
            self.position = ply.play(&self.position);
        }
        self.path.clone_from(path);
        true
    }

    /// Steps to a child of the current place.
    fn step_to(&mut self, path: MovePath) -> bool {
        let Some(next) = self.root.get(&path).map(|ply| ply.play(&self.position)) else {
            return false;
        };
        self.history.push(mem::replace(&mut self.position, next));
        self.path = path;
        true
    }
}

/// Adding moves and notes.
impl Cursor<'_> {
    /// Steps to a move, and adds it first if it is not among the choices. A new move continues a
    /// line that ends here, and otherwise starts the last variation.
    ///
    /// # Errors
    ///
    /// If the move is not legal.
    #[doc(alias = "add_variation")]
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let next = self.position.play(mv)?;
        self.follow_or_add(Some(mv), &next);
        Ok(())
    }

    /// Like [`play`](Self::play), for a move in SAN or UCI notation, which it returns.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 e5".parse()?;
    /// let mut cursor = record.cursor();
    /// cursor.play_san("e4")?;
    /// cursor.play_san("c5")?;
    /// assert_eq!(record.to_string().trim(), "1. e4 e5 (1... c5) *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Position::parse_san`].
    pub fn play_san(&mut self, san: &str) -> Result<Move, SanError> {
        self.position.parse_san(san).inspect(|&mv| self.play_legal(mv))
    }

    /// Like [`play`](Self::play), for each move of a text such as `1. e4 c5 2. Nf3`.
    ///
    /// # Errors
    ///
    /// As [`Position::parse_san_line`]. Nothing has then been played.
    #[doc(alias = "add_line")]
    pub fn play_line(&mut self, text: &str) -> Result<(), SanError> {
        for mv in self.position.parse_san_line(text)? {
            self.play_legal(mv);
        }
        Ok(())
    }

    /// Like [`play`](Self::play), for a null move. It returns `false` in check.
    pub fn play_null(&mut self) -> bool {
        self.position.play_null().inspect(|next| self.follow_or_add(None, next)).is_some()
    }

    /// The glyphs, score, clock and comment of the current move, or `None` at the start.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4".parse()?;
    /// let mut cursor = record.cursor();
    /// cursor.go_to_end();
    /// let notes = cursor.notes_mut().unwrap();
    /// notes.clock = Some(Duration::from_secs(299));
    /// notes.comment.set_arrows(["Gd2d4".parse()?]);
    /// assert_eq!(record.to_string().trim(), "1. e4 {[%clk 0:04:59] [%cal Gd2d4]} *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn notes_mut(&mut self) -> Option<&mut Notes> {
        let index = self.path.plies.checked_sub(1)?;
        self.line_mut().notes_mut(index)
    }

    /// The comment after the current move or, at the start, the one before the first move.
    pub fn comment_mut(&mut self) -> &mut Comment {
        let plies = self.path.plies;
        self.line_mut().comment_mut(plies)
    }

    /// The comment before the current move, if that is the first of a variation or of the game.
    #[doc(alias = "starting_comment")]
    pub fn intro_mut(&mut self) -> Option<&mut Comment> {
        (self.path.plies == 1).then(|| &mut self.line_mut().intro)
    }

    fn play_legal(&mut self, mv: Move) {
        self.follow_or_add(Some(mv), &self.position.play_unchecked(mv));
    }

    fn follow_or_add(&mut self, mv: Option<Move>, next: &Position) {
        let mut children = self.root.children(&self.path).into_iter();
        let known = children.find(|(_, ply)| ply.mv() == mv).map(|(path, _)| path);
        let path = known.unwrap_or_else(|| self.add(mv, next));
        self.step_to(path);
    }

    fn add(&mut self, mv: Option<Move>, next: &Position) -> MovePath {
        let (main, index) = (self.path.next(), self.path.plies);
        let mut addition = Line::new(self.position);
        addition.push_played(mv, next);
        let line = self.line_mut();
        let Some(rival) = line.plies.get_mut(index) else {
            line.append(addition);
            return main;
        };
        rival.variations.push(Variation::new(addition));
        main.variation(rival.variations.len() - 1)
    }

    fn line_mut(&mut self) -> &mut Line {
        line_at(self.root, &self.path)
    }
}

/// Reordering and removing. An edit that returns `false` has changed nothing.
///
/// When a variation becomes the main choice, the comments before and after it join those of the
/// moves that they follow.
impl Cursor<'_> {
    /// Moves the current move, with all that follows it, one place up among its alternatives.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 (1. d4) (1. c4)".parse()?;
    /// let mut cursor = record.cursor();
    /// cursor.play_san("c4")?;
    /// assert!(cursor.promote());
    /// assert_eq!(record.to_string().trim(), "1. e4 (1. c4) (1. d4) *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn promote(&mut self) -> bool {
        self.reorder(|choice| choice.checked_sub(1))
    }

    /// Moves the current move, with all that follows it, one place down among its alternatives.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 (1. d4) e5".parse()?;
    /// let mut cursor = record.cursor();
    /// assert!(cursor.forward() && cursor.demote());
    /// assert_eq!(record.to_string().trim(), "1. d4 (1. e4 e5) *");
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn demote(&mut self) -> bool {
        self.reorder(|choice| Some(choice + 1))
    }

    /// Makes the current move the first of its alternatives.
    pub fn promote_to_first(&mut self) -> bool {
        self.reorder(|choice| (choice > 0).then_some(0))
    }

    /// Makes every move that leads here the first of its alternatives, so that the cursor stands
    /// in the main line.
    pub fn promote_to_main_line(&mut self) {
        while !self.path.is_main_line() {
            // Reordering leaves the positions alone, so only the path has to visit the branch.
            let later_plies = mem::replace(&mut self.path.plies, 1) - 1;
            self.promote_to_first();
            self.path.plies += later_plies;
        }
    }

    /// Removes the current move with all that follows it, and steps back. If it was the main
    /// choice, its first alternative takes its place.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 e5 (1... c5) 2. Nf3".parse()?;
    /// let mut cursor = record.cursor();
    /// cursor.play_line("e4 e5")?;
    /// assert!(cursor.remove());
    /// assert_eq!(record.to_string().trim(), "1. e4 c5 *");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "remove_variation")]
    pub fn remove(&mut self) -> bool {
        let Some((parent, choice)) = self.parent_and_choice() else { return false };
        self.back();
        self.line_mut().edit_branches(parent.plies, |branches| drop(branches.remove(choice)));
        true
    }

    /// Cuts the line after the current move: all choices from here are removed.
    ///
    /// ```
    /// use tabiya_pgn::GameRecord;
    ///
    /// let mut record: GameRecord = "1. e4 e5 (1... c5) 2. Nf3".parse()?;
    /// let mut cursor = record.cursor();
    /// cursor.forward();
    /// cursor.truncate();
    /// assert_eq!(record.to_string().trim(), "1. e4 *");
    /// # Ok::<(), tabiya_pgn::ReadError>(())
    /// ```
    pub fn truncate(&mut self) {
        let plies = self.path.plies;
        self.line_mut().truncate(plies);
    }

    /// The place before the current move, and which of its choices that move is.
    fn parent_and_choice(&self) -> Option<(MovePath, usize)> {
        let parent = self.path.parent()?;
        let choice = self.root.children(&parent).iter().position(|(path, _)| *path == self.path)?;
        Some((parent, choice))
    }

    fn reorder(&mut self, new_place: fn(usize) -> Option<usize>) -> bool {
        let Some((parent, from)) = self.parent_and_choice() else { return false };
        let choices = self.root.children(&parent).len();
        let Some(to) = new_place(from).filter(|&to| to < choices) else { return false };
        line_at(self.root, &parent).edit_branches(parent.plies, |branches| {
            let branch = branches.remove(from);
            branches.insert(to, branch);
        });
        self.path = self.root.children(&parent).swap_remove(to).0;
        true
    }
}

/// The line that `path` ends in, which must exist.
fn line_at<'a>(root: &'a mut Line, path: &MovePath) -> &'a mut Line {
    let turns = path.turns.iter();
    turns.fold(root, |line, turn| &mut line.plies[turn.ply].variations[turn.variation].line)
}
