//! Columns that name a row, or the person or thing that several rows are about.

use rustc_hash::FxHashSet;

use rankbench_models::data::{Column, Kind};

use super::names::NameHint;

/// Fewer rows than this may count up, or all differ, by chance.
const FEWEST_ROWS: usize = 10;
/// Past this, neighbouring whole numbers are one `f64`.
const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// How often a column's values recur.
#[derive(Clone, Copy)]
pub struct Cardinality {
    pub cells: usize,
    pub values: usize,
}

impl Cardinality {
    pub fn of(values: &[f64]) -> Self {
        let distinct: FxHashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
        Self {
            cells: values.len(),
            values: distinct.len(),
        }
    }

    fn is_mostly_unique(self) -> bool {
        self.cells >= FEWEST_ROWS && 10 * self.values > 9 * self.cells
    }

    /// Whether it sorts the rows into groups. A few typos do not, and a few values are categories.
    pub fn repeats(self, hint: NameHint) -> bool {
        let fewest = match hint {
            NameHint::Identifier => 5,
            NameHint::Unit => 15,
            _ => 20,
        };
        self.values >= fewest && self.cells - self.values >= (self.cells / 50).max(3)
    }
}

/// What a feature's name and cells say of it.
pub struct IdentifierEvidence {
    pub hint: NameHint,
    /// Why it seems to name the rows, if it does.
    pub names_rows: Option<&'static str>,
    /// Whether both its name and its cells say so.
    pub is_clear: bool,
    /// Unless its values cannot be those of an identifier.
    pub cardinality: Option<Cardinality>,
    /// Its labels are such as P017 or case-12.
    pub is_numbered: bool,
    /// Its cells alone suggest the people of a panel.
    pub is_panel: bool,
}

impl IdentifierEvidence {
    /// `cells` are in the order of the rows.
    pub fn of(column: &Column, cells: impl Iterator<Item = f64> + Clone) -> Self {
        let (hint, cells) = (
            NameHint::of(&column.name),
            cells.filter(|cell| !cell.is_nan()),
        );
        let numbering = column.labels().and_then(numbering);
        let is_named = hint.names_units();
        let counts_rows = match (&column.kind, &numbering) {
            _ if hint == NameHint::Clock => false,
            (Kind::Number, _) => {
                counts_up(cells.clone(), hint) || counts_up(cells.clone().map(|cell| -cell), hint)
            }
            (_, Some(numbers)) => counts_up(cells.clone().map(|at| numbers[at as usize]), hint),
            _ => false,
        };
        let is_panel =
            column.kind == Kind::Number && hint == NameHint::Other && are_panel_ids(cells.clone());
        let may_identify = match &column.kind {
            Kind::Number => {
                (is_named || hint == NameHint::Counter || is_panel)
                    && cells.clone().all(|cell| cell.fract() == 0.0)
            }
            Kind::Category(_) => true,
            Kind::Text(texts) => hint == NameHint::Identifier || are_names(texts),
            Kind::Date => false,
        };
        let values = Vec::from_iter(cells.take_while(|_| may_identify));
        let (least, most) = values
            .iter()
            .fold((f64::MAX, f64::MIN), |(a, b), &v| (a.min(v), b.max(v)));
        let mut cardinality = Cardinality::of(&values);
        if most >= EXACT && 2 * cardinality.values > cardinality.cells {
            cardinality.values = cardinality.cells;
        }
        let is_word = |text: &String| !text.contains(' ');
        // Row numbers may have been shuffled since, but an index of prices is no row number.
        let are_codes = match column.labels() {
            Some(labels) => labels.iter().all(is_word),
            None => most - least < 2.0 * cardinality.cells as f64,
        };
        let were_counted = hint == NameHint::Counter && are_codes;
        let is_unique = cardinality.is_mostly_unique() && (is_named || were_counted);
        Self {
            hint,
            is_clear: (counts_rows && hint != NameHint::Other)
                || (is_unique && are_codes && hint != NameHint::Unit),
            names_rows: (is_unique.then_some("is an identifier"))
                .or(counts_rows.then_some("counts the rows")),
            cardinality: (may_identify && (is_named || is_panel || column.kind != Kind::Number))
                .then_some(cardinality),
            is_numbered: numbering.is_some(),
            is_panel,
        }
    }
}

/// Long whole numbers, each of which stands in one run of several rows.
fn are_panel_ids(values: impl Iterator<Item = f64>) -> bool {
    const SMALLEST: f64 = 1e5;
    let (mut seen, mut last, mut rows) = (FxHashSet::default(), f64::NAN, 0);
    for value in values {
        if value < SMALLEST
            || value.fract() != 0.0
            || (value != last && !seen.insert(value.to_bits()))
        {
            return false;
        }
        (last, rows) = (value, rows + 1);
    }
    rows >= 2 * seen.len() && !seen.is_empty()
}

/// Rows may have been deleted since they were numbered.
fn counts_up(mut values: impl Iterator<Item = f64>, hint: NameHint) -> bool {
    let Some(first) = values.next().filter(|first| first.fract() == 0.0) else {
        return false;
    };
    let next = |(last, rows): (f64, usize), value: f64| {
        (value > last && value.fract() == 0.0).then_some((value, rows + 1))
    };
    values
        .try_fold((first, 1), next)
        .is_some_and(|(last, rows)| match hint {
            NameHint::Counter | NameHint::Identifier => rows >= FEWEST_ROWS,
            _ => rows >= 2 * FEWEST_ROWS && last - first < 1.5 * rows as f64,
        })
}

/// The number in each label, if all are letters and then a number.
fn numbering(labels: &[String]) -> Option<Vec<f64>> {
    let number = |label: &String| {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let letters = stem.trim_end_matches(['-', '_', ' ', '#']);
        let has_letters = !letters.is_empty() && letters.chars().all(char::is_alphabetic);
        label[stem.len()..].parse().ok().filter(|_| has_letters)
    };
    labels.iter().map(number).collect()
}

/// As against sentences.
fn are_names(texts: &[String]) -> bool {
    const MOST_WORDS: usize = 4;
    let words = |text: &String| text.split_whitespace().take(10 * MOST_WORDS).count();
    texts.iter().map(words).sum::<usize>() <= MOST_WORDS * texts.len()
}
