//! UTF-8 to UTF-16, for hosts whose strings are UTF-16 and who convert slowly themselves.

use alloc::vec::Vec;
use bytemuck::{cast, pod_read_unaligned};
use wide::{i16x8, u8x16, u16x8};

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
    let (mut read, mut written) = (0, 0);
    while read < text.len() {
        let window = text.as_bytes()[read..].first_chunk();
        if let Some((block, count)) = window.and_then(convert_eight) {
            units[written..written + 8].copy_from_slice(&block);
            written += count;
        } else {
            let block = text.ceil_char_boundary(read)..text.ceil_char_boundary(read + 8);
            for c in text[block].chars() {
                written += c.encode_utf16(&mut units[written..]).len();
            }
        }
        read += 8;
    }
    units.truncate(written);
}

/// The characters that start in the first eight bytes, and their number, unless one takes four.
///
/// Every byte is decoded as if a character started there, and the true starts are then gathered.
/// That needs no branch on the lengths, which in most scripts change at every space.
#[inline]
fn convert_eight(window: &[u8; 18]) -> Option<([u16; 8], usize)> {
    let bytes = |at: usize| pod_read_unaligned(&window[at..at + 16]);
    let [first, second, third] = [0, 1, 2].map(|at| u16x8::from_u8x16_low(bytes(at)));
    let below = |limit: i16| cast::<_, i16x8>(first).simd_lt(i16x8::splat(limit));
    if !below(0xF0).all() {
        return None;
    }
    let payload = u16x8::splat(0x3F);
    let of_two = (first & u16x8::splat(0x1F)) << 6 | second & payload;
    let of_three = of_two << 6 | third & payload;
    let longer = below(0xE0).select(cast::<u16x8, i16x8>(of_two), cast(of_three));
    let units = below(0x80).select(cast::<_, i16x8>(first), longer);
    let starts = (below(0x80) | !below(0xC0)).to_bitmask() as u8;
    let gathered = cast::<_, u8x16>(units).shuffle(u8x16::from_array(GATHER[starts as usize]));
    Some((cast(gathered), starts.count_ones() as usize))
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
            let length = random.usize(..40);
            let text: String = (0..length).filter_map(|_| random.choice(alphabet)).collect();
            to_utf16(&text, &mut units);
            assert!(units.iter().copied().eq(text.encode_utf16()), "{text:?}");
        }
    }
}
