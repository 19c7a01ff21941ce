//! The report's drawings. Each has only a few elements, since a report may hold thousands.

use std::fmt::{self, Formatter};

use tabiya_board::{Color, Move, Position, Role, Square};

use crate::judgement::Judgement;
use crate::review::Review;

const WIDTH: f64 = 900.0;

/// The board from the mover's side, with an arrow for each move in its CSS class.
pub(super) fn diagram(
    f: &mut Formatter<'_>,
    position: &Position,
    arrows: [(Move, &str); 2],
) -> fmt::Result {
    let centre = |square: Square| {
        let (file, rank) = (square.file() as i32, square.rank() as i32);
        let is_white = position.side_to_move() == Color::White;
        let (column, row) = if is_white { (file, 7 - rank) } else { (7 - file, rank) };
        (10 * column + 5, 10 * row + 5)
    };
    write!(f, r#"<svg class="board" viewBox="0 0 80 80" role="img" aria-label="{position}">"#)?;
    for (color, class) in [(Color::White, "white"), (Color::Black, "black")] {
        let (mut xs, mut ys, mut glyphs) = (Vec::new(), Vec::new(), String::new());
        for (role, glyph) in Role::ALL.into_iter().zip("♟♞♝♜♛♚".chars()) {
            for (x, y) in position.pieces(color, role).into_iter().map(centre) {
                xs.push(x.to_string());
                ys.push(format!("{}.6", y + 3));
                glyphs.push(glyph);
            }
        }
        write!(
            f,
            r#"<text class="{class}" x="{}" y="{}">{glyphs}</text>"#,
            xs.join(" "),
            ys.join(" ")
        )?;
    }
    for (mv, class) in arrows {
        let ((x, y), (to_x, to_y)) = (centre(mv.from()), centre(mv.to()));
        let back = f64::from(y - to_y).atan2(f64::from(x - to_x));
        write!(f, r#"<path class="{class}" d="M{x} {y}L{to_x} {to_y}"#)?;
        for (sin, cos) in [back - 0.5, back + 0.5].map(f64::sin_cos) {
            write!(f, "M{to_x} {to_y}l{:.1} {:.1}", 3.5 * cos, 3.5 * sin)?;
        }
        f.write_str(r#""/>"#)?;
    }
    f.write_str("</svg>")
}

/// White's expected points through a game, with a dot on each bad move.
pub(super) fn graph(f: &mut Formatter<'_>, review: &Review) -> fmt::Result {
    const HEIGHT: f64 = 140.0;
    let point = |index: usize| {
        let x = WIDTH * index as f64 / review.moves().len().max(1) as f64;
        (x, HEIGHT * (1.0 - review.positions()[index].white_points()))
    };
    write!(
        f,
        r#"<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="White's chances, move by move">"#
    )?;
    write!(
        f,
        r##"<path fill="#777" d="M0 0H{WIDTH}V{HEIGHT}H0z"/><path fill="#f0ede8" d="M0 {HEIGHT}"##
    )?;
    for (x, y) in (0..review.positions().len()).map(point) {
        write!(f, " {x:.0} {y:.0}")?;
    }
    write!(f, r##"H{WIDTH}V{HEIGHT}z"/><path stroke="#aaa" d="M0 {}H{WIDTH}"/>"##, HEIGHT / 2.0)?;
    for (index, played) in review.moves().iter().enumerate() {
        if let Some((colour, radius)) = played.judgement.map(Judgement::dot) {
            let (x, y) = point(index + 1);
            write!(
                f,
                r#"<circle cx="{x:.0}" cy="{y:.0}" r="{radius}" fill="{colour}" stroke="white"/>"#
            )?;
        }
    }
    f.write_str("</svg>\n")
}

/// A dot for each accuracy, and a line through the mean of each with those just before it.
pub(super) fn trend(f: &mut Formatter<'_>, accuracies: &[f64]) -> fmt::Result {
    const LEFT: f64 = 36.0;
    let x = |index: usize| LEFT + (WIDTH - LEFT) * (index as f64 + 0.5) / accuracies.len() as f64;
    let y = |accuracy: f64| 190.0 - 1.8 * accuracy;
    write!(
        f,
        r#"<svg class="chart" viewBox="0 0 {WIDTH} 200" role="img" aria-label="Accuracy, game by game">"#
    )?;
    for level in [0.0, 25.0, 50.0, 75.0, 100.0] {
        write!(f, r##"<path stroke="#ddd" d="M{LEFT} {}H{WIDTH}"/>"##, y(level))?;
        write!(f, r#"<text x="28" y="{}" text-anchor="end">{level}</text>"#, y(level) + 4.0)?;
    }
    f.write_str(r##"<path stroke="#999" stroke-width="5" stroke-linecap="round" d=""##)?;
    for (index, &accuracy) in accuracies.iter().enumerate() {
        write!(f, "M{:.1} {:.0}h0", x(index), y(accuracy))?;
    }
    f.write_str(r##""/><polyline fill="none" stroke="#1f56b5" stroke-width="2" points=""##)?;
    let width = (accuracies.len() / 10).clamp(5, 100);
    for index in 0..accuracies.len() {
        let recent = &accuracies[(index + 1).saturating_sub(width)..=index];
        write!(f, "{:.1},{:.1} ", x(index), y(recent.iter().sum::<f64>() / recent.len() as f64))?;
    }
    f.write_str("\"/></svg>\n")
}
