//! Tests of the public interface.

mod explanation;
mod files;
mod incremental;
mod prophet;
mod quantisation;
mod support;
