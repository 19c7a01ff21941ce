//! Recognises compressed files by their first bytes.

use std::io::{self, Cursor, Read};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Returns the first bytes of `stream`, and a stream that still has them.
pub(crate) fn peek(mut stream: Stream<'_>) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut head = Vec::new();
    stream.by_ref().take(16).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

pub(crate) fn decompress(stream: Stream<'_>) -> io::Result<Stream<'_>> {
    let (head, stream) = peek(stream)?;
    match head[..] {
        [0x1f, 0x8b, ..] => decoders::gzip(stream),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => decoders::xz(stream),
        // Parallel compressors start with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            decoders::zstd(stream)
        }
        [b'P', b'K', 3, 4, ..] => Err(unsupported("zip")),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Err(unsupported("bzip2")),
        [b'7', b'z', 0xbc, 0xaf, ..] => Err(unsupported("7z")),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => Err(unsupported("RAR")),
        _ => Ok(stream),
    }
}

fn unsupported(format: &str) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, format!("this is a {format} file; unpack it first"))
}

#[cfg(not(feature = "compression"))]
mod decoders {
    use super::{Stream, io, unsupported};

    pub(super) fn gzip(_: Stream<'_>) -> io::Result<Stream<'_>> {
        Err(unsupported("gzip"))
    }

    pub(super) fn xz(_: Stream<'_>) -> io::Result<Stream<'_>> {
        Err(unsupported("xz"))
    }

    pub(super) fn zstd(_: Stream<'_>) -> io::Result<Stream<'_>> {
        Err(unsupported("zstd"))
    }
}

#[cfg(feature = "compression")]
#[expect(clippy::unnecessary_wraps, reason = "without the feature these functions fail")]
mod decoders {
    use std::io::{self, BufReader, Read};

    use super::Stream;
    use crate::limits::MAX_WINDOW;

    pub(super) fn gzip(stream: Stream<'_>) -> io::Result<Stream<'_>> {
        Ok(Box::new(Named("gzip", flate2::read::MultiGzDecoder::new(stream))))
    }

    pub(super) fn xz(stream: Stream<'_>) -> io::Result<Stream<'_>> {
        // The limit also has to cover the decoder's own tables.
        let kibibytes = (MAX_WINDOW >> 10) as u32 + 1024;
        let decoder = lzma_rust2::XzReader::new_mem_limit(BufReader::new(stream), true, kibibytes);
        Ok(Box::new(Named("xz", decoder)))
    }

    pub(super) fn zstd(stream: Stream<'_>) -> io::Result<Stream<'_>> {
        let mut decoder = zstd::Decoder::new(stream)?;
        decoder.window_log_max(MAX_WINDOW.ilog2())?;
        Ok(Box::new(Named("zstd", decoder)))
    }

    /// Adds the format's name to a decoder's errors.
    struct Named<R>(&'static str, R);

    impl<R: Read> Read for Named<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.read(buffer).map_err(|error| {
                let mut cause = error.to_string();
                if error.kind() == io::ErrorKind::UnexpectedEof {
                    cause = "the file is cut short".into();
                } else if error.kind() == io::ErrorKind::OutOfMemory
                    || cause.contains("too much memory")
                {
                    // zstd tells its errors apart only by their text.
                    cause = format!("its window is over the limit of {} MiB", MAX_WINDOW >> 20);
                }
                io::Error::new(error.kind(), format!("cannot unpack the {} data: {cause}", self.0))
            })
        }
    }
}
