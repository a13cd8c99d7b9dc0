//! `strftime_now`, in the C locale. A calendar library would be a tenth of the whole download.

use super::{
    call::{Arguments, Result, invalid},
    tracer::tracer,
};
use crate::chat::text::{Origin, Text};
use alloc::{format, string::String};
use minijinja::{State, Value};

const DAY: i64 = 24 * 60 * 60;
const WEEKDAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const MONTHS: &str =
    "January February March April May June July August September October November December";

pub fn strftime_now(state: &mut State, arguments: Arguments) -> Result<Value> {
    let tracer = tracer(state);
    let date = strftime(arguments.string(0)?, tracer.now)?;
    tracer.value(Text::new(&date, Origin::Data))
}

/// The year, the month from 0, and the days of the month and of the year from 1.
fn calendar(mut days: i64) -> (i64, i64, i64, i64) {
    let leap_day = |year: i64| i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    let mut year = 1970;
    while days >= 365 + leap_day(year) {
        days -= 365 + leap_day(year);
        year += 1;
    }
    let (day_of_year, mut month) = (days + 1, 0);
    for length in [31, 28 + leap_day(year), 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        if days < length {
            break;
        }
        days -= length;
        month += 1;
    }
    (year, month, days + 1, day_of_year)
}

fn strftime(pattern: &str, now: i64) -> Result<String> {
    let (year, month, day, day_of_year) = calendar(now / DAY);
    let (weekday, hour) = ((now / DAY + 4) % 7, now % DAY / 3600);
    let name = |names: &'static str, place| names.split(' ').nth(place as usize).unwrap_or("   ");
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some((before, field)) = rest.split_once('%') {
        out.push_str(before);
        let mut letters = field.trim_start_matches('-').chars();
        let number = |value: i64, width| match field.starts_with('-') {
            true => format!("{value}"),
            false => format!("{value:0width$}"),
        };
        out += &match letters.next().unwrap_or('%') {
            'Y' => number(year, 4),
            'y' => number(year % 100, 2),
            'm' => number(month + 1, 2),
            'd' => number(day, 2),
            'e' => format!("{day:2}"),
            'j' => number(day_of_year, 3),
            'w' => number(weekday, 1),
            'H' => number(hour, 2),
            'I' => number((hour + 11) % 12 + 1, 2),
            'M' => number(now / 60 % 60, 2),
            'S' => number(now % 60, 2),
            'f' => number(0, 6),
            'p' => (if hour < 12 { "AM" } else { "PM" }).into(),
            'B' => name(MONTHS, month).into(),
            'b' | 'h' => name(MONTHS, month)[..3].into(),
            'A' => name(WEEKDAYS, weekday).into(),
            'a' => name(WEEKDAYS, weekday)[..3].into(),
            'F' => strftime("%Y-%m-%d", now)?,
            'D' | 'x' => strftime("%m/%d/%y", now)?,
            'T' | 'X' => strftime("%H:%M:%S", now)?,
            'R' => strftime("%H:%M", now)?,
            'c' => strftime("%a %b %e %T %Y", now)?,
            // transformers asks for a time that has no zone.
            'z' | 'Z' => String::new(),
            '%' => "%".into(),
            other => return Err(invalid(format!("strftime_now has no %{other}"))),
        };
        rest = letters.as_str();
    }
    Ok(out + rest)
}
