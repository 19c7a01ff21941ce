//! A board drawn as SVG.

use alloc::vec::Vec;
use core::fmt::{self, Display};

use crate::{Arrow, ArrowColor, Bitboard, Color, File, Move, Position, Rank, Square};

/// One drawing for each role, 100 units wide. Inner lines take `currentColor`, so that it serves
/// both sides.
const PIECES: &str = include_str!("pieces.svg");

/// The width of a square, and of the border that holds the coordinates.
const SQUARE: i32 = 100;
const BORDER: i32 = 40;

/// A picture of a position, which displays as a self-contained SVG document. A king in check is
/// marked.
///
/// ```
/// use tabiya_board::{Color, Game};
///
/// let mut game = Game::default();
/// let mv = game.play_san("e4")?;
/// let picture = game.position().svg().viewed_by(Color::Black).with_last_move(mv);
/// let document = picture.with_arrows(["Gc7c5".parse()?]).to_string();
/// assert!(document.starts_with("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Svg {
    position: Position,
    viewer: Color,
    highlights: Bitboard,
    arrows: Vec<Arrow>,
    pixels: u32,
}

impl Position {
    /// A picture of the board from White's side, 400 pixels wide. See [`Svg`] for an example.
    pub fn svg(&self) -> Svg {
        Svg {
            position: *self,
            viewer: Color::White,
            highlights: Bitboard::EMPTY,
            arrows: Vec::new(),
            pixels: 400,
        }
    }
}

impl Svg {
    /// Puts this side's first rank at the bottom.
    #[doc(alias = "orientation", alias = "flipped")]
    pub fn viewed_by(self, viewer: Color) -> Self {
        Self { viewer, ..self }
    }

    /// Highlights the two squares of a move.
    pub fn with_last_move(self, mv: Move) -> Self {
        self.with_squares([mv.from(), mv.to()])
    }

    /// Highlights squares, such as those of a [`Bitboard`].
    pub fn with_squares(mut self, squares: impl IntoIterator<Item = Square>) -> Self {
        self.highlights |= squares.into_iter().collect();
        self
    }

    /// Adds arrows and circles.
    pub fn with_arrows(mut self, arrows: impl IntoIterator<Item = Arrow>) -> Self {
        self.arrows.extend(arrows);
        self
    }

    /// Sets the width and height.
    pub fn with_size(self, pixels: u32) -> Self {
        Self { pixels, ..self }
    }

    /// The top left corner of a square.
    fn corner(&self, square: Square) -> (i32, i32) {
        let seen =
            if self.viewer == Color::White { square.flip_rank() } else { square.flip_file() };
        (BORDER + SQUARE * seen.file() as i32, BORDER + SQUARE * seen.rank() as i32)
    }

    fn centre(&self, square: Square) -> (i32, i32) {
        let (x, y) = self.corner(square);
        (x + SQUARE / 2, y + SQUARE / 2)
    }

    fn write_squares(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let king = self.position.king(self.position.side_to_move());
        for square in Square::ALL {
            let [dark, light] = if square == king && self.position.in_check() {
                ["#d9604f", "#ee8473"]
            } else if self.highlights.contains(square) {
                ["#b4b455", "#e0dc86"]
            } else {
                ["#7c9c84", "#f0e8d4"]
            };
            let fill = if square.is_light() { light } else { dark };
            let (x, y) = self.corner(square);
            writeln!(
                f,
                r#"<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}"/>"#
            )?;
        }
        Ok(())
    }

    fn write_coordinates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            r##"<g font-family="sans-serif" font-size="26" text-anchor="middle" fill="#f0e8d4">"##
        )?;
        for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
            let (x, y) = self.centre(Square::new(file, rank));
            writeln!(f, r#"<text x="{x}" y="{}">{file}</text>"#, BORDER + 8 * SQUARE + 28)?;
            writeln!(f, r#"<text x="{}" y="{}">{rank}</text>"#, BORDER / 2, y + 9)?;
        }
        writeln!(f, "</g>")
    }

    fn write_pieces(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            r##"<g stroke="#1d1d1b" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">"##
        )?;
        for (square, piece) in self.position.piece_map() {
            let (role, (x, y)) = (piece.role(), self.corner(square));
            let (fill, lines) = match piece.color() {
                Color::White => ("#fffdf7", "#1d1d1b"),
                Color::Black => ("#33332f", "#d8d4c8"),
            };
            writeln!(
                f,
                r##"<use xlink:href="#tabiya-{role}" x="{x}" y="{y}" fill="{fill}" color="{lines}"/>"##
            )?;
        }
        writeln!(f, "</g>")
    }

    fn write_arrow(&self, f: &mut fmt::Formatter<'_>, arrow: Arrow) -> fmt::Result {
        let color = match arrow.color {
            ArrowColor::Green => "#1c7a2e",
            ArrowColor::Red => "#c0281e",
            ArrowColor::Yellow => "#e39a0c",
            ArrowColor::Blue => "#1f56b5",
        };
        let ((x, y), (to_x, to_y)) = (self.centre(arrow.from), self.centre(arrow.to));
        if arrow.is_circle() {
            return writeln!(
                f,
                r#"<circle cx="{x}" cy="{y}" r="45" fill="none" stroke="{color}" stroke-width="8" opacity="0.8"/>"#
            );
        }
        // It is drawn pointing right, and then turned.
        let (right, down) = (to_x - x, to_y - y);
        let length = (right * right + down * down).isqrt();
        let [cos, sin] = [right, down].map(|side| f64::from(side) / f64::from(length));
        write!(
            f,
            r#"<path d="M0 -9H{}v-17l45 26l-45 26v-17H0z" fill="{color}" opacity="0.8" "#,
            length - 45
        )?;
        writeln!(f, r#"transform="matrix({cos:.4} {sin:.4} {:.4} {cos:.4} {x} {y})"/>"#, -sin)
    }
}

impl Display for Svg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (pixels, side) = (self.pixels, 8 * SQUARE + 2 * BORDER);
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#
        )?;
        writeln!(
            f,
            r#"width="{pixels}" height="{pixels}" viewBox="0 0 {side} {side}" role="img">"#
        )?;
        writeln!(f, "<title>{}</title>", self.position)?;
        f.write_str(PIECES)?;
        writeln!(f, r##"<rect width="{side}" height="{side}" fill="#2f4a3e"/>"##)?;
        self.write_squares(f)?;
        self.write_coordinates(f)?;
        self.write_pieces(f)?;
        for &arrow in &self.arrows {
            self.write_arrow(f, arrow)?;
        }
        writeln!(f, "</svg>")
    }
}
