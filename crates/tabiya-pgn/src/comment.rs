//! The text of a comment, and the commands embedded in it.

use std::fmt;
use std::ops::{Deref, Range};

use tabiya_board::Arrow;

use crate::spelling::is_blank;

/// What stands between two paragraphs of a [`Comment`].
pub(crate) const BLANK_LINE: &str = "\n\n";

/// Unicode's paragraph separator, which stands for a blank line where a line break cannot.
pub(crate) const PARAGRAPH_SEPARATOR: &str = "\u{2029}";

/// The words of a comment, with one space between two words and one blank line between two
/// paragraphs. Programs wrap comments anywhere, so single line breaks and spacing are not kept.
///
/// ```
/// use tabiya_pgn::Comment;
///
/// let mut comment = Comment::from("White is\n  better.");
/// comment.push("\n\nBut not by much.");
/// assert_eq!(comment.as_str(), "White is better.\n\nBut not by much.");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Comment(String);

impl Comment {
    /// Appends the words of `text`, which may hold any characters. A blank line in it starts a new
    /// paragraph.
    pub fn push(&mut self, mut text: &str) {
        while let Some(start) = text.find(|c| !is_blank(c)) {
            let (gap, rest) = text.split_at(start);
            if self.0.is_empty() {
                self.0.reserve(rest.len());
            } else {
                self.0.push_str(if ends_paragraph(gap) { BLANK_LINE } else { " " });
            }
            let word;
            (word, text) = rest.split_at(rest.find(is_blank).unwrap_or(rest.len()));
            self.0.push_str(word);
        }
    }

    /// The text, which is empty if there is no comment.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The argument of the first command `[%name argument]` in the text. A move's `[%eval]` and
    /// `[%clk]` are fields of its [`Notes`](crate::Notes) instead.
    ///
    /// ```
    /// use tabiya_pgn::Comment;
    ///
    /// let mut comment = Comment::from("A long think. [%emt 0:12:40]");
    /// assert_eq!(comment.command("emt"), Some("0:12:40"));
    /// comment.set_command("emt", "0:13:00");
    /// assert_eq!(comment.as_str(), "[%emt 0:13:00] A long think.");
    /// comment.remove_command("emt");
    /// assert_eq!(comment.as_str(), "A long think.");
    /// ```
    pub fn command(&self, name: &str) -> Option<&str> {
        self.commands().find(|command| command.name == name).map(|command| command.argument)
    }

    /// Puts `[%name argument]` first, in place of every command of that name. The argument ends at
    /// its first `]`.
    pub fn set_command(&mut self, name: &str, argument: impl fmt::Display) {
        self.remove_command(name);
        *self = format!("[%{name} {argument}] {self}").as_str().into();
    }

    /// Removes every command of this name.
    pub fn remove_command(&mut self, name: &str) {
        let (mut kept, mut start) = (String::new(), 0);
        for command in self.commands().filter(|command| command.name == name) {
            kept.extend([&self.0[start..command.place.start], " "]);
            start = command.place.end;
        }
        kept.push_str(&self.0[start..]);
        *self = kept.as_str().into();
    }

    /// The arrows of `[%cal]` and the circles of `[%csl]`, in the order of the text. Entries in
    /// other colours than the four of [`Arrow`] are passed over.
    ///
    /// ```
    /// use tabiya_board::{Arrow, ArrowColor, Square};
    /// use tabiya_pgn::Comment;
    ///
    /// let threat = [Arrow::circle(ArrowColor::Red, Square::F7), "Gc4f7".parse()?];
    /// let mut comment = Comment::from("The weak point.");
    /// comment.set_arrows(threat);
    /// assert_eq!(comment.as_str(), "[%csl Rf7] [%cal Gc4f7] The weak point.");
    /// assert!(comment.arrows().eq(threat));
    /// # Ok::<(), tabiya_board::ParseArrowError>(())
    /// ```
    pub fn arrows(&self) -> impl Iterator<Item = Arrow> {
        let lists = self.commands().filter(|command| matches!(command.name, "cal" | "csl"));
        lists
            .flat_map(|list| list.argument.split(','))
            .filter_map(|entry| entry.trim().parse().ok())
    }

    /// Replaces all arrows and circles.
    pub fn set_arrows(&mut self, arrows: impl IntoIterator<Item = Arrow>) {
        let (circles, arrows): (Vec<_>, _) =
            arrows.into_iter().partition(|arrow| arrow.is_circle());
        for (name, shapes) in [("cal", arrows), ("csl", circles)] {
            if shapes.is_empty() {
                self.remove_command(name);
            } else {
                self.set_command(
                    name,
                    shapes.iter().map(Arrow::to_string).collect::<Vec<_>>().join(","),
                );
            }
        }
    }

    fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        let mut end = 0;
        self.0.split_inclusive(']').filter_map(move |piece| {
            end += piece.len();
            let command = &piece[piece.rfind("[%")?..];
            let inside = command[2..].strip_suffix(']')?;
            let (name, argument) = inside.split_once(is_blank).unwrap_or((inside, ""));
            Some(Command { name, argument: argument.trim(), place: end - command.len()..end })
        })
    }
}

/// `[%name argument]`, and where it stands in its comment.
struct Command<'a> {
    name: &'a str,
    argument: &'a str,
    place: Range<usize>,
}

fn ends_paragraph(gap: &str) -> bool {
    gap.len() > 1 && (gap.matches('\n').count() > 1 || gap.contains(PARAGRAPH_SEPARATOR))
}

impl From<&str> for Comment {
    fn from(text: &str) -> Self {
        let mut comment = Self::default();
        comment.push(text);
        comment
    }
}

impl Deref for Comment {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
