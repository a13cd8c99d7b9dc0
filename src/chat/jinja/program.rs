//! A template, compiled by minijinja and then rewritten so that its strings can be traced.

use super::{
    call::{Result, is_dict, is_list, items, pairs},
    collections::{DICT_METHODS, STRING_METHODS},
    environment::{OPERATORS, environment},
    operators::Handover,
    source::{Source, translate},
    tracer::{Literals, Tracer, address},
};
use crate::chat::text::Text;
use alloc::{collections::BTreeMap, string::String, sync::Arc, vec::Vec};
use minijinja::{
    AutoEscape, Environment, Value,
    machinery::{self, CodeGenerator, Instruction, Instructions},
    syntax::SyntaxConfig,
    value::{Kwargs, Tuple},
};
use std::sync::{LazyLock, Mutex};

const NAME: &str = "template";

/// The variable that hands the tracer over.
const TRACER: &str = "<tracer>";

/// A rendering remembers 50 filters by number. The operators take the last of those numbers.
const FIRST_OPERATOR: usize = 50 - OPERATORS.len();

static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(environment);

self_cell::self_cell!(
    struct Compiled {
        owner: String,
        #[covariant]
        dependent: Instructions,
    }
);

pub struct Program {
    compiled: Compiled,
    literals: Arc<Literals>,
    /// All the text that the source holds, outside its comments and names.
    pub written: String,
    /// It marks the assistant's text with `{% generation %}`.
    pub has_generation_blocks: bool,
}

impl Program {
    pub fn new(source: &str) -> Result<Self> {
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?;
        let Source { text, has_generation_blocks } = translate(source, &syntax)?;
        let mut rewriter = Rewriter::default();
        let compiled = Compiled::try_new(text, |source| {
            let mut generator = CodeGenerator::new(NAME, source);
            generator.compile_stmt(&machinery::parse(source, NAME, syntax)?);
            rewriter.rewrite(&generator.finish().0)
        })?;
        let Rewriter { literals, written } = rewriter;
        Ok(Self { compiled, literals: Arc::new(literals), written, has_generation_blocks })
    }

    /// A tracer for one rendering, which makes the strings of its `variables`.
    pub fn tracer(&self, max_bytes: usize, now: i64) -> Tracer {
        Tracer::new(self.literals.clone(), max_bytes, now)
    }

    /// Runs for at most `fuel` steps.
    pub fn run(
        &self,
        mut variables: Vec<(Value, Value)>,
        tracer: Tracer,
        fuel: u64,
    ) -> Result<Text> {
        variables.push((TRACER.into(), Value::from_object(Handover(Mutex::new(tracer)))));
        let mut environment = ENVIRONMENT.clone();
        environment.set_fuel(Some(fuel));
        let (no_blocks, mut unused) = (BTreeMap::new(), String::new());
        let (_, mut state) = machinery::eval(
            &environment,
            self.compiled.borrow_dependent(),
            Value::from_pairs(variables),
            &no_blocks,
            &mut machinery::make_string_output(&mut unused),
            AutoEscape::None,
        )?;
        Ok(core::mem::take(&mut super::tracer::tracer(&mut state).output))
    }
}

/// Calls the operator `name` on the top `count` values of the stack.
fn operator(name: &'static str, count: u16) -> Instruction<'static> {
    let place = OPERATORS.iter().position(|operator| operator.0 == name).unwrap_or_default();
    Instruction::ApplyFilter(name, Some(count), (FIRST_OPERATOR + place) as u8)
}

/// The order in which to copy the `count` old instructions, with some to insert before them.
///
/// minijinja takes a macro's arguments off the stack, and so works out their defaults from the last
/// to the first. In Jinja a default may use an earlier argument: `macro pair(a, b=a)`.
fn schedule<'a>(old: &Instructions<'a>, count: u32) -> Vec<(u32, Option<Instruction<'a>>)> {
    use Instruction::*;
    let mut arities = alloc::vec![0; count as usize];
    for at in 1..count {
        if let (Some(LoadConst(names)), Some(&BuildMacro(_, entry, _))) =
            (old.get(at - 1), old.get(at))
        {
            arities[entry as usize] = names.len().unwrap_or(0);
        }
    }
    let (mut order, mut at) = (Vec::new(), 0);
    while at < count {
        // Each argument's steps end by storing it.
        let (entry, mut arguments) = (at, Vec::new());
        let stores = (entry..count).filter_map(|at| match old.get(at) {
            Some(&StoreLocal(name)) => Some((at, name)),
            _ => None,
        });
        for (end, name) in stores.take(arities[entry as usize]) {
            order.push((entry, Some(StoreLocal(name))));
            arguments.push((at..=end, name));
            at = end + 1;
        }
        for (steps, name) in arguments.into_iter().rev() {
            order.push((*steps.start(), Some(Lookup(name))));
            order.extend(steps.map(|step| (step, None)));
        }
        if at == entry {
            order.push((at, None));
            at += 1;
        }
    }
    order
}

