//! Numbers with a unit, such as 12%, $1,200 or 3 kg, and bounds, such as 5+ or 10-19.

use super::number::{self, Hint};

/// No amount is spelled at greater length.
const LONGEST: usize = 64;
const CURRENCY_SIGNS: &str = "$€£¥₹₩₽₺₪₫฿₱₦₴¢円元";
const CURRENCY_NAMES: &str = "AUD BRL CAD CHF CNY CZK DKK HKD HUF INR JPY KRW MXN NOK NZD PLN RMB \
                              RUB SEK SGD TRY ZAR Ft Kč RM Rp Rs kr zł";
/// The spellings of one unit are joined by `=`, and may take a plural's s.
const UNITS: &str = "%=％=percent=pct ‰ mcg=µg=μg=ug mg g=gram kg=kilo=kilogram lb=pound oz=ounce \
                     mm cm m=meter=metre km mi=mile ft=feet=foot in=inch=inches ml cl dl l=L=liter=litre \
                     cc gal ms s=sec=second min=minute h=hr=hour d=day wk=week mo=month yr=y=year \
                     °c=℃ °f=℉ ° m²=m2=sqm ft²=sqft km/h=kmh=kph mph mg/dl mmol/l g/dl g/l kw hp=bhp kcal kj";
const BEFORE_BOUND: &str = "<=|>=|<|>|≤|≥|~|≈|more than|less than|fewer than|at least|at most|up to|\
                            under|over|above|below|about";
const AFTER_BOUND: &str = "or more|or less|or fewer|or older|or over|or above|and over|and above|\
                           and older|and under|and up|more|plus";

