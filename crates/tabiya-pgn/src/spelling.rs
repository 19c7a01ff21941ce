//! The ways in which people spell moves, glyphs and results.

use std::borrow::Cow;

use tabiya_board::{GameResult, Move, Position, SanError};

use crate::Nag;

/// Whether `c` separates words. Byte-order marks do, since joined files have them in the middle.
#[inline]
pub(crate) fn is_blank(c: char) -> bool {
    c <= ' ' || c > '~' && (c.is_whitespace() || c.is_control() || c == '\u{feff}')
}

const DASHES: [char; 5] = ['\u{2010}', '\u{2011}', '–', '—', '−'];

/// Whether `c` may stand between the two scores of a result.
fn is_link(c: char) -> bool {
    matches!(c, '-' | ':') || DASHES.contains(&c)
}

pub(crate) fn result(text: &str) -> Option<GameResult> {
    if let Ok(result) = text.parse() {
        return Some(result);
    }
    let (white, black) = text.split_once(is_link).unwrap_or((text, ""));
    match (white.trim(), black.trim()) {
        ("1", "0") => Some(GameResult::WhiteWins),
        ("0", "1") => Some(GameResult::BlackWins),
        ("1/2", "1/2" | "") | ("½", "½" | "") | ("0.5", "0.5") => Some(GameResult::Draw),
        _ => None,
    }
}

/// The result that `text` starts with, if it is typed like `1 - 0`, and its length.
pub(crate) fn spaced_result(text: &str) -> Option<(GameResult, usize)> {
    const SCORES: [&str; 4] = ["1/2", "½", "1", "0"];
    fn skip_score(text: &str) -> Option<&str> {
        SCORES.iter().find_map(|score| text.strip_prefix(score))
    }
    let rest = skip_score(text)?.strip_prefix(' ')?.strip_prefix(is_link)?.strip_prefix(' ')?;
    let rest = skip_score(rest).filter(|rest| rest.starts_with(is_blank))?;
    let length = text.len() - rest.len();
    Some((result(&text[..length])?, length))
}

/// Longer spellings come first, so that the first one that ends a word is the whole glyph.
const GLYPHS: [(&str, u8); 36] = [
    ("=/∞", 44),
    ("=∞", 44),
    ("inf", 13),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("⨀", 22),
    ("⟳", 32),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("∆", 140),
    ("⌓", 142),
    ("+/=", 14),
    ("=/+", 15),
    ("+/-", 16),
    ("-/+", 17),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("+=", 14),
    ("=+", 15),
    ("+-", 18),
    ("-+", 19),
    ("!", 1),
    ("?", 2),
    ("‼", 3),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("⩲", 14),
    ("⩱", 15),
    ("±", 16),
    ("∓", 17),
];

/// What a word among the moves says. It may say nothing, like `e.p.`.
#[derive(Default)]
pub(crate) struct Word {
    pub(crate) action: Option<Action>,
    pub(crate) nags: Vec<Nag>,
}

pub(crate) enum Action {
    Play(Move),
    Pass,
}

/// Reads a word that plain SAN does not cover.
pub(crate) fn word(position: &Position, text: &str) -> Result<Word, SanError> {
    let plain = plain(text);
    let (core, nags) = split_glyphs(&plain);
    let action = match core {
        "" | "+" | "++" | "#" => None,
        "N" => return Ok(Word { action: None, nags: [vec![Nag::NOVELTY], nags].concat() }),
        _ if is_null_move(core) => Some(Action::Pass),
        _ => Some(Action::Play(position.parse_san(core)?)),
    };
    Ok(Word { action, nags })
}

/// Reads a move, whatever glyphs follow it.
pub(crate) fn annotated_move(position: &Position, text: &str) -> Result<Move, SanError> {
    position.parse_san(split_glyphs(&plain(text)).0)
}

/// Whether `text` has the shape of a move, legal or not.
pub(crate) fn resembles_move(text: &str) -> bool {
    let plain = plain(text);
    let core = split_glyphs(&plain).0.trim_end_matches(['+', '#']);
    let has_square =
        core.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
    is_null_move(core)
        || ["O-O", "0-0"].iter().any(|castling| core.starts_with(castling))
        || has_square
            && core.len() <= 8
            && core.chars().all(|c| "KQRBNPabcdefgh12345678x:-=".contains(c))
}

fn is_null_move(text: &str) -> bool {
    matches!(text, "--" | "Z0" | "0000" | "@@@@")
}

/// Replaces figurines and typographic signs, and drops marks that add nothing.
fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !matches!(byte, b'(' | b')' | b'.' | b'p')) {
        return text.into();
    }
    let letters = text.chars().filter_map(|c| match c {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' | '(' | ')' => None,
        '×' => Some('x'),
        '†' => Some('+'),
        _ if DASHES.contains(&c) => Some('-'),
        _ => Some(c),
    });
    let plain = letters.collect::<String>().replace("e.p.", "").replace("e.p", "");
    let plain = plain.trim_end_matches('.');
    plain.strip_suffix("ep").unwrap_or(plain).to_owned().into()
}

fn split_glyphs(mut text: &str) -> (&str, Vec<Nag>) {
    let mut nags = Vec::new();
    // The check mark may stand after the grade, as in `Qh5!+`.
    text = text.strip_suffix(['+', '#']).filter(|rest| rest.ends_with(['!', '?'])).unwrap_or(text);
    while let Some((rest, nag)) =
        GLYPHS.iter().find_map(|&(glyph, nag)| Some((text.strip_suffix(glyph)?, Nag(nag))))
    {
        nags.push(nag);
        text = rest;
    }
    nags.reverse();
    (text, nags)
}

/// Appends `text` in double quotes, as tag values and EPD strings have them.
pub(crate) fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') {
            out.push('\\');
        }
        out.push(c);
    }
    out.push('"');
}

/// Undoes `\"` and `\\`. Any other backslash is itself, as in a Windows path.
pub(crate) fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    plain
}

/// The offsets of the quotes in `text` that no backslash escapes.
pub(crate) fn unescaped_quotes(text: &str) -> impl Iterator<Item = usize> {
    let mut escaped = false;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_quote = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        is_quote.then_some(at)
    })
}
