//! Runs a program on a text.

use super::program::{Address, Inner, Instruction, Program};
use crate::{
    Result,
    error::bail,
    pattern::syntax::UNBOUNDED,
    reserve::TryGrow,
    text::utf8::{char_at, char_len},
};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A search may take this many steps, and [`STEPS_PER_BYTE`] more. Real patterns take under ten a
/// byte, but `(a+)+b` would never end.
const STEPS: i64 = 1 << 28;
const STEPS_PER_BYTE: i64 = 1 << 10;

/// A register that has not been set.
const UNSET: usize = usize::MAX;

/// What to do when the way that was taken fails.
#[derive(Clone, Copy)]
enum Backtrack {
    Resume {
        address: Address,
        at: usize,
    },
    /// Give back the character before `at`, and then others, as far as `floor`.
    Shorten {
        address: Address,
        at: usize,
        floor: usize,
    },
    Restore {
        register: usize,
        old: usize,
    },
}

struct Search<'a> {
    program: &'a Program,
    text: &'a str,
    stack: Vec<Backtrack>,
    registers: Vec<usize>,
    steps_left: i64,
    /// For the first alternatives, where each is next worth trying.
    failed_until: [usize; 16],
}

impl Program {
    /// Reports the byte range of each match in `text`, from left to right.
    pub fn find_all(&self, text: &str, found: &mut dyn FnMut(Range<usize>)) -> Result<()> {
        // No program is built without the feature, and saying so keeps the search out of the build.
        if !cfg!(feature = "regex") {
            return Ok(());
        }
        let mut search = Search {
            program: self,
            text,
            stack: Vec::new(),
            registers: vec![UNSET; self.registers],
            steps_left: STEPS + STEPS_PER_BYTE * text.len() as i64,
            failed_until: [0; 16],
        };
        let (mut at, mut last_end) = (0, UNSET);
        while at <= text.len() {
            at += text.as_bytes()[at..].iter().take_while(|&&byte| self.skips(byte)).count();
            let end = search.match_at(at)?;
            // There is no empty match where the last one ended.
            if let Some(end) = end.filter(|&end| end != last_end) {
                found(at..end);
                last_end = end;
            }
            let next_char = || at + text.as_bytes().get(at).map_or(1, |&byte| char_len(byte));
            at = end.filter(|&end| end > at).unwrap_or_else(next_char);
        }
        Ok(())
    }

    /// Whether no match can start with `byte`.
    #[inline]
    fn skips(&self, byte: u8) -> bool {
        self.first_alternative[usize::from(byte)] == self.alternatives.len()
    }
}

