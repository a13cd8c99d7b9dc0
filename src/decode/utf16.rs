//! UTF-8 to UTF-16, for hosts whose strings are UTF-16 and who convert slowly themselves.

use alloc::vec::Vec;
use bytemuck::{cast, pod_read_unaligned};
use wide::u8x16;

/// For each set of eight 16-bit lanes, the shuffle that moves those lanes to the front.
static GATHER: [[u8; 16]; 256] = {
    let (mut shuffles, mut set) = ([[0; 16]; 256], 0);
    while set < 256 {
        let (mut lane, mut kept) = (0, 0);
        while lane < 8 {
            if set >> lane & 1 == 1 {
                shuffles[set][2 * kept] = 2 * lane;
                shuffles[set][2 * kept + 1] = 2 * lane + 1;
                kept += 1;
            }
            lane += 1;
        }
        set += 1;
    }
    shuffles
};

/// Replaces `units` with `text` in UTF-16.
pub fn to_utf16(text: &str, units: &mut Vec<u16>) {
    // No character has more units than bytes, so the place of writing never passes that of reading.
    units.resize(text.len(), 0);
    let (room, mut written) = (units.as_mut_slice(), 0);
    for read in (0..text.len()).step_by(16) {
        if let Some((halves, starts)) = text.as_bytes()[read..].first_chunk().and_then(convert) {
            for (half, starts) in halves.into_iter().zip(starts.to_le_bytes()) {
                let gathered = half.shuffle(u8x16::from_array(GATHER[starts as usize]));
                room[written..written + 8].copy_from_slice(&cast::<_, [u16; 8]>(gathered));
                written += starts.count_ones() as usize;
            }
        } else {
            let block = text.ceil_char_boundary(read)..text.ceil_char_boundary(read + 16);
            for c in text[block].chars() {
                written += c.encode_utf16(&mut room[written..]).len();
            }
        }
    }
    units.truncate(written);
}

/// Decodes each of 16 bytes as if a character started there, and gives a mask of the true starts.
///
/// That needs no branch on the lengths, which in most scripts change at every space. It gives up
/// on a character of four bytes.
#[inline]
fn convert(window: &[u8; 18]) -> Option<([u8x16; 2], u16)> {
    let bytes_from = |at: usize| pod_read_unaligned::<u8x16>(&window[at..at + 16]);
    let (first, second, third) = (bytes_from(0), bytes_from(1), bytes_from(2));
    let at_least = |byte: u8| first.simd_ge(u8x16::splat(byte));
    if at_least(0xF0).any() {
        return None;
    }
    // `110bbbbb 10cccccc` and `1110aaaa 10bbbbbb 10cccccc` both become `aaaabbbb bbcccccc`.
    let (is_ascii, is_long) = (!at_least(0x80), at_least(0xE0));
    let (b, c) = (is_long.select(second, first), is_long.select(third, second));
    let high = (is_long & first << 4 | b >> 2 & u8x16::splat(0x0F)) & !is_ascii;
    let low = is_ascii.select(first, b << 6 | c & u8x16::splat(0x3F));
    let starts = (is_ascii | at_least(0xC0)).to_bitmask() as u16;
    Some(([low.interleave_low(high), low.interleave_high(high)], starts))
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::String;

    #[test]
    fn agrees_with_the_standard_library_at_every_alignment() {
        let edges = ['\0', ' ', '\x7F', '\u{80}', '\u{7FF}', '\u{800}', '猫', '\u{FFFF}', '🦜'];
        let (mut random, mut units) = (fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..5000 {
            let alphabet = &edges[random.usize(..4)..random.usize(4..=edges.len())];
            let length = random.usize(..60);
            let text: String = (0..length).filter_map(|_| random.choice(alphabet)).collect();
            to_utf16(&text, &mut units);
            assert!(units.iter().copied().eq(text.encode_utf16()), "{text:?}");
        }
    }
}
