//! Tests through the crate's public interface.

mod kinds;
mod reading;
mod writing;
