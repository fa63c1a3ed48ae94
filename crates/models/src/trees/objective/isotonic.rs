//! Puts the steps of a tree's leaves in the order that monotone columns demand.

/// Pooling tends to the weighted isotonic regression, and is close after this many sweeps.
const SWEEPS: usize = 8;

/// `steps` and `weights` are leaves by `outputs`. Of each of the `pairs`, which come in order along
/// any chain, the first leaf ends up no higher than the second.
pub fn enforce_monotone(steps: &mut [f64], weights: &[f64], outputs: usize, pairs: &[[u32; 2]]) {
    if pairs.is_empty() {
        return;
    }
    let places = || {
        pairs.iter().flat_map(|pair| {
            let [low, high] = pair.map(|leaf| leaf as usize * outputs);
            (0..outputs).map(move |at| (low + at, high + at))
        })
    };
    for _ in 0..SWEEPS {
        let mut is_in_order = true;
        places().for_each(|(low, high)| {
            let excess = steps[low] - steps[high];
            if excess > 0.0 {
                steps[high] += excess * weights[low] / (weights[low] + weights[high]);
                (steps[low], is_in_order) = (steps[high], false);
            }
        });
        if is_in_order {
            return;
        }
    }
    // The least order-keeping steps above these, and the greatest below: their mean keeps it too.
    let mut above = steps.to_vec();
    places().for_each(|(low, high)| above[high] = above[high].max(above[low]));
    (places().rev()).for_each(|(low, high)| steps[low] = steps[low].min(steps[high]));
    (steps.iter_mut().zip(above)).for_each(|(step, above)| *step = step.midpoint(above));
}
