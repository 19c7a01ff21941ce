//! Following one person through files that spell names differently.

use std::fmt;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How alike two words must be, by Jaro-Winkler similarity, for one to be suggested for the other.
const MIN_SIMILARITY: f64 = 0.85;

/// A person's name, whatever the case, accents, commas, full stops and order of its words. A surname
/// alone also matches: what stands before a comma, or else the last word that is no initial.
///
/// ```
/// use tabiya_pgn::PlayerName;
///
/// assert!(PlayerName::new("vera menchik").matches("Menchik, Vera"));
/// assert!(PlayerName::new("menchik").matches("Menchik, Vera"));
/// assert!(!PlayerName::new("vera").matches("Menchik, Vera"));
/// ```
#[derive(Clone, Debug)]
pub struct PlayerName {
    text: String,
    words: Vec<String>,
}

impl PlayerName {
    /// The name as someone typed it.
    pub fn new(name: &str) -> Self {
        Self { text: name.to_owned(), words: sorted_words(name) }
    }

    /// Whether `name`, as a game's tag has it, is this person's.
    pub fn matches(&self, name: &str) -> bool {
        // Nearly all names fail on their surname, which takes no allocation to see.
        let is_ours = |word: &str| {
            !word.is_ascii() || self.words.iter().any(|ours| ours.eq_ignore_ascii_case(word))
        };
        let surname = surname(name);
        words(surname).next().is_some_and(is_ours)
            && (self.is_whole(name) || self.is_whole(surname))
    }

    /// Whether `name` has the same words.
    pub(super) fn is_whole(&self, name: &str) -> bool {
        sorted_words(name) == self.words
    }

    /// How far `name` is from this one, per mille, if it is near enough to suggest.
    pub(super) fn distance(&self, name: &str) -> Option<u32> {
        let theirs = sorted_words(name);
        let (mut sum, mut best) = (0.0, 0.0_f64);
        for word in &self.words {
            let similarity = |their: &String| {
                if word.len() > 2 && their.contains(word) {
                    1.0
                } else {
                    strsim::jaro_winkler(word, their)
                }
            };
            let nearest = theirs.iter().map(similarity).fold(0.0, f64::max);
            (sum, best) = (sum + nearest, best.max(nearest));
        }
        (best >= MIN_SIMILARITY).then(|| (1000.0 * (1.0 - sum / self.words.len() as f64)) as u32)
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

fn surname(name: &str) -> &str {
    let last = || words(name).rfind(|word| word.chars().nth(1).is_some());
    name.split_once(',').map(|(surname, _)| surname).or_else(last).unwrap_or(name)
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|c: char| c.is_whitespace() || c == ',' || c == '.').filter(|word| !word.is_empty())
}

/// What all spellings of a name have in common.
pub(super) fn sorted_words(name: &str) -> Vec<String> {
    let mut words: Vec<_> = words(name).map(plain).collect();
    words.sort();
    words
}

/// A word in lower case and without accents.
fn plain(word: &str) -> String {
    let word = word.to_lowercase();
    if word.is_ascii() {
        return word;
    }
    // Unicode does not take these letters apart.
    let base = |letter| match letter {
        'đ' => 'd',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        _ => letter,
    };
    word.nfd().filter(|&letter| !is_combining_mark(letter)).map(base).collect()
}
