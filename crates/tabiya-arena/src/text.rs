//! Other people's text: showing it safely, and keeping its words apart.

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

/// Splits at spaces outside quotes. Unlike a shell, it keeps the backslashes of Windows paths.
pub(crate) fn split_words(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match (quote, character) {
            (None, '"' | '\'') => (quote, word) = (Some(character), word.or(Some(String::new()))),
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            (Some(open), _) if open == character => quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// The text that [`split_words`] turns back into `words`.
pub(crate) fn join_words(words: impl Iterator<Item = String>) -> String {
    let quote = |word: String| {
        let is_special = |c: char| c.is_whitespace() || matches!(c, '"' | '\'');
        if word.is_empty() || word.contains(is_special) {
            format!("'{}'", word.replace('\'', r#"'"'"'"#))
        } else {
            word
        }
    };
    words.map(quote).collect::<Vec<_>>().join(" ")
}
