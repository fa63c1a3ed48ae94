//! From columns of any kind to numbers and small categories. Labels and words stay plain text, so
//! that a model's owner can see what it gives away.

use serde::{Deserialize, Serialize};

use crate::prepare::encode;
use crate::store::packed::Packed;
use crate::store::stored::{Stored, stored};

stored! {
    #[derive(Default)]
    pub struct Encoders for encode::Encoders {
        #[serde(rename = "own")]
        transforms: Vec<(usize, ColumnTransform)>,
        derived: Vec<Derived>,
        lookups: Vec<Lookup>,
    }
}

stored! {
    pub enum ColumnTransform for encode::ColumnTransform {
        Clipped { low: f64, high: f64 },
        Closed(known: Lexicon),
        Common(known: Lexicon),
        Pooled(known: Lexicon),
        WithoutNumber { numbers: usize, known: Lexicon },
    }
}

stored! {
    pub struct Derived for encode::Derived {
        column: Option<usize>,
        aspect: String,
        formula: Option<Formula>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        imputed: Option<f64>,
    }
}

stored! {
    pub enum Formula for encode::Formula {
        Cell(column: usize),
        Part { column: usize, cycle: Cycle },
        Wave { column: usize, cycle: Cycle, turns: u8, is_cosine: bool },
        Between { from: usize, to: usize },
        Length(column: usize),
    }
}

stored! {
    pub enum Cycle for encode::Cycle {
        Year,
        Month,
        Week,
        Day,
    }
}

stored! {
    pub struct Lookup for encode::Lookup {
        source: Source,
        weights: Vec<(usize, Packed<f32>)>,
    }
}

stored! {
    pub enum Source for encode::Source {
        Labels { column: usize, known: Lexicon },
        Words { column: usize, vocabulary: Vocabulary },
        Bins { formula: Formula, edges: Packed<f64> },
        Pair { first: Side, second: Side, known: Pairs },
    }
}

stored! {
    pub enum Side for encode::Side {
        Term(source: Box<Source>),
        Day(column: usize),
    }
}

stored! {
    pub struct Vocabulary for encode::Vocabulary {
        unit: Unit,
        terms: Lexicon,
        #[serde(rename = "rarity")]
        idf: Packed<f32>,
    }
}

stored! {
    pub enum Unit for encode::Unit {
        Words,
        Letters,
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Lexicon(Vec<String>);

impl Stored<encode::Lexicon> for Lexicon {
    fn of(lexicon: &encode::Lexicon) -> Self {
        Self(lexicon.texts().to_vec())
    }

    fn restore(self) -> Option<encode::Lexicon> {
        Some(encode::Lexicon::new(self.0))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pairs(Packed<[u32; 2]>);

impl Stored<encode::Pairs> for Pairs {
    fn of(pairs: &encode::Pairs) -> Self {
        Self(pairs.keys().iter().copied().collect())
    }

    fn restore(self) -> Option<encode::Pairs> {
        self.0.unpack().map(encode::Pairs::new)
    }
}
