//! Compiles a parsed pattern to instructions.

use crate::{
    Result,
    error::bail,
    pattern::{
        char_class::CharClass,
        syntax::{Node, Parsed, Run, UNBOUNDED},
    },
    text::{byte_set::ByteSet, unicode::CharSet},
};
use alloc::{string::String, vec::Vec};

/// Instructions, and the sizes of the sets behind them. Counted groups are written out.
const MAX_SIZE: usize = 1 << 22;

/// The place of an instruction.
pub type Address = usize;

pub enum Instruction {
    Char(char),
    Run {
        class: usize,
        least: u32,
        most: u32,
        possessive: bool,
    },
    /// Goes on if the guard lets it. If not, or if that fails, goes to `otherwise`.
    Fork {
        guard: Guard,
        otherwise: Address,
    },
    Jump(Address),
    /// Runs what follows as a match of its own, and then goes to `next`.
    Inner {
        kind: Inner,
        next: Address,
    },
    /// Puts the position in this register.
    Save(usize),
    /// Leaves a loop whose last round, which started at the register's position, took nothing.
    LeaveIfEmpty {
        register: usize,
        next: Address,
    },
    /// Takes again the text between this register's position and the next one's.
    Backreference(usize),
    Match,
}

#[derive(Clone, Copy)]
pub enum Inner {
    Atomic,
    Ahead { negated: bool },
    Behind { negated: bool, longest: u32 },
}

/// The bytes that a match can start with, or `None` if it can be empty.
#[derive(Clone, Copy)]
pub struct Guard(Option<ByteSet>);

impl Guard {
    #[inline]
    pub fn lets(&self, next: Option<u8>) -> bool {
        self.0.as_ref().is_none_or(|first| next.is_some_and(|byte| first.contains(byte)))
    }
}

pub struct Alternative {
    pub guard: Guard,
    pub start: Address,
}

#[derive(Default)]
pub struct Program {
    pub(super) source: String,
    /// The alternatives as they were parsed.
    pub nodes: Vec<Node>,
    pub(super) alternatives: Vec<Alternative>,
    /// By the next byte, the first alternative whose guard lets it.
    pub(super) first_alternative: Vec<usize>,
    pub(super) instructions: Vec<Instruction>,
    pub(super) classes: Vec<CharClass>,
    pub(super) registers: usize,
    size: usize,
}

impl Program {
    pub fn new(parsed: Parsed) -> Result<Self> {
        let mut program = Self { source: parsed.source, ..Self::default() };
        for node in &parsed.alternatives {
            let (guard, start) = (program.guard(node), program.instructions.len());
            program.alternatives.push(Alternative { guard, start });
            program.compile(node, 0)?;
            program.emit(Instruction::Match);
        }
        let all = &program.alternatives;
        let first = |byte| all.iter().take_while(|one| !one.guard.lets(Some(byte))).count();
        program.first_alternative = (0..=u8::MAX).map(first).collect();
        Ok(Self { nodes: parsed.alternatives, ..program })
    }

