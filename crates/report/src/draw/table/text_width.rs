//! How wide LaTeX will set a text, in hundredths of a digit of Computer Modern. Times is narrower.

use crate::text::wrap_to;

pub const DIGIT: usize = 100;

pub fn width(text: &str) -> usize {
    let of_char = |c: char| match c {
        'i' | 'l' | '.' | ',' | ':' | ';' | '!' | '\'' | '[' | ']' => 56,
        ' ' | 'f' | 'j' => 67,
        'r' | 's' | 't' | 'I' | '(' | ')' | '_' => 78,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '/' | '–' | '-' => DIGIT,
        'm' | '%' => 167,
        'M' | 'W' => 200,
        'a'..='z' if c != 'w' => 111,
        _ => 156,
    };
    text.chars().map(of_char).sum()
}

pub fn bold_width(text: &str) -> usize {
    width(text) * 23 / 20
}

/// Lines no wider than `room`, where the text has places to break.
pub fn wrap(text: &str, room: usize) -> Vec<String> {
    wrap_to(text, &|line| width(line) <= room)
}
