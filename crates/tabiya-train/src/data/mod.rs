//! Looking at training data, and taking it elsewhere.

mod calibrate;
mod export;
mod statistics;

pub use calibrate::{Calibration, CalibrationError, calibrate};
pub use export::Export;
pub use statistics::Statistics;
