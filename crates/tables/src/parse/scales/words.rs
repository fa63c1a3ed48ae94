//! Scales of words, such as those of agreement, frequency and severity.
//!
//! Each scale is listed whole. No rule composes words, since "very mild" lies below "mild" and
//! "very severe" above "severe".

use super::place::by_place;

/// Steps from the lowest, with the ways to say each.
const SCALES: [&str; 33] = [
    "none,no,zero|lowest,minimal,minimum,extremely low|very low|low,lo,lower|below average,below normal,lower middle,medium low|medium,med,mid,middle,moderate,average,normal,intermediate|above average,above normal,upper middle,medium high|high,hi,higher,upper|very high|highest,critical,extreme,extremely high,urgent,maximum",
    "none,no,absent,normal,healthy|minimal,trace,negligible,very mild|mild,slight,light|moderate,medium|moderately severe|severe,serious,marked,heavy|very severe|critical,extreme,extremely severe,profound|fatal",
    "none,no,normal|negligible,insignificant|minor|moderate|major,serious,severe|critical,extreme,catastrophic|fatal",
    // Bugzilla's. With the scale above, it leaves "normal" and "minor" alone in doubt.
    "trivial|minor|normal|major|critical|blocker",
    "never,none of the time|almost never,hardly ever,very rarely|rarely,seldom,a little of the time|occasionally|sometimes,some of the time|fairly often|often,frequently|very often,very frequently|always,all of the time,all the time",
    "never,none of the time|almost never,hardly ever|rarely,seldom,a little of the time|occasionally|sometimes,some of the time|often,frequently|usually,most of the time|almost always|always,all of the time,all the time",
    "never|yearly,annually|quarterly|monthly|weekly|daily|hourly",
    "worst|terrible,awful,horrible,unacceptable,very bad,very poor|bad,poor,unsatisfactory|mediocre,below average|average,ok,okay,acceptable,neutral,satisfactory,adequate,medium,fair,neither good nor bad,neither good nor poor|above average|good|very good,great|excellent|outstanding,exceptional,superb|best",
    "very bad,very poor|bad,poor|fair|average|good|very good|excellent",
    "much worse|worse|somewhat worse,slightly worse,a little worse|same,the same,about the same,unchanged,no change|somewhat better,slightly better,a little better|better|much better",
    "tiny,very small,extra small|small|medium,average,moderate,normal|large,big|very large,extra large,huge",
    "very short|short|medium,average,normal|long,tall|very long,very tall",
    "very weak|weak|medium,average,moderate,normal|strong|very strong",
    "very slow|slow|medium,average,moderate,normal|fast|very fast",
    "very easy|easy|somewhat easy|medium,moderate,normal,neutral,neither easy nor difficult|somewhat hard,somewhat difficult|hard,difficult|very hard,very difficult",
    "very cold|cold|cool|mild,neutral|warm|hot|very hot",
    "cold|cool|slightly cool|neutral|slightly warm|warm|hot",
    "beginner,novice,basic|intermediate|advanced|expert",
    "bronze|silver|gold|platinum",
    "underweight|normal,normal weight|overweight|obese",
    "false,no,fail|maybe|true,yes,pass",
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve",
    "i|ii|iii|iv|v|vi|vii|viii|ix|x",
    "not at all|a little,a little bit,a bit,slightly|somewhat,moderately|quite a bit|very much,a lot|extremely,completely",
    // These have ~ for a word that the labels share, such as "important" or "happy".
    "not at all ~,not ~ at all,not ~|not very ~,not too ~,not so ~|somewhat ~,fairly ~,pretty ~,quite ~,rather ~|very ~|extremely ~,completely ~",
    "not at all ~,not ~ at all,not ~|slightly ~,a little ~,a bit ~|somewhat ~|moderately ~,fairly ~|quite ~|very ~|extremely ~,completely ~",
    "not at all ~,not ~ at all,not ~|slightly ~,a little ~,a bit ~|somewhat ~,moderately ~,fairly ~|~|very ~|extremely ~,completely ~",
    "not ~|~",
    "none|few|many",
    "none|some|most|all",
    "none|partial|full,complete",
    "low|medium|high|premium",
    "decrease,decreased|same,unchanged,no change|increase,increased",
];
/// The one scale of all pairs of opposites, with - for the lower word and + for the higher.
const BIPOLAR: &str = "extremely -,completely -,totally -|very -,strongly -,highly -,- strongly|-|somewhat -,fairly -,rather -,moderately -,mostly -,tend to -,- somewhat|slightly -,- slightly,- a little|neutral,neu,undecided,neither,neither + nor -,neither - nor +,neither + or -|slightly +,+ slightly,+ a little|somewhat +,fairly +,rather +,moderately +,mostly +,tend to +,+ somewhat|+|very +,strongly +,highly +,+ strongly|extremely +,completely +,totally +";
const OPPOSITES: &str = "disagree/agree dissatisfied/satisfied unsatisfied/satisfied unhappy/happy sad/happy \
                         unlikely/likely unimportant/important negative/positive neg/pos disapprove/approve oppose/support";

/// Every listed scale that has all the labels must put them in the same order. Words that the
/// labels share, such as "pain" or "risk", say nothing of it.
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
    let with_shared_as = |least: usize, mark: &str| {
        let phrase = |words: &Vec<&str>| {
            let marked = words.iter().map(|&word| {
                if users(word) >= least.max(2) {
                    mark
                } else {
                    word
                }
            });
            let mut marked = Vec::from_iter(marked.filter(|word| !word.is_empty()));
            marked.dedup();
            marked.join(" ")
        };
        Vec::from_iter(labels.iter().map(phrase))
    };
    let pairs = OPPOSITES
        .split_whitespace()
        .filter_map(|pair| pair.split_once('/'));
    let bipolar =
        Vec::from_iter(pairs.map(|(low, high)| BIPOLAR.replace('-', low).replace('+', high)));
    // One label may lack the shared words, as in "none, mild pain".
    let count = labels.len();
    let forms = [
        (count + 1, ""),
        (count, "~"),
        (count, ""),
        (count.saturating_sub(1), ""),
    ];
    let orders = forms.into_iter().map(|(least, mark)| {
        let phrases = with_shared_as(least, mark);
        let scales = SCALES.into_iter().chain(bipolar.iter().map(String::as_str));
        let place = |scale: &str, phrase: &str| {
            scale
                .split('|')
                .position(|step| step.split(',').any(|way| way == phrase))
        };
        Vec::from_iter(
            scales.filter_map(|scale| by_place(phrases.iter().map(|phrase| place(scale, phrase)))),
        )
    });
    let mut orders = orders.into_iter().find(|orders| !orders.is_empty())?;
    orders.dedup();
    orders.pop().filter(|_| orders.is_empty())
}
