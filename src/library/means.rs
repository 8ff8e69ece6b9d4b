//! Averaging several measures in one pass.

/// The mean of each of the values; 0 for no items.
pub fn means<T, const N: usize>(
    items: impl IntoIterator<Item = T>,
    values: impl Fn(T) -> [f32; N],
) -> [f32; N] {
    let (mut sums, mut count) = ([0.0; N], 0_usize);
    for item in items {
        sums.iter_mut().zip(&values(item)).for_each(|(sum, value)| *sum += value);
        count += 1;
    }
    sums.map(|sum| sum / count.max(1) as f32)
}
