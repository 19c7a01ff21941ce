//! Accuracy over all games, cut in several ways.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use tabiya_board::{Color, Position, Role};

use super::drawing;
use super::html::Text;
use crate::judgement::Judgement;
use crate::review::Review;

const MAX_OPENINGS: usize = 15;
const OPENING_PLIES: usize = 2;
const PHASES: [&str; 3] = ["Opening", "Middlegame", "Endgame"];
/// The seconds from which each band of the clock starts.
const CLOCK_BANDS: [(u64, &str); 6] = [
    (900, "15 minutes or more"),
    (300, "5 to 15 minutes"),
    (120, "2 to 5 minutes"),
    (30, "30 seconds to 2 minutes"),
    (10, "10 to 30 seconds"),
    (0, "Under 10 seconds"),
];

/// Sums over some games, or over some moves.
#[derive(Clone, Copy, Debug, Default)]
struct Group {
    count: usize,
    accuracy: f64,
    moves: usize,
    /// In the order of [`Judgement::ALL`].
    errors: [usize; 3],
}

impl Group {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.accuracy += other.accuracy;
        self.moves += other.moves;
        self.errors = [0, 1, 2].map(|grade| self.errors[grade] + other.errors[grade]);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Statistics {
    /// Each game's date and accuracy.
    dated: Vec<(String, f64)>,
    months: BTreeMap<String, Group>,
    colours: [Group; 2],
    openings: BTreeMap<String, Group>,
    phases: [Group; PHASES.len()],
    clocks: [Group; CLOCK_BANDS.len()],
}

impl Statistics {
    pub(super) fn add(&mut self, review: &Review, side: Color) {
        let summary = review.summary(side);
        let Some(accuracy) = summary.accuracy else { return };
        let errors = [summary.inaccuracies, summary.mistakes, summary.blunders];
        let game = Group { count: 1, accuracy, moves: summary.moves, errors };
        let date = review.tag("UTCDate").or(review.tag("Date")).unwrap_or_default();
        self.dated
            .push((format!("{date} {}", review.tag("UTCTime").unwrap_or_default()), accuracy));
        if let Some(month) = date.get(..7) {
            self.months.entry(month.trim_end_matches(['.', '?']).to_owned()).or_default().add(game);
        }
        self.colours[side as usize].add(game);
        let line = &review.game().line;
        let first_moves: Vec<_> = line.moves().take(OPENING_PLIES).collect();
        if let (true, Ok(text)) =
            (*line.start() == Position::start(), line.start().san_line(&first_moves))
        {
            self.openings.entry(format!("{text} as {}", name(side))).or_default().add(game);
        }

        for (index, played) in review.moves().iter().enumerate() {
            if played.mover != side || played.mv.is_none() {
                continue;
            }
            let errors = Judgement::ALL.map(|grade| usize::from(played.judgement == Some(grade)));
            let one = Group { count: 1, accuracy: played.accuracy(), moves: 1, errors };
            self.phases[phase(&review.positions()[index].position)].add(one);
            let seconds = line.plies()[index].notes().clock.map(|clock| clock.as_secs());
            if let Some(band) = CLOCK_BANDS.iter().position(|&(least, _)| seconds >= Some(least)) {
                self.clocks[band].add(one);
            }
        }
    }
}

fn name(side: Color) -> &'static str {
    if side == Color::White { "White" } else { "Black" }
}

/// An index into [`PHASES`].
fn phase(position: &Position) -> usize {
    let roles = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
    match roles.into_iter().map(|role| position.by_role(role).count()).sum() {
        0..=6u32 => 2,
        11.. if position.fullmove_number() <= 12 => 0,
        _ => 1,
    }
}

impl Display for Statistics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.dated.len() > 2 {
            let mut dated: Vec<_> = self.dated.iter().collect();
            dated.sort_by_key(|(date, _)| date);
            writeln!(
                f,
                "<h2>Over time</h2>\n<p class=\"detail\">A dot for each game, from the oldest, and their moving average.</p>"
            )?;
            drawing::trend(f, &dated.iter().map(|&&(_, accuracy)| accuracy).collect::<Vec<_>>())?;
        }
        table(
            f,
            "By month",
            "Games",
            self.months.iter().map(|(month, group)| (&**month, group)).collect(),
        )?;
        table(
            f,
            "By colour",
            "Games",
            Color::ALL.map(name).into_iter().zip(&self.colours).collect(),
        )?;
        let mut openings: Vec<_> =
            self.openings.iter().map(|(moves, group)| (&**moves, group)).collect();
        openings.sort_by_key(|(_, group)| Reverse(group.count));
        openings.truncate(MAX_OPENINGS);
        table(f, "By first moves", "Games", openings)?;
        table(f, "By phase", "Moves", PHASES.into_iter().zip(&self.phases).collect())?;
        table(
            f,
            "By time left",
            "Moves",
            CLOCK_BANDS.map(|(_, name)| name).into_iter().zip(&self.clocks).collect(),
        )
    }
}

fn table(
    f: &mut Formatter<'_>,
    title: &str,
    unit: &str,
    mut rows: Vec<(&str, &Group)>,
) -> fmt::Result {
    rows.retain(|(_, group)| group.count > 0);
    if rows.is_empty() {
        return Ok(());
    }
    write!(f, "<h2>{title}</h2>\n<table><thead><tr><th><th>{unit}<th>Mean accuracy")?;
    writeln!(f, "<th>Inaccuracies<th>Mistakes<th>Blunders<th>Blunders in 100 moves<tbody>")?;
    for (name, &Group { count, accuracy, moves, errors: [inaccuracies, mistakes, blunders] }) in
        rows
    {
        let (accuracy, rate) = (accuracy / count as f64, 100.0 * blunders as f64 / moves as f64);
        write!(f, "<tr><th>{}<td>{count}<td>{accuracy:.1}", Text(name))?;
        writeln!(f, "<td>{inaccuracies}<td>{mistakes}<td>{blunders}<td>{rate:.1}")?;
    }
    writeln!(f, "</table>")
}
