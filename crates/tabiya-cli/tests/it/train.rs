//! `tabiya datagen`, `label`, `data` and `train`, each on what the others make.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// Runs `tabiya` in `folder`, checks its exit status, and returns all that it printed.
fn tabiya(folder: &Path, arguments: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{arguments}: {text}");
    text
}

const DATAGEN: &str = "datagen --out games --nodes 50 --games 2 --shards 2";

fn with_games() -> TempDir {
    let folder = tempdir().unwrap();
    assert!(tabiya(folder.path(), DATAGEN, 0).starts_with("games: 2 shards written"));
    folder
}

fn count(folder: &Path, data: &str, name: &str) -> u64 {
    let json = tabiya(folder, &format!("data stats {data} --json"), 0);
    serde_json::from_str::<Value>(&json).unwrap()[name].as_u64().unwrap()
}

#[test]
fn datagen_resumes_and_keeps_to_its_settings() {
    let folder = with_games();
    let run = |more: &str, status| tabiya(folder.path(), &format!("{DATAGEN} {more}"), status);
    assert!(run("--first 1", 0).ends_with("1 already there\n"));
    assert!(run("--seed 9", 1).contains("was made with seed 0, not 9"));
    assert!(run("--threads 0", 2).contains("--threads"));
    assert_eq!(count(folder.path(), "games", "games"), 6);
}

#[test]
fn data_exports_calibrates_and_names_damage() {
    let folder = with_games();
    let here = folder.path();
    tabiya(here, "data export games --out bullet.bin", 0);
    let size = fs::metadata(here.join("bullet.bin")).unwrap().len();
    assert_eq!(size, 32 * count(here, "games", "trainable"));
    assert!(tabiya(here, "data export games --out bullet.bin", 1).contains("already exists"));
    assert!(tabiya(here, "data calibrate games", 0).starts_with("ChancesModel::new(["));

    assert_eq!(tabiya(here, "data verify games", 0), "2 shards sound, 0 bad\n");
    let path = here.join("games/00000000.shard");
    fs::write(&path, &fs::read(&path).unwrap()[..400]).unwrap();
    let report = tabiya(here, "data verify games", 1);
    assert!(report.ends_with("00000000.shard: the shard is cut short\n1 shards sound, 1 bad\n"));
    tabiya(here, "data export games --out partial.bin", 1);
    assert!(!here.join("partial.bin").exists());
}

#[test]
fn a_trained_network_can_be_adjusted_and_can_play() {
    let folder = with_games();
    let here = folder.path();
    let train = "train nnue games --out run --width 32 --epochs 2";
    assert!(tabiya(here, train, 0).contains("network.nnue\n"));
    assert!(tabiya(here, train, 0).contains("resuming after epoch 2 of 2"));
    tabiya(here, "train nnue games --out next --epochs 1 --start-from run/checkpoint.bin", 0);
    tabiya(
        here,
        "train nnue games --out wide --epochs 1 --start-from run/network.nnue --width 64 --king-buckets 2 --hindsight 0.5",
        0,
    );
    let refusal = tabiya(here, "train nnue games --out none --start-from run/loss.svg", 1);
    assert!(refusal.contains("loss.svg: this is an SVG drawing"), "{refusal}");
    let refusal = tabiya(here, "datagen --out none --net run/checkpoint.bin", 1);
    assert!(refusal.contains("this is a training checkpoint"), "{refusal}");

    let adjust = "data network next/network.nnue --result-share 0.5 --scale 300 --out";
    let described = tabiya(here, &format!("{adjust} new.nnue"), 0);
    assert!(described.contains("768 -> 32") && described.contains("result share 0.5, scale 300"));
    assert!(tabiya(here, &format!("{adjust} run/loss.svg"), 1).contains("already exists"));

    tabiya(here, "datagen --out more --nodes 50 --games 1 --shards 1 --net new.nnue", 0);
    assert!(tabiya(here, "data stats more", 0).contains("evaluator nnue"));
}

#[test]
fn tuned_weights_load_and_replace_no_other_file() {
    let folder = with_games();
    let here = folder.path();
    tabiya(here, "train hce games --out tuned.txt --epochs 3", 0);
    assert!(tabiya(here, &format!("{DATAGEN} --weights tuned.txt"), 1).contains("evaluator nnue"));

    fs::write(here.join("notes.txt"), "mine").unwrap();
    assert!(tabiya(here, "train hce games --out notes.txt", 1).contains("already exists"));
    assert_eq!(fs::read_to_string(here.join("notes.txt")).unwrap(), "mine");
}

