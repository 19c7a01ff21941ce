//! `tabiya match` as a process: its output, its exit status, and what signals do to it.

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
        uci) echo 'option name Margin type spin default 0 min 0 max 9'; echo uciok ;;
        isready) echo readyok ;;
        position) case $rest in *moves*) set -- x ${rest#*moves} ;; *) set -- x ;; esac; words=$# ;;
        go)
            if [ -e stall ]; then sleep 600 > alive; fi
            case $words in 1) move=f2f3 ;; 2) move=e7e5 ;; 3) move=g2g4 ;; *) move=d8h4 ;; esac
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
        // Openings that differ in a missing pawn or two, and all leave the fool's mate to play.
        let ranks = ["1PPPPPPP", "P1PPPPPP", "PP1PPPPP", "2PPPPPP", "PPPPPPPP"];
        let opening = |index: usize| {
            let (black, white) = (ranks[index / 5].to_lowercase(), ranks[index % 5]);
            format!("[FEN \"rnbqkbnr/{black}/8/8/8/8/{white}/RNBQKBNR w - - 0 1\"]\n\n*\n\n")
        };
        fs::write(folder.path().join("book.pgn"), (0..25).map(opening).collect::<String>())
            .unwrap();
        Self(folder)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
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
        let mut child = self.spawn(&format!("{PLAY} -n 1000000 -j 2"));
        let start = Instant::now();
        while self.game_numbers().len() < games && start.elapsed() < Duration::from_mins(2) {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", finish(child));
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
   1  a       0  482  482      4  50.0%      0   0.0%
   2  b       0    0    0      4  50.0%      0   0.0%

a against b: +2 =0 -2, Elo +0.0 +/- 481.5
LOS 50.0%
Pairs scoring 0 to 2: [0, 0, 2, 0, 0]
Games: 4, 2 distinct, 0 adjudicated
Many games repeat another move for move, which widens the error bars.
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
    folder.write("table.svg", "<svg></svg>");
    folder
        .write("repeats.pgn", "1. f3 *\n\n1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. d4 d5 *");
    for (arguments, status, text) in [
        ("Hash=1", 2, "\"Hash=1\" is not a setting"),
        ("--tc 1+x", 2, "\"x\" is not a time"),
        ("--sprt 5,-5", 2, "must rise"),
        ("--range 1-2", 2, "cannot be used with"),
        ("--svg games.pgn", 2, "must end in .svg"),
        ("--svg nowhere/table.svg", 2, "its folder does not exist"),
        ("--anchor c", 1, "\"c\" is not among the players"),
        ("--openings none.epd", 1, "cannot open none.epd"),
        ("--openings table.svg", 1, "this is an SVG drawing, not openings"),
        ("--svg table.svg", 1, "--force"),
        ("--openings book.pgn --pgn book.pgn", 1, "input"),
        ("option.Hash=1", 1, "b: there is no option \"Hash\""),
        ("option.Margin=10", 1, "b: option Margin takes a whole number from 0 to 9"),
        ("--sprt -100,0 --openings book.pgn", 0, "passed (H1 accepted)"),
        ("--sprt 0,100 --openings book.pgn", 1, "failed (H0 accepted)"),
        ("--sprt -100,0", 1, "no verdict: the games repeat"),
        ("--openings repeats.pgn", 0, "warning: repeats.pgn, line 3: the game is over"),
    ] {
        let command =
            format!("--depth 1 -n 60 --each arg=engine.sh -e sh name=a -e sh name=b {arguments}");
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
    let mut child = folder.spawn(&format!("{PLAY} -n 40 --sprt 0,100 --openings book.pgn"));
    drop(child.stdout.take());
    assert_eq!(finish(child).0, Some(1));
}

#[test]
fn the_command_lines_of_other_runners_are_translated_or_refused_by_name() {
    let folder = Folder::new();
    let engines = "-engine cmd=sh name=a option.Margin=3 -engine cmd=sh name=b st=9 tc=inf \
                   -each proto=uci arg=engine.sh tc=40/1:00+0.5 depth=2 timemargin=250";
    let (status, output) = folder.run(&format!(
        "{engines} -openings file=book.pgn format=pgn order=random -rounds 3 -games 2 -repeat \
         -concurrency 2 -sprt elo0=-5 elo1=5 alpha=0.05 beta=0.1 -resign movecount=3 score=400 \
         -draw movenumber=34 movecount=8 score=20 -pgnout file=games.pgn notation=san -recover \
         -ratinginterval 10 --json"
    ));
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &report["games"], &report["distinct"]), (Some(1), &6.into(), &6.into()));
    assert_eq!(report["head_to_head"]["los"], 0.5);
    assert_eq!(
        (&report["sprt"]["elo0"], &report["sprt"]["model"]),
        (&(-5.0).into(), &"normalized".into())
    );
    let games = folder.read("games.pgn");
    for text in [
        "[WhiteLimits \"tc=40/60+0.5 depth=2\"]",
        "[BlackLimits \"movetime=9000 depth=2\"]",
        "draw-after=0 draw-after-move=34 draw-moves=8 draw-score=20",
        "resign-moves=3 resign-one-sided=true resign-score=400",
        "option.Margin=3",
        "--time-margin=250",
    ] {
        assert!(games.contains(text), "{text}: {games}");
    }
    assert!(
        folder.run(&format!("{engines} -games 4 -repeat -pgnout cute.pgn")).1.contains("Games: 4,")
    );
    for (words, name) in [
        ("proto=xboard", "proto=xboard is not supported"),
        ("ponder", "ponder is not supported"),
        ("-tb /syzygy", "-tb: not supported"),
        ("-tournament swiss", "swiss is not supported"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "model=bayesian is not supported"),
    ] {
        let (status, output) = folder.run(&format!("{engines} {words}"));
        assert!(status == Some(2) && output.contains(name), "{output}");
    }
}

