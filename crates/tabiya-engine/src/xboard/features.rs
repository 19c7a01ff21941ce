//! What the engine tells an xboard client about itself.

use tabiya_protocol::OptionSpec;
use tabiya_protocol::xboard::{Feature, Reply};

use crate::options::{CHESS960, HASH, PONDER, SHOW_WDL, SYZYGY_PATH, THREADS};
use crate::player::Player;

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
const UNWANTED: [&str; 4] = ["colors", "draw", "name", "sigint"];

/// Options for which this protocol has a command of its own, or no use.
const NOT_DECLARED: [&str; 6] = [HASH, THREADS, PONDER, CHESS960, SHOW_WDL, SYZYGY_PATH];

pub(super) fn announce(player: &mut Player) {
    let flag = |name: &str, value| Feature::Number(name.into(), value);
    let text = |name: &str, value: &str| Feature::Text(name.into(), value.into());
    let mut features = vec![text("myname", &player.name), text("variants", "normal,fischerandom")];
    features.extend(player.options.has(SYZYGY_PATH).then(|| text("egt", "syzygy")));
    features.extend(WANTED.map(|name| flag(name, 1)));
    features.extend(UNWANTED.map(|name| flag(name, 0)));
    player.console.print(Reply::Features(features));

    for spec in
        player.options.specs().iter().filter(|spec| !NOT_DECLARED.contains(&spec.name.as_str()))
    {
        // python-chess ends an option's name at its first space.
        let spec = OptionSpec { name: spec.name.replace(' ', "_"), kind: spec.kind.clone() };
        player.console.print(Reply::Features(vec![Feature::Option(spec)]));
    }
    player.console.print(Reply::Features(vec![flag("done", 1)]));
}
