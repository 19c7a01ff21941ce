use std::fs;
use std::ops::Range;
use std::path::Path;

use tabiya_board::GameResult::{BlackWins, Draw, WhiteWins};
use tabiya_eval::Score;
use tabiya_hce::Weights;
use tabiya_pgn::Input;
use tabiya_train::label::{Effort, Positions, Teacher, label};
use tabiya_train::shard::ShardSet;
use tabiya_train::{Player, Progress, Run, RunError};
use tempfile::tempdir;

use crate::support::records;

const GAMES: &str = "1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 Ke7 1-0\n\n1. f3 d5 1/2-1/2\n\n1. c4 c5 *";

/// The positions of `text` in shards of two or more, and the faults that were reported.
fn collect(text: &str, wanted: Range<u64>) -> (Positions, Vec<String>) {
    let mut positions = Positions::new(2, wanted).unwrap();
    let mut faults = Vec::new();
    positions.add_text(Input::new(text.as_bytes()), &mut |f| faults.push(f.to_string())).unwrap();
    (positions, faults)
}

fn score(positions: &Positions, folder: &Path) -> Result<Progress, RunError> {
    let teacher = Teacher::Own(Player::hce(Weights::default()));
    label(positions, &teacher, Effort::Depth(3), &Run::new(folder, positions.shards()), &|_| {})
}

#[test]
fn each_position_is_scored_once_and_joined_with_its_first_result() {
    let (positions, faults) = collect(GAMES, 0..u64::MAX);
    assert_eq!((positions.count(), positions.duplicates(), positions.shards()), (7, 3, 0..2));
    assert!(matches!(&faults[..], [fault] if fault.contains("game 2")), "{faults:?}");

    let folder = tempdir().unwrap();
    score(&positions, folder.path()).unwrap();
    let records = records(folder.path());
    let results: Vec<_> = records.iter().map(|record| record.result).collect();
    assert_eq!(results, [&[Some(BlackWins); 4][..], &[Some(Draw), None, None]].concat());
    let joined: Vec<_> = records.iter().map(|record| record.same_game).collect();
    assert_eq!(joined, [false, true, true, true, false, false, true]);
    let mate = records[3].start().parse_san("Qh4#").unwrap();
    assert_eq!(records[3].plies(), [(mate, Some(Score::mate_in(1)))]);

    let mut again = Positions::new(2, 0..u64::MAX).unwrap();
    again.add_shards(&ShardSet::open(&[folder.path()]).unwrap()).unwrap();
    assert_eq!(score(&again, folder.path()).unwrap().skipped, 2);
}

#[test]
fn a_shard_made_alone_is_the_same_and_other_sources_are_refused() {
    let (whole, part) = (tempdir().unwrap(), tempdir().unwrap());
    score(&collect(GAMES, 0..u64::MAX).0, whole.path()).unwrap();
    assert_eq!(score(&collect(GAMES, 1..9).0, part.path()).unwrap().written, 1);
    let [a, b] = [&whole, &part].map(|folder| fs::read(folder.path().join("00000001.shard")));
    assert_eq!(a.unwrap(), b.unwrap());

    let other = GAMES.replace("1/2-1/2", "1-0");
    let message = score(&collect(&other, 0..9).0, whole.path()).unwrap_err().to_string();
    assert!(message.contains("was made with source 7 positions"), "{message}");
}

#[test]
fn results_are_read_as_tuners_write_them() {
    let endings = [
        ("c9 \"1-0\";", Some(WhiteWins)),
        ("bm Kd2; c1 \"1/2-1/2\";", Some(Draw)),
        ("0 1 [0.0]", Some(BlackWins)),
        ("[0.5]", Some(Draw)),
        ("0 1 | -20 | 1.0", Some(WhiteWins)),
        ("0 1; 0-1", Some(BlackWins)),
        ("id \"1-0\"; ce 1;", None),
    ];
    for (ending, result) in endings {
        let folder = tempdir().unwrap();
        let (positions, faults) = collect(&format!("4k3/8/8/8/8/8/P7/4K3 w - - {ending}"), 0..1);
        assert_eq!(faults, [""; 0]);
        score(&positions, folder.path()).unwrap();
        assert_eq!(records(folder.path())[0].result, result, "{ending}");
    }
}

#[cfg(unix)]
mod uci {
    use tabiya_board::Position;
    use tabiya_protocol::Launch;
    use tabiya_train::label::Engine;

    use super::*;

    fn ask(reply: &str, folder: &Path) -> Result<Progress, RunError> {
        ask_about(&Position::start().to_string(), reply, folder)
    }

    /// Labels `epd` with a program that answers `go depth 5` with `reply`.
    fn ask_about(epd: &str, reply: &str, folder: &Path) -> Result<Progress, RunError> {
        let script = r#"while read -r line; do case $line in
            uci) echo "id name Parrot"; echo uciok;; isready) echo readyok;;
            "go depth 5") printf "$0\n";; esac; done"#;
        let mut launch = Launch::new("sh");
        launch.arguments = ["-c", script, reply].map(Into::into).to_vec();
        let (positions, _) = collect(epd, 0..1);
        let teacher = Teacher::Uci(Engine::new(launch));
        label(&positions, &teacher, Effort::Depth(5), &Run::new(folder, 0..1), &|_| {})
    }

    #[test]
    fn a_program_gives_the_move_and_score() {
        let folder = tempdir().unwrap();
        ask(r"info depth 5 score cp -77 pv h2h4\nbestmove h2h4", folder.path()).unwrap();
        let record = &records(folder.path())[0];
        assert_eq!(
            record.plies(),
            [(record.start().parse_san("h4").unwrap(), Some(Score::cp(-77)))]
        );
    }

    #[test]
    fn a_program_without_chess960_scores_the_other_positions() {
        let folder = tempdir().unwrap();
        let epd = format!("4k3/8/8/8/8/8/7P/1R2K3 w B -\n{}", Position::start());
        ask_about(&epd, r"info score cp 1 pv h2h4\nbestmove h2h4", folder.path()).unwrap();
        let scored: Vec<_> = records(folder.path()).iter().map(|record| *record.start()).collect();
        assert_eq!(scored, [Position::start()]);
    }

    #[test]
    fn a_program_that_cheats_or_gives_no_scores_leaves_no_shard() {
        let folder = tempdir().unwrap();
        for (reply, cause) in [("bestmove e2e5", "e2e5"), ("bestmove e2e4", "scored none")] {
            let message = ask(reply, folder.path()).unwrap_err().to_string();
            assert!(message.starts_with("shard 0: ") && message.contains(cause), "{message}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
