//! What a volume's values say about how to show it.

use rustc_hash::FxHashSet;

use crate::scalars::ScalarValues;

/// About how many voxels are looked at.
const SAMPLE: usize = 1 << 18;
const BINS: usize = 256;

/// What kind of values a volume seems to hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Modality {
    /// Two values.
    Mask,
    /// Whole numbers in patches, with 0 around them.
    Labels,
    /// Hounsfield units.
    Ct,
    /// Anything else.
    Intensity,
}

/// All but the range and the least positive value are estimates from a sample.
#[derive(Debug, Clone)]
pub struct Survey {
    /// Of the finite values; zeros if there are none.
    pub range: [f64; 2],
    /// The same without the outliers.
    pub window: [f64; 2],
    pub(super) least_positive: f64,
    /// Between the background and the rest.
    pub(super) threshold: f64,
    pub(super) modality: Modality,
    pub(super) distinct: usize,
}

impl Survey {
    pub(super) fn new(stored: &ScalarValues, [slope, intercept]: [f64; 2], width: usize) -> Self {
        let [least, greatest, least_positive] = stored.extremes();
        let ends = if least.is_finite() { [least, greatest].map(|it| it * slope + intercept) } else { [0.0; 2] };
        let range = [ends[0].min(ends[1]), ends[0].max(ends[1])];

        // Steps of the golden ratio fall in step with no row or slice.
        let (count, value) = (stored.len(), |index| stored.get(index).map_or(f64::NAN, |it| it * slope + intercept));
        let place = |i: usize| {
            if count <= SAMPLE { i } else { ((i as f64 * 0.618_033_988_749_895).fract() * count as f64) as usize }
        };
        let with_next = |index: usize| [value(index), value(index + usize::from(!(index + 1).is_multiple_of(width)))];
        let pairs =
            Vec::from_iter((0..count.min(SAMPLE)).map(|i| with_next(place(i))).filter(|[own, _]| own.is_finite()));
        let mut sorted = Vec::from_iter(pairs.iter().map(|[own, _]| *own));
        sorted.sort_unstable_by(f64::total_cmp);

        // The background may be nearly all of it.
        let above = &sorted[sorted.partition_point(|&it| it <= range[0])..];
        let window = match (sorted.get(sorted.len() / 200), above.get(above.len() * 199 / 200)) {
            (Some(&low), Some(&high)) if low < high => [low, high],
            _ => range,
        };
        let distinct = FxHashSet::from_iter(sorted.iter().chain(&range).map(|it| it.to_bits())).len();
        let has_air = sorted.get(sorted.len() / 20).is_some_and(|&low| low <= -900.0);
        let in_body = sorted.partition_point(|&it| it < 200.0) - sorted.partition_point(|&it| it < -200.0);
        let modality = match distinct {
            2 => Modality::Mask,
            _ if range[0] == 0.0 && are_patches(&pairs) => Modality::Labels,
            _ if has_air && range[1] >= 300.0 && range[0] >= -8192.0 && 25 * in_body > sorted.len() => Modality::Ct,
            _ => Modality::Intensity,
        };
        let least_positive = match [slope, intercept] == [1.0, 0.0] {
            true => least_positive,
            false => sorted.iter().copied().find(|&it| it > 0.0).unwrap_or(f64::INFINITY),
        };
        Self { range, window, least_positive, threshold: threshold(&sorted, window), modality, distinct }
    }
}

/// Whether whole numbers mostly equal their neighbours, and jump where they do not, as those of a smooth field would not.
fn are_patches(pairs: &[[f64; 2]]) -> bool {
    let inside = || pairs.iter().filter(|[own, _]| *own != 0.0);
    let changes = inside().filter(|[own, next]| own != next).count();
    let jumps = inside().filter(|[own, next]| (own - next).abs() > 1.0).count();
    pairs.iter().all(|[own, _]| own.fract() == 0.0) && 5 * changes < 2 * inside().count() && 4 * jumps > changes
}

/// The value that parts the rest into two classes with the greatest variance between them (Otsu, 1979).
fn threshold(values: &[f64], [low, high]: [f64; 2]) -> f64 {
    let mut counts = [0.0; BINS];
    for value in values {
        counts[(((value - low) / (high - low) * BINS as f64) as usize).min(BINS - 1)] += 1.0;
    }
    let (all, sum) = (values.len() as f64, (0..BINS).map(|bin| bin as f64 * counts[bin]).sum::<f64>());
    let (mut below, mut sum_below, mut best) = (0.0, 0.0, (0.0, [BINS / 2; 2]));
    for (bin, count) in counts.into_iter().enumerate() {
        (below, sum_below) = (below + count, sum_below + bin as f64 * count);
        let variance = below * (all - below) * (sum_below / below - (sum - sum_below) / (all - below)).powi(2);
        if variance > best.0 {
            best = (variance, [bin + 1; 2]);
        } else if variance == best.0 && variance > 0.0 {
            best.1[1] = bin + 1;
        }
    }
    low + (high - low) * (best.1[0] + best.1[1]) as f64 / (2 * BINS) as f64
}
