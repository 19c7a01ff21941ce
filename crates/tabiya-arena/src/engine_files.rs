//! The files that make an engine what it is: its program, and those that its settings name.

use std::collections::HashMap;
use std::env::{self, consts::EXE_EXTENSION};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::player::Player;

/// The key of a player's executable.
pub(crate) const PROGRAM: &str = "program";

/// The words that mark an option, a flag or an extension as naming a file that the engine writes.
#[rustfmt::skip]
const OUTPUT_WORDS: [&str; 12] = [
    "cache", "debug", "exp", "experience", "hash", "learn", "learning", "log", "logfile", "out", "output",
    "persisted",
];

#[derive(Clone, Debug)]
pub(crate) struct EngineFile {
    /// What names it: `program`, `option.NAME` or `argN`.
    pub(crate) key: String,
    pub(crate) path: PathBuf,
    pub(crate) checksum: u32,
    stamp: Option<(u64, SystemTime)>,
}

impl EngineFile {
    /// The files of each player that exist now.
    pub(crate) fn of_players(players: &[Player]) -> Vec<Vec<Self>> {
        let mut known = HashMap::new();
        let mut read = |(key, path): (String, PathBuf)| {
            let entry = known.entry(path.clone());
            let (stamp, checksum) = *entry.or_insert_with(|| (stamp(&path), checksum(&path)));
            Some(Self { key, path, checksum: checksum?, stamp })
        };
        players.iter().map(|player| paths(player).filter_map(&mut read).collect()).collect()
    }

    pub(crate) fn has_changed(&self) -> bool {
        stamp(&self.path) != self.stamp && checksum(&self.path) != Some(self.checksum)
    }
}

/// The program, and every option or argument that may be the path of an input.
fn paths(player: &Player) -> impl Iterator<Item = (String, PathBuf)> {
    let options = player.options.iter();
    let options = options.map(|(name, value)| (format!("option.{name}"), &**name, value.trim()));
    let arguments = player.arguments.iter().enumerate().map(|(index, word)| {
        let flag = player.arguments[..index].last().filter(|word| word.starts_with('-'));
        let (label, value) = word.rsplit_once('=').unwrap_or((flag.map_or("", |flag| flag), word));
        (format!("arg{}", index + 1), label, value)
    });
    let folder = player.directory.as_deref().unwrap_or(Path::new(""));
    let inputs = options.chain(arguments).filter_map(move |(key, label, value)| {
        let path = folder.join(value);
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        (!names_output(label) && !names_output(&extension)).then_some((key, path))
    });
    locate(&player.program).map(|path| (PROGRAM.to_owned(), path)).into_iter().chain(inputs)
}

/// Whole words only, so that `Debug Log File` and `LogFile` count but `LogisticFile` does not.
fn names_output(label: &str) -> bool {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in label.chars() {
        if character.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(character.to_ascii_lowercase());
        previous = character;
    }
    spaced.split(|c: char| !c.is_alphabetic()).any(|word| OUTPUT_WORDS.contains(&word))
}

/// The file that the system would run.
fn locate(program: &Path) -> Option<PathBuf> {
    let is_path = program.components().count() > 1;
    let search_path = env::var_os("PATH").unwrap_or_default();
    let folders =
        if is_path { vec![PathBuf::new()] } else { env::split_paths(&search_path).collect() };
    let paths = folders.iter().map(|folder| folder.join(program));
    paths
        .flat_map(|path| [path.clone(), path.with_added_extension(EXE_EXTENSION)])
        .find(|path| path.is_file() && (is_path || is_executable(path)))
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = fs::metadata(path).ok()?;
    Some((file.len(), file.modified().ok()?))
}

fn checksum(path: &Path) -> Option<u32> {
    // Opening a named pipe would wait for its writer.
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    let (mut hasher, mut buffer) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(hasher.finalize()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_an_engine_writes_are_left_out() {
        let settings = [
            "option.EvalFile=a.nnue",
            "option.LogisticFile=m.json",
            "option.Experience File=e",
            "option.LogFile=l",
            "args=--net=b.nnue --log x y.log run.py",
        ];
        let player = Player::with_settings("./none", &settings, &["dir=d"]).unwrap();
        let paths: Vec<_> = paths(&player).map(|(_, path)| path).collect();
        let expected = ["a.nnue", "m.json", "b.nnue", "--log", "run.py"];
        assert_eq!(paths, expected.map(|name| Path::new("d").join(name)));
    }
}
