//! Taking `[Name "value"]` apart.

use std::borrow::Cow;
use std::ops::Range;

use crate::scan::first_of;
use crate::spelling::{self, is_blank};
use crate::tags::{ROSTER, is_name_character};

/// If `text` is meant as a tag, well formed or not: the place of its name, and the offset where
/// its value's quote belongs.
#[inline(always)]
pub(crate) fn opening(text: &str) -> Option<(Range<usize>, usize)> {
    let name = skip_spaces(text.strip_prefix('[')?);
    // Names are nearly always ASCII letters, which need no decoding.
    let letters = name.bytes().position(|byte| !byte.is_ascii_alphabetic())?;
    let others = match name.as_bytes()[letters] {
        b' ' => 0,
        _ => name[letters..].find(|c| !is_name_character(c))?,
    };
    let start = text.len() - name.len();
    let (name, rest) = name.split_at(letters + others);
    let rest = skip_spaces(rest);
    let is_tag = rest.starts_with('"')
        || rest.starts_with(['“', '\''])
        || name == "FEN"
        || ROSTER.iter().any(|&(known, _)| known == name);
    (is_tag && !name.is_empty()).then(|| (start..start + name.len(), text.len() - rest.len()))
}

/// Whether `text` starts with `[Name "`.
pub(crate) fn is_well_begun(text: &str) -> bool {
    opening(text).is_some_and(|(_, quote)| text[quote..].starts_with('"'))
}

/// Splits `"value"]` into the value and what follows the bracket. Many programs escape nothing, so
/// a value ends only at a quote that a bracket follows.
#[inline(always)]
pub(crate) fn value(text: &str) -> Option<(Cow<'_, str>, &str)> {
    let text = text.strip_prefix('"')?;
    // The end to fall back on for a value like `C:\games\`.
    let mut escaped_end = None;
    let (mut at, mut has_escapes, mut escaped_at) = (0, false, None);
    loop {
        at += first_of(*b"\"\\\n", &text.as_bytes()[at..]);
        let (value, rest) = text.split_at(at);
        let is_escaped = escaped_at == Some(at);
        match rest.as_bytes().first() {
            Some(b'"') => match skip_spaces(&rest[1..]).strip_prefix(']') {
                Some(rest) if is_escaped => escaped_end = Some((value.into(), rest)),
                Some(rest) if has_escapes => return Some((spelling::unescape(value).into(), rest)),
                Some(rest) => return Some((value.into(), rest)),
                None => {}
            },
            Some(b'\\') if is_escaped => {}
            Some(b'\\') => (has_escapes, escaped_at) = (true, Some(at + 1)),
            _ => return escaped_end,
        }
        at += 1;
    }
}

#[inline(always)]
fn skip_spaces(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', ..] => text,
        [b' ', b'!'..=b'~', ..] => &text[1..],
        _ => text.trim_start_matches(|c| c != '\n' && is_blank(c)),
    }
}