/// The steps that gather a macro's closure, for the `GetClosure` that is `at` this place.
///
/// minijinja's own list misses a name that is only sliced, or only set as in `{% set ns.x = 1 %}`.
fn closure<'a>(old: &Instructions<'a>, at: u32) -> Vec<Instruction<'a>> {
    use Instruction::*;
    let (mut steps, mut names) = (Vec::new(), Vec::new());
    if let Some(&BuildMacro(_, entry, _)) = old.get(at + 2) {
        for step in (entry..at).filter_map(|at| old.get(at)) {
            if let Lookup(name) | CallFunction(name, _) = *step
                && name != "caller"
                && !names.contains(&name)
            {
                names.push(name);
                steps.push(Enclose(name));
            }
        }
    }
    steps.push(GetClosure);
    steps
}

#[derive(Default)]
struct Rewriter {
    literals: Literals,
    written: String,
}

impl Rewriter {
    fn rewrite<'a>(&mut self, old: &Instructions<'a>) -> Result<Instructions<'a>> {
        use Instruction::*;
        let mut new = Instructions::new(NAME, old.source());
        new.add(Lookup(TRACER));
        new.add(operator("<start>", 1));
        let mut length = new.add(DiscardTop) + 1;
        let count = (0..).take_while(|&at| old.get(at).is_some()).count() as u32;
        // Where each old instruction now starts, for the jumps.
        let mut moved = alloc::vec![0; count as usize + 1];
        for (at, inserted) in schedule(old, count) {
            // What is inserted before an instruction is where a jump to it lands.
            if moved[at as usize] == 0 {
                moved[at as usize] = length;
            }
            let steps = match (inserted, old.get(at)) {
                (None, Some(GetClosure)) => closure(old, at),
                (None, Some(step)) => self.replace(step, old.get(at.wrapping_sub(1)))?,
                (inserted, _) => inserted.into_iter().collect(),
            };
            for step in steps {
                length = new.add_with_line(step, old.get_line(at).unwrap_or(1) as u16) + 1;
            }
        }
        moved[count as usize] = length;
        for at in 0..length {
            if let Some(
                Jump(target)
                | JumpIfFalse(target)
                | JumpIfFalseOrPop(target)
                | JumpIfTrueOrPop(target)
                | Iterate(target)
                | BuildMacro(_, target, _),
            ) = new.get_mut(at)
            {
                *target = moved[*target as usize];
            }
        }
        Ok(new)
    }

    fn replace<'a>(
        &mut self,
        instruction: &Instruction<'a>,
        previous: Option<&Instruction>,
    ) -> Result<Vec<Instruction<'a>>> {
        use Instruction::*;
        let (same, begin, end) =
            (instruction.clone(), operator("<begin>", 0), operator("<end>", 1));
        let follows_method_name = matches!(previous, Some(LoadConst(key))
            if key.as_str().is_some_and(|key| DICT_METHODS.contains(&key)));
        Ok(match *instruction {
            LoadConst(ref value) => [LoadConst(self.constant(value)?)].into(),
            EmitRaw(text) => [LoadConst(self.constant(&text.into())?), Emit].into(),
            StringConcat => [operator("~", 2)].into(),
            Add => [operator("+", 2)].into(),
            Mul => [operator("*", 2)].into(),
            Rem => [operator("%", 2)].into(),
            Slice => [operator(":", 4)].into(),
            GetAttr(name) if DICT_METHODS.contains(&name) || STRING_METHODS.contains(&name) => {
                [LoadConst(name.into()), operator(".", 2)].into()
            }
            GetItem if follows_method_name => [operator("[]", 2)].into(),
            PushLoop(_) => [operator("<for>", 1), same].into(),
            BeginCapture(_) => [begin, DiscardTop].into(),
            EndCapture => [LoadConst("".into()), end].into(),
            // Any of these may call a macro.
            CallFunction(..) | CallMethod(..) | CallObject(_) => {
                [begin, DiscardTop, same, end].into()
            }
            ApplyFilter(name, count, number) if usize::from(number) >= FIRST_OPERATOR => {
                [ApplyFilter(name, count, !0)].into()
            }
            _ => [same].into(),
        })
    }

    /// `value` with each of its strings at an address of its own, which is noted.
    fn constant(&mut self, value: &Value) -> Result<Value> {
        Ok(if let Some(string) = value.as_str() {
            let string = Arc::<str>::from(string);
            self.literals.insert(address(&string));
            self.written.extend([&string, "\0"]);
            string.into()
        } else if is_list(value) {
            let items = items(value)?;
            let items: Vec<_> = items.iter().map(|it| self.constant(it)).collect::<Result<_>>()?;
            if value.is_tuple() { Tuple::from(items).into() } else { items.into() }
        } else if is_dict(value) {
            let mut entries = pairs(value);
            for (key, item) in &mut entries {
                *item = self.constant(item)?;
                if !value.is_kwargs() {
                    *key = self.constant(key)?;
                }
            }
            let named =
                entries.iter().filter_map(|(key, item)| Some((key.as_str()?, item.clone())));
            if value.is_kwargs() {
                Kwargs::from_iter(named).into()
            } else {
                Value::from_pairs(entries)
            }
        } else {
            value.clone()
        })
    }
}
