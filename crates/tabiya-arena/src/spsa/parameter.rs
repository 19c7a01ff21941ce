//! The parameters to tune, in OpenBench's format.

use std::collections::HashSet;

use crate::text::printable;

/// Why a list of parameters was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// A line is bad.
    #[error("line {line}: {cause}")]
    Line {
        /// Counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The list has none.
    #[error("there are no parameters")]
    Empty,
}

/// A UCI option to tune: one line `name, int|float, value, min, max, c_end, r_end`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The option's name.
    pub name: String,
    /// Whether the engine takes only whole numbers.
    pub is_integer: bool,
    /// The value to start from.
    pub start: f64,
    /// The lowest value to try.
    pub min: f64,
    /// The highest value to try.
    pub max: f64,
    /// How far from the current value each side plays, at the end of the run.
    pub c_end: f64,
    /// The learning rate at the end of the run: the share of that distance by which a win moves the value.
    pub r_end: f64,
}

impl Parameter {
    /// Reads one parameter from each line that is neither blank nor a `#` comment.
    pub(super) fn parse_list(text: &str) -> Result<Vec<Self>, ParameterError> {
        let (mut parameters, mut names) = (Vec::new(), HashSet::new());
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            // A spreadsheet pads its rows with commas.
            let text = text.trim().trim_end_matches(|c: char| c == ',' || c.is_whitespace());
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            let bad = |cause| ParameterError::Line { line, cause };
            let parameter = Self::parse(text).map_err(bad)?;
            if !names.insert(parameter.name.to_lowercase()) {
                return Err(bad(format!("{} is listed twice", parameter.name)));
            }
            parameters.push(parameter);
        }
        if parameters.is_empty() { Err(ParameterError::Empty) } else { Ok(parameters) }
    }

    fn parse(line: &str) -> Result<Self, String> {
        let fields: Vec<_> =
            line.split(',').map(|field| field.trim().trim_matches('"').trim()).collect();
        let [name, kind, start, min, max, c_end, r_end] = fields[..] else {
            return Err(format!(
                "expected the 7 fields \"name, int|float, value, min, max, c_end, r_end\", found {}",
                fields.len()
            ));
        };
        let is_integer = kind.eq_ignore_ascii_case("int");
        if !is_integer && !kind.eq_ignore_ascii_case("float") {
            return Err(format!("the type is {:?}, not int or float", printable(kind)));
        }
        let number = |field: &str, text: &str| {
            let value = text.parse::<f64>().ok().filter(|value| value.abs() < 1e15);
            value.ok_or_else(|| format!("{field} is {:?}, not a number", printable(text)))
        };
        let (start, min, max) = (number("value", start)?, number("min", min)?, number("max", max)?);
        let (c_end, r_end) = (number("c_end", c_end)?, number("r_end", r_end)?);
        if name.is_empty() || printable(name) != name {
            Err("the name must be 1 to 200 printable characters".to_owned())
        } else if !(min..=max).contains(&start) {
            Err(format!("the value {start} is not between min {min} and max {max}"))
        } else if is_integer && (min.fract() != 0.0 || max.fract() != 0.0) {
            Err("min and max of an int must be whole numbers".to_owned())
        } else if r_end <= 0.0 || c_end < 0.0 || (c_end == 0.0 && !is_integer) {
            Err("c_end and r_end must be above zero".to_owned())
        } else {
            Ok(Self { name: name.to_owned(), is_integer, start, min, max, c_end, r_end })
        }
    }

    /// Its line, with `value` in place of the start.
    pub(super) fn line(&self, value: f64) -> String {
        let Self { name, min, max, c_end, r_end, .. } = self;
        let kind = if self.is_integer { "int" } else { "float" };
        format!("{name}, {kind}, {value}, {min}, {max}, {c_end}, {r_end}")
    }

    /// Values that the option must take if it is to take all that are tried.
    pub(crate) fn extremes(&self) -> [String; 2] {
        // `Debug` keeps the decimal point, which an option of whole numbers refuses.
        [self.min, self.max]
            .map(|end| if self.is_integer { format!("{end}") } else { format!("{end:?}") })
    }
}
