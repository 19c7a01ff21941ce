//! Options that change nothing here. They are declared, since many clients refuse to send any other.

use tabiya_protocol::{OptionSpec, OptionValue};

use crate::console::Console;

/// The options, in groups that have one answer.
fn groups() -> [(Vec<OptionSpec>, &'static str); 4] {
    let online_checks = [
        "LiveBook Lichess Games",
        "LiveBook Lichess Masters",
        "LiveBook ChessDB",
        "ChessDB Tablebase",
        "Lichess Tablebase",
        "ChessDB Contribute",
    ];
    let mut online = vec![
        OptionSpec::text("LiveBook Proxy Url", ""),
        OptionSpec::text("LiveBook Lichess Player", ""),
        OptionSpec::combo("LiveBook Lichess Player Color", "White", &["White", "Black", "Both"]),
        OptionSpec::spin("LiveBook Depth", 255, 1..=255),
    ];
    online.extend(online_checks.map(|name| OptionSpec::check(name, false)));
    let green = ["(CTG) Book 1 Only Green", "(CTG) Book 2 Only Green"];
    [
        (online, "online books and tablebases are not supported"),
        (
            green.map(|name| OptionSpec::check(name, true)).into(),
            "ChessBase's CTG books are not supported",
        ),
        (vec![OptionSpec::text("NumaPolicy", "auto")], "the operating system places the threads"),
        (
            vec![OptionSpec::check("Concurrent Experience", false)],
            "any number of engines can always share one Experience File",
        ),
    ]
}

pub(super) fn options() -> impl Iterator<Item = OptionSpec> {
    groups().into_iter().flat_map(|(options, _)| options)
}

/// Says why, if `name` is one of these options and `value` asks for something.
pub(super) fn answer(name: &str, value: &OptionValue, console: &mut Console) {
    for (options, reason) in groups() {
        if options.iter().any(|option| option.name == name && option.default_value() != *value) {
            console.say(format_args!("{name} is ignored: {reason}"));
        }
    }
}
