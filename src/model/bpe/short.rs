//! Merges short words, many side by side.
//!
//! A merge must wait for two look-ups in a table too large for the processor's caches. Alone, a
//! word spends most of its time on that. Here all the words take one step, and then all their
//! look-ups are fetched together.

use super::{
    dropout::Dropout,
    pairs::{Merged, NEVER, NO_ID, Pairs},
    symbol::Symbol,
};
use crate::{Error, Result, reserve::Reserve};
use alloc::vec::Vec;
use bytemuck::Zeroable;
use wide::u32x4;

/// Places in a lane: they fit in the six bits below a rank, and in one mask.
const PLACES: usize = 64;

/// The most symbols in a short word. One that merges with nothing stands at either end.
pub const SHORT: usize = PLACES - 2;

const LANES: usize = 64;

/// No pair that merges has a key as high as this.
const NO_MERGE: u32 = NEVER * PLACES as u32;

/// One word on its way.
#[derive(Zeroable)]
struct Lane {
    /// By the left symbol of each pair, `rank << 6 | place`: the lowest merges next.
    keys: [[u32x4; 4]; PLACES / 16],
    /// By the same, what the pair becomes.
    results: [u32; PLACES],
    symbols: [Symbol; PLACES],
    /// The places whose symbols have not been taken in by a neighbour.
    alive: u64,
    /// The key of the merge that is next.
    lowest: u32,
    /// The caller's name for the word.
    index: usize,
}

/// A pair to look up, and whose it is.
#[derive(Clone, Copy, Default)]
struct Lookup {
    left: u32,
    right: u32,
    lane: u16,
    place: u16,
}

#[derive(Default)]
pub struct ShortMerger {
    lanes: Vec<Lane>,
    used: usize,
    /// The lanes still merging: those of up to 16 symbols, and the wider ones.
    active: [Vec<u16>; 2],
    lookups: Vec<Lookup>,
}

impl ShortMerger {
    /// Empties it, and makes the room that [`add`](Self::add) needs.
    pub fn reset(&mut self) -> Result<()> {
        if self.lanes.is_empty() {
            self.lookups.make_room(LANES * PLACES)?;
            self.lanes = bytemuck::try_zeroed_vec(LANES).map_err(|()| Error::out_of_memory())?;
        }
        self.used = 0;
        self.active.iter_mut().for_each(Vec::clear);
        self.lookups.clear();
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.used == LANES
    }

    /// Takes a word of at most [`SHORT`] symbols. `known(i)` may say what symbols `i` and `i + 1`
    /// become, where the caller has a quicker way to tell.
    #[inline]
    pub fn add(
        &mut self,
        index: usize,
        symbols: &[Symbol],
        known: impl Fn(usize) -> Option<Merged>,
    ) {
        let (lane, count) = (&mut self.lanes[self.used], symbols.len());
        let is_wide = count > 16;
        lane.index = index;
        lane.alive = u64::MAX >> (SHORT - count);
        lane.keys[0] = [u32x4::splat(u32::MAX); 4];
        if is_wide {
            lane.keys = [lane.keys[0]; PLACES / 16];
        }
        for (at, &symbol) in symbols.iter().enumerate() {
            lane.symbols[(at + 1) % PLACES] = symbol;
            let Some(next) = symbols.get(at + 1) else { break };
            match known(at) {
                Some(merged) => lane.set(at + 1, merged),
                None => {
                    self.lookups.push(Lookup::new(symbol.id, next.id, self.used as u16, at + 1))
                }
            }
        }
        (lane.symbols[0].id, lane.symbols[count + 1].id) = (NO_ID, NO_ID);
        self.active[is_wide as usize].push(self.used as u16);
        self.used += 1;
    }

    /// Merges all the words that were added.
    pub fn run(&mut self, pairs: &Pairs, dropout: &mut Option<Dropout>) {
        let Some(lanes) = self.lanes.first_chunk_mut::<LANES>() else { return };
        let [narrow, wide] = &mut self.active;
        while !(narrow.is_empty() && wide.is_empty()) {
            sift(&mut self.lookups, pairs);
            resolve(&self.lookups, pairs, lanes);
            self.lookups.clear();
            step::<1>(narrow, lanes, dropout, &mut self.lookups);
            if !wide.is_empty() {
                step::<4>(wide, lanes, dropout, &mut self.lookups);
            }
        }
    }

    /// The index and tokens of each word that has been run, in order. They are then forgotten.
    #[inline]
    pub fn take(&mut self) -> impl Iterator<Item = (usize, impl Iterator<Item = Symbol>)> {
        self.lanes[..core::mem::take(&mut self.used)].iter().map(|lane| {
            let mut rest = lane.alive & !1;
            let tokens = (0..rest.count_ones() - 1).map(move |_| {
                let place = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                lane.symbols[place % PLACES]
            });
            (lane.index, tokens)
        })
    }
}

