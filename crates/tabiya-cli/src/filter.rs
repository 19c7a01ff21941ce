//! The options that choose games, which every command that reads games shares.

use anyhow::ensure;
use clap::builder::{NonEmptyStringValueParser, TypedValueParser};
use tabiya_pgn::{Filter, Selection};

use crate::{Usage, output};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Selecting games")]
pub(crate) struct FilterArgs {
    /// Only this person's games: the whole name in any order and case, or the surname
    #[arg(long, value_name = "NAME", value_parser = checked("player"))]
    player: Option<String>,
    /// Only the games in which --player has this colour
    #[arg(long, value_parser = ["white", "black"], ignore_case = true)]
    side: Option<String>,
    /// Only games in which this person has White
    #[arg(long, value_name = "NAME", value_parser = checked("white"))]
    white: Option<String>,
    /// Only games in which this person has Black
    #[arg(long, value_name = "NAME", value_parser = checked("black"))]
    black: Option<String>,
    /// Only games that ended so: 1-0, 0-1, 1/2-1/2 or *, or several with commas
    #[arg(long, value_parser = checked("result"))]
    result: Vec<String>,
    /// Only games from this year, month or day on, as 2024, 2024.03 or 2024.03.31
    #[arg(long, value_name = "DATE", value_parser = checked("since"))]
    since: Option<String>,
    /// Only games up to the end of this year, month or day
    #[arg(long, value_name = "DATE", value_parser = checked("until"))]
    until: Option<String>,
    /// Only games in which both players have at least this rating
    #[arg(long, value_name = "ELO", value_parser = checked("min-elo"))]
    min_elo: Option<String>,
    /// Only games in which both players have at most this rating
    #[arg(long, value_name = "ELO", value_parser = checked("max-elo"))]
    max_elo: Option<String>,
    /// Only games whose tag NAME contains TEXT, in any case; may be repeated
    #[arg(long, value_name = "NAME=TEXT", value_parser = checked("tag"))]
    tag: Vec<String>,
    /// Only games that reach this position, by any order of moves
    #[arg(long, value_name = "FEN", value_parser = checked("position"))]
    position: Option<String>,
    #[arg(long, value_name = "MEN", value_parser = checked("material"))]
    #[arg(help = "Only games that reach this material, such as KRPvKR, with either colour")]
    material: Option<String>,
    /// Drop a game with the same moves and players as an earlier one
    #[arg(long)]
    unique: bool,
}

/// Lets clap refuse a bad value, under the name of its option.
fn checked(name: &'static str) -> impl TypedValueParser<Value = String> {
    NonEmptyStringValueParser::new().try_map(move |text| {
        ensure!(!text.trim().is_empty(), "it is blank");
        Filter::default().set(name, &text)?;
        Ok(text)
    })
}

impl FilterArgs {
    pub(crate) fn is_given(&self) -> bool {
        *self != Self::default()
    }

    pub(crate) fn filter(&self) -> anyhow::Result<Filter> {
        ensure!(self.side.is_none() || self.player.is_some(), Usage("--side needs --player"));
        self.filter_with_any_side()
    }

    /// For a command in which `--side` has a meaning without `--player` too.
    pub(crate) fn filter_with_any_side(&self) -> anyhow::Result<Filter> {
        let conditions = [
            ("player", self.player.as_slice()),
            ("side", self.side.as_slice()),
            ("white", self.white.as_slice()),
            ("black", self.black.as_slice()),
            ("result", &self.result),
            ("since", self.since.as_slice()),
            ("until", self.until.as_slice()),
            ("min-elo", self.min_elo.as_slice()),
            ("max-elo", self.max_elo.as_slice()),
            ("tag", &self.tag),
            ("position", self.position.as_slice()),
            ("material", self.material.as_slice()),
        ];
        let mut filter = Filter::default();
        for (name, values) in conditions {
            values.iter().try_for_each(|value| filter.set(name, value))?;
        }
        filter.unique = self.unique;
        Ok(filter)
    }
}

/// Tells what the user may not expect of a finished selection, and fails if it ruled out every game.
pub(crate) fn conclude(selection: &Selection) -> anyhow::Result<()> {
    for (name, names) in selection.namesakes() {
        let names = names.join("\", \"");
        output::message(format_args!("note: \"{name}\" matches several names: \"{names}\""));
    }
    match selection.repeats() {
        0 => {}
        1 => output::message("note: 1 repeated game was left out"),
        repeats => output::message(format_args!("note: {repeats} repeated games were left out")),
    }
    Ok(selection.check()?)
}
