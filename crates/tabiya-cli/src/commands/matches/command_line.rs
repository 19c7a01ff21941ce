//! The words that describe a match: as typed, as another runner takes them, or as a PGN file recorded them.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Parser;
use clap::error::ErrorKind;

use super::args::Args;
use super::fastchess::translate;
use crate::output::message;

/// Consent is given for one run, so these are not recorded.
const CONSENTS: [&str; 2] = ["--force", "--allow-rebuilt"];

/// The program's arguments, with a command line of fastchess or cutechess-cli in our own spelling.
pub(crate) fn arguments() -> Result<Vec<OsString>, clap::Error> {
    let mut all: Vec<_> = env::args_os().collect();
    if all.get(1).is_some_and(|word| word == "match")
        && let Some(words) = typed()
    {
        let bad = |error| clap::Error::raw(ErrorKind::InvalidValue, format!("{error}\n"));
        all.splice(2.., translate(&words).map_err(bad)?.into_iter().map(Into::into));
    }
    Ok(all)
}

/// The words after `tabiya match`, if all are text.
fn typed() -> Option<Vec<String>> {
    env::args_os().skip(2).map(|word| word.into_string().ok()).collect()
}

/// The arguments of this run in our spelling, or none if they are not text.
pub(super) fn current() -> Vec<String> {
    typed().and_then(|words| translate(&words).ok()).unwrap_or_default()
}

/// The part of a command that its PGN file keeps.
pub(super) fn to_record(words: &[String]) -> Vec<String> {
    words.iter().filter(|word| !CONSENTS.contains(&word.as_str())).cloned().collect()
}

/// The command that `pgn` recorded, followed by this run's other arguments. Moves to the folder where that
/// command ran, if its `--pgn` tells.
pub(super) fn resume(pgn: &Path) -> anyhow::Result<(Args, Vec<String>)> {
    #[derive(Parser)]
    #[command(no_binary_name = true, args_override_self = true)]
    struct Recorded {
        #[command(flatten)]
        args: Args,
    }

    let name = || pgn.display().to_string();
    let mut words = tabiya_arena::recorded_command(pgn).with_context(name)?;
    let absolute = pgn.canonicalize().with_context(name)?;
    if let Some(folder) =
        take(&mut words.clone(), "--pgn").and_then(|as_typed| base(&absolute, &as_typed))
    {
        env::set_current_dir(folder)?;
    }
    let mut own = current();
    take(&mut own, "--resume");
    words.extend(own);
    message(format_args!(
        "resuming tabiya match {}",
        words.join(" ").replace(char::is_control, " ")
    ));

    let mut args =
        Recorded::try_parse_from(&words).context("the recorded command is refused")?.args;
    args.pgn = Some(absolute);
    Ok((args, words))
}

/// Removes an option from `words`, and returns its value.
fn take(words: &mut Vec<String>, option: &str) -> Option<String> {
    let index = words.iter().rposition(|word| word.split('=').next() == Some(option))?;
    match words.remove(index).split_once('=') {
        Some((_, value)) => Some(value.to_owned()),
        None => (index < words.len()).then(|| words.remove(index)),
    }
}

/// The folder from which `relative` leads to `file`.
fn base<'a>(file: &'a Path, relative: &str) -> Option<&'a Path> {
    let relative: PathBuf =
        Path::new(relative).components().filter(|c| c.as_os_str() != ".").collect();
    let is_tail = relative.is_relative() && file.ends_with(&relative);
    file.ancestors().nth(relative.components().count()).filter(|_| is_tail)
}
