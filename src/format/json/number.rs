//! Floats, exactly as tokenizers sees them.
//!
//! Its JSON parser divides the digits by a power of ten, which rounds twice and can miss the
//! nearest `f64` by one step. Unigram breaks near-ties on that last bit, so we round as it does.

use alloc::{format, string::String};

/// The powers of ten that a `u128` holds, each rounded once.
const POWERS: [f64; 39] = {
    let (mut powers, mut exponent) = ([0.0; _], 0);
    while exponent < powers.len() {
        powers[exponent] = 10u128.pow(exponent as u32) as f64;
        exponent += 1;
    }
    powers
};

/// The value of a decimal number, if it is one and is finite.
pub fn parse(number: &str) -> Option<f64> {
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    let (mut digits, mut exponent, mut in_fraction, mut full) = (0u64, 0i32, false, false);
    for (at, byte) in unsigned.bytes().enumerate() {
        match byte {
            b'.' if !in_fraction => in_fraction = true,
            b'e' | b'E' if at > 0 => {
                exponent = exponent.checked_add(unsigned[at + 1..].parse().ok()?)?;
                break;
            }
            // Digits that do not fit in 64 bits are dropped.
            b'0'..=b'9' => {
                let tenfold = (digits <= u64::MAX / 10).then(|| digits * 10);
                let longer = tenfold.and_then(|n| n.checked_add((byte - b'0').into()));
                full |= longer.is_none();
                digits = longer.filter(|_| !full).unwrap_or(digits);
                exponent += full as i32 - in_fraction as i32;
            }
            _ => return None,
        }
    }
    let size = scale(digits, exponent);
    let signed = if unsigned.len() < number.len() { -size } else { size };
    (!unsigned.is_empty() && size.is_finite()).then_some(signed)
}

fn scale(digits: u64, exponent: i32) -> f64 {
    let (mut value, mut left) = (digits as f64, exponent.unsigned_abs().min(400));
    // One step covers any score that matters.
    while left > 0 {
        let power = POWERS[left.min(38) as usize];
        value = if exponent < 0 { value / power } else { value * power };
        left = left.saturating_sub(38);
    }
    value
}

/// Digits that [`parse`] turns back into `value`, or failing that into a neighbour.
///
/// They are the shortest digits of some `f64`, so JavaScript's `JSON` leaves them as they are.
pub fn print(value: f64) -> String {
    let (sign, mut size, mut shift) = (if value < 0.0 { "-" } else { "" }, value.abs(), 0);
    if size == 0.0 || !size.is_finite() {
        return "0".into();
    }
    while !(1e-5..1e15).contains(&size) {
        (size, shift) =
            if size < 1.0 { (size * 10.0, shift - 1) } else { (size / 10.0, shift + 1) };
    }
    let near = |step| shortest(size.to_bits().wrapping_add_signed(step));
    let exact = [0, 1, -1, 2, -2].into_iter().map(near).find(|&(n, e)| scale(n, e) == size);
    let (digits, exponent) = exact.unwrap_or_else(|| near(0));
    let decimals = exponent.unsigned_abs() as usize;
    let padded = format!("{digits:00$}", decimals + 1);
    let (whole, fraction) = padded.split_at(padded.len() - decimals);
    match (shift, decimals) {
        (0, 0) => format!("{sign}{whole}"),
        (0, _) => format!("{sign}{whole}.{fraction}"),
        _ => format!("{sign}{digits}e{}", exponent + shift),
    }
}

/// The fewest digits, and their power of ten, that are nearer to this `f64` than to any other.
/// It must lie between 10^-5 and 10^15, so that the products fit.
fn shortest(bits: u64) -> (u64, i32) {
    let mantissa = u128::from(bits & ((1 << 52) - 1) | 1 << 52);
    let point = 1075 - (bits >> 52);
    let (mut power, mut exponent) = (1u128, 0);
    loop {
        let scaled = mantissa * power;
        // To the nearest, and a tie to the even one.
        let digits = (scaled + (1 << (point - 1)) - 1 + (scaled >> point & 1)) >> point;
        if 2 * scaled.abs_diff(digits << point) < power {
            return (digits as u64, exponent);
        }
        (power, exponent) = (power * 10, exponent - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The parser that tokenizers uses.
    fn reference(number: &str) -> f64 {
        serde_json::from_str(number).unwrap()
    }

    fn shortest(score: f64) -> String {
        serde_json::to_string(&score).unwrap()
    }

    fn scores() -> impl Iterator<Item = f64> {
        let mut random = fastrand::Rng::with_seed(1);
        let score = move |_| -random.f64() * [1.0, 30.0, 1e9][random.usize(..3)] - 1e-4;
        // Most real scores were once `f32`.
        (0..10_000).map(score).flat_map(|score| [score, f64::from(score as f32)])
    }

    #[test]
    fn parses_as_tokenizers_does() {
        let odd = ["0", "-0.0", "1e30", "1E+2", "-3.4028234663852886e38", "1.2345678901234567e-8"];
        let long = ["1000000000000000019884624838656", "0.123456789012345678901234567890"];
        let numbers = odd.into_iter().chain(long).map(String::from);
        for number in numbers.chain(scores().map(shortest)) {
            assert_eq!(parse(&number), Some(reference(&number)), "{number}");
        }
        for wrong in ["", "-", "1e", "1e999", "1.2.3", "ten"] {
            assert_eq!(parse(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_score_that_was_read_is_printed_without_loss() {
        for score in scores().map(|score| reference(&shortest(score))) {
            let through_javascript = shortest(print(score).parse().unwrap());
            assert_eq!(reference(&print(score)), score);
            assert_eq!(reference(&through_javascript), score);
        }
    }
}
