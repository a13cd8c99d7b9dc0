//! The sets of characters that a pattern can name, in Unicode 16.

use super::{
    char_set::CharSet,
    runs::{Runs, take_varint},
};

/// A table, and the names of its values in order, parted by spaces. `han=hani` has an alias.
struct Named(Runs, &'static str);

macro_rules! named {
    ($name:literal) => {
        Named(runs!($name), include_str!(concat!(env!("OUT_DIR"), "/", $name, ".names")))
    };
}

static CATEGORIES: Named = named!("categories");
static SCRIPTS: Named = named!("named_scripts");
/// Here each name is a bit of the value.
static FLAGS: [Named; 2] = [named!("letter_flags"), named!("emoji_flags")];

impl Named {
    fn number(&self, name: &str) -> Option<u8> {
        let is_named = |names: &str| names.split('=').any(|one| one == name);
        self.1.split(' ').position(is_named).map(|number| number as u8)
    }
}

/// The characters of a general category (`l`, `lu`), a script (`han`) or a binary property (`emoji`).
pub fn property(name: &str) -> Option<CharSet> {
    let categories = CATEGORIES.1.split(' ').zip(0..);
    let is_meant = |category: &str| category == name || &category[..1] == name;
    let meant =
        categories.fold(0u32, |all, (category, i)| all | u32::from(is_meant(category)) << i);
    if meant != 0 {
        return Some(CharSet(CATEGORIES.0.edges(&|category| meant >> category & 1 != 0)));
    }
    if let Some(number) = SCRIPTS.number(name) {
        // The table gives characters with no script that of their neighbour.
        let padded = CharSet(SCRIPTS.0.edges(&|script| script == number));
        return Some(padded.without(&property("cn")?).without(&property("co")?));
    }
    FLAGS.iter().find_map(|table| {
        let bit = table.number(name)?;
        Some(CharSet(table.0.edges(&|flags| flags >> bit & 1 != 0)))
    })
}

/// `set`, and each character that differs from a member only in case: `s` brings `S` and `ſ`.
pub fn in_any_case(mut set: CharSet) -> CharSet {
    let end = set.ranges().last().map_or(0, |range| range.end);
    // First each member adds the lowest of its cases, and then that adds all the others.
    for downwards in [true, false] {
        let (mut table, mut code) = (&generated!("case_folding")[..], 0);
        while !table.is_empty() {
            code += take_varint(&mut table);
            let lowest = code - take_varint(&mut table);
            let (from, to) = if downwards { (code, lowest) } else { (lowest, code) };
            if lowest < end && set.contains(from) && !set.contains(to) {
                set = set.union(&CharSet(alloc::vec![to, to + 1]));
            }
        }
    }
    set
}
