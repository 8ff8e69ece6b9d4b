//! Where the song stands in the chain of scenes. It follows from the position alone, so seeks and bounces agree.

use crate::controls::ChainMode;
use crate::preset::Chain;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Cue {
    #[default]
    Off,
    /// This scene has played since that bar of the song.
    Scene { index: usize, first_bar: i64 },
    /// The chain has ended, or the host is counting in.
    Silence,
}

impl Cue {
    /// On this `bar` of the song, counted from 0.
    pub(crate) fn at(bar: i64, chain: &Chain, mode: ChainMode) -> Self {
        let length = chain.bars() as i64;
        let lap = match mode {
            ChainMode::On if length > 0 => 0,
            ChainMode::Loop if length > 0 => bar.div_euclid(length).max(0) * length,
            _ => return Self::Off,
        };
        let mut passages = chain.timed().map(|(first, passage)| (lap + first as i64, passage));
        let found = passages.find(|&(first, passage)| (first..first + passage.bars as i64).contains(&bar));
        found.map_or(Self::Silence, |(first_bar, passage)| Self::Scene { index: passage.scene, first_bar })
    }

    /// The bar of the song from which loops and a scene's chords are counted.
    pub(crate) fn first_bar(self) -> f64 {
        if let Self::Scene { first_bar, .. } = self { first_bar as f64 } else { 0.0 }
    }
}
