//! Progressions.

use serde::{Deserialize, Serialize};

use crate::preset::PresetError;
use crate::preset::saved::v1::tonal::Key;
use crate::tonal;

#[derive(Serialize, Deserialize)]
pub struct Progression {
    pub bars: usize,
    /// The bar of each change, from 0, and the chord as it is typed.
    pub changes: Vec<(f64, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Chart {
    pub key: Key,
    pub progression: Progression,
}

impl From<&tonal::Progression> for Progression {
    fn from(progression: &tonal::Progression) -> Self {
        let changes = progression.changes().iter().map(|(bar, chord)| (*bar, chord.to_string()));
        Self { bars: progression.bars(), changes: changes.collect() }
    }
}

impl TryFrom<Progression> for tonal::Progression {
    type Error = PresetError;

    fn try_from(Progression { bars, changes }: Progression) -> Result<Self, PresetError> {
        let changes =
            changes.into_iter().map(|(bar, chord)| Ok((bar, chord.parse().map_err(PresetError::damaged)?)));
        let changes = changes.collect::<Result<Vec<_>, PresetError>>()?;
        let is_in_order =
            changes.is_sorted_by(|a, b| 0.0 <= a.0 && a.0 < b.0) && (1..=Self::MOST_BARS).contains(&bars);
        Self::new(changes, bars)
            .filter(|_| is_in_order)
            .ok_or_else(|| PresetError::damaged("a progression is out of order"))
    }
}

impl From<&tonal::Chart> for Chart {
    fn from(chart: &tonal::Chart) -> Self {
        Self { key: chart.key.into(), progression: (&chart.progression).into() }
    }
}

impl TryFrom<Chart> for tonal::Chart {
    type Error = PresetError;

    fn try_from(Chart { key, progression }: Chart) -> Result<Self, PresetError> {
        Ok(Self { key: key.try_into()?, progression: progression.try_into()? })
    }
}