#[test]
fn a_logistic_model_comes_with_its_report_and_replaces_no_other_file() {
    let folder = with_games();
    let here = folder.path();
    tabiya(here, "datagen --out more --nodes 50 --games 30 --shards 1", 0);
    let train = "train logistic games more --out run --validation 40";
    assert!(tabiya(here, train, 0).contains("of the constant's"));
    assert!(fs::read_to_string(here.join("run/curves.svg")).unwrap().starts_with("<svg"));
    tabiya(here, "datagen --out own --nodes 50 --games 1 --shards 1 --model run/model.json", 0);
    assert!(tabiya(here, "data stats own", 0).contains("evaluator logistic"));

    fs::write(here.join("run/model.json"), "{}").unwrap();
    assert!(tabiya(here, train, 1).contains("already exists"));
    assert_eq!(fs::read_to_string(here.join("run/model.json")).unwrap(), "{}");
}

#[test]
fn label_reports_a_bad_game_and_scores_the_rest() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("a.pgn"), "1. e4 Ke7 1-0\n\n1. d4 d5 0-1\n").unwrap();
    fs::write(here.join("b.epd"), "4k3/8/8/8/8/8/P7/4K3 w - - c9 \"1-0\";\n").unwrap();
    let report = tabiya(here, "label a.pgn b.epd --out first --depth 2", 1);
    assert!(report.contains("error: a.pgn, game 1, line 1"), "{report}");
    let counts = ["positions", "white_wins", "black_wins"].map(|name| count(here, "first", name));
    assert_eq!(counts, [4, 1, 1]);
    let report = tabiya(here, "label a.pgn b.epd --out first --depth 2 --allow-bad", 0);
    assert!(report.contains("warning: a.pgn, game 1, line 1"), "{report}");

    let report = tabiya(here, "label first first --out second --nodes 100", 0);
    assert!(report.contains("4 positions in 1 shards, 4 duplicates"), "{report}");
    assert!(tabiya(here, "label b.epd --out third --engine ./absent", 1).contains("absent"));
}

#[test]
fn no_output_replaces_a_users_file_unless_forced_or_ever_an_input() {
    let folder = with_games();
    let here = folder.path();
    tabiya(here, "train hce games --out mine.txt --epochs 1 --pull 0.1", 0);
    tabiya(here, "train nnue games --out run --width 32 --epochs 1", 0);
    fs::create_dir(here.join("mine")).unwrap();
    fs::copy(here.join("run/network.nnue"), here.join("mine/network.nnue")).unwrap();
    fs::write(here.join("quantised.bin"), vec![0; 49_408]).unwrap();

    let (network, shard) = ("mine/network.nnue", "games/00000000.shard");
    let import = "data import quantised.bin --width 32 --inputs plain --out";
    let refused = |command: &str, file: &str, cause: &str| {
        let before = fs::read(here.join(file)).unwrap();
        let refusal = tabiya(here, command, 1);
        assert!(refusal.contains(cause), "{command}: {refusal}");
        assert!(fs::read(here.join(file)).unwrap() == before, "{command}");
    };
    for (command, file) in [
        ("train hce games --start-from mine.txt --out mine.txt", "mine.txt"),
        ("train nnue games --start-from mine/network.nnue --out mine", network),
        ("train nnue games --start-from run/checkpoint.bin --out run", "run/checkpoint.bin"),
        ("data network mine/network.nnue --scale 99 --out mine/network.nnue", network),
        ("data export games --out games/00000000.shard", shard),
        (&format!("{import} quantised.bin"), "quantised.bin"),
    ] {
        refused(&format!("{command} --force"), file, "is also an input");
    }
    for (command, file) in [
        ("train hce games --epochs 1 --out mine.txt", "mine.txt"),
        ("train nnue games --width 32 --epochs 1 --out mine", network),
        ("data network run/network.nnue --scale 99 --out mine/network.nnue", network),
        (&format!("{import} mine/network.nnue"), network),
        ("data export games --out mine.txt", "mine.txt"),
    ] {
        refused(command, file, "already exists");
        tabiya(here, &format!("{command} --force"), 0);
    }
}

