//! Playing from an opening book.

use std::sync::LazyLock;

use rand::RngCore;
use rand_xoshiro::Xoshiro256PlusPlus;
use tabiya_board::Position;
use tabiya_book::Book;
use tabiya_protocol::{OptionSpec, OptionValue};

use super::part::Part;
use crate::console::Console;
use crate::error::Refusal;
use crate::request::Request;
use crate::seed::generator;

const OWN_BOOK: &str = "OwnBook";
const BOOK_FILE: &str = "BookFile";
const BOOK_SEED: &str = "BookSeed";

pub(crate) struct OwnBook {
    enabled: bool,
    /// None stands for the embedded book, which is read when it is first needed.
    file: Option<Book>,
    embedded: LazyLock<Book>,
    rng: Xoshiro256PlusPlus,
}

impl OwnBook {
    pub(crate) fn new() -> Self {
        Self {
            enabled: false,
            file: None,
            embedded: LazyLock::new(Book::embedded),
            rng: generator(0),
        }
    }

    /// Decides the move of `request`, if a move rather than analysis is wanted and the book has one.
    pub(crate) fn advise(&mut self, request: &mut Request, console: &mut Console) {
        if self.enabled
            && request.allows_book()
            && let Some(found) = self.file.as_ref().unwrap_or_else(|| &self.embedded).choose_among(
                request.game(),
                self.rng.next_u64(),
                |mv| request.allows(mv),
            )
        {
            request.decide(found.mv);
            console.say("book move");
        }
    }

    /// Answers `bk` in the form that xboard shows: indented lines, then an empty one.
    pub(crate) fn list(&self, position: &Position, console: &mut Console) {
        let moves = self.file.as_ref().unwrap_or_else(|| &self.embedded).moves(position);
        let total: f64 = moves.iter().map(|entry| entry.weight).sum();
        for entry in &moves {
            console.print(format_args!(
                " {} {:.1}%",
                position.san(entry.mv),
                100.0 * entry.weight / total
            ));
        }
        if moves.is_empty() {
            console.print(" no book moves");
        }
        console.print("");
    }
}

impl Part for OwnBook {
    fn options(&self) -> Vec<OptionSpec> {
        vec![
            OptionSpec::check(OWN_BOOK, false),
            OptionSpec::text(BOOK_FILE, ""),
            OptionSpec::spin(BOOK_SEED, 0, 0..=i32::MAX.into()),
        ]
    }

    fn set_option(
        &mut self,
        name: &str,
        value: &OptionValue,
        console: &mut Console,
    ) -> Result<(), Refusal> {
        match (name, value.text()) {
            (OWN_BOOK, _) => self.enabled = value.is_on(),
            (BOOK_SEED, _) => self.rng = generator(value.number() as u64),
            (_, "") => self.file = None,
            (_, path) => {
                self.file = Some(Book::open(path)?);
                if !self.enabled {
                    console.say(format_args!("{name} takes effect when {OWN_BOOK} is true"));
                }
            }
        }
        Ok(())
    }

    fn is_equipment(&self) -> bool {
        false
    }
}
