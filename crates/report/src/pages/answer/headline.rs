//! The answer in one sentence.

use crate::findings::field::{Basis, Field, Standing};

/// With the method that it holds the choice against, if there is another.
pub fn of(field: &Field) -> (String, Option<usize>) {
    let (analysis, choice) = (field.analysis, field.name(field.choice));
    let Some(next) = field.rivals.first() else {
        let title = &analysis.measure.title;
        let text = format!("{choice} is the only method with a score in {title}.");
        return (text, None);
    };
    let mut datasets = analysis.measure.datasets();
    if datasets.any(|d| analysis.scores.datasets[d].tests_on_training_rows) {
        let text = format!(
            "{} fits the training rows best. To learn which method to use, hold rows out.",
            field.name(field.order[0])
        );
        let is_anchor = field.choice == field.anchor;
        return (
            text,
            Some(if is_anchor { next.method } else { field.anchor }),
        );
    }
    let everywhere = match field.basis {
        Basis::Each(_) => " on each data set",
        _ => "",
    };
    if field.choice != field.anchor {
        let reference = field.name(field.anchor);
        let text = format!("Use {choice}: it is clearly ahead of {reference}{everywhere}.");
        return (text, Some(field.anchor));
    }
    let Some(rival) = field.rivals.iter().find(|r| r.standing != Standing::Worse) else {
        let text = format!("Use {choice}: it is clearly ahead{everywhere}.");
        return (text, Some(next.method));
    };
    // Where a simpler method is chosen, its peer may come after one that is unclear.
    let mut peers = field.with(Standing::Equivalent);
    let peer = peers.find(|peer| field.is_simpler(field.choice, peer.method));
    let rival = (peer.filter(|_| field.choice != field.order[0])).unwrap_or(rival);
    let other = field.name(rival.method);
    let text = match rival.standing {
        Standing::Untested if field.choice == field.order[0] => {
            format!("{choice} scores best, but its lead is untested.")
        }
        Standing::Untested => {
            format!("{other} scores better than {choice}, but its lead is untested.")
        }
        _ if field.has_reference() => {
            format!(
                "Keep {choice}: no method is clearly ahead of it{}.",
                everywhere.replace("each", "every")
            )
        }
        Standing::Equivalent if field.is_simpler(field.choice, rival.method) => {
            format!("Use {choice}: it is as good as {other}, and simpler.")
        }
        Standing::Equivalent => format!("Use {choice} or {other}: one is as good as the other."),
        _ => match rival.clear() {
            [0, _] => format!("Use {choice}, though it is not clearly ahead of {other}."),
            [ahead, _] => format!(
                "Use {choice}, though it is clearly ahead of {other} on only {ahead} of {} data sets.",
                rival.tests.len()
            ),
        },
    };
    (text, Some(rival.method))
}
