//! Repertoires, and the drill's choices and schedule.

use tabiya_board::{Color, Game};
use tabiya_book::{
    BookBuilder, Drill, PolyglotBuilder, PolyglotOptions, Progress, Repertoire, Step,
};

use crate::{explorer, game, plies};

fn repertoire(pgn: &str) -> Repertoire {
    let mut repertoire = Repertoire::default();
    repertoire.add(&pgn.parse().unwrap());
    repertoire
}

/// How many of 400 lines begin with 1. d4.
fn d4_count(repertoire: &Repertoire, progress: &Progress) -> usize {
    let (drill, d4) = (Drill::new(repertoire, Color::Black), Step::Reply(game("d4").moves()[0]));
    (0..400).filter(|&seed| drill.step(&Game::default(), progress, seed) == d4).count()
}

fn answer(drill: &Drill<'_>, line: &str, san: &str, progress: &mut Progress) -> bool {
    let position = *game(line).position();
    drill.answer(&position, position.parse_san(san).unwrap(), progress).is_right
}

#[test]
fn replies_come_as_often_as_in_the_games() {
    let mut games = vec!["1. e4 c5 *"; 9];
    games.push("1. d4 d5 *");
    let explorer = explorer(&games, None);
    let written = explorer.tree(&Game::default(), &plies(2)).to_pgn()[0].to_string();
    let annotated = repertoire(&written.replace('{', "{My note. "));
    assert!((25..55).contains(&d4_count(&annotated, &Progress::default())));

    let mut plain = repertoire("1. e4 {3 games, all lost} (1. d4 d5) 1... c5 *");
    assert!((170..230).contains(&d4_count(&plain, &Progress::default())));
    plain.weigh_by(&explorer);
    assert!((25..55).contains(&d4_count(&plain, &Progress::default())));
}

#[test]
fn a_missed_position_returns_at_growing_gaps_until_it_is_known() {
    let lines = repertoire("1. e4 {99 games, 99%} (1. d4 {1 game, 1%} d5 2. c4 e6) 1... c5 *");
    let (drill, mut progress) = (Drill::new(&lines, Color::Black), Progress::default());
    assert!(!answer(&drill, "d4 d5 c4", "c6", &mut progress));
    assert!(answer(&drill, "d4 d5 c4", "e6", &mut progress));
    for gap in [0, 10, 40] {
        assert_eq!(drill.summary(&progress).missed, 1);
        for done in 0..gap {
            assert!(done + 1 < gap || d4_count(&lines, &progress) < 20);
            answer(&drill, "e4", "c5", &mut progress);
        }
        assert_eq!(d4_count(&lines, &progress), 400);
        answer(&drill, "d4 d5 c4", "e6", &mut progress);
    }
    let it = drill.summary(&progress);
    assert_eq!([it.positions, it.new, it.missed, it.known], [3, 1, 0, 2]);
}

#[test]
fn mistakes_are_for_the_other_side_and_lines_end() {
    let lines =
        repertoire("1. Nf3 Nf6 (1... f6? 2. e4) (1... h6) 2. Ng1 (2. Ng5? h6 3. Nf3) 2... Ng8 *");
    let (drill, mut progress) = (Drill::new(&lines, Color::White), Progress::default());
    let step = |line, seed| drill.step(&game(line), &Progress::default(), seed);
    let replies = (0..40).map(|seed| step("Nf3", seed)).collect::<Vec<_>>();
    let is_played = |line| replies.contains(&Step::Reply(game(line).moves()[1]));
    assert_eq!(["Nf3 Nf6", "Nf3 f6", "Nf3 h6"].map(is_played), [true, true, false]);
    assert_eq!([step("Nf3 f6 e4", 0), step("Nf3 Nf6 Ng1 Ng8", 0)], [Step::End; 2]);
    assert!(!answer(&drill, "Nf3 Nf6", "Ng5", &mut progress));
    assert_eq!(drill.summary(&progress).positions, 3);
    assert_eq!(Drill::new(&repertoire("1. e4 *"), Color::Black).start(&progress, 0), None);
}

#[test]
fn giving_up_shows_the_move_and_is_a_miss() {
    let (lines, line) = (repertoire("1. e4 {[%cal Gd2d4] Takes the centre.} *"), game("e4"));
    let (drill, mut progress) = (Drill::new(&lines, Color::White), Progress::default());
    assert_eq!(drill.reveal(line.start(), &mut progress), line.moves());
    assert_eq!(drill.summary(&progress).missed, 1);
    assert_eq!(lines.comment(line.start(), line.moves()[0]), Some("Takes the centre."));
}

#[test]
fn a_book_or_a_study_tells_its_side() {
    for side in Color::ALL {
        let mut options = PolyglotOptions::default();
        options.side = Some(side);
        let mut builder = BookBuilder::Polyglot(PolyglotBuilder::new(options));
        builder.add_repertoire(&"1. e4 e5 (1... c5) 2. Nf3 Nc6 *".parse().unwrap());
        let lines = Repertoire::of_book(&builder.build().unwrap());
        assert_eq!(lines.side(), side);
        assert_eq!(Drill::new(&lines, side).summary(&Progress::default()).positions, 2);
    }
    assert_eq!(repertoire("1. e4 e5 2. Nf3 *").side(), Color::White);
    assert_eq!(repertoire("1. e4 e5 *").side(), Color::Black);
    assert_eq!(repertoire("[Orientation \"white\"] 1. e4 e5 *").side(), Color::White);
}

#[test]
fn stored_progress_opens_whole_and_a_newer_version_is_refused() {
    let text = include_str!("../../../../fixtures/drill-progress-v1.json");
    let progress: Progress = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&progress).unwrap(), text.trim());
    let lines = repertoire("1. e4 *");
    assert_eq!(Drill::new(&lines, Color::White).summary(&progress).missed, 1);

    let newer = text.replace("\"version\":1", "\"version\":2");
    assert!(
        serde_json::from_str::<Progress>(&newer).unwrap_err().to_string().contains("version 2")
    );
}
