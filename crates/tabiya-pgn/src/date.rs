//! Dates of which only the year may be known.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use thiserror::Error;

/// A year, with its month and day where they are known. An unknown part sorts first.
///
/// ```
/// use tabiya_pgn::Date;
///
/// let date: Date = "1997-5".parse()?;
/// assert_eq!((date.year(), date.to_string()), (1997, "1997.05.??".into()));
/// assert!(date < "1997.05.11".parse()?);
/// # Ok::<(), tabiya_pgn::DateError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: u16,
    month: Option<u8>,
    day: Option<u8>,
}

/// Text that is no [`Date`].
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("write a date with the year first, as 2024, 2024.03 or 2024.03.31")]
#[non_exhaustive]
pub struct DateError;

impl Date {
    /// The year.
    pub fn year(self) -> u16 {
        self.year
    }

    /// Compares only the parts that both dates have, so that a year equals each of its days.
    pub(crate) fn compare_known(self, other: Self) -> Ordering {
        let known = [self.month.zip(other.month), self.day.zip(other.day)].into_iter().flatten();
        known
            .fold(self.year.cmp(&other.year), |order, (ours, theirs)| order.then(ours.cmp(&theirs)))
    }
}

impl FromStr for Date {
    type Err = DateError;

    fn from_str(text: &str) -> Result<Self, DateError> {
        let mut parts = text.trim().split(['.', '-', '/']);
        let year = parts.next().filter(|year| year.len() == 4).and_then(|year| year.parse().ok());
        let year = year.filter(|&year| year > 0).ok_or(DateError)?;
        let mut next = |most: u8| match parts.next() {
            None | Some("" | "?" | "??" | "00") => Ok(None),
            Some(part) => {
                part.parse().ok().filter(|n| (1..=most).contains(n)).map(Some).ok_or(DateError)
            }
        };
        let (month, day) = (next(12)?, next(31)?);
        if parts.next().is_some() {
            return Err(DateError);
        }
        Ok(Self { year, month, day: month.and(day) })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        [self.month, self.day].into_iter().try_for_each(|part| match part {
            Some(part) => write!(f, ".{part:02}"),
            None => f.write_str(".??"),
        })
    }
}
