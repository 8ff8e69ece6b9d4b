//! The words that clusters are named with.

/// The brightness up to which each word holds.
pub const TONES: [(f32, &str); 4] =
    [(0.25, "dark"), (0.5, "warm"), (0.75, "crisp"), (f32::INFINITY, "bright")];

pub fn is_cluster_name(name: &str) -> bool {
    let mut words = name.split(' ');
    words.next().is_some_and(|first| TONES.iter().any(|&(_, tone)| tone == first))
        && words.all(|word| word == "noisy" || word.parse::<u16>().is_ok())
}
