//! How steadily a taught blend follows a crossfade from one sound to another.

use tonotope::sounds::{BlendEnd, Heard, Listener, Listening, Response, SoundMap};

use crate::soundfont::SAMPLE_RATE;

const STEPS: usize = 11;

/// Spearman's, between the step and the value that the CC then has. Equal values share a rank.
pub fn rank_correlation(
    map: &SoundMap,
    names: [String; 2],
    [from, to]: [&[f32]; 2],
    response: Response,
) -> f64 {
    let mut draft = map.draft();
    names.iter().zip([BlendEnd::Low, BlendEnd::High]).for_each(|(name, end)| draft.set_blend_end(name, end));
    let (map, listening, mut cc) =
        (map.renamed(&draft), Listening { response, ..Listening::default() }, 64.0);
    let values: [f32; STEPS] = std::array::from_fn(|step| {
        let share = step as f32 / (STEPS - 1) as f32;
        let hit: Vec<f32> = from.iter().zip(to).map(|(from, to)| from + share * (to - from)).collect();
        Listener::new(SAMPLE_RATE as f32).hear(&hit, map.as_ref(), &listening, |_, heard| {
            if let Heard::Hit { label, .. } = heard {
                cc = label.blend.map_or(cc, |blend| (127.0 * blend).round());
            }
        });
        cc
    });
    let centred_rank =
        |value: f32| values.iter().map(|other| f64::from(value.total_cmp(other) as i8) / 2.0).sum::<f64>();
    let pairs = values
        .iter()
        .enumerate()
        .map(|(step, &value)| (step as f64 - (STEPS - 1) as f64 / 2.0, centred_rank(value)));
    let [shared, steps, ranks] =
        pairs.fold([0.0; 3], |sums, (a, b)| [sums[0] + a * b, sums[1] + a * a, sums[2] + b * b]);
    shared / (steps * ranks).sqrt().max(f64::MIN_POSITIVE)
}
