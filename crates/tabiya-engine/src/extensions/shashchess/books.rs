//! Two opening books, of which the second serves where the first has no move.

use std::path::Path;

use rand::RngCore;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_book::Book;
use tabiya_protocol::{OptionSpec, OptionValue};

use crate::console::Console;
use crate::error::Refusal;
use crate::request::Request;
use crate::seed::generator;

/// The options for the file, the width and the depth of each book.
const NAMES: [[&str; 3]; 2] = [
    ["CTG/BIN Book 1 File", "Book 1 Width", "Book 1 Depth"],
    ["CTG/BIN Book 2 File", "Book 2 Width", "Book 2 Depth"],
];
const MAX_WIDTH: i64 = 20;
const MAX_DEPTH: u32 = 255;

#[derive(Debug)]
pub(super) struct Books {
    slots: [Slot; 2],
    rng: Xoshiro256PlusPlus,
}

#[derive(Debug)]
struct Slot {
    book: Option<Book>,
    /// How many of the heaviest moves are drawn from.
    width: usize,
    /// The last move number at which it is used.
    depth: u32,
}

impl Default for Books {
    fn default() -> Self {
        Self {
            slots: NAMES.map(|_| Slot { book: None, width: 1, depth: MAX_DEPTH }),
            rng: generator(0),
        }
    }
}

impl Books {
    pub(super) fn options() -> impl Iterator<Item = OptionSpec> {
        NAMES.into_iter().flat_map(|[file, width, depth]| {
            [
                OptionSpec::text(file, ""),
                OptionSpec::spin(width, 1, 1..=MAX_WIDTH),
                OptionSpec::spin(depth, MAX_DEPTH.into(), 1..=MAX_DEPTH.into()),
            ]
        })
    }

    pub(super) fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        for (slot, [file, width, depth]) in self.slots.iter_mut().zip(NAMES) {
            if name == file {
                slot.book = open(Path::new(value.text()), console)?;
            } else if name == width {
                slot.width = value.number() as usize;
            } else if name == depth {
                slot.depth = value.number() as u32;
            }
        }
        Ok(())
    }

    pub(super) fn advise(&mut self, request: &mut Request, console: &mut Console) {
        for (slot, number) in self.slots.iter().zip(1..) {
            let position = request.game().position();
            if request.allows_book()
                && position.fullmove_number() <= slot.depth
                && let Some(book) = &slot.book
            {
                let allowed = book
                    .moves(position)
                    .into_iter()
                    .map(|it| it.mv)
                    .filter(|&mv| request.allows(mv));
                let heaviest: Vec<_> = allowed.take(slot.width).collect();
                let seed = self.rng.next_u64();
                if let Some(found) =
                    book.choose_among(request.game(), seed, |mv| heaviest.contains(&mv))
                {
                    request.decide(found.mv);
                    console.say(format_args!("book move, from book {number}"));
                }
            }
        }
    }
}

fn open(path: &Path, console: &mut Console) -> Result<Option<Book>, Refusal> {
    if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ctg")) {
        console.say("ChessBase's CTG books are not supported; give a Polyglot book instead");
        return Ok(None);
    }
    Ok((!path.as_os_str().is_empty()).then(|| Book::open(path)).transpose()?)
}
