//! Scales of letters and signs: school grades, credit ratings and the like.

use super::place::by_place;

/// Each from the lowest. A sign after a step moves it a little.
const SCALES: [&str; 5] = [
    "D SD RD C CC CCC B BB BBB A AA AAA",
    // The levels of a language.
    "A1 A2 B1 B2 C1 C2",
    "C Ca Caa3 Caa2 Caa Caa1 B3 B2 B B1 Ba3 Ba2 Ba Ba1 Baa3 Baa2 Baa Baa1 A3 A2 A A1 Aa3 Aa2 Aa Aa1 Aaa",
    "XXS XS S M L XL XXL XXXL",
    LETTERS,
];
const LETTERS: &str = "G F E D C B A";
const FEWEST: usize = 3;

pub fn order(labels: &[String]) -> Option<Vec<usize>> {
    if labels.len() < FEWEST || are_stray_letters(labels) {
        return None;
    }
    let on = |scale: &str| {
        by_place(labels.iter().map(|label| {
            let step = label.trim_end_matches(['+', '-', '*']);
            let position = scale
                .split(' ')
                .position(|other| other == step.trim_end())?;
            Some((position, sign(&label[step.len()..])?))
        }))
    };
    let signs = || by_place(labels.iter().map(|label| sign(label)));
    SCALES.into_iter().find_map(on).or_else(signs)
}

/// Such as 2 for "++".
fn sign(text: &str) -> Option<isize> {
    let all = |signs: &str| text.chars().all(|c| signs.contains(c));
    let length = text.len().cast_signed();
    (all("+*").then_some(length)).or(all("-").then_some(-length))
}

/// Bare letters are grades only if they follow each other, but for the E that many schools skip.
fn are_stray_letters(labels: &[String]) -> bool {
    let has = |letter: &&str| labels.iter().any(|label| label == letter);
    let letters = LETTERS
        .split(' ')
        .filter(|letter| *letter != "E" || has(letter));
    let run = letters.skip_while(|letter| !has(letter)).take_while(has);
    labels
        .iter()
        .all(|label| label.len() == 1 && LETTERS.contains(label))
        && run.count() < labels.len()
}
