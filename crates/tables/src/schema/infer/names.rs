//! What a column's name says about its role.

use crate::fault::fold;

/// What a study commonly has several rows of.
const UNITS: &str = "patient subject subj participant respondent person individual user customer \
                     client student pupil child household family session query speaker animal \
                     donor mrn pid uid qid";
/// These name an identifier only with "id" or "no" after them.
const THINGS: &str = "row record case sample specimen order item product account employee member \
                      passenger transaction invoice serial visit encounter application loan \
                      listing movie game doc firm company store study hh pat obs";
/// Who rates, and what is rated.
const RATERS: &str = "user username uid customer client member rater reviewer viewer listener reader \
                      visitor shopper buyer student pupil judge";
const ITEMS: &str = "item iid product movie film book song track album artist article video game \
                     recipe restaurant business hotel course lecturer joke title asin isbn sku";
const NUMBERINGS: &str = "no nr num number code key";
/// What R and pandas call the row numbers that they saved, and what people do.
const COUNTERS: &str = "X X.1 X.2 ...1 ...2 index idx level_0 row rownames rownum no no. nr # obs \
                        sn s/n key serial";
/// These may rise by one from row to row and still be measurements.
const CLOCKS: &str = "t time year yr month week day days hour minute second period quarter age";
const QUERIES: &str = "qid query queryid srch search";
/// The last word of a name for weights, the words that leave no doubt, and those that leave some.
const WEIGHTS: &str = "weight weights wt wgt wght xw lw";
const SAMPLINGS: &str = "survey svy sampling design poststrat raking raked ipw iptw propensity";
const SAMPLES: &str = "sample final post calibration analysis case row instance observation";
/// As the large surveys and Stata call them.
const KNOWN_WEIGHTS: &str = "pweight dweight anweight pspwght fnlwgt finalwt finalwgt perwt hhwt \
                             wtssall wtssps pwgtp wtmec2yr wtint2yr llcpwt ipw iptw sampwt";
const COUNTS: &str = "n count counts freq frequency cases";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameHint {
    /// Such as "id", "user_id", "Patient ID", "GameID" or "subject no", but not "acid".
    Identifier,
    /// Such as "patient" or "family", which may also hold a category or a size.
    Unit,
    /// Such as "index".
    Counter,
    Clock,
    Other,
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|other| other == word)
}

/// In lower case. A capital after a small letter starts a word.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    let spaced = spaced.replace('#', " no");
    let words = spaced.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(fold).collect()
}

impl NameHint {
    /// Whether it names what a study may have several rows of.
    pub fn names_units(self) -> bool {
        matches!(self, Self::Identifier | Self::Unit)
    }

    pub fn of(name: &str) -> Self {
        let words = words(name);
        let is_thing = |word: &str| is_among(UNITS, word) || is_among(THINGS, word);
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            // A small x is more often a variable.
            _ if is_among(COUNTERS, name) || is_among(COUNTERS, &fold(name)) => Self::Counter,
            [.., "id" | "uuid" | "guid" | "identifier"]
            | ["qid" | "mrn" | "pidp" | "idno" | "respid"] => Self::Identifier,
            ["id", thing] if is_thing(thing) || is_among(NUMBERINGS, thing) => Self::Identifier,
            [word] if word.strip_suffix("id").is_some_and(is_thing) => Self::Identifier,
            [word] if is_among(UNITS, word) => Self::Unit,
            [unit, "name"] if is_among(UNITS, unit) => Self::Unit,
            [unit, numbering] if is_among(UNITS, unit) && is_among(NUMBERINGS, numbering) => {
                Self::Identifier
            }
            // A visit's number may well say which visit it was.
            [thing, numbering] if is_thing(thing) && is_among(NUMBERINGS, numbering) => {
                Self::Counter
            }
            _ if words.iter().any(|word| is_among(CLOCKS, word)) => Self::Clock,
            _ => Self::Other,
        }
    }
}

/// Whether numbers under this name may say who or what a row is about.
pub fn may_name_ids(name: &str) -> bool {
    !matches!(NameHint::of(name), NameHint::Clock | NameHint::Other)
        || is_among(THINGS, &fold(name))
}

pub fn names_a_query(name: &str) -> bool {
    words(name)
        .first()
        .is_some_and(|first| is_among(QUERIES, first))
}

/// Or another of the things that a study commonly has several rows of.
pub fn names_a_person(name: &str) -> bool {
    let is_unit = |word: &String| is_among(UNITS, word.strip_suffix("id").unwrap_or(word));
    words(name).iter().any(is_unit)
}

/// Such as "user", "reviewerID" or "customer name", but not "user_age".
pub fn names_a_rater(name: &str) -> bool {
    identifies(RATERS, name)
}

pub fn names_an_item(name: &str) -> bool {
    identifies(ITEMS, name)
}

fn identifies(nouns: &str, name: &str) -> bool {
    let is_key = |word: &str| is_among("id uuid name title", word) || is_among(NUMBERINGS, word);
    match &words(name)[..] {
        [word] => {
            is_among(nouns, word)
                || word
                    .strip_suffix("id")
                    .is_some_and(|noun| is_among(nouns, noun))
        }
        [a, b] => (is_among(nouns, a) && is_key(b)) || (a == "id" && is_among(nouns, b)),
        _ => false,
    }
}

pub fn names_counts(name: &str) -> bool {
    words(name).iter().any(|word| is_among(COUNTS, word))
}

#[derive(Clone, Copy, PartialEq)]
pub enum WeightHint {
    /// Such as "weight" or "birth_weight".
    Plain,
    /// Such as "final_weight" or "sample_weight", which may be those of rows or of things.
    Ambiguous,
    /// Such as "survey_weight" or "pweight".
    Known,
}

impl WeightHint {
    pub fn of(name: &str) -> Option<Self> {
        let words = words(name);
        let has = |choices| words.iter().any(|word| is_among(choices, word));
        match has(WEIGHTS) {
            is_weight if has(KNOWN_WEIGHTS) || (is_weight && has(SAMPLINGS)) => Some(Self::Known),
            true if has(SAMPLES) => Some(Self::Ambiguous),
            is_weight => is_weight.then_some(Self::Plain),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_told_apart() {
        for (hint, names) in [
            (
                NameHint::Identifier,
                "id,Patient ID,GameID,userId,passengerid,subject no,Patient #,id_hh",
            ),
            (NameHint::Unit, "Subject,customer_name"),
            (NameHint::Counter, "X,Index,No.,row_number,visit_no"),
            (NameHint::Clock, "Year,age_in_days"),
            (
                NameHint::Other,
                "x,id_type,acid,valid,humid,name,idp,body_mass_index,paid",
            ),
        ] {
            for name in names.split(',') {
                assert_eq!(NameHint::of(name), hint, "{name}");
            }
        }
    }
}
