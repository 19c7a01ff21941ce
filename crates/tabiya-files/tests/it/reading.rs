use std::io::{self, ErrorKind};

use tabiya_files::{read, read_at_most};

#[test]
fn the_limit_is_exact() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    std::fs::write(&path, [7; 1025]).unwrap();
    assert_eq!(read(&path, 1025).unwrap(), [7; 1025]);
    let error = read(&path, 1024).unwrap_err();
    assert_eq!(error.to_string(), "it is larger than the limit of 1 KiB");
    assert_eq!(read(folder.path(), 1024).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn an_endless_stream_is_refused() {
    assert_eq!(read_at_most(io::repeat(0), 100).unwrap_err().kind(), ErrorKind::FileTooLarge);
}