#[test]
fn a_match_resumes_from_its_file_alone_and_redraws_its_own_drawing() {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("{PLAY} -n 2 --openings book.pgn --svg t.svg")).0, Some(0));
    let elsewhere = Folder::new();
    let pgn = folder.0.path().join("games.pgn");
    for arguments in ["-n 6 --time-margin 50", "--strict"] {
        let (status, output) = elsewhere.run(&format!("--resume {} {arguments}", pgn.display()));
        assert!(status == Some(0) && output.contains("Games: 6, 6 distinct"), "{output}");
    }
    assert!(folder.read("t.svg").contains("\n6\n"));
}

#[test]
fn a_match_of_format_version_1_resumes() {
    let folder = Folder::new();
    folder.write("games.pgn", include_str!("../../../../fixtures/match-v1.pgn"));
    assert!(folder.run("--resume games.pgn").1.contains("repeat that command"));
    assert!(folder.run(&format!("{PLAY} --nodes 9")).1.contains("other engine settings"));
    for games in [4, 6] {
        let (status, output) = folder.run(&format!("{PLAY} -n {games}"));
        assert!(status == Some(0) && output.contains("resuming after"), "{output}");
    }
    assert_eq!(folder.game_numbers(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_match_of_format_version_2_resumes() {
    let folder = Folder::new();
    folder.write("games.pgn", include_str!("../../../../fixtures/match-v2.pgn"));
    // It was played by another shell and script.
    assert!(folder.run("--resume games.pgn").1.contains("has changed since"));
    let (status, output) = folder.run("--resume games.pgn -n 4 --allow-rebuilt");
    assert!(status == Some(0) && output.contains("resuming after 2 games"), "{output}");
    assert_eq!(folder.game_numbers(), [1, 2, 3, 4]);
}

#[test]
fn a_program_on_the_search_path_that_was_replaced_is_refused() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    let run = |version: &str| {
        folder.write("engine", &format!("#!/bin/sh\n# {version}{ENGINE}"));
        fs::set_permissions(folder.0.path().join("engine"), fs::Permissions::from_mode(0o755))
            .unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command
            .args("match -e engine name=a -e engine name=b --depth 1 -n 2 --pgn g.pgn".split(' '));
        command.current_dir(&folder.0).env("PATH", folder.0.path());
        finish(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    };
    assert_eq!(run("first").0, Some(0));
    let (status, output) = run("second");
    assert!(status == Some(1) && output.contains("a's program"), "{output}");
}

#[test]
fn tuning_prints_the_parameters_and_draws_their_paths() {
    let folder = Folder::new();
    // Black always wins, so every pair leaves the value where it was.
    folder.write("p.txt", "\u{feff}Margin,int,4,0,9,1,0.002\r\n");
    let (status, output) =
        folder.run("-e sh arg=engine.sh --depth 1 --spsa p.txt -n 8 --pgn games.pgn --svg p.svg");
    assert!(
        status == Some(0) && output.starts_with("Margin, int, 4, 0, 9, 1, 0.002\n8 of 8"),
        "{output}"
    );
    assert!(folder.read("p.svg").contains("Margin: 4 to 4"));
    assert!(folder.run("--resume games.pgn --json").1.starts_with("{\"games\":8,"));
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