#[derive(Clone, Debug, PartialEq)]
pub enum Unit {
    None,
    Money(String),
    Known(&'static str),
    /// A word after the number, which may be a unit: 3 rooms, but also 3 Broadway.
    Other(String),
}

impl Unit {
    pub fn symbol(&self) -> &str {
        match self {
            Self::None => "",
            Self::Known(symbol) => symbol,
            Self::Money(symbol) | Self::Other(symbol) => symbol,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Amount {
    digits: String,
    /// The sign, times what a k or an M stands for.
    factor: f64,
    pub unit: Unit,
}

impl Amount {
    pub fn parse(text: &str) -> Option<Self> {
        let amount = |digits: &str, factor, unit| {
            let digits = number::value(digits).map(|_| digits.to_owned())?;
            Some(Self {
                digits,
                factor,
                unit,
            })
        };
        if let Some(plain) = amount(text, 1.0, Unit::None) {
            return Some(plain);
        } else if text.len() > LONGEST {
            return None;
        } else if text.starts_with('(') {
            return Self::owed(text).filter(|owed| owed.unit != Unit::None);
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let first = text.find(is_digit)?;
        let has_point = text[..first]
            .strip_suffix('.')
            .is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
        let (before, rest) = text.split_at(first - usize::from(has_point));
        let run = rest.find(|c| !is_digit(c) && !number::GROUP_MARKS.contains(&c));
        let (digits, after) = rest.split_at(rest[..run.unwrap_or(rest.len())].rfind(is_digit)? + 1);
        let sign = match before.matches(['-', '\u{2212}']).count() {
            0 => 1.0,
            1 => -1.0,
            _ => return None,
        };
        let before = before.trim_matches(|c: char| c.is_whitespace() || "+-\u{2212}".contains(c));
        let (scale, unit) = match before {
            "" => suffix(after)?,
            _ => (money_scale(after.trim())?, money(before)?),
        };
        amount(digits, sign * scale, unit)
    }

    /// In brackets, as accountants write a negative. Without a unit it may as well be a label.
    pub fn owed(text: &str) -> Option<Self> {
        let inner = text.strip_prefix('(')?.strip_suffix(')')?;
        let owed = Self::parse(inner).filter(|_| !inner.contains(['-', '\u{2212}', '(']))?;
        Some(Self {
            factor: -owed.factor,
            ..owed
        })
    }

    /// With this decimal mark, where the digits leave it open.
    pub fn value(&self, decimal: char) -> f64 {
        number::parse(&self.digits, Some(decimal))
            .map_or(f64::NAN, |(value, _)| value * self.factor + 0.0)
    }

    pub fn hint(&self) -> Option<Hint> {
        number::parse(&self.digits, None)?.1
    }
}

/// The ends of a range such as 10-19, or twice the one end of a bound such as 5+ or under 18.
pub fn bound(text: &str) -> Option<[Amount; 2]> {
    if text.len() > LONGEST {
        return None;
    }
    let lower = text.to_ascii_lowercase();
    let before = BEFORE_BOUND
        .split('|')
        .find(|words| lower.starts_with(words));
    let after = AFTER_BOUND.split('|').find(|words| lower.ends_with(words));
    let end = match (before, after, text.find('+')) {
        (Some(words), ..) => text[words.len()..].to_owned(),
        (_, Some(words), _) => text[..text.len() - words.len()].to_owned(),
        (.., Some(1..)) => text.replacen('+', "", 1),
        _ => {
            let mut sides = [" to ", "\u{2013}", "-"]
                .iter()
                .filter_map(|dash| text.split_once(dash));
            let (low, high) = sides.next()?;
            let ends = [Amount::parse(low.trim())?, Amount::parse(high.trim())?];
            return (ends[0].value('.') < ends[1].value('.')).then_some(ends);
        }
    };
    Amount::parse(end.trim()).map(|end| [end.clone(), end])
}

fn money(text: &str) -> Option<Unit> {
    let symbol = match text.trim_end_matches('.') {
        "USD" | "US$" => "$",
        "EUR" => "€",
        "GBP" => "£",
        symbol => symbol,
    };
    let sign = symbol.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let is_sign = sign.chars().count() == 1 && CURRENCY_SIGNS.contains(sign) && symbol.len() <= 5;
    (is_sign || CURRENCY_NAMES.split_whitespace().any(|name| name == symbol))
        .then(|| Unit::Money(symbol.into()))
}

fn scale(text: &str) -> Option<f64> {
    match text {
        "" => Some(1.0),
        "k" | "K" | "thousand" => Some(1e3),
        "M" | "million" => Some(1e6),
        "bn" | "billion" => Some(1e9),
        _ => None,
    }
}

fn money_scale(text: &str) -> Option<f64> {
    match text {
        "m" => Some(1e6),
        "B" => Some(1e9),
        _ => scale(text),
    }
}

/// What follows the digits of an amount that starts with them.
fn suffix(after: &str) -> Option<(f64, Unit)> {
    let text = after.trim().trim_end_matches('.');
    if let Some(scale) = scale(text).filter(|_| !text.is_empty()) {
        return Some((scale, Unit::None));
    }
    let mut cuts = text.char_indices().map(|(at, _)| text.split_at(at));
    let priced = cuts.find_map(|(scale, sign)| Some((money_scale(scale.trim())?, money(sign)?)));
    if priced.is_some() {
        return priced;
    }
    // 5G is no weight.
    let word = if text.len() > 1 {
        text.to_lowercase()
    } else {
        text.to_owned()
    };
    if let Some(power) = ["kb", "mb", "gb", "tb"]
        .iter()
        .position(|size| *size == word)
    {
        return Some((1000f64.powi(power as i32 - 1), Unit::Known("MB")));
    }
    let singular = word.strip_suffix('s').unwrap_or(&word);
    let named = |name: &str| {
        UNITS
            .split_whitespace()
            .find(|names| names.split('=').any(|other| other == name))
    };
    let unit = match named(&word).or_else(|| named(singular)) {
        Some(names) => Unit::Known(names.split('=').next()?),
        None => {
            let is_word =
                word.chars().count() > 1 && word.chars().all(|c| c.is_alphabetic() || c == '/');
            (is_word && after.starts_with(char::is_whitespace))
                .then(|| Unit::Other(singular.into()))?
        }
    };
    Some((1.0, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_gives_its_value_and_its_unit() {
        for (text, value, unit) in [
            ("45%", 45.0, "%"),
            ("-12,5 %", -12.5, "%"),
            ("$1,234", 1234.0, "$"),
            ("-$3.50", -3.5, "$"),
            ("$-3.50", -3.5, "$"),
            ("($1,200.00)", -1200.0, "$"),
            ("$.50", 0.5, "$"),
            ("Rs.50", 50.0, "Rs"),
            ("1.234,50\u{a0}€", 1234.5, "€"),
            ("EUR 7", 7.0, "€"),
            ("R$ 5", 5.0, "R$"),
            ("€1.5M", 1.5e6, "€"),
            ("20 k€", 2e4, "€"),
            ("25M", 25e6, ""),
            ("2 TB", 2e6, "MB"),
            ("3 Years", 3.0, "yr"),
            ("70kg", 70.0, "kg"),
            ("2 rooms", 2.0, "room"),
        ] {
            let amount = Amount::parse(text).expect(text);
            assert_eq!(
                (amount.value('.'), amount.unit.symbol()),
                (value, unit),
                "{text}"
            );
        }
        for text in [
            "PS2", "2nd", "10b", "5G", "1.2.3%", "$", "$5 off", "(5)", "--5%", "5+",
        ] {
            assert!(Amount::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_bound_gives_its_ends() {
        for (text, ends) in [
            ("5+", [5.0, 5.0]),
            ("<0.01", [0.01, 0.01]),
            ("Under 18", [18.0, 18.0]),
            ("5more", [5.0, 5.0]),
            ("10+ years", [10.0, 10.0]),
            ("10-19", [10.0, 19.0]),
            ("$5 to $9", [5.0, 9.0]),
        ] {
            assert_eq!(
                bound(text).expect(text).map(|end| end.value('.')),
                ends,
                "{text}"
            );
        }
        assert!(
            ["3-1", "A+", "more", "2024-01-05"]
                .iter()
                .all(|text| bound(text).is_none())
        );
    }
}
