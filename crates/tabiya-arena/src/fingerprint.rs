//! Checksums of everything that decides how a match's games go.
//!
//! They are written into every game, so the text that is summed here is a file format. The number of
//! games, the concurrency and the SPRT are left out: they may change when a match is resumed.

use std::env::consts::EXE_EXTENSION;
use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Adjudication, Agreement, Format, JournalError, Match, Player};

const PROGRAMS: &str = "programs";

#[derive(Debug)]
pub(crate) struct Fingerprint([(&'static str, u32); 4]);

impl Fingerprint {
    pub(crate) fn of(contest: &Match) -> Self {
        let sum = |text: String| crc32fast::hash(text.as_bytes());
        let programs = contest.players.iter().map(|player| describe_program(&player.program));
        Self([
            ("engine-settings", sum(contest.players.iter().map(describe_player).collect())),
            ("openings", contest.openings.checksum()),
            ("rules", sum(describe_rules(contest))),
            (PROGRAMS, sum(programs.collect())),
        ])
    }

    /// Compares this with the text of another.
    pub(crate) fn check(&self, recorded: &str, allow_rebuilt: bool) -> Result<(), JournalError> {
        let own = self.to_string();
        let mut recorded = recorded.split(' ');
        let mut parts = self.0.iter().zip(own.split(' '));
        match parts.find(|&(_, text)| recorded.next() != Some(text)) {
            None => Ok(()),
            Some(((PROGRAMS, _), _)) if allow_rebuilt => Ok(()),
            Some(((PROGRAMS, _), _)) => Err(JournalError::Rebuilt),
            Some(((part, _), _)) => Err(JournalError::OtherSettings(part.replace('-', " "))),
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.map(|(part, sum)| format!("{part}={sum:08x}")).join(" "))
    }
}

fn describe_player(player: &Player) -> String {
    let Player { name, program: _, arguments, directory, options, limits, restart } = player;
    let directory = directory.as_deref().unwrap_or(Path::new("")).display();
    let mut text = format!("{name}\0{}\0{directory}\0{limits}\0{restart}", arguments.join("\t"));
    for (name, value) in options {
        let _ = write!(text, "\0{name}={value}");
    }
    text + "\n"
}

/// The checksum of a program's contents, or for one found through the search path, its name.
fn describe_program(program: &Path) -> String {
    let contents = || {
        let paths = [program.into(), program.with_added_extension(EXE_EXTENSION)];
        let path = paths.iter().find(|path| path.components().count() > 1 && path.is_file())?;
        let mut file = File::open(path).ok()?;
        let (mut hasher, mut buffer) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
        loop {
            match file.read(&mut buffer).ok()? {
                0 => return Some(hasher.finalize()),
                length => hasher.update(&buffer[..length]),
            }
        }
    };
    contents().map_or_else(|| format!("{}\n", program.display()), |sum| format!("{sum:08x}\n"))
}

fn describe_rules(contest: &Match) -> String {
    let Adjudication { resign, draw, draw_after, max_moves } = contest.adjudication;
    let agreement =
        |rule: Option<Agreement>| rule.map_or([0; 2], |r| [r.centipawns, r.moves.get()]);
    let ([resign_score, resign_moves], [draw_score, draw_moves]) =
        (agreement(resign), agreement(draw));
    let max_moves = max_moves.map_or(0, u32::from);
    let seeds = match contest.format {
        Format::RoundRobin => 0,
        Format::Gauntlet { seeds } => seeds,
    };
    let (chess960, margin) = (contest.chess960, contest.time_margin.as_micros());
    format!(
        "{seeds} {chess960} {margin} {resign_score}/{resign_moves} {draw_score}/{draw_moves}/{draw_after} {max_moves}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Openings;

    #[test]
    fn a_match_that_an_earlier_release_began_is_recognised() {
        let player = |own: &[&str]| Player::with_settings("augur", &["tc=1+0.01", "nodes=10"], own);
        let players =
            [player(&["name=a", "option.Hash=1", "args=--eval hce"]), player(&["name=b"])];
        let mut contest = Match::new(players.map(Result::unwrap).into());
        (contest.chess960, contest.openings) = (true, Openings::chess960().shuffled(0).shuffled(0));
        let moves = 3.try_into().unwrap();
        contest.adjudication.resign = Some(Agreement { centipawns: 400, moves });
        contest.adjudication.draw_after = 40;
        assert_eq!(
            Fingerprint::of(&contest).to_string(),
            "engine-settings=36a2cc5f openings=7ebf6d80 rules=724c4830 programs=7fd06ca2"
        );
    }
}
