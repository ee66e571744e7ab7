//! Exact decimal numbers of any size, with a fast path for those that fit 64 bits.

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive};
use num_integer::Integer;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

/// Longer numbers take seconds to read and write.
pub const MAX_DIGITS: u64 = 250_000;

/// A number that fits `Int` is never `Wide`. The infinities occur only as the ends of intervals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    MinusInfinity,
    Int(i64),
    Wide(Arc<BigDecimal>),
    Infinity,
}

use Number::{Infinity, Int, MinusInfinity, Wide};

/// Counting bits is far quicker than counting digits.
fn bits(wide: &BigDecimal) -> u64 {
    let (digits, places) = wide.as_bigint_and_scale();
    if digits.bits() == 0 { 0 } else { (digits.bits() as i64 - places * 3322 / 1000).max(0) as u64 }
}

impl From<BigDecimal> for Number {
    fn from(wide: BigDecimal) -> Self {
        let fits = bits(&wide) <= 66 && wide.is_integer();
        fits.then(|| wide.to_i64()).flatten().map_or_else(|| Wide(Arc::new(wide)), Int)
    }
}

impl From<BigInt> for Number {
    fn from(integer: BigInt) -> Self {
        integer.to_i64().map_or_else(|| Wide(Arc::new(integer.into())), Int)
    }
}

impl From<usize> for Number {
    #[inline]
    fn from(count: usize) -> Self {
        i64::try_from(count).map_or_else(|_| BigInt::from(count).into(), Int)
    }
}

/// Reads an integer of up to 18 digits at the start of a text, and returns the rest of the text
/// too. `None` for an unusual spelling such as `007` or `-0`.
#[inline]
pub fn read_plain(text: &[u8]) -> Option<(i64, &[u8])> {
    let (sign, unsigned) = text.strip_prefix(b"-").map_or((1, text), |rest| (-1, rest));
    let (mut value, mut digits) = (0, 0);
    for digit in unsigned.iter().take(18).take_while(|it| it.is_ascii_digit()) {
        (value, digits) = (10 * value + i64::from(digit - b'0'), digits + 1);
    }
    let is_usual = digits > 0 && (unsigned[0] != b'0' || (digits, sign) == (1, 1));
    is_usual.then(|| (sign * value, &unsigned[digits..]))
}

