//! From a cell's text to its terms, in any language.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

/// Only so many bytes of a cell are read: about 1,500 words of English.
const READ: usize = 10_000;
/// Runs of letters are taken from so many characters.
const SPELLED: usize = 200;
/// These only part words and tags. Any other sign, such as ! or an emoji, is a word.
const SEPARATORS: &str = ",.;:|/\\-_'\"’、。";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Words, and pairs of neighbouring words.
    Words,
    /// Runs of three and four characters, which see through endings, typing errors and codes.
    Letters,
}

/// The words of a text in lower case, each between single spaces.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(READ)];
        let mut words = Self(String::with_capacity(text.len() + 8));
        words.0.push(' ');
        match text.is_ascii() {
            true => words.extend(text.bytes().map(|byte| byte.to_ascii_lowercase().into())),
            false => words.extend(text.nfkc().flat_map(char::to_lowercase)),
        }
        words
    }

    fn extend(&mut self, characters: impl Iterator<Item = char>) {
        let mut stands_alone = false;
        for character in characters {
            if !character.is_ascii() && is_combining_mark(character) {
                self.0.push(character);
                continue;
            }
            let is_letter = character.is_alphanumeric() && !is_unspaced(character);
            if !is_letter || stands_alone {
                self.end_word();
            }
            stands_alone = !is_letter;
            if is_letter
                || !(character.is_whitespace()
                    || character.is_control()
                    || SEPARATORS.contains(character))
            {
                self.0.push(character);
            }
        }
        self.end_word();
    }

    fn end_word(&mut self) {
        if !self.0.ends_with(' ') {
            self.0.push(' ');
        }
    }

    pub fn count(&self) -> usize {
        self.0.matches(' ').count() - 1
    }

    /// Each term as often as it occurs.
    pub fn terms<'a>(&'a self, unit: Unit, mut visit: impl FnMut(&'a str)) {
        let text = self.0.as_str();
        match unit {
            Unit::Words => {
                let (mut earlier, mut start) = (None, 1);
                for end in (1..text.len()).filter(|&at| text.as_bytes()[at] == b' ') {
                    visit(&text[start..end]);
                    if let Some(earlier) = earlier {
                        visit(&text[earlier..end]);
                    }
                    (earlier, start) = (Some(start), end + 1);
                }
            }
            Unit::Letters => {
                let starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
                let starts: Vec<usize> = starts.take(SPELLED).collect();
                for length in [3, 4] {
                    (starts.windows(length + 1)).for_each(|run| visit(&text[run[0]..run[length]]));
                }
            }
        }
    }
}

/// Where no space shows the end of a word, each character counts as one, and pairs do the rest.
fn is_unspaced(character: char) -> bool {
    use Script::{Han, Hangul, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai};
    !character.is_ascii()
        && matches!(
            character.script(),
            Han | Hangul | Hiragana | Katakana | Khmer | Lao | Myanmar | Thai
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str, unit: Unit) -> String {
        let (words, mut all) = (Words::of(text), Vec::new());
        words.terms(unit, |term| all.push(term));
        all.join("/")
    }

    #[test]
    fn prose_tags_and_unspaced_scripts_fall_into_words_and_pairs() {
        assert_eq!(
            terms("Not  GOOD!", Unit::Words),
            "not/good/not good/!/good !"
        );
        assert_eq!(terms("red|4,5", Unit::Words), "red/4/red 4/5/4 5");
        assert_eq!(terms("很好ok", Unit::Words), "很/好/很 好/ok/好 ok");
        assert_eq!(terms("हिन्दी", Unit::Words), "हिन्दी");
        assert_eq!(terms(" ,", Unit::Words), "");
        assert_eq!(terms("Été", Unit::Letters), " ét/été/té / été/été ");
    }

    #[test]
    fn a_decomposed_accent_and_a_wide_letter_are_the_same_letters() {
        assert_eq!(
            terms("Cafe\u{301} Ａ", Unit::Words),
            terms("café a", Unit::Words)
        );
    }
}
