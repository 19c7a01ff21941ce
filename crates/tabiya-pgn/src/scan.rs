//! Finding the end of a short run of bytes.

/// The offset of the first of `stops` in `text`, or its length.
///
/// It looks at eight bytes at a time. Most comments and tag values end before `memchr` would have
/// paid for its call.
#[inline(always)]
pub(crate) fn first_of<const N: usize>(stops: [u8; N], text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut at = 0;
    while let Some(&chunk) = text[at..].first_chunk() {
        let mut marks = 0;
        for stop in stops {
            // A byte that equals the stop becomes zero, and the lowest such gets its top bit set.
            let differences = u64::from_le_bytes(chunk) ^ (ONES * u64::from(stop));
            marks |= differences.wrapping_sub(ONES) & !differences & ONES << 7;
        }
        if marks != 0 {
            return at + marks.trailing_zeros() as usize / 8;
        }
        at += chunk.len();
    }
    at + text[at..].iter().take_while(|byte| !stops.contains(byte)).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_a_plain_search(stops: [u8; 2], text: Vec<u8>) {
            let expected = text.iter().take_while(|byte| !stops.contains(byte)).count();
            prop_assert_eq!(super::first_of(stops, &text), expected);
        }
    }
}