    /// `loops` is the number of loops around `node`.
    fn compile(&mut self, node: &Node, loops: usize) -> Result<()> {
        self.size += 4;
        if self.size > MAX_SIZE {
            bail!(LimitExceeded, "a pattern is too large once its counted groups are written out");
        }
        match *node {
            _ if let Some(c) = node.as_one().and_then(CharSet::single) => {
                self.emit(Instruction::Char(c));
            }
            Node::Run(Run { ref set, least, most, possessive }) => {
                let class = self.class(set);
                self.emit(Instruction::Run { class, least, most, possessive });
            }
            Node::Sequence(ref parts) => {
                for part in parts {
                    self.compile(part, loops)?;
                }
            }
            Node::Choice(ref alternatives) => {
                let mut exits = Vec::new();
                for (i, alternative) in alternatives.iter().enumerate() {
                    if i + 1 == alternatives.len() {
                        self.compile(alternative, loops)?;
                    } else {
                        let guard = self.guard(alternative);
                        let fork = self.emit(Instruction::Fork { guard, otherwise: 0 });
                        self.compile(alternative, loops)?;
                        exits.push(self.emit(Instruction::Jump(0)));
                        self.lead_here(&[fork]);
                    }
                }
                self.lead_here(&exits);
            }
            Node::Repeat { ref node, least, most, lazy } => {
                for _ in 0..least {
                    self.compile(node, loops)?;
                }
                let rounds = (most != UNBOUNDED).then(|| most - least);
                self.optional_rounds(node, rounds, lazy, loops)?;
            }
            Node::Atomic(ref node) => self.inner(Inner::Atomic, node, loops)?,
            Node::Look { ref node, behind: false, negated } => {
                self.inner(Inner::Ahead { negated }, node, loops)?;
            }
            Node::Look { ref node, behind: true, negated } => {
                self.inner(Inner::Behind { negated, longest: node.longest() }, node, loops)?;
            }
            Node::Capture(group, ref node) => {
                let start = self.register(group as usize, 1);
                self.emit(Instruction::Save(start));
                self.compile(node, loops)?;
                self.emit(Instruction::Save(start + 1));
            }
            Node::Backreference(group) => {
                let start = self.register(group as usize, 1);
                self.emit(Instruction::Backreference(start));
            }
        }
        Ok(())
    }

    /// Up to `rounds` more of `node`, or with `None` a loop.
    fn optional_rounds(
        &mut self,
        node: &Node,
        rounds: Option<u32>,
        lazy: bool,
        loops: usize,
    ) -> Result<()> {
        let (guard, top, mut exits) = (self.guard(node), self.instructions.len(), Vec::new());
        for _ in 0..rounds.unwrap_or(1) {
            if lazy {
                let otherwise = self.instructions.len() + 2;
                self.emit(Instruction::Fork { guard: Guard(None), otherwise });
                exits.push(self.emit(Instruction::Jump(0)));
            } else {
                exits.push(self.emit(Instruction::Fork { guard, otherwise: 0 }));
            }
            if guard.0.is_none() && rounds.is_none() {
                let register = self.register(loops, 0);
                self.emit(Instruction::Save(register));
                self.compile(node, loops + 1)?;
                exits.push(self.emit(Instruction::LeaveIfEmpty { register, next: 0 }));
            } else {
                self.compile(node, loops)?;
            }
        }
        if rounds.is_none() {
            self.emit(Instruction::Jump(top));
        }
        self.lead_here(&exits);
        Ok(())
    }

    fn inner(&mut self, kind: Inner, node: &Node, loops: usize) -> Result<()> {
        let start = self.emit(Instruction::Inner { kind, next: 0 });
        self.compile(node, loops)?;
        self.emit(Instruction::Match);
        self.lead_here(&[start]);
        Ok(())
    }

    /// Registers come in threes: the start of the nth nested loop's round, and the start and the
    /// end of the nth capture.
    fn register(&mut self, n: usize, which: usize) -> usize {
        self.registers = self.registers.max(3 * n + 3);
        3 * n + which
    }

    #[inline(never)]
    fn emit(&mut self, instruction: Instruction) -> Address {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    /// Makes the instructions at these addresses go to the next one that is emitted.
    fn lead_here(&mut self, addresses: &[Address]) {
        use Instruction::*;
        let here = self.instructions.len();
        for &address in addresses {
            if let Fork { otherwise: next, .. }
            | Jump(next)
            | Inner { next, .. }
            | LeaveIfEmpty { next, .. } = &mut self.instructions[address]
            {
                *next = here;
            }
        }
    }

    fn guard(&mut self, node: &Node) -> Guard {
        let (first, is_optional) = match node.parts() {
            [Node::Look { node, behind: false, negated: false }, ..] => node.first(),
            _ => node.first(),
        };
        self.size += first.size();
        Guard((!is_optional).then(|| ByteSet::of_set(&first)))
    }

    fn class(&mut self, set: &CharSet) -> usize {
        self.size += set.size() + self.classes.len();
        self.classes.iter().position(|class| class.listed == *set).unwrap_or_else(|| {
            self.classes.push(CharClass::new(0, set.clone()));
            self.classes.len() - 1
        })
    }
}
