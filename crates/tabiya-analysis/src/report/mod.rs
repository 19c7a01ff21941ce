//! A report on reviewed games, as one HTML page that needs no other file.

mod drawing;
mod game;
mod html;
mod statistics;

use std::fmt;

use tabiya_board::Color;
use tabiya_skill::{Estimate, Rating};

use self::html::Text;
use self::statistics::Statistics;
use crate::ratings::Ratings;
use crate::review::Review;

/// Collects reviews, and displays as an HTML page: the players' ratings, accuracy over time and by colour,
/// opening, phase and time left, and then each game with its graph and a diagram of each mistake.
///
/// ```
/// use tabiya_analysis::{Analyst, HtmlReport};
/// use tabiya_board::Color;
/// use tabiya_hce::Hce;
/// use tabiya_human::Model;
/// use tabiya_pgn::Reader;
/// use tabiya_search::{Control, Limits, Searcher, Signals, Stopwatch};
///
/// let mut searcher = Searcher::new(Hce::default());
/// let control = Control { clock: &Stopwatch::start(), signals: &Signals::new() };
/// let game = Reader::new(&b"1. f3 e5 2. g4 Qh4# 0-1"[..]).next().unwrap()?;
/// let review = Analyst::new(&mut searcher, Limits::depth(4), control).review(&game, |_| {})?;
///
/// let mut report = HtmlReport::new("My games as White");
/// report.add(&review, &review.estimates(&Model::embedded()), Some(Color::White));
/// assert!(report.to_string().contains("2. g4??"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct HtmlReport {
    title: String,
    statistics: Statistics,
    ratings: Ratings,
    has_both_sides: bool,
    /// The HTML of each game.
    games: Vec<String>,
}

impl HtmlReport {
    /// A report of no games yet.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            statistics: Statistics::default(),
            ratings: Ratings::default(),
            has_both_sides: false,
            games: Vec::new(),
        }
    }

    /// Adds a game with its [`estimates`](Review::estimates), of which the moves of `side` count, or those of both sides.
    pub fn add(&mut self, review: &Review, estimates: &[Estimate; 2], side: Option<Color>) {
        for side in Color::ALL.into_iter().filter(|&color| side.is_none_or(|side| side == color)) {
            self.statistics.add(review, side);
        }
        self.has_both_sides |= side.is_none();
        self.ratings.add(review, estimates, side);
        let number = self.games.len() + 1;
        self.games.push(game::Section { review, estimates, side, number }.to_string());
    }
}

impl fmt::Display for HtmlReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, count) = (Text(&self.title), self.games.len());
        writeln!(f, r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#)?;
        writeln!(f, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(
            f,
            "<title>{title}</title><style>\n{}</style></head><body>",
            include_str!("style.css")
        )?;
        writeln!(
            f,
            "<h1>{title}</h1>\n<p>{count} {}. ",
            if count == 1 { "game" } else { "games" }
        )?;
        writeln!(f, "An accuracy of 100 means that no move gave away any winning chances.")?;
        writeln!(
            f,
            "“Plays like” is a Lichess rapid rating, estimated from the moves alone. The true one is \
             within the margin {} times in 100.</p>",
            Rating::CONFIDENCE
        )?;
        if self.has_both_sides {
            writeln!(f, r#"<p class="detail">The totals count each game once for each side.</p>"#)?;
        }
        let players = self.ratings.players();
        if !players.is_empty() {
            writeln!(
                f,
                "<h2>Ratings</h2>\n<table><thead><tr><th>Player<th>Games<th>Plays like<tbody>"
            )?;
            for (name, games, rating) in players {
                writeln!(f, "<tr><th>{}<td>{games}<td>{rating}", Text(name))?;
            }
            writeln!(f, "</table>")?;
        }
        write!(f, "{}", self.statistics)?;
        self.games.iter().try_for_each(|game| f.write_str(game))?;
        writeln!(f, "</body></html>")
    }
}
