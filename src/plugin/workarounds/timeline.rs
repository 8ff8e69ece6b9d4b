//! The host's transport as the engine's, without the errors that the framework adds to it.
//!
//! The framework cuts a host's block at every automation point and transport event. In the later
//! pieces it works the bar line out as if the metre had never changed, and it adds the piece's offset
//! even to a position that a CLAP host gave for that very sample, as at a loop point.

use nice_plug::prelude::{Buffer, Plugin, PluginApi, ProcessContext};

use crate::engine::Transport;
use crate::music::Metre;

/// Less than a sample at any usual tempo and rate.
const SAME_BEAT: f64 = 1e-5;

#[derive(Default)]
pub(crate) struct Timeline {
    /// The addresses at which the last host block began, and its last piece ended.
    block: std::ops::Range<usize>,
    /// How far into the block the last transport event came.
    event_samples: usize,
}

impl Timeline {
    /// `expected` are the beats that would follow on from the last piece.
    pub fn transport<P: Plugin>(
        &mut self,
        context: &impl ProcessContext<P>,
        buffer: &Buffer,
        expected: impl Iterator<Item = f64> + Clone,
    ) -> Transport {
        let host = context.transport();
        let metre = host.time_sig_numerator.zip(host.time_sig_denominator).and_then(|(top, bottom)| {
            Some(Metre { numerator: top.try_into().ok()?, denominator: bottom.try_into().ok()? })
        });
        let offset = self.offset_of(buffer);
        let mut beat = host.pos_beats();
        if let (Some(given), Some(bpm), PluginApi::Clap) = (beat, host.tempo, context.plugin_api()) {
            let less = |samples: usize| given - samples as f64 * bpm / (60.0 * f64::from(host.sample_rate));
            let slack = SAME_BEAT + (given - less(1));
            let follows_on =
                |&samples: &usize| expected.clone().any(|beat| (less(samples) - beat).abs() < slack);
            self.event_samples =
                [self.event_samples, offset].into_iter().find(follows_on).unwrap_or(self.event_samples);
            beat = Some(less(self.event_samples));
        }
        Transport {
            playing: host.playing,
            beat,
            bpm: host.tempo,
            metre,
            bar_line: host.bar_start_pos_beats.filter(|_| offset == 0),
            looped: host.loop_range_beats,
        }
    }

    /// How many samples into the host's block this piece begins: pieces lie end to end in memory.
    fn offset_of(&mut self, buffer: &Buffer) -> usize {
        let piece = buffer.as_slice_immutable().first().map(|channel| channel.as_ptr_range());
        let piece = piece.map_or(0..0, |piece| piece.start.addr()..piece.end.addr());
        if piece.start != self.block.end {
            self.block.start = piece.start;
            self.event_samples = 0;
        }
        self.block.end = piece.end;
        (piece.start - self.block.start) / size_of::<f32>()
    }
}
