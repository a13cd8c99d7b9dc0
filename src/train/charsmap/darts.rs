//! Lays rules out as a double array in the format of darts-clone, SentencePiece's trie library.
//!
//! A state has a *base*. Its edge for a byte is the unit at `base ^ byte`, which holds that byte
//! as a check and the way to the next state's base. A state where a key ends has its value at
//! `base ^ 0`. States are placed children first, and equal ones only once.

use super::rules::Rules;
use crate::{Result, error::bail};
use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};
use hashbrown::HashMap;

/// Set in a unit that holds a value. No byte matches such a unit.
const IS_VALUE: u32 = 1 << 31;
/// Set in an edge that leads to a state with a value.
const HAS_VALUE: u32 = 1 << 8;
/// Where an edge keeps `its index ^ the next base`.
const OFFSET_SHIFT: u32 = 10;
/// Offsets from here on need a second encoding, which no sensible rules come near.
const MAX_UNITS: usize = 1 << 21;
/// A state's units lie within one block, and the array is whole blocks.
const BLOCK: usize = 256;
/// The search for free units goes back only so far, which keeps it linear.
const SEARCH_WINDOW: usize = 2 * BLOCK;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Unit {
    /// Where the replacement starts.
    Value(u32),
    Edge {
        base: u32,
        has_value: bool,
    },
}

/// A state's units by byte, in order.
type State = Vec<(u8, Unit)>;

type Rule<'a> = (&'a String, &'a String);

pub(super) fn build(rules: &Rules) -> Result<Vec<u8>> {
    let mut builder = Builder {
        variants: &rules.variants,
        array: DoubleArray::new(),
        replacements: String::new(),
        offsets: HashMap::new(),
    };
    let root = builder.root(&rules.replacements.iter().collect::<Vec<_>>())?;
    builder.array.write(0, 0, root);

    let units = builder.array.units;
    let mut map = (4 * units.len() as u32).to_le_bytes().to_vec();
    map.extend(units.iter().flat_map(|unit| unit.unwrap_or(IS_VALUE).to_le_bytes()));
    map.extend(builder.replacements.bytes());
    Ok(map)
}

/// Turns sorted rules into states.
struct Builder<'a> {
    variants: &'a BTreeMap<char, Vec<char>>,
    array: DoubleArray,
    replacements: String,
    offsets: HashMap<&'a str, u32>,
}

impl<'a> Builder<'a> {
    /// Here a variant keeps its own rule, and takes only the edges of the character it stands for.
    fn root(&mut self, rules: &[Rule<'a>]) -> Result<Unit> {
        let mut firsts = BTreeMap::new();
        for (c, rules) in by_char(rules, 0) {
            firsts.insert(c, self.state(rules, c.len_utf8())?);
        }
        for (plain, variants) in self.variants {
            let mut edges = firsts.get(plain).cloned().unwrap_or_default();
            edges.retain(|&(byte, _)| byte != 0);
            for variant in variants {
                firsts.entry(*variant).and_modify(|state| state.extend(&edges));
            }
        }
        let place = |(c, state)| Ok((c, self.array.place(state)?));
        let branches = firsts.into_iter().map(place).collect::<Result<Vec<_>>>()?;
        let root = self.spell(&branches, 0)?;
        self.array.place(root)
    }

    /// The state after the `depth` bytes that the keys of `rules` share.
    fn state(&mut self, mut rules: &[Rule<'a>], depth: usize) -> Result<State> {
        let mut state = State::new();
        if let [(key, replacement), longer @ ..] = rules
            && key.len() == depth
        {
            state.push((0, Unit::Value(self.store(replacement))));
            rules = longer;
        }
        let mut branches = Vec::new();
        for (c, rules) in by_char(rules, depth) {
            let next = self.state(rules, depth + c.len_utf8())?;
            let edge = self.array.place(next)?;
            branches.push((c, edge));
            branches.extend(self.variants.get(&c).into_iter().flatten().map(|&c| (c, edge)));
        }
        branches.sort_unstable_by_key(|&(c, _)| c);
        state.extend(self.spell(&branches, 0)?);
        Ok(state)
    }

    /// Turns edges for characters that share `depth` bytes into edges for bytes.
    fn spell(&mut self, branches: &[(char, Unit)], depth: usize) -> Result<State> {
        let byte = |c: char| c.encode_utf8(&mut [0; 4]).as_bytes()[depth];
        let mut state = State::new();
        for same in branches.chunk_by(|a, b| byte(a.0) == byte(b.0)) {
            let (c, mut edge) = same[0];
            if depth + 1 < c.len_utf8() {
                let next = self.spell(same, depth + 1)?;
                edge = self.array.place(next)?;
            }
            state.push((byte(c), edge));
        }
        Ok(state)
    }

    fn store(&mut self, replacement: &'a str) -> u32 {
        *self.offsets.entry(replacement).or_insert_with(|| {
            let offset = self.replacements.len() as u32;
            self.replacements.extend([replacement, "\0"]);
            offset
        })
    }
}

/// Groups sorted rules by the character at byte `depth` of their keys.
fn by_char<'r, 'a>(
    rules: &'r [Rule<'a>],
    depth: usize,
) -> impl Iterator<Item = (char, &'r [Rule<'a>])> {
    let next = move |rule: &Rule| rule.0[depth..].chars().next();
    let groups = rules.chunk_by(move |a, b| next(a) == next(b));
    groups.filter_map(move |same| Some((next(&same[0])?, same)))
}