#[test]
fn a_bullet_network_is_imported_by_its_shape() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("quantised.bin"), vec![0; 98_688]).unwrap();
    let import = "data import quantised.bin --out net.nnue --width 32 --output-buckets 2 --inputs";
    let refusal = tabiya(here, &format!("{import} mirrored"), 1);
    assert!(refusal.contains("has 98688 bytes") && refusal.contains("has 49536"), "{refusal}");
    let layout = format!("[{}{}]", "0,".repeat(8), "1,".repeat(24));
    assert!(tabiya(here, &format!("{import} {layout}"), 0).contains("(768 x 2 -> 32) -> 2 x 2"));
    assert!(
        tabiya(here, "datagen --out none --net quantised.bin", 1).contains("tabiya data import")
    );
}

#[test]
fn the_loop_stops_at_its_limits_and_goes_on_from_there() {
    let folder = with_games();
    let here = folder.path();
    tabiya(here, "train nnue games --out run --width 32 --epochs 1", 0);
    let tiny = "train loop loop --start-from run/checkpoint.bin --nodes 1 --games 1 --positions 50 \
                --opening-limit 20000 --match-games 2 --match-nodes 1 --threads 1";
    let lines = || fs::read_to_string(here.join("loop/elo.txt")).unwrap().lines().count();
    assert!(tabiya(here, &format!("{tiny} --hours 0"), 0).contains("stopped in generation 1"));
    for (generations, expected) in [(1, 2), (1, 2), (2, 3)] {
        let report = tabiya(here, &format!("{tiny} --generations {generations}"), 0);
        assert!(report.contains("best.nnue: 2 x (768 -> 32)"), "{report}");
        assert_eq!(lines(), expected);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_finished_work_leaves_no_stray_file_and_fails() {
    let folder = with_games();
    let here = folder.path();
    for (arguments, out, finished) in [
        ("datagen --nodes 1 --games 1 --shards 1000000 --out more", "more", "00000000.shard"),
        ("train nnue games --width 32 --epochs 100000 --out run", "run", "network.nnue"),
    ] {
        use std::process::Stdio;
        let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.args(arguments.split(' ')).current_dir(here).stdout(Stdio::null());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        while !here.join(out).join(finished).exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && text.contains("the same command"), "{text}");
        for entry in fs::read_dir(here.join(out)).unwrap() {
            assert!(!entry.unwrap().file_name().to_string_lossy().starts_with('.'));
        }
    }
}

#[test]
fn train_human_names_games_without_ratings_and_adapts_to_a_player() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let unrated = "[White \"Ann\"]\n[Black \"Bo\"]\n\n1. e4 e5 2. Nf3 *\n\n";
    fs::write(here.join("unrated.pgn"), unrated.repeat(2)).unwrap();
    let rated =
        "[White \"Bo\"]\n[Black \"Ann\"]\n[WhiteElo \"1900\"]\n[BlackElo \"1400\"]\n\n1. d4 f5 *\n";
    fs::write(here.join("rated.pgn"), rated).unwrap();
    let train =
        |rest: &str, status| tabiya(here, &format!("train human --epochs 1 {rest}"), status);

    assert!(train("unrated.pgn --out none", 1).contains("2 games have no rating"));
    assert!(train("rated.pgn --out none --player Cy", 1).contains("Cy"));
    assert!(train("rated.pgn --out none --start-from rated.pgn", 1).contains("this is a PGN file"));
    assert!(!here.join("none").exists());

    let text = train("unrated.pgn rated.pgn --out all", 0);
    assert!(text.contains("note: 2 games left out: no rating"), "{text}");
    assert!(text.starts_with("2 positions to train on"), "{text}");
    assert!(train("unrated.pgn rated.pgn --out all", 0).contains("resuming after epoch 1 of 1"));
    assert!(train("rated.pgn --out all --start-from all/model.human --force", 1).contains("input"));

    train(
        "unrated.pgn rated.pgn --out ann --player ann --rating 1100 --start-from all/model.human",
        0,
    );
    let model = tabiya::human::Model::read(here.join("ann/model.human")).unwrap();
    assert_eq!(model.player_rating(), Some(1200.0));
}
