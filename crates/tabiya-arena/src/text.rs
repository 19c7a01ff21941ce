//! Keeping other people's text harmless in terminals and images.

/// The most characters of a name or an engine's output that are shown.
const MAX_SHOWN: usize = 200;

/// `text` on one line of bounded length, without the characters that terminals obey or XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let harmful = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let mut characters = text.chars().map(|c| if harmful(c) { ' ' } else { c });
    let mut shown: String = characters.by_ref().take(MAX_SHOWN).collect();
    if characters.next().is_some() {
        shown.push_str("...");
    }
    shown
}