impl Search<'_> {
    /// The end of the match that starts at `at`.
    #[inline]
    fn match_at(&mut self, at: usize) -> Result<Option<usize>> {
        let (program, next) = (self.program, self.text.as_bytes().get(at).copied());
        let first = next.map_or(0, |byte| program.first_alternative[usize::from(byte)]);
        for (i, alternative) in program.alternatives.iter().enumerate().skip(first) {
            if !alternative.guard.lets(next)
                || self.failed_until.get(i).is_some_and(|&end| at < end)
            {
                continue;
            }
            if let Some(end) = self.run(alternative.start, at, None)? {
                self.stack.clear();
                self.registers.iter_mut().for_each(|register| *register = UNSET);
                return Ok(Some(end));
            }
            // If `\s+x` fails, it fails from further on in those spaces too. Trying it from each
            // would take time in the square of their number.
            if let Some(until) = self.failed_until.get_mut(i)
                && let Instruction::Run { class, most: UNBOUNDED, .. } =
                    program.instructions[alternative.start]
            {
                *until = program.classes[class].run(self.text, at, UNBOUNDED).0;
            }
        }
        Ok(None)
    }

    /// Runs from `address` to a `Match`, at `goal` if there is one, and gives the position there.
    /// A match leaves its other ways on the stack.
    fn run(
        &mut self,
        mut address: Address,
        mut at: usize,
        goal: Option<usize>,
    ) -> Result<Option<usize>> {
        let (program, text, base) = (self.program, self.text, self.stack.len());
        loop {
            let instruction = &program.instructions[address];
            address += 1;
            self.steps_left -= 1;
            let end = match *instruction {
                Instruction::Char(wanted) => (at < text.len())
                    .then(|| char_at(text.as_bytes(), at))
                    .and_then(|(c, len)| (c == wanted).then_some(at + len)),
                Instruction::Run { class, least, most, possessive } => {
                    let class = &program.classes[class];
                    let (end, count) = class.run(text, at, most);
                    self.steps_left -= i64::from(count);
                    if count > least && !possessive {
                        let floor = class.run(text, at, least).0;
                        self.push(Backtrack::Shorten { address, at: end, floor })?;
                    }
                    (count >= least).then_some(end)
                }
                Instruction::Fork { ref guard, otherwise } => {
                    if guard.lets(text.as_bytes().get(at).copied()) {
                        self.push(Backtrack::Resume { address: otherwise, at })?;
                    } else {
                        address = otherwise;
                    }
                    continue;
                }
                Instruction::Jump(next) => {
                    address = next;
                    continue;
                }
                Instruction::Inner { kind, next } => {
                    self.inner(kind, core::mem::replace(&mut address, next), at)?
                }
                Instruction::Save(register) => {
                    let old = core::mem::replace(&mut self.registers[register], at);
                    self.push(Backtrack::Restore { register, old })?;
                    continue;
                }
                Instruction::LeaveIfEmpty { register, next } => {
                    address = if self.registers[register] == at { next } else { address };
                    continue;
                }
                Instruction::Backreference(start) => {
                    let taken = text.get(self.registers[start]..self.registers[start + 1]);
                    self.steps_left -= taken.map_or(0, str::len) as i64;
                    taken
                        .filter(|taken| text[at..].starts_with(taken))
                        .map(|taken| at + taken.len())
                }
                Instruction::Match if goal.is_none_or(|goal| goal == at) => return Ok(Some(at)),
                Instruction::Match => None,
            };
            if let Some(end) = end {
                at = end;
            } else if let Some(other_way) = self.backtrack(base)? {
                (address, at) = other_way;
            } else {
                return Ok(None);
            }
        }
    }

    /// The latest way above `base` that has not been tried.
    #[inline]
    fn backtrack(&mut self, base: usize) -> Result<Option<(Address, usize)>> {
        if self.steps_left < 0 {
            let source = &self.program.source;
            let shown = &source[..source.floor_char_boundary(500)];
            bail!(LimitExceeded, "the pattern `{shown}` is too costly on this text");
        }
        while let Some(top) = self.stack[base..].last_mut() {
            let (way, is_last) = match top {
                Backtrack::Resume { address, at } => (Some((*address, *at)), true),
                Backtrack::Shorten { address, at, floor } => {
                    *at = self.text.floor_char_boundary(*at - 1);
                    (Some((*address, *at)), at == floor)
                }
                Backtrack::Restore { register, old } => {
                    self.registers[*register] = *old;
                    (None, true)
                }
            };
            if is_last {
                self.stack.pop();
            }
            if way.is_some() {
                return Ok(way);
            }
        }
        Ok(None)
    }

    /// Runs an atomic group or a look-around, and gives the position from which to go on.
    #[inline(never)]
    fn inner(&mut self, kind: Inner, address: Address, at: usize) -> Result<Option<usize>> {
        let base = self.stack.len();
        let goal = matches!(kind, Inner::Behind { .. }).then_some(at);
        let mut end = self.run(address, at, goal)?;
        if let Inner::Behind { longest, .. } = kind {
            let mut starts = self.text[..at].char_indices().rev().take(longest as usize);
            while let (None, Some((start, _))) = (end, starts.next()) {
                end = self.run(address, start, goal)?;
            }
        }
        // Its other ways are forgotten, but its registers must still be restored on failure.
        let mut kept = base;
        for i in base..self.stack.len() {
            self.stack[kept] = self.stack[i];
            kept += usize::from(matches!(self.stack[i], Backtrack::Restore { .. }));
        }
        self.stack.truncate(kept);
        Ok(match kind {
            Inner::Atomic => end,
            Inner::Ahead { negated } | Inner::Behind { negated, .. } => {
                (end.is_some() != negated).then_some(at)
            }
        })
    }

    #[inline(never)]
    fn push(&mut self, backtrack: Backtrack) -> Result<()> {
        self.stack.try_push(backtrack)
    }
}
