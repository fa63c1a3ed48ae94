//! The best division of a feature's categories in two: a cut of their order by gradient (Fisher,
//! 1958).

use super::node::{Node, Split};
use super::tree::{Rule, Set};
use crate::math::Random;
use crate::trees::objective::{Pair, halves};

/// What the best division of pure noise gains for each category, in units of one fixed split's
/// gain. Without this handicap, a column of many categories would win every split.
const NOISE_PER_CATEGORY: f32 = std::f32::consts::FRAC_2_PI;

pub fn search(node: &Node, feature: usize, random: &mut Random) -> Option<Split> {
    let (column, channels) = (node.codes.columns.of(feature), node.channels);
    let count = node.codes.tops[feature] + 1;
    let mut sums: Vec<Pair> = vec![0; channels.len() * count];
    for (channel, bins) in channels.iter().zip(sums.chunks_mut(count)) {
        for &row in node.rows.iter() {
            bins[usize::from(column[row as usize])] += channel.pairs[row as usize];
        }
    }
    let leader = random.below(channels.len());
    let (total_g, total_h) = halves(node.totals[leader]);
    let mean = total_g as f32 / (total_h as f32 + channels[leader].ridge);
    let is_present = |&code: &usize| sums[code..].iter().step_by(count).any(|&sum| sum != 0);
    let step = |code: usize| {
        let (g, h) = halves(sums[leader * count + code]);
        (
            (g as f32 - mean * h as f32) / (h as f32 + channels[leader].ridge),
            code,
        )
    };
    let mut order: Vec<(f32, usize)> = (0..count).filter(is_present).map(step).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut left, mut best) = (vec![0; channels.len()], None);
    for (at, &(_, code)) in order[..order.len().saturating_sub(1)].iter().enumerate() {
        let mut gain = 0.0;
        for (index, channel) in channels.iter().enumerate() {
            left[index] += sums[index * count + code];
            gain += channel.split_gain(halves(left[index]), halves(node.totals[index]), 0.0);
        }
        if best.is_none_or(|(most, _)| gain > most) {
            best = Some((gain, at));
        }
    }
    let (gain, last) = best?;
    let handicap = NOISE_PER_CATEGORY * (order.len() - 2) as f32 * channels[leader].noise;
    let mut set = Set::default();
    order[..=last]
        .iter()
        .for_each(|&(_, code)| set.insert(code as u8));
    // A category that the node has not seen is taken to be average.
    if order[last].0 + order[last + 1].0 > 0.0 {
        (0..count)
            .filter(|code| !is_present(code))
            .for_each(|code| set.insert(code as u8));
    }
    Some(Split {
        feature,
        rule: Rule::Set(set),
        gain: gain - handicap,
    })
}
