//! Tests of the public interface.

mod buckets;
mod bullet;
mod embedded;
mod explanation;
mod files;
mod incremental;
mod prophet;
mod quantisation;
mod support;
mod threats;
