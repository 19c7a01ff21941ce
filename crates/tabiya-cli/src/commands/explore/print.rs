//! The explorer's tables.

use std::fmt::Display;
use std::io::{self, Write};

use tabiya_board::Color;
use tabiya_book::{Branch, Departure, Figures, ListedGame, Opening, Route, Stats, Tree, WeakLine};

const STATS_TITLES: &str = "  games   wins  draws losses  score rating  perf.  last";

fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn columns(stats: &Stats) -> String {
    let Stats { games, wins, draws, losses, .. } = stats;
    let (score, rating) = (or_dash(stats.score.map(percent)), or_dash(stats.rating));
    let (performance, year) = (or_dash(stats.performance), or_dash(stats.last_year));
    format!(
        "{games:>7} {wins:>6} {draws:>6} {losses:>6} {score:>6} {rating:>6} {performance:>6} {year:>5}"
    )
}

fn named(route: &Route, opening: Option<&Opening>) -> String {
    let line = if route.line.is_empty() { &route.fen } else { &route.line };
    opening.map_or_else(|| line.clone(), |opening| format!("{line} ({opening})"))
}

pub(super) fn tree(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    let place = named(&tree.route, tree.opening.as_ref());
    let titles = match tree.stats {
        Some(Stats { games: 0, .. }) => return writeln!(out, "No game reached {place}"),
        None if tree.moves.is_empty() => return writeln!(out, "The book has no moves for {place}"),
        Some(_) => STATS_TITLES,
        None => " weight",
    };
    // Two spaces for each ply, and room for the longest move.
    let width = 2 * depth(&tree.moves) + 5;
    writeln!(out, "{place}\n\n{:width$}  share {titles}", "move")?;
    branches(&tree.moves, 0, width, tree.opening.as_ref(), out)?;
    if let Some(stats) = &tree.stats {
        writeln!(out, "{:width$}        {}", "all", columns(stats))?;
    }
    if !tree.newest.is_empty() {
        writeln!(out, "\nNewest games:")?;
    }
    tree.newest.iter().try_for_each(|game| listed(game, out))
}

fn depth(moves: &[Branch]) -> usize {
    moves.iter().map(|branch| 1 + depth(&branch.moves)).max().unwrap_or(0)
}

fn branches(
    moves: &[Branch],
    indent: usize,
    width: usize,
    opening: Option<&Opening>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for branch in moves {
        let (share, figures) = match &branch.figures {
            link if link.is_link() => ("-".into(), format!("{:>7}", "-")),
            Figures::Book { weight } => (percent(branch.share), format!("{weight:>7}")),
            Figures::Games(stats) => (percent(branch.share), columns(stats)),
        };
        write!(out, "{:width$} {share:>6} {figures}", " ".repeat(indent) + &branch.san)?;
        if let Some(name) = branch.opening.as_ref().filter(|&name| Some(name) != opening) {
            write!(out, "  {name}")?;
        }
        writeln!(out, "{}", if branch.transposes { "  (transposes)" } else { "" })?;
        branches(&branch.moves, indent + 2, width, branch.opening.as_ref(), out)?;
    }
    Ok(())
}

fn listed(game: &ListedGame, out: &mut dyn Write) -> io::Result<()> {
    let player = |name: &Option<String>, elo: Option<u16>| {
        let name = name.as_deref().unwrap_or("?");
        elo.map_or_else(|| name.into(), |elo| format!("{name} ({elo})"))
    };
    let (white, black) = (player(&game.white, game.white_elo), player(&game.black, game.black_elo));
    let (date, san) = (or_dash(game.date.as_ref()), or_dash(game.san.as_ref()));
    write!(out, "{date:10}  {san:7} {:7}  {white} - {black}", game.result)?;
    for text in [&game.event, &game.site].into_iter().flatten() {
        write!(out, ", {text}")?;
    }
    writeln!(out)
}

pub(super) fn worst(lines: &[WeakLine], out: &mut dyn Write) -> io::Result<()> {
    if lines.is_empty() {
        return writeln!(
            out,
            "No line with enough games scores less than the player does overall."
        );
    }
    for side in Color::ALL {
        if let Some(line) = lines.iter().find(|line| line.side == side) {
            writeln!(out, "With {side} the player scores {} overall.", percent(line.overall))?;
        }
    }
    writeln!(out, "\nside  at best {STATS_TITLES}  line")?;
    for WeakLine { side, bound, stats, route, opening, .. } in lines {
        let line = named(route, opening.as_ref());
        writeln!(out, "{side} {:>7} {}  {line}", percent(*bound), columns(stats))?;
    }
    Ok(())
}

pub(super) fn departures(lines: &[Departure], side: Color, out: &mut dyn Write) -> io::Result<()> {
    if lines.is_empty() {
        return writeln!(
            out,
            "No departure found: with {side}, the player has too few games in the repertoire's lines."
        );
    }
    writeln!(
        out,
        "Where the player, with {side}, leaves the repertoire:\n\nchance {STATS_TITLES}  line"
    )?;
    for Departure { chance, stats, route, opening, is_past_end, .. } in lines {
        let (line, note) =
            (named(route, opening.as_ref()), if *is_past_end { "  (past its end)" } else { "" });
        writeln!(out, "{:>6} {}  {line}{note}", percent(*chance), columns(stats))?;
    }
    Ok(())
}
