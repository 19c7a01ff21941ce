//! Following one person through files that spell names differently.

use std::collections::BTreeSet;

use tabiya_board::Color;
use tabiya_pgn::GameRecord;

/// How alike two words must be, by Jaro-Winkler similarity, for one to be suggested for the other.
const MIN_SIMILARITY: f64 = 0.85;
const MAX_SUGGESTIONS: usize = 5;

/// Finds a person's games, whatever the case, commas and order of the name's words.
///
/// ```
/// use tabiya_analysis::NameFilter;
/// use tabiya_board::Color;
/// use tabiya_pgn::GameRecord;
///
/// let mut game = GameRecord::default();
/// game.tags.set("Black", "Menchik, Vera");
/// assert_eq!(NameFilter::new("vera menchik").side(&game), Some(Color::Black));
///
/// let mut mistyped = NameFilter::new("Menchick");
/// assert_eq!(mistyped.side(&game), None);
/// assert_eq!(mistyped.near_names().collect::<Vec<_>>(), ["Menchik, Vera"]);
/// ```
#[derive(Clone, Debug)]
pub struct NameFilter {
    words: Vec<String>,
    /// The nearest names so far, each after its distance per mille.
    near: BTreeSet<(u32, String)>,
}

impl NameFilter {
    /// A filter for this name.
    pub fn new(name: &str) -> Self {
        Self { words: words(name), near: BTreeSet::new() }
    }

    /// The side that the person has in `game`.
    pub fn side(&mut self, game: &GameRecord) -> Option<Color> {
        let sides = [(Color::White, "White"), (Color::Black, "Black")];
        let is_own =
            |&(_, tag): &(Color, &str)| game.tags.get(tag).is_some_and(|name| self.matches(name));
        sides.into_iter().find(is_own).map(|(side, _)| side)
    }

    /// The names that came nearest without matching, nearest first.
    pub fn near_names(&self) -> impl Iterator<Item = &str> {
        self.near.iter().map(|(_, name)| name.as_str())
    }

    fn matches(&mut self, name: &str) -> bool {
        let theirs = words(name);
        if theirs == self.words {
            return true;
        }
        let nearest = |word: &String| {
            let similarity = |their: &String| {
                if their.contains(word) && word.len() > 2 {
                    1.0
                } else {
                    strsim::jaro_winkler(word, their)
                }
            };
            theirs.iter().map(similarity).fold(0.0, f64::max)
        };
        let similarities: Vec<_> = self.words.iter().map(nearest).collect();
        if similarities.iter().any(|&similarity| similarity >= MIN_SIMILARITY) {
            let mean = similarities.iter().sum::<f64>() / similarities.len() as f64;
            self.near.insert(((1000.0 * (1.0 - mean)) as u32, name.to_owned()));
            if self.near.len() > MAX_SUGGESTIONS {
                self.near.pop_last();
            }
        }
        false
    }
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c == ',' || c == '.');
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    words.sort();
    words
}