/// Keeps the lookups whose pairs may merge, and starts to fetch their merges.
#[inline(never)]
fn sift(lookups: &mut Vec<Lookup>, pairs: &Pairs) {
    retain(lookups, |lookup| pairs.may_merge(lookup.left, lookup.right));
    pairs.prefetch(lookups.iter().map(|lookup| [lookup.left, lookup.right]));
}

#[inline(never)]
fn resolve(lookups: &[Lookup], pairs: &Pairs, lanes: &mut [Lane; LANES]) {
    for &Lookup { left, right, lane, place } in lookups {
        lanes[lane as usize % LANES].set(place as usize, pairs.find(left, right));
    }
}

/// Retires the lanes that have no merge to make, and makes one in each other.
#[inline(never)]
fn step<const GROUPS: usize>(
    active: &mut Vec<u16>,
    lanes: &mut [Lane; LANES],
    dropout: &mut Option<Dropout>,
    lookups: &mut Vec<Lookup>,
) {
    retain(active, |&number| {
        let lane = &mut lanes[number as usize % LANES];
        lane.lowest = lane.lowest_key::<GROUPS>(0);
        lane.lowest < NO_MERGE
    });
    if let Some(dropout) = dropout {
        pass_over::<GROUPS>(active, lanes, dropout);
    }
    lookups.extend(active.iter().flat_map(|&number| {
        let lane = &mut lanes[number as usize % LANES];
        let place = lane.lowest as usize % PLACES;
        let (before, after) = lane.merge(place);
        let [left, id, right] = [before, place, after].map(|at| lane.symbols[at % PLACES].id);
        [Lookup::new(left, id, number, before), Lookup::new(id, right, number, place)]
    }));
}

/// Moves each lane on to its next best merge for as long as `dropout` says.
#[inline(never)]
fn pass_over<const GROUPS: usize>(
    active: &mut Vec<u16>,
    lanes: &mut [Lane; LANES],
    dropout: &mut Dropout,
) {
    retain(active, |&number| {
        let lane = &mut lanes[number as usize % LANES];
        while lane.lowest < NO_MERGE && dropout.drops() {
            lane.lowest = lane.lowest_key::<GROUPS>(lane.lowest + 1);
        }
        lane.lowest < NO_MERGE
    });
}

/// As [`Vec::retain`], but with no branch on `keeps`, which cannot be predicted.
#[inline(always)]
fn retain<T: Copy>(items: &mut Vec<T>, mut keeps: impl FnMut(&T) -> bool) {
    let (all, mut kept) = (items.as_mut_slice(), 0);
    for at in 0..all.len() {
        let item = all[at];
        all[kept] = item;
        kept += usize::from(keeps(&item));
    }
    items.truncate(kept);
}

impl Lookup {
    #[inline(always)]
    fn new(left: u32, right: u32, lane: u16, place: usize) -> Self {
        Self { left, right, lane, place: place as u16 }
    }
}

impl Lane {
    #[inline(always)]
    fn set(&mut self, place: usize, merged: Merged) {
        let keys = bytemuck::cast_mut::<_, [u32; PLACES]>(&mut self.keys);
        keys[place % PLACES] = merged.rank * PLACES as u32 + place as u32;
        self.results[place % PLACES] = merged.id;
    }

    /// The lowest key from `least` on. For so few pairs, looking at all of them again is quicker
    /// than keeping a heap.
    #[inline(always)]
    fn lowest_key<const GROUPS: usize>(&self, least: u32) -> u32 {
        // Less `least`, the keys below it wrap around to the very top.
        let of_group = |group: &[u32x4; 4]| {
            let [a, b, c, d] = group.map(|keys| keys - u32x4::splat(least));
            a.min(b).min(c.min(d))
        };
        let lowest =
            self.keys[1..GROUPS].iter().map(of_group).fold(of_group(&self.keys[0]), u32x4::min);
        lowest.reduce_min().saturating_add(least)
    }

    /// Merges the symbol at `place` with the next, and returns the places of its new neighbours.
    #[inline(always)]
    fn merge(&mut self, place: usize) -> (usize, usize) {
        // With `alive` 0b10111 and `place` 1, the symbol at 2 is taken in, between 0 and 4.
        let later = self.alive & (!1 << place);
        let taken = later.trailing_zeros() as usize % PLACES;
        self.alive ^= 1 << taken;
        self.symbols[place] = Symbol { id: self.results[place], end: self.symbols[taken].end };
        let before = (self.alive & !(!0 << place) | 1).ilog2() as usize;
        let keys = bytemuck::cast_mut::<_, [u32; PLACES]>(&mut self.keys);
        (keys[before], keys[place], keys[taken]) = (u32::MAX, u32::MAX, u32::MAX);
        (before, (later & (later - 1)).trailing_zeros() as usize)
    }
}
