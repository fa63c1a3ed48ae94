//! Scales of words, such as those of agreement, frequency and severity.

use super::place::{by_place, is_among};

/// Steps from the lowest, with the ways to say each. `*` marks the middle, which a word such as
/// "very" moves a step away from.
const SCALES: [&str; 22] = [
    "none,no,zero|lowest,minimal,minimum|low,lo,lower|*medium,med,mid,middle,moderate,average,normal,intermediate|high,hi,higher,upper|highest,critical,extreme,urgent,maximum",
    "*none,no,absent,normal,healthy|minimal,trace,negligible|mild,minor,slight,light|moderate,medium|severe,major,serious,marked,heavy|critical,extreme,profound|fatal",
    "*never,none of the time|almost never,hardly ever|rarely,seldom,a little of the time|occasionally|sometimes,some of the time|often,frequently|usually,most of the time|almost always|always,all of the time,all the time",
    "*never|yearly,annually|quarterly|monthly|weekly|daily|hourly",
    "worst|terrible,awful,horrible,unacceptable|bad,poor,unsatisfactory|mediocre|fair|*average,ok,okay,acceptable,neutral,satisfactory,adequate,medium|good|great|excellent|outstanding,exceptional,superb|best",
    "disagree|*neutral,undecided|agree",
    "dissatisfied,unsatisfied|*neutral|satisfied",
    "unhappy,sad|*neutral|happy",
    "unlikely|*neutral|likely",
    "unimportant|*neutral|important",
    "negative,neg|*neutral,neu|positive,pos",
    "worse|*same,the same,about the same,unchanged,no change|better",
    "tiny|small,short,weak,slow|*medium,average,moderate,normal|large,big,long,tall,strong,fast|huge",
    "easy|*medium,moderate,normal,neutral|hard,difficult",
    "cold|cool|*mild|warm|hot",
    "*beginner,novice,basic|intermediate|advanced|expert",
    "*bronze|silver|gold|platinum",
    "*underweight|normal,normal weight|overweight|obese",
    "*false,no,fail|maybe|true,yes,pass",
    "*zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve",
    "*i|ii|iii|iv|v|vi|vii|viii|ix|x",
    // What is left of "very important" without the word that all labels share.
    "*not at all|not|not very,not too,not so|slightly,a little,a bit|somewhat|moderately|fairly,pretty|quite,quite a bit||very,very much,a lot|extremely,completely",
];
/// Wider than any stress or shift, so that none carries a word past the next step.
const STEP: i32 = 10;
/// Away from the middle.
const STRESSES: [(&str, i32); 4] = [
    ("extremely completely totally", 4),
    ("very strongly highly extra much", 3),
    ("somewhat moderately fairly mostly rather", -2),
    ("slightly", -3),
];
const SHIFTS: [(&str, i32); 2] = [("below lower", -4), ("above upper", 4)];

/// Words that the labels share, such as "pain" or "risk", say nothing of their order.
pub fn order(labels: &[String]) -> Option<Vec<usize>> {
    let labels = Vec::from_iter(labels.iter().map(|label| {
        let words = label.split(|c: char| !c.is_alphanumeric());
        Vec::from_iter(words.filter(|word| !word.is_empty()))
    }));
    let same = |a: &str, b: &str| a.trim_end_matches('s') == b.trim_end_matches('s');
    let users = |word: &str| {
        labels
            .iter()
            .filter(|l| l.iter().any(|w| same(w, word)))
            .count()
    };
    let without_words_of = |most: usize| {
        let own = |words: &Vec<&str>| {
            let own = words.iter().filter(|word| users(word) < most.max(2));
            Vec::from_iter(own.copied()).join(" ")
        };
        let cores = Vec::from_iter(labels.iter().map(own));
        // A label that lacks the shared words must be the zero, as in "none, mild pain".
        let fits = |scale: &&str| most >= labels.len() || !scale.contains("||");
        let on = |scale| by_place(cores.iter().map(|core| place(scale, core)));
        SCALES.into_iter().filter(fits).find_map(on)
    };
    let count = labels.len();
    [count + 1, count, count.saturating_sub(1)]
        .into_iter()
        .find_map(without_words_of)
}

fn place(scale: &str, label: &str) -> Option<i32> {
    let middle = scale.split('|').position(|step| step.starts_with('*'))? as i32;
    let step = |phrase: &str| {
        let says = |step: &str| {
            step.trim_start_matches('*')
                .split(',')
                .any(|way| way == phrase)
        };
        Some(scale.split('|').position(says)? as i32 - middle)
    };
    let stressed = |(modifier, phrase): (&str, &str)| {
        let by =
            |table: &[(&str, i32)]| Some(table.iter().find(|row| is_among(row.0, modifier))?.1);
        let step = step(phrase)?;
        let stress = by(&STRESSES).map(|stress| stress * step.signum());
        Some(STEP * step + stress.or(by(&SHIFTS))?)
    };
    let is_neither = middle > 0 && label.starts_with("neither");
    (step(label).map(|step| STEP * step))
        .or_else(|| stressed(label.split_once(' ')?))
        .or_else(|| {
            stressed(
                label
                    .rsplit_once(' ')
                    .map(|(phrase, last)| (last, phrase))?,
            )
        })
        .or(is_neither.then_some(0))
}
