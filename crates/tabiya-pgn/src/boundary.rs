//! Finds where games end without reading their moves.
//!
//! Only the usual layout is known here: a result ends a line, and a tag starts the next that is not
//! blank. For any other the answer is `None`, and the lexer has to find the way.

use memchr::{memchr, memchr2_iter, memmem, memrchr, memrchr2};

use crate::tag_syntax::is_well_begun;

/// The length of the moves that `text` starts with, through their result.
pub(crate) fn end_of_moves(text: &str) -> Option<usize> {
    for end in memchr2_iter(b'\n', b'"', text.as_bytes()) {
        let (moves, rest) = text.split_at(end);
        match rest.as_bytes() {
            // A command in a comment that was wrapped.
            [b'\n', b'[', b'%', ..] => {}
            [b'\n', ..] if ends_with_result(moves) => {
                return is_boundary(moves, rest).then_some(end);
            }
            [b'"', ..] | [b'\n', b'[', ..] => return None,
            _ => {}
        }
    }
    None
}

/// The length of the whole games that `text` starts with. The last is left out, as it may go on.
pub(crate) fn end_of_games(text: &str) -> Option<usize> {
    if !is_well_begun(text.trim_ascii_start()) {
        return None;
    }
    let mut ends =
        memmem::rfind_iter(text.as_bytes(), b"\n[").map(|tag| text[..tag].trim_ascii_end());
    let games = ends.find(|games| ends_with_result(games))?;
    is_boundary(games, &text[games.len()..]).then_some(games.len())
}

fn ends_with_result(text: &str) -> bool {
    let text = text.trim_end_matches(' ');
    let before = ["1-0", "0-1", "1/2-1/2", "*"].iter().find_map(|result| text.strip_suffix(result));
    before.is_some_and(|before| before.is_empty() || before.ends_with([' ', '\n']))
}

/// Whether the result that ends `before` is in no comment, tag or escaped line, and a tag follows.
fn is_boundary(before: &str, after: &str) -> bool {
    let before = before.as_bytes();
    let line = before[memrchr(b'\n', before).map_or(0, |end| end + 1)..].trim_ascii_start();
    is_well_begun(after.trim_ascii_start())
        && !matches!(line, [b'[' | b'%', ..])
        && memchr(b';', line).is_none()
        && memrchr2(b'{', b'}', before).is_none_or(|brace| before[brace] == b'}')
}
