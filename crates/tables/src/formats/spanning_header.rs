//! SurveyMonkey's header: a question stands above the first of its columns, and a second row names
//! each of them.

use super::further_header::{RESPONSES, is_title};
use super::header::Further;
use super::header_row::used_width;
use crate::parse::number;

/// Names such as `Question - Choice`, if `questions` and the first row `below` are such a header.
pub fn join(questions: &[String], below: &[Vec<String>]) -> Option<(Vec<String>, Further)> {
    let choices = below.first()?;
    let width = used_width(questions).max(used_width(choices));
    let choice = |column: usize| choices.get(column).map_or("", String::as_str);
    // pandas gives an empty name one of its own.
    let question = |column: usize| {
        let name = questions.get(column).map(String::as_str);
        name.filter(|name| !name.is_empty() && !name.starts_with("Unnamed: "))
    };
    let (mut names, mut start, mut singles) = (Vec::new(), 0, 0);
    while start < width {
        let end = (start + 1..width).find(|&column| question(column).is_some());
        let span = start..end.unwrap_or(width);
        start = span.end;
        let name = question(span.start).filter(|name| number::value(name).is_none())?;
        if span.len() == 1 {
            // Anything else makes the second row one of data, or the first a title.
            let own = choice(span.start);
            (own.is_empty() || is_title(own, name)).then_some(())?;
            names.push(name.to_owned());
            singles += 1;
            continue;
        }
        for column in span {
            names.push(match choice(column) {
                "" => return None,
                own if RESPONSES.contains(&own) => name.to_owned(),
                own => format!("{name} - {own}"),
            });
        }
    }
    let further = Further {
        rows: 1,
        is_open: false,
    };
    (0 < singles && singles < width).then_some((names, further))
}
