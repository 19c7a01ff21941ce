//! What the engine tells an xboard client about itself.

use tabiya_protocol::OptionSpec;
use tabiya_protocol::xboard::{Feature, Reply};

use crate::settings::{ANALYSE_MODE, CHESS960, HASH, PONDER, SHOW_WDL, SYZYGY_PATH, THREADS};
use crate::state::State;

const WANTED: [&str; 10] = [
    "ping",
    "setboard",
    "playother",
    "usermove",
    "analyze",
    "exclude",
    "memory",
    "smp",
    "nps",
    "debug",
];
/// Without `sigterm=0`, xboard kills the engine straight after `quit`, before it has stored the last game.
const UNWANTED: [&str; 5] = ["colors", "draw", "name", "sigint", "sigterm"];

/// Options for which this protocol has a command of its own, or no use.
const NOT_DECLARED: [&str; 7] =
    [ANALYSE_MODE, HASH, THREADS, PONDER, CHESS960, SHOW_WDL, SYZYGY_PATH];

pub(super) fn announce(state: &mut State) {
    let flag = |name: &str, value| Feature::Number(name.into(), value);
    let text = |name: &str, value: &str| Feature::Text(name.into(), value.into());
    let mut features = vec![text("myname", &state.name), text("variants", "normal,fischerandom")];
    features.extend(state.options.has(SYZYGY_PATH).then(|| text("egt", "syzygy")));
    features.extend(WANTED.map(|name| flag(name, 1)));
    features.extend(UNWANTED.map(|name| flag(name, 0)));
    state.console.print(Reply::Features(features));

    for spec in
        state.options.specs().iter().filter(|spec| !NOT_DECLARED.contains(&spec.name.as_str()))
    {
        // python-chess ends an option's name at its first space.
        let spec = OptionSpec { name: spec.name.replace(' ', "_"), kind: spec.kind.clone() };
        state.console.print(Reply::Features(vec![Feature::Option(spec)]));
    }
    state.console.print(Reply::Features(vec![flag("done", 1)]));
}
