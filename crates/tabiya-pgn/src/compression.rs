//! Recognises compressed files by their first bytes.

use std::io::{self, Cursor, Read};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Returns the first bytes of `stream`, and a stream that still has them.
pub(crate) fn peek(mut stream: Stream<'_>) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut head = Vec::new();
    stream.by_ref().take(8).read_to_end(&mut head)?;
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
    use std::io::{self, BufRead, BufReader, Read};

    use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
    use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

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
        let mut frame = FrameDecoder::new();
        frame.set_max_window_size(MAX_WINDOW as u64);
        let frames = ZstdFrames { source: BufReader::new(stream), frame, in_frame: false };
        Ok(Box::new(Named("zstd", frames)))
    }

    /// Adds the format's name to a decoder's errors.
    struct Named<R>(&'static str, R);

    impl<R: Read> Read for Named<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.read(buffer).map_err(|error| {
                let cause = match error.kind() {
                    io::ErrorKind::UnexpectedEof => "the file is cut short".to_owned(),
                    io::ErrorKind::OutOfMemory => {
                        format!("its window is over the limit of {} MiB", MAX_WINDOW >> 20)
                    }
                    _ => error.to_string(),
                };
                io::Error::new(error.kind(), format!("cannot unpack the {} data: {cause}", self.0))
            })
        }
    }

    /// `ruzstd`'s own reader stops after one frame and leaves checksums unchecked.
    struct ZstdFrames<'a> {
        source: BufReader<Stream<'a>>,
        frame: FrameDecoder,
        in_frame: bool,
    }

    impl ZstdFrames<'_> {
        fn start_frame(&mut self) -> io::Result<()> {
            match self.frame.init(&mut self.source) {
                Ok(()) => self.in_frame = true,
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    let mut skipped = self.source.by_ref().take(length.into());
                    if io::copy(&mut skipped, &mut io::sink())? < length.into() {
                        return Err(io::ErrorKind::UnexpectedEof.into());
                    }
                }
                Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                    return Err(io::ErrorKind::OutOfMemory.into());
                }
                Err(error) => return Err(self.explain(error)),
            }
            Ok(())
        }

        fn explain(&mut self, error: FrameDecoderError) -> io::Error {
            match self.source.fill_buf() {
                Ok([]) => io::ErrorKind::UnexpectedEof.into(),
                _ => io::Error::other(error),
            }
        }
    }

    impl Read for ZstdFrames<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                if !self.in_frame {
                    if self.source.fill_buf()?.is_empty() {
                        return Ok(0);
                    }
                    self.start_frame()?;
                } else if self.frame.can_collect() > 0 {
                    return self.frame.read(buffer);
                } else if self.frame.is_finished() {
                    self.in_frame = false;
                    let stored = self.frame.get_checksum_from_data();
                    if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                        return Err(io::Error::other("the checksum is wrong"));
                    }
                } else {
                    self.frame
                        .decode_blocks(&mut self.source, BlockDecodingStrategy::UptoBlocks(1))
                        .map_err(|error| self.explain(error))?;
                }
            }
        }
    }
}
