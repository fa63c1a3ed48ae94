//! The entry of `datasets:` that `init` writes.

use rankbench_tables::dataset::Proposal;
use rankbench_tables::fault::yaml;
use rankbench_tables::schema::infer::SpecLine;

/// If it `asks`, each question is a TO DO whose answers are comments. Otherwise each has its
/// likeliest answer, which is enough to plan the run.
pub fn text(proposal: &Proposal, path: &str, asks: bool) -> String {
    let source = &proposal.source;
    let mut lines = vec![format!("target: {}", yaml(&source.targets[0].0))];
    // Each with the number of its TO DO, if it is an answer.
    let mut keys = Vec::from_iter(proposal.lines.iter().map(|line| (line, None)));
    for (question, number) in proposal.questions.iter().zip(1..) {
        if !asks {
            keys.extend(question.likeliest().iter().map(|line| (line, None)));
            continue;
        }
        let error = &question.error;
        let place = error
            .place
            .as_ref()
            .map(|place| format!("{place}: "))
            .unwrap_or_default();
        lines.push(comment(&format!("TO DO {number}: {place}{}.", error.cause)));
        if question.answers.len() < 2 && question.answers.iter().all(|line| line.key == "drop") {
            lines.extend(
                error
                    .remedy
                    .iter()
                    .map(|remedy| comment(&format!("  To mend it: {remedy}."))),
            );
        }
        if !question.answers.is_empty() {
            lines.push(format!(
                "#   Remove the first # from what is marked ({number}) below and applies."
            ));
        }
        keys.extend(question.answers.iter().map(|line| (line, Some(number))));
    }
    while let Some(&(SpecLine { key, .. }, _)) = keys.first() {
        let same = Vec::from_iter(keys.extract_if(.., |(line, _)| line.key == *key));
        lines.extend(of_one_key(&same));
    }
    lines.extend(source.headerless.then(|| "header: false".to_owned()));
    let decimal = source.decimal.map(String::from);
    let format = source.format.map(|_| "libsvm".to_owned());
    for (key, value) in [
        ("format", &format),
        ("encoding", &source.encoding),
        ("sheet", &source.sheet),
        ("decimal", &decimal),
    ] {
        lines.extend(
            value
                .as_ref()
                .map(|value| format!("{key}: {}", yaml(value))),
        );
    }
    let first = format!(
        "  - path: {}  # a relative path starts from this file\n",
        yaml(path)
    );
    lines
        .iter()
        .fold(first, |text, line| text + "    " + line + "\n")
}

/// A key may stand only once, so several lines of a list or a map become one block.
fn of_one_key(lines: &[(&SpecLine, Option<usize>)]) -> Vec<String> {
    let written = |text: String, &(line, number): &(&SpecLine, Option<usize>)| match number {
        Some(number) => format!(
            "# {text}  {}",
            comment(&format!("({number}) {}", line.reason))
        ),
        None => format!("{text}  {}", comment(&line.reason)),
    };
    let first = lines[0].0;
    if lines.len() == 1 || !(first.is_list() || first.is_map()) || first.key == "levels" {
        return lines
            .iter()
            .map(|line| written(line.0.to_string(), line))
            .collect();
    }
    let dash = if first.is_list() { "- " } else { "" };
    let items = lines.iter().flat_map(|line| {
        (line.0.items.iter())
            .map(move |item| format!("  {}", written(format!("{dash}{item}"), line)))
    });
    [format!("{}:", first.key)]
        .into_iter()
        .chain(items)
        .collect()
}

/// Users' words cannot end it early.
fn comment(text: &str) -> String {
    let ends_line = |c: char| c.is_control() || "\u{2028}\u{2029}".contains(c);
    format!("# {}", text.replace(ends_line, " "))
}