impl Number {
    /// Reads a number and its count of decimal places. `None` for an unusual spelling such as
    /// `007`, `+1` or `.5`.
    pub fn read(word: &str) -> Option<(Self, usize)> {
        if let Some((value, [])) = read_plain(word.as_bytes()) {
            return Some((Int(value), 0));
        }
        let unsigned = word.strip_prefix('-').unwrap_or(word);
        let is_negative = unsigned.len() < word.len();
        let (whole, fraction) = unsigned.split_once('.').unzip();
        let whole = whole.unwrap_or(unsigned);
        let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_digit());
        let is_padded = whole.len() > 1 && whole.starts_with('0');
        if !is_digits(whole) || is_padded || !fraction.is_none_or(is_digits) {
            return None;
        }
        let places = fraction.map_or(0, str::len);
        // Most decimals fit 128 bits, and those are far quicker to parse than a number of any size.
        let number = Self::from(if unsigned.len() <= 38 {
            let digits = unsigned.bytes().filter(u8::is_ascii_digit);
            let digits = digits.fold(0, |value, it| 10 * value + i128::from(it - b'0'));
            BigDecimal::new(if is_negative { -digits } else { digits }.into(), places as i64)
        } else {
            (word.len() as u64 <= MAX_DIGITS).then(|| word.parse().ok())??
        });
        (number != Int(0) || !is_negative).then_some((number, places))
    }

    /// Appends the number to `text`, with at least `places` decimal places.
    #[inline]
    pub fn write(&self, places: usize, text: &mut String) {
        match (self, places) {
            (Int(value), 0) => text.push_str(itoa::Buffer::new().format(*value)),
            _ => self.write_wide(places, text),
        }
    }

    fn write_wide(&self, places: usize, text: &mut String) {
        let mut wide = self.wide();
        if wide.fractional_digit_count() > places as i64 {
            wide = wide.normalized();
        }
        let places = wide.fractional_digit_count().max(places as i64);
        text.push_str(&wide.with_scale(places).to_plain_string());
    }

    pub fn is_finite(&self) -> bool {
        matches!(self, Int(_) | Wide(_))
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        matches!(self, Int(_)) || matches!(self, Wide(wide) if wide.is_integer())
    }

    /// The number must be finite.
    fn wide(&self) -> BigDecimal {
        match self {
            Int(value) => (*value).into(),
            Wide(wide) => (**wide).clone(),
            _ => BigDecimal::default(),
        }
    }

    /// The whole part of a finite number.
    pub fn big(&self) -> BigInt {
        self.wide().with_scale(0).into_bigint_and_exponent().0
    }

    pub fn int(&self) -> Option<i64> {
        if let Int(value) = self { Some(*value) } else { None }
    }

    /// The number rounded down, and clamped so that it can be used as a count.
    #[inline]
    pub fn count(&self) -> usize {
        let beyond = || if self.sign() < 0 { 0 } else { i64::MAX };
        self.int().or_else(|| self.floor().int()).unwrap_or_else(beyond).max(0) as usize
    }

    /// About how many bits the number's whole part has.
    pub fn bits(&self) -> u64 {
        match self {
            Int(value) => (64 - value.unsigned_abs().leading_zeros()).into(),
            Wide(wide) => bits(wide),
            _ => u64::MAX / 4,
        }
    }

    pub fn sign(&self) -> i64 {
        match self {
            Int(value) => value.signum(),
            Wide(wide) if wide.is_negative() => -1,
            MinusInfinity => -1,
            _ => 1,
        }
    }

    pub fn abs(&self) -> Self {
        if self.sign() < 0 { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        match self {
            Wide(wide) if wide.fractional_digit_count() > 0 => {
                wide.with_scale_round(0, RoundingMode::Floor).into()
            }
            _ => self.clone(),
        }
    }

    pub fn ceiling(&self) -> Self {
        -&(-self).floor()
    }

    /// The number times ten to the power `places`.
    pub fn shifted(&self, places: i64) -> Self {
        if places == 0 || !self.is_finite() {
            return self.clone();
        }
        let (digits, own) = self.wide().into_bigint_and_exponent();
        BigDecimal::new(digits, own - places).into()
    }

    /// Rounds down, as Python's `//` does. `None` for a division by zero.
    pub fn divide(&self, by: &Self) -> Option<Self> {
        Some(match (self, by) {
            (_, Int(0)) => return None,
            (Int(a), Int(b)) if *b != -1 => Int(Integer::div_floor(a, b)),
            (Infinity | MinusInfinity, _) => self * &Int(by.sign()),
            (_, Infinity | MinusInfinity) => Int((self.sign() * by.sign()).min(0)),
            _ => {
                let places = [self, by].map(|it| it.wide().fractional_digit_count());
                let [a, b] = [self, by].map(|it| it.shifted(places[0].max(places[1]).max(0)).big());
                a.div_floor(&b).into()
            }
        })
    }

    pub fn remainder(&self, by: &Self) -> Option<Self> {
        Some(self - &(&self.divide(by)? * by))
    }

    pub fn half(&self) -> Self {
        self.divide(&Int(2)).unwrap_or(Int(0))
    }

    pub fn square_root(&self) -> Self {
        match self.abs() {
            Int(value) => Int(value.isqrt()),
            wide @ Wide(_) => wide.big().sqrt().into(),
            other => other,
        }
    }

    /// `None` if the result is not exact, or is too long.
    pub fn power(&self, exponent: &Self) -> Option<Self> {
        let exponent = exponent.int().filter(|_| self.is_finite())?;
        match self {
            Int(10) if (-1000..0).contains(&exponent) => Some(Int(1).shifted(exponent)),
            Int(-1 | 1) => Some(if exponent % 2 == 0 { Int(1) } else { self.clone() }),
            Int(0) if exponent > 0 => Some(Int(0)),
            _ => {
                let exponent = u32::try_from(exponent).ok()?;
                if let Some(small) = self.int().and_then(|base| base.checked_pow(exponent)) {
                    return Some(Int(small));
                }
                let (digits, places) = self.wide().into_bigint_and_exponent();
                let bits = digits.bits() + 4 * places.unsigned_abs();
                (bits.saturating_mul(exponent.into()) <= 4 * MAX_DIGITS).then(|| {
                    BigDecimal::new(digits.pow(exponent), places * i64::from(exponent)).into()
                })
            }
        }
    }

    pub fn gcd(&self, other: &Self) -> Option<Self> {
        match (self.abs(), other.abs()) {
            (Int(a), Int(b)) => Some(Int(a.gcd(&b))),
            (a, b) => (a.is_integer() && b.is_integer()).then(|| a.big().gcd(&b.big()).into()),
        }
    }

    #[cold]
    fn compare_wide(&self, other: &Self) -> Ordering {
        let rank = |it: &Self| if it.is_finite() { 0 } else { it.sign() };
        match (self, other) {
            (Wide(a), Wide(b)) => a.cmp(b),
            _ if rank(self) != 0 || rank(other) != 0 => rank(self).cmp(&rank(other)),
            (Wide(a), _) => (**a).cmp(&other.wide()),
            (_, Wide(b)) => self.wide().cmp(b),
            _ => Ordering::Equal,
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Int(a), Int(b)) = (self, other) { a.cmp(b) } else { self.compare_wide(other) }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: Self) -> Number {
        match (self, other) {
            (Int(a), Int(b)) => {
                a.checked_add(*b).map_or_else(|| (BigInt::from(*a) + b).into(), Int)
            }
            (Infinity | MinusInfinity, _) => self.clone(),
            (_, Infinity | MinusInfinity) => other.clone(),
            _ => (self.wide() + other.wide()).into(),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline]
    fn sub(self, other: Self) -> Number {
        self.add(&other.neg())
    }
}

impl Neg for &Number {
    type Output = Number;

    #[inline]
    fn neg(self) -> Number {
        match self {
            Infinity => MinusInfinity,
            MinusInfinity => Infinity,
            Int(value) if *value != i64::MIN => Int(-value),
            _ => (-self.wide()).into(),
        }
    }
}

/// A product that is far past [`MAX_DIGITS`] is infinite.
impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: Self) -> Number {
        match (self, other) {
            (Int(a), Int(b)) => {
                a.checked_mul(*b).map_or_else(|| (BigInt::from(*a) * b).into(), Int)
            }
            (Int(0), _) | (_, Int(0)) => Int(0),
            _ if self.bits().max(other.bits()) <= 4 * MAX_DIGITS => {
                (self.wide() * other.wide()).into()
            }
            _ if self.sign() == other.sign() => Infinity,
            _ => MinusInfinity,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(0, &mut text);
        f.write_str(&text)
    }
}