struct DoubleArray {
    units: Vec<Option<u32>>,
    /// Two states with one base could not tell their edges apart.
    is_base: Vec<bool>,
    first_free: usize,
    placed: HashMap<State, u32>,
}

impl DoubleArray {
    fn new() -> Self {
        let (mut units, mut is_base) = (vec![None; BLOCK], vec![false; BLOCK]);
        // Unit 0 is kept for the edge to the root.
        (units[0], is_base[0]) = (Some(0), true);
        Self { units, is_base, first_free: 1, placed: HashMap::new() }
    }

    /// Finds `state` a base, and returns an edge to it.
    fn place(&mut self, state: State) -> Result<Unit> {
        let has_value = state[0].0 == 0;
        if let Some(&base) = self.placed.get(&state) {
            return Ok(Unit::Edge { base, has_value });
        }
        let base = self.free_base(&state)?;
        self.is_base[base] = true;
        state.iter().for_each(|&(byte, unit)| self.write(base ^ byte as usize, byte, unit));
        self.placed.insert(state, base as u32);
        Ok(Unit::Edge { base: base as u32, has_value })
    }

    fn free_base(&mut self, state: &State) -> Result<usize> {
        let end = self.units.len();
        let is_free = |index: usize| self.units[index].is_none();
        let from = self.first_free.max(end.saturating_sub(SEARCH_WINDOW));
        self.first_free = (from..end).find(|&index| is_free(index)).unwrap_or(end);
        let fits = |&base: &usize| {
            state.iter().all(|&(byte, _)| is_free(base ^ byte as usize)) && !self.is_base[base]
        };
        let mut bases = (self.first_free..end).map(|index| index ^ state[0].0 as usize);
        if let Some(base) = bases.find(fits) {
            return Ok(base);
        }
        if end == MAX_UNITS {
            bail!(LimitExceeded, "the rules take over 8 MB when compiled; use fewer");
        }
        self.units.resize(end + BLOCK, None);
        self.is_base.resize(end + BLOCK, false);
        Ok(end)
    }

    fn write(&mut self, index: usize, byte: u8, unit: Unit) {
        self.units[index] = Some(match unit {
            Unit::Value(offset) => IS_VALUE | offset,
            Unit::Edge { base, has_value } => {
                let flag = if has_value { HAS_VALUE } else { 0 };
                (index as u32 ^ base) << OFFSET_SHIFT | flag | u32::from(byte)
            }
        });
    }
}
