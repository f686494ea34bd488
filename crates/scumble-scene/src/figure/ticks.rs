//! Round numbers within a range, and how they are written.

/// A value, and its text. One without is a minor tick.
pub(super) type Tick = (f64, Option<String>);

/// The least of 1, 2 and 5 times a power of ten that is at least this.
pub(super) fn round_up(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|&step| step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

/// Up to about `most` ticks, and at least two unless the range is one value.
pub(super) fn linear([low, high]: [f64; 2], most: f64) -> Vec<Tick> {
    if !(high - low).is_normal() || high - low < 1e-12 * high.abs() {
        return vec![(low, Some(written(low, round_up(low.abs().max(1e-300)) / 1000.0)))];
    }
    let within = |step: f64| (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    let mut step = round_up((high - low) / most.clamp(1.0, 50.0));
    while within(step).count() < 2 {
        step = round_up(0.39 * step);
    }
    within(step).map(|number| number as f64 * step).map(|value| (value, Some(written(value, step)))).collect()
}

/// Powers of ten with minor ticks between them or, where there are not two, linear ones.
pub(super) fn logarithmic([low, high]: [f64; 2], most: f64) -> Vec<Tick> {
    let (first, last) = ((low.log10() - 1e-9).ceil() as i32, (high.log10() + 1e-9).floor() as i32);
    if last <= first {
        return linear([low, high], most / 2.0);
    }
    let stride = (f64::from(last - first) / most.max(1.0)).ceil() as i32;
    let major =
        (first..=last).map(|power| (10f64.powi(power), (power % stride == 0).then(|| format!("10{}", raised(power)))));
    let minor = (first - 1..=last).flat_map(|power| (2..10).map(move |digit| f64::from(digit) * 10f64.powi(power)));
    major.chain(minor.filter(|value| stride == 1 && (low..=high).contains(value)).map(|value| (value, None))).collect()
}

/// A value with as many digits as its neighbours at this step need.
pub(super) fn written(value: f64, step: f64) -> String {
    let last_digit = (step.log10() + 1e-9).floor() as i32;
    let text = if (-5..6).contains(&last_digit) {
        format!("{:.*}", (-last_digit).max(0) as usize, value + 0.0)
    } else if value == 0.0 {
        "0".into()
    } else {
        let power = (value.abs().log10() + 1e-9).floor() as i32;
        format!("{:.*}×10{}", (power - last_digit).max(0) as usize, value / 10f64.powi(power), raised(power))
    };
    text.replace('-', "−")
}

fn raised(power: i32) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    power.to_string().chars().map(|letter| letter.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(ticks: Vec<Tick>) -> String {
        Vec::from_iter(ticks.into_iter().filter_map(|(_, text)| text)).join(" ")
    }

    #[test]
    fn ticks_are_round_and_have_the_digits_that_they_need() {
        assert_eq!(texts(linear([0.0, 1.0], 5.0)), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(texts(linear([-130.0, 260.0], 4.0)), "−100 0 100 200");
        assert_eq!(texts(linear([0.31, 0.49], 1.0)), "0.35 0.40 0.45");
        assert_eq!(texts(linear([0.0, 2.5e7], 3.0)), "0 1×10⁷ 2×10⁷");
        assert_eq!(texts(linear([5e6, 5e6 + 20.0], 2.0)), "5000000 5000010 5000020");
        assert_eq!(texts(linear([3.0, 3.0], 5.0)), "3.000");
        assert_eq!(texts(logarithmic([0.05, 2000.0], 5.0)), "10⁻¹ 10⁰ 10¹ 10² 10³");
        assert_eq!(texts(logarithmic([1e-6, 1e6], 3.0)), "10⁻⁴ 10⁰ 10⁴");
    }
}
