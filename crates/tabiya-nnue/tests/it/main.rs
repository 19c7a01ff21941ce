//! Tests of the public interface.

mod embedded;
mod explanation;
mod files;
mod incremental;
mod prophet;
mod quantisation;
mod support;
