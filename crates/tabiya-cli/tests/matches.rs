//! `tabiya match` as a process: its output, its exit status, and what signals do to it.

#![cfg(unix)]

use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Plays its part in the fool's mate. While the file `stall` exists, it instead waits for a child of
/// its own, which holds `alive` open.
const ENGINE: &str = r#"
while read -r command rest; do
    case $command in
        uci) echo uciok ;;
        isready) echo readyok ;;
        position) set -- $rest; words=$# ;;
        go)
            if [ -e stall ]; then sleep 600 > alive; fi
            case $words in 1) move=f2f3 ;; 3) move=e7e5 ;; 4) move=g2g4 ;; *) move=d8h4 ;; esac
            echo "bestmove $move" ;;
        quit) exit ;;
    esac
done
"#;

const PLAY: &str = "-e sh name=a -e sh name=b --each arg=engine.sh --depth 1 --pgn games.pgn";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("engine.sh"), ENGINE).unwrap();
        Self(folder)
    }

    fn spawn(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.arg("match").args(arguments.split(' ')).current_dir(&self.0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str) -> (Option<i32>, String) {
        finish(self.spawn(arguments))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn game_numbers(&self) -> Vec<u32> {
        let number =
            |line: &str| line.strip_prefix("[GameNumber \"")?.strip_suffix("\"]")?.parse().ok();
        let mut numbers: Vec<_> = self.read("games.pgn").lines().filter_map(number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Starts an endless match and returns once it has `games` games.
    fn play_until(&self, games: usize) -> Child {
        let child = self.spawn(&format!("{PLAY} -n 1000000 -j 2"));
        let start = Instant::now();
        while self.game_numbers().len() < games && start.elapsed() < Duration::from_mins(2) {
            sleep(Duration::from_millis(5));
        }
        child
    }
}

/// The exit status, and standard output followed by standard error.
fn finish(child: Child) -> (Option<i32>, String) {
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    (status.code(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

fn signal(child: &Child, name: &str) {
    let command = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

#[test]
fn a_match_and_its_file_give_the_same_table() {
    let folder = Folder::new();
    let expected = "\
Rank  Name  Elo    +    -  games  score  oppo.  draws
   1  a       0  241  241      4  50.0%      0   0.0%
   2  b       0    0    0      4  50.0%      0   0.0%

a against b: +2 =0 -2, Elo +0.0 +/- 240.8
Pairs scoring 0 to 2: [0, 0, 2, 0, 0]
Games: 4, 2 distinct, 0 adjudicated
Many games repeat another move for move, so the error bars are too narrow.
Forfeits: none
";
    assert_eq!(folder.run(&format!("{PLAY} -n 4 --strict")), (Some(0), expected.to_owned()));
    assert_eq!(folder.run("--ratings games.pgn --svg table.svg"), (Some(0), expected.to_owned()));
    assert!(folder.read("table.svg").starts_with("<svg"));
    assert!(folder.run("--ratings games.pgn --range 2-").1.contains("a against b: +2 =0 -1"));
}

#[test]
fn the_exit_status_tells_usage_from_failure() {
    let folder = Folder::new();
    for (arguments, status, text) in [
        ("Hash=1", 2, "\"Hash=1\" is not a setting"),
        ("--tc 1+x", 2, "\"x\" is not a time"),
        ("--sprt 5,-5", 2, "must rise"),
        ("--range 1-2", 2, "cannot be used with"),
        ("--svg games.pgn", 2, "must end in .svg"),
        ("--svg nowhere/table.svg", 2, "its folder does not exist"),
        ("--anchor c", 1, "\"c\" is not among the players"),
        ("--openings none.epd", 1, "cannot open none.epd"),
        ("option.Hash=1", 0, "Not set for b: there is no option \"Hash\""),
        ("option.Hash=1 --strict", 1, "Not set for b"),
        ("--sprt -100,0", 0, "passed (H1 accepted)"),
        ("--sprt 0,100", 1, "failed (H0 accepted)"),
    ] {
        let command =
            format!("--depth 1 -n 40 --each arg=engine.sh -e sh name=a -e sh name=b {arguments}");
        let (code, output) = folder.run(&command);
        assert!(code == Some(status) && output.contains(text), "{arguments}: {code:?}, {output}");
    }
}

#[test]
fn text_that_is_in_no_game_is_noted() {
    let folder = Folder::new();
    let text = "Title\n[White \"a\"][Black \"b\"] 1. f3 1-0";
    fs::write(folder.0.path().join("titled.pgn"), text).unwrap();
    for arguments in ["--ratings titled.pgn", &format!("{PLAY} -n 2 --openings titled.pgn")] {
        let (status, output) = folder.run(arguments);
        assert!(status == Some(0) && output.contains("note: titled.pgn, line 1"), "{output}");
    }
}

#[test]
fn a_failed_test_fails_even_if_nobody_reads_the_table() {
    let folder = Folder::new();
    let mut child = folder.spawn(&format!("{PLAY} -n 40 --sprt 0,100"));
    drop(child.stdout.take());
    assert_eq!(finish(child).0, Some(1));
}

#[test]
fn kills_lose_and_repeat_no_game() {
    let folder = Folder::new();
    for _ in 0..5 {
        let mut child = folder.play_until(folder.game_numbers().len() + 5);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let total = folder.game_numbers().last().unwrap().next_multiple_of(2) + 2;
    let (status, output) = folder.run(&format!("{PLAY} -n {total}"));
    assert!(status == Some(0) && output.contains("resuming after"), "{output}");
    assert_eq!(folder.game_numbers(), (1..=total).collect::<Vec<_>>());
}

#[test]
fn no_signal_leaves_a_process_behind_and_a_polite_one_prints_the_table() {
    for name in ["INT", "TERM", "KILL"] {
        let folder = Folder::new();
        let alive = folder.0.path().join("alive");
        assert!(Command::new("mkfifo").arg(&alive).status().unwrap().success());
        let child = folder.play_until(4);
        fs::write(folder.0.path().join("stall"), "").unwrap();

        // Opening the pipe waits for an engine's child to start, and reading it for all to end.
        let pipe = fs::File::open(alive).unwrap();
        signal(&child, name);
        let (status, output) = finish(child);
        assert_eq!(std::io::read_to_string(pipe).unwrap(), "");
        if name != "KILL" {
            let games = format!("Games: {},", folder.game_numbers().len());
            assert!(
                status == Some(1) && output.contains(&games) && output.contains("Forfeits: none"),
                "{output}"
            );
        }
    }
}
